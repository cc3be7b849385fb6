//! Estimating errors by the billion, against double precision.
//!
//! That is enough to find the worst input and any suspect one. The verdict on those is MPFR's.

use super::double_precision::{Function, RUN};
use super::reference::least_scale;
use crate::check::harness::Column;
use crate::{Bound, Builtin, Scalar};

/// What no stand-in errs by, in ULP. Where results must be correctly rounded, an estimate so close
/// to one half does not tell whether one is.
const DOUBT: f64 = 1e-5;

/// What a batch of results looks like without MPFR.
#[derive(Debug, Default)]
pub struct Estimates {
    /// The largest estimated error, and its input.
    pub worst: Option<(f64, u32)>,
    /// Inputs whose results are wrong in sign or kind as far as the stand-in can tell, or too close
    /// to a midpoint for it to tell.
    pub suspects: Vec<u32>,
}

/// Compares `results`, those of `builtin` for `count` inputs from `first` on, with its stand-in.
pub fn estimates(
    builtin: &Builtin,
    function: Function,
    first: u32,
    count: u32,
    results: &[Column],
) -> Estimates {
    let (mut worst, mut estimates) = (0.0, Estimates::default());
    let (mut truths, mut errors) = ([[0.0; RUN]; 2], [0.0; RUN]);
    let doubt = if builtin.bound == Bound::Exact { 0.5 - DOUBT } else { f64::MAX };
    for offset in (0..count).step_by(RUN) {
        let start = first + offset;
        let least = least_scale(builtin, &[f32::from_bits(start + RUN as u32 / 2).into()]);
        function(start, &mut truths);
        for (column, truths) in results.iter().zip(&truths) {
            let words = &column.bytes.as_chunks().0[offset as usize..][..RUN];
            let rows = errors.iter_mut().zip(truths).zip(words);
            if column.scalar == Scalar::Float {
                rows.for_each(|((error, &truth), &word)| {
                    *error = estimate(truth, f32::from_le_bytes(word), least)
                });
            } else {
                rows.for_each(|((error, &truth), &word)| {
                    let right = (f64::from(i32::from_le_bytes(word)) == truth) | truth.is_nan();
                    *error = if right { 0.0 } else { f64::INFINITY };
                });
            }
            if errors.iter().fold(false, |any, &error| any | (error > worst) | (error > doubt)) {
                for (&error, input) in errors.iter().zip(start..=u32::MAX) {
                    if error > doubt {
                        estimates.suspects.push(input);
                    } else if error > worst {
                        (worst, estimates.worst) = (error, Some((error, input)));
                    }
                }
            }
        }
    }
    estimates
}

