//! The tiers of accuracy, and data that differs between them.

use crate::{Float, Polynomial};

/// A tier of the library; a greater one is more accurate. Each has the same edge cases, and its own
/// same bits on every target.
///
/// A tier is data to a builtin: it picks from a [`PerTier`], and sets the length of a
/// [`Multiword`](crate::Multiword). Only a shortcut that is another algorithm asks for it by name,
/// as `F::tier() < Tier::Precise`, so that every higher tier takes the main path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Tier {
    /// Within OpenCL's limits, and faster.
    Spec,
    /// Within 1 ULP.
    #[default]
    Precise,
    /// Correctly rounded. It has declarations of its own, which also call those of the precise tier.
    Exact,
}

impl Tier {
    /// Every tier, in ascending order.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        [Self::Spec, Self::Precise, Self::Exact].into_iter()
    }

    /// Its name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Spec => "spec",
            Self::Precise => "precise",
            Self::Exact => "exact",
        }
    }

    /// What tells its internal functions from those of other tiers.
    pub const fn suffix(self) -> &'static str {
        match self {
            Self::Spec => "_spec",
            Self::Precise | Self::Exact => "",
        }
    }

    /// How many words it gives a number whose rounding would show in the result.
    #[inline]
    pub const fn words(self) -> usize {
        match self {
            Self::Spec => 1,
            Self::Precise | Self::Exact => 2,
        }
    }
}

/// Something that differs between tiers, in their order. The last also serves every higher tier.
#[derive(Clone, Copy, Debug)]
pub struct PerTier<T: 'static>(&'static [T]);

impl<T: Copy> PerTier<T> {
    /// From the `versions`, of which there is at least one.
    pub const fn new(versions: &'static [T]) -> Self {
        assert!(!versions.is_empty(), "the lowest tier needs a version");
        Self(versions)
    }

    /// The version for the tier of `F`.
    #[inline(always)]
    pub fn of<F: Float>(self) -> T {
        self.0[(F::tier() as usize).min(self.0.len() - 1)]
    }
}

impl PerTier<Polynomial> {
    /// The value at `x`.
    #[inline(always)]
    pub fn at<F: Float>(self, x: F) -> F {
        self.of::<F>().at(x)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::native::NativeSpec;
    use crate::{Native, Val};

    #[test]
    fn each_tier_takes_its_own_version_or_the_last() {
        type Spec = Val<NativeSpec, f32>;
        type Precise = Val<Native, f32>;
        let (both, one) = (PerTier::new(&[4, 7]), PerTier::new(&[4]));
        assert_eq!([both.of::<Spec>(), both.of::<Precise>(), one.of::<Precise>()], [4, 7, 4]);
    }

    #[test]
    fn the_tiers_ascend() {
        assert!(Tier::all().enumerate().all(|(rank, tier)| tier as usize == rank));
    }
}
