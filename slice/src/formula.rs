//! A formula of several builtins, in one pass over its slices.

use core::marker::PhantomData;
use core::ops::Range;

use builtins::real::Real;

use crate::UnequalLengths;
use crate::lanes::Lanes;
#[cfg(target_arch = "x86_64")]
use crate::register::x86_64::{Avx2, Avx512, has_avx2, has_avx512};
#[cfg(not(target_arch = "x86_64"))]
use crate::register::{Baseline as Avx2, Baseline as Avx512};
use crate::register::{Baseline, Group, Register};

/// Computes a formula for each element of some slices, with the bits that it has for single numbers.
///
/// The formula is a closure over the functions of [`real`](crate::real), the four operators, and
/// numbers of the slices' type. After it come its arguments, then `=>` and a slice for each result.
/// Without `=>`, the result replaces the first argument.
///
/// ```
/// use oxclc_slice::{map, real::*};
///
/// let (mut x, y, mut z, scale) = (vec![0.5_f32; 99], [2.0; 99], [0.0; 99], 3.0);
/// map!(|x, y| scale * sin(x) * exp(y), &x, &y => &mut z)?;
/// assert_eq!(z[98], 3.0 * sin(0.5_f32) * exp(2.0_f32));
///
/// map!(|x| pow(x, 2.0) + 1.0, &mut x)?;
/// assert_eq!(x[0], 1.25);
///
/// map!(|y| [y + 1.0, -y], &y => &mut x, &mut z)?;
/// assert_eq!((x[7], z[7]), (3.0, -2.0));
/// # Ok::<(), oxclc_slice::UnequalLengths>(())
/// ```
#[macro_export]
macro_rules! map {
    // A closure cannot be generic, so there is one for each type of lanes.
    (@each $slices:expr, [$($name:ident),+] $names:tt $formula:expr) => {
        $slices.compute(
            [$(stringify!($name)),+],
            (#[inline(always)] |$names| $formula, #[inline(always)] |$names| $formula),
            (#[inline(always)] |$names| $formula, #[inline(always)] |$names| $formula),
            #[inline(always)] |$names| $formula,
        )
    };
    (|$($name:ident),+| $formula:expr, $($input:expr),+ => $($result:expr),+ $(,)?) => {
        $crate::map!(
            @each $crate::formula::Slices::separate([$(&$input[..]),+], [$(&mut $result[..]),+]),
            [$($name),+] [$($name),+] $formula
        )
    };
    (|$($name:ident),+| $formula:expr, $first:expr $(, $input:expr)* $(,)?) => {
        $crate::map!(
            @each $crate::formula::Slices::in_place(&mut $first[..], [&[] $(, &$input[..])*]),
            [$($name),+] [$($name),+] $formula
        )
    };
}

type Widest<T> = Avx512<<T as Real>::Word>;
type Wide<T> = Avx2<<T as Real>::Word>;
/// For the bulk of a slice. Single registers take the rest.
type Many<V, T, const N: usize> = Lanes<Group<V, N>, T>;

/// What a formula with `R` results gives.
#[diagnostic::on_unimplemented(
    message = "the formula gives a `{Self}`, and not what its {R} result slices take",
    note = "it must compute with the functions of `real`, and give an array for several results"
)]
pub trait Results<L, const R: usize> {
    fn all(self) -> [L; R];
}

impl<V, T> Results<Self, 1> for Lanes<V, T> {
    #[inline(always)]
    fn all(self) -> [Self; 1] {
        [self]
    }
}

impl<L> Results<L, 2> for (L, L) {
    #[inline(always)]
    fn all(self) -> [L; 2] {
        self.into()
    }
}

impl<L, const R: usize> Results<L, R> for [L; R] {
    #[inline(always)]
    fn all(self) -> Self {
        self
    }
}

/// The slices of a formula. A result overlaps nothing, or is an input.
pub struct Slices<'a, T, const I: usize, const R: usize> {
    inputs: [*const [T]; I],
    results: [*mut [T]; R],
    borrowed: PhantomData<&'a mut [T]>,
}

