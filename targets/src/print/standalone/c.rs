//! How C spells a module. Its opening says how each compiler is kept from changing the arithmetic.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use gentype::record::{Operand, Type, Variable};
use gentype::{Ability, Op, Scalar, Table, Tier};

use super::{Part, Spelling, header, inputs, signature, ternary};
use crate::module::{Body, Builder, Profile, Role};
use crate::overload::Overload;
use crate::print::c_like::{self, Language, list};

/// Of the instructions for integers, these builtins need only the upper half of a product.
const ABILITIES: [Ability; 6] = [
    Ability::Doubles,
    Ability::Fma,
    Ability::IntegerInstructions,
    Ability::Rounding,
    Ability::ScalarLanes,
    Ability::Sqrt,
];

/// In a vectorized loop of gcc's, a call costs about as much as so many statements.
const CALL: usize = 30;

/// What a vectorizer makes of a rare path differs, so each compiler has its own functions.
#[derive(Clone, Copy, PartialEq)]
pub enum Compiler {
    /// It runs the path for every vector, and takes no call.
    Clang,
    /// It also takes a call of a function that tests each lane.
    Gcc,
}

/// The header, from the `functions` of each compiler. Its macros may have come with another.
pub fn file(functions: impl Fn(Compiler) -> String) -> String {
    let [common, clang, gcc] =
        [include_str!("c.h"), include_str!("clang.h"), include_str!("gcc.h")];
    header::file(&format!(
        "#pragma GCC system_header\n#ifndef __OXCLC_C\n#define __OXCLC_C\n{common}\n\
         #ifdef __clang__\n{clang}#else\n{gcc}#endif\n#endif\n\n\
         #ifdef __clang__\n#pragma float_control(precise, on, push)\n{}\n#pragma float_control(pop)\n\
         #else\n{}#endif\n",
        functions(Compiler::Clang),
        functions(Compiler::Gcc)
    ))
}

pub fn profile(tier: Tier, compiler: Compiler) -> Profile {
    Profile {
        integers: 32..=64,
        doubts: |op, _| matches!(op, Op::Fma | Op::Round(_)),
        // A vectorizer would make a gather of a load.
        loads: |rows| rows.entries.len() > Table::SHORT,
        longest_branch: (compiler == Compiler::Gcc).then_some(CALL / 2),
        ..Profile::new(tier, Rc::new(|ability, _| ABILITIES.contains(&ability)))
    }
}

/// The abilities that `overload` does better without. Its rare inputs share the usual path only if
/// that leaves a vector less to do.
pub fn withheld(profile: &Profile, overload: Overload) -> &'static [Ability] {
    let cost = |withheld: &&[Ability]| {
        let mut builder = Builder::new(profile.clone());
        builder.overload(overload, withheld);
        let module = builder.finish();
        let calls = module.bodies().filter(|body| matches!(body.role, Role::Branch)).count();
        let length = module.straight_length(&module.entries[0].function.body);
        length.map_or(usize::MAX, |length| length + CALL * calls)
    };
    [&[][..], &[Ability::ScalarLanes]].into_iter().min_by_key(cost).unwrap_or_default()
}

pub struct C<'a> {
    part: &'a Part<'a>,
    /// By the name of each function, the values that need a seal for AVX-512's sake.
    mixes: HashMap<&'a str, HashSet<Variable>>,
}

impl<'a> C<'a> {
    pub fn new(part: &'a Part<'a>) -> Self {
        let of_body =
            |Body { function, .. }: &'a Body| (&*function.name, ternary::mixes(&function.body));
        let mut mixes = HashMap::<_, HashSet<_>>::new();
        for (name, found) in part.module.bodies().map(of_body) {
            mixes.entry(name).or_default().extend(found);
        }
        Self { part, mixes }
    }
}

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

    fn conversion(&self, value: &str, from: Type, to: Type) -> String {
        match (from.scalar, to.scalar) {
            (Scalar::Int, Scalar::Double) => format!("__OXCLC_double_of_int({value})"),
            _ => header::conversion(value, to),
        }
    }

    fn sealed(&self, value: &str, ty: Type) -> String {
        format!("__OXCLC_seal_{}({value})", self.held(ty))
    }

    /// Each product has a guard of its own, so that leaves the floats that a user gives or gets.
    fn seals(&self, body: &Body, variable: Variable) -> bool {
        let Body { function, role, .. } = body;
        let is_result = function.body.results.contains(&Operand::Variable(variable));
        let is_passed = is_result || function.parameters.contains(&variable);
        matches!(role, Role::Builtin(_)) && variable.ty.scalar.is_float() && is_passed
            || self.mixes[&*function.name].contains(&variable)
    }

    /// As bits, since clang's options may have it assume that a function's floats are finite.
    fn passed(&self, ty: Type) -> Type {
        if ty.scalar.is_float() { Type::new(ty.scalar.unsigned(), 1) } else { self.held(ty) }
    }

    fn instruction(&self, op: Op, ty: Type, operands: &[String]) -> Option<String> {
        match op {
            Op::Mul if ty.scalar.is_float() => {
                Some(format!("__OXCLC_mul_{ty}({})", operands.join(", ")))
            }
            _ => header::instruction(op, ty, operands),
        }
    }

    fn symbol(&self, name: &str) -> String {
        format!("__{}", self.part.symbol(name))
    }

    /// That of a doubted operation gives way to a macro, where the processor has the instruction.
    fn definition(&self, body: &Body, signature: &str, statements: &str, _: &[Type]) -> String {
        let function = header::definition(self.part.module, body, signature, statements);
        let Role::Rounded(op) = body.role else { return format!("\n{function}") };
        let parameters = &body.function.parameters;
        let names = Vec::from_iter((0..parameters.len()).map(|index| format!("_X{index}")));
        let (ty, word) = (parameters[0].ty, self.passed(parameters[0].ty));
        let operands = Vec::from_iter(names.iter().map(|name| self.bitcast(name, word, ty)));
        let plain = self.instruction(op, ty, &operands).expect("it has a spelling");
        format!(
            "\n#if __OXCLC_{}\n#define {}({}) {}\n#else\n{function}#endif\n",
            if op == Op::Fma { "FUSES" } else { "ROUNDS" },
            c_like::symbol(self, body),
            names.join(", "),
            self.bitcast(&plain, ty, word)
        )
    }
}

impl Spelling for C<'_> {
    fn declarations(&self) -> String {
        header::tables(self, self.part.module)
    }

    fn public(&self, signature: &str, statements: &str) -> String {
        header::public(signature, statements)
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
