//! Exchanging and combining values among the lanes of a sub-group.

use gentype::record::routine::{Cell, Datum, Flag, Size, Word, ask, obtain, while_loop};
use gentype::record::{AsOperand, Effect, Query};
use gentype::{Int, Mask, Value};

use super::fold::Fold;
use super::work_item::sub_group_size;

/// Lanes that work together.
#[derive(Clone, Copy)]
pub struct Team {
    /// A bit for each lane that makes the call.
    present: Size,
    /// A bit for each of those whose values count for this lane; none if all of the sub-group's do.
    members: Option<Size>,
}

pub fn lane() -> Size {
    ask(Query::Lane)
}

/// A mask of the lanes before number `lane`, which may be the size of the mask.
pub fn lanes_before(lane: Size) -> Size {
    lane.lt(Size::BITS).select(!(Size::from(-1) << lane), -1)
}

/// The number of the highest set bit; all ones if there is none.
pub fn highest(mask: Size) -> Size {
    Size::from(Size::BITS - 1) - mask.zeros_above()
}

impl Team {
    /// The whole sub-group, all of which must make the call.
    pub fn whole() -> Self {
        Self { present: (-1).into(), members: None }
    }

    /// The lanes that are making the call.
    pub fn active() -> Self {
        let present = ask(Query::Active);
        Self { present, members: Some(present) }
    }

    /// Those of them in this lane's run of `size`, a power of two.
    pub fn cluster(size: Size) -> Self {
        let present = ask(Query::Active);
        Self { present, members: Some(present & (lanes_before(size) << (lane() & -size))) }
    }

    pub fn first(self) -> Size {
        self.members.map_or(0.into(), Size::zeros_below)
    }

    pub fn last(self) -> Size {
        self.members.map_or_else(|| sub_group_size() - 1, highest)
    }

    /// The member before this lane; all ones if there is none.
    fn previous(self) -> Size {
        self.members.map_or(lane() - 1, |members| highest(members & lanes_before(lane())))
    }

    /// A bit for each lane in which `flag` is true.
    pub fn ballot(self, flag: Flag) -> Size {
        obtain(Effect::Ballot([self.present.operand(), flag.operand()]))
    }

    /// The `value` of lane `source`, which counts modulo the size of a wave. It moves by words.
    pub fn fetch<V: Datum>(self, value: V, source: Size) -> V {
        let source = (source & (ask(Query::WaveSize) - 1)).convert::<Word>();
        let word = |bits: Size| {
            let operands =
                [self.present.operand(), bits.convert::<Word>().operand(), source.operand()];
            obtain::<Word>(Effect::Shuffle(operands)).convert::<Size>()
        };
        let bits = value.bitcast::<V::Int>().convert::<Size>();
        let fetched = if V::BITS > 32 { word(bits) | (word(bits >> 32) << 32) } else { word(bits) };
        fetched.convert::<V::Int>().bitcast()
    }

    /// The fold of the members' values up to this lane's own.
    ///
    /// Each lane holds the fold of a run of members, and the number of the member before that run.
    /// Joining that member's run doubles its own.
    pub fn inclusive<V: Datum>(self, fold: Fold<V>, value: V) -> V {
        let join = |(value, before, length): (V, Cell<i32>, Size)| {
            let source = before.convert();
            let further = match self.members {
                Some(_) => self.fetch(before, source),
                None => before - length.convert::<Cell<i32>>(),
            };
            let joined = (fold.combine)(self.fetch(value, source), value);
            let (value, before) = before.ge(0).select((joined, further), (value, before));
            (value, before, length << 1)
        };
        let start = (value, self.previous().convert(), Size::from(1));
        while_loop(start, |(_, _, length)| length.lt(ask(Query::WaveSize)), join).0
    }

    /// The fold of those before this lane's, from [`inclusive`](Self::inclusive).
    pub fn exclusive<V: Datum>(self, fold: Fold<V>, inclusive: V) -> V {
        let previous = self.previous();
        previous.eq(-1).select((fold.identity)(), self.fetch(inclusive, previous))
    }

    /// The fold of all members' values.
    pub fn total<V: Datum>(self, fold: Fold<V>, value: V) -> V {
        self.fetch(self.inclusive(fold, value), self.last())
    }
}
