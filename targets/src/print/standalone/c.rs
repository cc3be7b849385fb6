//! How C spells a module. Its opening says how each compiler is kept from changing the arithmetic.

use std::rc::Rc;

use gentype::record::{Type, Variable};
use gentype::{Ability, Op, Tier};

use super::{Part, Spelling, header, inputs, signature};
use crate::module::{Body, Profile};
use crate::overload::Overload;
use crate::print::c_like::{Language, list};

pub const OPENING: &str = concat!(include_str!("clang.h"), "\n", include_str!("c.h"));
pub const CLOSING: &str = include_str!("closing.h");

/// Of the instructions for integers, these builtins need only the upper half of a product.
const ABILITIES: [Ability; 6] = [
    Ability::Doubles,
    Ability::Fma,
    Ability::IntegerInstructions,
    Ability::Rounding,
    Ability::ScalarLanes,
    Ability::Sqrt,
];

/// A vectorizer runs a rare path for every vector, so rare inputs had better share the usual one.
pub fn profile(tier: Tier) -> Profile {
    let can = |ability, _| {
        ABILITIES.contains(&ability)
            && (ability != Ability::ScalarLanes || std::env::var_os("NOSL").is_none())
    };
    Profile {
        integers: 32..=64,
        doubts: |op, _| matches!(op, Op::Fma | Op::Round(_)),
        // Those of one column are read on rare paths, and gcc vectorizes no load under a condition.
        loads: |rows| rows.entries[0].len() > 1,
        ..Profile::new(tier, Rc::new(can))
    }
}

pub struct C<'a>(pub &'a Part<'a>);

impl Language for C<'_> {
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

    fn instruction(&self, op: Op, ty: Type, operands: &[String]) -> Option<String> {
        header::instruction(op, ty, operands)
    }

    fn promise(&self, _: Op, _: Type) -> Option<String> {
        None
    }

    fn symbol(&self, name: &str) -> String {
        format!("__{}", self.0.symbol(name))
    }

    fn definition(&self, body: &Body, signature: &str, statements: &str, _: &[Type]) -> String {
        let condition = |op| if op == Op::Fma { "__OXCLC_FUSES" } else { "__OXCLC_ROUNDS" };
        header::definition((self, self.0), body, (signature, statements), condition)
    }
}

impl Spelling for C<'_> {
    fn declarations(&self) -> String {
        header::tables(self, self.0.module)
    }

    fn public(&self, signature: &str, statements: &str) -> String {
        format!("__OXCLC_PUBLIC {signature} {{ {statements} }}\n")
    }

    /// Each result comes from a kernel of its own, since a vectorizer takes no pointer to a lane.
    fn export(&self, overload: &Overload, statements: &str) -> String {
        let (parameters, name) = (inputs(self, overload), overload.builtin.name);
        let arguments = list((0..parameters.len()).map(|index| format!("_A{index}")));
        let kernel = |stem: &str, ty: Type, statements: &str| {
            let symbol = self.symbol(&format!("{stem}_{name}"));
            let signature = self.signature(ty, &symbol, &parameters.join(", "));
            (
                format!("__OXCLC_KERNEL {signature} {{ {statements} }}\n"),
                format!("{symbol}({arguments})"),
            )
        };
        let (kernels, statements) = match overload.output() {
            None => {
                let (text, call) = kernel("first", overload.result(), statements);
                (text, format!("return {call};"))
            }
            Some((ty, _)) => {
                let both = self.symbol(&format!("both_{name}"));
                let all = format!("{}, {}", parameters.join(", "), self.output(ty, "_P").0);
                let whole = self.signature(overload.result(), &both, &all);
                let (second, call) =
                    (self.parameter(ty, "_S"), format!("{both}({arguments}, &_S)"));
                let first =
                    kernel("first", overload.result(), &format!("{second}; return {call};"));
                let other = kernel("second", ty, &format!("{second}; {call}; return _S;"));
                (
                    format!("__OXCLC_INLINE {whole} {{ {statements} }}\n{}{}", first.0, other.0),
                    format!("*_P = {}; return {};", other.1, first.1),
                )
            }
        };
        kernels + &self.public(&signature(self, overload), &statements)
    }
}
