//! Written by `make fit` from the recipes in `tools/fit/`. Edit those, not this.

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

/// The same up to a right angle.
pub const SIN_SPEC: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.11280 * 2^-24.
        -0.16666659712791443,
        0.00833306647837162,
        -0.00019809440709650517,
        2.605140480227419e-6,
    ],
    double: &[
        // Weighted error: 1.52798 * 2^-53.
        -0.16666666666666144,
        0.008333333333281958,
        -0.00019841269824052329,
        2.7557316471773974e-6,
        -2.5051871953746675e-8,
        1.6047831895950888e-10,
        -7.370091704824317e-13,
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

/// `tan(r) (1 - c r^2) = r + r^3 P(r^2)`, where `c` is `4 / pi^2` as a float.
pub const TAN: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.07797 * 2^-24.
        -0.07195154577493668,
        -0.00176017708145082,
        -7.35007124603726e-5,
    ],
    double: &[
        // Weighted error: 0.02612 * 2^-53.
        -0.071951399246852,
        -0.0017615775267111708,
        -6.971037602417678e-5,
        -3.0208393962858886e-6,
        -1.342900119458742e-7,
        -5.990103952819902e-9,
        -2.81082881562442e-10,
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

/// `sin(pi r) = r (pi + r^2 P(r^2))`, up to `r = 1/2`.
pub const SINPI_WHOLE: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.00398 * 2^-24.
        -5.167712688446045,
        2.5501604080200195,
        -0.5992178916931152,
        0.08189091086387634,
        -0.006772353779524565,
    ],
    double: &[
        // Weighted error: 0.00529 * 2^-53.
        -5.167712780049969,
        2.550164039877269,
        -0.5992645293177656,
        0.08214588655280688,
        -0.007370430321749377,
        0.0004662989048448076,
        -2.1901171149624173e-5,
        7.6738646302117e-7,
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
        &[0x00000000], &[0xa2f9836e], &[0x4e441529], &[0xfc2757d1], &[0xf534ddc0], &[0xdb629599], &[0x3c439041], &[0xfe5163ab],
    ],
    double: &[
        &[0x0000000000000000], &[0xa2f9836e4e441529], &[0xfc2757d1f534ddc0], &[0xdb6295993c439041], &[0xfe5163abdebbc561], &[0xb7246e3a424dd2e0],
        &[0x06492eea09d1921c], &[0xfe1deb1cb129a73e], &[0xe88235f52ebb4484], &[0xe99c7026b45f7e41], &[0x3991d639835339f4], &[0x9c845f8bbdf9283b],
        &[0x1ff897ffde05980f], &[0xef2f118b5a0a6d1f], &[0x6d367ecf27cb09b7], &[0x4f463f669e5fea2d], &[0x7527bac7ebe5f17b], &[0x3d0739f78a5292ea],
        &[0x6bfb5fb11f8d5d08], &[0x56033046fc7b6bab], &[0xf0cfbc209af4361d], &[0xa9e391615ee61b08],
    ],
} };
