//! What HIP's compilers take from AMD's OCML. Each name has every format that the builtin has.

use std::sync::LazyLock;

use gentype::Scalar::{self, Double, Float, Half, Int, Long, UInt, ULong};
use gentype::record::routine::{Cell, Datum, Flag, Routine, Word};
use gentype::record::{AddressSpace, AsOperand, Formal, Type};
use gentype::{Mask, Value, f16};

use super::adapter::{adapter, call};
use super::entries::{COMMON, Entries, pairs};
use super::{Interface, Names, Support, complex, ockl};
use crate::api::{Api, Shipped};

pub static INTERFACE: Interface = Interface {
    api: Api::Ocml,
    name: "ocml",
    names: Names::Listed(&ENTRIES),
    runtime: Support::None,
    adapters: |_| adapters(),
    approximates: true,
    withholds: |_| None,
    meets_options: true,
    shipped: &[Shipped::new("amdgcn-amd-amdhsa").at("hip/ocml.bc").embedded("OCML")],
};

static ENTRIES: LazyLock<Entries> = LazyLock::new(|| Entries::new(AddressSpace::Private, declare));

const FORMATS: [Scalar; 3] = [Half, Float, Double];

const MATH: &str = "acospi asinpi atan2pi atanpi fract i0 i1 ilogb isfinite isinf isnan isnormal len3=norm3d \
    len4=norm4d lgamma_r mad maxmag minmag nan native_cos native_exp native_exp10 native_exp2 native_log \
    native_log10 native_log2 native_recip native_rsqrt native_sin native_sqrt ncdf=normcdf \
    ncdfinv=normcdfinv pown powr rlen3=rnorm3d rlen4=rnorm4d rootn scalb signbit sincos sincospi tanpi";

/// More, whose builtin has another name.
const RENAMED: &str = "fmuladd=mad max=fmaximum_num min=fminimum_num";

/// The formats for which we have no approximation get the accurate function.
const NOT_NATIVE: [(Scalar, &str); 2] = [
    (Half, "cos exp exp2 log log10 log2 rcp=rcp_rte rsqrt sin sqrt"),
    (Double, "recip=rcp_rte rsqrt sqrt"),
];

/// The sources of the conversions with a rounding mode, for each result.
const CONVERTED: [(Scalar, &[Scalar]); 3] = [
    (Half, &[Float, Double]),
    (Float, &[Double, Int, UInt, Long, ULong]),
    (Double, &[Long, ULong]),
];

fn declare(entries: &mut Entries) {
    let mut add = |theirs: &str, ours: &str, element: Scalar, lanes| {
        let count = if lanes == 1 { "" } else { "2" };
        entries.add(format!("__ocml_{theirs}_{count}f{}", element.bits()), ours, element, lanes);
    };
    for (theirs, ours) in [COMMON, MATH, RENAMED].into_iter().flat_map(pairs) {
        FORMATS.into_iter().for_each(|element| add(theirs, ours, element, 1));
        // The lengths have no form for two halves at once.
        if !theirs.contains("len") {
            add(theirs, ours, Half, 2);
        }
    }
    pairs("fma mad fmuladd=mad").for_each(|(theirs, ours)| add(theirs, ours, Float, 2));
    for (element, list) in NOT_NATIVE {
        pairs(list).for_each(|(theirs, ours)| add(&format!("native_{theirs}"), ours, element, 1));
    }
    for mode in ["rte", "rtz", "rtp", "rtn"] {
        for name in ["add", "sub", "mul", "div", "sqrt", "fma"].map(|name| format!("{name}_{mode}"))
        {
            FORMATS.into_iter().for_each(|element| add(&name, &name, element, 1));
        }
    }

    let mut convert = |mode, to: Scalar, from: Scalar| {
        let kind = if from.is_float() {
            'f'
        } else if from.is_signed() {
            's'
        } else {
            'u'
        };
        let symbol = format!("__ocml_cvt{mode}_f{}_{kind}{}", to.bits(), from.bits());
        entries.add(symbol, &format!("convert_{}_{mode}", to.name()), from, 1);
    };
    convert("rte", Half, Double);
    for mode in ["rtz", "rtp", "rtn"] {
        for (to, sources) in CONVERTED {
            sources.iter().for_each(|&from| convert(mode, to, from));
        }
    }
    ockl::declare(entries);
}

fn adapters() -> Vec<Routine> {
    let formats = [classes::<Cell<f16>>(), classes::<Cell<f32>>(), classes::<Cell<f64>>()];
    // Its builtin has only scalars.
    let pair = Formal::Value(Type::new(Half, 2));
    let scalb = adapter(Some(pair), "__ocml_scalb_2f16", &[pair, pair], |given| {
        given.0[0].iter().zip(given.0[1]).flat_map(|(&x, &y)| call("scalb", &[x, y])).collect()
    });
    [formats.concat(), vec![scalb], complex::adapters(), ockl::dot_products(), only_for_amd()]
        .concat()
}

/// `fpclassify`, and the neighbours of a number.
fn classes<F: gentype::Float + Datum>() -> Vec<Routine> {
    let (float, name) = (Formal::scalar(F::TYPE), |stem| format!("__ocml_{stem}_f{}", F::BITS));
    let step = |(stem, toward)| {
        adapter(Some(float), name(stem), &[float], move |given| {
            call("nextafter", &[given.0[0][0], F::from(toward).operand()])
        })
    };
    let classify = adapter(Some(Formal::scalar(Int)), name("fpclassify"), &[float], |given| {
        // From the normal numbers, which are class 4: subnormal, zero, infinite and NaN.
        let bits = given.get::<F>(0).magnitude_bits();
        let infinity = F::EXPONENT_MASK;
        let tests = [bits.le(F::MANTISSA_MASK), bits.eq(0), bits.eq(infinity), bits.gt(infinity)];
        let refine = |class, (holds, other): (Flag, i64)| holds.select(Word::from(other), class);
        vec![tests.into_iter().zip([3, 2, 1, 0]).fold(Word::from(4), refine).operand()]
    });
    [("pred", f64::NEG_INFINITY), ("succ", f64::INFINITY)]
        .map(step)
        .into_iter()
        .chain([classify])
        .collect()
}

/// Those that need the GPU, or its way of returning a structure.
fn only_for_amd() -> Vec<Routine> {
    let remquo = |(name, ty): (&str, Type)| {
        let (name, value) = (format!("__ocml_remquo2_{name}"), Formal::Value(ty));
        adapter(Some(value), name, &[value, value], |given| {
            let lanes = given.0[0].iter().zip(given.0[1]).map(|(&x, &y)| call("remquo", &[x, y]));
            let (remainders, quotients): (Vec<_>, Vec<_>) = lanes.map(|r| (r[0], r[1])).unzip();
            [remainders, quotients].concat()
        })
    };
    let types = [("f16", Half, 1), ("2f16", Half, 2), ("f32", Float, 1), ("f64", Double, 1)];
    let types = types.map(|(name, scalar, lanes)| (name, Type::new(scalar, lanes)));
    [types.map(remquo).into(), ockl::runtime()].concat()
}

/// Whether the library for a CPU does without the adapter of this name.
pub fn is_only_for_amd(name: &str) -> bool {
    static NAMES: LazyLock<Vec<String>> =
        LazyLock::new(|| only_for_amd().into_iter().map(|one| one.name).collect());
    NAMES.iter().any(|known| known == name)
}
