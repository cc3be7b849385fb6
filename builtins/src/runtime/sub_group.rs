//! The sub-group functions, with Khronos's extensions of them.

use std::format;
use std::vec::Vec;

use gentype::record::routine::{Arguments, Cell, Flag, Size, Word, choose, truth, while_loop};
use gentype::record::{AsOperand, Formal, Operand, Type};
use gentype::{Int, Mask, Scalar, Value, WIDTHS};

use super::fold::{Fold, Foldable, LOGICAL};
use super::wave::{Team, highest, lane, lanes_before};
use super::work_item::{Count, max_sub_group_size, sub_group_size};
use super::{INT, Library, Named, UINT, for_each_type};

/// A bit for each of up to 128 lanes.
const BALLOT: Formal = Formal::Value(Type::new(Scalar::UInt, 4));

type Gather = fn() -> Team;
type Scan<V> = fn(Team, Fold<V>, V) -> V;
type Source = fn(Arguments) -> Size;
type OfMask = fn(Size) -> Size;

pub fn declare(library: &mut Library) {
    for_each_type!(of_type(library) for numbers);
    for fold in LOGICAL {
        of_active_lanes(library, fold, |value| truth(value.ne(0)));
    }
    for (stem, team) in
        [("sub_group", Team::whole as Gather), ("sub_group_non_uniform", Team::active)]
    {
        let any = move |flag| team().ballot(flag).ne(0);
        library.function(format!("{stem}_any"), &[INT], move |given| truth(any(predicate(given))));
        library
            .function(format!("{stem}_all"), &[INT], move |given| truth(!any(!predicate(given))));
    }
    library.function("sub_group_elect", &[], |_| truth(lane().eq(Team::active().first())));
    ballots(library);
}

fn predicate(given: Arguments) -> Flag {
    given.get::<Cell<i32>>(0).ne(0)
}

/// The `uint` at `index`.
fn number(given: Arguments, index: usize) -> Size {
    given.get::<Word>(index).convert()
}

/// The lane `delta` further on, modulo the maximum size of a sub-group.
fn rotated(delta: Cell<i32>) -> Size {
    // Whole turns make the sum positive.
    let size = max_sub_group_size();
    let turns = size << (Word::BITS - 1);
    let sum = lane() + delta.convert::<Size>() + turns;
    // Only a work-group smaller than a wave has a size that is no power of two. A division would
    // become a `freeze`, which LLVM 15 cannot translate to SPIR-V.
    let subtract =
        |(rest, turns): (Size, Size)| (rest.lt(turns).select(rest, rest - turns), turns >> 1);
    let remainder = || while_loop((sum, turns), |(rest, _)| rest.ge(size), subtract).0;
    choose((size & (size - 1)).ne(0), remainder, sum & (size - 1))
}

fn of_type<V: Foldable>(library: &mut Library) {
    for (index, &fold) in V::FOLDS.iter().enumerate() {
        of_active_lanes(library, fold, |value| value);
        if index < 3 {
            scans(library, ("sub_group", Team::whole), fold, |value| value);
        }
    }
    for (name, team) in
        [("broadcast", Team::whole as Gather), ("non_uniform_broadcast", Team::active)]
    {
        for ty in WIDTHS.map(|lanes| Formal::Value(Type::new(V::TYPE, lanes))) {
            library.add(ty, format!("sub_group_{name}"), &[ty, UINT], move |given| {
                let team = team();
                given
                    .lanes::<V>(0)
                    .into_iter()
                    .map(|x| team.fetch(x, number(given, 1)).operand())
                    .collect()
            });
        }
    }

    // With the lane that each takes its value from.
    let moves: [(&str, &[Formal], Source); 7] = [
        ("broadcast_first", &[], |_| Team::active().first()),
        ("shuffle", &[UINT], |given| number(given, 1)),
        ("shuffle_xor", &[UINT], |given| lane() ^ number(given, 1)),
        ("shuffle_up", &[UINT], |given| lane() - number(given, 1)),
        ("shuffle_down", &[UINT], |given| lane() + number(given, 1)),
        ("rotate", &[INT], |given| rotated(given.get(1))),
        ("clustered_rotate", &[INT, UINT], |given| {
            let size = number(given, 2);
            (lane() & -size) | ((lane() + number(given, 1)) & (size - 1))
        }),
    ];
    let value = Formal::scalar(V::TYPE);
    for (name, others, source) in moves {
        library.function(format!("sub_group_{name}"), &[&[value], others].concat(), move |given| {
            Team::active().fetch(given.get::<V>(0), source(given))
        });
    }
    library.function("sub_group_non_uniform_all_equal", &[value], |given| {
        let (team, value) = (Team::active(), given.get::<V>(0));
        truth(team.ballot(value.ne(team.fetch(value, team.first()))).eq(0))
    });
}

