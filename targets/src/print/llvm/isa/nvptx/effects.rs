//! Effects on NVIDIA's GPUs, in instructions that every generation from sm_60 on has.

use gentype::record::{AddressSpace, Atomic, Clock, Effect, Operand, Pointer, Query, Scope, Type};

use super::{AXES, PURE, Ty, Typed, Writer, is_among_lanes, list};

impl Writer<'_, '_> {
    pub fn on_nvptx(&mut self, effect: Effect, ty: Option<Type>) -> Option<Typed> {
        let is_old = self.machine.cpu().and_then(super::sm_number).is_some_and(|sm| sm < 30);
        if is_old && is_among_lanes(effect) {
            let reason = "sub-groups and collectives need sm_30 or later";
            return Some(self.refuse("sm_30", reason, ty.map_or(Ty::I64, Ty::from)));
        }
        Some(match effect {
            Effect::Query(query) => self.nvptx_query(query),
            Effect::Barrier => self.intrinsic("nvvm.barrier0", Ty::Void, &[]),
            Effect::SubGroupBarrier => {
                self.intrinsic("nvvm.bar.warp.sync", Ty::Void, &[Typed::new(Ty::I32, "-1")])
            }
            Effect::Fence(Scope::WorkGroup) => self.intrinsic("nvvm.membar.cta", Ty::Void, &[]),
            Effect::Fence(Scope::Device) => self.intrinsic("nvvm.membar.gl", Ty::Void, &[]),
            Effect::Fence(Scope::System) => self.intrinsic("nvvm.membar.sys", Ty::Void, &[]),
            // These become volatile accesses, which PTX defines as relaxed for the whole system.
            Effect::Atomic(
                operation @ (Atomic::Load | Atomic::Store),
                scope,
                pointer,
                operands,
            ) => self.atomic((operation, scope, pointer), operands, ty, |_| None)?,
            Effect::Atomic(operation, Scope::System, pointer, operands) => {
                self.system_atomic(operation, pointer, operands, ty?)
            }
            Effect::Atomic(operation, scope, pointer, operands) => {
                self.atomic((operation, scope, pointer), operands, ty, |_| Some("device"))?
            }
            Effect::Shuffle([present, value, lane]) => {
                let present = self.cast("trunc", self.operand(present), Ty::I32);
                let arguments = [present, self.operand(value), self.operand(lane), Typed::word(31)];
                self.intrinsic("nvvm.shfl.sync.idx.i32", Ty::I32, &arguments)
            }
            Effect::Ballot([present, flag]) => {
                let present = self.cast("trunc", self.operand(present), Ty::I32);
                let arguments = [present, self.operand(flag)];
                let mask = self.intrinsic("nvvm.vote.ballot.sync", Ty::I32, &arguments);
                self.widened(mask)
            }
            Effect::IsIn(space, pointer) => {
                let name = match space {
                    AddressSpace::Local => "shared",
                    AddressSpace::Private => "local",
                    _ => "global",
                };
                let address = self.generic_address(pointer);
                self.intrinsic(&format!("nvvm.isspacep.{name}"), Ty::I1, &[address])
            }
            Effect::AddressIn(space, pointer, valid) => {
                let (generic, valid) = (self.generic_address(pointer), self.operand(valid));
                self.nvptx_address_in(space, generic, &valid)
            }
            // A group stays on one multiprocessor, whose cycles the second counts.
            Effect::Clock(clock) => {
                let name = if clock == Clock::Device { "globaltimer" } else { "clock64" };
                let code = format!(r#"asm sideeffect "mov.u64 $0, %{name};", "=l,~{{memory}}""#);
                self.value(Ty::I64, format!("call i64 {code}() nounwind"))
            }
            _ => unreachable!("every target has the same code for {effect:?}"),
        })
    }

    fn nvptx_address_in(&mut self, space: AddressSpace, generic: Typed, valid: &Typed) -> Typed {
        // If LLVM saw that it points elsewhere, it would cast between two named spaces, and crash.
        let code =
            format!(r#"call {} asm "mov.b64 $0, $1;", "=l,l"({generic}) {PURE}"#, generic.ty);
        let hidden = self.value(&generic.ty, code);
        // From release 19 on, clang's null pointer to local memory is the generic one, converted.
        let null = match space == AddressSpace::Local && self.machine.llvm >= 19 {
            true => self.address_in(space, Typed::new(generic.ty, "null")),
            false => Typed::new(Ty::I64, "0"),
        };
        let address = self.address_in(space, hidden);
        self.select(valid, &address, &null)
    }

    fn register(&mut self, name: &str) -> Typed {
        let value = self.intrinsic(&format!("nvvm.read.ptx.sreg.{name}"), Ty::I32, &[]);
        self.widened(value)
    }

    /// NVIDIA's OpenCL driver may cut a range into several launches, and says where each one lies
    /// in the registers `%envreg`, as its own compiler reads them. Where CUDA has launched the kernel
    /// instead, that for the number of axes is 0.
    fn nvptx_query(&mut self, query: Query) -> Typed {
        const FIRST_GROUP: usize = 0;
        const FIRST_ITEM: usize = 3;
        const GROUPS: usize = 6;
        const DIMENSIONS: usize = 9;
        let in_cuda = self.cuda_query(query);
        if !self.machine.triple().contains("nvidiacl") && !self.machine.triple().contains("nvcl") {
            return in_cuda;
        }
        let mut given = |number: usize| self.register(&format!("envreg{number}"));
        let in_opencl = match query {
            Query::GroupId(axis) => {
                let first = given(FIRST_GROUP + axis);
                self.binary("add", &first, &in_cuda)
            }
            Query::GroupCount(axis) => given(GROUPS + axis),
            Query::GlobalSize(axis) => {
                let (count, size) = (given(GROUPS + axis), self.cuda_query(Query::LocalSize(axis)));
                self.binary("mul", &count, &size)
            }
            Query::GlobalOffset(axis) => {
                let (item, group) = (given(FIRST_ITEM + axis), given(FIRST_GROUP + axis));
                let size = self.cuda_query(Query::LocalSize(axis));
                let before = self.binary("mul", &group, &size);
                let offset = self.binary("sub", &item, &before);
                // The registers have only the low half.
                self.binary("and", &offset, &Typed::new(Ty::I64, u32::MAX.to_string()))
            }
            Query::Dimensions => given(DIMENSIONS),
            _ => return in_cuda,
        };
        let axes = self.register(&format!("envreg{DIMENSIONS}"));
        let is_opencl = self.compare("icmp ne", &axes, 0);
        self.select(&is_opencl, &in_opencl, &in_cuda)
    }

    /// CUDA launches whole groups, without an offset, and does not say along how many axes.
    fn cuda_query(&mut self, query: Query) -> Typed {
        let mut along = |name: &str, axis: usize| self.register(&format!("{name}.{}", AXES[axis]));
        match query {
            Query::LocalId(axis) => along("tid", axis),
            Query::GroupId(axis) => along("ctaid", axis),
            Query::LocalSize(axis) | Query::EnqueuedSize(axis) => along("ntid", axis),
            Query::GroupCount(axis) => along("nctaid", axis),
            Query::GlobalSize(axis) => {
                let (size, count) = (along("ntid", axis), along("nctaid", axis));
                self.binary("mul", &size, &count)
            }
            Query::GlobalOffset(_) => Typed::new(Ty::I64, "0"),
            Query::Dimensions => (1..3).fold(Typed::new(Ty::I64, "1"), |fewer, axis| {
                let size = self.cuda_query(Query::GlobalSize(axis));
                let used = self.compare("icmp ugt", &size, 1);
                self.value(Ty::I64, format!("select {used}, i64 {}, {fewer}", axis + 1))
            }),
            Query::WaveSize => Typed::new(Ty::I64, "32"),
            Query::Lane => self.register("laneid"),
            Query::Active => {
                let code =
                    r#"call i32 asm sideeffect "activemask.b32 $0;", "=r"() convergent nounwind"#;
                let mask = self.value(Ty::I32, code);
                self.widened(mask)
            }
        }
    }

    /// LLVM gives its own instructions the scope of the device, whatever they ask for.
    fn system_atomic(
        &mut self,
        operation: Atomic,
        pointer: Pointer,
        operands: [Option<Operand>; 2],
        Type { scalar, .. }: Type,
    ) -> Typed {
        let sign = if scalar.is_signed() { 's' } else { 'u' };
        let (name, kind) = match operation {
            Atomic::Add => ("add", if scalar.is_float() { 'f' } else { 'u' }),
            Atomic::Min => ("min", sign),
            Atomic::Max => ("max", sign),
            Atomic::And => ("and", 'b'),
            Atomic::Or => ("or", 'b'),
            Atomic::Xor => ("xor", 'b'),
            Atomic::CompareExchange => ("cas", 'b'),
            _ => ("exch", 'b'),
        };
        let register = match (scalar.is_float(), scalar.bits()) {
            (true, 32) => "f",
            (true, _) => "d",
            (_, 16) => "h",
            (_, 32) => "r",
            _ => "l",
        };
        let address = self.generic_address(pointer);
        let values: Vec<_> = operands.into_iter().flatten().map(|x| self.operand(x)).collect();
        let code = format!(
            r#""atom.sys.{name}.{kind}{} $0, [$1], {};", "={register},l,{}~{{memory}}""#,
            scalar.bits(),
            list((0..values.len()).map(|index| format!("${}", index + 2))),
            format!("{register},").repeat(values.len()),
        );
        let (ty, values) = (Ty::from(scalar), list(values));
        self.value(&ty, format!("call {ty} asm sideeffect {code}({address}, {values}) nounwind"))
    }
}
