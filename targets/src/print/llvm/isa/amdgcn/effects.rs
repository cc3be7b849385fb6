//! Effects on AMD's GPUs.

use gentype::record::{AddressSpace, Clock, Effect, Scope, Type};

use super::{Ty, Typed, Writer};

fn scope_name(scope: Scope) -> Option<&'static str> {
    match scope {
        Scope::WorkGroup => Some("workgroup"),
        Scope::Device => Some("agent"),
        Scope::System => None,
    }
}

impl Writer<'_, '_> {
    pub fn on_amdgcn(&mut self, effect: Effect, ty: Option<Type>) -> Option<Typed> {
        Some(match effect {
            Effect::Query(query) => self.amdgcn_query(query),
            Effect::Barrier => self.fenced("amdgcn.s.barrier", "workgroup"),
            Effect::SubGroupBarrier => self.fenced("amdgcn.wave.barrier", "wavefront"),
            Effect::Fence(scope) => {
                let scope = scope_name(scope).unwrap_or_default();
                self.value(Ty::Void, format!("fence syncscope(\"{scope}\") seq_cst"))
            }
            Effect::Atomic(operation, scope, pointer, operands) => {
                self.atomic((operation, scope, pointer), operands, ty, scope_name)?
            }
            Effect::Shuffle([_, value, lane]) => {
                self.amdgcn_shuffle(self.operand(value), self.operand(lane))
            }
            Effect::Ballot([_, flag]) => self.amdgcn_ballot(self.operand(flag)),
            Effect::IsIn(space, pointer) => {
                let address = [self.generic_address(pointer)];
                let [local, private] = ["shared", "private"]
                    .map(|name| self.intrinsic(&format!("amdgcn.is.{name}"), Ty::I1, &address));
                match space {
                    AddressSpace::Local => local,
                    AddressSpace::Private => private,
                    _ => self.compare("icmp eq", &local, &private.name),
                }
            }
            Effect::AddressIn(space, pointer, valid) => {
                let generic = self.generic_address(pointer);
                let address = self.address_in(space, generic);
                // The hardware has objects at address 0 of the others.
                let null =
                    Typed::new(Ty::I64, if space == AddressSpace::Global { "0" } else { "-1" });
                self.select(&self.operand(valid), &address, &null)
            }
            // The cycles are counted for each SIMD, and a group may span several.
            Effect::Clock(Clock::SubGroup) => self.intrinsic("readcyclecounter", Ty::I64, &[]),
            Effect::Clock(_) => self.real_time(),
            _ => unreachable!("every target has the same code for {effect:?}"),
        })
    }

    /// The counter that runs at one rate for the whole device. gfx11 has another way to read it.
    fn real_time(&mut self) -> Typed {
        const GET_REALTIME: usize = 0x83;
        match super::generation(self.machine) {
            Some(..8) => self.refuse("gfx8", "this clock needs gfx8 or later", Ty::I64),
            _ if self.machine.llvm >= 19 => self.intrinsic("readsteadycounter", Ty::I64, &[]),
            Some(11..) => {
                self.intrinsic("amdgcn.s.sendmsg.rtn.i64", Ty::I64, &[Typed::word(GET_REALTIME)])
            }
            _ => self.intrinsic("amdgcn.s.memrealtime", Ty::I64, &[]),
        }
    }

    /// The instruction itself orders no memory.
    fn fenced(&mut self, barrier: &str, scope: &str) -> Typed {
        self.line(format!("fence syncscope(\"{scope}\") release"));
        self.intrinsic(barrier, Ty::Void, &[]);
        self.value(Ty::Void, format!("fence syncscope(\"{scope}\") acquire"))
    }

    pub(super) fn amdgcn_ballot(&mut self, flag: Typed) -> Typed {
        // Later releases take the wide one for any wave.
        let narrow = self.machine.llvm < 17 && super::has_narrow_waves(self.machine);
        let ty = if narrow { Ty::I32 } else { Ty::I64 };
        let mask = self.intrinsic(&format!("amdgcn.ballot.{ty}"), &ty, &[flag]);
        self.widened(mask)
    }

    pub(super) fn amdgcn_lane(&mut self) -> Typed {
        ["lo", "hi"].into_iter().fold(Typed::word(0), |below, half| {
            let name = format!("amdgcn.mbcnt.{half}");
            self.intrinsic(&name, Ty::I32, &[Typed::new(Ty::I32, "-1"), below])
        })
    }
}
