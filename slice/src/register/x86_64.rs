//! AVX2 and AVX-512.

use core::arch::asm;
use core::arch::x86_64::*;
use core::marker::PhantomData;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use gentype::Table;

use super::shuffles::{self, Shuffles};
use super::{Register, Word, load_padded, store_lanes};

cpufeatures::new!(avx2, "avx2", "fma");
cpufeatures::new!(avx512, "avx512f", "avx512dq");

/// 2 with AVX2, FMA and F16C; 3 with AVX-512 too; and else 1.
#[inline]
fn level() -> u8 {
    static LEVEL: AtomicU8 = AtomicU8::new(0);
    #[cold]
    #[allow(unused_unsafe, reason = "later compilers know that `cpuid` is safe")]
    fn find() -> u8 {
        /// In `ecx` of leaf 1. `cpufeatures` does not know it.
        const F16C: u32 = 1 << 29;
        // SAFETY: every x86-64 CPU has this leaf.
        let has_avx2 = avx2::get() && unsafe { __cpuid(1) }.ecx & F16C != 0;
        let level = if has_avx2 { 2 + u8::from(avx512::get()) } else { 1 };
        LEVEL.store(level, Relaxed);
        level
    }
    match LEVEL.load(Relaxed) {
        0 => find(),
        level => level,
    }
}

#[inline]
pub fn has_avx2() -> bool {
    cfg!(all(target_feature = "avx2", target_feature = "fma", target_feature = "f16c"))
        || level() >= 2
}

#[inline]
pub fn has_avx512() -> bool {
    cfg!(target_feature = "avx512dq") || level() >= 3
}

/// An empty instruction, which seems to read and write these registers.
macro_rules! touch {
    ($class:ident: $($register:ident)+) => {
        asm!(
            concat!("/*", $(" {", stringify!($register), "}",)+ " */"),
            $($register = inout($class) $register.0,)+
            options(pure, nomem, nostack, preserves_flags)
        )
    };
}

macro_rules! with_features {
    ($features:literal, $class:ident) => {
        #[inline]
        #[target_feature(enable = $features)]
        unsafe fn abreast<const N: usize>(mut members: [Self; N]) -> [Self; N] {
            // SAFETY: there is no instruction.
            unsafe {
                match &mut members[..] {
                    [a, b, c] => touch!($class: a b c),
                    [a, b, c, d] => touch!($class: a b c d),
                    _ => {}
                }
            }
            members
        }

        #[inline]
        #[target_feature(enable = $features)]
        unsafe fn within<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        #[inline(always)]
        unsafe fn look_up<E: Word, const N: usize>(table: &[[E; N]], rows: Self, column: usize) -> Self {
            // SAFETY: the caller has confined the rows.
            unsafe { shuffles::look_up(table, rows, column) }
        }

        #[cold]
        #[inline(never)]
        #[target_feature(enable = $features)]
        unsafe fn apart<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
    };
}

const EVENS: i32 = 0b10_00_10_00;
const ODDS: i32 = 0b11_01_11_01;
const NEAREST: i32 = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;
const DOWN: i32 = _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC;
const UP: i32 = _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC;
const TOWARD_ZERO: i32 = _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Avx2<W>(__m256i, PhantomData<W>);

// SAFETY: it is a vector of words.
unsafe impl<W: Word> Register for Avx2<W> {
    type Word = W;
    type Single<Other: Word> = Avx2<Other>;

    with_features!("avx2,fma,f16c", ymm_reg);

    #[inline(always)]
    fn splat(bits: u64) -> Self {
        // SAFETY: as for every operation.
        Self(
            unsafe {
                if W::IS_WIDE {
                    _mm256_set1_epi64x(bits as i64)
                } else {
                    _mm256_set1_epi32(bits as i32)
                }
            },
            PhantomData,
        )
    }

    #[inline(always)]
    fn any(mask: Self) -> bool {
        // SAFETY: likewise.
        unsafe {
            match W::IS_WIDE {
                true => _mm256_movemask_pd(_mm256_castsi256_pd(mask.0)) != 0,
                false => _mm256_movemask_ps(_mm256_castsi256_ps(mask.0)) != 0,
            }
        }
    }

