//! C programs get the native bits from the math library, however they are compiled and linked.
//!
//! Generating its code is slow, so these tests take a builtin of each signature and a sample of the
//! others. `make test-all` takes all.

mod conformance;
mod programs;
mod verdict;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use oxclc::harness::{Column, natively};
use oxclc::{Api, Machine, Overload, Scalar, Tier, Toolchain, verify};
use tempfile::TempDir;

use crate::support::{
    clang, oxclc, preferring, quietly, recent, run, sample, text, tool, toolchain,
    tries_everything, unresolved,
};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const ALWAYS: [&str; 10] =
    ["exp", "sin", "sinpi", "pow", "sincos", "lgamma_r", "ilogb", "frexp", "ldexp", "modf"];

/// gcc makes the variants of `sincos` only for a name that it does not know, and not on AArch64.
const PRELUDE: &str = r#"#include <limits.h>
#include <stddef.h>
#define VARIANTS __attribute__((simd("notinbranch"), nothrow))
#if !defined(__clang__) && defined(__x86_64__)
VARIANTS void our_sincos(double, double *, double *) __asm__("sincos");
VARIANTS void our_sincosf(float, float *, float *) __asm__("sincosf");
#define sincos our_sincos
#define sincosf our_sincosf
#endif
struct loop { const char *name; void (*run)(void *const *, size_t); size_t inputs, columns, sizes[5]; };
"#;

fn is_new_in_c23(symbol: &str) -> bool {
    ["pi", "logp1", "rsqrt", "powr", "imum_num"].iter().any(|new| symbol.contains(new))
}

/// Arguments for a function. `jn` and `yn` take a step for each order, so those go up to the `highest`.
fn inputs(overload: &Overload, samples: usize, highest: i128) -> Vec<Column> {
    let mut inputs = verify::inputs(overload.builtin, overload.variant, samples);
    if ["jn", "yn"].contains(&overload.builtin.name) {
        let orders = (0..inputs[0].count()).map(|row| Scalar::Int.integer(inputs[0].get(row)));
        let lowered = orders.map(|n| if n.abs() > highest { n % 40 } else { n } as u64);
        inputs[0] = Column::new(Scalar::Int, lowered);
    }
    inputs
}

/// A scalar function, with arguments and their native results.
struct Case {
    symbol: String,
    overload: Overload,
    inputs: Vec<Column>,
    native: Vec<Column>,
}

impl Case {
    fn new(symbol: String, overload: Overload) -> Self {
        let inputs = inputs(&overload, 1000, 65536);
        let mut native = natively(&overload, &inputs);
        if overload.builtin.name == "lgamma_r" {
            let is_minus_zero = |row| inputs[0].get(row) == inputs[0].scalar.encode(-0.0);
            let sign = |row| if is_minus_zero(row) { u64::MAX } else { native[1].get(row) | 1 };
            native[1] = Column::new(Scalar::Int, (0..inputs[0].count()).map(sign));
        }
        Self { symbol, overload, inputs, native }
    }

    /// Its loop in C, and its line in the table.
    fn source(&self) -> (String, String) {
        let (name, inputs) = (&self.symbol, self.inputs.len());
        let types: Vec<_> = self.inputs.iter().chain(&self.native).map(|one| one.scalar).collect();
        let given = Vec::from_iter((0..inputs).map(|at| format!("c{at}[i]"))).join(", ");
        let (first, second) = (format!("c{inputs}[i]"), format!("c{}[i]", inputs + 1));
        let statement = match name.trim_end_matches('f') {
            "sincos" => format!("{name}({given}, &{first}, &{second});"),
            "lgamma" => format!("{first} = {name}({given}); {second} = signgam;"),
            "ilogb" => format!(
                "int n = {name}({given}); {first} = {given} == 0 ? (n == FP_ILOGB0) * INT_MIN \
                 : isnan({given}) ? (n == FP_ILOGBNAN) * INT_MAX : n;"
            ),
            _ if self.native.len() == 2 => format!("{first} = {name}({given}, &{second});"),
            _ => format!("{first} = {name}({given});"),
        };
        let column = |(at, ty): (usize, &Scalar)| format!("{} *c{at} = columns[{at}];", ty.name());
        let columns: String = types.iter().enumerate().map(column).collect();
        let simd = if name.starts_with("lgamma") { "" } else { "#pragma omp simd" };
        let sizes = Vec::from_iter(types.iter().map(|ty| ty.bytes().to_string())).join(", ");
        (
            format!(
                "static void loop_{name}(void *const *columns, size_t count) {{ {columns}\n{simd}\n\
                 for (size_t i = 0; i < count; i++) {{ {statement} }} }}\n"
            ),
            format!("{{\"{name}\", loop_{name}, {inputs}, {}, {{{sizes}}}}},\n", types.len()),
        )
    }
}

