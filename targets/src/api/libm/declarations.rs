//! What C says of each function, beyond the builtin that computes it.

use gentype::PerFormat;

use super::direct::{Direct, Magnitudes};

/// A function of `<math.h>`, for double and for float.
#[derive(Clone, Copy)]
pub(crate) struct Declaration {
    /// That of the function of doubles.
    pub name: &'static str,
    pub builtin: &'static str,
    /// Whether it has vector variants. `include/oxclc_libm.h` declares them.
    pub is_vectorized: bool,
    /// If C23 has added the name, its version in glibc. Older programs may use it for their own.
    pub since: Option<&'static str>,
    /// Whether glibc has had a name such as `__exp_finite` for it.
    pub has_finite_name: bool,
    pub kind: Kind,
    /// Where its code needs no protection.
    pub direct: Direct,
    pub poles: Poles,
    /// Whether a zero from finite arguments, of which none is zero, has underflowed.
    pub vanishes: bool,
    /// Whether its errors set `errno`. Those of a few set only the flags, in glibc too.
    pub sets_errno: bool,
}

/// How a function rounds, and so which exceptions its result stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// It has a bound, which holds in every mode. In the exact tier it rounds in the current one.
    Bounded,
    /// `jn` and `yn`, which are so too, and go on where the builtin's orders end.
    AnyOrder { second_kind: bool },
    /// It is exact, whatever the mode.
    Exact,
    /// `ilogb`.
    Exponent,
    /// `nextafter`.
    Neighbour,
    /// `lround`.
    RoundedAway,
    /// It rounds to an integer in the current mode, and may say that this was inexact.
    Integer { signals: bool },
    /// It rounds this operation in the current mode.
    Rounded(Operation),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operation {
    Difference,
    Fused,
    Scaling,
}

/// Where an infinite result of finite arguments is exact. Elsewhere it has overflowed.
#[derive(Clone, Copy)]
pub(crate) enum Poles {
    AtZero,
    NotPositive,
    Everywhere,
}

impl Declaration {
    const fn new(name: &'static str, kind: Kind, direct: Direct) -> Self {
        Self {
            name,
            builtin: name,
            is_vectorized: false,
            since: None,
            has_finite_name: false,
            kind,
            direct,
            poles: Poles::AtZero,
            vanishes: false,
            sets_errno: true,
        }
    }

    const fn of(self, builtin: &'static str) -> Self {
        Self { builtin, ..self }
    }

    const fn since(self, version: &'static str) -> Self {
        Self { since: Some(version), ..self }
    }

    const fn with_finite_name(self) -> Self {
        Self { has_finite_name: true, ..self }
    }

    const fn poles(self, poles: Poles) -> Self {
        Self { poles, ..self }
    }

    const fn vanishing(self) -> Self {
        Self { vanishes: true, ..self }
    }

    const fn without_errno(self) -> Self {
        Self { sets_errno: false, ..self }
    }
}

const fn scalar(name: &'static str, direct: Direct) -> Declaration {
    Declaration::new(name, Kind::Bounded, direct)
}

const fn vector(name: &'static str, direct: Direct) -> Declaration {
    Declaration { is_vectorized: true, ..scalar(name, direct) }
}

const fn exact(name: &'static str, direct: Direct) -> Declaration {
    Declaration::new(name, Kind::Exact, direct)
}

const fn per_format(float: f64, double: f64) -> PerFormat<f64> {
    PerFormat { float, double }
}

/// Below this, the powers of an argument in a series may underflow.
const SMALL: PerFormat<f64> = per_format(1e-6, 1e-15);
/// Up to this, the product of a few arguments is in range, and an angle needs no long reduction.
const LARGE: PerFormat<f64> = per_format(65536.0, 3e10);
const NORMAL: PerFormat<f64> = per_format(f32::MIN_POSITIVE as f64, f64::MIN_POSITIVE);
const INFINITE: PerFormat<f64> = per_format(f64::INFINITY, f64::INFINITY);
const ONE: PerFormat<f64> = per_format(1.0, 1.0);

