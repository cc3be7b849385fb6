//! The inputs on which a builtin is tested. They are seeded, so every run has the same.

mod random_floats;
mod worst_cases;

use std::ops::Range;

use fastrand::Rng;
use random_floats::{in_binades, roughly};
pub use worst_cases::make_affordable;

use crate::check::harness::Column;
use crate::{Builtin, Scalar, Variant};

/// Whether [`inputs`] has every possible input.
pub fn are_exhaustive(builtin: &Builtin, variant: &Variant) -> bool {
    builtin.is_lane_wise() && variant.inputs.iter().map(|ty| ty.bits()).sum::<u32>() <= 16
}

/// A column for each parameter: every input if there are few, and else special values and their
/// combinations, the neighbours of the builtin's thresholds, inputs known to be hard for it, and
/// about `samples` random ones. A builtin of more than three types shares three times as many.
///
/// Ordinary inputs come first. The rest are shuffled, so that vectors mix them with extreme ones.
pub fn inputs(builtin: &Builtin, variant: &Variant, samples: usize) -> Vec<Column> {
    seeded(builtin, variant, samples, 0)
}

/// The same from any seed.
pub fn seeded(builtin: &Builtin, variant: &Variant, samples: usize, seed: u64) -> Vec<Column> {
    let mut random = Rng::with_seed(0x0c1c ^ seed);
    let rows = if are_exhaustive(builtin, variant) {
        let sizes: Vec<_> = variant.inputs.iter().map(|ty| 1 << ty.bits()).collect();
        let mut rows = combinations(&sizes.iter().map(|&n| (0..n).collect()).collect::<Vec<_>>());
        random.shuffle(&mut rows);
        rows
    } else {
        chosen(builtin, variant, 3 * samples / builtin.variants.len().max(3), &mut random)
    };
    columns(variant.inputs, &rows)
}

/// A column for each of `types`, from a row for each call.
pub fn columns(types: &[Scalar], rows: &[Vec<u64>]) -> Vec<Column> {
    let column = |(index, &scalar)| Column::new(scalar, rows.iter().map(|row: &Vec<_>| row[index]));
    types.iter().enumerate().map(column).collect()
}

fn chosen(builtin: &Builtin, variant: &Variant, samples: usize, random: &mut Rng) -> Vec<Vec<u64>> {
    let (element, types) = (variant.element, variant.inputs);
    let sources: Vec<_> = types.iter().zip(builtin.ordinary_ranges()).map(Source::new).collect();
    let mut draw = |count: usize, how: fn(&Source, &mut Rng) -> u64| -> Vec<Vec<u64>> {
        let row = |_| sources.iter().map(|source| how(source, random)).collect();
        (0..count).map(row).collect()
    };

    let mut rows = draw(samples / 4, Source::ordinary);
    let mut rest = draw(samples / 2, Source::any);
    if sources.len() <= 2 && builtin.is_lane_wise() {
        rest.extend(combinations(&sources.iter().map(|s| s.special.clone()).collect::<Vec<_>>()));
    } else {
        let extremes: Vec<_> = types.iter().take(3).map(|&ty| extremes(ty)).collect();
        let fourth = types.get(3).map(|_| vec![1]);
        rest.extend(combinations(&extremes.into_iter().chain(fourth).collect::<Vec<_>>()));
        rest.extend(draw(samples / 2, Source::special));
    }
    let thresholds = builtin.thresholds.iter().map(|&threshold| types[0].encode(threshold));
    let near: Vec<_> = thresholds.flat_map(|bits| neighbours(types[0], bits)).collect();
    for (mut row, x) in draw(near.len(), Source::ordinary).into_iter().zip(near) {
        row[0] = x;
        rest.push(row);
    }
    rest.extend(worst_cases::inputs(builtin.name, element, samples / 4, random));
    rest.iter_mut().for_each(|row| make_affordable(builtin.name, row));
    random.shuffle(&mut rest);

    rows.extend(rest);
    // These stay together, since a vector takes as long as its slowest lane.
    rows.extend(worst_cases::high_orders(builtin.name, element, samples / 1000, random));
    if !builtin.is_lane_wise() {
        rows.extend(worst_cases::runs(types, samples / 2, random));
    }
    rows
}

/// Every row that takes one value from each list.
fn combinations(lists: &[Vec<u64>]) -> Vec<Vec<u64>> {
    lists.iter().fold(vec![vec![]], |rows, list| {
        let extend =
            |row: &Vec<u64>| list.iter().map(|&x| [row, &[x][..]].concat()).collect::<Vec<_>>();
        rows.iter().flat_map(extend).collect()
    })
}

