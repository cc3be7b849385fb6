//! What each instruction set does in its own way.

mod aarch64;
mod amdgcn;
mod hosted;
mod nvptx;
mod powerpc;
mod spir;
mod x86_64;

use gentype::record::{Effect, Type};
pub use x86_64::HAS_AVX2_AND_FMA;

use super::effects::is_among_lanes;
use super::operation::Step;
use super::syntax::{PURE, Typed, list};
use super::ty::Ty;
use super::writer::Writer;
use crate::machine::family::Isa;

const AXES: [char; 3] = ['x', 'y', 'z'];

impl Writer<'_, '_> {
    /// Its own code for a step, where LLVM's general form is missing or will not do.
    pub(super) fn spelled(&mut self, step: Step) -> Option<Typed> {
        match self.machine.family.isa {
            Isa::X86_64 => x86_64::spell(self, step),
            Isa::AArch64 => aarch64::spell(self, step),
            Isa::PowerPc => powerpc::spell(self, step),
            Isa::Spir => spir::spell(self, step),
            Isa::Ptx => nvptx::spell(self, step),
            Isa::Gcn => amdgcn::spell(self, step),
            Isa::Other => None,
        }
    }

    /// Brings about an effect that is not the same everywhere, whose result has this type.
    pub(super) fn own_effect(&mut self, effect: Effect, ty: Option<Type>) -> Option<Typed> {
        match self.machine.family.isa {
            Isa::Ptx => self.on_nvptx(effect, ty),
            Isa::Gcn => self.on_amdgcn(effect, ty),
            _ => self.on_host(effect, ty),
        }
    }

    /// The rounding mode, the traps and the exception flags of a CPU that has a math library.
    pub(super) fn read_environment(&mut self) -> Typed {
        match self.machine.family.isa {
            Isa::X86_64 => x86_64::read_environment(self),
            _ => aarch64::read_environment(self),
        }
    }

    pub(super) fn write_environment(&mut self, bits: &Typed) {
        match self.machine.family.isa {
            Isa::X86_64 => x86_64::write_environment(self, bits),
            _ => aarch64::write_environment(self, bits),
        }
    }
}
