//! Reading a column of a table, at a row of its own for each lane.

use gentype::record::Operand;
use gentype::{Rows, Table};

use super::operation::Step;
use super::syntax::Typed;
use super::ty::Ty;
use super::writer::Writer;
use crate::module::Module;

/// The bytes within which a CPU's shuffles are cheap.
const SPAN: usize = 16;

/// The types of a row of a table, and of the whole.
pub fn row_and_table(rows: &Rows) -> (Ty, Ty) {
    let row = Ty::from(rows.scalar).array(rows.entries[0].len());
    (row.clone(), row.array(rows.entries.len()))
}

impl Writer<'_, '_> {
    pub(super) fn lookup(&mut self, rows: &Rows, index: Operand, column: usize) -> Typed {
        if rows.entries.len() == Table::SHORT && index.ty().lanes > 1 {
            let words = Vec::from_iter(rows.entries.iter().map(|row| row[column]));
            if let Some(found) = self.spelled(Step::Permute(&words, index)) {
                return found;
            }
        }
        let (lanes, words) = (index.ty().lanes as usize, SPAN / rows.scalar.bytes());
        let (first, at) = (column / words * words, self.operand(index));
        let has_span = first + words <= rows.entries[0].len() && lanes.is_multiple_of(words);
        if !(has_span && self.machine.family.is_cpu()) {
            return self.lane_wise(&[at], |writer, row| writer.words(rows, &row[0], column, 1));
        }

        // Each lane loads the span around the column. LLVM shares those loads among the columns.
        let mut parts =
            Vec::from_iter((0..words).flat_map(|part| (part..lanes).step_by(words)).map(|lane| {
                let row = self.lane(&at, lane as u32);
                self.words(rows, &row, first, words)
            }));
        for level in 1..=(lanes / words).ilog2() {
            parts = self.merged(&parts, 0..words << level);
        }
        // Then each step keeps the even or the odd words of two vectors, span by span.
        for bit in 0..words.ilog2() {
            let source = |lane: usize| {
                let (start, place) =
                    (lane / words * words, 2 * (lane % words) + (column >> bit & 1));
                start + place % words + place / words * lanes
            };
            parts = self.merged(&parts, (0..lanes).map(source));
        }
        parts.remove(0)
    }

    /// `compute` on each `count` lanes of `x`, which repeats if it has fewer.
    pub fn in_parts(
        &mut self,
        x: Operand,
        count: u32,
        mut compute: impl FnMut(&mut Self, Typed) -> Typed,
    ) -> Typed {
        let ty = x.ty();
        let parts = Vec::from_iter((0..ty.lanes).step_by(count as usize).map(|first| {
            let part =
                self.shuffle(&self.operand(x), (first..first + count).map(|at| at % ty.lanes));
            let computed = compute(self, part);
            self.cast("bitcast", computed, Ty::from(ty.scalar).times(count))
        }));
        self.gather(ty.lanes, |writer, at| writer.lane(&parts[(at / count) as usize], at % count))
    }

    /// So many words of a `row`, from a `column` on.
    fn words(&mut self, rows: &Rows, row: &Typed, column: usize, count: usize) -> Typed {
        let ((_, array), space) = (row_and_table(rows), self.machine.family.table_space());
        let table = format!("{} @{}", self.pointer(&array, space), Module::table_symbol(rows));
        let address =
            format!("getelementptr inbounds {array}, {table}, i32 0, {row}, i32 {column}");
        let (ty, bytes) = (Ty::from(rows.scalar).times(count as u32), rows.scalar.bytes());
        let pointer = self.value(self.pointer(rows.scalar, space), address);
        let pointer = self.cast("bitcast", pointer, self.pointer(&ty, space));
        self.value(&ty, format!("load {ty}, {pointer}, align {bytes}"))
    }

    /// These `lanes` of each pair of `vectors`.
    fn merged(&mut self, vectors: &[Typed], lanes: impl Iterator<Item = usize>) -> Vec<Typed> {
        let lanes = Vec::from_iter(lanes.map(|lane| lane as u32));
        vectors.chunks(2).map(|pair| self.merge([&pair[0], &pair[1]], &lanes)).collect()
    }
}
