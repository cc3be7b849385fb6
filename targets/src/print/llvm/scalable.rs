//! Variants for Arm's scalable vectors, whose length is known only when they run.
//!
//! LLVM allows a function one such variant, with as many lanes as its widest type has in a register.

use gentype::Scalar;

use super::Unit;
use super::syntax::{Typed, numbered};
use super::ty::Ty;
use super::variants::return_if_empty;
use super::writer::Writer;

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

    /// The type of its vectors of `scalar`.
    pub fn ty(self, scalar: Scalar) -> Ty {
        Ty::Scalable(self.0, Ty::from(scalar).into())
    }

    /// The variant of the rare path `name`. A function that calls scalar code must save most
    /// registers first, so the one that finds an empty mask calls another for that.
    pub fn rare_path(self, unit: &mut Unit, name: &str, types: &[Scalar], to: Scalar) -> String {
        let parameters = numbered(types.iter().chain(&[Scalar::Bool]).map(|&one| self.ty(one)));
        let by_lanes = self.by_lanes(Writer::new(unit), name, &parameters, to);

        let (mut writer, ty) = (Writer::new(unit), self.ty(to));
        return_if_empty(&mut writer, &parameters[types.len()], ty.clone());
        let value = writer.call(&format!("{name}_lanes"), ty, &parameters);
        by_lanes + &writer.finish_internal(&format!("{name}xs"), &parameters, &value, "noinline")
    }

    /// A loop that calls the rare path itself for each lane of the mask.
    fn by_lanes(self, mut writer: Writer, name: &str, parameters: &[Typed], to: Scalar) -> String {
        let (ty, (mask, inputs)) = (self.ty(to), parameters.split_last().expect("it has a mask"));
        let lane = |writer: &mut Writer, vector: &Typed| {
            writer.value(vector.ty.element(), format!("extractelement {vector}, i32 %lane"))
        };
        let parts = writer.intrinsic("vscale.i32", Ty::I32, &[]);
        let count = writer.binary("mul", &parts, &Typed::word(self.0 as usize));
        writer.line("br label %test");

        writer.start_block("test");
        writer.line("%lane = phi i32 [ 0, %entry ], [ %further, %next ]");
        writer.line(format!("%before = phi {ty} [ zeroinitializer, %entry ], [ %after, %next ]"));
        let is_wanted = lane(&mut writer, mask);
        writer.line(format!("br {is_wanted}, label %wanted, label %next"));

        writer.start_block("wanted");
        let arguments: Vec<_> = inputs.iter().map(|x| lane(&mut writer, x)).collect();
        let value = writer.call(&format!("{name}x1"), to, &arguments);
        writer.line(format!("%with = insertelement {ty} %before, {value}, i32 %lane"));
        writer.line("br label %next");

        writer.start_block("next");
        writer.line(format!("%after = phi {ty} [ %before, %test ], [ %with, %wanted ]"));
        writer.line("%further = add i32 %lane, 1");
        let goes_on = writer.value(Ty::I1, format!("icmp ult i32 %further, {}", count.name));
        writer.line(format!("br {goes_on}, label %test, label %end"));
        writer.start_block("end");
        let all = Typed::new(ty, "%after");
        writer.finish_internal(&format!("{name}_lanes"), parameters, &all, "noinline")
    }
}
