//! Numbers of 256 bits, for the results that a float's own words cannot round.
//!
//! They are made of integers, so they need no `double`, and neither flushing nor fast-math touches
//! them. Each operation truncates, and errs by less than `2^-252` of its largest operand or result.

use core::array::from_fn;
use core::ops::{Add, Div, Mul, Neg, Sub};

use gentype::{Bundle, Float, Frequency, Instance, Int, Mask, Scalar, Table, Val, Value, repeat};

pub type Word<B> = Val<B, i64>;
pub type Truth<B> = Val<B, bool>;
/// The most significant first.
type Digits<B> = [Word<B>; WORDS];
const WORDS: usize = 4;

/// The exponent of zero is the negative of this, and that of its reciprocal about this.
const FAR: i64 = 1 << 40;

/// `digits * 2^(exponent - 255)`. The top digit is set unless the number is zero.
#[derive(Clone, Copy)]
pub struct Big<B: Instance> {
    /// -1 if it is negative, and else 0.
    sign: Word<B>,
    pub exponent: Word<B>,
    digits: Digits<B>,
}

impl<B: Instance> Big<B> {
    /// So many bits of a function's result are good, with some to spare, wherever that may be exact.
    pub const GOOD: i64 = 200;

    /// An integer or a finite float, exactly.
    pub fn of<T: Value<Instance = B>>(x: T) -> Self {
        let bits: Word<B> = x.bitcast::<T::Int>().convert();
        let sign = bits >> 63;
        if !T::TYPE.is_float() {
            return Self::from_digits(sign, 63.into(), &[(bits ^ sign) - sign]);
        }
        let (stored, emax) = (T::TYPE.digits() - 1, T::TYPE.emax());
        let magnitude = bits & (i64::MAX >> (64 - T::BITS));
        let field = (magnitude >> stored).at_least(1);
        let integer = magnitude - ((field - 1) << stored);
        Self::from_digits(sign, field + (63 - stored - emax), &[integer])
    }

    /// From any leading `words`, whose top bit counts `2^exponent`.
    pub fn from_digits(sign: Word<B>, exponent: Word<B>, words: &[Word<B>]) -> Self {
        let digits = from_fn(|at| words.get(at).copied().unwrap_or(0.into()));
        Self { sign, exponent, digits }.pass_to("big_normalized", Frequency::Cold, normalized)
    }

    /// The number in a row of a table of such numbers.
    pub fn row(table: Table, index: impl Into<Word<B>>) -> Self {
        let word = table.words::<Val<B, f64>>(index.into());
        Self { sign: -(word(0) & 1), exponent: word(0) >> 1, digits: from_fn(|at| word(at + 1)) }
    }

    /// The polynomial whose coefficients are so many rows of a `table`, a `stride` apart.
    pub fn series(self, table: Table, first: impl Into<Word<B>>, stride: i64, terms: i64) -> Self {
        let first = first.into();
        let last = first + stride * (terms - 1);
        let horner = |(sum, index): (Self, Word<B>)| {
            let index = index - stride;
            ((sum * self + Self::row(table, index), index), index.gt(first))
        };
        repeat((Self::row(table, last), last), horner).0
    }

    pub fn abs(self) -> Self {
        Self { sign: 0.into(), ..self }
    }

    pub fn is_negative(self) -> Truth<B> {
        self.sign.lt(0)
    }

    /// `self * 2^n`.
    pub fn scale(self, n: impl Into<Word<B>>) -> Self {
        Self { exponent: self.exponent + n.into(), ..self }
    }

    /// The same, but a magnitude above `2^n` becomes that.
    pub fn limited(self, n: i64) -> Self {
        self.exponent.lt(n).select(self, Self { sign: self.sign, ..Self::from(1).scale(n) })
    }

    /// The same, but a magnitude that would be taken for noise beside 1 is raised until it is not.
    pub fn noticeable(self) -> Self {
        Self { exponent: self.exponent.at_least(10 - Self::GOOD), ..self }
    }

    /// Whether it stands for zero or infinity.
    pub fn is_extreme(self) -> Truth<B> {
        self.exponent.lt(-FAR / 16) | self.exponent.gt(FAR / 16)
    }

    /// What stands for infinity.
    pub fn infinity() -> Self {
        Self::from(1).scale(FAR)
    }

