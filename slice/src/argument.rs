//! The arguments of a call: slices of one length, and numbers that stand for every element.

use core::fmt;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Deref;

use crate::drive::{Input, MOST_LANES};

/// A `[T]`, whatever dereferences to one, or a single `T` for every element. The compiler infers `Kind`.
pub trait Argument<T, Kind> {
    #[doc(hidden)]
    fn given(&self) -> Given<'_, T>;
}

pub enum Given<'a, T> {
    Each(&'a [T]),
    One(T),
}

pub enum Each {}
pub enum One {}
pub struct Behind<Kind>(PhantomData<Kind>);

impl<T> Argument<T, Each> for [T] {
    #[inline(always)]
    fn given(&self) -> Given<'_, T> {
        Given::Each(self)
    }
}

impl<T, const N: usize> Argument<T, Each> for [T; N] {
    #[inline(always)]
    fn given(&self) -> Given<'_, T> {
        Given::Each(self)
    }
}

impl<T: Copy> Argument<T, One> for T {
    #[inline(always)]
    fn given(&self) -> Given<'_, T> {
        Given::One(*self)
    }
}

impl<T, Kind, P: Deref<Target: Argument<T, Kind>>> Argument<T, Behind<Kind>> for P {
    #[inline(always)]
    fn given(&self) -> Given<'_, T> {
        (**self).given()
    }
}

impl<T: Copy> Given<'_, T> {
    #[inline(always)]
    pub(crate) fn len(&self) -> Option<usize> {
        if let Self::Each(elements) = self { Some(elements.len()) } else { None }
    }

    /// A number is read from its `copies`.
    #[inline(always)]
    pub(crate) fn input(&self, copies: &mut MaybeUninit<[T; MOST_LANES]>) -> Input {
        match *self {
            Self::Each(elements) => Input::each(elements.as_ptr()),
            Self::One(number) => Input::same(copies.write([number; MOST_LANES])),
        }
    }
}

/// The slices of a call differ in length. Nothing has been written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnequalLengths([(&'static str, usize); 2]);

impl UnequalLengths {
    /// The length of the named `slices`, if they have the same.
    #[inline(always)]
    pub(crate) fn check(
        slices: impl IntoIterator<Item = (&'static str, Option<usize>)>,
    ) -> Result<usize, Self> {
        let mut slices = slices.into_iter().filter_map(|(name, length)| Some((name, length?)));
        let first = slices.next().expect("a result is a slice");
        slices
            .find(|other| other.1 != first.1)
            .map_or(Ok(first.1), |other| Err(Self([first, other])))
    }
}

impl fmt::Display for UnequalLengths {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [(first, expected), (other, found)] = self.0;
        write!(f, "`{first}` has {expected} elements, but `{other}` has {found}")
    }
}

impl core::error::Error for UnequalLengths {}
