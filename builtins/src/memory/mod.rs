//! The specification's "Vector Data Load and Store Functions". A body only converts each lane: its
//! declaration says how that lane comes from memory or goes there.

mod transfer;

pub(crate) const FAMILIES: &[&[gentype::Builtin]] = &[transfer::BUILTINS];
