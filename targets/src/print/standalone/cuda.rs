//! How CUDA and HIP spell a module. One header has both.
//!
//! For NVIDIA every operation names its rounding mode, so nothing is fused or approximated. HIP's
//! intrinsics are plain operations, which its compiler treats as a shader's may be treated.

use std::rc::Rc;

use gentype::record::{Type, Variable};
use gentype::{Ability, Arithmetic, Direction, Op, Scalar, Tier};

use super::{Part, Spelling, header};
use crate::module::{Body, Profile};
use crate::print::c_like::Language;

/// Of the instructions for integers, these builtins need only the upper half of a product.
const ABILITIES: [Ability; 7] = [
    Ability::Doubles,
    Ability::Fma,
    Ability::IntegerInstructions,
    Ability::Rounding,
    Ability::ScalarLanes,
    Ability::Seeds,
    Ability::Sqrt,
];

#[derive(Clone, Copy, PartialEq)]
pub enum Vendor {
    Nvidia,
    Amd,
}

/// The header, from the `functions` of each vendor. Some of a rare path's results go unused.
pub fn file(functions: impl Fn(Vendor) -> String) -> String {
    let quietly = |pragmas| format!("#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__\n{pragmas}\n#endif\n");
    header::file(&format!(
        "{}\n#ifdef __OXCLC_CUDA\n{}{}\n{}#else\n{}#endif\n",
        include_str!("cuda.h"),
        quietly("#pragma nv_diagnostic push\n#pragma nv_diag_suppress 177, 550"),
        functions(Vendor::Nvidia),
        quietly("#pragma nv_diagnostic pop"),
        functions(Vendor::Amd)
    ))
}

pub fn profile(tier: Tier, vendor: Vendor) -> Profile {
    let can = move |ability, _| match ability {
        Ability::DirectedArithmetic => vendor == Vendor::Nvidia,
        _ => ABILITIES.contains(&ability),
    };
    let profile = Profile { integers: 32..=64, ..Profile::new(tier, Rc::new(can)) };
    match vendor {
        Vendor::Nvidia => profile,
        Vendor::Amd => Profile {
            rounds_quotients: false,
            doubts: |op, _| matches!(op, Op::Div | Op::Sqrt),
            keeps_special_values: false,
            ..profile
        },
    }
}

pub struct Cuda<'a>(pub &'a Part<'a>, pub Vendor);

impl Language for Cuda<'_> {
    fn type_name(&self, ty: Type) -> String {
        header::type_name(ty.scalar).into()
    }

    fn constant(&self, ty: Type, bits: u64) -> String {
        let constant = header::constant(self, ty, bits);
        let is_hidden = self.1 == Vendor::Amd && super::is_special(ty, bits);
        if is_hidden { self.sealed(&constant, ty) } else { constant }
    }

    fn bitcast(&self, value: &str, from: Type, to: Type) -> String {
        header::bitcast(value, from, to)
    }

    fn conversion(&self, value: &str, _: Type, to: Type) -> String {
        header::conversion(value, to)
    }

    fn sealed(&self, value: &str, _: Type) -> String {
        format!("__OXCLC_seal({value})")
    }

    fn seals(&self, _: &Body, variable: Variable) -> bool {
        self.1 == Vendor::Amd && variable.ty.scalar.is_float()
    }

    fn instruction(&self, op: Op, ty: Type, x: &[String]) -> Option<String> {
        let nearest = |operation, x: &[String]| intrinsic(operation, Direction::Nearest, ty, x);
        Some(match op {
            _ if self.1 == Vendor::Amd || !ty.scalar.is_float() => {
                return header::instruction(op, ty, x);
            }
            Op::Abs if ty.scalar == Scalar::Float => format!("__OXCLC_magnitude({})", x[0]),
            Op::Add => nearest(Arithmetic::Add, x),
            Op::Sub => nearest(Arithmetic::Add, &[x[0].clone(), format!("-{}", x[1])]),
            Op::Mul => nearest(Arithmetic::Mul, x),
            Op::Div => nearest(Arithmetic::Div, x),
            Op::Sqrt => nearest(Arithmetic::Sqrt, x),
            Op::Directed(operation, direction) => intrinsic(operation, direction, ty, x),
            _ => return header::instruction(op, ty, x),
        })
    }

    fn seldom(&self, condition: &str) -> String {
        condition.into()
    }

    fn symbol(&self, name: &str) -> String {
        format!("__{}", self.0.symbol(name))
    }

    fn definition(&self, body: &Body, signature: &str, statements: &str, _: &[Type]) -> String {
        format!("\n{}", header::definition(self.0.module, body, signature, statements))
    }
}

impl Spelling for Cuda<'_> {
    fn declarations(&self) -> String {
        header::tables(self, self.0.module)
    }

    fn public(&self, signature: &str, statements: &str) -> String {
        header::public(signature, statements)
    }
}

fn intrinsic(operation: Arithmetic, direction: Direction, ty: Type, x: &[String]) -> String {
    let letter = if ty.scalar == Scalar::Float { "f" } else { "d" };
    let name = match operation {
        Arithmetic::Add => format!("{letter}add"),
        Arithmetic::Mul => format!("{letter}mul"),
        Arithmetic::Div => format!("{letter}div"),
        Arithmetic::Reciprocal => format!("{letter}rcp"),
        Arithmetic::Sqrt => format!("{letter}sqrt"),
        Arithmetic::Fma => format!("fma{}", letter.trim_matches('d')),
    };
    format!("__{name}_{}({})", ["rn", "rd", "ru", "rz"][direction as usize], x.join(", "))
}
