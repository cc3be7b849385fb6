//! Arguments of which a body sees every lane. It still computes one lane of its result.

use core::marker::PhantomData;

use crate::{Element, Instance, Int, Mask, Of, Val, Value};

/// All the lanes of an argument, each as a `V`.
pub trait Vector<V: Value>: Copy {
    /// The number of lanes; 1 for a scalar.
    fn width(self) -> u32;

    /// The lane at the place of the result's.
    fn own(self) -> V;

    /// The number of that lane.
    fn position(self) -> V::Int;

    /// The lane at `index`, or the first one if `index` is out of range.
    fn pick(self, index: V::Int) -> V;

    /// Every lane, in order.
    fn lanes(self) -> impl Iterator<Item = V> + Clone;
}

/// An argument with elements of type `T`, as [`gentype!`](crate::gentype) hands it to a body.
#[derive(Clone, Copy)]
pub struct Whole<'a, B: Instance, T>(B::Argument<'a>, PhantomData<T>);

impl<'a, B: Instance, T: Element> Whole<'a, B, T> {
    /// Gives the type back to an untyped argument.
    #[inline]
    pub fn new(argument: B::Argument<'a>) -> Self {
        Self(argument, PhantomData)
    }

    #[inline]
    fn at<V: Value<Instance = B>>(self, index: V::Int) -> V {
        Val::<B, T>::from_raw(B::pick(self.0, index.raw())).convert()
    }
}

impl<B: Instance, T: Element, V: Value<Instance = B>> Vector<V> for Whole<'_, B, T> {
    #[inline]
    fn width(self) -> u32 {
        B::width(self.0)
    }

    #[inline]
    fn own(self) -> V {
        Of::<V, T>::from_raw(B::own(self.0)).convert()
    }

    #[inline]
    fn position(self) -> V::Int {
        V::Int::from_raw(B::position(self.0, V::Int::TYPE))
    }

    #[inline]
    fn pick(self, index: V::Int) -> V {
        self.at(index.lt_unsigned(i64::from(B::width(self.0))).select(index, 0))
    }

    #[inline]
    fn lanes(self) -> impl Iterator<Item = V> + Clone {
        (0..i64::from(B::width(self.0))).map(move |index| self.at(index.into()))
    }
}