/// So few special values that all their triples can be tried.
fn extremes(scalar: Scalar) -> Vec<u64> {
    if !scalar.is_float() {
        let near = [0, 1, 2, u64::MAX, u64::MAX - 1].into_iter();
        return near.flat_map(|bits| both_signs(scalar, bits)).collect();
    }
    let few = [0.0, 2.0, 4.0, f64::INFINITY, f64::NAN].map(|x| scalar.encode(x));
    let few = few.into_iter().chain([scalar.encode(f64::INFINITY) - 1]);
    few.flat_map(|bits| both_signs(scalar, bits)).collect()
}

/// The nearest numbers, then ever more distant ones, of both signs.
fn neighbours(scalar: Scalar, bits: u64) -> impl Iterator<Item = u64> {
    let distances = (0..32).chain((5..scalar.digits()).flat_map(|k| [1 << k, (3 << (k - 1)) + 1]));
    let both_sides = distances.flat_map(move |d: u64| [bits.wrapping_add(d), bits.wrapping_sub(d)]);
    both_sides.flat_map(move |bits| both_signs(scalar, bits))
}

fn both_signs(scalar: Scalar, bits: u64) -> [u64; 2] {
    [bits, bits ^ 1 << (scalar.bits() - 1)].map(|bits| scalar.truncate(bits))
}

/// Values for one parameter.
struct Source {
    scalar: Scalar,
    range: Range<f64>,
    special: Vec<u64>,
}

impl Source {
    fn new((&scalar, range): (&Scalar, Range<f64>)) -> Self {
        let special =
            if scalar.is_float() { special_floats(scalar) } else { special_integers(scalar) };
        Self { scalar, range, special }
    }

    fn ordinary(&self, random: &mut Rng) -> u64 {
        let value = self.range.start + random.f64() * (self.range.end - self.range.start);
        if self.scalar.is_float() {
            roughly(self.scalar, value, random)
        } else {
            self.scalar.encode(value)
        }
    }

    fn special(&self, random: &mut Rng) -> u64 {
        self.special[random.usize(..self.special.len())]
    }

    fn any(&self, random: &mut Rng) -> u64 {
        let scalar = self.scalar;
        scalar.truncate(match random.u32(..10) {
            0 | 1 => random.u64(..),
            2 => self.ordinary(random),
            3 => self.special(random),
            4..7 if !scalar.is_float() => {
                (random.i64(..) >> random.u32(64 - scalar.bits()..64)) as u64
            }
            _ if !scalar.is_float() => (random.i64(..) >> random.u32(50..64)) as u64,
            4 | 5 => in_binades(scalar, -4..4, random),
            6 => in_binades(scalar, -scalar.digits() - 4..scalar.digits() + 4, random),
            7 => in_binades(scalar, scalar.emin() - scalar.digits()..scalar.emin() + 4, random),
            // Near a multiple of 1/4, at any distance.
            _ => {
                let quarters = random.i32(..) >> random.u32(21..32);
                let distance = random.i64(..) >> random.i64(64 - scalar.digits()..64);
                scalar.encode(f64::from(quarters) / 4.0).wrapping_add_signed(distance)
            }
        })
    }
}

fn special_floats(scalar: Scalar) -> Vec<u64> {
    let power = |n: i64| libm::scalbn(1.0, n as i32);
    let (digits, emin, emax) = (scalar.digits(), scalar.emin(), scalar.emax());
    let exponents = [emin, emin / 2, -digits, -1, 0, 1, digits - 1, digits, emax / 2 + 1, emax];
    let with_neighbours = exponents.map(power).into_iter().chain([f64::INFINITY]);
    let with_neighbours = with_neighbours.map(|x| scalar.encode(x)).flat_map(|x| [x - 1, x, x + 1]);
    let others = [0.0, 0.25, 0.75, 1.5, 2.5, 3.0, 4.0, 7.0, 10.0, 27.0, 100.0, power(31), f64::NAN];
    let magnitudes = with_neighbours.chain(others.map(|x| scalar.encode(x))).chain([1, 2, 3]);
    magnitudes.flat_map(|bits| both_signs(scalar, bits)).collect()
}

fn special_integers(scalar: Scalar) -> Vec<u64> {
    let spans = [Scalar::Half, Scalar::Float, Scalar::Double].into_iter().flat_map(|format| {
        [format.emax(), format.emax() + format.digits(), 2 * format.emax() + format.digits()]
    });
    let largest = (scalar.truncate(u64::MAX) >> 1) as i64;
    let centres = spans.chain([1, 4, 1 << 23, 1 << 24, 1 << (scalar.bits() / 2), largest]);
    let magnitudes = centres.flat_map(|n| [n - 1, n, n.wrapping_add(1)]);
    magnitudes.flat_map(|n| [n, n.wrapping_neg()]).map(|n| scalar.truncate(n as u64)).collect()
}
