//! The few operations that an instance must provide. Everything else is built from them.

use crate::{Ability, Bundle, Rows, Scalar, Tier};

/// A lane-wise operation. Integer arithmetic wraps; floating-point arithmetic is IEEE 754's,
/// rounded to nearest and never contracted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `a + b`.
    Add,
    /// `a - b`.
    Sub,
    /// `a * b`.
    Mul,
    /// `a / b`, of floats; or recorded, of unsigned integers with a `b` that is not 0.
    Div,
    /// `-a`, of a float.
    Neg,
    /// `|a|`, of a float.
    Abs,
    /// The square root. Approximate without [`Ability::Sqrt`].
    Sqrt,
    /// `a * b + c`, rounded once. Needs [`Ability::Fma`].
    Fma,
    /// The nearest integer in a direction, as a float. Needs [`Ability::Rounding`].
    Round(Direction),
    /// The hardware's approximation, of a `float`. Needs [`Ability::Estimates`].
    Estimate(Estimate),
    /// `a + b`, kept in the range of its integer type. Needs [`Ability::IntegerInstructions`].
    AddSaturating,
    /// `a - b`, likewise.
    SubSaturating,
    /// The upper half of the double-size `a * b`. For 64 bits, needs the same.
    MulHigh,
    /// The bits of `a` in reverse order. Needs the same.
    ReverseBits,
    /// The number of set bits.
    CountOnes,
    /// The number of zeros above the highest set bit; the size for 0.
    LeadingZeros,
    /// The number of zeros below the lowest set bit; the size for 0.
    TrailingZeros,
    /// `a & b`.
    And,
    /// `a | b`.
    Or,
    /// `a ^ b`.
    Xor,
    /// `a << b`, for `b` below the size.
    Shl,
    /// `a >> b`, for `b` below the size; signed types shift their sign in.
    Shr,
    /// `a == b`; false for NaN.
    Eq,
    /// `a != b`; true for NaN.
    Ne,
    /// `a < b`; false for NaN.
    Lt,
    /// `a <= b`; false for NaN.
    Le,
    /// `if a { b } else { c }`.
    Select,
    /// The same bits as another type of the same size.
    Bitcast,
    /// Integer to integer (wrapping), anything to float (to nearest), or a float that is in range
    /// to integer (toward zero). Half needs [`Ability::Conversion`].
    Convert,
    /// Any float to integer, toward zero and saturating; NaN gives 0. Needs
    /// [`Ability::SaturatingConversion`].
    ConvertSaturating,
    /// A conversion in a direction. Needs [`Ability::DirectedConversion`].
    Narrow(Direction),
    /// Arithmetic on floats or doubles, in a direction. Needs [`Ability::DirectedArithmetic`].
    Directed(Arithmetic, Direction),
    /// `1 / a`, with 21 good bits for a float and over 18 for a double. Subnormal operands and
    /// results may be flushed. Needs [`Ability::Seeds`].
    ReciprocalSeed,
    /// `1 / sqrt(a)`, likewise.
    ReciprocalRootSeed,
    /// `a * 2^b`, rounded once, for an integer `b` that fits an `int`. Needs [`Ability::Scaling`].
    Scale,
    /// Whether `a` is positive and normal. Needs [`Ability::Classes`].
    PositiveNormal,
    /// The bits of `|a|`, even where arithmetic flushes. Needs [`Ability::ScalarLanes`].
    MagnitudeBits,
    /// The upper word of the two words `a` and `b`, shifted left by `c`, which is below their size.
    /// Needs the same.
    FunnelShift,
}

/// What IEEE 754 rounds correctly in every direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    /// `a + b`.
    Add,
    /// `a * b`.
    Mul,
    /// `a / b`.
    Div,
    /// `1 / a`.
    Reciprocal,
    /// `sqrt(a)`.
    Sqrt,
    /// `a * b + c`.
    Fma,
}

/// Which neighbour to round to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// The nearer one, and in a tie the even one.
    Nearest,
    /// The lesser one.
    Down,
    /// The greater one.
    Up,
    /// The one of lesser magnitude.
    TowardZero,
}

