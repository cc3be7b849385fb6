//! The overloads that a declaration stands for in OpenCL C.

use std::fmt;

use gentype::record::{AddressSpace, Formal, Pointee, Type};
use gentype::{Access, Builtin, Scalar, Shape, Tier, Variant};

/// One function of OpenCL C. It displays as its prototype.
#[derive(Clone, Copy, Debug)]
pub struct Overload {
    /// The declaration that it comes from.
    pub builtin: &'static Builtin,
    /// The element type, and the body for it.
    pub variant: &'static Variant,
    /// The vector width.
    pub lanes: u32,
    /// The width of the parameters that have one of their own, as the first of `shuffle` has.
    pub table_lanes: u32,
    /// Whether the parameters that may be scalars are so.
    pub scalar_form: bool,
    /// The address space of the pointer parameter, if there is one.
    pub space: Option<AddressSpace>,
}

impl Overload {
    /// Every overload of `builtin`.
    pub fn of(builtin: &'static Builtin) -> Vec<Self> {
        let of_variant = |variant| Self::of_variant(builtin, variant);
        builtin.variants.iter().flat_map(of_variant).collect()
    }

    /// Those for one element type.
    #[doc(hidden)]
    pub fn of_variant(builtin: &'static Builtin, variant: &'static Variant) -> Vec<Self> {
        use AddressSpace::{Constant, Generic, Global, Local, Private};
        let spaces: &[_] = match (builtin.access, builtin.output) {
            (Access::Registers, None) => &[None],
            (access, _) if access.loads() => {
                &[Some(Private), Some(Global), Some(Local), Some(Constant), Some(Generic)]
            }
            _ => &[Some(Private), Some(Global), Some(Local), Some(Generic)],
        };
        let has = |shape| builtin.inputs.iter().any(|input| input.shape == shape);
        let mut overloads = Vec::new();
        for &lanes in builtin.widths {
            let forms = 1 + usize::from(lanes > 1 && has(Shape::LanesOrScalar));
            for &table_lanes in if has(Shape::Table) { builtin.widths } else { &[0] } {
                for scalar_form in [false, true].into_iter().take(forms) {
                    let with =
                        |&space| Self { builtin, variant, lanes, table_lanes, scalar_form, space };
                    overloads.extend(spaces.iter().map(with));
                }
            }
        }
        overloads
    }

    /// Every overload of every builtin.
    pub fn all() -> Vec<Self> {
        builtins::all().flat_map(Self::of).collect()
    }

    /// The one that computes a single lane of it.
    #[doc(hidden)]
    pub fn scalar(self) -> Self {
        Self { lanes: 1, scalar_form: false, ..self }
    }

    /// Whether it is the one of its type that has neither vectors nor a pointer to shared memory.
    #[doc(hidden)]
    pub fn is_plain(&self) -> bool {
        self.lanes == 1 && self.space.is_none_or(|space| space == AddressSpace::Private)
    }

    /// What stands for it in a tier.
    #[doc(hidden)]
    pub fn at(self, tier: Tier) -> Self {
        let builtin = builtins::in_tier(self.builtin, self.element(), tier);
        Self { builtin, variant: builtin.variant(self.element()).unwrap_or(self.variant), ..self }
    }

    /// What computes it where an approximation would lose accuracy that the driver had: `exp` for
    /// `native_exp` and `half_exp`. To be `reproducible`, `fast_length` is `length` too, and `mad`
    /// is `fma`.
    #[doc(hidden)]
    pub fn precise(self, reproducible: bool) -> Self {
        let name = match self.builtin.name.split_once('_') {
            Some(("native" | "half", "divide")) => "div_rte",
            Some(("native" | "half", "recip")) => "rcp_rte",
            Some(("native" | "half", name)) => name,
            Some(("fast", name)) if reproducible => name,
            None if reproducible && self.builtin.name == "mad" => "fma",
            _ => return self,
        };
        let named = builtins::all().filter(|builtin| builtin.name == name);
        let mut forms =
            named.filter_map(|builtin| Some((builtin, builtin.variant(self.element())?)));
        let (builtin, variant) = forms.next().expect("each approximation has a precise form");
        Self { builtin, variant, ..self }
    }

