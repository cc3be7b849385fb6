//! The exported function of an overload.

use gentype::Scalar;
use gentype::record::{Function, Type};

use super::Globals;
use super::syntax::{Typed, list, type_name};
use super::writer::Writer;
use crate::abi::{self, Carrier, Passing};
use crate::{AddressSpace, Formal, Overload, Pointee, Target};

/// `in_place` says whether it has the statements of `body`, or calls it.
pub fn write(
    target: &Target,
    globals: &mut Globals,
    overload: &Overload,
    symbol: &str,
    (body, in_place): (&Function, bool),
) -> String {
    let mut writer = Writer::new(target, globals);
    let received = overload.parameters().into_iter();
    let (mut parameters, mut values): (Vec<_>, Vec<_>) =
        received.map(|(formal, name)| writer.parameter(formal, format!("%{name}"))).unzip();
    let mut last = || values.pop().expect("the overload has this parameter");
    let output = overload.output().map(|(ty, _)| (ty, last()));
    let place = overload.in_memory().map(|ty| {
        let (p, offset) = (last(), last());
        writer.place(overload, ty, offset, p)
    });

    if let Some(place) = place.as_ref().filter(|_| overload.builtin.access.loads()) {
        values.push(writer.load(place, overload.inputs()[0]));
    }
    let inputs: Vec<_> = values.into_iter().zip(overload.inputs()).collect();
    let results = match body.body.results[0].ty().lanes == overload.result().lanes {
        true => {
            let inputs = inputs.into_iter().zip(&body.parameters);
            let arguments: Vec<_> = inputs
                .map(|((value, ty), wanted)| writer.broadcast(value, ty, wanted.ty.lanes))
                .collect();
            writer.run(body, &arguments, in_place)
        }
        false => writer.lane_by_lane(body, &inputs, overload.lanes),
    };

    let mut result = results[0].clone();
    if overload.variant.results[0] == Scalar::Bool {
        let extension = if overload.lanes == 1 { "zext" } else { "sext" };
        result = writer.cast(extension, result, &type_name(overload.result()));
    }
    if let Some((ty, pointer)) = output {
        let align = target.alignment(abi::size(ty));
        writer.line(format!("store {}, {pointer}, align {align}", results[1]));
    }
    let returned = match place.filter(|_| overload.builtin.access.stores()) {
        Some(place) => {
            writer.store(&place, result);
            writer.return_nothing()
        }
        None => writer.send_back(result, overload.result(), &mut parameters),
    };

    // Always inlined, because SPIR-V translators replace any call to a builtin's name.
    writer.finish(
        "",
        &format!("{returned} @{symbol}({})", list(parameters)),
        "alwaysinline willreturn",
    )
}

