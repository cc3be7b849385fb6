//! Choosing a register, and running a kernel over columns of elements.

use core::ops::Range;

use builtins::real::Real;
use gentype::{Scalar, f16};

use crate::register::{self, Group, Register, Word};

/// A builtin for the element type `T`.
#[diagnostic::on_unimplemented(message = "this builtin has no overload for `{T}`")]
pub trait Kernel<T> {
    /// Whether a lane takes a word of 64 bits, and not one of 32.
    const IS_WIDE: bool;
    /// The size in bytes of an element of each input.
    const INPUTS: &[usize];
    /// The same for the results.
    const RESULTS: &[usize];

    /// Computes a register of each result. Only for a [`Group`] it may give up, and say `false`.
    fn run<V: Register>(inputs: &[V], results: &mut [V]) -> bool;
}

/// A builtin that has every format, for whichever a [`Real`] is.
pub struct AnyFormat<K>(K);

macro_rules! in_format {
    ($($item:tt)+) => {
        if const { matches!(T::TYPE.expect("the elements of a slice are numbers"), Scalar::Half) } {
            <K as Kernel<f16>>::$($item)+
        } else if const { matches!(T::TYPE, Some(Scalar::Float)) } {
            <K as Kernel<f32>>::$($item)+
        } else {
            <K as Kernel<f64>>::$($item)+
        }
    };
}

impl<T: Real, K: Kernel<f16> + Kernel<f32> + Kernel<f64>> Kernel<T> for AnyFormat<K> {
    const IS_WIDE: bool = in_format!(IS_WIDE);
    const INPUTS: &[usize] = in_format!(INPUTS);
    const RESULTS: &[usize] = in_format!(RESULTS);

    #[inline(always)]
    fn run<V: Register>(inputs: &[V], results: &mut [V]) -> bool {
        in_format!(run(inputs, results))
    }
}

/// The elements that are computed at once.
pub const MOST_LANES: usize = 64;

/// Where the elements of an input are.
#[derive(Clone, Copy)]
pub struct Input {
    first: *const u8,
    /// The bits of an offset that count.
    mask: usize,
}

impl Input {
    #[inline(always)]
    pub fn each<T>(first: *const T) -> Self {
        Self { first: first.cast(), mask: usize::MAX }
    }

    /// For the same `copies` at every offset.
    #[inline(always)]
    pub fn same<T>(copies: &[T; MOST_LANES]) -> Self {
        Self { first: copies.as_ptr().cast(), mask: 0 }
    }
}

/// The widest that the functions use on this CPU: `AVX-512`, `AVX2`, `NEON` or `scalar`.
pub fn instruction_set() -> &'static str {
    match () {
        #[cfg(target_arch = "x86_64")]
        () if register::x86_64::has_avx512() => "AVX-512",
        #[cfg(target_arch = "x86_64")]
        () if register::x86_64::has_avx2() => "AVX2",
        () if cfg!(all(target_arch = "aarch64", target_feature = "neon")) => "NEON",
        () => "scalar",
    }
}

/// Computes `count` elements of each result.
///
/// # Safety
///
/// Each pointer leads to that many elements of its type. A result overlaps nothing, or is an input.
#[inline(always)]
pub unsafe fn run<K: Kernel<T>, T, const I: usize, const R: usize>(
    inputs: [Input; I],
    results: [*mut u8; R],
    count: usize,
) {
    // SAFETY: the caller vouches for them.
    unsafe {
        if const { K::IS_WIDE } {
            in_words::<u64, K, T, I, R>(inputs, results, count);
        } else {
            in_words::<u32, K, T, I, R>(inputs, results, count);
        }
    }
}

