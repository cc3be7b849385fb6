//! Tables in constant memory. Gathers are slow: they pay only in place of much arithmetic.

use crate::{Float, Instance, Int, Mask, PerFormat, Scalar, Value};

/// Rows of words of the format's size.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    /// What the compiled library calls it.
    pub name: &'static str,
    /// The bits of each word. The rows of one format are equally long.
    pub entries: PerFormat<&'static [&'static [u64]]>,
}

/// A [`Table`] for one format.
#[derive(Clone, Copy, Debug)]
pub struct Rows {
    /// Unique among the tables of one format.
    pub name: &'static str,
    /// The integer type of a word, and of an index.
    pub scalar: Scalar,
    /// The bits of each word.
    pub entries: &'static [&'static [u64]],
}

impl Table {
    /// The words of the row at `index`, or of the last one if `index` is out of range.
    #[inline]
    pub fn words<F: Float>(self, index: F::Int) -> impl Fn(usize) -> F::Int + Copy {
        let rows = Rows { name: self.name, scalar: F::Int::TYPE, entries: self.entries.of::<F>() };
        let last = rows.entries.len() as i64 - 1;
        let index = index.lt_unsigned(last).select(index, last);
        move |column| F::Int::from_raw(F::Instance::lookup(rows, index.raw(), column))
    }

    /// The same, as floats.
    #[inline]
    pub fn row<F: Float>(self, index: F::Int) -> impl Fn(usize) -> F + Copy {
        let words = self.words::<F>(index);
        move |column| F::from_bits(words(column))
    }

    /// The length of a row.
    pub fn width<F: Float>(self) -> usize {
        self.entries.of::<F>()[0].len()
    }
}
