//! `printf`, by each GPU's convention.
//!
//! For AMD, LLVM itself turns each call into a record, whose format the host applies: the library
//! only finds room for it. NVIDIA's driver takes a format of C's, so each vector is spelled out.

use gentype::record::routine::{
    Arguments, Cell, Flag, Size, Word, choose, obtain, perform, when, while_loop,
};
use gentype::record::{
    AddressSpace, AsOperand, Atomic, Base, Effect, Formal, Pointee, Pointer, Scope, Type,
};
use gentype::{Mask, Scalar, Value, f16, repeat};

use super::{Library, UINT};

type Byte = Cell<u8>;

/// The size of a format for the driver. More text takes several calls, which others may come between.
const TEXT: i64 = 256;
/// That of its arguments: it takes at most 32, of 4 bytes or more.
const VALUES: i64 = 32 * 4;
/// How much of a conversion's flags, width and precision is kept.
const HEAD: i64 = 24;

pub fn declare(library: &mut Library) {
    let text = Pointee::Value(Type::new(Scalar::Char, 1));
    let record = Formal::pointer("", AddressSpace::Global, text);
    library
        .add(record, "__printf_alloc", &[UINT], |given| [allocate(given.get(0)).operand()].into());
    let format = Formal::pointer("const", AddressSpace::Constant, text);
    library.function("printf", &[format, Formal::Variadic], printf);
}

/// The buffer starts with two words: how many bytes after them are in use, and its size.
fn allocate(bytes: Word) -> Size {
    const HEADER: i64 = 8;
    let buffer = Pointer::from(Base::PrintBuffer);
    let size = buffer.plus(4).load::<Word>().convert::<Size>();
    let fits = |used: Word| (used.convert::<Size>() + bytes.convert::<Size>() + HEADER).le(size);
    let claim = |used: Word| {
        let swap = || buffer.atomic(Atomic::CompareExchange, Scope::Device, &[used, used + bytes]);
        let found = choose(fits(used), swap, used);
        (found, found.ne(used))
    };
    let start = repeat(buffer.atomic(Atomic::Load, Scope::Device, &[]), claim);
    let record = buffer.plus(start.convert::<Size>() + HEADER);
    obtain(Effect::AddressIn(AddressSpace::Global, record, fits(start).operand()))
}

/// How many bytes of text and of values wait to be printed.
type Pending = (Size, Size);

fn text() -> Pointer {
    Base::Private(TEXT as usize).into()
}

fn values() -> Pointer {
    Base::Private(VALUES as usize).into()
}

fn append((length, used): Pending, character: impl Into<Byte>) -> Pending {
    text().plus(length).store(character.into());
    (length + 1, used)
}

fn flush(pending: Pending) -> Pending {
    append(pending, 0);
    perform(Effect::Print(text(), values()));
    (0.into(), 0.into())
}

/// Makes room for one conversion.
fn with_room(pending @ (length, used): Pending) -> Pending {
    choose(length.gt(TEXT - HEAD - 8) | used.gt(VALUES - 8), || flush(pending), pending)
}

fn is_one_of(character: Byte, set: &str) -> Flag {
    set.bytes()
        .map(|member| character.eq(i64::from(member)))
        .reduce(|a, b| a | b)
        .expect("a set has a member")
}

fn aligned(offset: Size, alignment: Size) -> Size {
    (offset + alignment - 1) & -alignment
}

fn printf(given: Arguments) -> Cell<i32> {
    let at = |index: Size| given.pointer(0).plus(index).load::<Byte>();
    let step = |(index, taken, pending): (Size, Size, Pending)| {
        let (pending, percent) = (with_room(pending), is_one_of(at(index), "%"));
        let escaped = percent & is_one_of(at(index + 1), "%");
        let converts = percent & !escaped;
        let literal = || {
            let once = append(pending, at(index));
            choose(
                escaped,
                || (index + 2, taken, append(once, at(index))),
                (index + 1, taken, once),
            )
        };
        let state = choose(!converts, literal, (index, taken, pending));
        choose(converts, || Conversion::parse(at, index).print(given, taken, pending), state)
    };
    let zero = Size::from(0);
    let (_, _, pending) =
        while_loop((zero, zero, (zero, zero)), |(index, ..)| at(index).ne(0), step);
    when(pending.0.ne(0), || _ = flush(pending));
    0.into()
}

/// `%[flags][width][.precision][vN][length]letter`.
#[derive(Clone, Copy)]
struct Conversion {
    /// Where its `%` is, where its precision ends, and where it does.
    bounds: [Size; 3],
    lanes: Size,
    /// The size that its length gives, in bytes.
    size: Size,
    letter: Byte,
}

