//! The exported function of an overload.

use gentype::Scalar;
use gentype::record::{AddressSpace, Formal, Pointee, Type};

use super::operation::Step;
use super::syntax::{Typed, global, list};
use super::ty::Ty;
use super::writer::Writer;
use crate::machine::abi::{self, Carrier, Passing};
use crate::module::Body;
use crate::overload::Overload;

impl<'a> Writer<'_, 'a> {
    pub(super) fn export(mut self, overload: &Overload, symbol: &str, body: &'a Body) -> String {
        let received = overload.parameters().into_iter();
        let (mut parameters, mut values): (Vec<_>, Vec<_>) =
            received.map(|(formal, name)| self.parameter(formal, format!("%{name}"))).unzip();
        let mut last = || values.pop().expect("the overload has this parameter");
        let output = overload.output().map(|(ty, _)| (ty, last()));
        let place = overload.in_memory().map(|ty| {
            let (p, offset) = (last(), last());
            self.place(overload, ty, offset, p)
        });

        if let Some(place) = place.as_ref().filter(|_| overload.builtin.access.loads()) {
            values.push(self.load(place, overload.inputs()[0]));
        }
        let spelled = self.spelled(Step::Export(symbol, &values));
        let results = match spelled {
            Some(result) => vec![result],
            None if body.function.body.results[0].ty().lanes == overload.result().lanes => {
                let inputs = values.into_iter().zip(&body.function.parameters);
                let arguments =
                    Vec::from_iter(inputs.map(|(x, wanted)| self.broadcast(x, wanted.ty.lanes)));
                self.run(body, &arguments)
            }
            None => self.lane_by_lane(body, &values, overload.lanes),
        };

        let mut result = results[0].clone();
        if overload.variant.results[0] == Scalar::Bool {
            let extension = if overload.lanes == 1 { "zext" } else { "sext" };
            result = self.cast(extension, result, overload.result());
        }
        if let Some((ty, pointer)) = output {
            let align = self.machine.alignment(abi::size(ty));
            self.line(format!("store {}, {pointer}, align {align}", results[1]));
        }
        let returned = match place.filter(|_| overload.builtin.access.stores()) {
            Some(place) => {
                self.store(&place, result);
                self.ret(&Typed::VOID)
            }
            None => self.send_back(result, overload.result(), &mut parameters),
        };

        self.refuse_unless_inlined(overload);

        // SPIR-V's translators and AMD's optimizer replace a call to a builtin's name with their own
        // code, unless it has been inlined or is marked as no builtin.
        let attributes = format!("alwaysinline nobuiltin{}", self.dialect.returning());
        let signature = format!("{returned} {}({})", global(symbol), list(parameters));
        self.finish("", &signature, &attributes)
    }

    /// The results of a scalar `body` for each lane of the inputs.
    fn lane_by_lane(&mut self, body: &'a Body, inputs: &[Typed], lanes: u32) -> Vec<Typed> {
        let call = |lane| {
            let arguments = self.lane_of_each(inputs, lane);
            self.run(body, &arguments)
        };
        let calls: Vec<_> = (0..lanes).map(call).collect();
        let result =
            |index: usize| self.gather(lanes, |_, lane| calls[lane as usize][index].clone());
        (0..calls[0].len()).map(result).collect()
    }

    /// The declaration of the parameter `name`, and its value.
    pub(super) fn parameter(&mut self, formal: Formal, name: String) -> (String, Typed) {
        let ty = match formal {
            Formal::Value(ty) => return self.receive(ty, name),
            Formal::Size => return self.receive(self.machine.size_type(), name),
            Formal::Variadic => return ("...".into(), Typed::VOID),
            Formal::Enumeration(_) => Ty::I32,
            Formal::Event => self.event(),
            Formal::Pointer { pointee, space, .. } => {
                let pointee = match pointee {
                    Pointee::Value(ty) => ty.into(),
                    Pointee::Atomic(scalar) => scalar.into(),
                    Pointee::Event if self.has_event_type() => Ty::I8,
                    Pointee::Event => self.event(),
                    Pointee::Void => Ty::I8,
                };
                self.pointer(&pointee, space)
            }
        };
        (format!("{ty} {name}"), Typed::new(ty, name))
    }

    fn has_event_type(&self) -> bool {
        self.machine.family.is_spir() && self.machine.llvm >= 17
    }

    fn event(&mut self) -> Ty {
        if self.has_event_type() {
            return Ty::Event;
        }
        let event = Ty::Named("opencl.event_t".into());
        self.declare(format!("{event} = type opaque"));
        // That is for OpenCL C 2.0 and later. An event is never read, so 1.2's call works too.
        let generic = self.machine.family.is_gpu() && self.machine.llvm >= 22;
        self.pointer(event, if generic { AddressSpace::Generic } else { AddressSpace::Private })
    }

    fn receive(&mut self, ty: Type, name: String) -> (String, Typed) {
        let spelled = Ty::from(ty);
        match (self.machine.family.argument)(self.machine, ty) {
            Passing::Direct => (format!("{spelled} {name}"), Typed::new(spelled, name)),
            Passing::Extended(how) => {
                (format!("{spelled} {how} {name}"), Typed::new(spelled, name))
            }
            Passing::Coerced(carrier) => {
                let parameter = Typed::new(carrier, name);
                (parameter.to_string(), self.take_from(carrier, parameter, ty))
            }
            Passing::Indirect { align, byval } => {
                let copy =
                    if byval { format!(" byval({spelled}) align {align}") } else { String::new() };
                let pointer = self.pointer(&spelled, AddressSpace::Private);
                let load = format!("load {spelled}, {pointer} {name}, align {align}");
                (format!("{pointer}{copy} {name}"), self.value(&spelled, load))
            }
        }
    }

    /// Returns `value`, a `ty`, and gives the function's return type.
    pub(super) fn send_back(&mut self, value: Typed, ty: Type, parameters: &mut Vec<String>) -> Ty {
        let value = match (self.machine.family.result)(self.machine, ty) {
            Passing::Direct => value,
            Passing::Extended(how) => {
                self.extension = format!("{how} ");
                value
            }
            Passing::Coerced(carrier) => self.put_into(carrier, value, ty),
            Passing::Indirect { align, .. } => {
                let pointer = self.pointer(&value.ty, AddressSpace::Private);
                parameters.insert(0, format!("{pointer} sret({}) align {align} %result", value.ty));
                self.line(format!("store {value}, {pointer} %result, align {align}"));
                Typed::VOID
            }
        };
        self.ret(&value)
    }

    fn take_from(&mut self, carrier: Carrier, mut value: Typed, ty: Type) -> Typed {
        if let Carrier::Integer(_) = carrier {
            value = self.cast("trunc", value, Carrier::Integer(8 * abi::size(ty)));
        }
        let value = self.cast("bitcast", value, padded(ty));
        if ty == padded(ty) { value } else { self.shuffle(&value, [0, 1, 2]) }
    }

    fn put_into(&mut self, carrier: Carrier, value: Typed, ty: Type) -> Typed {
        let value = if ty == padded(ty) { value } else { self.shuffle(&value, [0, 1, 2, 2]) };
        match carrier {
            Carrier::Integer(_) => {
                let bits = self.cast("bitcast", value, Carrier::Integer(8 * abi::size(ty)));
                self.cast("zext", bits, carrier)
            }
            Carrier::Like(_) => self.cast("bitcast", value, carrier),
        }
    }
}

fn padded(ty: Type) -> Type {
    Type::new(ty.scalar, ty.lanes.next_power_of_two())
}

impl From<Carrier> for Ty {
    fn from(carrier: Carrier) -> Self {
        match carrier {
            Carrier::Integer(bits) => Self::Int(bits as u32),
            Carrier::Like(ty) => ty.into(),
        }
    }
}
