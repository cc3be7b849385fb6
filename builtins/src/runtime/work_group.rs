//! The work-group collectives: each sub-group by itself, and then their totals through local memory.

use std::format;

use gentype::record::routine::{Arguments, Cell, Datum, Size, perform, truth, when, while_loop};
use gentype::record::{Base, Effect, Formal, Pointer, Query};
use gentype::{Mask, Value, f16};

use super::fold::{Fold, Foldable, LOGICAL};
use super::wave::{Team, lane};
use super::work_item::{linear, local_index, sub_group_count, sub_group_index};
use super::{INT, Library, Named, for_each_type};

type Collective<V> = fn(Fold<V>, V) -> V;

pub fn declare(library: &mut Library) {
    for_each_type!(of_type(library) for i32, u32, i64, u64, f16, f32, f64);
    for fold in LOGICAL {
        of_fold(library, fold, |value| truth(value.ne(0)));
    }
    for (name, fold) in [("work_group_all", LOGICAL[0]), ("work_group_any", LOGICAL[1])] {
        library.function(name, &[INT], move |given| {
            reduce(fold, truth(given.get::<Cell<i32>>(0).ne(0)))
        });
    }
}

fn of_type<V: Foldable>(library: &mut Library) {
    let value = Formal::scalar(V::TYPE);
    for &fold in V::FOLDS {
        of_fold(library, fold, |value| value);
    }
    for axes in 1..=3 {
        let parameters = [value, Formal::Size, Formal::Size, Formal::Size];
        library.function("work_group_broadcast", &parameters[..=axes], move |given: Arguments| {
            let place = |axis| if axis < axes { given.get(1 + axis) } else { Size::from(0) };
            let is_source = local_index().eq(linear(place, Query::LocalSize));
            when(is_source, || slot(0.into()).store(given.get::<V>(0)));
            between_barriers(|| slot(0.into()).load::<V>())
        });
    }
}

/// `prepare` is applied to each work-item's value first.
fn of_fold<V: Foldable>(library: &mut Library, fold: Fold<V>, prepare: fn(V) -> V) {
    let kinds: [Named<Collective<V>>; 3] = [
        ("reduce", reduce),
        ("scan_inclusive", |fold, value| scan(fold, value, |inclusive| inclusive)),
        ("scan_exclusive", |fold, value| {
            scan(fold, value, |inclusive| Team::whole().exclusive(fold, inclusive))
        }),
    ];
    for (kind, run) in kinds {
        let (name, value) = (format!("work_group_{kind}_{}", fold.name), Formal::scalar(V::TYPE));
        library.function(name, &[value], move |given| run(fold, prepare(given.get(0))));
    }
}

fn slot(sub_group: Size) -> Pointer {
    Pointer::from(Base::Scratch).plus(sub_group * 8)
}

/// Reads what all have written. The second barrier keeps the next collective from overwriting it.
fn between_barriers<V>(read: impl FnOnce() -> V) -> V {
    perform(Effect::Barrier);
    let value = read();
    perform(Effect::Barrier);
    value
}

/// The fold of the first `count` sub-groups, given each one's `inclusive` scan.
fn of_sub_groups<V: Datum>(fold: Fold<V>, inclusive: V, count: Size) -> V {
    when(lane().eq(Team::whole().last()), || slot(sub_group_index()).store(inclusive));
    between_barriers(|| {
        let add = |(sum, index): (V, Size)| ((fold.combine)(sum, slot(index).load()), index + 1);
        while_loop((slot(0.into()).load(), Size::from(1)), |(_, index)| index.lt(count), add).0
    })
}

fn reduce<V: Datum>(fold: Fold<V>, value: V) -> V {
    of_sub_groups(fold, Team::whole().inclusive(fold, value), sub_group_count())
}

/// `within` gives the part of the result from the own sub-group, from its inclusive scan.
fn scan<V: Datum>(fold: Fold<V>, value: V, within: impl FnOnce(V) -> V) -> V {
    let inclusive = Team::whole().inclusive(fold, value);
    let (own, before) = (within(inclusive), of_sub_groups(fold, inclusive, sub_group_index()));
    sub_group_index().eq(0).select(own, (fold.combine)(before, own))
}
