//! Written by `make fit` from the recipes in `tools/fit/`. Edit those, not this.

/// `ln 2`.
pub const LN_2: gentype::Constant = gentype::PerFormat {
    float: gentype::Words { hi: 0.6931471824645996, lo: -1.9046542121259336e-9, tail: -8.78318373858934e-17 },
    double: gentype::Words { hi: 0.6931471805599453, lo: 2.3190468138462996e-17, tail: 5.707708438416212e-34 },
};

/// `ln 10`.
pub const LN_10: gentype::Constant = gentype::PerFormat {
    float: gentype::Words { hi: 2.3025851249694824, lo: -3.1975435632602967e-8, tail: -1.1052540117192076e-15 },
    double: gentype::Words { hi: 2.302585092994046, lo: -2.1707562233822494e-16, tail: -9.984262454465777e-33 },
};

/// `log10(2)`.
pub const LOG10_2: gentype::Constant = gentype::PerFormat {
    float: gentype::Words { hi: 0.3010300099849701, lo: -1.432098883924482e-8, tail: -5.831487660878386e-17 },
    double: gentype::Words { hi: 0.3010299956639812, lo: -2.8037281277851704e-18, tail: 5.471948402314639e-35 },
};

/// `g 2^(j/8)`. The factor `g` is near 1, and such that one word holds each within 0.102 ULP (double 0.051).
pub const EIGHTHS: gentype::Table = gentype::Table { name: "eighths", entries: gentype::PerFormat {
    float: &[
        &[0x3f80180c], &[0x3f8baffb], &[0x3f985489], &[0x3fa61e06], &[0x3fb526f5], &[0x3fc58c40], &[0x3fd76d6e], &[0x3feaece1],
    ],
    double: &[
        &[0x3ff0000000099b70], &[0x3ff172b83c87cb84], &[0x3ff306fe0a3d23dd], &[0x3ff4bfdad5429fa6], &[0x3ff6a09e668cd1f8], &[0x3ff8ace5423971d4],
        &[0x3ffae89f996afbf1], &[0x3ffd5818dd0d4328],
    ],
} };

/// `g 2^(j/8) / 2` and `g 2^(-j/8) / 2`.
pub const HALF_EIGHTHS: gentype::Table = gentype::Table { name: "half_eighths", entries: gentype::PerFormat {
    float: &[
        &[0x3f00180c, 0x3f00180c], &[0x3f0baffb, 0x3eeaece1], &[0x3f185489, 0x3ed76d6e], &[0x3f261e06, 0x3ec58c40], &[0x3f3526f5, 0x3eb526f5], &[0x3f458c40, 0x3ea61e06],
        &[0x3f576d6e, 0x3e985489], &[0x3f6aece1, 0x3e8baffb],
    ],
    double: &[
        &[0x3fe0000000099b70, 0x3fe0000000099b70], &[0x3fe172b83c87cb84, 0x3fdd5818dd0d4328], &[0x3fe306fe0a3d23dd, 0x3fdae89f996afbf1],
        &[0x3fe4bfdad5429fa6, 0x3fd8ace5423971d4], &[0x3fe6a09e668cd1f8, 0x3fd6a09e668cd1f8], &[0x3fe8ace5423971d4, 0x3fd4bfdad5429fa6],
        &[0x3feae89f996afbf1, 0x3fd306fe0a3d23dd], &[0x3fed5818dd0d4328, 0x3fd172b83c87cb84],
    ],
} };

/// `e^r = g (1 + P(r))`.
pub const EXP_EIGHTH: gentype::PerTier<gentype::Polynomial> = gentype::PerTier::new(&[gentype::PerFormat {
    float: &[
        // Weighted error: 0.01437 * 2^-24.
        -0.0007333142566494644,
        0.9992666244506836,
        0.4996333718299866,
        0.1665949821472168,
        0.04163285717368126,
    ],
    double: &[
        // Weighted error: 0.02243 * 2^-53.
        -1.398028384391537e-10,
        0.9999999998601972,
        0.49999999993014055,
        0.16666666664337276,
        0.041666666549910046,
        0.008333333316240366,
        0.0013889827231835263,
        0.00019842449875451362,
    ],
}]);