impl Conversion {
    fn parse(at: impl Fn(Size) -> Byte + Copy, start: Size) -> Self {
        let is = |index, set| is_one_of(at(index), set);
        let past = |index: Size, set| is(index, set).select(index + 1, index);
        let head = while_loop(start + 1, |index| is(index, "-+ #.0123456789"), |index| index + 1);

        let digit = |(index, number): (Size, Size)| {
            (index + 1, number * 10 + (at(index) - i64::from(b'0')).convert::<Size>())
        };
        let (length, lanes) =
            while_loop((past(head, "v"), 0.into()), |(index, _)| is(index, "0123456789"), digit);

        // `size_t` and `ptrdiff_t` have 64 bits on every target with this routine.
        let second = past(length, "hlzt");
        let size = is(second, "h").select(Size::from(1), is(second, "l").select(Size::from(4), 2));
        let size = is(length, "h").select(size, is(length, "lzt").select(Size::from(8), 4));
        let last = past(second, "hl");
        // A format that ends in the middle of this ends here.
        let end = at(last).eq(0).select(last, last + 1);
        Self { bounds: [start, head, end], lanes: lanes.confine(1, 16), size, letter: at(last) }
    }

    /// Gives where the format and the arguments go on, and what is pending then.
    fn print(self, given: Arguments, taken: Size, pending: Pending) -> (Size, Size, Pending) {
        let [start, head, end] = self.bounds;
        let (real, address) = (is_one_of(self.letter, "aAeEfFgG"), is_one_of(self.letter, "sp"));
        // A scalar arrives promoted, and three lanes take the room of four.
        let promoted = (real | address).select(Size::from(8), self.size.at_least(4));
        let stored = self.lanes.eq(1).select(promoted, self.size);
        let room = stored * self.lanes.eq(3).select(Size::from(4), self.lanes);
        let first = aligned(taken, room);

        let lane = |(lane, pending): (Size, Pending)| {
            let pending = with_room(pending);
            let pending = choose(lane.ne(0), || append(pending, i64::from(b',')), pending);
            let copy = |(index, pending): (Size, Pending)| {
                (index + 1, append(pending, given.pointer(0).plus(index).load::<Byte>()))
            };
            let (_, pending) =
                while_loop((start, pending), |(i, _)| i.lt(head.at_most(start + HEAD)), copy);
            let value = self.widened(given.pointer(1).plus(first + lane * stored), stored, real);
            (lane + 1, self.finish(pending, value))
        };
        let unfinished = self.letter.eq(0);
        let more = |(lane, _): (Size, Pending)| lane.lt(self.lanes) & !unfinished;
        (end, first + room, while_loop((0.into(), pending), more, lane).1)
    }

    /// The bits of the `long`, `ulong`, double or generic pointer for the `stored` bytes there.
    fn widened(self, source: Pointer, stored: Size, real: Flag) -> Size {
        let bits = choose(stored.eq(1), || source.load::<Byte>().convert(), Size::from(0));
        let bits = choose(stored.eq(2), || source.load::<Cell<u16>>().convert(), bits);
        let bits = choose(stored.eq(4), || source.load::<Word>().convert(), bits);
        let bits = choose(stored.eq(8), || source.load(), bits);

        let half = bits.convert::<Cell<u16>>().bitcast::<Cell<f16>>();
        let float = stored
            .eq(4)
            .select(bits.convert::<Word>().bitcast::<Cell<f32>>(), half.convert::<Cell<f32>>());
        let double = stored.eq(8).select(bits, float.convert::<Cell<f64>>().bitcast::<Size>());

        let unused = -(self.size * 8);
        let signed = ((bits << unused).bitcast::<Cell<i64>>() >> unused.bitcast::<Cell<i64>>())
            .bitcast::<Size>();
        let integer = is_one_of(self.letter, "di").select(signed, (bits << unused) >> unused);
        let string = obtain::<Size>(Effect::GenericAddress(bits.operand()));
        let other = is_one_of(self.letter, "p").select(bits, integer);
        real.select(double, is_one_of(self.letter, "s").select(string, other))
    }

    /// Appends the letter, and the value in 8 bytes; or for a character, an `int`, in 4.
    fn finish(self, pending: Pending, value: Size) -> Pending {
        let long = || append(append(pending, i64::from(b'l')), i64::from(b'l'));
        let (length, used) =
            append(choose(is_one_of(self.letter, "diouxX"), long, pending), self.letter);
        let size = is_one_of(self.letter, "c").select(Size::from(4), 8);
        let place = values().plus(aligned(used, size));
        place.store(value.convert::<Word>());
        place.plus(4).store((value >> 32).convert::<Word>());
        (length, aligned(used, size) + size)
    }
}
