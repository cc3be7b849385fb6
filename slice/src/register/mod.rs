//! What kernels compute with. Each operation is defined here lane by lane, by the native instance,
//! and an instruction set replaces those that it has.

use gentype::Scalar::{self, Double, Float, Half, Int};
use gentype::{Direction, Element, Instance, Native, Op};

/// Replaces operations by intrinsics: one for words of 32 bits and one for those of 64, or just the
/// first. Each takes the register as the type that it wants.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
macro_rules! intrinsics {
    ($($name:ident $parameters:tt = $narrow:expr $(, $wide:expr)?;)+) => {
        $(intrinsics!(@one $name $parameters $narrow $(, $wide)?);)+
    };
    (@one $name:ident ($($x:ident),+) $narrow:expr $(, $wide:expr)?) => {
        #[inline(always)]
        #[allow(clippy::missing_transmute_annotations, clippy::useless_transmute)]
        fn $name($($x: Self),+) -> Self {
            use core::mem::transmute;
            // SAFETY: a register is only used on a CPU that has it, and any bits are valid.
            unsafe {
                intrinsics!(@wide ($($x),+) $($wide)?);
                $(let $x = transmute($x.0);)+
                Self(transmute($narrow), PhantomData)
            }
        }
    };
    (@wide $parameters:tt) => {};
    (@wide ($($x:ident),+) $wide:expr) => {
        if const { W::IS_WIDE } {
            $(let $x = core::mem::transmute($x.0);)+
            return Self(core::mem::transmute($wide), PhantomData);
        }
    };
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod aarch64;
mod group;
#[cfg(target_arch = "x86_64")]
mod shuffles;
#[cfg(target_arch = "x86_64")]
pub mod x86_64;

pub use group::Group;

/// The register that every CPU of the target has.
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
pub type Baseline<W> = aarch64::Neon<W>;
#[cfg(not(all(target_arch = "aarch64", target_feature = "neon")))]
pub type Baseline<W> = W;

/// `u32` or `u64`. By itself it is a register of one lane.
pub trait Word: Element + Into<u64> {
    const IS_WIDE: bool = size_of::<Self>() == 8;
    const FLOAT: Scalar = if Self::IS_WIDE { Double } else { Float };
    const SIGNED: Scalar = Self::TYPE.signed();
}

impl<W: Element + Into<u64>> Word for W {}

// SAFETY: it is one word.
unsafe impl<W: Word> Register for W {
    type Word = W;
    type Single<Other: Word> = Other;
}

/// Marks the path that calls it.
#[cold]
#[inline]
pub fn seldom() {}

macro_rules! by_lanes {
    ($($name:ident($($x:ident),+) = $op:expr, $from:expr => $to:expr;)+) => {$(
        #[inline]
        fn $name($($x: Self),+) -> Self {
            Self::by_lanes([$($x),+], |lanes| on_one_lane($op, $from, $to, lanes))
        }
    )+};
}

/// Lanes of words. A truth fills its word, and a smaller number is extended with zeros.
///
/// # Safety
///
/// It is laid out as an array of its words. Its operations are for use [`within`](Self::within) it.
pub unsafe trait Register: Copy {
    type Word: Word;
    /// One register of its instruction set, with any words.
    type Single<W: Word>: Register;
    const LANES: usize = size_of::<Self>() / size_of::<Self::Word>();
    /// Whether this is a [`Group`].
    const IS_GROUP: bool = false;

    /// Runs `work` where the register's instructions can be inlined. The CPU must have them.
    #[inline]
    unsafe fn within<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    /// The same, out of the caller's way.
    #[cold]
    #[inline(never)]
    unsafe fn apart<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    /// The same values, which the compiler must have computed together before it uses any. It would
    /// otherwise finish one member of a [`Group`] before it starts the next, to spare registers.
    #[inline(always)]
    unsafe fn abreast<const N: usize>(members: [Self; N]) -> [Self; N] {
        members
    }

    #[inline(always)]
    fn lane(self, index: usize) -> u64 {
        // SAFETY: that is its layout.
        unsafe {
            core::slice::from_raw_parts((&raw const self).cast::<Self::Word>(), Self::LANES)[index]
                .into()
        }
    }

    #[inline(always)]
    fn from_lanes(lane: impl Fn(usize) -> u64) -> Self {
        let mut register = core::mem::MaybeUninit::<Self>::uninit();
        // SAFETY: that is its layout, and every word is written.
        unsafe {
            for index in 0..Self::LANES {
                register
                    .as_mut_ptr()
                    .cast::<Self::Word>()
                    .add(index)
                    .write(Element::from_raw(lane(index)));
            }
            register.assume_init()
        }
    }

    #[inline]
    fn splat(bits: u64) -> Self {
        Self::from_lanes(|_| bits)
    }

    /// Reads an element of `size` bytes for each lane.
    #[inline(always)]
    unsafe fn load(elements: *const u8, size: usize) -> Self {
        // SAFETY: the caller has that many elements.
        unsafe {
            match size {
                _ if size == size_of::<Self::Word>() => elements.cast::<Self>().read_unaligned(),
                _ => load_padded(elements, size, Self::LANES),
            }
        }
    }

    /// Writes one.
    #[inline(always)]
    unsafe fn store(self, elements: *mut u8, size: usize) {
        // SAFETY: the caller has room for them.
        unsafe {
            if size == size_of::<Self::Word>() {
                return elements.cast::<Self>().write_unaligned(self);
            }
            store_lanes(self, elements, size, Self::LANES);
        }
    }

    /// Reads `count` elements, from one to fewer than the lanes. The other lanes get copies, which
    /// take no rare path that the elements do not.
    #[inline(always)]
    unsafe fn load_some(elements: *const u8, size: usize, count: usize) -> Self {
        // SAFETY: the caller has that many.
        unsafe { load_padded(elements, size, count) }
    }

    /// Writes so many.
    #[inline(always)]
    unsafe fn store_some(self, elements: *mut u8, size: usize, count: usize) {
        // SAFETY: the caller has room for them.
        unsafe { store_lanes(self, elements, size, count) }
    }

    /// Reads as many of the elements that are `left` as it can.
    #[inline(always)]
    unsafe fn load_up_to(elements: *const u8, size: usize, left: usize) -> Self {
        // SAFETY: the caller has that many, and at least one.
        unsafe {
            if left < Self::LANES {
                Self::load_some(elements, size, left)
            } else {
                Self::load(elements, size)
            }
        }
    }

    /// Writes so many.
    #[inline(always)]
    unsafe fn store_up_to(self, elements: *mut u8, size: usize, left: usize) {
        // SAFETY: the caller has room for them.
        unsafe {
            if left < Self::LANES {
                self.store_some(elements, size, left)
            } else {
                self.store(elements, size)
            }
        }
    }

    /// The entry in a `column` of each lane's row, which must be in the table.
    #[inline]
    unsafe fn look_up<E: Word, const N: usize>(
        table: &[[E; N]],
        rows: Self,
        column: usize,
    ) -> Self {
        // SAFETY: the caller has confined the rows.
        unsafe { gather(table, rows, column) }
    }

    #[inline]
    fn by_lanes<const N: usize>(operands: [Self; N], compute: impl Fn([u64; N]) -> u64) -> Self {
        Self::from_lanes(|index| compute(operands.each_ref().map(|one| one.lane(index))))
    }

    /// The `fast` result, but in the few lanes that are in `doubt` what a `scalar` function gives.
    #[inline(always)]
    fn settled<const N: usize>(
        doubt: Self,
        fast: Self,
        arguments: [Self; N],
        scalar: fn([u64; N]) -> u64,
    ) -> Self {
        if !Self::any(doubt) {
            return fast;
        }
        let lane = move |at| match doubt.lane(at) {
            0 => fast.lane(at),
            _ => scalar(arguments.map(|one| one.lane(at))),
        };
        // SAFETY: a register is only used on a CPU that has it.
        unsafe { Self::apart(move || Self::from_lanes(lane)) }
    }

    #[inline]
    fn any(mask: Self) -> bool {
        (0..Self::LANES).any(|index| mask.lane(index) != 0)
    }

    #[inline(always)]
    fn select(mask: Self, set: Self, clear: Self) -> Self {
        Self::xor(Self::and(mask, Self::xor(set, clear)), clear)
    }

    /// `a` if it is less than `b`, and else `b`.
    #[inline(always)]
    fn lesser(a: Self, b: Self) -> Self {
        Self::select(Self::lt(a, b), a, b)
    }

    /// `a` if it is greater than `b`, and else `b`.
    #[inline(always)]
    fn greater(a: Self, b: Self) -> Self {
        Self::select(Self::lt(b, a), a, b)
    }

    by_lanes! {
        add(a, b) = Op::Add, Self::Word::FLOAT => Self::Word::FLOAT;
        sub(a, b) = Op::Sub, Self::Word::FLOAT => Self::Word::FLOAT;
        mul(a, b) = Op::Mul, Self::Word::FLOAT => Self::Word::FLOAT;
        div(a, b) = Op::Div, Self::Word::FLOAT => Self::Word::FLOAT;
        sqrt(a) = Op::Sqrt, Self::Word::FLOAT => Self::Word::FLOAT;
        fma(a, b, c) = Op::Fma, Self::Word::FLOAT => Self::Word::FLOAT;
        round_nearest(a) = Op::Round(Direction::Nearest), Self::Word::FLOAT => Self::Word::FLOAT;
        round_down(a) = Op::Round(Direction::Down), Self::Word::FLOAT => Self::Word::FLOAT;
        round_up(a) = Op::Round(Direction::Up), Self::Word::FLOAT => Self::Word::FLOAT;
        round_towardzero(a) = Op::Round(Direction::TowardZero), Self::Word::FLOAT => Self::Word::FLOAT;
        eq(a, b) = Op::Eq, Self::Word::FLOAT => Scalar::Bool;
        ne(a, b) = Op::Ne, Self::Word::FLOAT => Scalar::Bool;
        lt(a, b) = Op::Lt, Self::Word::FLOAT => Scalar::Bool;
        le(a, b) = Op::Le, Self::Word::FLOAT => Scalar::Bool;
        and(a, b) = Op::And, Self::Word::TYPE => Self::Word::TYPE;
        or(a, b) = Op::Or, Self::Word::TYPE => Self::Word::TYPE;
        xor(a, b) = Op::Xor, Self::Word::TYPE => Self::Word::TYPE;
        int_add(a, b) = Op::Add, Self::Word::TYPE => Self::Word::TYPE;
        int_sub(a, b) = Op::Sub, Self::Word::TYPE => Self::Word::TYPE;
        int_mul(a, b) = Op::Mul, Self::Word::TYPE => Self::Word::TYPE;
        int_shl(a, b) = Op::Shl, Self::Word::TYPE => Self::Word::TYPE;
        int_shr(a, b) = Op::Shr, Self::Word::TYPE => Self::Word::TYPE;
        int_sar(a, b) = Op::Shr, Self::Word::SIGNED => Self::Word::SIGNED;
        int_eq(a, b) = Op::Eq, Self::Word::TYPE => Scalar::Bool;
        int_lt(a, b) = Op::Lt, Self::Word::SIGNED => Scalar::Bool;
        from_int(a) = Op::Convert, Int => Float;
        from_half(a) = Op::Convert, Half => Float;
        to_half(a) = Op::Convert, Float => Half;
        from_float(a) = Op::Convert, Float => Double;
        to_float(a) = Op::Convert, Double => Float;
    }
}

/// [`Register::look_up`], lane by lane.
#[inline(always)]
unsafe fn gather<V: Register, E: Word, const N: usize>(
    table: &[[E; N]],
    rows: V,
    column: usize,
) -> V {
    // SAFETY: the caller has confined the rows.
    V::from_lanes(|index| unsafe { table.get_unchecked(rows.lane(index) as usize)[column].into() })
}

/// [`Register::load_some`], lane by lane.
#[inline(always)]
unsafe fn load_padded<V: Register>(elements: *const u8, size: usize, count: usize) -> V {
    // SAFETY: the caller has `count` elements.
    V::from_lanes(|index| unsafe {
        let element = elements.add(index.min(count - 1) * size);
        match size {
            2 => element.cast::<u16>().read().into(),
            4 => element.cast::<u32>().read().into(),
            _ => element.cast::<u64>().read(),
        }
    })
}

/// [`Register::store_some`], lane by lane.
#[inline(always)]
unsafe fn store_lanes<V: Register>(register: V, elements: *mut u8, size: usize, count: usize) {
    for index in (0..V::LANES).take_while(|&index| index < count) {
        // SAFETY: the caller has room for `count` elements.
        unsafe {
            let (element, bits) = (elements.add(index * size), register.lane(index));
            match size {
                2 => element.cast::<u16>().write(bits as u16),
                4 => element.cast::<u32>().write(bits as u32),
                _ => element.cast::<u64>().write(bits),
            }
        }
    }
}

/// An operation of the native instance. It is long until its arguments are folded, so it belongs in
/// a small function of its own, and not in a kernel.
#[inline(always)]
pub fn on_one_lane<const N: usize>(op: Op, from: Scalar, to: Scalar, mut lanes: [u64; N]) -> u64 {
    for lane in &mut lanes {
        *lane = from.truncate(*lane);
    }
    let bits = Native::apply(op, from, to, &lanes);
    if matches!(to, Scalar::Bool) { bits.wrapping_neg() } else { bits }
}
