//! Taking oxclc into another tree: from its packages, outside the checkout, and offline.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use oxclc::{Api, Machine, Overload, UnsupportedTarget};
use tempfile::TempDir;

use crate::support::{
    preferring, quietly, recent, run, text, tool, toolchain, tries_everything, unresolved,
};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// How the name of each package but the main one ends, and its folder.
const CRATES: [(&str, &str); 7] = [
    ("gentype", "gentype"),
    ("builtins", "builtins"),
    ("targets", "targets"),
    ("ptx", "tools/ptx"),
    ("slice", "slice"),
    ("kernels", "slice/macro"),
    ("c", "c"),
];

/// The standard output of a command that may report its progress.
fn succeed(command: &mut Command) -> String {
    let output = run(command);
    assert!(
        output.status.success(),
        "{command:?}:\n{}{}",
        text(&output.stderr),
        text(&output.stdout)
    );
    text(&output.stdout)
}

/// A folder with the unpacked packages in `oxclc`, laid out as the checkout is, and with a copy of
/// the example projects there.
struct Outside(TempDir);

impl Outside {
    fn new() -> Self {
        let outside = Self(tempfile::tempdir().unwrap());
        let package = [
            "package",
            "--workspace",
            "--exclude=oxclc-fit",
            "--exclude=cuda-stand-in",
            "--no-verify",
            "--allow-dirty",
            "--locked",
        ];
        succeed(outside.cargo(package).current_dir(ROOT));
        let mut config = String::from("[patch.crates-io]\n");
        for (end, folder) in [("", "")].into_iter().chain(CRATES) {
            let (name, place) = (format!("oxclc-{end}"), outside.path("oxclc").join(folder));
            let archive = format!(
                "target/package/{}-{}.crate",
                name.trim_end_matches('-'),
                env!("CARGO_PKG_VERSION")
            );
            fs::create_dir_all(&place).unwrap();
            quietly(
                Command::new("tar")
                    .args(["--strip-components=1", "-xf"])
                    .arg(outside.path(&archive))
                    .arg("-C")
                    .arg(&place),
            );
            config
                .extend((!folder.is_empty()).then(|| format!("{name} = {{ path = {place:?} }}\n")));
        }
        let examples = ["compiler", "host"].map(|name| Path::new(ROOT).join("examples").join(name));
        quietly(Command::new("cp").arg("-r").args(examples).arg(outside.path("oxclc/examples")));

        fs::create_dir(outside.path(".cargo")).unwrap();
        fs::write(outside.path(".cargo/config.toml"), &config).unwrap();
        // The examples start from the versions that the checkout has.
        for project in ["compiler", "host"] {
            fs::copy(
                Path::new(ROOT).join("Cargo.lock"),
                outside.path(&format!("oxclc/examples/{project}/Cargo.lock")),
            )
            .unwrap();
        }
        let others = ["examples/compiler", "examples/host", "c"]
            .map(|project| format!("--sync=oxclc/{project}/Cargo.toml"));
        let sources = succeed(
            outside
                .cargo(["vendor", "--respect-source-config", "--manifest-path=oxclc/Cargo.toml"])
                .args(others)
                .arg(outside.path("vendor")),
        );
        fs::write(
            outside.path(".cargo/config.toml"),
            format!("{config}{sources}\n[net]\noffline = true\n"),
        )
        .unwrap();
        outside
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Unoptimized, so that every project shares what the others have compiled.
    fn cargo(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env("CARGO_TARGET_DIR", self.path("target"));
        command.envs([
            ("CARGO_PROFILE_DEV_OPT_LEVEL", "0"),
            ("CARGO_PROFILE_DEV_DEBUG", "0"),
            ("CARGO_INCREMENTAL", "0"),
        ]);
        command
    }

    /// Installs the program, and has it do its main job.
    fn install(&self, source: &[&str]) {
        succeed(self.cargo(["install", "--debug", "--force", "--root=."]).args(source));
        let mut link = Command::new(self.path("bin/oxclc"));
        link.args([
            "link",
            "oxclc/examples/gpu/scan.cl",
            "--target=nvptx64",
            "-o",
            "k.ptx",
            "--",
            "-cl-std=CL3.0",
        ]);
        quietly(link.current_dir(self.0.path()));
        assert!(fs::read_to_string(self.path("k.ptx")).unwrap().contains("shfl.sync"));
    }
}

#[test]
fn a_packager_a_compiler_and_a_host_program_each_build_and_run() {
    let outside = Outside::new();
    if tries_everything() {
        outside.install(&["--path=oxclc"]);
    } else {
        // Building the program once more takes minutes.
        fs::create_dir(outside.path("bin")).unwrap();
        fs::copy(env!("CARGO_BIN_EXE_oxclc"), outside.path("bin/oxclc")).unwrap();
    }

    let mut compiler =
        outside.cargo(["build", "--manifest-path=oxclc/examples/compiler/Cargo.toml"]);
    succeed(
        compiler.env("OXCLC_CLANG", preferring(recent()).program()).env("CFLAGS", "-march=native"),
    );
    let printed = quietly(
        Command::new(outside.path("target/debug/compiler"))
            .current_dir(outside.0.path())
            .env_clear(),
    );
    assert_eq!(printed, "left to the compiler: [\"helper\"]\nexp(1.0f) = 2.7182817\n");
    quietly(tool("llvm-as").arg(outside.path("needed.ll")));
    for (file, at_least) in [("whole.bc", 10_000), ("needed.bc", 3)] {
        let names =
            quietly(tool("llvm-nm").args(["--defined-only", "-g", "-j"]).arg(outside.path(file)));
        assert!(
            names.contains("_Z3sinDv4_f\n")
                && (at_least..2 * at_least).contains(&names.lines().count()),
            "{file}"
        );
    }

    succeed(&mut outside.cargo(["build", "--manifest-path=oxclc/c/Cargo.toml"]));
    let host = outside.path("target/debug");
    fs::write(host.join("oxclc_host.h"), quietly(&mut Command::new(host.join("oxclc-c-header"))))
        .unwrap();
    let mut both = outside.cargo(["run", "--manifest-path=oxclc/examples/host/Cargo.toml"]);
    assert_eq!(succeed(both.env("OXCLC_HOST", &host)), "Rust and C agree\n");

    let cmake = |arguments: &[&str]| {
        succeed(Command::new("cmake").args(arguments).current_dir(outside.0.path()))
    };
    let prefixes = format!("-DCMAKE_PREFIX_PATH={};{}", host.display(), outside.0.path().display());
    cmake(&[
        "-S",
        "oxclc/examples/cmake",
        "-B",
        "build",
        &prefixes,
        "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror",
    ]);
    cmake(&["--build", "build"]);
    assert_eq!(
        quietly(&mut Command::new(outside.path("build/same_bits"))),
        "1000 of 1000 results have the same bits\n"
    );

    if tries_everything() {
        // Cargo fetches no repository while it is offline, not even a local one.
        fs::remove_file(outside.path(".cargo/config.toml")).unwrap();
        outside.install(&["--locked", "--git", &format!("file://{ROOT}"), "oxclc"]);
    }
}

#[test]
fn a_selection_has_what_is_asked_for_and_needs_nothing_else() {
    let symbols = [
        "_Z12convert_int4Dv4_f",
        "_Z2j0d",
        "_Z5exp10f",
        "_Z6vload3mPU3AS1Kf",
        "_Z7barrierj",
        "printf",
        "_Z9",
        "mine",
    ];
    let toolchain = toolchain(22, "amdgcn-amd-amdhsa", Some("gfx90a"));
    let target = Machine::new(
        "amdgcn-amd-amdhsa",
        toolchain.machine().data_layout(),
        toolchain.machine().llvm(),
    )
    .unwrap();
    let selection = target.clone().with_cpu("gfx90a", "").unwrap().library_for(symbols);
    assert_eq!(selection.missing, ["_Z9", "mine"]);
    assert_eq!(selection, toolchain.machine().library_for(symbols.into_iter().rev()));

    let folder = tempfile::tempdir().unwrap();
    let [source, object] = ["k.ll", "k.o"].map(|name| folder.path().join(name));
    fs::write(&source, selection.ir).unwrap();
    quietly(toolchain.command().args(["-c", "-o"]).args([&object, &source]));
    assert_eq!(unresolved(&object), [""; 0]);

    let ocml = target.clone().with_api(Api::Ocml).unwrap();
    assert_eq!(
        ocml.library_for(["__ocml_len3_f32", "__ockl_fdot2", "__nv_sinf"]).missing,
        ["__nv_sinf"]
    );
    assert!(matches!(target.with_api(Api::Libdevice), Err(UnsupportedTarget::Api { .. })));
    let x86 = || Machine::new("x86_64", "", 19).unwrap();
    assert!(matches!(x86().with_cpu("znver3", ""), Err(UnsupportedTarget::Features(_))));
    let direct = "<8 x float> @_Z4fabsDv8_f(<8 x float> %x)";
    for target in [x86().with_cpu("x86-64-v3", ""), x86().with_cpu("znver3", "+avx2,+fma")] {
        assert!(target.unwrap().library_for(["_Z4fabsDv8_f"]).ir.contains(direct));
    }
}

#[test]
fn every_symbol_can_be_selected() {
    let target = |triple, api| Machine::new(triple, "", 19).unwrap().with_api(api).unwrap();
    for target in [
        target("nvptx64", Api::OpenCl),
        target("nvptx64", Api::Libdevice),
        target("aarch64", Api::Pocl),
    ] {
        let mut overloads = Overload::all();
        overloads.dedup_by_key(|overload| overload.name());
        let routines =
            target.routines().into_iter().flat_map(|routine| target.routine_symbols(&routine));
        let symbols =
            overloads.iter().flat_map(|overload| target.symbols(overload)).chain(routines);
        assert_eq!(target.library_for(symbols).missing, [""; 0]);
    }
}
