//! Choosing a register, and running a kernel over columns of elements.

use core::ops::Range;

use crate::register::{self, Group, Register, Word};

/// A builtin for the element type `T`.
#[diagnostic::on_unimplemented(message = "this builtin has no overload for `{T}`")]
pub trait Kernel<T> {
    /// What holds a lane of any of its values.
    type Word: Word;
    /// The size in bytes of an element of each input.
    const INPUTS: &[usize];
    /// The same for the results.
    const RESULTS: &[usize];

    /// Computes a register of each result. Only for a [`Group`] it may give up, and say `false`.
    fn run<V: Register>(inputs: &[V], results: &mut [V]) -> bool;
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
    inputs: [*const u8; I],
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
                    true => in_registers::<Avx512<K::Word>, K, T, I, R, 4>(inputs, results, count),
                    false => in_registers::<Avx512<K::Word>, K, T, I, R, 3>(inputs, results, count),
                };
            } else if has_avx2() {
                return in_registers::<Avx2<K::Word>, K, T, I, R, 3>(inputs, results, count);
            }
        }
        in_registers::<register::Baseline<K::Word>, K, T, I, R, 1>(inputs, results, count);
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
    inputs: [*const u8; I],
    results: [*mut u8; R],
    count: usize,
) {
    /// So many groups go register by register after one that gave up, as rare inputs come in runs.
    const PAUSE: usize = 8;
    let (mut done, group) = (0, N * V::LANES);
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
    inputs: [*const u8; I],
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
unsafe fn one_by_one<V: Register, K: Kernel<T>, T, const I: usize, const R: usize>(
    inputs: [*const u8; I],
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
    inputs: [*const u8; I],
    results: [*mut u8; R],
    start: usize,
    left: usize,
) -> bool {
    let (mut given, mut computed) = ([V::splat(0); I], [V::splat(0); R]);
    // SAFETY: the caller has those elements.
    unsafe {
        for at in 0..I {
            let (size, first) = (K::INPUTS[at], inputs[at].add(start * K::INPUTS[at]));
            given[at] = if left < V::LANES {
                V::load_some(first, size, left)
            } else {
                V::load(first, size)
            };
        }
        if !K::run(&given, &mut computed) {
            return false;
        }
        for at in 0..R {
            let (size, first) = (K::RESULTS[at], results[at].add(start * K::RESULTS[at]));
            match left < V::LANES {
                true => computed[at].store_some(first, size, left),
                false => computed[at].store(first, size),
            }
        }
    }
    true
}
