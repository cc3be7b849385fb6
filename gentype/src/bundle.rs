//! Groups of values that are selected, passed and returned together.

use crate::{Frequency, Instance, Raw, Scalar};

/// A value, or a fixed group of them: a tuple or a [`DoubleWord`](crate::DoubleWord).
pub trait Bundle: Copy {
    /// The instance that the values belong to.
    type Instance: Instance;

    /// Takes each value from `self` where `mask` is set, and from `other` elsewhere.
    fn blend(self, other: Self, mask: Raw<Self>) -> Self;

    /// Hands over the values in order.
    fn unpack(self, take: &mut dyn FnMut(Raw<Self>));

    /// Asks for the values in order.
    fn pack(next: &mut dyn FnMut(Scalar) -> Raw<Self>) -> Self;

    /// [`Instance::call`] with these arguments. Builtins use [`cold!`](crate::cold).
    #[inline]
    fn pass_to<R: Bundle<Instance = Self::Instance>>(
        self,
        name: &'static str,
        frequency: Frequency,
        body: impl FnOnce(Self) -> R + 'static,
    ) -> R {
        Self::Instance::call(name, frequency, body, self)
    }
}

macro_rules! tuple {
    ($($T:ident $index:tt),*) => {
        impl<A: Bundle, $($T: Bundle<Instance = A::Instance>),*> Bundle for (A, $($T),*) {
            type Instance = A::Instance;

            #[inline]
            fn blend(self, other: Self, mask: Raw<Self>) -> Self {
                (self.0.blend(other.0, mask), $(self.$index.blend(other.$index, mask)),*)
            }

            fn unpack(self, take: &mut dyn FnMut(Raw<Self>)) {
                self.0.unpack(take);
                $(self.$index.unpack(take);)*
            }

            fn pack(next: &mut dyn FnMut(Scalar) -> Raw<Self>) -> Self {
                (A::pack(next), $($T::pack(next)),*)
            }
        }
    };
}

tuple!();
tuple!(B 1);
tuple!(B 1, C 2);
tuple!(B 1, C 2, D 3);
