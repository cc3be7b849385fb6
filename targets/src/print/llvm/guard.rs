//! Instructions that a back end cannot merge with others, and that cost nothing.
//!
//! LLVM folds no constant through them, so each gives way to the plain form where that turns out
//! to be a constant. The question is answered before the vectorizer runs.

use gentype::Op;
use gentype::record::{Operand, Type};

use super::operation::Step;
use super::scalable::Scalable;
use super::syntax::{PURE, Typed};
use super::ty::Ty;
use super::variants::WIDTHS;
use super::writer::{Writer, internal};
use crate::machine::family::Guard;

impl Writer<'_, '_> {
    /// `plain` if the optimizer finds its value, and else `guarded`.
    pub fn unless_constant(&mut self, plain: &Typed, guarded: &Typed) -> Typed {
        // The question would keep the function convergent, and a loop that calls it scalar.
        if self.is_apart || self.dialect.is_oldest() {
            return guarded.clone();
        }
        let known = self.overloaded("is.constant", Ty::I1, std::slice::from_ref(plain));
        self.select(&known, plain, guarded)
    }

    /// `value`, a `ty`, behind a fence if the family needs one.
    pub(super) fn seal(&mut self, value: Typed, ty: Type) -> Typed {
        let wanted = match self.machine.family.guard {
            Guard::Fences => self.machine.api.interface().meets_options,
            Guard::FencesIfRelaxed => self.machine.relaxed,
            Guard::Spelling => false,
        };
        if !wanted {
            return value;
        }
        self.helper(&format!("seal_{ty}"), (&[value], ty), |writer, x| {
            let fenced = writer.spelled(Step::Fence(&x[0])).unwrap_or_else(|| {
                let in_loops = ty.lanes == 1 && writer.machine.family.is_cpu();
                let variants = if in_loops { writer.fence_variants(ty) } else { String::new() };
                writer.intrinsic_with(&fence(ty), &x[0].ty, x, &variants)
            });
            writer.unless_constant(&x[0], &fenced)
        })
    }

    /// The attribute that tells the vectorizer how to widen a fence, which it does not know by
    /// itself. The wide ones must then be declared, so a function that is kept calls them.
    fn fence_variants(&mut self, ty: Type) -> String {
        // Each as the vectorizer names it, and as a type.
        let fixed = WIDTHS.map(|n| (format!("_LLVM_N{n}"), Ty::from(ty).times(n)));
        let scalable = Scalable::of(self, &[ty.scalar]).map(|to| ("sNx".into(), to.ty(ty.scalar)));
        let (name, wide) =
            (format!("fences_{ty}"), Vec::from_iter(fixed.into_iter().chain(scalable)));
        if self.unit.kept.insert(self.dialect.bytes_of(Ty::Void.function([]), &internal(&name))) {
            let mut keeper = Writer::new(self.unit);
            for (_, ty) in &wide {
                keeper.overloaded(FENCE, ty, &[Typed::new(ty, "undef")]);
            }
            keeper.line("ret void");
            let signature = format!("void {}()", internal(&name));
            let text = keeper.finish("internal ", &signature, "noinline optnone");
            self.unit.helpers.1 += &text;
        }

        let variants = wide
            .iter()
            .map(|(shape, to)| format!("_ZGV{shape}v_llvm.{}(llvm.{})", fence(ty), fence(to)));
        format!(r#""vector-function-abi-variant"="{}""#, Vec::from_iter(variants).join(","))
    }

    /// `x / y` for a back end that would estimate it under `unsafe-fp-math`, unless the plain form
    /// will do. A loop over this one is not vectorized, so a scalar gets it only if it must.
    pub fn strict_quotient(&mut self, x: Operand, y: Operand) -> Option<Typed> {
        let (ty, must) = (x.ty(), self.body.is_some_and(|body| body.needs_exact_quotients()));
        if !self.machine.may_be_relaxed() || ty.lanes == 1 && !must {
            return None;
        }
        let operands = self.operands(&[x, y]);
        Some(self.helper(&format!("quotient_{ty}"), (&operands, ty), |writer, operands| {
            // Less than a whole register would be divided lane by lane.
            let least = if ty.lanes == 1 { 1 } else { 16 / ty.scalar.bytes() as u32 };
            let whole = Type::new(ty.scalar, ty.lanes.next_power_of_two().max(least));
            let resize = |writer: &mut Writer, value: &Typed, lanes: u32| match whole == ty {
                true => value.clone(),
                false => writer.shuffle(value, (0..lanes).map(|n| n % ty.lanes)),
            };
            let mut arguments: Vec<_> =
                operands.iter().map(|x| resize(writer, x, whole.lanes)).collect();
            let modes = ["round.tonearest", "fpexcept.ignore"];
            arguments.extend(modes.map(|mode| Typed::new(Ty::Metadata, format!("!\"{mode}\""))));
            let name = format!("experimental.constrained.fdiv.{}", Ty::from(whole).suffix());
            let strict = writer.intrinsic_with(&name, whole, &arguments, PURE);
            let (strict, plain) =
                (resize(writer, &strict, ty.lanes), writer.general(Op::Div, operands, ty, ty));
            writer.unless_constant(&plain, &strict)
        }))
    }
}

const FENCE: &str = "arithmetic.fence";

fn fence(ty: impl Into<Ty>) -> String {
    format!("{FENCE}.{}", ty.into().suffix())
}
