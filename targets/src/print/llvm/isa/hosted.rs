//! Effects on top of an OpenCL runtime, in terms of its own builtins. Mesa's copies need that, and
//! it lets any device test the bodies that GPUs run. Sub-groups are left to functions that the
//! kernel defines.

use gentype::record::{Effect, Query, Type};

use super::{Ty, Typed, Writer};
use crate::api::Support;

impl Writer<'_, '_> {
    pub(super) fn on_host(&mut self, effect: Effect, ty: Option<Type>) -> Option<Typed> {
        /// `CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE`.
        const BOTH: usize = 3;
        Some(match effect {
            Effect::Query(Query::WaveSize) => self.hook("wave_size", Ty::I64, &[]),
            Effect::Query(Query::Lane) => self.hook("lane", Ty::I64, &[]),
            Effect::Query(Query::Active) => self.hook("ballot", Ty::I64, &[Typed::word(1)]),
            Effect::SubGroupBarrier => self.hook("sub_group_barrier", Ty::Void, &[]),
            Effect::Shuffle([_, value, lane]) => {
                self.hook("shuffle", Ty::I32, &[self.operand(value), self.operand(lane)])
            }
            Effect::Ballot([_, flag]) => {
                let flag = self.cast("zext", self.operand(flag), Ty::I32);
                self.hook("ballot", Ty::I64, &[flag])
            }
            Effect::Query(query) => self.host_query(query),
            Effect::Barrier => {
                self.external("_Z7barrierj", Ty::Void, &[Typed::word(BOTH)], "convergent")
            }
            Effect::Fence(_) => self.value(Ty::Void, "fence seq_cst"),
            Effect::Atomic(operation, scope, pointer, operands) => {
                self.atomic((operation, scope, pointer), operands, ty, |_| None)?
            }
            _ => unreachable!("a target defines no routine with {effect:?} here"),
        })
    }

    /// Calls a function that the kernel defines.
    fn hook(&mut self, name: &str, result: Ty, arguments: &[Typed]) -> Typed {
        self.external(&format!("__oxclc_{name}"), result, arguments, "convergent")
    }

    fn host_query(&mut self, query: Query) -> Typed {
        let in_spirv = self.machine.api.interface().runtime == Support::SpirV;
        let (name, axis) = match query {
            // A library has no source language, so no translator takes these for OpenCL C's.
            Query::LocalId(axis) if in_spirv => ("__spirv_BuiltInLocalInvocationId", axis),
            // Mesa's groups are all whole, and `WorkgroupSize` is not valid beside `Shader`.
            Query::LocalSize(axis) if in_spirv => ("__spirv_BuiltInEnqueuedWorkgroupSize", axis),
            Query::LocalId(axis) => ("get_local_id", axis),
            Query::GroupId(axis) => ("get_group_id", axis),
            Query::LocalSize(axis) | Query::EnqueuedSize(axis) => ("get_local_size", axis),
            Query::GroupCount(axis) => ("get_num_groups", axis),
            Query::GlobalSize(axis) => ("get_global_size", axis),
            Query::GlobalOffset(axis) => ("get_global_offset", axis),
            _ => {
                let count = self.external("_Z12get_work_dimv", Ty::I32, &[], "readnone willreturn");
                return self.widened(count);
            }
        };
        let parameter = if name.starts_with("__spirv") { 'i' } else { 'j' };
        let (symbol, size) =
            (format!("_Z{}{name}{parameter}", name.len()), self.machine.size_type().into());
        let value = self.external(&symbol, size, &[Typed::word(axis)], "readnone willreturn");
        self.widened(value)
    }
}
