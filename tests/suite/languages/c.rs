//! The header for C, under gcc and each clang.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use oxclc::{Language, Standalone};
use rayon::prelude::*;
use tempfile::TempDir;

use super::{example, names, passes, verify};
use crate::support::{clang, clangs, preferring, quietly, run, text};

/// The options for a processor with FMA, and with vectors of 256 bits where there are such.
const RECENT: &str =
    if cfg!(target_arch = "x86_64") { "-march=x86-64-v3" } else { "-march=armv8-a" };

fn compilers() -> [PathBuf; 2] {
    ["gcc".into(), preferring(22).program().into()]
}

/// A folder with the header for some builtins, and a `source` that uses it.
fn project(names: &str, source: &str) -> TempDir {
    let (folder, header) = (tempfile::tempdir().unwrap(), Standalone::new(Language::C));
    fs::write(folder.path().join("oxclc_math.h"), header.only(names.split(' ')).unwrap()).unwrap();
    fs::write(folder.path().join("main.c"), source).unwrap();
    folder
}

#[test]
fn no_option_changes_the_bits() {
    let strictly = "-Wall -Wextra -pedantic -Werror";
    let mut cases = Vec::new();
    for compiler in compilers() {
        let options = [
            format!("-O3 {RECENT} -ffp-contract=fast -xc++ -std=c++11 {strictly}"),
            format!("-O2 -ffast-math -std=c99 {strictly}"),
            format!("-O0 {RECENT} -ffast-math"),
        ];
        cases.extend(options.map(|options| (compiler.clone(), options)));
    }
    let clangs = clangs().into_iter().filter(|&one| one > 15 || cfg!(target_arch = "x86_64"));
    let all = clangs.filter_map(clang).map(|one| one.program().into()).chain(["gcc".into()]);
    cases.extend(all.map(|compiler| (compiler, format!("-O3 {RECENT} -ffast-math"))));
    cases.push((preferring(22).program().into(), format!("-O2 {RECENT} -fno-honor-infinities")));

    cases.into_par_iter().enumerate().for_each(|(turn, (compiler, options))| {
        let names = names("pow atanh sincos", 30, turn);
        passes(verify("c", &names).arg("--").args(options.split(' ')).env("CC", compiler), &names);
    });
}

/// With AVX-512, clang would miscompile `frexp`.
#[test]
fn the_defaults_give_the_bits_with_this_processors_instructions() {
    for (turn, compiler) in compilers().into_iter().enumerate() {
        let names = names("frexp remquo", 20, turn);
        passes(verify("c", &names).env("CC", compiler), &names);
    }
}

#[test]
fn each_tier_has_its_bits() {
    for (compiler, tier) in compilers().into_iter().zip(["exact", "spec"]) {
        passes(
            verify("c", &["exp", "sin"]).args(["--accuracy", tier]).env("CC", compiler),
            &["exp"],
        );
    }
}

/// Fused, the product would leave what its rounding has lost.
#[test]
fn a_callers_arithmetic_does_not_merge_with_ours() {
    let source = r#"#include "oxclc_math.h"
        #include "oxclc_math.h"
        volatile float given = 1 + 0x1p-12f, minus = -(1 + 0x1p-11f);
        int main(void) {
          float x = given, y = minus;
          return oxclc_add_rte_f32(x * x, y) != 0 || oxclc_mul_rte_f32(given, given) + y != 0;
        }"#;
    let folder = project("add_rte mul_rte", source);
    for compiler in compilers() {
        let options = ["-O3", RECENT, "-ffp-contract=fast", "main.c", "-o", "main"];
        quietly(Command::new(compiler).args(options).current_dir(&folder));
        quietly(&mut Command::new(folder.path().join("main")));
    }
}

#[test]
fn a_program_keeps_its_errno_and_may_point_to_our_functions() {
    let source = r#"#include "oxclc_math.h"
        #include <errno.h>
        static float apply(float (*function)(float), float x) { return function(x); }
        volatile float given = -1, root;
        int main(void) {
          errno = 0;
          root = __builtin_sqrtf(given);
          return errno != EDOM || apply(oxclc_rsqrt_f32, -4 * given) != 0.5f;
        }"#;
    let folder = project("rsqrt", source);
    for compiler in compilers() {
        for options in [["-Og", "-xc"], ["-O1", "-xc++"], ["-O2", "-xc"]] {
            let mut compile = Command::new(&compiler);
            quietly(
                compile.args(options).args(["main.c", "-lm", "-o", "main"]).current_dir(&folder),
            );
            quietly(&mut Command::new(folder.path().join("main")));
        }
    }
}

/// gcc's loops call the vector form of a kernel, and that must have been vectorized in turn.
#[test]
#[cfg(target_arch = "x86_64")]
fn plain_loops_vectorize() {
    let [gcc, clang] = compilers();
    let cases =
        [(&gcc, "exp log sin pow erf hypot fmod lgamma"), (&clang, "exp log pow erf hypot tanh")];
    for (compiler, names) in cases {
        let forms = names.split(' ').flat_map(|name| [(name, "float", 32), (name, "double", 64)]);
        let function = |(name, ty, bits)| {
            let second = if ["pow", "hypot", "fmod"].contains(&name) { ", y[i]" } else { "" };
            format!(
                "void loop_{name}_{ty}({ty} *restrict x, {ty} *y, int n) {{\n\
                 for (int i = 0; i < n; i++) x[i] = oxclc_{name}_f{bits}(x[i]{second}); }}\n"
            )
        };
        let source = String::from_iter(forms.clone().map(function));
        let folder = project(names, &format!("#include \"oxclc_math.h\"\n{source}"));
        let options = ["-O3", RECENT, "-S", "main.c", "-o", "-"];
        let code = quietly(Command::new(compiler).args(options).current_dir(&folder));
        let body = |symbol: &str| {
            let (_, rest) = code.split_once(&format!("\n{symbol}:")).unwrap();
            rest.split(".cfi_endproc").next().unwrap()
        };
        for (name, ty, _) in forms {
            let own = body(&format!("loop_{name}_{ty}"));
            let callee = own.split_whitespace().find(|word| word.starts_with("_ZGVdN"));
            let mut lines = callee.map_or(own, body).lines();
            let is_vector = |line: &str| line.contains("vf") && line.contains("ymm");
            assert!(lines.any(is_vector), "{name} of {ty} with {}", compiler.display());
        }
    }
}

#[test]
fn fast_math_is_an_error_where_clang_cannot_keep_it_out() {
    let folder = project("erf expm1", example("c"));
    let compile = |option| {
        let options = ["--target=wasm32", "-O2", "-c", "main.c", option];
        run(Command::new(preferring(22).program()).args(options).current_dir(&folder))
    };
    assert!(compile("-Wall").status.success());
    for option in ["-ffast-math", "-fno-signed-zeros", "-freciprocal-math", "-fno-honor-nans"] {
        let output = compile(option);
        let message = text(&output.stderr);
        assert!(
            !output.status.success() && message.contains("cannot keep fast-math out"),
            "{option}"
        );
    }
}

#[test]
fn the_whole_header_serves_the_manuals_example_with_no_library() {
    let folder = project("erf", example("c"));
    fs::write(folder.path().join("oxclc_math.h"), Standalone::new(Language::C).whole()).unwrap();
    for compiler in compilers() {
        let options = ["-O2", "-shared", "-fPIC", "-nostdlib", "-Wl,--no-undefined", "main.c"];
        quietly(Command::new(compiler).args(options).current_dir(&folder));
    }
}
