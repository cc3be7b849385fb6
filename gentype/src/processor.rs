//! The instructions of the host that stable Rust without `std` does not reach.
//!
//! They are inline assembly, which unlike an intrinsic can be inlined into a program that is built
//! for any x86-64 CPU.

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::Direction;

/// Whether the build says that every processor has them.
pub const IS_KNOWN: bool = cfg!(any(
    all(target_arch = "x86_64", target_feature = "fma"),
    all(target_arch = "aarch64", target_feature = "neon")
));
/// Whether it is otherwise worth asking.
pub const MAY_HAVE_THEM: bool = cfg!(all(target_arch = "x86_64", target_feature = "sse2"));

static SHOWN: AtomicBool = AtomicBool::new(false);

/// Whether [`has_them`] has said so before. This is one load, with no call for the first time.
#[inline(always)]
pub fn has_shown_them() -> bool {
    SHOWN.load(Relaxed)
}

/// Whether this processor has FMA, and so also an instruction that rounds to an integer.
#[inline(always)]
pub fn has_them() -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        cpufeatures::new!(fused, "fma");
        let has_them = MAY_HAVE_THEM && fused::get();
        if has_them && !has_shown_them() {
            SHOWN.store(true, Relaxed);
        }
        has_them
    }
    #[cfg(not(target_arch = "x86_64"))]
    IS_KNOWN
}

/// All but `root` are for a processor that [has them](has_them). Any other traps.
pub trait Instructions: Sized {
    fn root(self) -> Self;
    fn fused(self, factor: Self, addend: Self) -> Self;
    fn rounded(self, direction: Direction) -> Self;
}

/// What an instruction leaves in the register of `x`, which is its operand 0.
#[cfg(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon")
))]
macro_rules! in_place {
    ($class:ident, $x:ident $(, $other:ident)*; $($text:expr),+) => {{
        let mut x = $x;
        // SAFETY: it touches only these registers.
        unsafe {
            core::arch::asm!(concat!($($text),+), inout($class) x, $(in($class) $other,)*
                options(pure, nomem, nostack, preserves_flags));
        }
        x
    }};
}

macro_rules! instructions {
    ($float:ident, $size:literal, $root:ident) => {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        impl Instructions for $float {
            #[inline(always)]
            fn root(self) -> Self {
                in_place!(xmm_reg, self; "sqrts", $size, " {0}, {0}")
            }

            #[inline(always)]
            fn fused(self, factor: Self, addend: Self) -> Self {
                in_place!(xmm_reg, addend, self, factor; "vfmadd231s", $size, " {0}, {1}, {2}")
            }

            #[inline(always)]
            fn rounded(self, direction: Direction) -> Self {
                match direction {
                    Direction::Nearest => in_place!(xmm_reg, self; "vrounds", $size, " {0}, {0}, {0}, 8"),
                    Direction::Down => in_place!(xmm_reg, self; "vrounds", $size, " {0}, {0}, {0}, 9"),
                    Direction::Up => in_place!(xmm_reg, self; "vrounds", $size, " {0}, {0}, {0}, 10"),
                    Direction::TowardZero => in_place!(xmm_reg, self; "vrounds", $size, " {0}, {0}, {0}, 11"),
                }
            }
        }

        #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
        impl Instructions for $float {
            #[inline(always)]
            fn root(self) -> Self {
                in_place!(vreg, self; "fsqrt {0:", $size, "}, {0:", $size, "}")
            }

            #[inline(always)]
            fn fused(self, factor: Self, addend: Self) -> Self {
                in_place!(vreg, addend, self, factor;
                    "fmadd {0:", $size, "}, {1:", $size, "}, {2:", $size, "}, {0:", $size, "}")
            }

            #[inline(always)]
            fn rounded(self, direction: Direction) -> Self {
                match direction {
                    Direction::Nearest => in_place!(vreg, self; "frintn {0:", $size, "}, {0:", $size, "}"),
                    Direction::Down => in_place!(vreg, self; "frintm {0:", $size, "}, {0:", $size, "}"),
                    Direction::Up => in_place!(vreg, self; "frintp {0:", $size, "}, {0:", $size, "}"),
                    Direction::TowardZero => in_place!(vreg, self; "frintz {0:", $size, "}, {0:", $size, "}"),
                }
            }
        }

        #[cfg(not(any(
            all(target_arch = "x86_64", target_feature = "sse2"),
            all(target_arch = "aarch64", target_feature = "neon")
        )))]
        impl Instructions for $float {
            #[inline(always)]
            fn root(self) -> Self {
                libm::$root(self)
            }

            fn fused(self, _: Self, _: Self) -> Self {
                unreachable!("this processor is not known to have FMA")
            }

            fn rounded(self, _: Direction) -> Self {
                unreachable!("this processor is not known to round")
            }
        }
    };
}

instructions!(f32, "s", sqrtf);
instructions!(f64, "d", sqrt);
