//! Each scalar function has glibc's value, `errno` and exception flags, in every rounding mode.
//!
//! One program makes the same calls with and without our library under `LD_PRELOAD`. It repeats each
//! with traps on, where the machine has those.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use oxclc::harness::{Column, natively};
use oxclc::{Api, Bound, Overload, Scalar, Tier, Toolchain};
use rug::float::Round;
use tempfile::TempDir;

use super::verdict::{Call, Outcome};
use super::{ROOT, inputs, is_new_in_c23};
use crate::accuracy::mpfr;
use crate::support::{clangs, quietly, recent, run, text, toolchain, tries_everything};

const MODES: [&str; 4] = ["to nearest", "downward", "upward", "toward zero"];

/// A scalar function and its arguments.
pub struct Calls {
    symbol: String,
    pub overload: Overload,
    pub is_exact: bool,
    pub inputs: Vec<Column>,
}

impl Calls {
    /// It takes every combination of zeros, ones, infinities and NaNs, and about `count` other rows.
    fn new(symbol: String, overload: Overload, (tier, count): (Tier, usize)) -> Self {
        let all = inputs(&overload, count, 40);
        let (rows, mut random) = (all[0].count(), fastrand::Rng::with_seed(0));
        let is_special = |x: f64| x == 0.0 || x.abs() == 1.0 || !x.is_finite();
        let are_special = |row| all.iter().all(|one| is_special(one.scalar.decode(one.get(row))));
        let rows = Vec::from_iter(
            (0..rows).filter(|&row| random.usize(..rows) < count || are_special(row)),
        );
        let thinned = |one: &Column| Column::new(one.scalar, rows.iter().map(|&row| one.get(row)));
        let inputs = all.iter().map(thinned).collect();
        let is_exact = overload.builtin.bound == Bound::Exact;
        Self { symbol, overload: overload.at(tier), is_exact, inputs }
    }

    fn request(&self) -> Vec<u8> {
        let letter = |scalar: &Scalar| &scalar.name()[..1];
        let (variant, name) = (self.overload.variant, self.overload.builtin.name);
        let inputs: String = variant.inputs.iter().map(letter).collect();
        let pointers = variant.results[1..].iter().map(letter).collect::<String>().to_uppercase();
        let signature = match name {
            "sincos" => format!("v{inputs}{pointers}{pointers}"),
            "lgamma_r" if !self.symbol.ends_with("_r") => inputs.repeat(2),
            _ => format!("{}{inputs}{pointers}", letter(&variant.results[0])),
        };
        let own = if is_new_in_c23(&self.symbol) { "oxclc_" } else { "" };
        let header = format!("{:\0<32}{signature:\0<8}", format!("{own}{}", self.symbol));
        let row =
            |row| (0..3).map(move |at| self.inputs.get(at).map_or(0, |column| column.get(row)));
        let words = [self.rows() as u64].into_iter().chain((0..self.rows()).flat_map(row));
        header.bytes().chain(words.flat_map(u64::to_le_bytes)).collect()
    }

    fn rows(&self) -> usize {
        self.inputs[0].count()
    }

    /// The `nearest` results, but in the exact tier MPFR's for the mode, if they are within the range.
    fn in_mode(&self, row: usize, mode: usize, mut nearest: Vec<u64>) -> Vec<u64> {
        let (builtin, format) = (self.overload.builtin, self.overload.element());
        let names = match builtin.name {
            _ if mode == 0 || self.is_exact || builtin.bound != Bound::Exact => return nearest,
            "sincos" => vec!["sin", "cos"],
            name => vec![name.trim_end_matches("_r")],
        };
        let x = Vec::from_iter(self.inputs.iter().map(|column| format.decode(column.get(row))));
        let direction = [Round::Down, Round::Up, Round::Zero][mode - 1];
        for (name, bits) in names.into_iter().zip(&mut nearest) {
            let (truth, nearest) = (mpfr::truth(name, &x), format.decode(*bits));
            if nearest.abs() > 0.0
                && truth.get_exp().is_some_and(|n| i64::from(n) <= format.emax() + 1)
            {
                *bits = format.encode(mpfr::rounded(&truth, format, direction));
            }
        }
        nearest
    }

    /// What is wrong with `ours`, as pairs of a fault and the first call that has it.
    fn faults(
        &self,
        ours: &[Outcome],
        glibc: Option<&[Outcome]>,
    ) -> BTreeMap<&'static str, String> {
        let (native, mut faults) = (natively(&self.overload, &self.inputs), BTreeMap::new());
        for (at, &ours) in ours.iter().enumerate() {
            let (row, mode, glibc) = (at / 4, at % 4, glibc.map(|all| all[at]));
            let nearest = native.iter().map(|column| column.get(row)).collect();
            let call = Call::new(self, row, mode, self.in_mode(row, mode, nearest));
            if let Some(fault) = call.fault(ours, glibc) {
                faults.entry(fault).or_insert_with(|| {
                    let given =
                        Vec::from_iter(self.inputs.iter().map(|c| c.scalar.decode(c.get(row))));
                    let (symbol, mode) = (&self.symbol, MODES[mode]);
                    format!(
                        "{symbol}{given:?} {mode}: {fault}: {ours:x?}, and glibc has {glibc:x?}"
                    )
                });
            }
        }
        faults
    }
}

