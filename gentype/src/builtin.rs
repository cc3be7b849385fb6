//! A builtin's declaration as data. Symbols, tests, benchmarks and reference tables derive from it.

use core::ops::Range;

use crate::{Bound, Scalar};

/// How many lanes a parameter or result has, and which of them a body sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// As many as the overload. Each lane of the result depends on the same lane of this.
    Lanes,
    /// The same, and vector overloads have a second form, in which it is one scalar for all lanes.
    LanesOrScalar,
    /// One, whatever the overload.
    Scalar,
    /// As many as the overload, and the body sees them all.
    Whole,
    /// A number of its own, and the body sees them all.
    Table,
}

/// A parameter that is passed by value.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Its name.
    pub name: &'static str,
    /// Its lanes.
    pub shape: Shape,
}

/// Whether a builtin moves vectors from or to memory, at `p + offset * lanes`. The body only
/// converts each lane on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It does not.
    Registers,
    /// The input comes from there, and is aligned as one element.
    Load,
    /// The result goes there, and is aligned as one element.
    Store,
    /// A load that is aligned and spaced as the vector type, so three lanes as four.
    AlignedLoad,
    /// A store of that kind.
    AlignedStore,
}

impl Access {
    /// Whether the input comes from memory.
    pub const fn loads(self) -> bool {
        matches!(self, Self::Load | Self::AlignedLoad)
    }

    /// Whether the result goes to memory.
    pub const fn stores(self) -> bool {
        matches!(self, Self::Store | Self::AlignedStore)
    }

    /// Whether the address is aligned as the vector type.
    pub const fn is_aligned(self) -> bool {
        matches!(self, Self::AlignedLoad | Self::AlignedStore)
    }
}

/// A builtin for one element type, in both instances. Each takes the inputs in order, and gives
/// the result and, if there is one, what goes through the pointer.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    /// What `gentype` stands for.
    pub element: Scalar,
    /// The element type of each input.
    pub inputs: &'static [Scalar],
    /// That of the result, which is `Bool` for a truth value, and then that of the pointer.
    pub results: &'static [Scalar],
    /// Computes one lane from bit patterns.
    #[cfg(feature = "evaluate")]
    pub native: fn(&[crate::Lanes]) -> (u64, Option<u64>),
    /// Records any number of lanes.
    #[cfg(feature = "record")]
    pub record: Recording,
}

#[cfg(feature = "record")]
type Recording =
    fn(&[crate::record::Operand]) -> (crate::record::Operand, Option<crate::record::Operand>);

/// What [`gentype!`](crate::gentype) declares.
#[derive(Clone, Debug)]
pub struct Builtin {
    /// The name in OpenCL C. Declarations with different signatures may share one.
    pub name: &'static str,
    /// What it computes.
    pub summary: &'static str,
    /// The parameters passed by value.
    pub inputs: &'static [Parameter],
    /// The name of the last parameter, if it points to a second result.
    pub output: Option<&'static str>,
    /// The lanes of the result.
    pub result: Shape,
    /// One for each element type.
    pub variants: &'static [Variant],
    /// The widths that it has; by default all six.
    pub widths: &'static [u32],
    /// Whether the width is part of the name, as in `vload4`.
    pub numbered: bool,
    /// Its use of memory; by default none.
    pub access: Access,
    /// Our error bound; by default [`Bound::Exact`].
    pub bound: Bound,
    /// Whether its body saves work under [`Tier::Spec`](crate::Tier::Spec); by default not.
    pub tiered: bool,
    /// OpenCL's limit in ULP for each variant: infinity if it gives none in ULP. That is the
    /// default, unless the builtin is exact.
    pub opencl: &'static [f64],
    /// For each input, the range that programs commonly use; by default from -100 to 100. Tests
    /// are densest there, and benchmarks stay inside.
    pub ordinary: &'static [Range<f64>],
    /// Magnitudes of the first input at which the algorithm or its result changes character.
    pub thresholds: &'static [f64],
}

/// The number of lanes of OpenCL C's scalar and vector types.
pub const WIDTHS: [u32; 6] = [1, 2, 3, 4, 8, 16];

impl Builtin {
    /// What a declaration has unless it says otherwise.
    #[doc(hidden)]
    pub const DEFAULT: Self = Self {
        name: "",
        summary: "",
        inputs: &[],
        output: None,
        result: Shape::Lanes,
        variants: &[],
        widths: &WIDTHS,
        numbered: false,
        access: Access::Registers,
        bound: Bound::Exact,
        tiered: false,
        opencl: &[],
        ordinary: &[],
        thresholds: &[],
    };

    /// The variant for `element`, if there is one.
    pub fn variant(&self, element: Scalar) -> Option<&'static Variant> {
        self.variants.iter().find(|variant| variant.element == element)
    }

    /// OpenCL's limit in ULP for `element`.
    pub fn opencl_limit(&self, element: Scalar) -> f64 {
        let default = if self.bound == Bound::Exact { 0.5 } else { f64::INFINITY };
        let mut limits = self.variants.iter().zip(self.opencl);
        limits.find(|(variant, _)| variant.element == element).map_or(default, |(_, &limit)| limit)
    }

    /// Our limit in ULP for `element`.
    pub fn limit(&self, element: Scalar) -> f64 {
        match self.bound {
            Bound::OpenCl => self.bound.ulp(element).min(self.opencl_limit(element)),
            bound => bound.ulp(element),
        }
    }

    /// Whether an `error` in ULP is within our bound.
    pub fn admits(&self, element: Scalar, error: f64) -> bool {
        let (limit, inclusive) =
            (self.limit(element), matches!(self.bound, Bound::OfTerms | Bound::OpenCl));
        error <= 0.5 || error < limit || inclusive && error == limit
    }

    /// The ordinary range of each input.
    pub fn ordinary_ranges(&self) -> impl Iterator<Item = Range<f64>> + use<> {
        let ordinary = self.ordinary;
        (0..self.inputs.len()).map(|index| ordinary.get(index).cloned().unwrap_or(-100.0..100.0))
    }

    /// Whether each lane of the result depends on that lane of the inputs alone.
    pub fn is_lane_wise(&self) -> bool {
        self.inputs.iter().all(|input| !matches!(input.shape, Shape::Whole | Shape::Table))
    }

    /// Whether it has overloads of so many lanes.
    pub const fn has_width(&self, lanes: usize) -> bool {
        let mut index = 0;
        while index < self.widths.len() && self.widths[index] as usize != lanes {
            index += 1;
        }
        index < self.widths.len()
    }
}
