//! Written by `make fit` from the recipes in `fit/`. Edit those, not this.

/// `m^(-2/3) = P(m)`, roughly.
pub const CBRT: gentype::Polynomial = gentype::PerFormat {
    float: &[
        // Weighted error: 345.55647 * 2^-24.
        2.8530852794647217,
        -3.9998559951782227,
        3.462568521499634,
        -1.7233247756958008,
        0.4579567313194275,
        -0.05045028775930405,
    ],
    double: &[
        // Weighted error: 184846012878.87494 * 2^-53.
        2.853085374101759,
        -3.9998563725757394,
        3.4625692071886602,
        -1.7233254380167855,
        0.45795705667357417,
        -0.05045035203184857,
    ],
};
