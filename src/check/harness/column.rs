//! Arrays of arguments and results, and which arguments each result comes from.

use gentype::{Lanes, Shape};

use super::BLOCK;
use crate::{Overload, Scalar};

/// An array of one type, laid out as a kernel sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// The type of the elements.
    pub scalar: Scalar,
    /// The elements, little-endian.
    pub bytes: Vec<u8>,
}

impl Column {
    /// These bit patterns, then zeros up to a multiple of [`BLOCK`].
    pub fn new(scalar: Scalar, values: impl IntoIterator<Item = u64>) -> Self {
        let mut bytes = Vec::new();
        for bits in values {
            bytes.extend(&bits.to_le_bytes()[..scalar.bytes()]);
        }
        bytes.resize(bytes.len().next_multiple_of(BLOCK * scalar.bytes()), 0);
        Self { scalar, bytes }
    }

    /// The number of elements.
    pub fn count(&self) -> usize {
        self.bytes.len() / self.scalar.bytes()
    }

    /// The bit pattern of an element.
    pub fn get(&self, index: usize) -> u64 {
        let bytes = &self.bytes[index * self.scalar.bytes()..][..self.scalar.bytes()];
        bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }
}

/// What one element of the results comes from.
#[derive(Clone, Debug)]
pub struct Call {
    /// Each input's element of the same index, or all of its vector if the body sees that.
    pub arguments: Vec<Vec<u64>>,
    /// The element's lane in the result.
    pub position: usize,
}

impl Call {
    /// That of element `index`.
    pub fn at(overload: &Overload, inputs: &[Column], index: usize) -> Self {
        let argument = |(column, input): (&Column, &gentype::Parameter)| {
            let width = match input.shape {
                Shape::Whole => overload.lanes,
                Shape::Table => overload.table_lanes,
                _ => 1,
            } as usize;
            (index - index % width..).take(width).map(|index| column.get(index)).collect()
        };
        let arguments = inputs.iter().zip(overload.builtin.inputs).map(argument).collect();
        Self { arguments, position: index % overload.result().lanes as usize }
    }

    /// The lane of each argument that is at the result's place.
    pub fn own(&self) -> impl Iterator<Item = u64> {
        self.arguments.iter().map(|lanes| lanes[self.position % lanes.len()])
    }

    /// The results, from the native instance.
    pub fn natively(&self, overload: &Overload) -> [u64; 2] {
        let arguments = self.arguments.iter().map(|lanes| Lanes::new(lanes, self.position));
        let (result, output) = (overload.variant.native)(&arguments.collect::<Vec<_>>());
        let all_bits = overload.variant.results[0] == Scalar::Bool && overload.lanes > 1;
        [if all_bits { result.wrapping_neg() } else { result }, output.unwrap_or_default()]
    }
}

/// The element types of an overload's result, and of what goes through its pointer.
pub fn result_types(overload: &Overload) -> impl Iterator<Item = Scalar> + use<> {
    [overload.result()].into_iter().chain(overload.output().map(|(ty, _)| ty)).map(|ty| ty.scalar)
}

/// Whether two overloads of one builtin and element type give the same columns of results.
pub fn agree(a: &Overload, b: &Overload) -> bool {
    match a.variant.results[0] {
        _ if !a.builtin.is_lane_wise() => (a.lanes, a.table_lanes) == (b.lanes, b.table_lanes),
        Scalar::Bool => (a.lanes == 1) == (b.lanes == 1),
        _ => true,
    }
}

/// What [`Harness::run`](super::Harness::run) gives, from the native instance.
pub fn natively(overload: &Overload, inputs: &[Column]) -> Vec<Column> {
    let row = |index| Call::at(overload, inputs, index).natively(overload);
    let rows: Vec<_> = (0..inputs[0].count()).map(row).collect();
    let column = |(index, scalar)| Column::new(scalar, rows.iter().map(|row| row[index as usize]));
    (0_u8..).zip(result_types(overload)).map(column).collect()
}
