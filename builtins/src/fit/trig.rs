//! Written by `make fit` from the recipes in `fit/`. Edit those, not this.

/// `pi/2`.
pub const HALF_PI: gentype::Constant = gentype::PerFormat {
    float: gentype::Words { hi: 1.5707963705062866, lo: -4.371138828673793e-8, tail: -1.7151245100058819e-15 },
    double: gentype::Words { hi: 1.5707963267948966, lo: 6.123233995736766e-17, tail: -1.4973849048591698e-33 },
};

/// `sin(r) = r + r^3 P(r^2)`.
pub const SIN: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.06975 * 2^-24.
        -0.16666653752326965,
        0.008332106284797192,
        -0.00019507882825564593,
    ],
    double: &[
        // Weighted error: 0.03673 * 2^-53.
        -0.16666666666666627,
        0.008333333333321128,
        -0.00019841269828771625,
        2.7557313329912876e-6,
        -2.5050701027466202e-8,
        1.5893462932256272e-10,
    ],
};

/// `cos(r) = 1 + r^2 P(r^2)`.
pub const COS: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.00215 * 2^-24.
        -0.5,
        0.04166664555668831,
        -0.0013887303648516536,
        2.443120138195809e-5,
    ],
    double: &[
        // Weighted error: 0.00055 * 2^-53.
        -0.5,
        0.04166666666666659,
        -0.0013888888888872167,
        2.4801587288274783e-5,
        -2.755731400737235e-7,
        2.0875676842068864e-9,
        -1.1357264513890286e-11,
    ],
};

/// `2 tan(r/2) = r + r^3 P(r^2)`.
pub const TAN: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.03690 * 2^-24.
        0.08333322405815125,
        0.008335012942552567,
        0.0008352815639227629,
        0.00010009136894950643,
    ],
    double: &[
        // Weighted error: 0.02163 * 2^-53.
        0.08333333333333381,
        0.008333333333302516,
        0.0008432539689322583,
        8.542768228851699e-5,
        8.655547859020328e-6,
        8.768219025911541e-7,
        8.922106941306736e-8,
        8.517659033936583e-9,
        1.2592741706092e-9,
    ],
};

/// `pi`.
pub const PI: gentype::Constant = gentype::PerFormat {
    float: gentype::Words { hi: 3.1415927410125732, lo: -8.742277657347586e-8, tail: -3.4302490200117637e-15 },
    double: gentype::Words { hi: 3.141592653589793, lo: 1.2246467991473532e-16, tail: -2.9947698097183397e-33 },
};

/// `sin(pi r) = r (3 + P(r^2))`.
pub const SINPI: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.01139 * 2^-24.
        0.14159265160560608,
        -5.1677117347717285,
        2.5500800609588623,
        -0.597095251083374,
        0.06419997662305832,
    ],
    double: &[
        // Weighted error: 0.03307 * 2^-53.
        0.14159265358979323,
        -5.1677127800499525,
        2.550164039872961,
        -0.5992645289090032,
        0.08214586816510361,
        -0.00737000618483353,
        0.0004614446354125137,
    ],
};

/// `cos(pi r) = 1 + r^2 P(r^2)`.
pub const COSPI: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.00732 * 2^-24.
        -4.934802055358887,
        4.058696746826172,
        -1.3347581624984741,
        0.22898851335048676,
    ],
    double: &[
        // Weighted error: 0.00281 * 2^-53.
        -4.934802200544679,
        4.058712126416667,
        -1.3352627688435823,
        0.23533062979391275,
        -0.025806876106553273,
        0.0019293528604651857,
        -0.00010304559944515478,
    ],
};

/// `2/pi`, after a word of zeros.
pub const TWO_OVER_PI: gentype::Table = gentype::Table { name: "two_over_pi", entries: gentype::PerFormat {
    float: &[
        0x00000000,
        0xa2f9836e,
        0x4e441529,
        0xfc2757d1,
        0xf534ddc0,
        0xdb629599,
        0x3c439041,
        0xfe5163ab,
    ],
    double: &[
        0x0000000000000000,
        0xa2f9836e4e441529,
        0xfc2757d1f534ddc0,
        0xdb6295993c439041,
        0xfe5163abdebbc561,
        0xb7246e3a424dd2e0,
        0x06492eea09d1921c,
        0xfe1deb1cb129a73e,
        0xe88235f52ebb4484,
        0xe99c7026b45f7e41,
        0x3991d639835339f4,
        0x9c845f8bbdf9283b,
        0x1ff897ffde05980f,
        0xef2f118b5a0a6d1f,
        0x6d367ecf27cb09b7,
        0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b,
        0x3d0739f78a5292ea,
        0x6bfb5fb11f8d5d08,
        0x56033046fc7b6bab,
    ],
} };
