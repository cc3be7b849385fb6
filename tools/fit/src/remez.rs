//! Weighted minimax polynomials, by Remez's exchange algorithm on a grid.

use std::f64::consts::PI;
use std::ops::Range;

use rug::Float;

/// Points in the grid. The count is even, so that none is the middle of a symmetric interval,
/// where most targets are 0/0.
const GRID: usize = 600;
const ROUNDS: usize = 40;
/// How far the largest error may exceed the least possible one.
const TOLERANCE: f64 = 1e-6;

/// `value`, at the precision of all fitting.
pub fn real<T>(value: T) -> Float
where
    Float: rug::Assign<T>,
{
    Float::with_val(384, value)
}

/// A point of the grid.
#[derive(Clone)]
pub struct Sample {
    x: Float,
    target: Float,
    weight: Float,
}

impl Sample {
    fn error(&self, coefficients: &[Float]) -> Float {
        (horner(coefficients, &self.x) - &self.target) * &self.weight
    }
}

/// Whether, at every sample, the sum of the terms from each of the first `count` on is within a
/// factor 2 of that term's coefficient.
pub fn dominate(coefficients: &[Float], count: usize, samples: &[Sample]) -> bool {
    let ratio =
        |first: usize, x| (horner(&coefficients[first..], x) / &coefficients[first]).to_f64();
    (0..count).all(|first| samples.iter().all(|s| (0.5..2.0).contains(&ratio(first, &s.x))))
}

fn horner(coefficients: &[Float], x: &Float) -> Float {
    coefficients.iter().rev().fold(real(0), |sum, c| sum * x + c)
}

/// Samples `(target, weight)` at Chebyshev's nodes, which crowd the ends but leave them out.
pub fn sample(interval: &Range<f64>, at: impl Fn(&Float) -> (Float, Float)) -> Vec<Sample> {
    nodes(interval, GRID, at)
}

/// The coefficients of a polynomial that is close to the best, for a function that is very smooth.
pub fn interpolate(
    interval: &Range<f64>,
    terms: usize,
    function: impl Fn(&Float) -> Float,
) -> Vec<Float> {
    equioscillate(nodes(interval, terms + 1, |x| (function(x), real(1))).iter(), terms)
}

fn nodes(
    interval: &Range<f64>,
    count: usize,
    at: impl Fn(&Float) -> (Float, Float),
) -> Vec<Sample> {
    let point = |i: usize| {
        let fraction = real((i as f64 + 0.5) / count as f64 * PI / 2.0).sin().square();
        let x = fraction * (interval.end - interval.start) + interval.start;
        let (target, weight) = at(&x);
        Sample { x, target, weight: weight.abs() }
    };
    (0..count).map(point).collect()
}

/// The coefficients, each of as many bits as `digits` has for it, and the largest weighted error.
///
/// They are rounded from the lowest degree up. After each, the others are fitted again, and so
/// absorb most of its rounding error.
pub fn fit(samples: &[Sample], digits: &[u32]) -> (Vec<Float>, Float) {
    let mut rest = samples.to_vec();
    let mut coefficients = Vec::new();
    for (degree, &precision) in digits.iter().enumerate() {
        let lowest = Float::with_val(precision, &minimax(&rest, digits.len() - degree)[0]);
        for sample in &mut rest {
            sample.target -= &lowest;
            sample.target /= &sample.x;
            sample.weight *= sample.x.clone().abs();
        }
        coefficients.push(lowest);
    }
    let errors = samples.iter().map(|sample| sample.error(&coefficients).abs());
    let worst = errors.fold(real(0), |worst, error| worst.max(&error));
    (coefficients, worst)
}

fn minimax(samples: &[Sample], terms: usize) -> Vec<Float> {
    let mut reference: Vec<_> = (0..=terms).map(|i| (2 * i + 1) * GRID / (2 * terms + 2)).collect();
    for _ in 0..ROUNDS {
        let coefficients = equioscillate(reference.iter().map(|&i| &samples[i]), terms);
        let errors: Vec<_> = samples.iter().map(|s| s.error(&coefficients).to_f64()).collect();
        let level = reference.iter().map(|&i| errors[i].abs()).fold(f64::INFINITY, f64::min);
        if errors.iter().all(|error| error.abs() <= level * (1.0 + TOLERANCE)) {
            return coefficients;
        }
        reference = alternating_extrema(&errors, level, terms + 1);
    }
    let ends = [0, GRID - 1].map(|end| samples[end].x.to_f64());
    panic!("the exchange does not converge for {terms} terms on {ends:?}");
}

/// The polynomial whose weighted errors at the points are equal in size and alternate in sign.
fn equioscillate<'a>(points: impl Iterator<Item = &'a Sample>, terms: usize) -> Vec<Float> {
    let row = |(i, point): (usize, &Sample)| {
        let powers = std::iter::successors(Some(real(1)), |power| Some(real(power * &point.x)));
        let level = real(if i % 2 == 0 { 1 } else { -1 }) / &point.weight;
        powers.take(terms).chain([level, point.target.clone()]).collect()
    };
    let mut rows: Vec<Vec<Float>> = points.enumerate().map(row).collect();
    // Gauss-Jordan elimination. The leading minors are Vandermonde's, so no pivot is zero.
    for column in 0..=terms {
        let pivot: Vec<_> = rows[column].iter().map(|a| real(a / &rows[column][column])).collect();
        for row in &mut rows {
            let factor = row[column].clone();
            row.iter_mut().zip(&pivot).for_each(|(a, p)| *a -= &factor * p);
        }
        rows[column] = pivot;
    }
    rows[..terms].iter().map(|row| row[terms + 1].clone()).collect()
}

/// The places of `count` extrema of at least `level` that alternate in sign, the largest among them.
fn alternating_extrema(errors: &[f64], level: f64, count: usize) -> Vec<usize> {
    let size = |i: usize| errors[i].abs();
    let places: Vec<_> = (0..errors.len()).filter(|&i| size(i) >= level).collect();
    let runs = places.chunk_by(|&a, &b| (errors[a] < 0.0) == (errors[b] < 0.0));
    let peak = |run: &[usize]| run.iter().copied().max_by(|&a, &b| size(a).total_cmp(&size(b)));
    let mut peaks: Vec<_> = runs.filter_map(peak).collect();
    while peaks.len() > count {
        let last = peaks.len() - 1;
        peaks.remove(if size(peaks[0]) < size(peaks[last]) { 0 } else { last });
    }
    peaks
}

#[test]
fn the_best_line_for_a_parabola_is_chebyshevs() {
    let samples = sample(&(0.0..1.0), |x| (x.clone().square(), real(1)));
    let (line, worst) = fit(&samples, &[53, 53]);
    for (found, expected) in [(&line[0], -0.125), (&line[1], 1.0), (&worst, 0.125)] {
        assert!((found.to_f64() - expected).abs() < 1e-4, "{found} is not {expected}");
    }
}
