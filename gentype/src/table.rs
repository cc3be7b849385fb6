//! Tables in constant memory. Gathers are slow: a long table pays only in place of much arithmetic.

use crate::{Ability, Float, Instance, Int, Mask, PerFormat, Scalar, Value};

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
    /// The rows of a table that a CPU keeps in registers, and reads by permuting them.
    pub const SHORT: usize = 8;

    /// The words of the row at `index`, or of the last one if `index` is out of range.
    #[inline(always)]
    pub fn words<F: Float>(self, index: F::Int) -> impl Fn(usize) -> F::Int + Copy {
        let rows = Rows { name: self.name, scalar: F::Int::TYPE, entries: self.entries.of::<F>() };
        let last = rows.entries.len() as i64 - 1;
        let index = index.lt_unsigned(last).select(index, last);
        move |column| F::Int::from_raw(F::Instance::lookup(rows, index.raw(), column))
    }

    /// The same, as floats.
    #[inline(always)]
    pub fn row<F: Float>(self, index: F::Int) -> impl Fn(usize) -> F + Copy {
        let words = self.words::<F>(index);
        move |column| F::from_bits(words(column))
    }

    /// The row at `index` modulo [`SHORT`](Self::SHORT), of a table that has so many.
    #[inline(always)]
    pub fn short_row<F: Float>(self, index: F::Int) -> impl Fn(usize) -> F + Copy {
        #[inline(always)]
        move |column| {
            F::Instance::step(
                #[inline(always)]
                move || {
                    if F::can(Ability::Branches) || F::can(Ability::ScalarLanes) {
                        return self.row(index & (Self::SHORT as i64 - 1))(column);
                    }
                    // A compiler may yet vectorize this code, and would make a gather of a load.
                    let word = |row: usize| F::int(self.entries.of::<F>()[row][column] as i64);
                    let by_bit = |bit: i64, clear, set| {
                        (index << (F::BITS - 1 - bit)).lt(0).select(set, clear)
                    };
                    let pair = |row: usize| by_bit(0, word(row), word(row + 1));
                    let half = |row: usize| by_bit(1, pair(row), pair(row + 2));
                    F::from_bits(by_bit(2, half(0), half(4)))
                },
            )
        }
    }

    /// The length of a row.
    pub fn width<F: Float>(self) -> usize {
        self.entries.of::<F>()[0].len()
    }
}
