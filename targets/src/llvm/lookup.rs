//! Reading a column of a table, at a row of its own for each lane.

use gentype::record::{Operand, Type};
use gentype::{Rows, Table};

use super::Step;
use super::syntax::{Typed, list, table_types, type_name};
use super::writer::Writer;
use crate::Module;

/// The bytes within which a CPU's shuffles are cheap.
const SPAN: usize = 16;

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
            return self.lane_wise((&[at], index.ty()), rows.scalar, |writer, row| {
                writer.words(rows, &row[0], column, 1)
            });
        }

        // Each lane loads the span around the column. LLVM shares those loads among the columns.
        let mut parts =
            Vec::from_iter((0..words).flat_map(|part| (part..lanes).step_by(words)).map(|lane| {
                let row = self.lane(&at, index.ty(), lane as u32);
                self.words(rows, &row, first, words)
            }));
        for level in 1..=(lanes / words).ilog2() {
            parts = self.merged(rows, &parts, &Vec::from_iter(0..words << level));
        }
        // Then each step keeps the even or the odd words of two vectors, span by span.
        for bit in 0..words.ilog2() {
            let source = |lane: usize| {
                let (start, place) =
                    (lane / words * words, 2 * (lane % words) + (column >> bit & 1));
                start + place % words + place / words * lanes
            };
            parts = self.merged(rows, &parts, &Vec::from_iter((0..lanes).map(source)));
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
            let lanes = Vec::from_iter((first..first + count).map(|lane| lane % ty.lanes));
            let part = self.shuffle(&self.operand(x), ty, &lanes);
            let computed = compute(self, part);
            self.cast_to("bitcast", computed, Type::new(ty.scalar, count))
        }));
        self.gather(ty, |writer, lane| {
            writer.lane(&parts[(lane / count) as usize], Type::new(ty.scalar, count), lane % count)
        })
    }

    /// So many words of a `row`, from a `column` on.
    fn words(&mut self, rows: &Rows, row: &Typed, column: usize, count: usize) -> Typed {
        let ([entry, _, array], space) = (table_types(rows), self.machine.family.table_space());
        let table = format!("{} @{}", self.pointer(&array, space), Module::table_symbol(rows));
        let address =
            format!("getelementptr inbounds {array}, {table}, i32 0, {row}, i32 {column}");
        let (ty, bytes) = (type_name(Type::new(rows.scalar, count as u32)), rows.scalar.bytes());
        let pointer = self.value(self.pointer(&entry, space), address);
        let pointer = self.cast("bitcast", pointer, &self.pointer(&ty, space));
        self.value(&ty, format!("load {ty}, {pointer}, align {bytes}"))
    }

    /// These `lanes` of each pair of `vectors`.
    fn merged(&mut self, rows: &Rows, vectors: &[Typed], lanes: &[usize]) -> Vec<Typed> {
        let (count, mask) = (lanes.len(), list(lanes.iter().map(|lane| format!("i32 {lane}"))));
        let ty = type_name(Type::new(rows.scalar, count as u32));
        let shuffle = |pair: &[Typed]| {
            self.value(
                &ty,
                format!("shufflevector {}, {}, <{count} x i32> <{mask}>", pair[0], pair[1]),
            )
        };
        vectors.chunks(2).map(shuffle).collect()
    }
}
