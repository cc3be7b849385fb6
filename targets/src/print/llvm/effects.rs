//! The effects of routines that are the same on every target, and what the others are made of.

use gentype::Scalar;
use gentype::record::{
    AddressSpace, Atomic, Base, Effect, Formal, Operand, Pointer, Query, Scope, Type,
};

use super::syntax::{Typed, address_space, list, types};
use super::ty::Ty;
use super::writer::Writer;
use crate::machine::abi;

impl Writer<'_, '_> {
    /// Brings about `effect`, and gives its result if it has one, which is of type `ty`.
    pub(super) fn effect(&mut self, effect: Effect, ty: Option<Type>) -> Option<Typed> {
        self.convergent |= matches!(effect, Effect::Barrier) || is_among_lanes(effect);
        match effect {
            Effect::Load(pointer) => Some(self.read(pointer, ty?)),
            Effect::Store(pointer, value) => self.write(pointer, self.operand(value), value.ty()),
            Effect::Copy(ty, to, from) => {
                let value = self.read(from, ty);
                self.write(to, value, ty)
            }
            Effect::Address(pointer) => {
                let (address, _) = self.address(pointer, Ty::I8);
                Some(self.cast("ptrtoint", address, Ty::I64))
            }
            Effect::GenericAddress(address) => {
                let constant = self.pointer(Ty::I8, AddressSpace::Constant);
                let pointer = self.cast("inttoptr", self.operand(address), &constant);
                let generic = self.generic(pointer);
                Some(self.cast("ptrtoint", generic, Ty::I64))
            }
            Effect::Print(text, values) => {
                let [text, values] = [text, values].map(|pointer| self.generic_address(pointer));
                let callee =
                    if self.machine.family.is_cpu() { "__oxclc_vprintf" } else { "vprintf" };
                self.external(callee, Ty::I32, &[text, values], "");
                None
            }
            _ => self.own_effect(effect, ty),
        }
    }

    /// The ` addrspace(N)` of a variable.
    fn qualifier(&self, space: AddressSpace) -> String {
        address_space(self.machine.family.address_space(space))
    }

    /// The address as a pointer to `pointee`, and its address space.
    fn address(&mut self, pointer: Pointer, pointee: impl Into<Ty>) -> (Typed, AddressSpace) {
        let (base, space) = match pointer.base {
            Base::Parameter(index) => match self.parameters[index].clone() {
                (Formal::Pointer { space, .. }, value) => (value, space),
                _ => (self.variadic_arguments(), AddressSpace::Generic),
            },
            Base::Scratch => (self.scratch(), AddressSpace::Local),
            Base::Private(bytes) => (self.private(bytes), AddressSpace::Private),
            Base::PrintBuffer => (self.print_buffer(), AddressSpace::Global),
        };
        let mut address = base;
        if let Some(offset) = pointer.offset {
            let bytes = self.cast("bitcast", address, self.pointer(Ty::I8, space));
            address = self
                .value(&bytes.ty, format!("getelementptr i8, {bytes}, {}", self.operand(offset)));
        }
        (self.cast("bitcast", address, self.pointer(pointee, space)), space)
    }

    fn generic(&mut self, bytes: Typed) -> Typed {
        self.cast("addrspacecast", bytes, self.pointer(Ty::I8, AddressSpace::Generic))
    }

    pub fn generic_address(&mut self, pointer: Pointer) -> Typed {
        let (bytes, _) = self.address(pointer, Ty::I8);
        self.generic(bytes)
    }

    fn read(&mut self, pointer: Pointer, ty: Type) -> Typed {
        let (name, align) = (Ty::from(ty), self.machine.alignment(abi::size(ty)));
        let (address, _) = self.address(pointer, &name);
        self.value(&name, format!("load {name}, {address}, align {align}"))
    }

    fn write(&mut self, pointer: Pointer, value: Typed, ty: Type) -> Option<Typed> {
        let (address, _) = self.address(pointer, &value.ty);
        let align = self.machine.alignment(abi::size(ty));
        self.line(format!("store {value}, {address}, align {align}"));
        None
    }

    /// A GPU has up to 1024 work-items in a group, in waves of 32 or more. The name is that of a
    /// local variable of a kernel `oxclc`, for which PoCL takes it.
    fn scratch(&mut self) -> Typed {
        let slots = if self.machine.family.is_gpu() { 32 } else { 256 };
        let (array, space) = (Ty::I64.array(slots), self.qualifier(AddressSpace::Local));
        self.declare(format!("@oxclc.scratch = internal{space} global {array} undef, align 8"));
        Typed::new(self.pointer(&array, AddressSpace::Local), "@oxclc.scratch")
    }

    fn private(&mut self, bytes: usize) -> Typed {
        let (name, space) = (format!("%private{bytes}"), self.qualifier(AddressSpace::Private));
        let placement = if space.is_empty() { String::new() } else { format!(",{space}") };
        let array = Ty::I8.array(bytes);
        self.prologue.insert(format!("{name} = alloca {array}, align 8{placement}"));
        Typed::new(self.pointer(array, AddressSpace::Private), name)
    }

