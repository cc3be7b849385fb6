check! {
    math (x) -> (r) for [f16 f32 f64]: asin asinpi acos acospi atan atanpi sqrt fabs nan erf erfc
        exp exp2 exp10 expm1 ilogb logb tgamma lgamma sinh cosh tanh asinh acosh atanh log log2
        log10 log1p rsqrt cbrt floor ceil trunc rint round sin cos tan sinpi cospi tanpi;
    math (x y) -> (r) for [f16 f32 f64]: atan2 atan2pi copysign nextafter fmax fmin maxmag minmag
        fdim ldexp pow powr pown rootn fmod remainder hypot;
    math (x y z) -> (r) for [f16 f32 f64]: fma mad;
    math (x) -> (r) for [f32]: native_cos native_exp native_exp2 native_exp10 native_log native_log2
        native_log10 native_recip native_rsqrt native_sin native_sqrt native_tan half_cos half_exp
        half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt
        half_tan;
    math (x y) -> (r) for [f32]: native_divide native_powr half_divide half_powr;
    math (x) -> (r s) for [f16 f32 f64]: frexp lgamma_r fract modf sincos;
    math (x y) -> (r s) for [f16 f32 f64]: remquo;
    extra (x) -> (r) for [f16 f32 f64]: j0 j1 y0 y1 i0 i1 rcbrt nearbyint erfcx normcdf erfinv
        erfcinv normcdfinv rcp_rte rcp_rtz rcp_rtp rcp_rtn sqrt_rte sqrt_rtz sqrt_rtp sqrt_rtn;
    extra (x y) -> (r) for [f32 f64]: jn yn;
    extra (x) -> (r s) for [f16 f32 f64]: sincospi;
    extra (x y) -> (r) for [f16 f32 f64]: scalbn scalbln rhypot add_rte add_rtz add_rtp add_rtn
        sub_rte sub_rtz sub_rtp sub_rtn mul_rte mul_rtz mul_rtp mul_rtn div_rte div_rtz div_rtp
        div_rtn;
    extra (x) -> (r) for [f32 f64]: lrint llrint lround llround;
    extra (x y) -> (r) for [f32]: fdividef;
    extra (x y z) -> (r) for [f16 f32 f64]: norm3d rnorm3d fma_rte fma_rtz fma_rtp fma_rtn;
    extra (x y z w) -> (r) for [f16 f32 f64]: norm4d rnorm4d;
    exact (x) -> (r) for [f16 f32 f64]: asin asinpi acos acospi atan atanpi erf erfc exp exp2 exp10
        expm1 tgamma lgamma sinh cosh tanh asinh acosh atanh log log2 log10 log1p rsqrt cbrt sin cos
        tan sinpi cospi tanpi;
    exact (x y) -> (r) for [f16 f32 f64]: atan2 atan2pi pow powr pown rootn hypot;
    exact (x) -> (r s) for [f16 f32 f64]: lgamma_r sincos;
}
