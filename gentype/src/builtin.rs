//! A builtin's declaration as data. Symbols, tests, benchmarks and reference tables derive from it.

use core::ops::Range;

use crate::Scalar;

/// The type of a parameter or result, relative to the overload's own element type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `gentype`: the element type itself.
    Gentype,
    /// `intn`: `int`, whatever the element type.
    Int,
    /// `ugentype`: the unsigned integer of the element type's size.
    Unsigned,
}

impl Kind {
    /// The element type that this stands for in the overloads for `element`.
    pub const fn scalar(self, element: Scalar) -> Scalar {
        match self {
            Self::Gentype => element,
            Self::Int => Scalar::Int,
            Self::Unsigned => element.unsigned(),
        }
    }
}

/// A parameter. It has as many lanes as the overload.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Its name.
    pub name: &'static str,
    /// Its type.
    pub kind: Kind,
    /// Whether vector overloads have a second form, in which this is one scalar for all lanes.
    pub also_scalar: bool,
}

/// How far a result may be from the true value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    /// Exact, or correctly rounded.
    Exact,
    /// Less than 1 ULP; for half, than 0.501 ULP.
    OneUlp,
    /// Correctly rounded, either as one operation or as two, whichever the target does faster.
    FusedOrNot,
    /// Less than 8192 ULP, where the hardware's approximations are not used or are corrected.
    TenBits,
}

impl Bound {
    /// The limit in ULP for the format `element`.
    pub const fn ulp(self, element: Scalar) -> f64 {
        match (self, element) {
            (Self::Exact | Self::FusedOrNot, _) => 0.5,
            (Self::TenBits, _) => 8192.0,
            (Self::OneUlp, Scalar::Half) => 0.501,
            (Self::OneUlp, _) => 1.0,
        }
    }

    /// Whether results have the same bits on every target.
    pub const fn is_reproducible(self) -> bool {
        matches!(self, Self::Exact | Self::OneUlp)
    }

    /// Whether an `error` in ULP is within it.
    pub fn admits(self, element: Scalar, error: f64) -> bool {
        error <= 0.5 || error < self.ulp(element)
    }
}

/// A builtin for one element type, in both instances. Each takes the inputs in order, and gives
/// the result and, if there is one, what goes through the pointer.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    /// The element type.
    pub element: Scalar,
    /// Computes one lane from bit patterns.
    pub native: fn(&[u64]) -> (u64, Option<u64>),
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
    /// The name in OpenCL C.
    pub name: &'static str,
    /// What it computes.
    pub summary: &'static str,
    /// The parameters passed by value.
    pub inputs: &'static [Parameter],
    /// The last parameter, if it points to a second result.
    pub output: Option<Parameter>,
    /// The type of the result.
    pub result: Kind,
    /// One for each element type.
    pub variants: &'static [Variant],
    /// Our error bound.
    pub bound: Bound,
    /// OpenCL's limit in ULP for each variant: 0.5 for correctly rounded, infinity for none.
    pub opencl: &'static [f64],
    /// For each input, the range that programs commonly use. Tests are densest there, and
    /// benchmarks stay inside.
    pub ordinary: &'static [Range<f64>],
    /// Magnitudes of the first input at which the algorithm or its result changes character.
    pub thresholds: &'static [f64],
}

impl Builtin {
    /// The variant for `element`, if there is one.
    pub fn variant(&self, element: Scalar) -> Option<&'static Variant> {
        self.variants.iter().find(|variant| variant.element == element)
    }

    /// OpenCL's limit in ULP for `element`, if the builtin has that variant.
    pub fn opencl_limit(&self, element: Scalar) -> Option<f64> {
        let index = self.variants.iter().position(|variant| variant.element == element)?;
        Some(self.opencl[index])
    }

    /// The element types of the inputs.
    pub fn input_types(&self, element: Scalar) -> impl Iterator<Item = Scalar> + use<> {
        self.inputs.iter().map(move |input| input.kind.scalar(element))
    }

    /// The element types of the result and of what goes through the pointer.
    pub fn result_types(&self, element: Scalar) -> impl Iterator<Item = Scalar> + use<> {
        let kinds = [self.result].into_iter().chain(self.output.map(|output| output.kind));
        kinds.map(move |kind| kind.scalar(element))
    }
}
