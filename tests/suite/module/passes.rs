//! The passes of a module, checked with no device: what they give is valid, and has the native bits.

use std::collections::BTreeSet;
use std::rc::Rc;

use gentype::record::{AsOperand, Operand, Recorded, Statement};
use gentype::{Estimate, Int, Mask, Op, Val, Value};
use oxclc::harness::{self, Column};
use oxclc::{Ability, Machine, OpenClC, Overload, Scalar, Section, Tier, Type, verify};
use rayon::prelude::*;
use targets::module::{Builder, Module, Processor, Profile};

use crate::support::{overload, sample, tries_everything};

/// Where the first entry of `module`, which is `overload`, lacks the native bits, if anywhere.
pub fn difference(
    module: &Module,
    overload: &Overload,
    processor: &impl Processor<Lane = u64>,
    rows: usize,
) -> Option<String> {
    let (lanes, mut inputs) =
        (overload.lanes as usize, verify::inputs(overload.builtin, overload.variant, rows));
    let kept = Vec::from_iter((0..inputs[0].count()).step_by(1 + inputs[0].count() / (4 * rows)));
    for column in &mut inputs {
        *column = Column::new(
            column.scalar,
            kept[..kept.len() / lanes * lanes].iter().map(|&at| column.get(at)),
        );
    }
    let run = |first: usize| {
        let mut given =
            inputs.iter().flat_map(|column| (first..first + lanes).map(|at| column.get(at)));
        let parameters = module.entries[0].function.parameters.iter();
        let arguments = parameters.map(|one| given.by_ref().take(one.ty.lanes as usize).collect());
        module.run(processor, 0, arguments.collect()).concat()
    };
    let vectors = Vec::from_iter((0..inputs[0].count()).step_by(lanes).map(run));
    let (native, width) = (harness::natively(overload, &inputs), overload.result().lanes as usize);
    let column = |(result, like): (usize, &Column)| {
        Column::new(
            like.scalar,
            (0..like.count()).map(|at| vectors[at / lanes][result * width + at % width]),
        )
    };
    let found = Vec::from_iter(native.iter().enumerate().map(column));
    verify::first_difference(overload, &inputs, &found, &native)
}

fn lowered(profile: &Profile, overload: Overload) -> Module {
    let mut builder = Builder::new(profile.clone());
    builder.overload(overload, &[]);
    let module = builder.finish();
    module.validate(profile).unwrap_or_else(|fault| panic!("{overload}: {fault}\n{module}"));
    module
}

/// One overload of `lanes` for each builtin and type of the sections that are printed as source.
fn overloads(lanes: u32) -> Vec<Overload> {
    let builtins = OpenClC::builtins().filter(|builtin| builtin.bound.is_reproducible());
    let all = builtins
        .flat_map(|one| one.variants.iter().map(move |variant| Overload::of_variant(one, variant)));
    all.filter_map(|forms| forms.into_iter().find(|one| one.lanes == lanes)).collect()
}

fn rows() -> usize {
    if tries_everything() { 2000 } else { 50 }
}

fn keep_the_native_bits(overloads: Vec<Overload>, lower: impl Fn(Overload) -> Module + Sync) {
    assert!(!overloads.is_empty());
    let differs = |&one: &Overload| difference(&lower(one), &one, &Op::meaning, rows());
    assert_eq!(Vec::from_par_iter(overloads.par_iter().filter_map(differs)), [""; 0]);
}

#[test]
fn the_module_of_each_kind_of_machine_is_valid() {
    for (triple, cpu) in
        [("x86_64", "x86-64"), ("x86_64", "x86-64-v4"), ("nvptx64", "sm_90"), ("amdgcn", "gfx90a")]
    {
        let machine =
            Machine::new(triple, "", 22).unwrap().with_cpu(cpu, "").unwrap().with_tier(Tier::Exact);
        let all =
            [Overload::all(), Vec::from_iter(oxclc::of_bfloat16().flat_map(Overload::of))].concat();
        let library =
            targets::Library::new(&machine, &sample(all, 20, cpu.len()), &machine.routines());
        library.module.validate(&machine.profile()).unwrap();
    }
}

