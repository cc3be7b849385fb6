//! The vector variants for Arm's scalable vectors. Each hands its register, 128 bits at a time, to the
//! variant for AdvSIMD.

use gentype::Scalar;
use gentype::record::Type;

use super::{Scalable, Ty, Typed, Writer, list, module_of, numbered, types};
use crate::api::libm::Function;
use crate::machine::Machine;
use crate::overload::Overload;

/// Their module, if the family has them. Compilers call none that takes pointers.
pub(super) fn module(machine: &Machine, overloads: &[Overload]) -> Option<String> {
    let machine = machine.with_features(machine.family.libm()?.scalable?);
    let whole = overloads.iter().filter(|one| one.lanes * one.element().bits() == 128);
    let functions = whole.flat_map(|&overload| Function::of(machine.platform(), overload));
    let functions = functions.filter(|function| function.pointers() == 0);
    Some(module_of(&machine, |unit| {
        functions.map(|one| Writer::new(unit).by_parts(&one)).collect()
    }))
}

impl Writer<'_, '_> {
    fn by_parts(mut self, function: &Function) -> String {
        let (overload, part) = (function.overload, function.overload.result());
        let scalable = Scalable::of_bits(part.scalar.bits());
        let ty = scalable.ty(part.scalar);
        let inputs = numbered(overload.builtin.inputs.iter().map(|_| &ty));
        let mask = Typed::new(scalable.ty(Scalar::Bool), "%mask");

        // An inactive lane gets an ordinary number, lest it lead the others down a rare path.
        let mut places = Vec::new();
        for (input, range) in inputs.iter().zip(overload.builtin.ordinary_ranges()) {
            let ordinary = part.scalar.encode((range.start + 2.0 * range.end) / 3.0);
            let ordinary =
                self.splat(&Typed::constant(Type::new(part.scalar, 1), ordinary), scalable, &ty);
            let active = self.select(&mask, input, &ordinary);
            let place = Typed::new(self.dialect.pointer(&ty, 0), format!("{}.parts", input.name));
            self.prologue.insert(format!("{} = alloca {ty}", place.name));
            self.line(format!("store {active}, {place}"));
            places.push(place);
        }
        let count = self.intrinsic("vscale.i64", Ty::I64, &[]);
        self.line("br label %part");

        self.start_block("part");
        self.line("%at = phi i64 [ 0, %entry ], [ %next, %part ]");
        let (fixed, pointer) = (Ty::from(part), self.dialect.pointer(part, 0));
        let parts = Vec::from_iter(places.iter().map(|place| {
            let first = self.cast("bitcast", place.clone(), &pointer);
            self.value(&pointer, format!("getelementptr {fixed}, {first}, i64 %at"))
        }));
        let load = |at| self.value(&fixed, format!("load {fixed}, {at}"));
        let arguments = Vec::from_iter(parts.iter().map(load));
        let (prototype, own) = self.exported(function);
        let result = self.value(&fixed, format!("call {}", prototype.with(&own, &arguments)));
        self.line(format!("store {result}, {}", parts[0]));
        self.line("%next = add i64 %at, 1");
        let goes_on = self.value(Ty::I1, format!("icmp ult i64 %next, {}", count.name));
        self.line(format!("br {goes_on}, label %part, label %end"));

        self.start_block("end");
        let whole = self.value(&ty, format!("load {ty}, {}", places[0]));
        self.ret(&whole);
        let parameters = [inputs, vec![mask]].concat();
        let [own, standard] = [own, function.symbol()]
            .map(|fixed| fixed.replacen(&format!("nN{}", part.lanes), "sMx", 1));
        if standard != own {
            self.alias(&standard, ty.clone().function(types(&parameters)), &own);
        }
        self.finish("", &format!("{ty} @{own}({})", list(&parameters)), "nobuiltin")
    }

    /// `value` in every lane of a `ty`.
    fn splat(&mut self, value: &Typed, scalable: Scalable, ty: &Ty) -> Typed {
        let first = self.only_first(value, ty.clone());
        let lanes = scalable.ty(Scalar::Int);
        self.value(ty, format!("shufflevector {first}, {ty} undef, {lanes} zeroinitializer"))
    }
}
