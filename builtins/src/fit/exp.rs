//! Written by `make fit` from the recipes in `fit/`. Edit those, not this.

/// `ln 2`.
pub const LN_2: gentype::Constant = gentype::PerFormat {
    float: gentype::Words { hi: 0.6931471824645996, lo: -1.9046542121259336e-9, tail: -8.78318373858934e-17 },
    double: gentype::Words { hi: 0.6931471805599453, lo: 2.3190468138462996e-17, tail: 5.707708438416212e-34 },
};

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
        2.4801493029536927e-5,
        2.755756128623934e-6,
        2.7630251669131274e-7,
        2.5006556477174887e-8,
    ],
};
