//! Effects on AMD's GPUs, under the HSA convention.

use gentype::record::{Effect, Query, Scope, Type};

use super::{AXES, Typed, Writer, word};
use crate::AddressSpace;

// Offsets in the dispatch packet.
const SETUP: usize = 2;
const GROUP_SIZES: usize = 4;
const GRID_SIZES: usize = 12;

fn scope_name(scope: Scope) -> Option<&'static str> {
    match scope {
        Scope::WorkGroup => Some("workgroup"),
        Scope::Device => Some("agent"),
        Scope::System => None,
    }
}

impl Writer<'_> {
    pub(super) fn on_amdgcn(&mut self, effect: Effect, ty: Option<Type>) -> Option<Typed> {
        Some(match effect {
            Effect::Query(query) => self.amdgcn_query(query),
            Effect::Barrier => self.fenced("amdgcn.s.barrier", "workgroup"),
            Effect::SubGroupBarrier => self.fenced("amdgcn.wave.barrier", "wavefront"),
            Effect::Fence(scope) => {
                let scope = scope_name(scope).unwrap_or_default();
                self.instruction("void", format!("fence syncscope(\"{scope}\") seq_cst"))
            }
            Effect::Atomic(operation, scope, pointer, operands) => {
                self.atomic((operation, scope, pointer), operands, ty, scope_name)?
            }
            Effect::Shuffle([_, value, lane]) => {
                let byte = self.binary("shl", &lane.into(), &word(2));
                self.builtin("amdgcn.ds.bpermute", "i32", &[byte, value.into()])
            }
            Effect::Ballot([_, flag]) => self.amdgcn_ballot(flag.into()),
            Effect::IsIn(space, pointer) => {
                let address = [self.generic_address(pointer)];
                let [local, private] = ["shared", "private"]
                    .map(|name| self.builtin(&format!("amdgcn.is.{name}"), "i1", &address));
                match space {
                    AddressSpace::Local => local,
                    AddressSpace::Private => private,
                    _ => self.value("i1", format!("icmp eq {local}, {}", private.name)),
                }
            }
            _ => unreachable!("every target has the same code for {effect:?}"),
        })
    }

    /// The instruction itself orders no memory.
    fn fenced(&mut self, barrier: &str, scope: &str) -> Typed {
        self.line(format!("fence syncscope(\"{scope}\") release"));
        self.builtin(barrier, "void", &[]);
        self.instruction("void", format!("fence syncscope(\"{scope}\") acquire"))
    }

    fn amdgcn_ballot(&mut self, flag: Typed) -> Typed {
        // Later releases take the wide one for any wave.
        let narrow = self.target.llvm < 17 && self.target.has_narrow_waves();
        let ty = if narrow { "i32" } else { "i64" };
        let mask = self.builtin(&format!("amdgcn.ballot.{ty}"), ty, &[flag]);
        self.widened(mask)
    }

    /// The `ty` at `offset` in the dispatch packet or in the implicit arguments.
    fn launch_datum(&mut self, block: &str, offset: usize, ty: &str) -> Typed {
        let base = self.builtin(&format!("amdgcn.{block}.ptr"), "i8 addrspace(4)*", &[]);
        let address =
            self.value(&base.ty, format!("getelementptr inbounds i8, {base}, i64 {offset}"));
        let address = self.cast("bitcast", address, &format!("{ty} addrspace(4)*"));
        self.value(ty, format!("load {ty}, {address}, !invariant.load !{{}}"))
    }

    /// Where the global offsets and the buffer of `printf` are among the implicit arguments. They
    /// moved with version 5 of code objects, the default from LLVM 18 on.
    fn implicit_offsets(&self) -> [usize; 2] {
        if self.target.llvm >= 18 { [40, 72] } else { [0, 24] }
    }

    pub(super) fn print_buffer(&mut self) -> Typed {
        self.launch_datum("implicitarg", self.implicit_offsets()[1], "i8 addrspace(1)*")
    }

    fn amdgcn_query(&mut self, query: Query) -> Typed {
        let mut along = |name: &str, axis: usize| {
            self.builtin(&format!("amdgcn.{name}.id.{}", AXES[axis]), "i32", &[])
        };
        let value = match query {
            Query::LocalId(axis) => along("workitem", axis),
            Query::GroupId(axis) => along("workgroup", axis),
            Query::EnqueuedSize(axis) => {
                self.launch_datum("dispatch", GROUP_SIZES + 2 * axis, "i16")
            }
            Query::GlobalSize(axis) => self.launch_datum("dispatch", GRID_SIZES + 4 * axis, "i32"),
            Query::GlobalOffset(axis) => {
                self.launch_datum("implicitarg", self.implicit_offsets()[0] + 8 * axis, "i64")
            }
            Query::Dimensions => {
                let setup = self.launch_datum("dispatch", SETUP, "i16");
                self.binary("and", &setup, &word(3))
            }
            Query::LocalSize(axis) => {
                let [group, size, items] = [Query::GroupId, Query::EnqueuedSize, Query::GlobalSize]
                    .map(|query| self.amdgcn_word(query(axis)));
                let before = self.binary("mul", &group, &size);
                let left = self.binary("sub", &items, &before);
                self.builtin("umin.i32", "i32", &[left, size])
            }
            Query::GroupCount(axis) => {
                let [size, items] = [Query::EnqueuedSize, Query::GlobalSize]
                    .map(|query| self.amdgcn_word(query(axis)));
                let last = self.binary("sub", &items, &word(1));
                let last = self.binary("udiv", &last, &size);
                self.binary("add", &last, &word(1))
            }
            Query::WaveSize => self.builtin("amdgcn.wavefrontsize", "i32", &[]),
            Query::Lane => ["lo", "hi"].into_iter().fold(word(0), |below, half| {
                self.builtin(
                    &format!("amdgcn.mbcnt.{half}"),
                    "i32",
                    &[Typed::new("i32", "-1"), below],
                )
            }),
            Query::Active => self.amdgcn_ballot(Typed::new("i1", "true")),
        };
        self.widened(value)
    }

    fn amdgcn_word(&mut self, query: Query) -> Typed {
        let answer = self.amdgcn_query(query);
        self.cast("trunc", answer, "i32")
    }
}