/// What GPUs approximate in one instruction, to about 21 bits. They may flush subnormals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Estimate {
    /// `1 / x`.
    Reciprocal,
    /// `sqrt(x)`.
    Sqrt,
    /// `1 / sqrt(x)`.
    ReciprocalSqrt,
    /// `2^x`.
    Exp2,
    /// `log2(x)`. Near 1 its error is absolute.
    Log2,
    /// `sin(x)`. Its error is absolute, and grows beyond `pi`.
    Sin,
    /// `cos(x)`, likewise.
    Cos,
}

/// How often a shared function is expected to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Frequency {
    /// On ordinary inputs: worth inlining.
    Hot,
    /// On rare inputs: kept out of line.
    Cold,
}

/// The untyped value of a bundle's instance.
pub type Raw<T> = <<T as Bundle>::Instance as Instance>::Raw;

/// A way to carry out operations: at once, or by recording them.
pub trait Instance: Copy + 'static {
    /// An untyped value.
    type Raw: Copy;
    /// An untyped argument, with all its lanes.
    type Argument<'a>: Copy;

    /// Whether the operations that need `ability` may be used, on lanes of `scalar`.
    fn can(ability: Ability, scalar: Scalar) -> bool;

    /// The tier that bodies compute for.
    fn tier() -> Tier;

    /// Runs `body`, a step that many builtins take. A native instance wants it inlined, and one that
    /// records would only grow by that.
    #[inline(always)]
    fn step<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    /// The value of type `scalar` with the given `bits` in every lane.
    fn constant(scalar: Scalar, bits: u64) -> Self::Raw;

    /// Applies `op` to operands of type `from` (but for a select's mask), giving type `to`.
    fn apply(op: Op, from: Scalar, to: Scalar, operands: &[Self::Raw]) -> Self::Raw;

    /// The number of lanes of an argument.
    fn width(argument: Self::Argument<'_>) -> u32;

    /// In each lane, the same lane of an argument.
    fn own(argument: Self::Argument<'_>) -> Self::Raw;

    /// In each lane its number, as a `scalar`.
    fn position(argument: Self::Argument<'_>, scalar: Scalar) -> Self::Raw;

    /// In each lane, the lane of an argument at `index`, which is in range.
    fn pick(argument: Self::Argument<'_>, index: Self::Raw) -> Self::Raw;

    /// In each lane, the entry in a `column` of the row at `index`, which is in range.
    fn lookup(rows: Rows, index: Self::Raw, column: usize) -> Self::Raw;

    /// `taken()` if `mask` is set in any lane, which is unlikely, and else `otherwise`.
    fn if_any<R: Bundle<Instance = Self>>(
        mask: Self::Raw,
        taken: impl FnOnce() -> R,
        otherwise: R,
    ) -> R;

    /// Applies `step` to `state` until the mask that it also gives is set in no lane.
    fn repeat<S: Bundle<Instance = Self>>(state: S, step: impl Fn(S) -> (S, Self::Raw)) -> S;

    /// `body(arguments)`, compiled once for all callers. `body` captures nothing.
    fn call<A: Bundle<Instance = Self>, R: Bundle<Instance = Self>>(
        name: &'static str,
        frequency: Frequency,
        body: impl FnOnce(A) -> R + 'static,
        arguments: A,
    ) -> R;
}

/// Calls a function that only rare inputs need, and keeps its code out of the caller's way.
#[macro_export]
macro_rules! cold {
    ($function:ident($($argument:ident),+)) => {
        $crate::shared!(Cold, $function($($argument),+))
    };
}

/// Calls a function that is compiled once, however many callers it has.
#[doc(hidden)]
#[macro_export]
macro_rules! shared {
    ($frequency:ident, $function:ident($($argument:ident),+)) => {
        $crate::Bundle::pass_to(
            ($($argument,)+),
            stringify!($function),
            $crate::Frequency::$frequency,
            |($($argument,)+)| $function($($argument),+),
        )
    };
}
