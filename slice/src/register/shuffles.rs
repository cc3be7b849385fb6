//! Reading tables on x86-64, whose gathers are slower than loads and shuffles.

use gentype::Table;

use super::{Register, Word, gather};

/// The bytes within which shuffles are cheap.
const SPAN: usize = 16;

pub trait Shuffles: Register {
    /// In each span, the even words of `a` there and then those of `b`.
    fn evens(a: Self, b: Self) -> Self;
    /// In each span, the odd words of `a` there and then those of `b`.
    fn odds(a: Self, b: Self) -> Self;
    /// For each lane, the one of the `words` that it names.
    fn permute(words: [u64; Table::SHORT], index: Self) -> Self;
    /// The register whose spans are at `start(0)`, `start(1)` and so on.
    unsafe fn load_spans(start: impl Fn(usize) -> *const u8) -> Self;
}

/// [`Register::look_up`].
#[inline(always)]
pub unsafe fn look_up<V: Shuffles, E: Word, const N: usize>(
    table: &[[E; N]],
    rows: V,
    column: usize,
) -> V {
    if table.len() == Table::SHORT {
        let mut words = [0; Table::SHORT];
        for at in 0..Table::SHORT {
            words[at] = table[at][column].into();
        }
        return V::permute(words, rows);
    }
    let words = SPAN / size_of::<E>();
    let first = column / words * words;
    // SAFETY: the caller has confined the rows, and a span that is loaded is within its row.
    unsafe {
        if E::IS_WIDE != V::Word::IS_WIDE || first + words > N {
            return gather(table, rows, column);
        }
        // Each lane loads the span around the column. LLVM shares those loads among the columns.
        let mut parts = [rows; 4];
        for (part, spans) in parts[..words].iter_mut().enumerate() {
            let row = |span| table.get_unchecked(rows.lane(span * words + part) as usize);
            *spans = V::load_spans(|span| row(span)[first..].as_ptr().cast());
        }
        for bit in 0..words.ilog2() {
            for part in 0..words >> (bit + 1) {
                let (a, b) = (parts[2 * part], parts[2 * part + 1]);
                parts[part] = if column >> bit & 1 == 0 { V::evens(a, b) } else { V::odds(a, b) };
            }
        }
        parts[0]
    }
}
