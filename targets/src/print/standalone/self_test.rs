//! The function by which a shader finds out whether a pipeline gives our bits.
//!
//! It hashes the results of some builtins, whose operands come from the guard's buffer: a compiler
//! that folds constants may fuse where its code would not.

use gentype::record::{AsOperand, Recorded, Type};
use gentype::{Float, Int, Mask, Op, Scalar, Tier, Val, Value, repeat};

use super::{Language, choice, suffix};
use crate::module::{Builder, Module};
use crate::overload::Overload;
use crate::print::c_like;

type Word = Val<Recorded, u32>;

/// Those that it always has. Without a fused `fma`, each gives other bits for many operands.
const ALWAYS: [&str; 3] = ["fma", "exp", "log"];
const TURNS: i64 = 64;
const WORD: Type = Type::new(Scalar::UInt, 1);

/// Records the hash, which takes a zero, and gives its place. It has the `chosen` builtins too, since
/// a compiler may decide at each `fma`.
pub fn record(builder: &mut Builder, tier: Tier, element: Scalar, chosen: &[Overload]) -> usize {
    let named = |name| choice::named(Language::Glsl, &format!("{name}_{}", suffix(element)));
    let mut overloads = ALWAYS.map(|name| named(name).expect("every language has it")).concat();
    let more = chosen.iter().filter(|one| !ALWAYS.contains(&one.builtin.name));
    overloads
        .extend(more.filter(|one| one.builtin.bound.is_reproducible()).map(|one| one.at(tier)));
    builder.step("self_test".into(), &[WORD], |zero| {
        let turn = |(mut random, mut hash, left): (Word, Word, Word)| {
            for overload in &overloads {
                hash = match element {
                    Scalar::Float => hashed::<Val<Recorded, f32>>(overload, &mut random, hash),
                    _ => hashed::<Val<Recorded, f64>>(overload, &mut random, hash),
                };
            }
            ((random, hash, left - 1), left.ne(1))
        };
        let zero = Word::from_operand(zero[0]);
        vec![repeat((zero, zero, zero + TURNS), turn).1.operand()]
    })
}

/// `hash`, with the result of `overload` for the next `random` operands in its ordinary range.
fn hashed<F: Float<Instance = Recorded>>(
    overload: &Overload,
    random: &mut Word,
    hash: Word,
) -> Word {
    let operand = |(ty, range): (Type, std::ops::Range<f64>)| {
        // The generator of "Numerical Recipes", whose upper 24 bits convert exactly.
        *random = *random * 1_664_525 + 1_013_904_223;
        let fraction = (*random >> 8).convert::<F>() * F::pow2(-24);
        let x = fraction * (range.end - range.start) + range.start;
        match ty.scalar {
            float if float.is_float() => x.operand(),
            integer => Recorded::operation(Op::Convert, integer, &[x.operand()]),
        }
    };
    let ranges = overload.inputs().into_iter().zip(overload.builtin.ordinary_ranges());
    let result = (overload.variant.record)(&Vec::from_iter(ranges.map(operand))).0;
    let word = match result.ty().scalar.is_float() {
        // A device may flush what is tiny, and has its own NaN.
        true => {
            let y = F::from_operand(result);
            let counts = y.abs().is_between_powers(F::EMIN / 2, F::EMAX + 1);
            counts.select(y.to_bits(), 0).convert::<Word>()
        }
        false => Val::<Recorded, i32>::from_operand(result).bitcast(),
    };
    // As in FNV, with the upper bits folded down.
    let product = (hash ^ word) * 16_777_619;
    product ^ product.shr_unsigned(15)
}

/// The statements that compare the hash at `place` with what it should be.
pub fn statements(language: &impl c_like::Language, module: &Module, place: usize) -> String {
    let right = language.constant(WORD, module.run(&Op::meaning, place, vec![vec![0]])[0][0]);
    let symbol = c_like::symbol(language, &module.entries[place]);
    format!("return {symbol}(oxclc_zero) == {right};")
}
