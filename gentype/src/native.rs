//! The instance that computes: one lane, held as its bit pattern.

use crate::processor::{self, Instructions};
use crate::{
    Ability, Bundle, Element, Expansion, Float, FloatElement, Frequency, Instance, Op, Rows,
    Scalar, Tier, Val, Value, soft,
};

/// Carries out each operation at once. Types and operations are constants at every call, so the
/// optimizer reduces each to its instruction.
#[derive(Clone, Copy)]
pub struct Native;

/// The native instance of the spec tier.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "evaluate"), allow(dead_code))]
pub struct NativeSpec;

/// The native instance for a processor that is known to have [`Instructions`].
#[derive(Clone, Copy)]
struct Fused;

/// What tells the native instances apart.
pub trait Computing: Copy + 'static {
    const TIER: Tier = Tier::Precise;
    /// Whether the instructions can be used without asking.
    const IS_FUSED: bool = processor::IS_KNOWN;
}

impl Computing for Native {}

impl Computing for NativeSpec {
    const TIER: Tier = Tier::Spec;
}

impl Computing for Fused {
    const IS_FUSED: bool = true;
}

/// Whether only the processor can tell which instance suits a builtin of `T`.
const fn must_ask<T: Element>() -> bool {
    !processor::IS_KNOWN && processor::MAY_HAVE_THEM && T::TYPE.is_float()
}

/// What is known of the processor that runs a Rust function.
#[derive(Clone, Copy)]
pub struct Processor {
    is_fused: bool,
}

impl Processor {
    /// Runs the `work` of a builtin of `T`, and asks about the processor only once. What `work`
    /// captures and gives keeps its type, so that a float stays in its register.
    #[inline(always)]
    pub fn find<T: Element, R>(work: impl FnOnce(Self) -> R) -> R {
        /// With FMA come the encodings of AVX, which need fewer copies.
        #[inline]
        #[cfg_attr(
            all(target_arch = "x86_64", target_feature = "sse2"),
            target_feature(enable = "fma")
        )]
        unsafe fn with_fma<R>(work: impl FnOnce(Processor) -> R) -> R {
            work(Processor { is_fused: true })
        }
        #[cold]
        #[inline(never)]
        fn after_asking<R>(work: impl FnOnce(Processor) -> R) -> R {
            match processor::has_them() {
                // SAFETY: it has FMA.
                true => unsafe { with_fma(work) },
                false => work(Processor { is_fused: false }),
            }
        }
        if const { !must_ask::<T>() } {
            work(Self { is_fused: false })
        } else if processor::has_shown_them() {
            // SAFETY: it has FMA.
            unsafe { with_fma(work) }
        } else {
            after_asking(work)
        }
    }

    /// Runs a builtin.
    #[inline(always)]
    pub fn run<T: Element, E: Expansion<T>>(self, inputs: &[Lanes]) -> (u64, Option<u64>) {
        if const { !must_ask::<T>() } {
            return E::run::<Native>(inputs);
        }
        if self.is_fused { E::run::<Fused>(inputs) } else { E::run::<Native>(inputs) }
    }
}

/// The bit patterns of an argument, and the number of the lane that is being computed.
#[derive(Clone, Copy, Debug)]
pub struct Lanes<'a> {
    bits: &'a [u64],
    position: usize,
}

impl<'a> Lanes<'a> {
    /// One pattern stands for every lane.
    #[inline(always)]
    pub fn new(bits: &'a [u64], position: usize) -> Self {
        Self { bits, position }
    }
}

macro_rules! float_operations {
    ($name:ident, $float:ident) => {
        #[inline(always)]
        fn $name<C: Computing>(op: Op, operands: &[u64]) -> u64 {
            let x = |index: usize| $float::from_raw(operands[index]);
            match op {
                Op::Add => (x(0) + x(1)).to_raw(),
                Op::Sub => (x(0) - x(1)).to_raw(),
                Op::Mul => (x(0) * x(1)).to_raw(),
                Op::Div => (x(0) / x(1)).to_raw(),
                Op::Neg => (-x(0)).to_raw(),
                Op::Abs => x(0).abs().to_raw(),
                Op::Sqrt => x(0).root().to_raw(),
                Op::Fma | Op::Round(_) if !C::IS_FUSED && !processor::has_them() => {
                    in_software::<$float>(op, operands)
                }
                Op::Fma => x(0).fused(x(1), x(2)).to_raw(),
                Op::Round(direction) => x(0).rounded(direction).to_raw(),
                Op::Eq => (x(0) == x(1)).to_raw(),
                Op::Ne => (x(0) != x(1)).to_raw(),
                Op::Lt => (x(0) < x(1)).to_raw(),
                Op::Le => (x(0) <= x(1)).to_raw(),
                _ => unreachable!("not an operation on floats"),
            }
        }
    };
}

