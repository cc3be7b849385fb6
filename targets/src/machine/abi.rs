//! The ways in which targets pass and return OpenCL C's types. A test holds each family's choice to
//! what clang declares.

use gentype::Scalar;
use gentype::record::Type;

use crate::machine::Machine;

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

/// A scalar as itself, extended by its sign if it is an integer of fewer than so many `bits`.
pub fn extended_below(bits: u32, scalar: Scalar) -> Passing {
    match scalar.is_float() || scalar.bits() >= bits {
        true => Passing::Direct,
        false => Passing::Extended(if scalar.is_signed() { "signext" } else { "zeroext" }),
    }
}

/// Every type as itself, as it is where there are no vector registers to fit.
pub fn whole(_: &Machine, ty: Type) -> Passing {
    if ty.lanes == 1 { extended_below(32, ty.scalar) } else { Passing::Direct }
}
