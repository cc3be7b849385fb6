//! What each operation means, also those that only some hardware has.

use crate::{Estimate, Float, FloatElement, Instance, Native, Op, Scalar, Val, Value, directed};

impl Op {
    /// Its result as a `to`, for one lane of `operands`, which are of type `from` but for a select's
    /// mask. An estimate or a seed is correctly rounded.
    ///
    /// # Panics
    ///
    /// If it is an estimate of a transcendental function, or a conversion in a direction.
    pub fn meaning(self, from: Scalar, to: Scalar, operands: &[u64]) -> u64 {
        let x = |index: usize| from.integer(operands[index]);
        let saturated = |value: i128| to.truncate(value.clamp(to.limits().0, to.limits().1) as u64);
        match (self, from) {
            (Self::Select | Self::Bitcast | Self::Convert, _) => {
                Native::apply(self, from, to, operands)
            }
            (Self::ConvertSaturating, _) => saturated(from.decode(operands[0]) as i128),
            (_, Scalar::Half) => self.on_floats::<crate::f16>(to, operands),
            (_, Scalar::Float) => self.on_floats::<f32>(to, operands),
            (_, Scalar::Double) => self.on_floats::<f64>(to, operands),
            (Self::Div, _) => operands[0] / operands[1],
            (Self::AddSaturating, _) => saturated(x(0) + x(1)),
            (Self::SubSaturating, _) => saturated(x(0) - x(1)),
            (Self::ReverseBits, _) => operands[0].reverse_bits() >> (64 - from.bits()),
            (Self::FunnelShift, _) => {
                let both = u128::from(operands[0]) << from.bits() | u128::from(operands[1]);
                to.truncate((both << operands[2] >> from.bits()) as u64)
            }
            _ => Native::apply(self, from, to, operands),
        }
    }

    /// The native instance lacks the ability for each of these, and so takes its fallback.
    fn on_floats<T: FloatElement>(self, to: Scalar, operands: &[u64]) -> u64 {
        let x = |index: usize| Val::<Native, T>::from_raw(operands[index.min(operands.len() - 1)]);
        let reciprocal = |x: Val<Native, T>| (Val::from(1.0) / x).raw();
        match self {
            Self::Fma => x(0).fma(x(1), x(2)).raw(),
            Self::Round(direction) => x(0).integer(direction).raw(),
            Self::Directed(operation, direction) => {
                directed(operation, direction, [0, 1, 2].map(x)).raw()
            }
            Self::ReciprocalSeed | Self::Estimate(Estimate::Reciprocal) => reciprocal(x(0)),
            Self::ReciprocalRootSeed | Self::Estimate(Estimate::ReciprocalSqrt) => {
                reciprocal(x(0).sqrt())
            }
            Self::Sqrt | Self::Estimate(Estimate::Sqrt) => x(0).sqrt().raw(),
            Self::Scale => x(0).scale_any(Value::from_raw(operands[1])).raw(),
            Self::PositiveNormal => x(0).is_positive_normal().raw(),
            Self::MagnitudeBits => x(0).magnitude_bits().raw(),
            _ => Native::apply(self, T::TYPE, to, operands),
        }
    }
}
