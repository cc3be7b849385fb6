//! Written by `make fit` from the recipes in `tools/fit/`. Edit those, not this.

/// `2^r = 1 + r P(r)`.
pub const ROUGH_EXP2: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 47.32767 * 2^-24.
        0.6931241750717163,
        0.2402409166097641,
        0.055906496942043304,
        0.009583145380020142,
    ],
    double: &[],
};

/// `log2(1 + f) = f P(f)`.
pub const ROUGH_LOG2: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 18.76861 * 2^-24.
        1.442696452140808,
        -0.7213634848594666,
        0.4806250333786011,
        -0.35937610268592834,
        0.2957448959350586,
        -0.2692793011665344,
        0.17134913802146912,
    ],
    double: &[],
};

/// `sin(r) = r + r^3 P(r^2)`.
pub const ROUGH_SIN: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 19.53478 * 2^-24.
        -0.16665823757648468,
        0.008313821628689766,
        -0.00018527092470321804,
    ],
    double: &[],
};
