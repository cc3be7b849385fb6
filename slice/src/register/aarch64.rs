//! NEON. Halves are converted lane by lane, since Rust 1.89 has no intrinsic for that.

use core::arch::aarch64::*;
use core::marker::PhantomData;

use super::{Register, Word};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Neon<W>(uint32x4_t, PhantomData<W>);

// SAFETY: it is a vector of words.
unsafe impl<W: Word> Register for Neon<W> {
    type Word = W;
    type Single<Other: Word> = Neon<Other>;

    #[inline(always)]
    fn any(mask: Self) -> bool {
        // SAFETY: the target has NEON.
        unsafe { vmaxvq_u32(mask.0) != 0 }
    }

    intrinsics! {
        select(mask, a, b) = vbslq_u32(mask, a, b), vbslq_u64(mask, a, b);
        add(a, b) = vaddq_f32(a, b), vaddq_f64(a, b);
        sub(a, b) = vsubq_f32(a, b), vsubq_f64(a, b);
        mul(a, b) = vmulq_f32(a, b), vmulq_f64(a, b);
        div(a, b) = vdivq_f32(a, b), vdivq_f64(a, b);
        sqrt(a) = vsqrtq_f32(a), vsqrtq_f64(a);
        fma(a, b, c) = vfmaq_f32(c, a, b), vfmaq_f64(c, a, b);
        round_nearest(a) = vrndnq_f32(a), vrndnq_f64(a);
        round_down(a) = vrndmq_f32(a), vrndmq_f64(a);
        round_up(a) = vrndpq_f32(a), vrndpq_f64(a);
        round_towardzero(a) = vrndq_f32(a), vrndq_f64(a);
        eq(a, b) = vceqq_f32(a, b), vceqq_f64(a, b);
        ne(a, b) = vmvnq_u32(vceqq_f32(a, b)), vceqzq_u64(vceqq_f64(a, b));
        lt(a, b) = vcltq_f32(a, b), vcltq_f64(a, b);
        le(a, b) = vcleq_f32(a, b), vcleq_f64(a, b);
        and(a, b) = vandq_u32(a, b);
        or(a, b) = vorrq_u32(a, b);
        xor(a, b) = veorq_u32(a, b);
        int_add(a, b) = vaddq_u32(a, b), vaddq_u64(a, b);
        int_sub(a, b) = vsubq_u32(a, b), vsubq_u64(a, b);
        int_shl(a, b) = vshlq_u32(a, b), vshlq_u64(a, b);
        int_shr(a, b) = vshlq_u32(a, vnegq_s32(b)), vshlq_u64(a, vnegq_s64(b));
        int_sar(a, b) = vshlq_s32(a, vnegq_s32(b)), vshlq_s64(a, vnegq_s64(b));
        int_eq(a, b) = vceqq_u32(a, b), vceqq_u64(a, b);
        int_lt(a, b) = vcltq_s32(a, b), vcltq_s64(a, b);
        from_int(a) = vcvtq_f32_s32(a);
        from_float(a) = vcvt_f64_f32(vreinterpret_f32_u32(vmovn_u64(a)));
        to_float(a) = vmovl_u32(vreinterpret_u32_f32(vcvt_f32_f64(a)));
    }
}