    /// On nvptx64 a `va_list` is one pointer to the packed arguments.
    fn variadic_arguments(&mut self) -> Typed {
        let (list, _) = self.address(Base::Private(8).into(), Ty::I8);
        if self.machine.family.is_cpu() {
            return self.external("__oxclc_arguments", list.ty, &[], "");
        }
        let bytes = list.ty.clone();
        self.intrinsic("va_start", Ty::Void, std::slice::from_ref(&list));
        let list = self.cast("bitcast", list, self.pointer(&bytes, AddressSpace::Private));
        self.value(&bytes, format!("load {bytes}, {list}, align 8"))
    }

    /// Calls a function that the library does not define.
    pub(super) fn external(
        &mut self,
        name: &str,
        result: Ty,
        arguments: &[Typed],
        attributes: &str,
    ) -> Typed {
        let callee = format!("{}{result} @{name}", self.machine.family.convention);
        self.declare(format!("declare {callee}({}) nounwind {attributes}", list(types(arguments))));
        self.value(result, format!("call {callee}({})", list(arguments)))
    }

    /// The address in `space` of a generic pointer, as a `ulong`.
    pub fn address_in(&mut self, space: AddressSpace, generic: Typed) -> Typed {
        let pointer = self.cast("addrspacecast", generic, self.pointer(Ty::I8, space));
        self.cast("ptrtoint", pointer, Ty::I64)
    }

    /// A `ty` that makes the back end fail with this `reason`, if a kernel uses it.
    pub fn refuse(&mut self, name: &str, reason: &str, ty: Ty) -> Typed {
        let callee = format!("i64 @__oxclc_needs_{name}()");
        self.declare(format!(r#"declare {callee} nounwind "dontcall-error"="{reason}""#));
        // clang says nothing of a call that has no place in the source. This is its start.
        let value = self.value(Ty::I64, format!("call {callee}, !srcloc !{{i64 2}}"));
        self.cast(if matches!(ty, Ty::Pointer(..)) { "inttoptr" } else { "trunc" }, value, ty)
    }

    /// An integer as a `ulong`.
    pub fn widened(&mut self, value: Typed) -> Typed {
        self.cast("zext", value, Ty::I64)
    }

    /// One of LLVM's own atomic instructions. `name` gives a scope's name; none for the widest.
    pub fn atomic(
        &mut self,
        (operation, scope, pointer): (Atomic, Scope, Pointer),
        operands: [Option<Operand>; 2],
        ty: Option<Type>,
        name: impl Fn(Scope) -> Option<&'static str>,
    ) -> Option<Typed> {
        let scalar = ty.or(operands[0].map(Operand::ty))?.scalar;
        let (ty, values) =
            (Ty::from(scalar), list(operands.into_iter().flatten().map(|x| self.operand(x))));
        let (mut address, space) = self.address(pointer, &ty);
        if space == AddressSpace::Generic && self.machine.family.is_spir() {
            // Intel's runtime lacks some atomics on generic pointers. A CPU has only one memory.
            address = self.cast("addrspacecast", address, self.pointer(&ty, AddressSpace::Global));
        }
        let scope = name(scope).map_or(String::new(), |name| format!("syncscope(\"{name}\") "));
        let order = format!("{scope}monotonic");
        let align = format!("align {}", scalar.bytes());
        Some(match operation {
            Atomic::Load => {
                self.value(&ty, format!("load atomic {ty}, {address} {order}, {align}"))
            }
            Atomic::Store => {
                self.value(Ty::Void, format!("store atomic {values}, {address} {order}, {align}"))
            }
            Atomic::CompareExchange => {
                let pair = format!("cmpxchg {address}, {values} {order} monotonic, {align}");
                let pair = self.value(Ty::aggregate([&ty, &Ty::I1]), pair);
                self.value(ty, format!("extractvalue {pair}, 0"))
            }
            _ => {
                let name = modification(operation, scalar);
                self.value(ty, format!("atomicrmw {name} {address}, {values} {order}, {align}"))
            }
        })
    }
}

/// Whether it involves the other work-items of a sub-group.
pub fn is_among_lanes(effect: Effect) -> bool {
    use Effect::{Ballot, Shuffle, SubGroupBarrier};
    matches!(effect, Shuffle(_) | Ballot(_) | SubGroupBarrier | Effect::Query(Query::Active))
}

/// What `atomicrmw` calls an operation.
fn modification(operation: Atomic, scalar: Scalar) -> &'static str {
    match (operation, scalar.is_signed()) {
        (Atomic::Add, _) if scalar.is_float() => "fadd",
        (Atomic::Add, _) => "add",
        (Atomic::And, _) => "and",
        (Atomic::Or, _) => "or",
        (Atomic::Xor, _) => "xor",
        (Atomic::Min, true) => "min",
        (Atomic::Min, false) => "umin",
        (Atomic::Max, true) => "max",
        (Atomic::Max, false) => "umax",
        _ => "xchg",
    }
}
