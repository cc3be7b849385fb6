//! The Rust function of every builtin of the first release. That this compiles is the test.

#![allow(unused_imports)]

mod math {
    use oxclc::math::{
        acos, acosh, acospi, asin, asinh, asinpi, atan, atan2, atan2pi, atanh, atanpi, cbrt, ceil,
        copysign, cos, cosh, cospi, erf, erfc, exp, exp2, exp10, expm1, fabs, fdim, floor, fma,
        fmax, fmin, fmod, fract, frexp, half_cos, half_divide, half_exp, half_exp2, half_exp10,
        half_log, half_log2, half_log10, half_powr, half_recip, half_rsqrt, half_sin, half_sqrt,
        half_tan, hypot, ilogb, ldexp, lgamma, lgamma_r, log, log1p, log2, log10, logb, mad,
        maxmag, minmag, modf, nan, native_cos, native_divide, native_exp, native_exp2,
        native_exp10, native_log, native_log2, native_log10, native_powr, native_recip,
        native_rsqrt, native_sin, native_sqrt, native_tan, nextafter, pow, pown, powr, remainder,
        remquo, rint, rootn, round, rsqrt, sin, sincos, sinh, sinpi, sqrt, tan, tanh, tanpi,
        tgamma, trunc,
    };
}

mod integer {
    use oxclc::integer::{
        abs, abs_diff, add_sat, bit_reverse, bitfield_extract_signed, bitfield_extract_unsigned,
        bitfield_insert, clz, ctz, dot_4x8packed_ss_int, dot_4x8packed_su_int,
        dot_4x8packed_us_int, dot_4x8packed_uu_uint, dot_acc_sat_4x8packed_ss_int,
        dot_acc_sat_4x8packed_su_int, dot_acc_sat_4x8packed_us_int, dot_acc_sat_4x8packed_uu_uint,
        dot_acc_sat_char, dot_acc_sat_mixed, dot_acc_sat_uchar, dot_char, dot_mixed, dot_uchar,
        hadd, mad_hi, mad_sat, mad24, mul_hi, mul24, popcount, rhadd, rotate, sub_sat, upsample,
    };
}

mod common {
    use oxclc::common::{clamp, degrees, max, min, mix, radians, sign, smoothstep, step};
}

mod geometric {
    use oxclc::geometric::{
        cross, distance, dot, fast_distance, fast_length, fast_normalize, length, normalize,
    };
}

mod relational {
    use oxclc::relational::{
        all, any, bitselect, isequal, isfinite, isgreater, isgreaterequal, isinf, isless,
        islessequal, islessgreater, isnan, isnormal, isnotequal, isordered, isunordered, select,
        shuffle, shuffle2, signbit,
    };
}

