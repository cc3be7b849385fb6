//! SPIR and SPIR-V, of 32 and 64 bits.

use gentype::record::AddressSpace;
use gentype::{Ability, Scalar};

use super::{Code, Family, Guard, Isa, Kind, Spaces, granted};
use crate::api::Shipped;
use crate::machine::abi;

pub static FAMILIES: &[&Family] = &[&SPIR, &SPIRV];

pub static SPIR: Family = BITCODE;

pub static SPIRV: Family = Family {
    names: &["spirv32", "spirv64"],
    code: Code::SpirV,
    shipped: &[
        Shipped::new("spirv32").embedded("SPIRV32"),
        Shipped::new("spirv64").embedded("SPIRV64"),
    ],
    // SPIR-V keeps no attribute of a function, and a translator no fence.
    guard: Guard::Spelling,
    ..BITCODE
};

const BITCODE: Family = Family {
    names: &["spir", "spir64"],
    aliases: &[],
    foreign_systems: "",
    kind: Kind::Spir,
    code: Code::Bitcode,
    shipped: &[
        Shipped::new("spir").at("spir--.bc").embedded("SPIR"),
        Shipped::new("spir64").at("spir64--.bc").embedded("SPIR64"),
    ],
    // clang would ignore any name.
    cpu_options: |cpu, _| cpu.is_none().then(Vec::new),
    is_its_cpu: |_| false,
    kernel_options: |_, _| Vec::new(),
    implied_features: |_| Some(""),
    // The SPIR of that release has typed pointers, which it cannot tell from IR that has none.
    typed_in_15: true,
    // SPIR-V has no counterpart to LLVM's saturating intrinsics.
    abilities: |_, ty| {
        granted([
            // For half, LLVM may go through float, which rounds twice.
            (Ability::Fma, ty.scalar != Scalar::Half),
            (Ability::Conversion, true),
            (Ability::Sqrt, true),
            (Ability::Rounding, true),
        ])
    },
    argument: abi::whole,
    result: abi::whole,
    passing_varies: |_| false,
    most_alignment: |_| usize::MAX,
    address_bits: |machine| {
        if matches!(machine.triple().split('-').next(), Some("spir" | "spirv32")) { 32 } else { 64 }
    },
    spaces: Spaces::Numbered {
        numbers: [0, 1, 3, 2, 4],
        tables: AddressSpace::Constant,
        spells_zero: false,
    },
    convention: "spir_func ",
    guard: Guard::FencesIfRelaxed,
    isa: Isa::Spir,
};
