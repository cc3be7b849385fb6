//! The specification's "Vector Data Load and Store Functions". A body only converts each lane: its
//! declaration says how that lane comes from memory or goes there.

mod transfer;

#[cfg(feature = "declarations")]
pub(crate) const FAMILIES: crate::declarations::Families = (&[transfer::BUILTINS], &[]);
