//! Functions from a table of polynomials: one up to 1/2, and then eight for each octave.
//!
//! A row has a centre `c`, and the coefficients in `d = x - c`, of which the lowest three have two
//! words. Near a zero of the function the centre is that zero, so the relative error stays small.

use gentype::{DoubleWord, Float, Instance, Int, Mask, Table};

/// The value, normalized, at an `x >= 0` that the table covers.
pub fn piecewise<F: Float>(table: Table, x: F) -> DoubleWord<F> {
    let eighths = (x.to_bits() - F::from(0.5).to_bits()).shr_unsigned(F::MANTISSA_BITS - 3);
    let DoubleWord { hi, lo } = in_row(table, x.lt(0.5).select(F::int(0), eighths + 1), 3, x);
    DoubleWord::sum(hi, lo)
}

/// The value at `x` of the polynomial in a row, of which so many `wide` coefficients have two words.
#[inline(always)]
pub fn in_row<F: Float>(table: Table, index: F::Int, wide: usize, x: F) -> DoubleWord<F> {
    F::Instance::step(
        #[inline(always)]
        move || {
            let (row, last) = (table.row::<F>(index), table.width::<F>() - 1);
            // Exact, as the centre is 0 or within a factor 2.
            let (d, mut rest) = (x - row(0), row(last));
            for column in (2 * wide + 1..last).rev() {
                rest = rest.fma(d, row(column));
            }
            let mut sum = DoubleWord::from(rest);
            for term in (0..wide).rev() {
                sum = sum * d + DoubleWord::new(row(2 * term + 1), row(2 * term + 2));
            }
            sum
        },
    )
}
