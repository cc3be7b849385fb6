//! The effects of routines: here what all targets share, and in the modules what they do not.

mod amdgcn;
mod hosted;
mod nvptx;

use gentype::Scalar;
use gentype::record::{Atomic, Base, Effect, Operand, Pointer, Scope, Type};

use super::syntax::{Typed, element, list, type_name};
use super::writer::Writer;
use crate::{AddressSpace, Architecture, Formal, abi};

impl Writer<'_> {
    /// Brings about `effect`, and gives its result if it has one, which is of type `ty`.
    pub fn effect(&mut self, effect: Effect, ty: Option<Type>) -> Option<Typed> {
        use Effect::{Ballot, Barrier, Shuffle, SubGroupBarrier};
        self.convergent |= matches!(
            effect,
            Barrier
                | SubGroupBarrier
                | Shuffle(_)
                | Ballot(_)
                | Effect::Query(gentype::record::Query::Active)
        );
        match effect {
            Effect::Load(pointer) => Some(self.read(pointer, ty?)),
            Effect::Store(pointer, value) => self.write(pointer, value.into(), value.ty()),
            Effect::Copy(ty, to, from) => {
                let value = self.read(from, ty);
                self.write(to, value, ty)
            }
            Effect::AddressIn(space, pointer, valid) => {
                let (address, _) = self.address(pointer, "i8");
                let address =
                    self.cast("addrspacecast", address, &format!("i8{}*", self.space(space)));
                let address = self.cast("ptrtoint", address, "i64");
                // AMD's hardware has objects at address 0 of these.
                let null = self.target.architecture == Architecture::Amdgcn
                    && space != AddressSpace::Global;
                let null = if null { -1 } else { 0 };
                Some(
                    self.value(
                        "i64",
                        format!("select {}, {address}, i64 {null}", Typed::from(valid)),
                    ),
                )
            }
            Effect::GenericAddress(address) => {
                let constant = format!("i8{}*", self.space(AddressSpace::Constant));
                let pointer = self.cast("inttoptr", address.into(), &constant);
                let generic = self.generic(pointer);
                Some(self.cast("ptrtoint", generic, "i64"))
            }
            Effect::Print(text, values) => {
                let [text, values] = [text, values].map(|pointer| self.generic_address(pointer));
                let callee =
                    if self.target.architecture.is_cpu() { "__oxclc_vprintf" } else { "vprintf" };
                self.external(callee, "i32", &[text, values], "");
                None
            }
            _ => match self.target.architecture {
                Architecture::Nvptx64 => self.on_nvptx(effect, ty),
                Architecture::Amdgcn => self.on_amdgcn(effect, ty),
                _ => self.on_host(effect, ty),
            },
        }
    }

    /// The address as a pointer to `pointee`, and its address space.
    fn address(&mut self, pointer: Pointer, pointee: &str) -> (Typed, AddressSpace) {
        let (base, space) = match pointer.base {
            Base::Parameter(index) => match self.parameters[index].clone() {
                (Formal::Pointer { space, .. }, value) => (value, space),
                _ => (self.variadic_arguments(), AddressSpace::Generic),
            },
            Base::Scratch => (self.scratch(), AddressSpace::Local),
            Base::Private(bytes) => (self.private(bytes), AddressSpace::Private),
            Base::PrintBuffer => (self.print_buffer(), AddressSpace::Global),
        };
        let qualifier = self.space(space);
        let mut address = base;
        if let Some(offset) = pointer.offset {
            let bytes = self.cast("bitcast", address, &format!("i8{qualifier}*"));
            address = self
                .value(&bytes.ty, format!("getelementptr i8, {bytes}, {}", Typed::from(offset)));
        }
        (self.cast("bitcast", address, &format!("{pointee}{qualifier}*")), space)
    }

    fn generic(&mut self, bytes: Typed) -> Typed {
        self.cast("addrspacecast", bytes, &format!("i8{}*", self.space(AddressSpace::Generic)))
    }

    fn generic_address(&mut self, pointer: Pointer) -> Typed {
        let (bytes, _) = self.address(pointer, "i8");
        self.generic(bytes)
    }

    fn read(&mut self, pointer: Pointer, ty: Type) -> Typed {
        let (name, align) = (type_name(ty), self.target.alignment(abi::size(ty)));
        let (address, _) = self.address(pointer, &name);
        self.value(&name, format!("load {name}, {address}, align {align}"))
    }

    fn write(&mut self, pointer: Pointer, value: Typed, ty: Type) -> Option<Typed> {
        let (address, _) = self.address(pointer, &value.ty);
        self.line(format!(
            "store {value}, {address}, align {}",
            self.target.alignment(abi::size(ty))
        ));
        None
    }

    /// A GPU has up to 1024 work-items in a group, in waves of 32 or more. The name is that of a
    /// local variable of a kernel `oxclc`, for which PoCL takes it.
    fn scratch(&mut self) -> Typed {
        let slots = if self.target.architecture.is_gpu() { 32 } else { 256 };
        let space = self.space(AddressSpace::Local);
        self.globals.insert(format!(
            "@oxclc.scratch = internal{space} global [{slots} x i64] undef, align 8"
        ));
        Typed::new(format!("[{slots} x i64]{space}*"), "@oxclc.scratch")
    }

    fn private(&mut self, bytes: usize) -> Typed {
        let (name, space) = (format!("%private{bytes}"), self.space(AddressSpace::Private));
        let placement = if space.is_empty() { String::new() } else { format!(",{space}") };
        self.prologue.insert(format!("{name} = alloca [{bytes} x i8], align 8{placement}"));
        Typed::new(format!("[{bytes} x i8]{space}*"), name)
    }

    /// On nvptx64 a `va_list` is one pointer to the packed arguments.
    fn variadic_arguments(&mut self) -> Typed {
        let (list, _) = self.address(Base::Private(8).into(), "i8");
        if self.target.architecture.is_cpu() {
            return self.external("__oxclc_arguments", "i8*", &[], "");
        }
        let start = self.intrinsic("va_start", "void", std::slice::from_ref(&list));
        self.line(start);
        let list = self.cast("bitcast", list, "i8**");
        self.value("i8*", format!("load i8*, {list}, align 8"))
    }

    /// Calls a function that the library does not define.
    fn external(
        &mut self,
        name: &str,
        result: &str,
        arguments: &[Typed],
        attributes: &str,
    ) -> Typed {
        let (convention, types) = (self.convention(), list(arguments.iter().map(|a| &a.ty)));
        self.globals
            .insert(format!("declare {convention}{result} @{name}({types}) nounwind {attributes}"));
        self.instruction(result, format!("call {convention}{result} @{name}({})", list(arguments)))
    }

    /// Calls an intrinsic.
    fn builtin(&mut self, name: &str, result: &str, arguments: &[Typed]) -> Typed {
        let call = self.intrinsic(name, result, arguments);
        self.instruction(result, call)
    }

    /// An instruction whose `result` may be `void`.
    fn instruction(&mut self, result: &str, text: String) -> Typed {
        if result != "void" {
            return self.value(result, text);
        }
        self.line(text);
        Typed::new(result, "")
    }

    fn widened(&mut self, value: Typed) -> Typed {
        self.cast("zext", value, "i64")
    }

    /// `left operator right`.
    fn binary(&mut self, operator: &str, left: &Typed, right: &Typed) -> Typed {
        self.value(&left.ty, format!("{operator} {left}, {}", right.name))
    }

    /// One of LLVM's own atomic instructions. `name` gives a scope's name; none for the widest.
    fn atomic(
        &mut self,
        (operation, scope, pointer): (Atomic, Scope, Pointer),
        operands: [Option<Operand>; 2],
        ty: Option<Type>,
        name: impl Fn(Scope) -> Option<&'static str>,
    ) -> Option<Typed> {
        let scalar = ty.or(operands[0].map(Operand::ty))?.scalar;
        let (ty, values) = (element(scalar), list(operands.into_iter().flatten().map(Typed::from)));
        let (mut address, space) = self.address(pointer, &ty);
        if space == AddressSpace::Generic && self.target.architecture.is_spir() {
            // Intel's runtime lacks some atomics on generic pointers. A CPU has only one memory.
            address = self.cast(
                "addrspacecast",
                address,
                &format!("{ty}{}*", self.space(AddressSpace::Global)),
            );
        }
        let scope = name(scope).map_or(String::new(), |name| format!("syncscope(\"{name}\") "));
        let order = format!("{scope}monotonic");
        let align = format!("align {}", scalar.bytes());
        Some(match operation {
            Atomic::Load => {
                self.value(&ty, format!("load atomic {ty}, {address} {order}, {align}"))
            }
            Atomic::Store => self
                .instruction("void", format!("store atomic {values}, {address} {order}, {align}")),
            Atomic::CompareExchange => {
                let pair = format!("cmpxchg {address}, {values} {order} monotonic, {align}");
                let pair = self.value(format!("{{ {ty}, i1 }}"), pair);
                self.value(ty, format!("extractvalue {pair}, 0"))
            }
            _ => {
                let name = modification(operation, scalar);
                self.value(ty, format!("atomicrmw {name} {address}, {values} {order}, {align}"))
            }
        })
    }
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

fn word(value: usize) -> Typed {
    Typed::new("i32", value.to_string())
}

const AXES: [char; 3] = ['x', 'y', 'z'];
