//! Where a work-item is.

use gentype::record::routine::{Size, Word, ask};
use gentype::record::{AsOperand, Formal, Query};
use gentype::{Int, Mask, Value};

use super::{Library, Named, UINT};

/// What a function gives along an axis.
type Along = fn(usize) -> Size;
/// What one without an axis gives.
pub type Count = fn() -> Size;

pub fn declare(library: &mut Library) {
    // With what each gives for an axis that does not exist.
    let by_axis: [(&str, i64, Along); 8] = [
        ("get_global_id", 0, |axis| from_origin(axis) + ask(Query::GlobalOffset(axis))),
        ("get_global_offset", 0, |axis| ask(Query::GlobalOffset(axis))),
        ("get_group_id", 0, |axis| ask(Query::GroupId(axis))),
        ("get_local_id", 0, |axis| ask(Query::LocalId(axis))),
        ("get_enqueued_local_size", 1, |axis| ask(Query::EnqueuedSize(axis))),
        ("get_global_size", 1, |axis| ask(Query::GlobalSize(axis))),
        ("get_local_size", 1, |axis| ask(Query::LocalSize(axis))),
        ("get_num_groups", 1, |axis| ask(Query::GroupCount(axis))),
    ];
    for (name, beyond, along) in by_axis {
        library.add(Formal::Size, name, &[UINT], move |given| {
            let pick =
                |other, axis| given.get::<Word>(0).eq(axis as i64).select(along(axis), other);
            [(0..3).fold(Size::from(beyond), pick).operand()].into()
        });
    }
    library.add(Formal::Size, "get_local_linear_id", &[], |_| [local_index().operand()].into());
    library.add(Formal::Size, "get_global_linear_id", &[], |_| {
        [linear(from_origin, Query::GlobalSize).operand()].into()
    });

    let counts: [Named<Count>; 7] = [
        ("get_work_dim", || ask(Query::Dimensions)),
        ("get_sub_group_id", sub_group_index),
        ("get_sub_group_local_id", || ask(Query::Lane)),
        ("get_sub_group_size", sub_group_size),
        ("get_max_sub_group_size", max_sub_group_size),
        ("get_num_sub_groups", sub_group_count),
        ("get_enqueued_num_sub_groups", || in_waves(volume(Query::EnqueuedSize) - 1) + 1),
    ];
    for (name, count) in counts {
        library.function(name, &[], move |_| count().convert::<Word>());
    }
}

/// The global id without the offset.
fn from_origin(axis: usize) -> Size {
    ask(Query::GroupId(axis)) * ask(Query::EnqueuedSize(axis)) + ask(Query::LocalId(axis))
}

/// The number of a place in a box, counted along the first axis first.
pub fn linear(place: impl Fn(usize) -> Size, size: fn(usize) -> Query) -> Size {
    (place(2) * ask(size(1)) + place(1)) * ask(size(0)) + place(0)
}

pub fn volume(size: fn(usize) -> Query) -> Size {
    ask(size(0)) * ask(size(1)) * ask(size(2))
}

pub fn local_index() -> Size {
    linear(|axis| ask(Query::LocalId(axis)), Query::LocalSize)
}

/// GPUs fill their sub-groups in the order of [`local_index`].
pub fn sub_group_index() -> Size {
    in_waves(local_index())
}

pub fn sub_group_count() -> Size {
    in_waves(volume(Query::LocalSize) - 1) + 1
}

/// A small work-group does not fill a wave.
pub fn max_sub_group_size() -> Size {
    ask(Query::WaveSize).at_most(volume(Query::EnqueuedSize))
}

/// The last one may not be whole.
pub fn sub_group_size() -> Size {
    let wave = ask(Query::WaveSize);
    (volume(Query::LocalSize) - sub_group_index() * wave).at_most(wave)
}

fn in_waves(items: Size) -> Size {
    items >> ask(Query::WaveSize).zeros_below()
}