/// The error in ULP if it is a matter of degree, and else infinity. It has no branch, so that
/// loops over it are vectorized.
#[inline]
fn estimate(truth: f64, result: f32, least: f64) -> f64 {
    let (nearest, found) = (f64::from(truth as f32), f64::from(result));
    let same_sign = 1.0_f64.copysign(found) == 1.0_f64.copysign(truth);
    let right = (found == nearest) & same_sign | found.is_nan() & truth.is_nan();

    // From just below the truth, which makes a power of two take its smaller gap.
    let (below, least) =
        (truth.abs() * (1.0 - f64::EPSILON / 2.0), least.max(f32::MIN_POSITIVE.into()));
    let binade = (if below > least { below } else { least }).to_bits() & f64::INFINITY.to_bits();
    let inverse = f64::from_bits((2 * 1.0_f64.to_bits()).wrapping_sub(binade));
    let error = (found - truth).abs() * inverse / f64::from(f32::EPSILON);

    let finite = (found.abs() < f64::INFINITY) & (nearest.abs() < f64::INFINITY);
    // A tie that went the wrong way looks no worse than one that did not.
    let comparable = finite & same_sign & (truth != 0.0) & (right | (error != 0.5));
    let otherwise = if right { 0.0 } else { f64::INFINITY };
    if comparable { error } else { otherwise }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Overload;
    use crate::check::harness::Call;
    use crate::check::verify::double_precision::function;
    use crate::check::verify::{can_sweep, true_values};

    /// Zeros of the Bessel functions, and where other stand-ins change their method or end.
    const DELICATE: [f32; 17] = [
        0.893_577,
        2.197_141_4,
        2.404_825_4,
        3.831_706,
        7.086_051,
        0.0,
        -0.0,
        0.5,
        0.999_999_94,
        1.0,
        1.999_999_9,
        19.999_998,
        20.0,
        -9.38,
        91.9,
        f32::INFINITY,
        f32::NAN,
    ];

    /// Whatever is said of a result without MPFR, MPFR says too.
    #[test]
    fn every_stand_in_agrees_with_mpfr() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut overloads = Overload::all();
        overloads.retain(|o| can_sweep((o.builtin, o.variant)) && o.lanes == 1);
        overloads.dedup_by_key(|overload| overload.builtin.name);
        let mut unary = crate::Section::Math.builtins().filter(|b| b.inputs.len() == 1);
        assert!(unary.all(|builtin| function(builtin.name).is_some()));
        for overload @ &Overload { builtin, .. } in &overloads {
            let mut values = [[0.0; RUN]; 2];
            let anywhere = (0..512).map(|binade| binade << 23 | random.u32(..1 << 23));
            for input in anywhere.chain(DELICATE.map(f32::to_bits)) {
                let index = input as usize % RUN;
                function(builtin.name).unwrap()(input - index as u32, &mut values);
                let call = Call { arguments: vec![vec![input.into()]], position: 0 };
                let [bits, _] = call.natively(overload);
                let least = least_scale(builtin, &[f32::from_bits(input).into()]);
                if overload.result().scalar == Scalar::Float {
                    let estimate = estimate(values[0][index], f32::from_bits(bits as u32), least);
                    let error = true_values(overload, &call).unwrap()[0].error(bits);
                    assert!(
                        (estimate - error).abs() < 1e-4 * error.max(1.0),
                        "{}({input:#x}): {estimate}, {error}",
                        builtin.name
                    );
                }
            }
        }
    }

    /// The library's own doubles would hide a fault that both formats have.
    #[test]
    fn a_planted_fault_shows_in_each_function_that_opencl_lacks() {
        let (first, count) = (0.375_f32.to_bits(), RUN as u32);
        let mut overloads =
            Vec::from_iter(crate::find("extra").unwrap().into_iter().flat_map(Overload::of));
        overloads.retain(|o| can_sweep((o.builtin, o.variant)) && o.lanes == 1);
        overloads.retain(|overload| overload.builtin.bound == Bound::OneUlp);
        assert_eq!(overloads.len(), 12);
        for overload @ &Overload { builtin, .. } in &overloads {
            let inputs = [Column::new(Scalar::Float, (first..first + count).map(u64::from))];
            let right = crate::check::harness::natively(overload, &inputs).remove(0);
            let [sound, faulty] = [0, 2].map(|steps| {
                let result = |index| right.get(index) + if index == 77 { steps } else { 0 };
                let results = [Column::new(Scalar::Float, (0..RUN).map(result))];
                estimates(builtin, function(builtin.name).unwrap(), first, count, &results)
                    .worst
                    .unwrap()
            });
            assert!(sound.0 < 1.0 && faulty.0 > 1.0 && faulty.1 == first + 77, "{overload}");
        }
    }

    #[test]
    fn a_wrong_sign_or_kind_is_suspect() {
        let tie = 1.5 + f64::from(f32::EPSILON) / 2.0;
        let wrong = [
            (0.0, -0.0),
            (0.0, 1e-45),
            (1e300, f32::MAX),
            (1.0, f32::NAN),
            (f64::NAN, 1.0),
            (tie, 1.5_f32.next_up()),
        ];
        for (truth, result) in wrong {
            assert_eq!(estimate(truth, result, 0.0), f64::INFINITY, "{truth} as {result}");
        }
    }
}