mod convert {
    use oxclc::convert::{
        convert_char, convert_char_rte, convert_char_rtn, convert_char_rtp, convert_char_rtz,
        convert_char_sat, convert_char_sat_rte, convert_char_sat_rtn, convert_char_sat_rtp,
        convert_char_sat_rtz, convert_double, convert_double_rte, convert_double_rtn,
        convert_double_rtp, convert_double_rtz, convert_float, convert_float_rte,
        convert_float_rtn, convert_float_rtp, convert_float_rtz, convert_half, convert_half_rte,
        convert_half_rtn, convert_half_rtp, convert_half_rtz, convert_int, convert_int_rte,
        convert_int_rtn, convert_int_rtp, convert_int_rtz, convert_int_sat, convert_int_sat_rte,
        convert_int_sat_rtn, convert_int_sat_rtp, convert_int_sat_rtz, convert_long,
        convert_long_rte, convert_long_rtn, convert_long_rtp, convert_long_rtz, convert_long_sat,
        convert_long_sat_rte, convert_long_sat_rtn, convert_long_sat_rtp, convert_long_sat_rtz,
        convert_short, convert_short_rte, convert_short_rtn, convert_short_rtp, convert_short_rtz,
        convert_short_sat, convert_short_sat_rte, convert_short_sat_rtn, convert_short_sat_rtp,
        convert_short_sat_rtz, convert_uchar, convert_uchar_rte, convert_uchar_rtn,
        convert_uchar_rtp, convert_uchar_rtz, convert_uchar_sat, convert_uchar_sat_rte,
        convert_uchar_sat_rtn, convert_uchar_sat_rtp, convert_uchar_sat_rtz, convert_uint,
        convert_uint_rte, convert_uint_rtn, convert_uint_rtp, convert_uint_rtz, convert_uint_sat,
        convert_uint_sat_rte, convert_uint_sat_rtn, convert_uint_sat_rtp, convert_uint_sat_rtz,
        convert_ulong, convert_ulong_rte, convert_ulong_rtn, convert_ulong_rtp, convert_ulong_rtz,
        convert_ulong_sat, convert_ulong_sat_rte, convert_ulong_sat_rtn, convert_ulong_sat_rtp,
        convert_ulong_sat_rtz, convert_ushort, convert_ushort_rte, convert_ushort_rtn,
        convert_ushort_rtp, convert_ushort_rtz, convert_ushort_sat, convert_ushort_sat_rte,
        convert_ushort_sat_rtn, convert_ushort_sat_rtp, convert_ushort_sat_rtz,
    };
}

mod extra {
    use oxclc::extra::{
        add_rte, add_rtn, add_rtp, add_rtz, div_rte, div_rtn, div_rtp, div_rtz, erfcinv, erfcx,
        erfinv, fdividef, fma_rte, fma_rtn, fma_rtp, fma_rtz, i0, i1, j0, j1, jn, llrint, llround,
        lrint, lround, mul_rte, mul_rtn, mul_rtp, mul_rtz, nearbyint, norm, norm3d, norm4d,
        normcdf, normcdfinv, rcbrt, rcp_rte, rcp_rtn, rcp_rtp, rcp_rtz, rhypot, rnorm, rnorm3d,
        rnorm4d, scalbln, scalbn, sincospi, sqrt_rte, sqrt_rtn, sqrt_rtp, sqrt_rtz, sub_rte,
        sub_rtn, sub_rtp, sub_rtz, y0, y1, yn,
    };
}

mod intrinsic {
    use oxclc::intrinsic::{
        byte_perm, clzll, cuda_ilogb, double2hiint, double2loint, ffs, float_as_int, float2half_rn,
        half2float, hiloint2double, int_as_float, popcll, pown_short, rcp64h, rsqrt_rte, sad,
        saturate, scalb, vabs2, vabs4, vabsdiffs2, vabsdiffs4, vabsdiffu2, vabsdiffu4, vabsss2,
        vabsss4, vadd2, vadd4, vaddss2, vaddss4, vaddus2, vaddus4, vavgs2, vavgs4, vavgu2, vavgu4,
        vcmpeq2, vcmpeq4, vcmpges2, vcmpges4, vcmpgeu2, vcmpgeu4, vcmpgts2, vcmpgts4, vcmpgtu2,
        vcmpgtu4, vcmples2, vcmples4, vcmpleu2, vcmpleu4, vcmplts2, vcmplts4, vcmpltu2, vcmpltu4,
        vcmpne2, vcmpne4, vhaddu2, vhaddu4, vmaxs2, vmaxs4, vmaxu2, vmaxu4, vmins2, vmins4, vminu2,
        vminu4, vneg2, vneg4, vnegss2, vnegss4, vsads2, vsads4, vsadu2, vsadu4, vseteq2, vseteq4,
        vsetges2, vsetges4, vsetgeu2, vsetgeu4, vsetgts2, vsetgts4, vsetgtu2, vsetgtu4, vsetles2,
        vsetles4, vsetleu2, vsetleu4, vsetlts2, vsetlts4, vsetltu2, vsetltu4, vsetne2, vsetne4,
        vsub2, vsub4, vsubss2, vsubss4, vsubus2, vsubus4,
    };
}
