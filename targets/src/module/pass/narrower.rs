//! Computing with integers of 64 bits as two words of 32, for a language that has neither those nor
//! doubles.

use std::collections::BTreeMap;
use std::sync::Mutex;

use gentype::record::{AsOperand, Operand, Recorded, Statement, Type};
use gentype::{Int, Mask, Op, Rows, Scalar, Val, Value, repeat};

use super::rewrite::{Lowering, Parts, apply, rewrite};
use crate::module::{Module, Profile};

type Word = Val<Recorded, u32>;
type Flag = Val<Recorded, bool>;
/// The low word and the high one.
type Pair = (Word, Word);

pub fn is_too_wide(profile: &Profile, ty: Type) -> bool {
    ty.scalar.bits() > *profile.integers.end()
}

pub fn run(module: &mut Module, profile: &Profile) {
    for body in module.bodies_mut() {
        body.function = rewrite(&body.function, &Words, profile);
    }
}

struct Words;

fn is_long(ty: Type) -> bool {
    matches!(ty.scalar, Scalar::Long | Scalar::ULong)
}

impl Lowering for Words {
    fn parts(&self, ty: Type) -> Vec<Type> {
        if is_long(ty) { vec![Type::new(Scalar::UInt, ty.lanes); 2] } else { vec![ty] }
    }

    fn constant(&self, ty: Type, bits: u64) -> Parts {
        let word = |(part, bits)| Operand::Constant(part, part.scalar.truncate(bits));
        self.parts(ty).into_iter().zip([bits, bits >> 32]).map(word).collect()
    }

    fn step(&self, step: &Statement, x: &[Parts]) -> Option<Parts> {
        if let &Statement::Lookup { result, rows, column, .. } = step
            && is_long(result.ty)
        {
            let word = |half| Recorded::entry(in_words(rows), x[0][0], 2 * column + half);
            return Some(vec![word(0), word(1)]);
        }
        let &Statement::Apply { result, op, ref operands } = step else { return None };
        let from = operands[usize::from(op == Op::Select)].ty();
        if !is_long(from) && !is_long(result.ty) {
            return None;
        }
        let pair =
            |place: usize| (Word::from_operand(x[place][0]), Word::from_operand(x[place][1]));
        let (is_signed, to) = (from.scalar.is_signed(), result.ty.scalar);
        let flag = |flag: Flag| Some(vec![flag.operand()]);
        let each = |op| {
            (
                Word::from_operand(apply(op, Scalar::UInt, &[x[0][0], x[1][0]])),
                Word::from_operand(apply(op, Scalar::UInt, &[x[0][1], x[1][1]])),
            )
        };
        let (low, high) = match op {
            Op::Eq => return flag(is_equal(pair(0), pair(1))),
            Op::Ne => return flag(!is_equal(pair(0), pair(1))),
            Op::Lt => return flag(is_less(pair(0), pair(1), is_signed)),
            Op::Le => return flag(!is_less(pair(1), pair(0), is_signed)),
            Op::Convert | Op::Bitcast if is_long(from) && is_long(result.ty) => pair(0),
            Op::Convert if !to.is_float() && is_long(from) => {
                return Some(vec![resized(x[0][0], to)]);
            }
            Op::Convert if !from.scalar.is_float() && !is_long(from) => {
                let low = Word::from_operand(resized(x[0][0], Scalar::UInt));
                (low, if is_signed { sign_of(low) } else { 0.into() })
            }
            Op::Select => Flag::from_operand(x[0][0]).select(pair(1), pair(2)),
            Op::And | Op::Or | Op::Xor => each(op),
            Op::Add => sum(pair(0), pair(1)),
            Op::Sub => difference(pair(0), pair(1)),
            Op::Mul => {
                let (a, b) = (pair(0), pair(1));
                (a.0 * b.0, a.0.mul_high_unsigned(b.0) + a.0 * b.1 + a.1 * b.0)
            }
            Op::Div => quotient(pair(0), pair(1)),
            Op::Shl => shifted_left(pair(0), pair(1).0),
            Op::Shr => shifted_right(pair(0), pair(1).0, is_signed),
            Op::LeadingZeros => {
                let (low, high) = pair(0);
                (high.eq(0).select(low.zeros_above() + 32, high.zeros_above()), 0.into())
            }
            _ => unreachable!("no builtin of a float or a half needs {op:?} from {from} to {to:?}"),
        };
        Some(vec![low.operand(), high.operand()])
    }
}