/// Zero, and the magnitudes from [`SMALL`] to below these.
const fn below(float: f64, double: f64) -> Direct {
    Direct::Nearest(Magnitudes::new(SMALL, per_format(float, double)).or_zero())
}

const fn positive(least: PerFormat<f64>, limit: PerFormat<f64>) -> Direct {
    Direct::Nearest(Magnitudes::new(least, limit).negative_below(least))
}

const FRACTIONS: Direct = below(1.0, 1.0);
const MODERATE: Direct = below(LARGE.float, LARGE.double);
/// Where `e^x` and its reciprocal are normal.
const EXPONENTS: Direct = below(80.0, 700.0);
const POSITIVE: Direct = positive(NORMAL, INFINITE);
/// Beyond these, the series that is discarded overflows.
const LOG_GAMMA: Direct = positive(per_format(1e-3, 1e-6), per_format(4096.0, LARGE.double));
/// Further down, a Bessel function takes a logarithm that is ready for subnormal numbers.
const SECOND_KIND: Direct = positive(per_format(0.5, 0.5), LARGE);
const ABOVE_MINUS_ONE: Direct =
    Direct::Nearest(Magnitudes::new(SMALL, LARGE).negative_below(ONE).or_zero());
const MODERATE_PAIRS: Direct = Direct::Nearest(AROUND_ONE);

const AROUND_ONE: Magnitudes = Magnitudes::new(SMALL, LARGE);
const FINITE: Magnitudes = Magnitudes::new(per_format(0.0, 0.0), INFINITE);
/// Those whose neighbours are normal, and whose differences are finite.
const INNER: Magnitudes = Magnitudes::new(per_format(1e-37, 1e-307), per_format(1e38, 1e307));
/// The fraction of a subnormal number is exact, but traps as an underflow.
const NOT_SUBNORMAL: Magnitudes = Magnitudes::new(NORMAL, INFINITE).or_zero();
const LONGS: Magnitudes = Magnitudes::new(NORMAL, per_format(9e18, 9e18)).or_zero();

