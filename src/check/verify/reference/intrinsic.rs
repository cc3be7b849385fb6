//! The intrinsics of CUDA and HIP.

use rug::Float;

use super::{TrueValue, decode};
use crate::check::harness::Call;
use crate::{Overload, Scalar};

pub fn true_values(overload: &Overload, call: &Call) -> Option<Vec<TrueValue>> {
    let (name, element, result) =
        (overload.builtin.name, overload.element(), overload.result().scalar);
    let (bits, values): (Vec<_>, _) = (call.own().collect(), decode(overload, call).concat());
    let ([a, b, c], x) =
        ([0, 1, 2].map(|index| bits.get(index).copied().unwrap_or_default()), values[0]);
    let is_set = |at: &u64| a >> at & 1 == 1;
    let upper = |x: f64| f64::from_bits(x.to_bits() >> 32 << 32);
    let answer = match name {
        "ffs" => (0..64).find(is_set).map_or(0, |at| at + 1),
        "clzll" => (0..64).rev().take_while(|at| !is_set(at)).count() as u64,
        "popcll" => (0..64).filter(is_set).count() as u64,
        "byte_perm" => {
            let bytes = (b << 32 | a).to_le_bytes();
            u32::from_le_bytes([0, 4, 8, 12].map(|at| bytes[c as usize >> at & 7])).into()
        }
        "sad" => (element.integer(a) - element.integer(b)).unsigned_abs() as u64 + c,
        "float_as_int" | "int_as_float" | "double2loint" => a,
        "double2hiint" => a >> 32,
        "hiloint2double" => a << 32 | b,
        "float2half_rn" if x.is_nan() => 0x7fff,
        "float2half_rn" => Scalar::Half.encode(x),
        "half2float" => result.encode(Scalar::Half.decode(a)),
        "saturate" => result.encode(if x > 0.0 { x.min(1.0) } else { 0.0 }),
        "fmaximum_num" | "fminimum_num" => {
            let numbers = values.iter().copied().filter(|value| !value.is_nan());
            let extreme = match name {
                "fmaximum_num" => numbers.max_by(f64::total_cmp),
                _ => numbers.min_by(f64::total_cmp),
            };
            result.encode(extreme.unwrap_or(f64::NAN))
        }
        "rcp64h" => upper(1.0 / upper(f64::from_bits(a))).to_bits(),
        "cuda_ilogb" if x.is_infinite() => i32::MAX as u64,
        "cuda_ilogb" => {
            Float::with_val(53, x).get_exp().map_or(i32::MIN, |exponent| exponent - 1) as u64
        }
        "scalb" if !values[1].is_finite() => result.encode(x * values[1].exp2()),
        "scalb" => {
            result.encode(libm::scalbn(x, values[1].round_ties_even().clamp(-1e4, 1e4) as i32))
        }
        _ => packed(name, [a, b])?,
    };
    Some(vec![TrueValue::rounded(result, answer)])
}

/// Such as `vaddss4`: an operation, a sign, `s` if it saturates, and the number of fields.
fn packed(name: &str, words: [u64; 2]) -> Option<u64> {
    let (stem, count) = name.strip_prefix('v')?.split_at(name.len() - 2);
    let unsigned = stem.ends_with('u') || stem.ends_with("us");
    let field = match (count, unsigned) {
        ("2", false) => Scalar::Short,
        ("2", true) => Scalar::UShort,
        ("4", false) => Scalar::Char,
        ("4", true) => Scalar::UChar,
        _ => return None,
    };
    let (least, greatest) = field.limits();
    let of_field = |at: u32| {
        let [a, b] = words.map(|word| field.integer(field.truncate(word >> at)));
        let holds = |relation: &str| match &relation[..2] {
            "eq" => a == b,
            "ne" => a != b,
            "ge" => a >= b,
            "gt" => a > b,
            "le" => a <= b,
            _ => a < b,
        };
        let value = match stem {
            "abs" => a.abs(),
            "absss" => a.abs().min(greatest),
            "neg" => -a,
            "negss" => (-a).min(greatest),
            "add" => a + b,
            "addss" | "addus" => (a + b).clamp(least, greatest),
            "sub" => a - b,
            "subss" | "subus" => (a - b).clamp(least, greatest),
            "absdiffs" | "absdiffu" => (a - b).abs(),
            "sads" | "sadu" => return Some((a - b).unsigned_abs() as u64),
            "avgs" | "avgu" => ((a + b) as f64 / 2.0).round() as i128,
            "haddu" => (a + b) / 2,
            "maxs" | "maxu" => a.max(b),
            "mins" | "minu" => a.min(b),
            _ => match stem.strip_prefix("cmp") {
                Some(relation) => -i128::from(holds(relation)),
                None => holds(stem.strip_prefix("set")?).into(),
            },
        };
        Some(field.truncate(value as u64) << at)
    };
    (0..32).step_by(field.bits() as usize).map(of_field).sum()
}