#[test]
fn vectors_become_scalars() {
    keep_the_native_bits(sample(overloads(3), 4, 0), |overload| {
        let scalars = OpenClC::default().profile(true);
        // The builder would record one lane of most.
        let module =
            lowered(&Profile { vectors: None, ..scalars.clone() }, overload).lower(&scalars);
        assert!(
            module.validate(&scalars).is_ok() && module.bodies().all(|body| body.is_scalar()),
            "{overload}"
        );
        module
    });
}

#[test]
fn small_integers_are_widened() {
    let mut small = overloads(2);
    small.retain(|overload| overload.element() != Scalar::Double);
    let integers = Section::Integer.builtins().filter(|builtin| builtin.is_lane_wise());
    small.extend(integers.map(|builtin| Overload::of(builtin)[0]));
    keep_the_native_bits(sample(small, 4, 0), |overload| {
        let can = Rc::new(|ability, _| ability == Ability::Sqrt);
        lowered(&Profile { integers: 64..=64, ..Profile::new(Tier::Precise, can) }, overload)
    });
}

/// What a language without longs and doubles allows.
fn narrow(tier: Tier) -> Profile {
    Profile { integers: 32..=32, ..OpenClC::default().with_tier(tier).profile(false) }
}

#[test]
fn floats_do_without_longs() {
    let mut floats = overloads(1);
    floats.retain(|one| {
        one.element() == Scalar::Float
            && one.inputs().iter().chain([&one.result()]).all(|ty| ty.scalar.bits() < 64)
    });
    let exact = ["float exp(float x)", "float pow(float x, float y)"]
        .map(|one| overload(one).at(Tier::Exact));
    keep_the_native_bits(exact.into(), |overload| lowered(&narrow(Tier::Exact), overload));
    keep_the_native_bits(floats, |overload| lowered(&narrow(Tier::Precise), overload));
}

#[test]
fn two_words_compute_as_one() {
    fn all<I: Int<Instance = Recorded>>(x: &[Operand]) -> Vec<Operand> {
        let [a, b] = [x[0], x[1]].map(I::from_operand);
        let flags = [a.eq(b), a.ne(b), a.lt(b), a.le(b)].map(|flag| flag.select(I::from(1), 0));
        let through = a.convert::<Val<Recorded, i16>>().convert();
        let others = [a + b, a - b, a * b, a << b, a >> b, a ^ b & 5, a.zeros_above(), through];
        flags.into_iter().chain(others).map(I::operand).collect()
    }
    let edges =
        [0, 1, 31, 32, 33, 63, 0xffff_ffff, 1 << 32, 1 << 63, u64::MAX, 0x8765_4321_fedc_ba98];
    for (scalar, body) in [
        (Scalar::Long, all::<Val<Recorded, i64>> as fn(&[Operand]) -> _),
        (Scalar::ULong, all::<Val<Recorded, u64>>),
    ] {
        let mut builder = Builder::new(OpenClC::default().profile(true));
        builder.step("all".into(), &[Type::new(scalar, 1); 2], body);
        let (whole, profile) = (builder.finish(), narrow(Tier::Precise));
        let halves = whole.clone().lower(&profile);
        assert!(whole.validate(&profile).is_err() && halves.validate(&profile).is_ok());
        let split = |values: Vec<Vec<u64>>| {
            Vec::from_iter(values.iter().flat_map(|x| [vec![x[0] & 0xffff_ffff], vec![x[0] >> 32]]))
        };
        for given in edges.iter().flat_map(|&a| edges.map(|b| vec![vec![a], vec![b]])) {
            let expected = split(whole.run(&Op::meaning, 0, given.clone()));
            assert_eq!(
                halves.run(&Op::meaning, 0, split(given.clone())),
                expected,
                "{scalar:?} {given:x?}"
            );
        }
    }
}

#[test]
fn quotients_and_roots_are_right_from_a_drivers_estimates() {
    let sloppy = |op: Op, from: Scalar, to, x: &[u64]| {
        let bits = op.meaning(from, to, x);
        let is_estimate = matches!(op, Op::Div | Op::Sqrt | Op::Estimate(Estimate::Sqrt));
        let is_off =
            is_estimate && from == Scalar::Float && f32::from_bits(bits as u32).is_normal();
        if is_off { bits.wrapping_add(x[0] % 5).wrapping_sub(2) } else { bits }
    };
    let spirv = |promised| {
        Machine::new("spirv64", "", 22).unwrap().with_rounded_quotients(promised).profile()
    };
    for prototype in ["float sqrt(float x)", "float4 div_rte(float4 x, float4 y)"] {
        let overload = overload(prototype);
        let differs = |profile| difference(&lowered(&profile, overload), &overload, &sloppy, 2000);
        assert_eq!(differs(spirv(false)), None);
        assert!(differs(spirv(true)).is_some(), "{prototype}");
    }
}