/// `prepare` is applied to each lane's value first.
fn scans<V: Foldable>(
    library: &mut Library,
    (stem, team): (&str, Gather),
    fold: Fold<V>,
    prepare: fn(V) -> V,
) {
    let kinds: [Named<Scan<V>>; 3] = [
        ("reduce", Team::total),
        ("scan_inclusive", Team::inclusive),
        ("scan_exclusive", |team, fold, value| team.exclusive(fold, team.inclusive(fold, value))),
    ];
    for (kind, run) in kinds {
        let name = format!("{stem}_{kind}_{}", fold.name);
        let body = move |given: Arguments| run(team(), fold, prepare(given.get(0)));
        library.function(name, &[Formal::scalar(V::TYPE)], body);
    }
}

fn of_active_lanes<V: Foldable>(library: &mut Library, fold: Fold<V>, prepare: fn(V) -> V) {
    scans(library, ("sub_group_non_uniform", Team::active), fold, prepare);
    let name = format!("sub_group_clustered_reduce_{}", fold.name);
    library.function(name, &[Formal::scalar(V::TYPE), UINT], move |given| {
        Team::cluster(number(given, 1)).total(fold, prepare(given.get(0)))
    });
}

fn to_ballot(mask: Size) -> Vec<Operand> {
    [mask, mask >> 32, 0.into(), 0.into()].map(|word| word.convert::<Word>().operand()).into()
}

/// The bits of the first argument that stand for a lane.
fn from_ballot(given: Arguments) -> Size {
    let words = given.lanes::<Word>(0);
    let mask = words[0].convert::<Size>() | (words[1].convert::<Size>() << 32);
    mask & lanes_before(sub_group_size())
}

fn ballots(library: &mut Library) {
    library.add(BALLOT, "sub_group_ballot", &[INT], |given| {
        to_ballot(Team::active().ballot(predicate(given)))
    });
    let masks: [Named<Count>; 5] = [
        ("eq", || Size::from(1) << lane()),
        ("lt", || lanes_before(lane())),
        ("le", || lanes_before(lane() + 1)),
        ("gt", || lanes_before(max_sub_group_size()) & !lanes_before(lane() + 1)),
        ("ge", || lanes_before(max_sub_group_size()) & !lanes_before(lane())),
    ];
    for (relation, mask) in masks {
        library
            .add(BALLOT, format!("get_sub_group_{relation}_mask"), &[], move |_| to_ballot(mask()));
    }

    let counts: [Named<OfMask>; 5] = [
        ("bit_count", Size::ones),
        ("inclusive_scan", |mask| (mask & lanes_before(lane() + 1)).ones()),
        ("exclusive_scan", |mask| (mask & lanes_before(lane())).ones()),
        ("find_lsb", Size::zeros_below),
        ("find_msb", highest),
    ];
    for (name, count) in counts {
        let body = move |given: Arguments| count(from_ballot(given)).convert::<Word>();
        library.function(format!("sub_group_ballot_{name}"), &[BALLOT], body);
    }
    library.function("sub_group_inverse_ballot", &[BALLOT], |given| {
        truth((from_ballot(given) >> lane()).is_odd())
    });
    library.function("sub_group_ballot_bit_extract", &[BALLOT, UINT], |given| -> Cell<i32> {
        let (words, index) = (given.lanes::<Word>(0), given.get::<Word>(1));
        let pick = |word, at: usize| (index >> 5).eq(at as i64).select(words[at], word);
        truth(((0..4).fold(Word::from(0), pick) >> index).is_odd())
    });
}