impl Writer<'_> {
    /// The results of a scalar `body` for each lane of the inputs.
    fn lane_by_lane(
        &mut self,
        body: &Function,
        inputs: &[(Typed, Type)],
        lanes: u32,
    ) -> Vec<Typed> {
        let call = |lane| {
            let arguments: Vec<_> =
                inputs.iter().map(|(value, ty)| self.lane(value, *ty, lane)).collect();
            self.run(body, &arguments, false)
        };
        let calls: Vec<_> = (0..lanes).map(call).collect();
        let types = body.body.results.iter().map(|result| Type::new(result.ty().scalar, lanes));
        types
            .enumerate()
            .map(|(index, ty)| self.gather(ty, |_, lane| calls[lane as usize][index].clone()))
            .collect()
    }

    /// The declaration of the parameter `name`, and its value.
    pub fn parameter(&mut self, formal: Formal, name: String) -> (String, Typed) {
        let ty = match formal {
            Formal::Value(ty) => return self.receive(ty, name),
            Formal::Size => return self.receive(self.target.size_type(), name),
            Formal::Variadic => return ("...".into(), Typed::new("", "")),
            Formal::Enumeration(_) => "i32".into(),
            Formal::Event => self.event(),
            Formal::Pointer { pointee, space, .. } => {
                let pointee = match pointee {
                    Pointee::Value(ty) => type_name(ty),
                    Pointee::Atomic(scalar) => type_name(Type::new(scalar, 1)),
                    Pointee::Event if self.has_event_type() => "i8".into(),
                    Pointee::Event => self.event(),
                    Pointee::Void => "i8".into(),
                };
                format!("{pointee}{}*", self.space(space))
            }
        };
        (format!("{ty} {name}"), Typed::new(ty, name))
    }

    fn has_event_type(&self) -> bool {
        self.target.architecture.is_spir() && self.target.llvm >= 17
    }

    fn event(&mut self) -> String {
        if self.has_event_type() {
            return r#"target("spirv.Event")"#.into();
        }
        self.globals.insert("%opencl.event_t = type opaque".into());
        // That is for OpenCL C 2.0 and later. An event is never read, so 1.2's call works too.
        let generic = self.target.architecture.is_gpu() && self.target.llvm >= 22;
        format!(
            "%opencl.event_t{}*",
            self.space(if generic { AddressSpace::Generic } else { AddressSpace::Private })
        )
    }

    pub fn return_nothing(&mut self) -> String {
        self.line("ret void");
        "void".into()
    }

    fn receive(&mut self, ty: Type, name: String) -> (String, Typed) {
        let spelled = type_name(ty);
        match abi::argument(self.target, ty) {
            Passing::Direct => (format!("{spelled} {name}"), Typed::new(spelled, name)),
            Passing::Extended(how) => {
                (format!("{spelled} {how} {name}"), Typed::new(spelled, name))
            }
            Passing::Coerced(carrier) => {
                let parameter = Typed::new(carrier_name(carrier), name);
                (parameter.to_string(), self.take_from(carrier, parameter, ty))
            }
            Passing::Indirect { align, byval } => {
                let copy =
                    if byval { format!(" byval({spelled}) align {align}") } else { String::new() };
                let load = format!("load {spelled}, {spelled}* {name}, align {align}");
                (format!("{spelled}*{copy} {name}"), self.value(&spelled, load))
            }
        }
    }

    /// Returns `value`, a `ty`, and gives the function's return type.
    pub fn send_back(&mut self, value: Typed, ty: Type, parameters: &mut Vec<String>) -> String {
        let (attribute, value) = match abi::result(self.target, ty) {
            Passing::Direct => (String::new(), value),
            Passing::Extended(how) => (format!("{how} "), value),
            Passing::Coerced(carrier) => (String::new(), self.put_into(carrier, value, ty)),
            Passing::Indirect { align, .. } => {
                parameters.insert(0, format!("{0}* sret({0}) align {align} %result", value.ty));
                self.line(format!("store {value}, {}* %result, align {align}", value.ty));
                return self.return_nothing();
            }
        };
        self.line(format!("ret {value}"));
        attribute + &value.ty
    }

    fn take_from(&mut self, carrier: Carrier, mut value: Typed, ty: Type) -> Typed {
        if let Carrier::Integer(_) = carrier {
            value = self.cast("trunc", value, &format!("i{}", 8 * abi::size(ty)));
        }
        let value = self.cast("bitcast", value, &type_name(padded(ty)));
        if ty == padded(ty) { value } else { self.shuffle(&value, ty, &[0, 1, 2]) }
    }

    fn put_into(&mut self, carrier: Carrier, value: Typed, ty: Type) -> Typed {
        let value = if ty == padded(ty) { value } else { self.shuffle(&value, ty, &[0, 1, 2, 2]) };
        match carrier {
            Carrier::Integer(_) => {
                let bits = self.cast("bitcast", value, &format!("i{}", 8 * abi::size(ty)));
                self.cast("zext", bits, &carrier_name(carrier))
            }
            Carrier::Like(_) => self.cast("bitcast", value, &carrier_name(carrier)),
        }
    }
}

fn padded(ty: Type) -> Type {
    Type::new(ty.scalar, ty.lanes.next_power_of_two())
}

fn carrier_name(carrier: Carrier) -> String {
    match carrier {
        Carrier::Integer(bits) => format!("i{bits}"),
        Carrier::Like(ty) => type_name(ty),
    }
}