/// What a shader's driver may do: it has no fused `fma`, divides even doubles only as well as floats,
/// and does not divide by zero or infinity.
#[test]
fn doubted_operations_and_tables_are_not_needed() {
    let rough = |op: Op, from: Scalar, to, x: &[u64]| {
        assert!(op != Op::Fma && op != Op::Neg && op != Op::Abs, "{op:?} is left");
        let (bits, is_estimate) =
            (op.meaning(from, to, x), matches!(op, Op::Div | Op::Sqrt | Op::Estimate(_)));
        match from.decode(bits) {
            _ if !is_estimate || !from.is_float() => bits,
            y if y.is_normal() => from.encode(y * (1.0 + (x[0] % 5) as f64 * 1e-7 - 2e-7)),
            0.0 if from.decode(x[0]) == 0.0 => bits,
            _ => from.encode(1.5),
        }
    };
    let profile = || Profile {
        doubts: |op, _| matches!(op, Op::Fma | Op::Div | Op::Sqrt | Op::Round(_)),
        loads: |_| false,
        keeps_special_values: false,
        longest_branch: Some(0),
        ..OpenClC::default().profile(true)
    };
    let chosen = [
        "double div_rte(double x, double y)",
        "float div_rte(float x, float y)",
        "double sqrt(double x)",
        "double erfc(double x)",
    ];
    let mut others = sample(overloads(1), 12, 0);
    others.retain(|one| one.element() != Scalar::Half && one.builtin.is_lane_wise());
    let differs = |(one, rows): (Overload, usize)| {
        let module = lowered(&profile(), one);
        assert!(module.tables.is_empty());
        difference(&module, &one, &rough, rows)
    };
    let cases = chosen.map(|one| (overload(one), 500)).into_par_iter();
    let cases = cases.chain(others.into_par_iter().map(|one| (one, rows())));
    assert_eq!(Vec::from_par_iter(cases.filter_map(differs)), [""; 0]);
}

/// `sum`, of which the second statement is dead.
fn small() -> (Module, Profile) {
    let profile = OpenClC::default().profile(true);
    let mut builder = Builder::new(profile.clone());
    builder.step("sum".into(), &[Type::new(Scalar::Float, 1)], |x| {
        let x = Val::<Recorded, f32>::from_operand(x[0]);
        let (square, _) = (x * x, x / 3.0);
        vec![x.lt(0.0).rarely(|| -x, square + 1.0).operand()]
    });
    (builder.finish(), profile)
}

#[test]
fn dead_code_goes_and_the_rest_is_guarded() {
    let (module, _) = small();
    let text = "fn sum(v1: float) {
  v2: float = Mul(v1, v1)
  v4: bool = Lt(v1, 0.0)
  v5: float = Add(v2, 1.0)
  v7: float = IfAny(v4, v5) {
    v6: float = Neg(v1)
    yield v6
  }
  yield v7
}
";
    assert_eq!(module.to_string(), text);
    assert_eq!(BTreeSet::from_iter(&module.entries[0].sealed), [&2, &5].into());
}

#[test]
fn a_broken_module_is_not_valid() {
    type Damage = fn(&mut Vec<Statement>);
    let cases: [(Damage, &str); 3] = [
        (|statements| _ = statements.remove(0), "v2 is not defined here"),
        (|statements| statements.push(statements[0].clone()), "v2 is defined twice"),
        (
            |statements| {
                if let Statement::Apply { op, .. } = &mut statements[1] {
                    *op = Op::Add
                }
            },
            "do not fit",
        ),
    ];
    for (damage, fault) in cases {
        let (mut module, profile) = small();
        module.validate(&profile).unwrap();
        damage(&mut module.entries[0].function.body.statements);
        assert!(module.validate(&profile).unwrap_err().contains(fault), "{fault}");
    }
}
