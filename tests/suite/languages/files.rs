//! What `build` writes for a language, and what it refuses.

use std::fs;

use oxclc::{Language, Standalone, Tier};

use crate::support::{oxclc, quietly, run, text};

#[test]
fn the_command_writes_what_the_api_gives() {
    let folder = tempfile::Builder::new().prefix("mes données").tempdir().unwrap();
    let path = folder.path().join("math.h");
    for language in Language::all() {
        let mut build = oxclc(["build", "--target", language.name(), "--accuracy=spec", "-o"]);
        quietly(build.arg(&path).args(["--only", "sin,oxclc_exp_f64,sin_f32"]).env("PATH", ""));
        let file = Standalone::new(language).with_tier(Tier::Spec);
        let written = fs::read_to_string(&path).unwrap();
        assert!(written == file.only(["exp_f64", "sin"]).unwrap());
        assert!(written != Standalone::new(language).only(["exp_f64", "sin"]).unwrap());

        let has = |name| written.contains(&format!(" oxclc_{name}("));
        assert!(has("sin_f32") && has("exp_f64") && !has("exp_f32") && !has("cos_f32"));
        assert_eq!(has("sin_f64"), language != Language::Wgsl);
    }
    quietly(oxclc(["build", "--target=opencl-c", "--only=erf", "-o"]).arg(&path));
    let written = fs::read_to_string(&path).unwrap();
    assert!(written.contains("float4, erf,") && !written.contains("float4, sin,"));
}

#[test]
fn each_mistake_is_named_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    for (words, named) in [
        ("build --target c --only exp,expf -o m.h", "builtin `expf`"),
        ("build --target cuda --only clamp -o m.h", "builtin `clamp`"),
        ("build --target c --only exp_f16 -o m.h", "`exp_f16` needs the type half, which C lacks"),
        ("build --target wgsl --only lrint -o m", "`lrint` needs the type long, which WGSL lacks"),
        ("build --target glsl --only native_exp_f64 -o m", "builtin `native_exp_f64`"),
        ("build --target opencl-c --only exp,nope -o m.h", "no `nope`"),
        ("build --target x86_64 --only exp -o m.bc", "--only needs"),
        ("build --target glsl -o m.spv", "m.spv: that is the name of compiled code"),
        ("build --target c --cpu native -o m.h", "takes no --cpu"),
        ("build --target c -o m.h -- -O3", "takes no options"),
        ("link k.cl --target wgsl -o m.ll", "only `build`"),
        ("verify --via c --fused exp", "--fused needs"),
        ("verify --via glsl exp -- -O3", "need --via c or cuda"),
        ("verify --via c --device pocl exp", "takes no --device"),
        ("verify --via c clamp", "can run none"),
    ] {
        let output = run(oxclc(words.split(' ')).current_dir(&folder));
        let message = text(&output.stderr);
        assert!(!output.status.success() && message.contains(named), "{words}: {message}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn the_exact_tier_names_what_it_lacks() {
    let folder = tempfile::tempdir().unwrap();
    let mut build =
        oxclc(["build", "--target=c", "--accuracy=exact", "--only=cbrt,j0_f32,sqrt", "-om.h"]);
    let output = run(build.current_dir(&folder));
    assert!(output.status.success());
    assert_eq!(text(&output.stderr), "oxclc: note: `j0` is not correctly rounded\n");
}