    intrinsics! {
        select(mask, a, b) = _mm256_blendv_ps(b, a, mask), _mm256_blendv_pd(b, a, mask);
        lesser(a, b) = _mm256_min_ps(a, b), _mm256_min_pd(a, b);
        greater(a, b) = _mm256_max_ps(a, b), _mm256_max_pd(a, b);
        add(a, b) = _mm256_add_ps(a, b), _mm256_add_pd(a, b);
        sub(a, b) = _mm256_sub_ps(a, b), _mm256_sub_pd(a, b);
        mul(a, b) = _mm256_mul_ps(a, b), _mm256_mul_pd(a, b);
        div(a, b) = _mm256_div_ps(a, b), _mm256_div_pd(a, b);
        sqrt(a) = _mm256_sqrt_ps(a), _mm256_sqrt_pd(a);
        fma(a, b, c) = _mm256_fmadd_ps(a, b, c), _mm256_fmadd_pd(a, b, c);
        round_nearest(a) = _mm256_round_ps::<NEAREST>(a), _mm256_round_pd::<NEAREST>(a);
        round_down(a) = _mm256_round_ps::<DOWN>(a), _mm256_round_pd::<DOWN>(a);
        round_up(a) = _mm256_round_ps::<UP>(a), _mm256_round_pd::<UP>(a);
        round_towardzero(a) = _mm256_round_ps::<TOWARD_ZERO>(a), _mm256_round_pd::<TOWARD_ZERO>(a);
        eq(a, b) = _mm256_cmp_ps::<_CMP_EQ_OQ>(a, b), _mm256_cmp_pd::<_CMP_EQ_OQ>(a, b);
        ne(a, b) = _mm256_cmp_ps::<_CMP_NEQ_UQ>(a, b), _mm256_cmp_pd::<_CMP_NEQ_UQ>(a, b);
        lt(a, b) = _mm256_cmp_ps::<_CMP_LT_OQ>(a, b), _mm256_cmp_pd::<_CMP_LT_OQ>(a, b);
        le(a, b) = _mm256_cmp_ps::<_CMP_LE_OQ>(a, b), _mm256_cmp_pd::<_CMP_LE_OQ>(a, b);
        and(a, b) = _mm256_and_si256(a, b);
        or(a, b) = _mm256_or_si256(a, b);
        xor(a, b) = _mm256_xor_si256(a, b);
        int_add(a, b) = _mm256_add_epi32(a, b), _mm256_add_epi64(a, b);
        int_sub(a, b) = _mm256_sub_epi32(a, b), _mm256_sub_epi64(a, b);
        int_mul(a, b) = _mm256_mullo_epi32(a, b), product_of_longs(a, b);
        int_shl(a, b) = _mm256_sllv_epi32(a, b), _mm256_sllv_epi64(a, b);
        int_shr(a, b) = _mm256_srlv_epi32(a, b), _mm256_srlv_epi64(a, b);
        int_sar(a, b) = _mm256_srav_epi32(a, b), shift_longs_with_sign(a, b);
        int_eq(a, b) = _mm256_cmpeq_epi32(a, b), _mm256_cmpeq_epi64(a, b);
        int_lt(a, b) = _mm256_cmpgt_epi32(b, a), _mm256_cmpgt_epi64(b, a);
        from_int(a) = _mm256_cvtepi32_ps(a);
        from_half(a) = _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256::<1>(a)));
        to_half(a) = _mm256_cvtepu16_epi32(_mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(a));
        from_float(a) = _mm256_cvtps_pd(_mm256_castps256_ps128(_mm256_permutevar8x32_ps(a, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0))));
        to_float(a) = _mm256_cvtepu32_epi64(_mm_castps_si128(_mm256_cvtpd_ps(a)));
    }
}

impl<W: Word> Shuffles for Avx2<W> {
    intrinsics! {
        evens(a, b) = _mm256_shuffle_ps::<EVENS>(a, b), _mm256_unpacklo_pd(a, b);
        odds(a, b) = _mm256_shuffle_ps::<ODDS>(a, b), _mm256_unpackhi_pd(a, b);
    }

    /// A register holds only one half of each of eight longs.
    #[inline(always)]
    fn permute(words: [u64; Table::SHORT], index: Self) -> Self {
        let (lower, upper) = (
            Avx2::<u32>::from_lanes(|at| words[at]),
            Avx2::<u32>::from_lanes(|at| words[at] >> 32),
        );
        // SAFETY: as for every operation.
        unsafe {
            if !W::IS_WIDE {
                return Self(_mm256_permutevar8x32_epi32(lower.0, index.0), PhantomData);
            }
            let twice = _mm256_shuffle_epi32::<0b10_10_00_00>(index.0);
            let (lower, upper) = (
                _mm256_permutevar8x32_epi32(lower.0, twice),
                _mm256_permutevar8x32_epi32(upper.0, twice),
            );
            Self(_mm256_blend_epi32::<0b1010_1010>(lower, upper), PhantomData)
        }
    }