    /// The nearest integer, which must be below `2^62`, and what is left.
    pub fn split(self) -> (Word<B>, Self) {
        let halves = self.digits[0].shr_unsigned(Word::from(62) - self.exponent);
        let magnitude = self.exponent.lt(-1).select(Word::from(0), (halves + 1) >> 1);
        let integer = (magnitude ^ self.sign) - self.sign;
        (integer, self - Self::of(integer))
    }

    /// `1 / sqrt(|self|)`.
    pub fn inverse_root(self) -> Self {
        self.abs().pass_to("big_inverse_root", Frequency::Cold, inverse_root)
    }

    pub fn sqrt(self) -> Self {
        self * self.inverse_root()
    }

    /// The bits of the nearest magnitude in a format of so many `digits` and this `emax`.
    ///
    /// A number whose [good](Self::GOOD) bits are those of a midpoint is taken for it: that is how an
    /// inexact computation rounds an exact tie. No other result comes so close.
    pub fn rounded(self, digits: i64, emax: i64) -> Word<B> {
        let noise = 64 * WORDS as i64 - 1 - Self::GOOD;
        let slack = [0, 0, 0, 1 << (noise - 1)].map(Word::from);
        let [top, second, third, low] = sum(shifted_right(self.digits, 1.into()), slack, 0.into());
        let odd = top | (second | third | low.shr_unsigned(noise)).ne(0).select(Word::from(1), 0);

        let (emin, one) = (1 - emax, Word::from(1));
        let binade = self.exponent.confine(emin, emax + 1);
        let dropped = (binade - self.exponent).at_least(0) + (63 - digits);
        let bias = (one << (dropped - 1)) - 1 + (odd.shr_unsigned(dropped) & 1);
        let mantissa = dropped.gt(63).select(Word::from(0), (odd + bias).shr_unsigned(dropped));
        let bits = ((binade - emin) << (digits - 1)) + mantissa;
        self.exponent.gt(emax).select(Word::from((2 * emax + 1) << (digits - 1)), bits)
    }
}

/// The words from the place `first` on, with zeros for those that there are not.
fn from_place<B: Instance>(digits: Digits<B>, first: isize) -> Digits<B> {
    from_fn(|at| digits.get(at.wrapping_add_signed(first)).copied().unwrap_or(0.into()))
}

fn select<B: Instance>(mask: Truth<B>, set: Digits<B>, clear: Digits<B>) -> Digits<B> {
    from_fn(|at| mask.select(set[at], clear[at]))
}

#[inline(never)]
fn normalized<B: Instance>(Big { sign, mut exponent, mut digits }: Big<B>) -> Big<B> {
    for words in [2, 1] {
        let are_zero = (digits[0] | digits[words - 1]).eq(0);
        digits = select(are_zero, from_place(digits, words as isize), digits);
        exponent = are_zero.select(exponent - 64 * words as i64, exponent);
    }
    let (count, next) = (digits[0].zeros_above() & 63, from_place(digits, 1));
    let exponent = digits[0].eq(0).select(Word::from(-FAR), exponent - count);
    Big { sign, exponent, digits: from_fn(|at| digits[at].shl_from(next[at], count)) }
}

/// For a `count` from 0 on.
fn shifted_right<B: Instance>(digits: Digits<B>, count: Word<B>) -> Digits<B> {
    let by_words =
        |digits, (mask, words): (Truth<B>, isize)| select(mask, from_place(digits, -words), digits);
    let steps = [((count & 64).ne(0), 1), ((count & 128).ne(0), 2), (count.ge(256), 4)];
    let digits = steps.into_iter().fold(digits, by_words);
    let before = from_place(digits, -1);
    from_fn(|at| digits[at].shr_unsigned(count) | (before[at] << 1 << !count))
}

/// `a + b + carry`, which wraps.
fn sum<B: Instance>(a: Digits<B>, b: Digits<B>, mut carry: Word<B>) -> Digits<B> {
    let mut total = a;
    for at in (0..WORDS).rev() {
        total[at] = a[at] + b[at] + carry;
        carry = ((a[at] & b[at]) | ((a[at] | b[at]) & !total[at])).shr_unsigned(63);
    }
    total
}

