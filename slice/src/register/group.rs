//! Several registers as one, so that their instructions alternate.
//!
//! A processor looks only so far ahead, and one register's chain of dependent steps would leave its
//! units idle. A group has no rare paths: its kernel gives up instead. That leaves a loop with no
//! call, whose constants stay in registers.

use super::{Register, Word};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Group<V, const N: usize>([V; N]);

/// The group whose member `at` is `value`. A closure here might not be inlined.
macro_rules! each {
    ($at:ident => $value:expr) => {{
        let mut members = [V::splat(0); N];
        let mut $at = 0;
        while $at < N {
            members[$at] = $value;
            $at += 1;
        }
        Self(members)
    }};
}

macro_rules! by_members {
    ($($($name:ident)+: $parameters:tt;)+) => {$($(by_members!(@one $name $parameters);)+)+};
    (@one $name:ident ($($x:ident),+)) => {
        #[inline(always)]
        fn $name($($x: Self),+) -> Self {
            each!(at => V::$name($($x.0[at]),+))
        }
    };
}

// SAFETY: it is an array of arrays of words.
unsafe impl<V: Register, const N: usize> Register for Group<V, N> {
    type Word = V::Word;
    type Single<W: Word> = V::Single<W>;
    const IS_GROUP: bool = true;

    #[inline(always)]
    unsafe fn within<R>(work: impl FnOnce() -> R) -> R {
        // SAFETY: the CPU has the members.
        unsafe { V::within(work) }
    }

    #[inline(always)]
    unsafe fn apart<R>(work: impl FnOnce() -> R) -> R {
        // SAFETY: likewise.
        unsafe { V::apart(work) }
    }

    #[inline(always)]
    fn splat(bits: u64) -> Self {
        Self([V::splat(bits); N])
    }

    #[inline(always)]
    unsafe fn load(elements: *const u8, size: usize) -> Self {
        // SAFETY: the caller has the elements of every member.
        each!(at => unsafe { V::load(elements.add(at * V::LANES * size), size) })
    }

    #[inline(always)]
    unsafe fn store(self, elements: *mut u8, size: usize) {
        for at in 0..N {
            // SAFETY: the caller has room for them.
            unsafe { self.0[at].store(elements.add(at * V::LANES * size), size) }
        }
    }

    #[inline(always)]
    unsafe fn look_up<E: Word, const W: usize>(
        table: &[[E; W]],
        rows: Self,
        column: usize,
    ) -> Self {
        // SAFETY: the caller has confined the rows.
        each!(at => unsafe { V::look_up(table, rows.0[at], column) })
    }

    #[inline(always)]
    fn any(mask: Self) -> bool {
        let mut either = mask.0[0];
        for at in 1..N {
            either = V::or(either, mask.0[at]);
        }
        V::any(either)
    }

    #[inline(always)]
    fn fma(a: Self, b: Self, c: Self) -> Self {
        let Self(members) = each!(at => V::fma(a.0[at], b.0[at], c.0[at]));
        // SAFETY: a register is only used on a CPU that has it.
        Self(unsafe { V::abreast(members) })
    }

    by_members! {
        sqrt round_nearest round_down round_up round_towardzero from_int from_half to_half: (a);
        from_float to_float: (a);
        lesser greater add sub mul div eq ne lt le and or xor: (a, b);
        int_add int_sub int_mul int_shl int_shr int_sar int_eq int_lt: (a, b);
        select: (a, b, c);
    }
}