/// A table of longs with two words for each. It is made once, and lasts like any other table.
fn in_words(rows: Rows) -> Rows {
    static TABLES: Mutex<BTreeMap<&str, Rows>> = Mutex::new(BTreeMap::new());
    let split = |row: &&[u64]| {
        &*Vec::from_iter(row.iter().flat_map(|&x| [x & 0xffff_ffff, x >> 32])).leak()
    };
    let make = || Rows {
        scalar: Scalar::UInt,
        entries: Vec::from_iter(rows.entries.iter().map(split)).leak(),
        ..rows
    };
    *TABLES.lock().expect("nothing panics with the lock").entry(rows.name).or_insert_with(make)
}

fn resized(x: Operand, to: Scalar) -> Operand {
    apply(if x.ty().scalar.bits() == to.bits() { Op::Bitcast } else { Op::Convert }, to, &[x])
}

/// The upper bit of `word`, in every bit.
fn sign_of(word: Word) -> Word {
    -(word >> 31)
}

fn one_if(flag: Flag) -> Word {
    flag.select(Word::from(1), 0)
}

fn is_equal(a: Pair, b: Pair) -> Flag {
    a.0.eq(b.0) & a.1.eq(b.1)
}

fn is_less(a: Pair, b: Pair, is_signed: bool) -> Flag {
    let bias = i64::from(is_signed) << 31;
    (a.1 ^ bias).lt(b.1 ^ bias) | (a.1.eq(b.1) & a.0.lt(b.0))
}

fn sum(a: Pair, b: Pair) -> Pair {
    let low = a.0 + b.0;
    (low, a.1 + b.1 + one_if(low.lt(a.0)))
}

fn difference(a: Pair, b: Pair) -> Pair {
    (a.0 - b.0, a.1 - b.1 - one_if(a.0.lt(b.0)))
}

/// A word's shift takes its count modulo 32, so two shifts bring no bits across for a count of 0.
fn shifted_left((low, high): Pair, count: Word) -> Pair {
    let moved = low << count;
    count.lt(32).select((moved, high << count | low >> 1 >> !count), (0.into(), moved))
}

/// A negative number is shifted as its complement.
fn shifted_right((low, high): Pair, count: Word, is_signed: bool) -> Pair {
    let flip = if is_signed { sign_of(high) } else { 0.into() };
    let (low, high) = (low ^ flip, high ^ flip);
    let moved = high >> count;
    let (low, high): Pair =
        count.lt(32).select((low >> count | high << 1 << !count, moved), (moved, 0.into()));
    (low ^ flip, high ^ flip)
}

/// A bit at a time, for a `divisor` below 2^63. The quotient takes the place of the dividend.
fn quotient(dividend: Pair, divisor: Pair) -> Pair {
    let doubled = |(low, high): Pair, bit: Word| (low << 1 | bit, high << 1 | low >> 31);
    let turn = |(digits, rest, left): (Pair, Pair, Word)| {
        let rest = doubled(rest, digits.1 >> 31);
        let (fits, left) = (!is_less(rest, divisor, false), left - 1);
        (
            (doubled(digits, one_if(fits)), fits.select(difference(rest, divisor), rest), left),
            left.ne(0),
        )
    };
    repeat((dividend, (0.into(), 0.into()), 64.into()), turn).0
}
