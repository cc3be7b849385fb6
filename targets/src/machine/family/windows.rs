//! Windows, on x86-64 and AArch64.

use super::aarch64::AARCH64;
use super::x86_64::X86_64;
use super::{Cpu, Family, Kind, StackProbe, System};
use crate::machine::abi::Passing;

pub static FAMILIES: &[&Family] = &[&X86_64_MSVC, &X86_64_GNU, &AARCH64_MSVC];

static X86_64_MSVC: Family = Family {
    names: &["x86_64-pc-windows-msvc"],
    aliases: &["x86_64", "amd64"],
    kind: windows(System::Msvc, "__chkstk", X86_64_PROBE),
    shipped: &[],
    // For OpenCL C, clang leaves it to the back end to put vectors into memory.
    argument: |_, _| Passing::Direct,
    result: |_, _| Passing::Direct,
    ..X86_64
};

static X86_64_GNU: Family = Family {
    names: &["x86_64-pc-windows-gnu"],
    kind: windows(System::MinGw, "___chkstk_ms", X86_64_PROBE),
    ..X86_64_MSVC
};

static AARCH64_MSVC: Family = Family {
    names: &["aarch64-pc-windows-msvc"],
    aliases: &["aarch64", "arm64"],
    kind: windows(System::Msvc, "__chkstk", AARCH64_PROBE),
    shipped: &[],
    ..AARCH64
};

const fn windows(system: System, symbol: &'static str, code: &'static str) -> Kind {
    let stack_probe = Some(StackProbe { symbol, code });
    Kind::Cpu(Cpu { system, libm: None, stack_probe, has_sve: |_| false })
}

/// `rax` has the size of the frame in bytes, and every register must be kept.
const X86_64_PROBE: &str = "push %rax; push %rcx; mov %rsp, %rcx; \
    2: sub $$4096, %rcx; test %al, (%rcx); sub $$4096, %rax; ja 2b; pop %rcx; pop %rax; ret";

/// `x15` has the size in units of 16 bytes, and only `x16` and `x17` may change.
const AARCH64_PROBE: &str = r"mov x16, sp\0Amov x17, x15\0A2: sub x16, x16, #4096\0Aldrb wzr, [x16]\0Asubs x17, x17, #256\0Ab.hi 2b\0Aret";