#[inline(always)]
unsafe fn in_words<W: Word, K: Kernel<T>, T, const I: usize, const R: usize>(
    inputs: [Input; I],
    results: [*mut u8; R],
    count: usize,
) {
    // SAFETY: the CPU has the register, and the caller vouches for the rest.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        {
            use register::x86_64::{Avx2, Avx512, has_avx2, has_avx512};
            if has_avx512() {
                // Four registers of each of two inputs would leave too few for the rest.
                return match const { I == 1 } {
                    true => in_registers::<Avx512<W>, K, T, I, R, 4>(inputs, results, count),
                    false => in_registers::<Avx512<W>, K, T, I, R, 3>(inputs, results, count),
                };
            } else if has_avx2() {
                return in_registers::<Avx2<W>, K, T, I, R, 3>(inputs, results, count);
            }
        }
        in_registers::<register::Baseline<W>, K, T, I, R, 1>(inputs, results, count);
    }
}

/// Takes `N` registers at a time while it can.
#[inline(always)]
unsafe fn in_registers<
    V: Register,
    K: Kernel<T>,
    T,
    const I: usize,
    const R: usize,
    const N: usize,
>(
    inputs: [Input; I],
    results: [*mut u8; R],
    count: usize,
) {
    /// So many groups go register by register after one that gave up, as rare inputs come in runs.
    const PAUSE: usize = 8;
    let (mut done, group) = (0, N * V::LANES);
    const { assert!(N * V::LANES <= MOST_LANES) };
    // SAFETY: each part is within the `count`.
    unsafe {
        while done < count {
            if const { N > 1 } && count - done >= group {
                done = in_groups::<Group<V, N>, K, T, I, R>(inputs, results, done..count);
            }
            let end = if N > 1 { count.min(done + PAUSE * group) } else { count };
            if done < end {
                one_by_one::<V, K, T, I, R>(inputs, results, done..end);
            }
            done = end;
        }
    }
}

/// Says how far it came: to the last whole group, or to one with a rare input.
#[inline(always)]
unsafe fn in_groups<G: Register, K: Kernel<T>, T, const I: usize, const R: usize>(
    inputs: [Input; I],
    results: [*mut u8; R],
    Range { mut start, end }: Range<usize>,
) -> usize {
    // SAFETY: each step is within the range.
    unsafe {
        G::within(
            #[inline(always)]
            move || {
                while end - start >= G::LANES
                    && step::<G, K, T, I, R>(inputs, results, start, G::LANES)
                {
                    start += G::LANES;
                }
                start
            },
        )
    }
}

#[inline(always)]
pub unsafe fn one_by_one<V: Register, K: Kernel<T>, T, const I: usize, const R: usize>(
    inputs: [Input; I],
    results: [*mut u8; R],
    Range { mut start, end }: Range<usize>,
) {
    // SAFETY: each step is within the range.
    unsafe {
        V::within(
            #[inline(always)]
            move || {
                while start < end {
                    step::<V, K, T, I, R>(inputs, results, start, end - start);
                    start += V::LANES;
                }
            },
        );
    }
}

/// Computes a register from `start` on, or the elements that are `left`. It reads those of every
/// input before it writes those of a result, and writes nothing if the kernel gives up.
#[inline(always)]
unsafe fn step<V: Register, K: Kernel<T>, T, const I: usize, const R: usize>(
    inputs: [Input; I],
    results: [*mut u8; R],
    start: usize,
    left: usize,
) -> bool {
    let (mut given, mut computed) = ([V::splat(0); I], [V::splat(0); R]);
    // SAFETY: the caller has those elements.
    unsafe {
        for at in 0..I {
            let (Input { first, mask }, size) = (inputs[at], K::INPUTS[at]);
            let offset = if I > 1 { (start * size) & mask } else { start * size };
            given[at] = V::load_up_to(first.add(offset), size, left);
        }
        if !K::run(&given, &mut computed) {
            return false;
        }
        for at in 0..R {
            let size = K::RESULTS[at];
            computed[at].store_up_to(results[at].add(start * size), size, left);
        }
    }
    true
}