    #[inline(always)]
    unsafe fn load_spans(start: impl Fn(usize) -> *const u8) -> Self {
        // SAFETY: the caller has a span at each.
        Self(unsafe { _mm256_loadu2_m128i(start(1).cast(), start(0).cast()) }, PhantomData)
    }
}

/// From the products of their halves.
#[inline]
#[target_feature(enable = "avx2")]
fn product_of_longs(a: __m256i, b: __m256i) -> __m256i {
    let middle = _mm256_add_epi64(
        _mm256_mul_epu32(_mm256_srli_epi64::<32>(a), b),
        _mm256_mul_epu32(a, _mm256_srli_epi64::<32>(b)),
    );
    _mm256_add_epi64(_mm256_mul_epu32(a, b), _mm256_slli_epi64::<32>(middle))
}

/// The zeros that come in are ones for a number that is complemented before and after.
#[inline]
#[target_feature(enable = "avx2")]
fn shift_longs_with_sign(a: __m256i, count: __m256i) -> __m256i {
    let negative = _mm256_cmpgt_epi64(_mm256_setzero_si256(), a);
    _mm256_xor_si256(_mm256_srlv_epi64(_mm256_xor_si256(a, negative), count), negative)
}

/// The mask of the words of 32 bits that make so many bytes, which are fewer than a register's.
#[inline(always)]
fn first_bytes(count: usize) -> __mmask16 {
    (1 << (count / 4)) - 1
}

/// LLVM keeps a truth in a mask register, though it is written here as a vector.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Avx512<W>(__m512i, PhantomData<W>);

// SAFETY: it is a vector of words.
unsafe impl<W: Word> Register for Avx512<W> {
    type Word = W;
    type Single<Other: Word> = Avx512<Other>;

    with_features!("avx512f,avx512dq", zmm_reg);

    #[inline(always)]
    fn splat(bits: u64) -> Self {
        // SAFETY: as for every operation.
        Self(
            unsafe {
                if W::IS_WIDE {
                    _mm512_set1_epi64(bits as i64)
                } else {
                    _mm512_set1_epi32(bits as i32)
                }
            },
            PhantomData,
        )
    }

    #[inline(always)]
    fn any(mask: Self) -> bool {
        // SAFETY: likewise.
        unsafe {
            if W::IS_WIDE {
                _mm512_movepi64_mask(mask.0) != 0
            } else {
                _mm512_movepi32_mask(mask.0) != 0
            }
        }
    }

    #[inline(always)]
    unsafe fn load_some(elements: *const u8, size: usize, count: usize) -> Self {
        // SAFETY: the caller has `count` elements, and the mask keeps to their bytes.
        unsafe {
            if size != size_of::<W>() {
                return load_padded(elements, size, count);
            }
            let copies = Self::splat(elements.cast::<W>().read().into());
            Self(
                _mm512_mask_loadu_epi32(copies.0, first_bytes(count * size), elements.cast()),
                PhantomData,
            )
        }
    }

    #[inline(always)]
    unsafe fn store_some(self, elements: *mut u8, size: usize, count: usize) {
        // SAFETY: likewise.
        unsafe {
            match size == size_of::<W>() {
                true => {
                    _mm512_mask_storeu_epi32(elements.cast(), first_bytes(count * size), self.0)
                }
                false => store_lanes(self, elements, size, count),
            }
        }
    }

