//! How each target passes and returns OpenCL C's types. A test holds this to what clang declares.

use gentype::Scalar;
use gentype::record::Type;

use crate::{Architecture, Target};

/// How a value crosses a call.
#[derive(Clone, Copy, Debug)]
pub enum Passing {
    /// As itself.
    Direct,
    /// As itself, extended to a whole register as this attribute says.
    Extended(&'static str),
    /// Its bits as another type, which may be larger.
    Coerced(Carrier),
    /// In memory of this alignment, through a pointer.
    Indirect {
        /// In bytes.
        align: usize,
        /// Whether the call makes the copy, as opposed to the caller's own code.
        byval: bool,
    },
}

/// A type that carries another's bits.
#[derive(Clone, Copy, Debug)]
pub enum Carrier {
    /// An integer of so many bits.
    Integer(usize),
    /// A type of the same size.
    Like(Type),
}

/// The size in bytes, which is also the alignment. Three lanes take the room of four.
pub fn size(ty: Type) -> usize {
    ty.scalar.bytes() * ty.lanes.next_power_of_two() as usize
}

/// How an argument is passed.
pub fn argument(target: &Target, ty: Type) -> Passing {
    let (bytes, integer) = (size(ty), |bits| Passing::Coerced(Carrier::Integer(bits)));
    match target.architecture {
        _ if ty.lanes == 1 => scalar(target.architecture, ty.scalar),
        Architecture::X86_64 => match bytes {
            ..=4 => integer(8 * bytes),
            8 => Passing::Coerced(Carrier::Like(Type::new(Scalar::Double, 1))),
            _ if bytes <= target.vector_argument_bytes() => Passing::Direct,
            _ => Passing::Indirect { align: bytes, byval: true },
        },
        Architecture::AArch64 => match bytes {
            ..=4 => integer(32),
            17.. => Passing::Indirect { align: 16, byval: false },
            _ if ty.lanes == 3 => {
                Passing::Coerced(Carrier::Like(Type::new(Scalar::Int, bytes as u32 / 4)))
            }
            _ => Passing::Direct,
        },
        Architecture::RiscV64 => match bytes {
            ..=16 => integer(8 * bytes.max(8)),
            _ => Passing::Indirect { align: bytes, byval: false },
        },
        _ => Passing::Direct,
    }
}

/// How a result is returned.
pub fn result(target: &Target, ty: Type) -> Passing {
    match (target.architecture, argument(target, ty)) {
        (Architecture::X86_64, Passing::Indirect { .. })
        | (Architecture::AArch64, Passing::Coerced(_)) => Passing::Direct,
        (_, passing) => passing,
    }
}

fn scalar(architecture: Architecture, scalar: Scalar) -> Passing {
    match (architecture, scalar.bits()) {
        _ if scalar.is_float() => Passing::Direct,
        (Architecture::RiscV64, 32) => Passing::Extended("signext"),
        (Architecture::AArch64, _) | (_, 32..) => Passing::Direct,
        _ => Passing::Extended(if scalar.is_signed() { "signext" } else { "zeroext" }),
    }
}
