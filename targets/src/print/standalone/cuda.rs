//! How CUDA spells a module. The same text serves HIP, whose compiler is guarded as it is for C.

use std::rc::Rc;

use gentype::record::{Type, Variable};
use gentype::{Ability, Arithmetic, Direction, Op, Tier};

use super::{Part, Spelling, header};
use crate::module::{Body, Profile};
use crate::print::c_like::Language;

pub const OPENING: &str = include_str!("cuda.h");

/// Of the instructions for integers, these builtins need only the upper half of a product.
const ABILITIES: [Ability; 8] = [
    Ability::DirectedArithmetic,
    Ability::Doubles,
    Ability::Fma,
    Ability::IntegerInstructions,
    Ability::Rounding,
    Ability::ScalarLanes,
    Ability::Seeds,
    Ability::Sqrt,
];

/// What NVIDIA's GPUs can do. AMD's have no directions, and a quotient or a root is checked there.
pub fn profile(tier: Tier) -> Profile {
    let can = |ability, _| ABILITIES.contains(&ability);
    Profile {
        integers: 32..=64,
        rounds_quotients: false,
        doubts: |op, _| matches!(op, Op::Directed(..) | Op::Div | Op::Sqrt),
        ..Profile::new(tier, Rc::new(can))
    }
}

pub struct Cuda<'a>(pub &'a Part<'a>);

impl Language for Cuda<'_> {
    fn type_name(&self, ty: Type) -> String {
        header::type_name(ty.scalar).into()
    }

    fn constant(&self, ty: Type, bits: u64) -> String {
        header::constant(self, ty, bits)
    }

    fn bitcast(&self, value: &str, from: Type, to: Type) -> String {
        header::bitcast(value, from, to)
    }

    fn conversion(&self, value: &str, _: Type, to: Type) -> String {
        header::conversion(value, to)
    }

    fn sealed(&self, value: &str, ty: Type) -> String {
        format!("__OXCLC_seal_{ty}({value})")
    }

    fn seals(&self, body: &Body, variable: Variable) -> bool {
        header::crosses(body, variable)
    }

    fn instruction(&self, op: Op, ty: Type, x: &[String]) -> Option<String> {
        let nearest = |operation, x: &[String], sign: &str| {
            let intrinsic = header::directed(operation, Direction::Nearest, ty, x);
            Some(format!("__OXCLC_NEAREST({intrinsic}, ({}) {sign} ({}))", x[0], x[1]))
        };
        match op {
            Op::Add if ty.scalar.is_float() => nearest(Arithmetic::Add, x, "+"),
            Op::Sub if ty.scalar.is_float() => {
                nearest(Arithmetic::Add, &[x[0].clone(), format!("-{}", x[1])], "+")
            }
            Op::Div if ty.scalar.is_float() => nearest(Arithmetic::Div, x, "/"),
            _ => header::instruction(op, ty, x),
        }
    }

    fn promise(&self, _: Op, _: Type) -> Option<String> {
        None
    }

    fn seldom(&self, condition: &str) -> String {
        condition.into()
    }

    fn symbol(&self, name: &str) -> String {
        format!("__{}", self.0.symbol(name))
    }

    fn definition(&self, body: &Body, signature: &str, statements: &str, _: &[Type]) -> String {
        header::definition((self, self.0), body, (signature, statements), |_| "__OXCLC_PTX")
    }
}

impl Spelling for Cuda<'_> {
    fn declarations(&self) -> String {
        header::tables(self, self.0.module)
    }

    fn public(&self, signature: &str, statements: &str) -> String {
        format!("__OXCLC_PUBLIC {signature} {{ {statements} }}\n")
    }
}
