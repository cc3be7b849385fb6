//! Decoded instructions.

use std::cell::Cell;
use std::iter;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::memory::Space;
use crate::opcode::Type;

/// The number of threads in a warp.
pub const WARP: usize = 32;

/// A bit for each lane of a warp.
pub type Mask = u32;
/// The number of a register. Constants are in registers too. The bits above those of the type that
/// was written mean nothing, except after a load or a conversion.
pub type Register = usize;
/// Those of a warp.
pub type Registers = [[Cell<u64>; WARP]];

/// The first registers: one for results that nobody wants, the carry flag, and those that a thread
/// starts with.
pub const SPECIAL: [&str; 32] = [
    "_",
    "CC.CF",
    "%tid.x",
    "%tid.y",
    "%tid.z",
    "%ntid.x",
    "%ntid.y",
    "%ntid.z",
    "%ctaid.x",
    "%ctaid.y",
    "%ctaid.z",
    "%nctaid.x",
    "%nctaid.y",
    "%nctaid.z",
    "%laneid",
    "%warpid",
    "WARP_SZ",
    "%lanemask_eq",
    "%lanemask_lt",
    "%lanemask_le",
    "%lanemask_gt",
    "%lanemask_ge",
    "%envreg0",
    "%envreg1",
    "%envreg2",
    "%envreg3",
    "%envreg4",
    "%envreg5",
    "%envreg6",
    "%envreg7",
    "%envreg8",
    "%envreg9",
];
pub const SINK: Register = 0;
pub const CARRY: Register = 1;

pub fn lanes(mut mask: Mask) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % WARP);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

pub fn mask_where(among: Mask, holds: impl Fn(usize) -> bool) -> Mask {
    lanes(among).fold(0, |mask, lane| mask | Mask::from(holds(lane)) << lane)
}

pub struct Instruction {
    pub line: usize,
    /// Of the threads of a warp, those at the lowest rank go first.
    pub rank: usize,
    /// A predicate, and the value that it must have.
    pub guard: Option<(Register, bool)>,
    pub action: Action,
}

/// A function that a module may hold.
pub trait Closure<A, R>: Fn(A) -> R + Send + Sync + UnwindSafe + RefUnwindSafe + 'static {}
impl<A, R, F: Fn(A) -> R + Send + Sync + UnwindSafe + RefUnwindSafe + 'static> Closure<A, R> for F {}

/// What changes only the registers of the lanes in a mask.
pub type Computation = Box<dyn Fn(&Registers, Mask) + Send + Sync + UnwindSafe + RefUnwindSafe>;

pub enum Action {
    Compute(Computation),
    Access(Box<Access>),
    Print(Box<Call>),
    /// Reads the time into a register.
    Clock(Register),
    Control(Control),
}

/// After these, other threads may get their turn.
pub enum Control {
    /// To the label that a register chooses.
    Branch(Register, Vec<usize>),
    Call(Box<Call>),
    /// To after the call whose place is in a register.
    Return(Register),
    Exit,
    Trap,
    Barrier {
        aligned: bool,
    },
    Exchange(Box<Exchange>),
}

pub struct Access {
    /// None for a generic address.
    pub space: Option<Space>,
    pub base: Register,
    pub offset: u64,
    pub ty: Type,
    /// Whether other warps may be waiting for it.
    pub communicates: bool,
    pub transfer: Transfer,
}

pub enum Transfer {
    Load(Vec<Register>),
    Store(Vec<Register>),
    Atomic { old: Register, operands: [Register; 2], update: Update },
}

/// The new value, from the old one and two operands.
pub type Update = Box<dyn Closure<([u64; 3], Space), u64>>;

/// Where a parameter or result is in a thread's local memory.
pub type Slot = Range<usize>;

/// A function's side of a call.
#[derive(Clone, Default)]
pub struct Callee {
    pub entry: usize,
    /// Where it keeps the place of the call.
    pub link: Register,
    pub parameters: Vec<Slot>,
    pub results: Vec<Slot>,
}

pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Slot>,
    pub results: Vec<Slot>,
}

pub struct Kernel {
    pub entry: usize,
    pub parameters: Vec<Slot>,
}

/// An instruction that waits for the lanes of a mask.
pub struct Exchange {
    pub kind: Meeting,
    pub members: Register,
    pub outputs: [Register; 2],
    pub inputs: [Register; 3],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Meeting {
    Wait,
    All,
    Any,
    Uniform,
    Ballot,
    Up,
    Down,
    Butterfly,
    Index,
}
