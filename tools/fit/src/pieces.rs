//! Functions as a table of polynomials, in the layout that `builtins/src/extra/pieces.rs` reads.

use std::ops::Range;

use rug::Float;

use crate::remez::{interpolate, real};
use crate::source::{Source, split};

/// The terms of each polynomial, for float and for double.
const TERMS: [usize; 2] = [7, 12];
/// How many of them have two words.
const WIDE: usize = 2;

impl Source {
    /// One piece up to 1/2, and then eight for each octave, up to each format's limit.
    pub fn pieces(
        &mut self,
        name: &str,
        doc: &str,
        limits: [f64; 2],
        function: impl Fn(Float) -> Float,
    ) {
        let start = |index: i32| f64::from(8 + index % 8) / 16.0 * 2.0_f64.powi(index / 8);
        self.table(name, doc, |format| {
            let octaves = (0..).map(|index| start(index)..start(index + 1));
            let pieces = [0.0..0.5]
                .into_iter()
                .chain(octaves.take_while(|piece| piece.start < limits[format]));
            pieces.map(|piece| row(&piece, format, (TERMS[format], WIDE), &function)).collect()
        });
    }

    /// For the exact tier's doubles: sixteen pieces for each octave of `x + 1`, up to a `limit`.
    pub fn fine_pieces(&mut self, name: &str, doc: &str, limit: f64, function: fn(Float) -> Float) {
        let start = |index: i32| f64::from(16 + index % 16) / 16.0 * 2.0_f64.powi(index / 16) - 1.0;
        self.table(name, doc, |format| {
            let pieces = (0..).map(|index| start(index)..start(index + 1));
            let pieces = pieces.take_while(|piece| format == 1 && piece.start < limit);
            pieces.map(|piece| row(&piece, format, (13, 4), &function)).collect()
        });
    }
}

/// A centre `c`, `f(c)`, and so many `terms` of `(f(c + d) - f(c)) / d`, the lowest `wide` in two words.
fn row(
    piece: &Range<f64>,
    format: usize,
    (terms, wide): (usize, usize),
    function: &impl Fn(Float) -> Float,
) -> Vec<(Float, usize)> {
    let centre =
        split(centre(piece, function), format).next().expect("it has a first word").to_f64();
    let value = function(real(centre));
    let slope = |d: &Float| (function(real(d + centre)) - &value) / d;
    let coefficients = interpolate(&(piece.start - centre..piece.end - centre), terms, slope);
    let sized =
        coefficients.into_iter().enumerate().map(|(term, c)| (c, 1 + usize::from(term < wide)));
    [(real(centre), 1), (value.clone(), 2)].into_iter().chain(sized).collect()
}

/// A zero in or near the piece, around which the relative error then stays small; else the middle.
fn centre(piece: &Range<f64>, function: &impl Fn(Float) -> Float) -> Float {
    let margin = (piece.end - piece.start) / 4.0;
    let is_negative = |x: &Float| function(x.clone()) < 0;
    let (mut low, mut high) = (real(piece.start - margin), real(piece.end + margin));
    if piece.start == 0.0 {
        return real(0);
    }
    let side = is_negative(&low);
    if side != is_negative(&high) {
        for _ in 0..64 {
            let middle = real(&low + &high) / 2;
            (low, high) = if is_negative(&middle) == side { (middle, high) } else { (low, middle) };
        }
    }
    (low + high) / 2
}
