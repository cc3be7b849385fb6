//! What HIP's headers call in AMD's OCKL for work-items, lanes and bits. It is part of our OCML.

use gentype::Scalar::{
    self, Bool, Char, Float, Half, Int, Long, Short, UChar, UInt, ULong, UShort,
};
use gentype::record::routine::{
    Arguments, Cell, Flag, Routine, Size, Word, ask, obtain, perform, when,
};
use gentype::record::{
    AddressSpace, AsOperand, Atomic, Base, Effect, Formal, Operand, Pointee, Pointer, Query, Scope,
    Type,
};
use gentype::{Float as _, Int as _, Mask, Value, f16};

use super::adapter::{adapter, call};
use super::entries::{Entries, pairs};

const BITS: [(&[Scalar], &str); 5] = [
    (&[UChar, UShort, UInt, ULong], "clz ctz"),
    (&[UInt, ULong], "popcount"),
    (&[Int, UInt, Long, ULong], "add_sat sub_sat mul_hi"),
    (&[Int, UInt], "mul24"),
    (&[UInt], "sadd=sad"),
];

pub fn declare(entries: &mut Entries) {
    for (elements, list) in BITS {
        for (&element, (theirs, ours)) in
            elements.iter().flat_map(|e| pairs(list).map(move |p| (e, p)))
        {
            let sign = if element.is_signed() { 'i' } else { 'u' };
            entries.add(format!("__ockl_{theirs}_{sign}{}", element.bits()), ours, element, 1);
        }
    }
}

/// Those that only compute.
pub fn dot_products() -> Vec<Routine> {
    vec![
        of_halves(),
        of_integers("sdot2", Type::new(Short, 2)),
        of_integers("udot2", Type::new(UShort, 2)),
        of_integers("sdot4", Type::new(Char, 4)),
        of_integers("udot4", Type::new(UChar, 4)),
        of_integers("sdot8", Type::new(Int, 1)),
        of_integers("udot8", Type::new(UInt, 1)),
    ]
}

/// That of two pairs of halves, added to a float, and saturated on request.
fn of_halves() -> Routine {
    let (pair, float) = (Formal::Value(Type::new(Half, 2)), Formal::scalar(Float));
    adapter(Some(float), "__ockl_fdot2", &[pair, pair, float, Formal::scalar(Bool)], |given| {
        let [a, b] = [0, 1].map(|index| given.lanes::<Cell<f16>>(index).into_iter());
        let add = |sum, (a, b): (Cell<f16>, Cell<f16>)| {
            a.convert::<Cell<f32>>().fma(b.convert::<Cell<f32>>(), sum)
        };
        let sum = a.zip(b).fold(given.get::<Cell<f32>>(2), add);
        let saturated = Cell::<f32>::from_operand(call("saturate", &[sum.operand()])[0]);
        vec![given.get::<Flag>(3).select(saturated, sum).operand()]
    })
}

/// The same for vectors of a type, or for the eight nibbles of a scalar.
fn of_integers(name: &str, ty: Type) -> Routine {
    let (sum, convert) =
        if ty.scalar.is_signed() { (Int, "convert_int") } else { (UInt, "convert_uint") };
    let parameters =
        [Formal::Value(ty), Formal::Value(ty), Formal::scalar(sum), Formal::scalar(Bool)];
    adapter(Some(parameters[2]), format!("__ockl_{name}"), &parameters, move |given| {
        let wide = |&x: &Operand| Cell::<i64>::from_operand(call("convert_long", &[x])[0]);
        let nibble = |word: Cell<i64>, at: i64| match sum {
            Int => word << (60 - 4 * at) >> 60,
            _ => word >> (4 * at) & 15,
        };
        let [a, b] = [0, 1].map(|index| match given.0[index] {
            [word] => Vec::from_iter((0..8).map(|at| nibble(wide(word), at))),
            lanes => lanes.iter().map(wide).collect(),
        });
        let exact = a.into_iter().zip(b).fold(wide(&given.0[2][0]), |sum, (a, b)| sum + a * b);
        let (least, greatest) = sum.limits();
        let kept = given.get::<Flag>(3).select(exact.confine(least as i64, greatest as i64), exact);
        call(convert, &[kept.operand()])
    })
}