/// `2^r = g (1 + P(r))`.
pub const EXP2_EIGHTH: gentype::PerTier<gentype::Polynomial> = gentype::PerTier::new(&[gentype::PerFormat {
    float: &[],
    double: &[
        // Weighted error: 0.02268 * 2^-53.
        -1.398028384391537e-10,
        0.6931471804630414,
        0.24022650692553632,
        0.0555041086570762,
        0.009618129080818702,
        0.0013333558077485653,
        0.00015404568760928408,
        1.5254097956112058e-5,
    ],
}]);

/// `10^r = g (1 + P(r))`.
pub const EXP10_EIGHTH: gentype::PerTier<gentype::Polynomial> = gentype::PerTier::new(&[gentype::PerFormat {
    float: &[],
    double: &[
        // Weighted error: 0.02364 * 2^-53.
        -1.398028384391537e-10,
        2.3025850926721376,
        2.6509490548688013,
        2.034678592010708,
        1.1712551457071838,
        0.539382922064956,
        0.20700969364337973,
        0.06810065237162354,
    ],
}]);

/// `cosh(r) = g (1 + P(r^2))`.
pub const COSH_EIGHTH: gentype::PerTier<gentype::Polynomial> = gentype::PerTier::new(&[gentype::PerFormat {
    float: &[
        // Weighted error: 0.31274 * 2^-24.
        -0.0007333328831009567,
        0.49971213936805725,
    ],
    double: &[
        // Weighted error: 0.02239 * 2^-53.
        -1.398028384392473e-10,
        0.4999999999301406,
        0.04166666654981047,
        0.0013889827624168685,
    ],
}, gentype::PerFormat {
    float: &[
        // Weighted error: 0.00024 * 2^-24.
        -0.0007333142566494644,
        0.49963340163230896,
        0.04160788282752037,
    ],
    double: &[
        // Weighted error: 0.02239 * 2^-53.
        -1.398028384392473e-10,
        0.4999999999301406,
        0.04166666654981047,
        0.0013889827624168685,
    ],
}]);

/// `sinh(r) = g r P(r^2)`.
pub const SINH_EIGHTH: gentype::PerTier<gentype::Polynomial> = gentype::PerTier::new(&[gentype::PerFormat {
    float: &[
        // Weighted error: 0.00254 * 2^-24.
        0.9992666840553284,
        0.16655926406383514,
    ],
    double: &[
        // Weighted error: 0.00008 * 2^-53.
        0.9999999998601972,
        0.16666666664337093,
        0.008333333319224626,
        0.00019842340317415973,
    ],
}]);

/// `e^r = 1 + r + r^2 P(r)`.
pub const EXP: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.05242 * 2^-24.
        0.4999999403953552,
        0.1666652113199234,
        0.04166826233267784,
        0.008368674665689468,
        0.00138210563454777,
    ],
    double: &[
        // Weighted error: 0.03322 * 2^-53.
        0.5000000000000011,
        0.1666666666666646,
        0.04166666666652852,
        0.008333333333472775,
        0.0013888888943812767,
        0.00019841269542084395,
        2.4801493029536924e-5,
        2.75575612862393e-6,
        2.7630251669134175e-7,
        2.5006556477204308e-8,
    ],
};

/// `e^r = 1 + r P(r)`.
pub const EXP_SPEC: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 1.54452 * 2^-24.
        0.9999997019767761,
        0.4999915063381195,
        0.16667647659778595,
        0.04189787432551384,
        0.008289736695587635,
    ],
    double: &[
        // Weighted error: 0.03322 * 2^-53.
        1.0,
        0.5000000000000011,
        0.1666666666666646,
        0.04166666666652852,
        0.008333333333472775,
        0.0013888888943812767,
        0.00019841269542084395,
        2.4801493029536924e-5,
        2.75575612862393e-6,
        2.7630251669134175e-7,
        2.5006556477204308e-8,
    ],
};

