//! How Vulkan's GLSL spells a module. `precise` guards the arithmetic.

use gentype::record::{Type, Variable};
use gentype::{Op, Scalar};

use super::{Part, Spelling, shader};
use crate::module::Body;
use crate::print::c_like::Language;

pub fn type_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Long => "int64_t",
        Scalar::ULong => "uint64_t",
        _ => scalar.name(),
    }
}

pub fn file(functions: &str) -> String {
    format!("{}{functions}", include_str!("opening.glsl"))
}

pub struct Glsl<'a>(pub &'a Part<'a>);

impl Glsl<'_> {
    fn qualified(&self, ty: Type) -> String {
        let qualifier = if ty.scalar.is_float() { "precise " } else { "" };
        format!("{qualifier}{}", self.type_name(ty))
    }
}

impl Language for Glsl<'_> {
    fn type_name(&self, ty: Type) -> String {
        type_name(ty.scalar).into()
    }

    fn constant(&self, ty: Type, bits: u64) -> String {
        shader::constant(self, ty, bits, "ul")
    }

    fn bitcast(&self, value: &str, from: Type, to: Type) -> String {
        let function = match (from.scalar, to.scalar) {
            (_, Scalar::Float) => "uintBitsToFloat",
            (_, Scalar::Double) => "uint64BitsToDouble",
            (Scalar::Float, _) => "floatBitsToUint",
            (Scalar::Double, _) => "doubleBitsToUint64",
            _ => type_name(to.scalar),
        };
        format!("{function}({value})")
    }

    fn conversion(&self, value: &str, from: Type, to: Type) -> String {
        shader::conversion(self, value, from, to)
    }

    fn sealed(&self, value: &str, ty: Type) -> String {
        shader::sealed(self, value, ty)
    }

    /// Only an argument, whose arithmetic is not `precise`.
    fn seals(&self, body: &Body, variable: Variable) -> bool {
        body.sealed.contains(&variable.id) && body.function.parameters.contains(&variable)
    }

    fn instruction(&self, op: Op, ty: Type, x: &[String]) -> Option<String> {
        let zeros = |word: &str| format!("uint(31 - findMSB({word}))");
        match (op, ty.scalar) {
            (Op::LeadingZeros, Scalar::UInt) => Some(zeros(&x[0])),
            (Op::LeadingZeros, _) => {
                let [high, low] = [" >> 32", ""].map(|shift| format!("uint({}{shift})", x[0]));
                Some(format!("uint64_t({high} == 0u ? 32u + {} : {})", zeros(&low), zeros(&high)))
            }
            _ => shader::instruction(op, ty, x),
        }
    }

    fn promise(&self, op: Op, ty: Type) -> Option<String> {
        shader::promise(self.0, op, ty)
    }

    fn seldom(&self, condition: &str) -> String {
        condition.into()
    }

    fn symbol(&self, name: &str) -> String {
        self.0.symbol(name)
    }

    fn variables(&self, ty: Type, names: &[String]) -> String {
        format!("{} {};", self.qualified(ty), names.join(", "))
    }

    fn immutable(&self, ty: Type, name: &str) -> Option<String> {
        Some(format!("{} {name}", self.qualified(ty)))
    }

    fn output(&self, ty: Type, name: &str) -> (String, String) {
        (format!("out {} {name}", self.type_name(ty)), name.into())
    }

    fn address(&self, variable: &str) -> String {
        variable.into()
    }

    fn definition(&self, _: &Body, signature: &str, statements: &str, _: &[Type]) -> String {
        format!("\n{signature} {{\n  uint _Z = oxclc_zero;\n{statements}}}\n")
    }
}

impl Spelling for Glsl<'_> {
    /// A compiler leaves out what is not called, so doubles cost a device that lacks them nothing.
    fn declarations(&self) -> String {
        let (extension, id) = match self.0.element {
            Scalar::Float => ("", "OXCLC_FUSED_F32_ID"),
            _ => ("#extension GL_ARB_gpu_shader_int64 : require\n", "OXCLC_FUSED_F64_ID"),
        };
        let switch = shader::switch(self.0);
        format!("\n{extension}layout(constant_id = {id}) const bool {switch} = false;\n")
    }

    fn public(&self, signature: &str, statements: &str) -> String {
        shader::public(signature, statements)
    }
}
