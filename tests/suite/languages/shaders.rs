//! GLSL and WGSL, on a software Vulkan driver that fuses `fma` and on one that does not.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use oxclc::standalone::{Shader, Shaders};
use oxclc::{Language, Standalone};

use super::{example, names, passes, rows, verify};
use crate::support::{overload, peer, quietly, run, skipped, text, tries_everything};

const LANGUAGES: [&str; 2] = ["glsl", "wgsl"];

/// The description of the lavapipe below a `prefix`.
fn lavapipe(prefix: PathBuf) -> PathBuf {
    let mut files = fs::read_dir(prefix.join("share/vulkan/icd.d")).into_iter().flatten().flatten();
    let found = files.find(|file| file.file_name().to_string_lossy().starts_with("lvp_icd"));
    found.expect("no lavapipe: run `make test`").path()
}

/// The command that measures `names` on such a `driver`.
fn on(driver: &Path, language: &str, names: &[&str]) -> Command {
    let mut command = verify(language, names);
    command.env("VK_ICD_FILENAMES", driver).env("MESA_SHADER_CACHE_DISABLE", "true");
    command
}

#[test]
fn both_forms_have_our_bits_on_a_driver_that_fuses() {
    let Some(driver) = peer("mesa-lavapipe").map(lavapipe) else { return };
    for (turn, language) in LANGUAGES.into_iter().enumerate() {
        let names = names("sin ldexp frexp rsqrt", 50, turn);
        passes(
            on(&driver, language, &names).arg("--fused"),
            &[&names[..], &["self-test"]].concat(),
        );
        let names = if tries_everything() { names } else { vec!["div_rte"] };
        passes(&mut on(&driver, language, &names), &names);
    }
}

#[test]
fn the_default_form_has_our_bits_on_a_driver_that_does_not_and_the_self_test_tells() {
    let driver = lavapipe("/usr".into());
    for (turn, language) in LANGUAGES.into_iter().enumerate() {
        let mut names = names("fma expm1 ldexp", 200, turn);
        // Mesa 22 ends a shader's loops after 65535 turns in all, and these take one for each order.
        names.retain(|name| !["jn", "yn"].contains(name));
        passes(&mut on(&driver, language, &names), &[&names[..], &["self-test"]].concat());

        let fast = rows(on(&driver, language, &["fma"]).arg("--fused"));
        let verdicts = |name| {
            Vec::from_iter(
                fast.iter().filter(|row| row["builtin"] == name).map(|row| &row["passed"]),
            )
        };
        assert_eq!(verdicts("self-test"), verdicts("fma"));
        if verdicts("fma")[0] == true {
            skipped("a Vulkan driver that does not fuse, which this system's lavapipe does");
        }
    }
}

/// A compiler that sees through the guards takes `(x + c) - c` for `x`.
#[test]
fn the_guards_hold_from_one_call_to_the_next() {
    for language in [Language::Glsl, Language::Wgsl] {
        let file = Standalone::new(language);
        let shaders = Shaders::find(file, "").unwrap();
        let shader = Shader {
            builtins: file.only(["add_rte_f32", "sub_rte_f32"]).unwrap(),
            statements: "out0[i] = oxclc_sub_rte_f32(oxclc_add_rte_f32(in0[i], in1[i]), in1[i]);"
                .into(),
            ..shaders.applying(&overload("float add_rte(float x, float y)"), "")
        };
        let [x, c, rounded] = [1.25, 8_388_608.0, 1.0_f32].map(|x| x.to_le_bytes().repeat(64));
        let (pipeline, mut results) = (shaders.pipeline(&shader).unwrap(), x.clone());
        // SAFETY: it has two arguments, and one result.
        unsafe { Shaders::launch(&pipeline, 64, [&x, &c, &[0], &[0]], [&mut results, &mut [0]]) }
            .unwrap();
        assert_eq!(results, rounded, "{language}");
    }
}

#[test]
fn the_whole_glsl_serves_the_manuals_shader_without_doubles_and_wants_its_binding() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("oxclc_math.glsl"), Standalone::new(Language::Glsl).whole())
        .unwrap();
    let compile = |source: &str| {
        fs::write(folder.path().join("main.comp"), source).unwrap();
        run(Command::new("glslangValidator").args(["-V", "main.comp"]).current_dir(&folder))
    };
    let output = compile(example("glsl"));
    assert!(output.status.success(), "{}", text(&output.stdout));
    let module = folder.path().join("comp.spv");
    quietly(Command::new("spirv-val").args(["--target-env", "vulkan1.0"]).arg(&module));
    let listing = quietly(Command::new("spirv-dis").arg(&module));
    assert_eq!(listing.matches("OpCapability").count(), 1);

    let output = compile(&example("glsl").replace("#define OXCLC_BINDING 1", ""));
    assert!(!output.status.success() && text(&output.stdout).contains("define OXCLC_SET and"));
}

#[test]
fn the_whole_wgsl_serves_the_manuals_shader_without_extensions_and_wants_its_binding() {
    let source = Standalone::new(Language::Wgsl).whole() + example("wgsl");
    let module = naga::front::wgsl::parse_str(&source).unwrap();
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();

    let alone = Standalone::new(Language::Wgsl).only(["fabs"]).unwrap();
    assert!(naga::front::wgsl::parse_str(&alone).unwrap_err().message().contains("OXCLC_"));
}
