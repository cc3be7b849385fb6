//! The numbers that a formula computes with: a few registers of them.

use core::marker::PhantomData;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use builtins::real::{Operand, Real};
use gentype::{Scalar, f16};

use crate::drive::{Input, Kernel, one_by_one};
use crate::register::{Register, Word};

/// Some elements of a slice of `T`. It is a [`Real`], and a `T` converts into it.
///
/// Each operation enters the instruction set for itself. So in a function that the compiler has
/// not inlined into its formula, that costs one call, and not one for each instruction.
#[derive(Clone, Copy)]
pub struct Lanes<V, T>(pub(crate) V, pub(crate) PhantomData<T>);

/// `value`, computed where the instructions of `V` can be inlined.
macro_rules! within {
    ($value:expr) => {
        // SAFETY: lanes exist only in a formula that runs, whose registers the CPU has.
        unsafe {
            V::within(
                #[inline(always)]
                move || $value,
            )
        }
    };
}

impl<V: Register, T: Real> Lanes<V, T> {
    const TYPE: Scalar = T::TYPE.expect("the elements of a slice are numbers");

    /// As floats, if they are halves.
    #[inline(always)]
    fn widened(self) -> V {
        if const { Self::TYPE.bytes() == 2 } { V::from_half(self.0) } else { self.0 }
    }

    /// A float has so many more digits that rounding twice does no harm.
    #[inline(always)]
    fn narrowed(wide: V) -> Self {
        Self(if const { Self::TYPE.bytes() == 2 } { V::to_half(wide) } else { wide }, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn select(a: Self, b: Self, then: Self, otherwise: Self) -> Self {
        let less = within!(V::select(V::lt(a.widened(), b.widened()), then.0, otherwise.0));
        Self(less, PhantomData)
    }

    /// The results of a builtin.
    #[inline(always)]
    pub(crate) fn apply<K: Kernel<T>, const I: usize, const R: usize>(inputs: [V; I]) -> [V; R] {
        within!({
            let mut results = [V::splat(0); R];
            if const { K::IS_WIDE == V::Word::IS_WIDE } && K::run(&inputs, &mut results) {
                return results;
            }
            through_memory::<V, K, T, I, R>(inputs)
        })
    }
}

/// A builtin for a group that has rare inputs, or one that computes in wider words.
#[cold]
#[inline(never)]
fn through_memory<V: Register, K: Kernel<T>, T, const I: usize, const R: usize>(
    inputs: [V; I],
) -> [V; R] {
    // SAFETY: any bits are valid, and a register is an array of so many words.
    unsafe {
        let mut results = core::mem::zeroed::<[V; R]>();
        let from = inputs.each_ref().map(|register| Input::each(register));
        let to = results.each_mut().map(|register| (&raw mut *register).cast());
        if const { K::IS_WIDE } {
            one_by_one::<V::Single<u64>, InWords<K, V::Word>, T, I, R>(from, to, 0..V::LANES);
        } else {
            one_by_one::<V::Single<u32>, InWords<K, V::Word>, T, I, R>(from, to, 0..V::LANES);
        }
        results
    }
}

/// A kernel whose every element in memory is a word.
struct InWords<K, W>(PhantomData<(K, W)>);

impl<K: Kernel<T>, T, W> Kernel<T> for InWords<K, W> {
    const IS_WIDE: bool = K::IS_WIDE;
    const INPUTS: &[usize] = &[size_of::<W>(); 4];
    const RESULTS: &[usize] = Self::INPUTS;

    #[inline(always)]
    fn run<V: Register>(inputs: &[V], results: &mut [V]) -> bool {
        K::run(inputs, results)
    }
}

impl<V: Register, T: Real> Neg for Lanes<V, T> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(within!(V::xor(self.0, V::splat(1 << (Self::TYPE.bits() - 1)))), PhantomData)
    }
}

macro_rules! operators {
    ($($Trait:ident $name:ident $Assign:ident $assign:ident),+) => {$(
        impl<V: Register, T: Real> $Trait for Lanes<V, T> {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                within!(Self::narrowed(Register::$name(self.widened(), other.widened())))
            }
        }

        impl<V: Register, T: Real> $Trait<T> for Lanes<V, T> {
            type Output = Self;

            #[inline(always)]
            fn $name(self, number: T) -> Self {
                $Trait::$name(self, Self::from(number))
            }
        }

        impl<V: Register, T: Real, O: Operand<Self>> $Assign<O> for Lanes<V, T> {
            #[inline(always)]
            fn $assign(&mut self, other: O) {
                *self = $Trait::$name(*self, other.spread());
            }
        }

        operators!(@after $Trait $name f16 f32 f64);
    )+};
    (@after $Trait:ident $name:ident $($T:ident)+) => {$(
        impl<V: Register> $Trait<Lanes<V, $T>> for $T {
            type Output = Lanes<V, $T>;

            #[inline(always)]
            fn $name(self, lanes: Self::Output) -> Self::Output {
                $Trait::$name(Lanes::<V, $T>::from(self), lanes)
            }
        }
    )+};
}

operators!(
    Add add AddAssign add_assign, Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign, Div div DivAssign div_assign
);

macro_rules! numbers {
    ($($T:ident)+) => {$(
        impl<V: Register> Operand<Lanes<V, $T>> for $T {
            #[inline(always)]
            fn spread(self) -> Lanes<V, $T> {
                self.into()
            }
        }
    )+};
}

numbers!(f16 f32 f64);

impl<V: Register, T: Copy> From<T> for Lanes<V, T> {
    #[inline(always)]
    fn from(number: T) -> Self {
        // SAFETY: there are lanes only of a `Real` number and of `i32`, which are such elements.
        let word = unsafe { u64::load((&raw const number).cast(), size_of::<T>()) };
        Self(within!(V::splat(word)), PhantomData)
    }
}

/// Implements [`Real`], with these methods for the builtins.
macro_rules! real_lanes {
    ($($methods:tt)+) => {
        // SAFETY: it does not claim to be one number.
        unsafe impl<V: register::Register, T: real::Real> real::Real for Lanes<V, T> {
            type Int = Lanes<V, i32>;
            type Word = T::Word;
            const TYPE: Option<gentype::Scalar> = None;

            #[inline(always)]
            fn constant(value: f64) -> Self {
                T::constant(value).into()
            }

            #[inline(always)]
            fn if_less(a: Self, b: Self, then: Self, otherwise: Self) -> Self {
                Self::select(a, b, then, otherwise)
            }

            $($methods)+
        }
    };
}
