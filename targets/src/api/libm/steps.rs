//! Recording the steps that a scalar function takes around its builtin.

use gentype::record::{AsOperand, Operand, Recorded, Type};
use gentype::{Bound, Float, Number, Of, Scalar, Tier, Val, Value};

use super::mode::Mode;
use super::report::report;
use super::{Function, Kind, Platform, direct};
use crate::module::Builder;
use crate::overload::Overload;

/// A recorded part of a scalar function. Each takes the builtin's arguments first.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    /// Whether the arguments are in the [`Direct`](super::Direct) region, if that depends on them.
    Admits,
    /// The results there, unless they come from the builtin.
    Direct,
    /// The [`report`], which also takes the number of the mode and the builtin's results.
    Report,
}

impl Step {
    /// The name of its body.
    pub fn of(self, function: &Function) -> String {
        format!("{}_{self:?}", function.symbol())
    }

    /// Adds those of the scalar functions that stand for `overload` in a `tier`.
    pub fn record(
        builder: &mut Builder,
        platform: &'static Platform,
        overload: Overload,
        tier: Tier,
    ) {
        let overload = overload.at(tier);
        for function in Function::of(platform, overload).iter().filter(|f| f.set.is_none()) {
            for step in [Self::Admits, Self::Direct, Self::Report] {
                let mut types = overload.inputs();
                if let Self::Report = step {
                    types.extend([Type::new(Scalar::Int, 1), overload.result()]);
                    types.extend(overload.output().map(|(ty, _)| ty));
                }
                let run = match overload.element() {
                    Scalar::Float => Self::run::<Val<Recorded, f32>>,
                    _ => Self::run::<Val<Recorded, f64>>,
                };
                builder.step(step.of(function), &types, |operands| {
                    run(step, platform, function, operands)
                });
            }
        }
    }

    /// Its results; none if the function does without it.
    fn run<F: Float<Instance = Recorded> + Number>(
        self,
        platform: &Platform,
        function: &Function,
        operands: &[Operand],
    ) -> Vec<Operand> {
        let (given, rest) = operands.split_at(function.overload.builtin.inputs.len());
        let (declaration, given) = (function.declaration, Arguments(given));
        match self {
            Self::Admits => {
                Vec::from_iter(declaration.direct.admits::<F>(given).map(AsOperand::operand))
            }
            Self::Direct => direct::in_any_mode::<F>(declaration.name, given).unwrap_or_default(),
            Self::Report => {
                let (mode, mut results) =
                    (Mode(rest[0], platform.environment.mode.1), rest[1..].to_vec());
                let nearest = results[0];
                if declaration.kind == Kind::Bounded
                    && function.overload.builtin.bound == Bound::Exact
                {
                    mode.redirect::<F>(declaration.builtin, given, &mut results);
                }
                [report::<F>(declaration, given, [nearest, results[0]], mode), results.split_off(1)]
                    .concat()
            }
        }
    }
}

/// The arguments of a builtin.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a>(pub &'a [Operand]);

impl Arguments<'_> {
    /// Those that are not integers.
    pub fn floats<F: Float<Instance = Recorded>>(self) -> Vec<F> {
        let floats = self.0.iter().filter(|operand| operand.ty().scalar == F::TYPE);
        floats.copied().map(F::from_operand).collect()
    }

    /// The second, an `int` or a `long`, confined to where any number has left the range.
    pub fn exponent<F: Float<Instance = Recorded>>(self) -> F::Int {
        let n: Of<F, i64> = match self.0[1].ty().scalar {
            Scalar::Int => Of::<F, i32>::from_operand(self.0[1]).convert(),
            _ => AsOperand::from_operand(self.0[1]),
        };
        n.confine(-4 * F::EMAX, 4 * F::EMAX).convert()
    }
}