#[inline(never)]
fn added<B: Instance>((a, b): (Big<B>, Big<B>)) -> Big<B> {
    let (large, small) = a.exponent.lt(b.exponent).select((b, a), (a, b));
    // Two spare places take the carry and the sign.
    let aligned = |x: Big<B>| shifted_right(x.digits, large.exponent - x.exponent + 2);
    let plus_signed = |x, y: Digits<B>, sign: Word<B>| sum(x, y.map(|word| word ^ sign), -sign);
    let total = plus_signed(aligned(large), aligned(small), large.sign ^ small.sign);
    let sign = total[0] >> 63;
    let digits = plus_signed([0.into(); WORDS], total, sign);
    normalized(Big { sign: large.sign ^ sign, exponent: large.exponent + 2, digits })
}

#[inline(never)]
fn multiplied<B: Instance>((a, b): (Big<B>, Big<B>)) -> Big<B> {
    let (zero, mut digits) = (Word::from(0), [Word::from(0); WORDS]);
    // A row for each word of `a`: its upper halves, and its lower ones a place further on.
    for (at, word) in a.digits.into_iter().enumerate() {
        let factor = |place: usize| place.checked_sub(at).map(|index| b.digits[index]);
        let upper = |place| factor(place).map_or(zero, |other| word.mul_high_unsigned(other));
        let lower = |place: usize| place.checked_sub(1).and_then(factor).map_or(zero, |x| word * x);
        digits = sum(sum(digits, from_fn(upper), zero), from_fn(lower), zero);
    }
    normalized(Big { sign: a.sign ^ b.sign, exponent: a.exponent + b.exponent + 1, digits })
}

/// A float's root has 20 good bits, and each of Newton's steps doubles them.
#[inline(never)]
fn inverse_root<B: Instance>(x: Big<B>) -> Big<B> {
    let field = (x.exponent & 1) + Scalar::Float.emax();
    let bits = (field << 23) | (x.digits[0] << 1).shr_unsigned(41);
    let seed = Val::<B, f32>::from_bits(bits.convert::<Val<B, i32>>());
    let seed = Big::of(seed.moderate_sqrt().moderate_reciprocal()).scale(-(x.exponent >> 1));
    let step = |(y, left): (Big<B>, Word<B>)| {
        ((y + (y * (Big::from(1) - x * y * y)).scale(-1), left - 1), left.gt(1))
    };
    repeat((seed, Word::from(4)), step).0
}

impl<B: Instance> From<i64> for Big<B> {
    /// For a literal that is not zero.
    fn from(literal: i64) -> Self {
        let (magnitude, top) = (literal.abs(), literal.abs().ilog2());
        let digits = [magnitude << (63 - top), 0, 0, 0].map(Word::from);
        Self { sign: (literal >> 63).into(), exponent: i64::from(top).into(), digits }
    }
}

impl<B: Instance> Neg for Big<B> {
    type Output = Self;

    fn neg(self) -> Self {
        Self { sign: !self.sign, ..self }
    }
}

impl<B: Instance, R: Into<Self>> Add<R> for Big<B> {
    type Output = Self;

    fn add(self, other: R) -> Self {
        (self, other.into()).pass_to("big_sum", Frequency::Cold, added)
    }
}

impl<B: Instance, R: Into<Self>> Sub<R> for Big<B> {
    type Output = Self;

    fn sub(self, other: R) -> Self {
        self.add(other.into().neg())
    }
}

impl<B: Instance> Mul for Big<B> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        (self, other).pass_to("big_product", Frequency::Cold, multiplied)
    }
}

impl<B: Instance> Div for Big<B> {
    type Output = Self;

    /// By zero it gives what stands for infinity.
    fn div(self, other: Self) -> Self {
        self.mul(Self { sign: other.sign, ..other.mul(other).inverse_root() })
    }
}

impl<B: Instance> Bundle for Big<B> {
    type Instance = B;

    fn blend(self, other: Self, mask: B::Raw) -> Self {
        Self {
            sign: self.sign.blend(other.sign, mask),
            exponent: self.exponent.blend(other.exponent, mask),
            digits: from_fn(|at| self.digits[at].blend(other.digits[at], mask)),
        }
    }

    fn unpack(self, take: &mut dyn FnMut(B::Raw)) {
        [self.sign, self.exponent]
            .into_iter()
            .chain(self.digits)
            .for_each(|word| word.unpack(take));
    }

    fn pack(next: &mut dyn FnMut(Scalar) -> B::Raw) -> Self {
        let [sign, exponent, digits @ ..] = from_fn::<_, { 2 + WORDS }, _>(|_| Word::pack(next));
        Self { sign, exponent, digits }
    }
}
