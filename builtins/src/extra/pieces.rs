//! Functions from a table of polynomials: one up to 1/2, and then eight for each octave.
//!
//! A row has a centre `c`, and the coefficients in `d = x - c`, of which the lowest three have two
//! words. Near a zero of the function the centre is that zero, so the relative error stays small.

use gentype::{DoubleWord, Float, Int, Mask, Table};

/// The value, normalized, at an `x >= 0` that the table covers.
pub fn piecewise<F: Float>(table: Table, x: F) -> DoubleWord<F> {
    const WIDE_COLUMNS: [usize; 3] = [5, 3, 1];
    let eighths = (x.to_bits() - F::from(0.5).to_bits()).shr_unsigned(F::MANTISSA_BITS - 3);
    let row = table.row::<F>(x.lt(0.5).select(F::int(0), eighths + 1));

    // Exact, as the centre is 0 or within a factor 2.
    let d = x - row(0);
    let narrow = (WIDE_COLUMNS[0] + 2..table.width::<F>()).rev().map(row);
    let rest = narrow.reduce(|sum, coefficient| sum.fma(d, coefficient)).expect("a row has more");
    let step = |sum: DoubleWord<F>, at: usize| sum * d + DoubleWord::new(row(at), row(at + 1));
    let DoubleWord { hi, lo } = WIDE_COLUMNS.into_iter().fold(rest.into(), step);
    DoubleWord::sum(hi, lo)
}
