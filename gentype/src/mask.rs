//! The results of comparisons, and the two ways to act on them.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use crate::{Bundle, Instance, Val, Value};

/// A truth value in each lane.
pub trait Mask:
    Value + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// `set` in the lanes where the mask is set, and `clear` in the others.
    #[inline]
    fn select<T: Bundle<Instance = Self::Instance>>(self, set: T, clear: impl Into<T>) -> T {
        set.blend(clear.into(), self.raw())
    }

    /// [`select`](Self::select) for a mask that is seldom set: `set` runs only if some lane needs
    /// it. It then runs on every lane, so it must tolerate any input.
    #[inline(always)]
    fn rarely<T: Bundle<Instance = Self::Instance>>(self, set: impl FnOnce() -> T, clear: T) -> T {
        Self::Instance::if_any(
            self.raw(),
            #[inline(always)]
            move || self.select(set(), clear),
            clear,
        )
    }
}

/// Applies `step` to `state` until the mask that it also gives is set in no lane. A lane that is
/// done goes on with the others, so `step` must leave it as it is.
#[inline]
pub fn repeat<S: Bundle, M: Mask<Instance = S::Instance>>(
    state: S,
    step: impl Fn(S) -> (S, M),
) -> S {
    S::Instance::repeat(state, |state| {
        let (next, again) = step(state);
        (next, again.raw())
    })
}

impl<B: Instance> Mask for Val<B, bool> {}
