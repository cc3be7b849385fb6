//! The exported function of a routine.

use gentype::record::routine::Routine;
use gentype::record::{Formal, Type};

use super::syntax::{Typed, global, list, types};
use super::ty::Ty;
use super::writer::Writer;
use crate::module::{Body, Builder};

impl<'a> Writer<'_, 'a> {
    pub(super) fn routine(mut self, routine: &Routine, symbol: &str, body: &'a Body) -> String {
        let (mut parameters, mut lanes) = (Vec::new(), Vec::new());
        for (index, &formal) in routine.parameters.iter().enumerate() {
            let (declaration, mut value) = self.parameter(formal, format!("%p{index}"));
            parameters.push(declaration);
            self.parameters.push((formal, value.clone()));
            if let Some(ty) = Builder::seen_as(formal) {
                value = self.cast("zext", value, ty);
                lanes.extend((0..ty.lanes).map(|lane| self.lane(&value, lane)));
            }
        }
        let results = self.run(body, &lanes);

        let returned = match routine.result {
            None => self.ret(&Typed::VOID),
            Some(Formal::Value(ty)) if results.len() > ty.lanes as usize => {
                self.return_structure(ty, &results)
            }
            Some(Formal::Value(ty)) => {
                let value = self.gather(ty.lanes, |_, lane| results[lane as usize].clone());
                self.send_back(value, ty, &mut parameters)
            }
            Some(formal) => {
                let (_, Typed { ty, .. }) = self.parameter(formal, String::new());
                let value = match formal {
                    Formal::Event => self.parameters[routine.parameters.len() - 1].1.clone(),
                    Formal::Size => self.cast("trunc", results[0].clone(), &ty),
                    _ => self.cast("inttoptr", results[0].clone(), &ty),
                };
                self.ret(&value)
            }
        };

        let signature = format!("{returned} {}({})", global(symbol), list(&parameters));
        if symbol != "printf" && self.machine.printf() == Some(symbol) {
            // LLVM makes calls of it from those of `printf` only after linking.
            let ty = returned.function(self.parameters.iter().map(|(_, value)| &value.ty));
            self.unit.kept.insert(self.dialect.bytes_of(ty, &global(symbol)));
            return self.finish("weak hidden ", &signature, "");
        }
        let inlining = if routine.parameters.contains(&Formal::Variadic) {
            "noinline"
        } else {
            "alwaysinline"
        };
        let convergence = if self.convergent { " convergent" } else { "" };
        self.finish("", &signature, &format!("{inlining}{convergence}"))
    }

    /// Returns the lanes of a `ty` and then as many `int`s as AMD's convention does a structure of
    /// both: in words if it has 8 bytes, and else as it is. Gives the function's return type.
    fn return_structure(&mut self, ty: Type, lanes: &[Typed]) -> Ty {
        let mut members = [0, 1].map(|member| {
            let lanes = &lanes[member * ty.lanes as usize..];
            self.gather(ty.lanes, |_, lane| lanes[lane as usize].clone())
        });
        let mut whole = Ty::Named(format!("oxclc.{ty}_and_int").into());
        if ty.lanes == 1 && ty.scalar.bits() <= 32 {
            let bits = self.cast("bitcast", members[0].clone(), Ty::Int(ty.scalar.bits()));
            (members[0], whole) = (self.cast("zext", bits, Ty::I32), Ty::I32.array(2));
        } else {
            // A linker takes only a named structure for the caller's, which must match to be inlined.
            self.declare(format!("{whole} = type {}", Ty::aggregate(types(&members))));
        }
        let both = self.compose(&whole, &members);
        self.ret(&both)
    }
}
