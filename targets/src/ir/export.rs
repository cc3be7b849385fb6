//! The exported function of an overload.

use gentype::record::Type;

use super::Globals;
use super::syntax::{Typed, address_space, list, type_name};
use super::writer::Writer;
use crate::abi::{self, Carrier, Passing};
use crate::{Architecture, Overload, Target};

pub fn write(
    target: &Target,
    globals: &mut Globals,
    overload: &Overload,
    symbol: &str,
    body: &str,
) -> String {
    let mut writer = Writer::new(target, globals);
    let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
    for (ty, input) in overload.inputs().into_iter().zip(overload.builtin.inputs) {
        let (parameter, value) = writer.receive(ty, format!("%{}", input.name));
        parameters.push(parameter);
        arguments.push(writer.broadcast(value, ty, overload.lanes));
    }

    let output = overload.output();
    let types: Vec<_> = [overload.result()].into_iter().chain(output.map(|(ty, _)| ty)).collect();
    let instructions = writer.call(body, &types, &arguments).into_iter().zip(&types);
    let results: Vec<_> =
        instructions.map(|(text, &ty)| writer.value(type_name(ty), text)).collect();

    if let Some((ty, space)) = output {
        let space = address_space(target.architecture.address_space(space));
        let pointer = format!("{}{space}* %output", type_name(ty));
        // AArch64 aligns no vector to more than a register.
        let most = if target.architecture == Architecture::AArch64 { 16 } else { usize::MAX };
        writer.line(format!("store {}, {pointer}, align {}", results[1], abi::size(ty).min(most)));
        parameters.push(pointer);
    }
    let returned = writer.send_back(results[0].clone(), overload.result(), &mut parameters);

    // Always inlined, because SPIR-V translators replace any call to a builtin's name.
    writer.finish("", &format!("{returned} @{symbol}({})", list(parameters)), "alwaysinline")
}

impl Writer<'_> {
    /// The declaration of the parameter `name`, and its value as a `ty`.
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
    fn send_back(&mut self, value: Typed, ty: Type, parameters: &mut Vec<String>) -> String {
        let (attribute, value) = match abi::result(self.target, ty) {
            Passing::Direct => (String::new(), value),
            Passing::Extended(how) => (format!("{how} "), value),
            Passing::Coerced(carrier) => (String::new(), self.put_into(carrier, value, ty)),
            Passing::Indirect { align, .. } => {
                parameters.insert(0, format!("{0}* sret({0}) align {align} %result", value.ty));
                self.line(format!("store {value}, {}* %result, align {align}", value.ty));
                self.line("ret void");
                return "void".into();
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