    intrinsics! {
        select(mask, a, b) = _mm512_mask_blend_ps(_mm512_movepi32_mask(mask), b, a),
            _mm512_mask_blend_pd(_mm512_movepi64_mask(mask), b, a);
        lesser(a, b) = _mm512_min_ps(a, b), _mm512_min_pd(a, b);
        greater(a, b) = _mm512_max_ps(a, b), _mm512_max_pd(a, b);
        add(a, b) = _mm512_add_ps(a, b), _mm512_add_pd(a, b);
        sub(a, b) = _mm512_sub_ps(a, b), _mm512_sub_pd(a, b);
        mul(a, b) = _mm512_mul_ps(a, b), _mm512_mul_pd(a, b);
        div(a, b) = _mm512_div_ps(a, b), _mm512_div_pd(a, b);
        sqrt(a) = _mm512_sqrt_ps(a), _mm512_sqrt_pd(a);
        fma(a, b, c) = _mm512_fmadd_ps(a, b, c), _mm512_fmadd_pd(a, b, c);
        round_nearest(a) = _mm512_roundscale_ps::<NEAREST>(a), _mm512_roundscale_pd::<NEAREST>(a);
        round_down(a) = _mm512_roundscale_ps::<DOWN>(a), _mm512_roundscale_pd::<DOWN>(a);
        round_up(a) = _mm512_roundscale_ps::<UP>(a), _mm512_roundscale_pd::<UP>(a);
        round_towardzero(a) = _mm512_roundscale_ps::<TOWARD_ZERO>(a), _mm512_roundscale_pd::<TOWARD_ZERO>(a);
        eq(a, b) = _mm512_movm_epi32(_mm512_cmpeq_ps_mask(a, b)), _mm512_movm_epi64(_mm512_cmpeq_pd_mask(a, b));
        ne(a, b) = _mm512_movm_epi32(_mm512_cmpneq_ps_mask(a, b)), _mm512_movm_epi64(_mm512_cmpneq_pd_mask(a, b));
        lt(a, b) = _mm512_movm_epi32(_mm512_cmplt_ps_mask(a, b)), _mm512_movm_epi64(_mm512_cmplt_pd_mask(a, b));
        le(a, b) = _mm512_movm_epi32(_mm512_cmple_ps_mask(a, b)), _mm512_movm_epi64(_mm512_cmple_pd_mask(a, b));
        and(a, b) = _mm512_and_si512(a, b);
        or(a, b) = _mm512_or_si512(a, b);
        xor(a, b) = _mm512_xor_si512(a, b);
        int_add(a, b) = _mm512_add_epi32(a, b), _mm512_add_epi64(a, b);
        int_sub(a, b) = _mm512_sub_epi32(a, b), _mm512_sub_epi64(a, b);
        int_mul(a, b) = _mm512_mullo_epi32(a, b), _mm512_mullo_epi64(a, b);
        int_shl(a, b) = _mm512_sllv_epi32(a, b), _mm512_sllv_epi64(a, b);
        int_shr(a, b) = _mm512_srlv_epi32(a, b), _mm512_srlv_epi64(a, b);
        int_sar(a, b) = _mm512_srav_epi32(a, b), _mm512_srav_epi64(a, b);
        int_eq(a, b) = _mm512_movm_epi32(_mm512_cmpeq_epi32_mask(a, b)), _mm512_movm_epi64(_mm512_cmpeq_epi64_mask(a, b));
        int_lt(a, b) = _mm512_movm_epi32(_mm512_cmplt_epi32_mask(a, b)), _mm512_movm_epi64(_mm512_cmplt_epi64_mask(a, b));
        from_int(a) = _mm512_cvtepi32_ps(a);
        from_half(a) = _mm512_cvtph_ps(_mm512_cvtepi32_epi16(a));
        to_half(a) = _mm512_cvtepu16_epi32(_mm512_cvtps_ph::<NEAREST>(a));
        from_float(a) = _mm512_cvtps_pd(_mm256_castsi256_ps(_mm512_cvtepi64_epi32(a)));
        to_float(a) = _mm512_cvtepu32_epi64(_mm256_castps_si256(_mm512_cvtpd_ps(a)));
    }
}

impl<W: Word> Shuffles for Avx512<W> {
    intrinsics! {
        evens(a, b) = _mm512_shuffle_ps::<EVENS>(a, b), _mm512_unpacklo_pd(a, b);
        odds(a, b) = _mm512_shuffle_ps::<ODDS>(a, b), _mm512_unpackhi_pd(a, b);
    }

    /// Words of 32 bits are there twice, so that a compiler can see that higher bits do not count.
    #[inline(always)]
    fn permute(words: [u64; Table::SHORT], index: Self) -> Self {
        let table = Self::from_lanes(|at| words[at % Table::SHORT]);
        // SAFETY: as for every operation.
        let found = unsafe {
            match W::IS_WIDE {
                true => _mm512_permutexvar_epi64(index.0, table.0),
                false => _mm512_permutexvar_epi32(index.0, table.0),
            }
        };
        Self(found, PhantomData)
    }

    #[inline(always)]
    unsafe fn load_spans(start: impl Fn(usize) -> *const u8) -> Self {
        // SAFETY: the caller has a span at each.
        unsafe {
            let (lower, upper) =
                (Avx2::<W>::load_spans(&start), Avx2::<W>::load_spans(|span| start(span + 2)));
            Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(lower.0), upper.0), PhantomData)
        }
    }
}
