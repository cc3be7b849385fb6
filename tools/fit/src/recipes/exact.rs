use rug::Float;
use rug::ops::Pow;

use crate::remez::real;
use crate::source::{Source, pi};

pub fn recipe(source: &mut Source) {
    let constants = [pi() / 2, real(2).ln(), real(10).ln(), real(2).ln().recip()];
    source.big("BIG_CONSTANTS", "`pi/2`, `ln 2`, `ln 10` and `log2(e)`.", constants.into_iter());
    let factorial = |n| real(Float::factorial(n));
    source.big("INVERSE_FACTORIALS", "`1/n!`.", (0..52).map(|n| factorial(n).recip()));
    source.big("INVERSE_ODDS", "`1/(2n + 1)`.", (0..47).map(|n| real(2 * n + 1).recip()));
    let stirling = |n: u32| {
        let magnitude =
            factorial(2 * n - 2) * real(2 * n).zeta() * 2_u32 / (pi() * 2_u32).pow(2 * n);
        if n % 2 == 1 { magnitude } else { -magnitude }
    };
    source.big("STIRLING_TERMS", "`B(2n) / (2n (2n - 1))`, from `n = 1`.", (1..=32).map(stirling));
}
