//! Copies between global and local memory. The work-items share the work at once, and waiting
//! for it is a barrier.

use std::vec::Vec;

use gentype::record::AddressSpace::{Generic, Global, Local, Private};
use gentype::record::routine::{Arguments, Size, perform, while_loop};
use gentype::record::{Effect, Formal, Pointee, Query, Type};
use gentype::{Scalar, Value, WIDTHS};

use super::work_item::{local_index, volume};
use super::{INT, Library};

pub fn declare(library: &mut Library) {
    for ty in Scalar::NUMBERS.iter().flat_map(|&scalar| WIDTHS.map(|n| Type::new(scalar, n))) {
        let pointer = |qualifier, space| Formal::pointer(qualifier, space, Pointee::Value(ty));
        for (to, from) in [(Local, Global), (Global, Local)] {
            let [target, source] = [pointer("", to), pointer("const", from)];
            let (size, event) = (Formal::Size, Formal::Event);
            library.add(
                event,
                "async_work_group_copy",
                &[target, source, size, event],
                move |given| {
                    copy(ty, given, [1.into(); 2]);
                    Vec::new()
                },
            );
            let parameters = [target, source, size, size, event];
            library.add(event, "async_work_group_strided_copy", &parameters, move |given| {
                // The stride is that of the global side.
                let stride = |space| if space == Global { given.get(3) } else { 1.into() };
                copy(ty, given, [to, from].map(stride));
                Vec::new()
            });
        }
        // A hint, and a GPU hides latency by running other work-items.
        library.procedure("prefetch", &[pointer("const", Global), Formal::Size], |_| ());
    }
    for space in [Private, Generic] {
        let events = Formal::pointer("", space, Pointee::Event);
        library.procedure("wait_group_events", &[INT, events], |_| perform(Effect::Barrier));
    }
}

fn copy(ty: Type, given: Arguments, strides: [Size; 2]) {
    let bytes = ty.scalar.bytes() as i64 * i64::from(ty.lanes.next_power_of_two());
    let step = |index: Size| {
        let [to, from] = [0, 1].map(|side| given.pointer(side).plus(index * strides[side] * bytes));
        to.copy_from(from, ty);
        index + volume(Query::LocalSize)
    };
    while_loop(local_index(), |index| index.lt(given.get::<Size>(2)), step);
}
