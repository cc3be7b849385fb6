//! The builtins for generic code, under the one trait [`Real`].
//!
//! ```
//! use oxclc_builtins::real::{Real, erf};
//!
//! fn gelu<T: Real>(x: T) -> T {
//!     T::constant(0.5) * x * (T::constant(1.0) + erf(x * T::constant(0.5_f64.sqrt())))
//! }
//!
//! assert_eq!((gelu(0.0_f32), gelu(9.0_f64)), (0.0, 9.0));
//! ```

use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use gentype::{Element, Scalar, f16};

/// What stands for a `T` after a function's first argument: a `T`, or in a formula over slices also
/// one number for every element.
pub trait Operand<T> {
    /// That `T`.
    fn spread(self) -> T;
}

impl<T> Operand<T> for T {
    #[inline(always)]
    fn spread(self) -> T {
        self
    }
}

/// `then` where `a < b`, and `otherwise` elsewhere, as for NaN.
#[inline(always)]
pub fn if_less<T: Real>(
    a: T,
    b: impl Operand<T>,
    then: impl Operand<T>,
    otherwise: impl Operand<T>,
) -> T {
    T::if_less(a, b.spread(), then.spread(), otherwise.spread())
}

/// Takes the builtins by their signatures. `oxclc-slice` implements the trait from the declarations,
/// and so does not compile unless this list is whole.
macro_rules! real {
    ($($section:ident $parameters:tt -> $result:tt: $($name:ident)+;)+) => {
        real!(@each $($($section $name $parameters $result)+)+);
    };
    (@each $($section:ident $name:ident (x $(, $other:ident: $kind:tt)*) $result:tt)+) => {
        /// `f16`, `f32`, `f64`, or several of one of them in a formula over slices.
        ///
        /// # Safety
        ///
        /// Only oxclc implements it.
        #[diagnostic::on_unimplemented(note = "in a formula, `.into()` makes a first argument of a number")]
        pub unsafe trait Real:
            Copy + Neg<Output = Self>
            + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
            + AddAssign + SubAssign + MulAssign + DivAssign
        {
            /// As many `i32`s as this has numbers.
            type Int: Copy + From<i32>;

            /// The nearest to `value`.
            fn constant(value: f64) -> Self;

            /// What holds one number while it is computed with.
            #[doc(hidden)]
            type Word: Element + Into<u64>;
            /// What this is, if it is one number.
            #[doc(hidden)]
            const TYPE: Option<Scalar>;
            #[doc(hidden)]
            fn if_less(a: Self, b: Self, then: Self, otherwise: Self) -> Self;
            $(
                #[doc(hidden)]
                fn $name(x: Self $(, $other: real!(@type $kind in Self))*) -> real!(@type $result in Self);
            )+
        }

        macro_rules! format {
            ($T:ty, $Word:ty, $nearest:expr) => {
                // SAFETY: this is its type.
                unsafe impl Real for $T {
                    type Int = i32;
                    type Word = $Word;
                    const TYPE: Option<Scalar> = Some(<Self as Element>::TYPE);

                    #[inline]
                    fn constant(value: f64) -> Self {
                        $nearest(value)
                    }

                    #[inline]
                    fn if_less(a: Self, b: Self, then: Self, otherwise: Self) -> Self {
                        if a < b { then } else { otherwise }
                    }
                    $(
                        #[inline]
                        fn $name(x: Self $(, $other: real!(@type $kind in Self))*) -> real!(@type $result in Self) {
                            crate::$section::$name(x $(, $other)*)
                        }
                    )+
                }
            };
        }

        $(
            #[doc = concat!("[`", stringify!($section), "::", stringify!($name), "`](crate::", stringify!($section), "::", stringify!($name), "), for any [`Real`].")]
            #[inline(always)]
            pub fn $name<T: Real>(x: T $(, $other: real!(@operand $kind of T))*) -> real!(@type $result in T) {
                T::$name(x $(, real!(@spread $kind $other))*)
            }
        )+
    };
    (@operand real of $T:ident) => { impl Operand<$T> };
    (@operand int of $T:ident) => { impl Into<$T::Int> };
    (@spread real $operand:ident) => { $operand.spread() };
    (@spread int $operand:ident) => { $operand.into() };
    (@type real in $T:ident) => { $T };
    (@type int in $T:ident) => { $T::Int };
    (@type ($($kind:ident),+) in $T:ident) => { ($(real!(@type $kind in $T)),+) };
}

real! {
    math (x) -> real: acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi
        erf erfc exp exp10 exp2 expm1 fabs floor lgamma log log10 log1p log2 logb rint round rsqrt
        sin sinh sinpi sqrt tan tanh tanpi tgamma trunc;
    math (x) -> int: ilogb;
    math (x) -> (real, real): fract modf sincos;
    math (x) -> (real, int): frexp lgamma_r;
    math (x, y: real) -> real: atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag
        nextafter pow powr remainder;
    math (x, y: real) -> (real, int): remquo;
    math (x, n: int) -> real: ldexp pown rootn;
    math (x, y: real, z: real) -> real: fma mad;
    extra (x) -> real: erfcinv erfcx erfinv i0 i1 j0 j1 nearbyint normcdf normcdfinv rcbrt y0 y1
        rcp_rte rcp_rtn rcp_rtp rcp_rtz sqrt_rte sqrt_rtn sqrt_rtp sqrt_rtz;
    extra (x) -> (real, real): sincospi;
    extra (x, y: real) -> real: rhypot add_rte add_rtn add_rtp add_rtz sub_rte sub_rtn sub_rtp sub_rtz
        mul_rte mul_rtn mul_rtp mul_rtz div_rte div_rtn div_rtp div_rtz;
    extra (x, n: int) -> real: scalbn;
    extra (x, y: real, z: real) -> real: norm3d rnorm3d fma_rte fma_rtn fma_rtp fma_rtz;
    extra (x, y: real, z: real, w: real) -> real: norm4d rnorm4d;
}

format!(f16, u32, crate::convert::convert_half);
format!(f32, u32, |value| value as f32);
format!(f64, u64, |value| value);
