//! The exact tier's functions in MPFR, at any precision and in any direction, and arguments for them.

use std::cmp::Ordering;

use builtins::of_tier;
use fastrand::Rng;
use gentype::{Builtin, Scalar, Tier};
use rug::Float;
use rug::float::Round;
use rug::ops::PowAssignRound;

const PRECISION: u32 = 192;

/// Those with one result.
pub fn functions() -> Vec<&'static Builtin> {
    of_tier(Tier::Exact).filter(|builtin| builtin.output.is_none()).collect()
}

/// The result, rounded to odd, so that it can be rounded again in any direction.
pub fn truth(name: &str, arguments: &[f64]) -> Float {
    let (mut y, last) = (Float::with_val(PRECISION, arguments[0]), arguments[arguments.len() - 1]);
    let (other, zero) = (Float::with_val(53, last), Round::Zero);
    let mut of_one = |function: fn(&mut Float, Round) -> Ordering| function(&mut y, zero);
    let order = match name {
        "acos" => of_one(Float::acos_round),
        "acosh" => of_one(Float::acosh_round),
        "acospi" => of_one(Float::acos_pi_round),
        "asin" => of_one(Float::asin_round),
        "asinh" => of_one(Float::asinh_round),
        "asinpi" => of_one(Float::asin_pi_round),
        "atan" => of_one(Float::atan_round),
        "atanh" => of_one(Float::atanh_round),
        "atanpi" => of_one(Float::atan_pi_round),
        "cbrt" => of_one(Float::cbrt_round),
        "cos" => of_one(Float::cos_round),
        "cosh" => of_one(Float::cosh_round),
        "cospi" => of_one(Float::cos_pi_round),
        "erf" => of_one(Float::erf_round),
        "erfc" => of_one(Float::erfc_round),
        "exp" => of_one(Float::exp_round),
        "exp10" => of_one(Float::exp10_round),
        "exp2" => of_one(Float::exp2_round),
        "expm1" => of_one(Float::exp_m1_round),
        "lgamma" => y.ln_abs_gamma_round(zero).1,
        "log" => of_one(Float::ln_round),
        "log10" => of_one(Float::log10_round),
        "log1p" => of_one(Float::ln_1p_round),
        "log2" => of_one(Float::log2_round),
        "rsqrt" => of_one(Float::recip_sqrt_round),
        "sin" => of_one(Float::sin_round),
        "sinh" => of_one(Float::sinh_round),
        "sinpi" => of_one(Float::sin_pi_round),
        "tan" => of_one(Float::tan_round),
        "tanh" => of_one(Float::tanh_round),
        "tanpi" => of_one(Float::tan_pi_round),
        "tgamma" => of_one(Float::gamma_round),
        "atan2" => y.atan2_round(&other, zero),
        "atan2pi" => y.atan2_pi_round(&other, zero),
        "hypot" => y.hypot_round(&other, zero),
        "pow" | "pown" | "powr" => y.pow_assign_round(&other, zero),
        "rootn" => y.root_i_round(last as i32, zero),
        _ => panic!("`{name}` has no reference here"),
    };
    y.set_prec(PRECISION + 1);
    match order {
        Ordering::Less => y.next_up(),
        Ordering::Greater => y.next_down(),
        Ordering::Equal => {}
    }
    y
}

/// The number of a `format` that is next to the `truth` in a direction.
pub fn rounded(truth: &Float, format: Scalar, direction: Round) -> f64 {
    match format {
        Scalar::Float => truth.to_f32_round(direction).into(),
        _ => truth.to_f64_round(direction),
    }
}

/// Arguments of a `format`, each from its ordinary range.
pub fn ordinary_arguments(builtin: &Builtin, format: Scalar, random: &mut Rng) -> Vec<f64> {
    let types = builtin.variant(format).expect("it has every format").inputs;
    let one = |(range, ty): (std::ops::Range<f64>, &Scalar)| {
        ty.decode(ty.encode(range.start + random.f64() * (range.end - range.start)))
    };
    builtin.ordinary_ranges().zip(types).map(one).collect()
}

/// Arguments of a `format`: ordinary ones, those of any size, short ones, whose results may be exact,
/// and those at any distance from a short one or from a threshold.
pub fn arguments(builtin: &Builtin, format: Scalar, random: &mut Rng) -> Vec<f64> {
    let types = builtin.variant(format).expect("it has every format").inputs;
    let one = |(range, &ty): (std::ops::Range<f64>, &Scalar)| {
        let ordinary = range.start + random.f64() * (range.end - range.start);
        let sign = if random.bool() { 1.0 } else { -1.0 };
        let near =
            sign * (1.0 + random.f64()) * 2.0_f64.powi(-random.i32(1..format.digits() as i32));
        let short = (ordinary * 4.0).round() / 4.0;
        let threshold = random.choice(builtin.thresholds).copied().unwrap_or(1.0);
        let x = match random.u8(..15) {
            0 => format.decode(format.truncate(random.u64(..))),
            1 => near,
            2 => 1.0 / near,
            3 => short,
            4 => short + near,
            5 => threshold * (1.0 + near),
            6 => -threshold * (1.0 + near),
            7 => ordinary * 2.0_f64.powi(random.i32(-12..8)),
            8 => sign * 2.0_f64.powi(random.i32(-1080..1030) >> random.u8(..8)),
            // A table begins and ends at such numbers.
            9 | 10 => sign * (2.0_f64.powi(random.i32(0..10)) - f64::from(random.u8(..2))) + near,
            11 => {
                let bits = format.encode(sign * [short, 1.0][random.usize(..2)]);
                format.decode(format.truncate(bits.wrapping_add_signed(random.i64(-3..=3))))
            }
            _ => ordinary,
        };
        ty.decode(ty.encode(x))
    };
    builtin.ordinary_ranges().zip(types).map(one).collect()
}
