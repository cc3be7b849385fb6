//! Written by `make fit` from the recipes in `tools/fit/`. Edit those, not this.

/// `2^r - 1 = r P(r)`.
pub const EXP2_SHORT: gentype::Polynomial = gentype::PerFormat {
    float: &[],
    double: &[
        // Weighted error: 40259.52205 * 2^-53.
        0.6931471805568767,
        0.24022650696488843,
        0.05550410906007106,
        0.009618128942600921,
        0.0013333478814206055,
        0.00015403629543589724,
        1.5303609790927187e-5,
        1.321548609629345e-6,
    ],
};

/// `cosh(r ln 2) = P(r^2)`.
pub const COSH_SHORT: gentype::Polynomial = gentype::PerFormat {
    float: &[],
    double: &[
        // Weighted error: 117.98986 * 2^-53.
        1.000000000000013,
        0.2402265069564531,
        0.009618129192938234,
        0.00015403434389617472,
        1.3259517445908577e-6,
    ],
};

/// `sinh(r ln 2) = r P(r^2)`.
pub const SINH_SHORT: gentype::Polynomial = gentype::PerFormat {
    float: &[],
    double: &[
        // Weighted error: 40070.39151 * 2^-53.
        0.6931471805568615,
        0.05550410906115208,
        0.0013333478698805113,
        1.5303640613490446e-5,
    ],
};

/// `log2((1 + s) / (1 - s)) = s P(s^2)`.
pub const LOG2_SHORT: gentype::Polynomial = gentype::PerFormat {
    float: &[],
    double: &[
        // Weighted error: 239.92649 * 2^-53.
        2.88539008177785,
        0.9617966941134319,
        0.5770779423377104,
        0.4122092552644584,
        0.3199055722945527,
        0.2829020290112887,
    ],
};

/// `sin(r) = r P(r^2)`.
pub const SIN_SHORT: gentype::Polynomial = gentype::PerFormat {
    float: &[],
    double: &[
        // Weighted error: 190545.10331 * 2^-53.
        0.9999999999788428,
        -0.16666666608814662,
        0.008333330720141663,
        -0.00019840832770471218,
        2.75239683766058e-6,
        -2.386829878212089e-8,
    ],
};

/// `tan(r) (1 - c r^2) = r P(r^2)`, where `c` is that of `TAN`.
pub const TAN_SHORT: gentype::Polynomial = gentype::PerFormat {
    float: &[],
    double: &[
        // Weighted error: 234798.18635 * 2^-53.
        0.99999999997393,
        -0.07195139716277867,
        -0.0017616042377679372,
        -6.959067444245812e-5,
        -3.2384031499219637e-6,
    ],
};

/// `asin(t) = t P(t^2)`.
pub const ASIN_SHORT: gentype::Polynomial = gentype::PerFormat {
    float: &[],
    double: &[
        // Weighted error: 135967.27276 * 2^-53.
        0.9999999999849014,
        0.16666667421698617,
        0.0749993819801148,
        0.04466203568415373,
        0.030092208479928096,
        0.02471154369853573,
        0.007223834395017681,
        0.0349515383501002,
    ],
};

/// `atan(t) = t P(t^2)`.
pub const ATAN_SHORT: gentype::Polynomial = gentype::PerFormat {
    float: &[],
    double: &[
        // Weighted error: 186648.25355 * 2^-53.
        0.9999999999792744,
        -0.3333333213387886,
        0.19999886295605485,
        -0.1428164884908607,
        0.11041158832529364,
        -0.08459635533930278,
        0.04713989384525095,
    ],
};

/// `erfc(a) = e^(-a^2) t P(t - 1/5)`, where `t = 1 / (a + 3)`.
pub const ERFC_SHORT: gentype::Polynomial = gentype::PerFormat {
    float: &[],
    double: &[
        // Weighted error: 325215.11828 * 2^-53.
        1.2769783815408937,
        6.964665819300935,
        29.062484145348765,
        89.95283730718056,
        187.56883796450967,
        176.05627258337557,
        -273.2844142628447,
        -959.1691472841327,
        154.34096608927663,
        3955.412964457654,
        535.5891444162589,
        -14439.074254120653,
    ],
};

/// `erfc(a) = 2^(a P(a))`.
pub const ERF_SHORT: gentype::Polynomial = gentype::PerFormat {
    float: &[],
    double: &[
        // Weighted error: 31846.67345 * 2^-53.
        -1.627907028605351,
        -0.9184481895021583,
        -0.14826949850785365,
        0.027596239543868785,
        0.0003032313760847422,
        -0.002451237290210041,
        0.0008582179866139865,
        -4.295211651778826e-5,
        -9.387543187833304e-5,
        5.058612568197723e-5,
        -1.4495911760704506e-5,
        2.5548100485636095e-6,
        -2.611404052702921e-7,
        1.1892809297733009e-8,
    ],
};

/// `STIRLING` from 4 on, for logarithms to the base 2.
pub const STIRLING_SHORT: gentype::Polynomial = gentype::PerFormat {
    float: &[],
    double: &[
        // Weighted error: 129.09345 * 2^-53.
        0.12022458673998924,
        -0.004007485873591484,
        0.001144949315888321,
        -0.0008560416499522101,
        0.001135826188705856,
        -0.0015776868498581747,
    ],
};
