//! AMD's media operations, in the terms of their entries in Khronos's registry.

use super::{TrueValue, decode};
use crate::Overload;
use crate::check::harness::Call;

pub fn true_values(overload: &Overload, call: &Call) -> Option<Vec<TrueValue>> {
    let name = overload.builtin.name.strip_prefix("amd_")?;
    let (element, result) = (overload.element(), overload.result().scalar);
    let mut values = decode(overload, call).concat();
    let [a, b, c] = [0, 1, 2].map(|index| call.arguments.get(index).map_or(0, |lanes| lanes[0]));
    let bits = match name {
        "bitalign" => (a << 32 | b) >> (c & 31),
        "bytealign" => (a << 32 | b) >> ((c & 3) * 8),
        "bfm" => ((1 << (a & 31)) - 1) << (b & 31),
        "bfe" => match (b & 31, c & 31) {
            (_, 0) => 0,
            (offset, width) if offset + width < 32 => {
                let at_top = element.truncate(a << (32 - offset - width));
                (element.integer(at_top) >> (32 - width)) as u64
            }
            (offset, _) => (element.integer(a) >> offset) as u64,
        },
        "lerp" => (0..4).map(|n| ((byte(a, n) + byte(b, n) + byte(c, n) % 2) / 2) << (8 * n)).sum(),
        // C leaves a conversion open unless the result is in range.
        "pack" if !values.iter().all(|&x| x > -1.0 && x < 2.0_f64.powi(32)) => return Some(vec![]),
        "pack" => (0..4).map(|n| (values[n] as u64 % 256) << (8 * n)).sum(),
        "sad" | "msad" => c + sad(name, a, b),
        "sadhi" => c + (sad(name, a, b) << 16),
        "sad4" => {
            (0..4).fold(c, |sum, n| sum + sad(name, call.arguments[0][n], call.arguments[1][n]))
        }
        "sadw" => c + (a as u16).abs_diff(b as u16) as u64 + (a >> 16).abs_diff(b >> 16),
        "sadd" => c + a.abs_diff(b),
        "qsad" | "mqsad" => {
            let part = |n: u64| (sad(name, a >> (8 * n), b) + (c >> (16 * n) & 0xffff)) & 0xffff;
            (0..4).map(|n| part(n) << (16 * n)).sum()
        }
        "min3" | "max3" | "median3" => {
            values.retain(|x| !x.is_nan());
            values.sort_by(f64::total_cmp);
            let chosen = match name {
                "min3" => values.first(),
                "max3" => values.last(),
                _ if values.len() == 3 => values.get(1),
                _ => return Some(vec![]),
            };
            let chosen = chosen.copied().unwrap_or(f64::NAN);
            // Nothing says which of two zeros is less.
            if values.iter().any(|&x| x == chosen && x.to_bits() != chosen.to_bits()) {
                return Some(vec![]);
            }
            if result.is_float() { result.encode(chosen) } else { chosen as i64 as u64 }
        }
        _ => result.encode(byte(a, name.strip_prefix("unpack")?.parse().ok()?) as f64),
    };
    Some(vec![TrueValue::rounded(result, bits)])
}

fn byte(word: u64, index: usize) -> u64 {
    word.to_le_bytes()[index].into()
}

/// The sum of absolute differences of four bytes. A `name` with an `m` is that of a masked one.
fn sad(name: &str, a: u64, b: u64) -> u64 {
    let counted = (0..4).filter(|&n| !name.starts_with('m') || byte(b, n) != 0);
    counted.map(|n| byte(a, n).abs_diff(byte(b, n))).sum()
}
