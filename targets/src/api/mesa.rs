//! What Mesa takes from libclc.

use gentype::record::routine::Routine;
use gentype::record::{AddressSpace, Formal, Operand, Type};
use gentype::{Ability, Scalar};

use super::adapter::adapter;
use super::{Interface, Names, Support};
use crate::api::{Api, Shipped};

pub static INTERFACE: Interface = Interface {
    api: Api::Mesa,
    name: "mesa",
    names: Names::Mangled {
        prefix: "",
        takes: |name, space| {
            // Mesa makes the overloads for generic pointers itself, and not all its drivers have any.
            space != Some(AddressSpace::Generic) && TAKEN.split(' ').any(|taken| taken == name)
        },
    },
    runtime: Support::SpirV,
    adapters: |_| vec![version()],
    approximates: true,
    // Its instruction may be a call of this very function.
    withholds: |overload| {
        (overload.builtin.name == "fma" && overload.element() == Scalar::Float)
            .then_some(Ability::Fma)
    },
    meets_options: false,
    shipped: &[
        Shipped::new("spirv32").at("spirv-mesa3d-.spv"),
        Shipped::new("spirv64").at("spirv64-mesa3d-.spv"),
    ],
};

/// The builtins that Mesa has no instruction for, on some driver or in some release.
const TAKEN: &str = "acos acosh acospi asin asinh asinpi async_work_group_strided_copy atan atan2 \
    atan2pi atanh atanpi cbrt cos cosh cospi degrees distance erf erfc exp exp10 exp2 expm1 \
    fast_distance fast_length fast_normalize fma fmod fract frexp half_rsqrt half_sqrt hypot ilogb \
    ldexp length lgamma lgamma_r log log10 log1p log2 logb mad_sat modf normalize pow pown powr \
    radians remainder remquo rootn rotate sin sincos sinh sinpi smoothstep step tan tanh tanpi tgamma";

/// Mesa warns of a library that lacks this name. It never calls it.
fn version() -> Routine {
    let ty = Type::new(Scalar::UInt, 1);
    adapter(Some(Formal::Value(ty)), "__clc_mesa_libclc_version", &[], move |_| {
        vec![Operand::Constant(ty, 0)]
    })
}