/// Those that need the GPU. HIP launches with no global offset.
pub fn runtime() -> Vec<Routine> {
    type Along = fn(usize) -> Size;
    type Count = fn() -> Size;
    // With what each gives for an axis that does not exist.
    let by_axis: [(&str, i64, Along); 7] = [
        ("local_id", 0, |axis| ask(Query::LocalId(axis))),
        ("group_id", 0, |axis| ask(Query::GroupId(axis))),
        ("global_id", 0, |axis| {
            ask(Query::GroupId(axis)) * ask(Query::EnqueuedSize(axis)) + ask(Query::LocalId(axis))
        }),
        ("local_size", 1, |axis| ask(Query::LocalSize(axis))),
        ("enqueued_local_size", 1, |axis| ask(Query::EnqueuedSize(axis))),
        ("global_size", 1, |axis| ask(Query::GlobalSize(axis))),
        ("num_groups", 1, |axis| ask(Query::GroupCount(axis))),
    ];
    let (mut all, word) = (Vec::new(), Formal::scalar(UInt));
    for (name, beyond, along) in by_axis {
        all.push(adapter(
            Some(Formal::Size),
            format!("__ockl_get_{name}"),
            &[word],
            move |given| {
                let pick =
                    |other, axis| given.get::<Word>(0).eq(axis as i64).select(along(axis), other);
                vec![(0..3).fold(Size::from(beyond), pick).operand()]
            },
        ));
    }
    let counts: [(&str, Count); 2] = [
        ("lane", || ask(Query::Lane)),
        ("activelane", || (ask(Query::Active) & ((Size::from(1) << ask(Query::Lane)) - 1)).ones()),
    ];
    all.extend(counts.map(|(name, count)| {
        let body = move |_: Arguments| vec![count().convert::<Word>().operand()];
        adapter(Some(word), format!("__ockl_{name}_u32"), &[], body)
    }));
    all.extend([vote("any", |x| any(x.ne(0))), vote("all", |x| !any(x.eq(0)))]);
    let folds = [("add", Atomic::Add, 0), ("and", Atomic::And, -1), ("or", Atomic::Or, 0)];
    all.extend(folds.map(|(name, operation, start)| reduction(name, operation, start)));

    let float = Type::new(Float, 1);
    let parameters =
        [Formal::pointer("", AddressSpace::Generic, Pointee::Value(float)), Formal::Value(float)];
    all.push(adapter(None, "__ockl_atomic_add_noret_f32", &parameters, |given| {
        given.pointer(0).atomic(Atomic::Add, Scope::Device, &[given.get::<Cell<f32>>(1)]);
        Vec::new()
    }));
    all
}

/// Whether `flag` holds in any active lane.
fn any(flag: Flag) -> Flag {
    obtain::<Size>(Effect::Ballot([ask(Query::Active).operand(), flag.operand()])).ne(0)
}

fn vote(name: &str, decide: fn(Word) -> Flag) -> Routine {
    let (name, word) = (format!("__ockl_wf{name}_i32"), Formal::scalar(UInt));
    adapter(Some(Formal::scalar(Bool)), name, &[word], move |given| {
        vec![decide(given.get(0)).operand()]
    })
}

/// Over the work-group. It shuffles nothing, so it suits waves of either size.
fn reduction(name: &str, operation: Atomic, start: i64) -> Routine {
    let word = Formal::scalar(UInt);
    adapter(Some(word), format!("__ockl_wgred_{name}_i32"), &[word], move |given| {
        let [x, y, z] = [0, 1, 2].map(|axis| ask(Query::LocalId(axis)));
        let total = Pointer::from(Base::Scratch);
        when((x | y | z).eq(0), || total.store(Word::from(start)));
        perform(Effect::Barrier);
        total.atomic(operation, Scope::WorkGroup, &[given.get::<Word>(0)]);
        perform(Effect::Barrier);
        let result: Word = total.load();
        // The next reduction overwrites it.
        perform(Effect::Barrier);
        vec![result.operand()]
    })
}
