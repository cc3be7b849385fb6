//! macOS, on Apple's processors and on x86-64.

use super::aarch64::AARCH64;
use super::x86_64::{self, X86_64};
use super::{Cpu, Family, Kind, System};
use crate::machine::abi;

pub static FAMILIES: &[&Family] = &[&ARM64, &INTEL];

const MACOS: Kind =
    Kind::Cpu(Cpu { system: System::MacOs, libm: None, stack_probe: None, has_sve: |_| false });

static ARM64: Family = Family {
    names: &["arm64-apple-macosx"],
    aliases: &["arm64", "aarch64"],
    kind: MACOS,
    shipped: &[],
    // Unlike the standard ABI, Apple's extends small integers.
    argument: |machine, ty| match ty.lanes {
        1 => abi::extended_below(32, ty.scalar),
        _ => (AARCH64.argument)(machine, ty),
    },
    result: |machine, ty| match ty.lanes {
        1 => abi::extended_below(32, ty.scalar),
        _ => (AARCH64.result)(machine, ty),
    },
    ..AARCH64
};

static INTEL: Family = Family {
    names: &["x86_64-apple-macosx"],
    aliases: &["x86_64", "amd64"],
    kind: MACOS,
    shipped: &[],
    most_alignment: x86_64::register_bytes,
    ..X86_64
};