/// A library in a folder, and programs for it.
struct Library {
    folder: TempDir,
    machine: Machine,
    overloads: Vec<Overload>,
    cases: Vec<Case>,
    gcc: String,
}

impl Library {
    fn new(toolchain: Toolchain, file: &str, turn: usize) -> Self {
        let (toolchain, folder) =
            (toolchain.with_api(Api::Libm).unwrap(), tempfile::tempdir().unwrap());
        let machine = toolchain.machine().clone();
        let mut builtins = sample(oxclc::builtins(), 12, turn);
        builtins.retain(|builtin| !ALWAYS.contains(&builtin.name));
        builtins.extend(ALWAYS.iter().flat_map(|name| oxclc::find(name).unwrap()));
        let overloads: Vec<_> = builtins.into_iter().flat_map(Overload::of).collect();
        toolchain.build(&overloads, &folder.path().join(file)).unwrap();

        let scalars =
            overloads.iter().filter(|one| one.lanes == 1).map(|one| one.at(machine.tier()));
        let cases = scalars.flat_map(|one| {
            machine.symbols(&one).into_iter().map(move |name| Case::new(name, one))
        });
        let gcc = format!("{}-linux-gnu-gcc", machine.family().names()[0]);
        Self { cases: cases.collect(), folder, machine, overloads, gcc }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Compiles the loops with a `compiler` and its options, and gives the variants that they call.
    fn compile(&self, compiler: &str) -> BTreeSet<String> {
        let (loops, table): (String, String) = self.cases.iter().map(Case::source).unzip();
        let source = format!("{PRELUDE}{loops}const struct loop loops[] = {{{table}{{0}}}};\n");
        fs::write(self.path("loops.c"), source).unwrap();
        let mut words = compiler.split(' ');
        let mut command = Command::new(words.next().unwrap());
        command.args(words).args(["-D_GNU_SOURCE", "-fopenmp-simd", "-c", "loops.c", "-I"]);
        quietly(command.arg(Path::new(ROOT).join("include")).current_dir(&self.folder));
        unresolved(&self.path("loops.o"))
            .into_iter()
            .filter(|name| name.starts_with("_ZGV"))
            .collect()
    }

    /// Links them. Under `-ffast-math` this step would make the program flush subnormals.
    fn link(&self, libraries: &[&str]) {
        let mut command = Command::new(&self.gcc);
        command
            .args(["-O2", "loops.o", "-Wl,-rpath,$ORIGIN"])
            .arg(Path::new(ROOT).join("tests/suite/libm/libm.c"));
        quietly(command.args(libraries).arg("-lm").current_dir(&self.folder));
    }

    /// How the program's results differ from the native ones, after the words of a `prefix`.
    fn differences(&self, prefix: &str) -> Vec<String> {
        let bytes = |case: &Case| {
            let columns = case.inputs.iter().flat_map(|column| column.bytes.clone());
            Vec::from_iter(case.inputs[0].count().to_le_bytes().into_iter().chain(columns))
        };
        fs::write(self.path("inputs"), Vec::from_iter(self.cases.iter().flat_map(bytes))).unwrap();
        let alignments = if prefix.contains("qemu") && !tries_everything() { "1" } else { "16" };
        let mut command = Command::new("env");
        command
            .args(prefix.split_whitespace())
            .args(["./a.out", alignments])
            .current_dir(&self.folder);
        let output = run(command.stdin(File::open(self.path("inputs")).unwrap()));
        if !output.status.success() {
            return vec![format!("{}: {}", output.status, text(&output.stderr))];
        }
        let mut rest = &output.stdout[..];
        let difference = |case: &Case| {
            let take = |like: &Column| Column {
                bytes: rest.split_off(..like.bytes.len()).unwrap().into(),
                ..*like
            };
            let results: Vec<_> = case.native.iter().map(take).collect();
            verify::first_difference(&case.overload, &case.inputs, &results, &case.native)
        };
        self.cases.iter().filter_map(difference).collect()
    }

    fn has_native_bits(&self, prefix: &str) {
        assert_eq!(self.differences(prefix), [""; 0], "{prefix}");
    }

    /// Checks that gcc, given the header, calls every variant of so many bytes and this letter.
    fn vectorizes_with_the_header(&self, options: &str, letter: char, bytes: usize) {
        let gcc = format!("{} -O3 {options} -fno-builtin -include oxclc_libm.h", self.gcc);
        let (called, stem) = (self.compile(&gcc), format!("_ZGV{letter}"));
        // Only a CPU with the widest registers has all of x86-64's variants.
        let machine =
            self.machine.clone().with_cpu("x86-64-v4", "").unwrap_or(self.machine.clone());
        let wide =
            self.overloads.iter().filter(|o| o.lanes as usize * o.element().bytes() == bytes);
        let mut variants =
            wide.flat_map(|one| machine.symbols(one)).filter(|name| name.starts_with(&stem));
        assert!(called.len() >= 6, "{called:?}");
        let called = BTreeSet::from_iter(called.iter().map(|name| name.replace("oxclc_", "")));
        assert_eq!(variants.find(|name| !called.contains(name) && !name.contains("sincos")), None);
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn one_file_serves_gcc_clang_and_built_programs_on_every_x86_cpu() {
    let mut library = Library::new(toolchain(recent(), "x86_64-linux-gnu", None), "libours.so", 0);
    assert_eq!(unresolved(&library.path("libours.so")), ["__errno_location"]);
    for (options, letter, bytes, old_cpu) in [
        ("-msse2", 'b', 16, "qemu-x86_64 -cpu Nehalem"),
        ("-mavx", 'c', 32, "qemu-x86_64 -cpu max,-fma,-avx2"),
        ("-mavx2", 'd', 32, "qemu-x86_64 -cpu max,-fma"),
        ("-mavx512f -mprefer-vector-width=512", 'e', 64, ""),
    ] {
        library.vectorizes_with_the_header(options, letter, bytes);
        library.link(&["libours.so"]);
        if letter == 'e' && !is_x86_feature_detected!("avx512f") {
            crate::support::skipped("running the variants for AVX-512, which this CPU lacks");
            continue;
        }
        library.has_native_bits("");
        library.has_native_bits(old_cpu);
    }

    let clang = preferring(22).program().display().to_string();
    let options =
        "-O2 -mavx2 -fveclib=libmvec -fno-math-errno -Wno-pass-failed -include oxclc_libm.h";
    // Compilers have their own code for the exact functions, and fast-math has no NaN to test.
    library.cases.retain(|case| case.overload.builtin.bound != oxclc::Bound::Exact);
    assert!(library.compile(&format!("{clang} {options}")).contains("_ZGVdN8v_expf"));
    library.link(&["libours.so"]);
    library.has_native_bits("");

    library.cases.retain(|case| !is_new_in_c23(&case.symbol));
    assert!(
        library.compile("gcc -O3 -ffast-math -mavx2 -include math.h").contains("_ZGVdN4vv_pow")
    );
    library.link(&["libours.so"]);
    library.has_native_bits("");
    library.link(&[]);
    assert_ne!(library.differences(""), [""; 0], "the C library has other bits");
    library.has_native_bits("LD_PRELOAD=./libours.so");
}

#[test]
fn a_static_library_of_the_spec_tier_serves_aarch64() {
    let toolchain = toolchain(15, "aarch64-linux-gnu", None).with_tier(Tier::Spec);
    let library = Library::new(toolchain, "libours.a", 1);
    library.vectorizes_with_the_header("-march=armv8-a", 'n', 16);
    library.link(&["-static", "libours.a"]);
    library.has_native_bits("qemu-aarch64");
}

#[test]
fn clang_calls_our_variants_for_sve_at_any_length() {
    let Some(clang) = clang(22) else { return };
    let mut library = Library::new(toolchain(recent(), "aarch64-linux-gnu", None), "libours.a", 2);
    // A loader must save more registers when it binds one of them.
    let symbols = quietly(tool("llvm-readelf").arg("-s").arg(library.path("libours.a")));
    let mut variants = symbols.lines().filter(|line| line.contains(" _ZGV"));
    assert!(symbols.contains(" _ZGVsMxv_sinpif"));
    assert_eq!(variants.find(|line| !line.contains("[VARIANT_PCS]")), None);

    library.cases.retain(|case| case.overload.builtin.bound != oxclc::Bound::Exact);
    let options = "--target=aarch64-linux-gnu -mcpu=neoverse-v1 -O2 -fveclib=libmvec -fno-math-errno \
        -Wno-pass-failed -include oxclc_libm.h";
    // A loop whose last round is masked passes inactive lanes.
    for tail in ["", " -mllvm -prefer-predicate-over-epilogue=predicate-else-scalar-epilogue"] {
        let called = library.compile(&format!("{} {options}{tail}", clang.program().display()));
        assert!(
            ["_ZGVsMxv_expf", "_ZGVsMxvv_pow"].iter().all(|&name| called.contains(name)),
            "{called:?}"
        );
        library.link(&["-static", "libours.a"]);
        for bytes in [16, 64] {
            library.has_native_bits(&format!(
                "qemu-aarch64 -cpu max,sve-default-vector-length={bytes}"
            ));
        }
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn its_bitcode_has_every_name_of_libmvec() {
    let folder = tempfile::tempdir().unwrap();
    let build = |target, file| {
        let mut command = oxclc(["build", "--api", "libm", "--target", target, "-o", file]);
        run(command.current_dir(&folder))
    };
    let built = build("x86_64-linux-gnu", "m.bc");
    assert!(built.status.success() && built.stderr.is_empty(), "{}", text(&built.stderr));
    let ours =
        quietly(tool("llvm-nm").args(["--defined-only", "-j"]).arg(folder.path().join("m.bc")));
    let glibc = quietly(Command::new("gcc").arg("-print-file-name=libmvec.so.1"));
    let theirs = quietly(tool("llvm-nm").args(["-Dj", "--defined-only", glibc.trim()]));
    let theirs = theirs.lines().filter_map(|name| name.strip_prefix("_ZGV")?.split('@').next());
    let missing = theirs.clone().find(|name| !ours.contains(&format!("_ZGV{name}\n")));
    assert_eq!((missing, theirs.count() >= 48), (None, true));

    assert!(text(&build("x86_64", "m.spv").stderr).contains("must end in .so, .a, .o, .bc or .ll"));
    assert!(text(&build("nvptx64", "m.bc").stderr).contains("needs the target x86_64 or aarch64"));
    let machine = Machine::new("aarch64", "", 19).unwrap().with_api(Api::Libm).unwrap();
    let wanted = ["erf", "erff", "lgammaf_r", "_ZGVnN2v_expf", "_ZGVdN8v_expf", "nan"];
    assert_eq!(machine.library_for(wanted).missing, ["_ZGVdN8v_expf", "nan"]);
}

/// Builds and runs the example with what `oxclc install` has put below `prefix`.
pub fn build_the_example(prefix: &Path) {
    let (folder, example) = (tempfile::tempdir().unwrap(), Path::new(ROOT).join("examples/libm"));
    let mut configure = Command::new("cmake");
    configure.arg("-S").arg(&example).arg("-B").arg(folder.path());
    quietly(configure.env("CMAKE_PREFIX_PATH", prefix));
    quietly(Command::new("cmake").arg("--build").arg(folder.path()));
    let expected = "1000 of 1000 results have the same bits\n";
    assert_eq!(quietly(&mut Command::new(folder.path().join("waves"))), expected);

    let mut shell = Command::new("bash");
    let script = r#"eval "set -- $(pkg-config --cflags --libs oxclc-libm)"; c++ -O3 -xc++ "$0" "$@" && ./a.out"#;
    shell.args(["-c", script]).arg(example.join("waves.c")).current_dir(&folder);
    shell
        .env("PKG_CONFIG_LIBDIR", prefix.join("lib/pkgconfig"))
        .env("LD_LIBRARY_PATH", prefix.join("lib"));
    assert_eq!(quietly(&mut shell), expected);
}
