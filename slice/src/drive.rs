//! Choosing a register, and running a kernel over columns of elements.

use core::array::from_fn;

use crate::register::{self, Register, Word};

/// A builtin for the element type `T`.
#[diagnostic::on_unimplemented(message = "this builtin has no overload for `{T}`")]
pub trait Kernel<T> {
    /// What holds a lane of any of its values.
    type Word: Word;
    /// The size in bytes of an element of each input.
    const INPUTS: &[usize];
    /// The same for the results.
    const RESULTS: &[usize];

    /// Computes a register of each result. Only for a group it may give up, and say `false`.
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
            if count >= Avx512::<K::Word>::LANES && has_avx512() {
                return in_registers::<Avx512<K::Word>, K, T, I, R>(inputs, results, count);
            } else if has_avx2() {
                return in_registers::<Avx2<K::Word>, K, T, I, R>(inputs, results, count);
            }
        }
        in_registers::<register::Baseline<K::Word>, K, T, I, R>(inputs, results, count);
    }
}

/// The last elements fill a register with copies, which take no rare path that they do not.
#[inline(always)]
unsafe fn in_registers<V: Register, K: Kernel<T>, T, const I: usize, const R: usize>(
    inputs: [*const u8; I],
    results: [*mut u8; R],
    count: usize,
) {
    let (done, rest) = (count - count % V::LANES, count % V::LANES);
    // SAFETY: the first `done` elements, then the `rest`; and a `V` has room for its elements.
    unsafe {
        whole::<V, K, T, I, R>(inputs, results, done);
        if rest == 0 {
            return;
        }
        let (mut padded, mut computed) =
            (core::mem::zeroed::<[V; I]>(), core::mem::zeroed::<[V; R]>());
        let padded = padded.each_mut().map(|register| (&raw mut *register).cast::<u8>());
        let computed = computed.each_mut().map(|register| (&raw mut *register).cast::<u8>());
        for (at, &size) in K::INPUTS.iter().enumerate() {
            for lane in 0..V::LANES {
                let element = inputs[at].add((done + lane.min(rest - 1)) * size);
                element.copy_to_nonoverlapping(padded[at].add(lane * size), size);
            }
        }
        whole::<V, K, T, I, R>(from_fn(|at| padded[at].cast_const()), computed, V::LANES);
        for (at, &size) in K::RESULTS.iter().enumerate() {
            computed[at].copy_to_nonoverlapping(results[at].add(done * size), rest * size);
        }
    }
}

/// For a `count` that is a multiple of the lanes.
#[inline(always)]
unsafe fn whole<V: Register, K: Kernel<T>, T, const I: usize, const R: usize>(
    inputs: [*const u8; I],
    results: [*mut u8; R],
    count: usize,
) {
    // SAFETY: each turn reads its elements of every input before it writes those of a result.
    unsafe {
        V::within(
            #[inline(always)]
            move || {
                for turn in 0..count / V::LANES {
                    let (mut given, mut computed) = ([V::splat(0); I], [V::splat(0); R]);
                    for at in 0..I {
                        let size = K::INPUTS[at];
                        given[at] = V::load(inputs[at].add(turn * V::LANES * size), size);
                    }
                    K::run(&given, &mut computed);
                    for at in 0..R {
                        let size = K::RESULTS[at];
                        computed[at].store(results[at].add(turn * V::LANES * size), size);
                    }
                }
            },
        );
    }
}
