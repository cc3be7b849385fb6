//! Written by `make fit` from the recipes in `tools/fit/`. Edit those, not this.

/// `ln(2) / 8`, with a short first word.
pub const LN_2_EIGHTH: gentype::Constant = gentype::PerFormat {
    float: gentype::Words { hi: 0.08664703369140625, lo: -3.636121391537017e-6, tail: -2.1549305918790347e-14 },
    double: gentype::Words { hi: 0.08664339757001471, lo: -2.1549305657018543e-14, tail: 2.4338063654759374e-32 },
};

/// `log(1 + j/8) - j ln(2) / 8` in two words, the first as short as that of `LN_2_EIGHTH`.
pub const LOG_EIGHTHS: gentype::Table = gentype::Table { name: "log_eighths", entries: gentype::PerFormat {
    float: &[
        &[0x00000000, 0x00000000], &[0x3cff2000, 0xb66e433d], &[0x3d4c3800, 0xb5b375fa], &[0x3d6fb800, 0xb5cfa3ea], &[0x3d713800, 0x346dc55e], &[0x3d563000, 0xb58be138],
        &[0x3d22d800, 0xb5b832db], &[0x3cb51000, 0x36292570],
    ],
    double: &[
        &[0x0000000000000000, 0x0000000000000000], &[0x3f9fe311bcc30000, 0xbd1c252e3ad1da44], &[0x3fa986d322818000, 0x3cd93b564dd44000],
        &[0x3fadf6cc17058000, 0x3d2a78a7846ef6e8], &[0x3fae27076e2b0000, 0xbd1a342c2af0003c], &[0x3faac5dd07b20000, 0xbd17e4f7b07e2fca],
        &[0x3fa45ad1f3498000, 0xbd351951749d9713], &[0x3f96a2a925700000, 0xbcb7532ac1258203],
    ],
} };

/// `2 atanh(t/2) = t + t^3 P(t^2)`.
pub const LOG_EIGHTH: gentype::WidePolynomial = gentype::WidePolynomial { hi: gentype::PerFormat {
    float: &[
        // Weighted error: 0.00007 * 2^-24.
        0.083333320915699,
        0.012511427514255047,
    ],
    double: &[
        // Weighted error: 0.00000 * 2^-53.
        0.08333333333333333,
        0.0124999999999988,
        0.0022321428586456853,
        0.00043402695637962367,
        8.898214578783471e-5,
    ],
}, lo: gentype::PerFormat {
    float: &[
        -5.765694588433234e-10,
    ],
    double: &[
        4.936883211309879e-18,
    ],
} };

/// `2 atanh(s) = 2s + s^3 P(s^2)`.
pub const LOG: gentype::Polynomial = gentype::PerFormat {
    float: &[],
    double: &[
        // Weighted error: 0.01112 * 2^-53.
        0.6666666666666734,
        0.3999999999941662,
        0.28571428742036564,
        0.22222198603910515,
        0.18183562923385363,
        0.1531408271044635,
        0.14795657258963152,
    ],
};

/// `log(1 + f) = f + f^2 P(f)`.
pub const LOG_DIRECT: gentype::PerTier<gentype::Polynomial> = gentype::PerTier::new(&[gentype::PerFormat {
    float: &[
        // Weighted error: 0.51118 * 2^-24.
        -0.49999991059303284,
        0.33333951234817505,
        -0.2500176727771759,
        0.19961977005004883,
        -0.1657063215970993,
        0.14919906854629517,
        -0.14305466413497925,
        0.08723671734333038,
    ],
    double: &[],
}, gentype::PerFormat {
    float: &[
        // Weighted error: 0.07030 * 2^-24.
        -0.49999988079071045,
        0.33333325386047363,
        -0.25001609325408936,
        0.20002004504203796,
        -0.16608409583568573,
        0.14180849492549896,
        -0.13248084485530853,
        0.1291300505399704,
        -0.07619097828865051,
    ],
    double: &[],
}]);

/// `log(1 + f) = f - f^2/2 + f^3 P(f)`.
pub const LOG_THIRD: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.09935 * 2^-24.
        0.3333333134651184,
        -0.250008225440979,
        0.20001213252544403,
        -0.16623230278491974,
        0.14202357828617096,
        -0.13162663578987122,
        0.1275719702243805,
        -0.07620378583669662,
    ],
    double: &[],
};

/// `log2(e)`.
pub const LOG2_E: gentype::Constant = gentype::PerFormat {
    float: gentype::Words { hi: 1.4426950216293335, lo: 1.925963033500011e-8, tail: -4.237339493363577e-16 },
    double: gentype::Words { hi: 1.4426950408889634, lo: 2.0355273740931033e-17, tail: -1.0614659956117258e-33 },
};

/// `log10(e)`.
pub const LOG10_E: gentype::Constant = gentype::PerFormat {
    float: gentype::Words { hi: 0.4342944920063019, lo: -1.0103049952192578e-8, tail: -1.0003910416815496e-16 },
    double: gentype::Words { hi: 0.4342944819032518, lo: 1.098319650216765e-17, tail: 3.717181233110959e-34 },
};

/// `log2(1 + f) = f (log2(e) + f P(f))`.
pub const LOG2_DIRECT: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.07744 * 2^-24.
        -0.7213473320007324,
        0.4808982014656067,
        -0.3606986701488495,
        0.28857141733169556,
        -0.2395673543214798,
        0.20448659360408783,
        -0.19139088690280914,
        0.1870880424976349,
        -0.11025535315275192,
    ],
    double: &[],
};

/// `log10(1 + f) = f (log10(e) + f P(f))`.
pub const LOG10_DIRECT: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.07439 * 2^-24.
        -0.21714718639850616,
        0.14476478099822998,
        -0.10858089476823807,
        0.08686869591474533,
        -0.07212284952402115,
        0.06155902519822121,
        -0.057564664632081985,
        0.05628350377082825,
        -0.033274248242378235,
    ],
    double: &[],
};

/// `1/12`.
pub const ONE_TWELFTH: gentype::Constant = gentype::PerFormat {
    float: gentype::Words { hi: 0.0833333358168602, lo: -2.4835269396561444e-9, tail: 7.401487051415874e-17 },
    double: gentype::Words { hi: 0.08333333333333333, lo: 4.625929269271485e-18, tail: 2.5679065925163143e-34 },
};

/// `2 atanh(t/2) = t + t^3 (1/12 + t^2 P(t^2))`.
pub const LOG_WIDE: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 0.00014 * 2^-24.
        0.01250004768371582,
        0.0022302414290606976,
        0.00045741471694782376,
    ],
    double: &[
        // Weighted error: 0.00010 * 2^-53.
        0.012500000000000705,
        0.002232142857039036,
        0.0004340277835917732,
        8.877824399365026e-5,
        1.8782662568882962e-5,
        4.045660981425633e-6,
        1.006796688249522e-6,
    ],
};
