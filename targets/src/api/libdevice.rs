//! What CUDA's compilers take from NVIDIA's libdevice.

use std::sync::LazyLock;

use gentype::Scalar::{self, Double, Float, Int, Long, UInt, ULong};
use gentype::Tier;
use gentype::record::routine::Routine;
use gentype::record::{AddressSpace, Effect, Formal, Operand, Pointee, Type, routine};

use super::adapter::{adapter, call_at};
use super::entries::{COMMON, Entries, pairs};
use super::{Interface, Names, Support};
use crate::api::{Api, Shipped};

pub static INTERFACE: Interface = Interface {
    api: Api::Libdevice,
    name: "libdevice",
    names: Names::Listed(&ENTRIES),
    runtime: Support::None,
    adapters,
    approximates: true,
    withholds: |_| None,
    meets_options: true,
    shipped: &[
        Shipped::new("nvptx64-nvidia-gpulibs").at("cuda/nvvm/libdevice/libdevice.10.bc"),
        Shipped::new("nvptx64-nvidia-cuda").embedded("LIBDEVICE"),
    ],
};

static ENTRIES: LazyLock<Entries> = LazyLock::new(|| Entries::new(AddressSpace::Generic, declare));

/// More that have a double, and with an `f` a float.
const MATH: &str = "cyl_bessel_i0=i0 cyl_bessel_i1=i1 ilogb=cuda_ilogb jn llrint llround norm3d norm4d \
    normcdf normcdfinv powi=pown rnorm3d rnorm4d yn";

/// Those of one type.
const SINGLES: [(Scalar, &str); 6] = [
    (
        Float,
        "fast_cosf=native_cos fast_exp10f=native_exp10 fast_expf=native_exp fast_fdividef=native_divide \
         fast_log10f=native_log10 fast_log2f=native_log2 fast_logf=native_log fast_powf=native_powr \
         fast_sinf=native_sin fast_tanf=native_tan fast_tanhf=tanh finitef=isfinite float2half_rn \
         float_as_int float_as_uint=float_as_int frsqrt_rn=rsqrt_rte half2float int_as_float isinff=isinf \
         isnanf=isnan saturatef=saturate signbitf=signbit uint_as_float=int_as_float",
    ),
    (
        Double,
        "double2hiint double2loint double_as_longlong=float_as_int hiloint2double isfinited=isfinite \
         isinfd=isinf isnand=isnan longlong_as_double=int_as_float rcp64h signbitd=signbit",
    ),
    (
        Int,
        "abs brev=bit_reverse clz ffs hadd int2double_rn=convert_double max min mul24 mulhi=mul_hi popc=popcount rhadd sad",
    ),
    (
        UInt,
        "byte_perm uhadd=hadd uint2double_rn=convert_double umax=max umin=min umul24=mul24 umulhi=mul_hi \
         urhadd=rhadd usad=sad",
    ),
    (
        Long,
        "brevll=bit_reverse clzll ffsll=ffs llabs=abs llmax=max llmin=min mul64hi=mul_hi popcll",
    ),
    (ULong, "ullmax=max ullmin=min umul64hi=mul_hi"),
];

/// Those in every rounding mode.
const ROUNDED: [(Scalar, &str); 6] = [
    (
        Float,
        "fadd=add fdiv=div fmaf=fma fmaf_ieee=fma fmul=mul frcp=rcp fsqrt=sqrt fsub=sub \
         float2int=convert_int float2ll=convert_long float2uint=convert_uint float2ull=convert_ulong",
    ),
    (
        Double,
        "dadd=add ddiv=div dmul=mul drcp=rcp dsqrt=sqrt dsub=sub fma double2float=convert_float \
         double2int=convert_int double2ll=convert_long double2uint=convert_uint double2ull=convert_ulong",
    ),
    (Int, "int2float=convert_float"),
    (UInt, "uint2float=convert_float"),
    (Long, "ll2double=convert_double ll2float=convert_float"),
    (ULong, "ull2double=convert_double ull2float=convert_float"),
];

fn declare(entries: &mut Entries) {
    let mut add =
        |theirs: &str, ours: &str, element| entries.add(format!("__nv_{theirs}"), ours, element, 1);
    for (theirs, ours) in pairs(COMMON).chain(pairs(MATH)) {
        add(theirs, ours, Double);
        add(&format!("{theirs}f"), ours, Float);
    }
    for (element, list) in SINGLES {
        pairs(list).for_each(|(theirs, ours)| add(theirs, ours, element));
    }
    for (element, list) in ROUNDED {
        for (their_mode, our_mode) in pairs("rn=rte rz=rtz ru=rtp rd=rtn") {
            for (theirs, ours) in pairs(list) {
                add(&format!("{theirs}_{their_mode}"), &format!("{ours}_{our_mode}"), element);
            }
        }
    }
    let intrinsics = [builtins::Section::Intrinsic].into_iter();
    let names = intrinsics.flat_map(builtins::Section::builtins).map(|builtin| builtin.name);
    names.filter(|name| name.starts_with('v')).for_each(|packed| add(packed, packed, Int));
}

/// Those whose signatures are not a builtin's.
fn adapters(tier: Tier) -> Vec<Routine> {
    let pointer = |qualifier, scalar| {
        Formal::pointer(qualifier, AddressSpace::Generic, Pointee::Value(Type::new(scalar, 1)))
    };
    // It gives both results through pointers.
    let both = |name: String, element, builtins: &'static [&str]| {
        let parameters = [Formal::scalar(element), pointer("", element), pointer("", element)];
        adapter(None, name, &parameters, move |given| {
            let results = builtins.iter().flat_map(|name| call_at(tier, name, given.0[0]));
            for (index, value) in (1..).zip(results) {
                routine::perform(Effect::Store(given.pointer(index), value));
            }
            Vec::new()
        })
    };
    let mut all = vec![both("__nv_fast_sincosf".into(), Float, &["native_sin", "native_cos"])];
    for (element, end) in [(Float, "f"), (Double, "")] {
        all.push(both(format!("__nv_sincos{end}"), element, &["sincos"]));
        all.push(both(format!("__nv_sincospi{end}"), element, &["sincospi"]));

        let (result, tag) = (Some(Formal::scalar(element)), pointer("const", Scalar::Char));
        let nan = Operand::Constant(Type::new(element, 1), element.encode(f64::NAN));
        all.push(adapter(result, format!("__nv_nan{end}"), &[tag], move |_| vec![nan]));

        let norms = builtins::runtime::adapters().into_iter();
        let norms = norms.filter(|norm| norm.parameters[1] == pointer("const", element));
        all.extend(norms.map(|norm| Routine { name: format!("__nv_{}{end}", norm.name), ..norm }));
    }
    all
}
