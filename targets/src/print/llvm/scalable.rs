//! Variants for Arm's scalable vectors, whose length is known only when they run.
//!
//! LLVM allows a function one such variant, with as many lanes as its widest type has in a register.

use gentype::Scalar;
use gentype::record::Type;

use super::Unit;
use super::body::SELDOM;
use super::syntax::{Typed, element, list, suffix};
use super::writer::{Writer, internal};

/// The lanes of a variant in each 128 bits of a register.
#[derive(Clone, Copy)]
pub struct Scalable(u32);

impl Scalable {
    /// That of a function of these types, if the machine has one. LLVM takes none of truth values.
    pub fn of(writer: &Writer, types: &[Scalar]) -> Option<Self> {
        let widest = types.iter().map(|scalar| scalar.bits()).max()?;
        (writer.machine.has_sve() && !types.contains(&Scalar::Bool)).then(|| Self::of_bits(widest))
    }

    /// That of a function whose widest type has so many `bits`.
    pub fn of_bits(bits: u32) -> Self {
        Self(128 / bits)
    }

    pub fn type_name(self, scalar: Scalar) -> String {
        format!("<vscale x {} x {}>", self.0, element(scalar))
    }

    /// How the name of an intrinsic ends for that type.
    pub fn suffix(self, scalar: Scalar) -> String {
        format!("nxv{}{}", self.0, suffix(Type::new(scalar, 1)))
    }

    /// The variant of the rare path `name`. A function that calls scalar code must save most
    /// registers first, so the one that finds an empty mask calls another for that.
    pub fn rare_path(
        self,
        unit: &mut Unit,
        name: &str,
        types: &[Scalar],
        result: Scalar,
    ) -> String {
        let named = |(index, &scalar)| Typed::new(self.type_name(scalar), format!("%x{index}"));
        let parameters: Vec<_> =
            types.iter().chain(&[Scalar::Bool]).enumerate().map(named).collect();
        let by_lanes = self.by_lanes(Writer::new(unit), name, (&parameters, types), result);

        let (mut writer, ty) = (Writer::new(unit), self.type_name(result));
        let reduction = format!("vector.reduce.or.nxv{}i1", self.0);
        let any = writer.intrinsic(&reduction, "i1", &parameters[types.len()..]);
        writer.line(format!("br {any}, label %some, label %none{SELDOM}"));
        writer.start_block("none");
        writer.line(format!("ret {ty} zeroinitializer"));
        writer.start_block("some");
        let call = format!("call {ty} {}_lanes({})", internal(name), list(&parameters));
        let value = writer.value(ty, call);
        by_lanes + &writer.finish_internal(&format!("{name}xs"), &parameters, &value, "noinline")
    }

    /// A loop that calls the rare path itself for each lane of the mask.
    fn by_lanes(
        self,
        mut writer: Writer,
        name: &str,
        (parameters, types): (&[Typed], &[Scalar]),
        result: Scalar,
    ) -> String {
        let ty = self.type_name(result);
        let lane = |writer: &mut Writer, vector: &Typed, scalar| {
            writer.value(element(scalar), format!("extractelement {vector}, i32 %lane"))
        };
        let parts = writer.intrinsic("vscale.i32", "i32", &[]);
        let count = writer.binary("mul", &parts, &Typed::word(self.0 as usize));
        writer.line("br label %test");

        writer.start_block("test");
        writer.line("%lane = phi i32 [ 0, %entry ], [ %further, %next ]");
        writer.line(format!("%before = phi {ty} [ zeroinitializer, %entry ], [ %after, %next ]"));
        let is_wanted = lane(&mut writer, &parameters[types.len()], Scalar::Bool);
        writer.line(format!("br {is_wanted}, label %wanted, label %next"));

        writer.start_block("wanted");
        let lanes = parameters.iter().zip(types);
        let arguments: Vec<_> = lanes.map(|(x, &scalar)| lane(&mut writer, x, scalar)).collect();
        let value =
            writer.call(&format!("{name}x1"), &[Type::new(result, 1)], &arguments).remove(0);
        writer.line(format!("%with = insertelement {ty} %before, {value}, i32 %lane"));
        writer.line("br label %next");

        writer.start_block("next");
        writer.line(format!("%after = phi {ty} [ %before, %test ], [ %with, %wanted ]"));
        writer.line("%further = add i32 %lane, 1");
        let goes_on = writer.value("i1", format!("icmp ult i32 %further, {}", count.name));
        writer.line(format!("br {goes_on}, label %test, label %end"));
        writer.start_block("end");
        let all = Typed::new(ty, "%after");
        writer.finish_internal(&format!("{name}_lanes"), parameters, &all, "noinline")
    }
}
