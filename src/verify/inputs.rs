//! The inputs on which a builtin is tested. They are seeded, so every run has the same.

use std::ops::Range;

use fastrand::Rng;

use super::hard;
use crate::harness::Column;
use crate::{Builtin, Scalar};

/// Whether [`inputs`] has every possible input.
pub fn are_exhaustive(builtin: &Builtin, element: Scalar) -> bool {
    builtin.input_types(element).map(Scalar::bits).sum::<u32>() <= 16
}

/// A column for each parameter: special values and their combinations, the neighbours of the
/// builtin's thresholds, inputs known to be hard for it, and about `samples` random ones.
///
/// Ordinary inputs come first. The rest are shuffled, so that vectors mix them with extreme ones.
pub fn inputs(builtin: &Builtin, element: Scalar, samples: usize) -> Vec<Column> {
    let mut random = Rng::with_seed(0x0c1c);
    let types: Vec<_> = builtin.input_types(element).collect();
    let sources: Vec<_> = types.iter().zip(builtin.ordinary).map(Source::new).collect();
    let mut draw = |count: usize, how: fn(&Source, &mut Rng) -> u64| -> Vec<Vec<u64>> {
        let row = |_| sources.iter().map(|source| how(source, &mut random)).collect();
        (0..count).map(row).collect()
    };

    let ordinary = draw(samples / 4, Source::ordinary);
    let mut rest = draw(samples / 2, Source::any);
    match &sources[..] {
        _ if are_exhaustive(builtin, element) => {
            rest = (0..1 << types[0].bits()).map(|bits| vec![bits]).collect();
        }
        [x] => rest.extend(x.special.iter().map(|&x| vec![x])),
        [x, y] => {
            rest.extend(x.special.iter().flat_map(|&x| y.special.iter().map(move |&y| vec![x, y])))
        }
        _ => {
            let few = [0.0, 2.0, 4.0, f64::INFINITY, f64::NAN].map(|x| element.encode(x));
            let few = few.into_iter().chain([element.encode(f64::INFINITY) - 1]);
            let few: Vec<_> = few.flat_map(|bits| both_signs(element, bits)).collect();
            let triples = (0..few.len().pow(3))
                .map(|n| [0, 1, 2].map(|i| few[n / few.len().pow(i) % few.len()]));
            rest.extend(triples.map(Vec::from).chain(draw(samples, Source::special)));
        }
    }
    if !are_exhaustive(builtin, element) {
        let thresholds = builtin.thresholds.iter().map(|&threshold| types[0].encode(threshold));
        let near: Vec<_> = thresholds.flat_map(|bits| neighbours(types[0], bits)).collect();
        for (mut row, x) in draw(near.len(), Source::ordinary).into_iter().zip(near) {
            row[0] = x;
            rest.push(row);
        }
        rest.extend(hard::inputs(builtin.name, element, samples / 4, &mut random));
    }
    random.shuffle(&mut rest);

    let column = |(index, &scalar)| {
        Column::new(scalar, ordinary.iter().chain(&rest).map(|row: &Vec<u64>| row[index]))
    };
    types.iter().enumerate().map(column).collect()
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

/// `value`, with its last mantissa bits random: a scaled random fraction would leave them zero.
pub fn roughly(scalar: Scalar, value: f64, random: &mut Rng) -> u64 {
    scalar.encode(value) ^ random.u64(..1 << (scalar.digits() / 4))
}

/// A number of either sign with a random mantissa, and an exponent from the range.
pub fn in_binades(scalar: Scalar, exponents: Range<i64>, random: &mut Rng) -> u64 {
    let sign = if random.bool() { 1.0 } else { -1.0 };
    roughly(scalar, libm::scalbn(sign * (1.0 + random.f64()), random.i64(exponents) as i32), random)
}

/// Values for one parameter.
struct Source {
    scalar: Scalar,
    range: Range<f64>,
    special: Vec<u64>,
}

impl Source {
    fn new((&scalar, range): (&Scalar, &Range<f64>)) -> Self {
        let special =
            if scalar.is_float() { special_floats(scalar) } else { special_integers(scalar) };
        Self { scalar, range: range.clone(), special }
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
    let centres = spans.chain([1, 4, 1 << 24, largest]);
    let magnitudes = centres.flat_map(|n| [n - 1, n, n.wrapping_add(1)]);
    magnitudes.flat_map(|n| [n, n.wrapping_neg()]).map(|n| scalar.truncate(n as u64)).collect()
}