/// A body asks before it applies these, but any other caller may not have.
#[cold]
#[inline(never)]
fn in_software<T: FloatElement>(op: Op, operands: &[u64]) -> u64 {
    let x = |index: usize| Val::<Native, T>::from_raw(operands[index]);
    match op {
        Op::Round(direction) => soft::round(x(0), direction).raw(),
        _ => x(0).fma(x(1), x(2)).raw(),
    }
}

float_operations!(on_floats, f32);
float_operations!(on_doubles, f64);

#[inline(always)]
fn on_integers(op: Op, scalar: Scalar, operands: &[u64]) -> u64 {
    let (a, b) = (operands[0], operands[operands.len() - 1]);
    let (x, y) = (scalar.integer(a), scalar.integer(b));
    scalar.truncate(match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::MulHigh => (x.wrapping_mul(y) >> scalar.bits()) as u64,
        Op::CountOnes => a.count_ones().into(),
        Op::LeadingZeros => (a.leading_zeros() - (64 - scalar.bits())).into(),
        Op::TrailingZeros => a.trailing_zeros().min(scalar.bits()).into(),
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl => a << b,
        Op::Shr => (x >> b) as u64,
        Op::Eq => (a == b).into(),
        Op::Ne => (a != b).into(),
        Op::Lt => (x < y).into(),
        Op::Le => (x <= y).into(),
        _ => unreachable!("not an operation on integers"),
    })
}

#[inline(always)]
fn convert(from: Scalar, to: Scalar, bits: u64) -> u64 {
    match to {
        // Not through a double, which would round a long twice.
        Scalar::Float if from.bits() == 64 && !from.is_float() => {
            (from.integer(bits) as f32).to_raw()
        }
        Scalar::Float if !from.is_float() => (from.integer(bits) as i64 as f32).to_raw(),
        _ if to.is_float() => to.encode(from.decode(bits)),
        Scalar::ULong if from.is_float() => from.decode(bits) as u64,
        _ if from.is_float() => to.encode(from.decode(bits)),
        _ => to.truncate(from.integer(bits) as u64),
    }
}

impl<C: Computing> Instance for C {
    type Raw = u64;
    type Argument<'a> = Lanes<'a>;

    #[inline(always)]
    fn can(ability: Ability, scalar: Scalar) -> bool {
        match ability {
            Ability::Fma => scalar != Scalar::Half && (C::IS_FUSED || processor::has_them()),
            Ability::Rounding => C::IS_FUSED,
            Ability::Sqrt | Ability::Doubles | Ability::Branches => true,
            _ => false,
        }
    }

    #[inline(always)]
    fn tier() -> Tier {
        C::TIER
    }

    #[inline(always)]
    fn constant(_: Scalar, bits: u64) -> u64 {
        bits
    }

    #[inline(always)]
    fn apply(op: Op, from: Scalar, to: Scalar, operands: &[u64]) -> u64 {
        match (op, from) {
            (Op::Select, _) => operands[if operands[0] == 0 { 2 } else { 1 }],
            (Op::Bitcast, _) => operands[0],
            (Op::Convert, _) => convert(from, to, operands[0]),
            (_, Scalar::Float) => on_floats::<C>(op, operands),
            (_, Scalar::Double) => on_doubles::<C>(op, operands),
            _ => on_integers(op, from, operands),
        }
    }

    #[inline(always)]
    fn width(argument: Lanes) -> u32 {
        argument.bits.len() as u32
    }

    #[inline(always)]
    fn own(Lanes { bits, position }: Lanes) -> u64 {
        bits[if bits.len() == 1 { 0 } else { position }]
    }

    #[inline(always)]
    fn position(argument: Lanes, _: Scalar) -> u64 {
        argument.position as u64
    }

    #[inline(always)]
    fn pick(argument: Lanes, index: u64) -> u64 {
        argument.bits[index as usize]
    }

    #[inline(always)]
    fn lookup(rows: Rows, index: u64, column: usize) -> u64 {
        rows.entries[index as usize][column]
    }

    #[inline(always)]
    fn if_any<R>(mask: u64, taken: impl FnOnce() -> R, otherwise: R) -> R {
        #[cold]
        #[inline]
        fn seldom() {}
        if mask == 0 {
            return otherwise;
        }
        seldom();
        taken()
    }

    #[inline]
    fn repeat<S>(mut state: S, step: impl Fn(S) -> (S, u64)) -> S {
        loop {
            match step(state) {
                (last, 0) => return last,
                (next, _) => state = next,
            }
        }
    }

    #[inline]
    fn call<A: Bundle, R: Bundle>(
        _: &'static str,
        _: Frequency,
        body: impl FnOnce(A) -> R,
        arguments: A,
    ) -> R {
        body(arguments)
    }
}