/// C's `pown` and `rootn` are not here, since they take a `long long` and ours an `int`.
pub(crate) static DECLARATIONS: &[Declaration] = {
    use Declaration as D;
    use Direct::{AnyMode, Bits, Instruction, Nearest, Never, Power, Quotient, Scaled};
    use Kind::{AnyOrder, Exponent, Integer, Neighbour, Rounded, RoundedAway};
    use Poles::{Everywhere, NotPositive};
    &[
        vector("acos", FRACTIONS).with_finite_name(),
        vector("acosh", positive(ONE, LARGE)).with_finite_name(),
        vector("acospi", FRACTIONS).since("GLIBC_2.41"),
        vector("asin", FRACTIONS).with_finite_name(),
        vector("asinh", MODERATE),
        vector("asinpi", FRACTIONS).vanishing().since("GLIBC_2.41"),
        vector("atan", MODERATE),
        vector("atan2", MODERATE_PAIRS).vanishing().with_finite_name(),
        vector("atan2pi", MODERATE_PAIRS).vanishing().since("GLIBC_2.41"),
        vector("atanh", FRACTIONS).poles(Everywhere).with_finite_name(),
        vector("atanpi", MODERATE).vanishing().since("GLIBC_2.41"),
        vector(
            "cbrt",
            Nearest(Magnitudes::new(per_format(1e-30, 1e-300), per_format(1e30, 1e300))),
        ),
        vector("cos", MODERATE),
        vector("cosh", EXPONENTS).with_finite_name(),
        vector("cospi", MODERATE).since("GLIBC_2.41"),
        vector("erf", MODERATE),
        vector("erfc", below(8.0, 25.0)).vanishing(),
        vector("exp", EXPONENTS).vanishing().with_finite_name(),
        vector("exp10", below(36.0, 305.0)).vanishing().with_finite_name(),
        vector("exp2", below(120.0, 1015.0)).vanishing().with_finite_name(),
        vector("expm1", below(60.0, 600.0)),
        vector("hypot", MODERATE_PAIRS).with_finite_name(),
        vector("log", POSITIVE).with_finite_name(),
        vector("log10", POSITIVE).with_finite_name(),
        vector("log1p", ABOVE_MINUS_ONE).poles(Everywhere),
        vector("log2", POSITIVE).with_finite_name(),
        vector("logp1", ABOVE_MINUS_ONE).of("log1p").poles(Everywhere).since("GLIBC_2.40"),
        vector("pow", Power(AROUND_ONE)).vanishing().with_finite_name(),
        vector("rsqrt", positive(NORMAL, per_format(1e37, 1e307))).since("GLIBC_2.42"),
        vector("sin", MODERATE),
        vector("sincos", MODERATE),
        vector("sinh", EXPONENTS).with_finite_name(),
        vector("sinpi", MODERATE).since("GLIBC_2.41"),
        vector("tan", MODERATE),
        vector("tanh", MODERATE),
        // Its poles are at every half.
        vector("tanpi", below(0.5, 0.5)).poles(Everywhere).since("GLIBC_2.41"),
        scalar("j0", MODERATE).with_finite_name(),
        scalar("j1", MODERATE).vanishing().with_finite_name(),
        scalar("lgamma", LOG_GAMMA).of("lgamma_r").poles(NotPositive),
        scalar("lgamma_r", LOG_GAMMA).poles(NotPositive).with_finite_name(),
        scalar("powr", Power(AROUND_ONE)).vanishing().since("GLIBC_2.42"),
        scalar("tgamma", positive(SMALL, per_format(34.0, 170.0))).vanishing(),
        scalar("y0", SECOND_KIND).with_finite_name(),
        scalar("y1", SECOND_KIND).with_finite_name(),
        D::new("jn", AnyOrder { second_kind: false }, Never).vanishing().with_finite_name(),
        D::new("yn", AnyOrder { second_kind: true }, Never).with_finite_name(),
        exact("ceil", Instruction),
        exact("copysign", Bits),
        exact("fabs", Bits),
        exact("floor", Instruction),
        exact("fmax", AnyMode(FINITE)),
        exact("fmaximum_num", AnyMode(FINITE)).since("GLIBC_2.35"),
        exact("fmin", AnyMode(FINITE)),
        exact("fminimum_num", AnyMode(FINITE)).since("GLIBC_2.35"),
        exact("fmod", Quotient(AROUND_ONE)).with_finite_name(),
        exact("frexp", AnyMode(INNER)),
        exact("logb", AnyMode(INNER)).without_errno(),
        exact("modf", AnyMode(NOT_SUBNORMAL)),
        // IEEE 754 forbids these two the inexact exception, which their quotient would raise.
        exact("remainder", Never).with_finite_name(),
        exact("remquo", Never).without_errno(),
        exact("round", AnyMode(NOT_SUBNORMAL)),
        exact("trunc", Instruction),
        D::new("ilogb", Exponent, AnyMode(INNER)),
        D::new("nextafter", Neighbour, AnyMode(INNER)),
        D::new("llround", RoundedAway, AnyMode(LONGS)).without_errno(),
        D::new("lround", RoundedAway, AnyMode(LONGS)).without_errno(),
        D::new("llrint", Integer { signals: true }, AnyMode(LONGS)).without_errno(),
        D::new("lrint", Integer { signals: true }, AnyMode(LONGS)).without_errno(),
        D::new("nearbyint", Integer { signals: false }, Instruction),
        D::new("rint", Integer { signals: true }, Instruction),
        D::new("fdim", Rounded(Operation::Difference), AnyMode(INNER.or_zero())),
        D::new("fma", Rounded(Operation::Fused), Instruction).without_errno(),
        D::new("ldexp", Rounded(Operation::Scaling), Scaled),
        D::new("scalbln", Rounded(Operation::Scaling), Scaled),
        D::new("scalbn", Rounded(Operation::Scaling), Scaled),
    ]
};
