//! How WGSL spells a module. It has no `precise`, so each sum and product is sealed.

use gentype::record::Type;
use gentype::{Op, Scalar};

use super::{Part, Spelling, shader};
use crate::module::Body;
use crate::overload::Overload;
use crate::print::c_like::Language;

pub fn file(functions: &str, overloads: &[Overload]) -> String {
    let has_doubles = overloads.iter().any(|overload| overload.element() == Scalar::Double);
    let directive = if has_doubles { "enable wgpu_f64;\n\n" } else { "" };
    format!("{directive}{}{functions}", include_str!("opening.wgsl"))
}

/// Those of 64 bits are extensions of wgpu's.
pub fn type_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Int => "i32",
        Scalar::UInt => "u32",
        Scalar::Long => "i64",
        Scalar::ULong => "u64",
        Scalar::Float => "f32",
        Scalar::Double => "f64",
        _ => scalar.name(),
    }
}

pub struct Wgsl<'a>(pub &'a Part<'a>);

impl Language for Wgsl<'_> {
    fn type_name(&self, ty: Type) -> String {
        type_name(ty.scalar).into()
    }

    fn constant(&self, ty: Type, bits: u64) -> String {
        shader::constant(self, ty, bits, "lu")
    }

    fn bitcast(&self, value: &str, _: Type, to: Type) -> String {
        format!("bitcast<{}>({value})", self.type_name(to))
    }

    fn conversion(&self, value: &str, from: Type, to: Type) -> String {
        shader::conversion(self, value, from, to)
    }

    fn sealed(&self, value: &str, ty: Type) -> String {
        shader::sealed(self, value, ty)
    }

    fn instruction(&self, op: Op, ty: Type, x: &[String]) -> Option<String> {
        let zeros = |word: &str| format!("countLeadingZeros({word})");
        match (op, ty.scalar) {
            (Op::Select, _) => Some(format!("select({}, {}, {})", x[2], x[1], x[0])),
            // The short-circuit forms would be branches.
            (Op::And | Op::Or, Scalar::Bool) => None,
            (Op::LeadingZeros, Scalar::UInt) => Some(zeros(&x[0])),
            (Op::LeadingZeros, _) => {
                let [high, low] = [" >> 32u", ""].map(|shift| format!("u32({}{shift})", x[0]));
                Some(format!("u64(select({}, 32u + {}, {high} == 0u))", zeros(&high), zeros(&low)))
            }
            _ => shader::instruction(op, ty, x),
        }
    }

    fn promise(&self, op: Op, ty: Type) -> Option<String> {
        shader::promise(self.0, op, ty)
    }

    fn count(&self, count: String, ty: Type) -> String {
        match count.strip_suffix("lu") {
            // naga converts no literal of 64 bits.
            Some(literal) => format!("{literal}u"),
            None if ty.scalar.bits() == 64 => format!("u32({count})"),
            None => count,
        }
    }

    fn seldom(&self, condition: &str) -> String {
        condition.into()
    }

    fn symbol(&self, name: &str) -> String {
        self.0.symbol(name)
    }

    fn variables(&self, ty: Type, names: &[String]) -> String {
        let declare = |name: &String| format!("var {};", self.parameter(ty, name));
        Vec::from_iter(names.iter().map(declare)).join(" ")
    }

    fn immutable(&self, _: Type, name: &str) -> Option<String> {
        Some(format!("let {name}"))
    }

    fn parameter(&self, ty: Type, name: &str) -> String {
        format!("{name}: {}", self.type_name(ty))
    }

    fn output(&self, ty: Type, name: &str) -> (String, String) {
        (format!("{name}: ptr<function, {}>", self.type_name(ty)), format!("*{name}"))
    }

    fn signature(&self, result: Type, name: &str, parameters: &str) -> String {
        format!("fn {name}({parameters}) -> {}", self.type_name(result))
    }

    fn definition(&self, _: &Body, signature: &str, statements: &str, _: &[Type]) -> String {
        format!("\n{signature} {{\n  let _Z = oxclc_zero;\n{statements}}}\n")
    }
}

impl Spelling for Wgsl<'_> {
    fn declarations(&self) -> String {
        format!(
            "\n// This chooses the driver's own `fma`. Set it only if the self-test passes with it.\n\
             override {}: bool = false;\n",
            shader::switch(self.0)
        )
    }

    fn public(&self, signature: &str, statements: &str) -> String {
        shader::public(signature, statements)
    }
}