/// `e^r - 1 = r + r^2 P(r)`.
pub const EXPM1_SPEC: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.22903 * 2^-24.
        0.4999999701976776,
        0.1666654646396637,
        0.04166743531823158,
        0.00836625974625349,
        0.0013870660914108157,
    ],
    double: &[
        // Weighted error: 0.16668 * 2^-53.
        0.5000000000000006,
        0.16666666666666646,
        0.04166666666657611,
        0.008333333333361828,
        0.0013888888931458511,
        0.00019841269767000054,
        2.4801505519280528e-5,
        2.7557372044359556e-6,
        2.7625926596677757e-7,
        2.5063322323803653e-8,
    ],
};

/// `e^r - 1 = r + r^2/2 + r^3 P(r)`.
pub const EXPM1: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.00727 * 2^-24.
        0.1666666567325592,
        0.04166649281978607,
        0.008333546109497547,
        0.001393232960253954,
        0.00019761556177400053,
    ],
    double: &[
        // Weighted error: 0.00254 * 2^-53.
        0.16666666666666677,
        0.041666666666666685,
        0.00833333333332175,
        0.0013888888888890299,
        0.0001984126988545027,
        2.4801587288883237e-5,
        2.7557245073858813e-6,
        2.7557320014947727e-7,
        2.5108703180489527e-8,
        2.0896931914920767e-9,
    ],
};

/// `2^r = 1 + r P(r)`.
pub const EXP2: gentype::PerTier<gentype::Polynomial> = gentype::PerTier::new(&[gentype::PerFormat {
    float: &[
        // Weighted error: 1.56308 * 2^-24.
        0.6931470036506653,
        0.24022246897220612,
        0.0555071085691452,
        0.009671291336417198,
        0.0013269521296024323,
    ],
    double: &[],
}, gentype::PerFormat {
    float: &[
        // Weighted error: 0.05019 * 2^-24.
        0.6931471824645996,
        0.24022647738456726,
        0.05550359934568405,
        0.009618505835533142,
        0.0013390806270763278,
        0.00015326471475418657,
    ],
    double: &[],
}]);

/// `sinh(r) = r + r^3 P(r^2)`.
pub const SINH: gentype::PerTier<gentype::Polynomial> = gentype::PerTier::new(&[gentype::PerFormat {
    float: &[
        // Weighted error: 0.22489 * 2^-24.
        0.1666654348373413,
        0.008366542868316174,
    ],
    double: &[
        // Weighted error: 0.00243 * 2^-53.
        0.16666666666666677,
        0.008333333333321386,
        0.00019841269886814843,
        2.7557243454637068e-6,
        2.510931910835765e-8,
    ],
}, gentype::PerFormat {
    float: &[
        // Weighted error: 0.00079 * 2^-24.
        0.1666666716337204,
        0.00833317544311285,
        0.00019974104361608624,
    ],
    double: &[
        // Weighted error: 0.00243 * 2^-53.
        0.16666666666666677,
        0.008333333333321386,
        0.00019841269886814843,
        2.7557243454637068e-6,
        2.510931910835765e-8,
    ],
}]);

/// `cosh(r) = 1 + r^2 P(r^2)`.
pub const COSH: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.00165 * 2^-24.
        0.5,
        0.041666459292173386,
        0.0013935426250100136,
    ],
    double: &[
        // Weighted error: 0.03183 * 2^-53.
        0.5000000000000013,
        0.04166666666651047,
        0.0013888888948355394,
        2.480148850679228e-5,
        2.763180989313201e-7,
    ],
};

/// `tanh(x) = x + x^3 P(x^2)`, up to `ln 2`.
pub const TANH: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.01043 * 2^-24.
        -0.33333325386047363,
        0.1333300769329071,
        -0.05392349138855934,
        0.021582573652267456,
        -0.00790688581764698,
        0.001913525746203959,
    ],
    double: &[
        // Weighted error: 0.00229 * 2^-53.
        -0.3333333333333332,
        0.13333333333331235,
        -0.05396825396706332,
        0.021869488502056687,
        -0.008863234952382521,
        0.003592121730036383,
        -0.0014557876563005892,
        0.000589785320176594,
        -0.0002382385986784127,
        9.458388177005256e-5,
        -3.497248609783841e-5,
        1.0429076088115883e-5,
        -1.7717850509688627e-6,
    ],
};