/// Our whole library and the program, in a folder.
struct Bench {
    folder: TempDir,
    toolchain: Toolchain,
}

impl Bench {
    fn new(toolchain: Toolchain, file: &str) -> Self {
        let (folder, toolchain) =
            (tempfile::tempdir().unwrap(), toolchain.with_api(Api::Libm).unwrap());
        let mut scalars = Overload::all();
        scalars.retain(|overload| overload.lanes == 1);
        toolchain.build(&scalars, &folder.path().join(file)).unwrap();
        let mut gcc =
            Command::new(format!("{}-linux-gnu-gcc", toolchain.machine().family().names()[0]));
        gcc.args(["-O2", "-frounding-math"])
            .arg(Path::new(ROOT).join("tests/suite/libm/libm_calls.c"));
        quietly(gcc.args(["-lm", "-ldl"]).current_dir(&folder));
        Self { folder, toolchain }
    }

    /// Compares about so many `samples` for each function, under an `emulator` if there is one.
    fn conforms(&self, emulator: &str, samples: usize) {
        let (machine, samples) =
            (self.toolchain.machine(), samples * if tries_everything() { 20 } else { 1 });
        let scalars = Overload::all().into_iter().filter(|overload| overload.lanes == 1);
        let named =
            scalars.flat_map(|one| machine.symbols(&one).into_iter().map(move |name| (name, one)));
        let all = Vec::from_iter(
            named.map(|(name, one)| Calls::new(name, one, (machine.tier(), samples))),
        );
        assert_eq!(all.len(), 2 * 75);
        fs::write(
            self.folder.path().join("calls"),
            Vec::from_iter(all.iter().flat_map(Calls::request)),
        )
        .unwrap();

        let preload = if emulator.is_empty() { "" } else { " -E" };
        let ours = self.outcomes(&format!("{emulator}{preload} LD_PRELOAD=./libours.so"), &all);
        let glibc = self.outcomes(emulator, &all);
        let mut faults = Vec::new();
        for ((calls, ours), glibc) in all.iter().zip(ours).zip(glibc) {
            assert_eq!(glibc.is_none(), is_new_in_c23(&calls.symbol), "{}", calls.symbol);
            faults.extend(calls.faults(&ours.unwrap(), glibc.as_deref()).into_values());
        }
        assert!(faults.is_empty(), "{emulator}\n{}", faults.join("\n"));
    }

    fn outcomes(&self, prefix: &str, all: &[Calls]) -> Vec<Option<Vec<Outcome>>> {
        let mut command = Command::new("env");
        command.args(prefix.split_whitespace()).arg("./a.out").current_dir(&self.folder);
        let output = run(command.stdin(File::open(self.folder.path().join("calls")).unwrap()));
        assert!(output.status.success(), "{prefix}: {}\n{}", output.status, text(&output.stderr));
        let mut words = output.stdout.as_chunks().0.iter().copied().map(u64::from_le_bytes);
        let mut next = || words.next().unwrap();
        let of_function = |calls: &Calls| {
            let exists = next() == 1;
            let outcome = |_| Outcome { results: [next(), next()], flags: next(), errno: next() };
            exists.then(|| (0..4 * calls.rows()).map(outcome).collect())
        };
        all.iter().map(of_function).collect()
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn every_function_conforms_with_and_without_fma() {
    let bench = Bench::new(toolchain(recent(), "x86_64-linux-gnu", None), "libours.so");
    bench.conforms("", 6000);
    bench.conforms("qemu-x86_64 -cpu Nehalem", 200);
}

/// An optimizer may spare a call what its builtin discards, and so hide an exception that another
/// release of it would raise.
#[test]
#[cfg(target_arch = "x86_64")]
fn so_does_each_tier_where_nothing_is_optimized() {
    for (tier, version) in Tier::all().zip(clangs()) {
        let toolchain = toolchain(version, "x86_64-linux-gnu", None).with_tier(tier);
        let bench = Bench::new(toolchain, "ours.bc");
        let mut clang = bench.toolchain.command();
        clang.args(["-O0", "-fPIC", "-shared", "ours.bc", "-o", "libours.so"]);
        quietly(clang.current_dir(&bench.folder));
        bench.conforms("", 600);
    }
}

/// Interval arithmetic needs that.
#[test]
#[cfg(target_arch = "x86_64")]
fn the_exact_tier_rounds_in_the_current_mode() {
    let toolchain = toolchain(recent(), "x86_64-linux-gnu", Some("x86-64-v3"));
    Bench::new(toolchain.with_tier(Tier::Exact), "libours.so").conforms("", 1000);
}

#[test]
fn every_function_conforms_on_aarch64() {
    let bench = Bench::new(toolchain(22, "aarch64-linux-gnu", None), "libours.so");
    bench.conforms("qemu-aarch64 -L /usr/aarch64-linux-gnu", 400);
}