    /// The name that a kernel calls. A width comes before the modifiers: `convert_int4_sat`.
    pub fn name(&self) -> String {
        let name = self.builtin.name;
        if !self.builtin.numbered || self.lanes == 1 {
            return name.into();
        }
        let (stem, modifiers) =
            name.split_at(name.find("_sat").or(name.find("_rt")).unwrap_or(name.len()));
        format!("{stem}{}{modifiers}", self.lanes)
    }

    /// The element type.
    pub fn element(&self) -> Scalar {
        self.variant.element
    }

    fn lanes_of(&self, shape: Shape) -> u32 {
        match shape {
            Shape::Scalar => 1,
            Shape::LanesOrScalar if self.scalar_form => 1,
            Shape::Table => self.table_lanes,
            _ => self.lanes,
        }
    }

    /// The types of the values that go in, as parameters or from memory.
    #[doc(hidden)]
    pub fn inputs(&self) -> Vec<Type> {
        let inputs = self.builtin.inputs.iter().zip(self.variant.inputs);
        inputs
            .map(|(input, &scalar)| Type::new(scalar.carrier(), self.lanes_of(input.shape)))
            .collect()
    }

    /// The type of the value that comes out, returned or to memory.
    #[doc(hidden)]
    pub fn result(&self) -> Type {
        let lanes = self.lanes_of(self.builtin.result);
        let scalar = match self.variant.results[0] {
            Scalar::Bool if lanes == 1 => Scalar::Int,
            Scalar::Bool => self.element().signed(),
            scalar => scalar.carrier(),
        };
        Type::new(scalar, lanes)
    }

    /// The second result, which goes through a pointer, and where that points.
    #[doc(hidden)]
    pub fn output(&self) -> Option<(Type, AddressSpace)> {
        Some((Type::new(self.variant.results.get(1)?.carrier(), self.lanes), self.space?))
    }

    /// The type of the vector that a load or store moves.
    #[doc(hidden)]
    pub fn in_memory(&self) -> Option<Type> {
        match self.builtin.access {
            Access::Registers => None,
            access => Some(if access.loads() { self.inputs()[0] } else { self.result() }),
        }
    }

    /// How many elements a load or store advances for each unit of its offset.
    #[doc(hidden)]
    pub fn stride(&self) -> u32 {
        if self.builtin.access.is_aligned() { self.lanes.next_power_of_two() } else { self.lanes }
    }

    /// The return type; none for `void`.
    #[doc(hidden)]
    pub fn returned(&self) -> Option<Type> {
        (!self.builtin.access.stores()).then(|| self.result())
    }

    /// The parameters in OpenCL C, with their names.
    #[doc(hidden)]
    pub fn parameters(&self) -> Vec<(Formal, &'static str)> {
        let (loads, names) = (self.builtin.access.loads(), self.builtin.inputs.iter());
        let values = self.inputs().into_iter().map(Formal::Value).zip(names.map(|p| p.name));
        let mut parameters: Vec<_> = values.filter(|_| !loads).collect();
        let qualifier = if loads { "const" } else { "" };
        let pointer = |ty, space| Formal::pointer(qualifier, space, Pointee::Value(ty));
        if let Some((ty, space)) = self.in_memory().zip(self.space) {
            let element = Type::new(ty.scalar, 1);
            parameters.extend([(Formal::Size, "offset"), (pointer(element, space), "p")]);
        }
        let output = self.output().map(|(ty, space)| pointer(ty, space));
        parameters.extend(output.zip(self.builtin.output));
        parameters
    }

    /// Whether a value of this element type is passed or returned. Only storing halves, or loading
    /// them as floats, needs no support for them.
    #[doc(hidden)]
    pub fn computes_with(&self, scalar: Scalar) -> bool {
        let passed = self.inputs().into_iter().filter(|_| !self.builtin.access.loads());
        passed.chain(self.returned()).any(|ty| ty.scalar == scalar)
    }
}

impl fmt::Display for Overload {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parameters = self.parameters().into_iter().map(|(formal, name)| formal.declare(name));
        let returned = self.returned().map_or("void".into(), |ty| ty.to_string());
        write!(f, "{returned} {}({})", self.name(), parameters.collect::<Vec<_>>().join(", "))
    }
}