impl<'a, T, const I: usize> Slices<'a, T, I, 1> {
    /// The first of the `inputs` only holds the place of `first`.
    #[inline(always)]
    pub fn in_place(first: &'a mut [T], inputs: [&'a [T]; I]) -> Self {
        let mut slices = Self::separate(inputs, [first]);
        slices.inputs[0] = slices.results[0];
        slices
    }
}

impl<'a, T, const I: usize, const R: usize> Slices<'a, T, I, R> {
    #[inline(always)]
    pub fn separate(inputs: [&'a [T]; I], results: [&'a mut [T]; R]) -> Self {
        let inputs = inputs.map(|input| &raw const *input);
        Self { inputs, results: results.map(|result| &raw mut *result), borrowed: PhantomData }
    }

    /// Runs the formulas for the widest registers of this CPU.
    #[inline(always)]
    pub fn compute<A, B, C, D, E>(
        self,
        names: [&'static str; I],
        widest: (impl Fn([Many<Widest<T>, T, 4>; I]) -> A, impl Fn([Lanes<Widest<T>, T>; I]) -> B),
        wide: (impl Fn([Many<Wide<T>, T, 3>; I]) -> C, impl Fn([Lanes<Wide<T>, T>; I]) -> D),
        plain: impl Fn([Lanes<Baseline<T::Word>, T>; I]) -> E,
    ) -> Result<(), UnequalLengths>
    where
        T: Real,
        A: Results<Many<Widest<T>, T, 4>, R>,
        B: Results<Lanes<Widest<T>, T>, R>,
        C: Results<Many<Wide<T>, T, 3>, R>,
        D: Results<Lanes<Wide<T>, T>, R>,
        E: Results<Lanes<Baseline<T::Word>, T>, R>,
    {
        const { T::TYPE.expect("the elements of a slice are numbers") };
        let lengths = names.into_iter().zip(self.inputs.map(|input| Some(input.len())));
        let room = self.results.map(|result| ("result", Some(result.len())));
        let all = 0..UnequalLengths::check(lengths.chain(room))?;
        let (from, to) = (self.inputs.map(<*const _>::cast), self.results.map(<*mut _>::cast));
        // SAFETY: each slice has that length, and the CPU has the register.
        unsafe {
            match () {
                #[cfg(target_arch = "x86_64")]
                () if has_avx512() => run(from, to, run(from, to, all, widest.0), widest.1),
                #[cfg(target_arch = "x86_64")]
                () if has_avx2() => run(from, to, run(from, to, all, wide.0), wide.1),
                () => {
                    let _unused = (widest, wide);
                    run(from, to, all, plain)
                }
            };
        }
        Ok(())
    }
}

/// Gives the rows that are left, which are none unless `V` is a group. Each turn reads its elements
/// of every input before it writes those of a result.
#[inline(always)]
unsafe fn run<V: Register, T: Real, O, const I: usize, const R: usize>(
    inputs: [*const T; I],
    results: [*mut T; R],
    Range { mut start, end }: Range<usize>,
    formula: impl Fn([Lanes<V, T>; I]) -> O,
) -> Range<usize>
where
    O: Results<Lanes<V, T>, R>,
{
    let is_due = move |start| start + if V::IS_GROUP { V::LANES } else { 1 } <= end;
    let formula = &formula;
    while is_due(start) {
        // SAFETY: the caller has those rows of each, and the register.
        start = unsafe {
            V::within(
                #[inline(always)]
                move || loop {
                    let (size, left) =
                        (size_of::<T>(), if V::IS_GROUP { V::LANES } else { end - start });
                    let mut given = [Lanes(V::splat(0), PhantomData); I];
                    for at in 0..I {
                        given[at].0 = V::load_up_to(inputs[at].add(start).cast(), size, left);
                    }
                    let computed = formula(given).all();
                    for at in 0..R {
                        computed[at].0.store_up_to(results[at].add(start).cast(), size, left);
                    }
                    start += V::LANES;
                    // A loop first loads all its constants, which a few registers do not repay.
                    if !(V::IS_GROUP && is_due(start)) {
                        return start;
                    }
                },
            )
        };
    }
    start..end
}
