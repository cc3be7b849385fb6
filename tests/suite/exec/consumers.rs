//! Unchanged programs on PoCL and on Mesa, and the installed libraries under clang.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use oxclc::math;
use tempfile::TempDir;

use crate::support::{
    clang, oxclc, peer, preferring, quietly, run, skipped, text, tries_everything, unresolved,
};

/// A folder with `program.c` compiled, and with caches of its own.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        let home = Self(TempDir::with_prefix("café home").unwrap());
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/exec/program.c");
        quietly(Command::new("cc").args([source, "-lOpenCL", "-o"]).arg(home.path("program")));
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn within(&self, mut command: Command) -> Command {
        command.env("XDG_CACHE_HOME", self.path("cache")).env_remove("OCL_ICD_VENDORS");
        command
    }

    fn exec(&self, icd: Option<&Path>) -> Command {
        let mut command = self.within(oxclc(["exec", "--via=overlay"]));
        command.args(icd.into_iter().flat_map(|icd| ["--icd".as_ref(), icd])).arg("--");
        command
    }
}

/// Whether `program.c` has printed our results, bit for bit.
fn has_our_bits(printed: &str) -> bool {
    let ours = [
        math::sinpi(1.0_f32),
        math::sin(1e-10),
        math::sin(1e30),
        math::exp(10.3),
        math::log(1.7),
        math::tgamma(20.3),
        math::erfc(4.1),
        math::fmod(1e30, 3.7),
    ];
    let found: Vec<f32> = printed.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(found.len(), ours.len(), "{printed}");
    found.into_iter().map(f32::to_bits).eq(ours.map(f32::to_bits))
}

/// Both share a folder for their kernels, and neither may be given the other's.
fn alternate(home: &Home, icd: &Path) {
    let kernels = home.path("kernels");
    let mut stock = home.within(Command::new(home.path("program")));
    stock.env("OCL_ICD_VENDORS", icd).env("POCL_CACHE_DIR", &kernels);
    let mut overlaid = home.exec(Some(icd));
    overlaid.arg(home.path("program")).env("POCL_CACHE_DIR", &kernels);
    for _ in 0..2 {
        assert!(!has_our_bits(&text(&run(&mut stock).stdout)));
        assert!(has_our_bits(&text(&run(&mut overlaid).stdout)));
    }
    assert!(has_our_bits(&text(&run(overlaid.arg("-cl-fast-relaxed-math")).stdout)));
}

#[test]
fn exec_runs_an_unchanged_program_on_the_installed_pocl() {
    let home = Home::new();
    let exec = |words: &[&str]| {
        let mut command = home.exec(None);
        command.args(words);
        command
    };
    let start = || {
        let mut command = home.within(oxclc(["exec", "--via=overlay", "--", "true"]));
        command.stderr(Stdio::piped()).spawn().unwrap()
    };

    // A run that is killed halfway, and then two at once, of which one does the work.
    let mut interrupted = start();
    std::io::Read::read_exact(interrupted.stderr.as_mut().unwrap(), &mut [0]).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(500));
    interrupted.kill().unwrap();
    interrupted.wait().unwrap();
    let outputs = [start(), start()].map(|child| child.wait_with_output().unwrap());
    assert!(outputs.iter().all(|output| output.status.success()), "{outputs:?}");
    assert_eq!(
        outputs.iter().filter(|output| text(&output.stderr).contains("preparing")).count(),
        1
    );

    alternate(&home, Path::new("/etc/OpenCL/vendors/pocl.icd"));
    let verify = [env!("CARGO_BIN_EXE_oxclc"), "verify", "--own", "--strict", "--samples=2000"];
    quietly(exec(&verify).args([
        "pow",
        "frexp",
        "native_sin",
        "half_divide",
        "normalize",
        "mad_sat",
        "convert_int_sat_rte",
        "vstore_half_rtz",
    ]));

    let mut spec = home.within(oxclc(["exec", "--accuracy", "spec", "--"]));
    let output = run(spec.args(verify).args(["--accuracy", "spec", "--device=pocl", "sin"]));
    assert!(output.status.success(), "{}", text(&output.stdout));

    let printed = |command: &mut Command| text(&run(command).stdout);
    assert_eq!(printed(&mut exec(&["printf", "%s|", "a b", "--icd", "$(x)"])), "a b|--icd|$(x)|");
    let input = fs::File::open("/etc/OpenCL/vendors/pocl.icd").unwrap();
    assert!(printed(exec(&["cat"]).stdin(input)).contains("libpocl"));
    assert_eq!(run(&mut exec(&["sh", "-c", "exit 42"])).status.code(), Some(42));
    assert_eq!(run(&mut exec(&["sh", "-c", "kill -TERM $$"])).status.signal(), Some(15));
    assert_eq!(run(&mut exec(&["no such program"])).status.code(), Some(127));

    // PoCL fills AVX-512's registers where that costs no clock, unless it is told otherwise.
    const WIDTH: &str = "POCL_VECTORIZER_PREFER_VECTOR_WIDTH";
    let is_wide = fs::read_to_string("/proc/cpuinfo").unwrap().contains(" avx512_vbmi2");
    let [usual, narrow] = [None, Some((WIDTH, "128"))].map(|chosen| {
        let mut print = exec(&["printenv", "POCL_CACHE_DIR", WIDTH]);
        text(&run(print.env_remove(WIDTH).envs(chosen)).stdout).to_string()
    });
    assert_eq!(usual.lines().nth(1), is_wide.then_some("512"));
    assert!(narrow.ends_with("\n128\n") && narrow.lines().next() != usual.lines().next());

    // An overlay that has lost a file is made again.
    let runs_ours = || has_our_bits(&text(&run(home.exec(None).arg(home.path("program"))).stdout));
    let folders =
        fs::read_dir(home.path("cache/oxclc")).unwrap().map(|entry| entry.unwrap().path());
    let mut overlays = folders.filter(|folder| folder.to_string_lossy().contains("/pocl-precise-"));
    let library = overlays
        .find_map(|folder| fs::read_to_string(folder.join("vendors/pocl.icd")).ok())
        .unwrap();
    fs::remove_file(library.trim_end()).unwrap();
    assert!(runs_ours());

    // So is one whose cache has moved. `make test` only sees that begin.
    fs::rename(home.path("cache"), home.path("moved")).unwrap();
    let mut moved = home.exec(None);
    moved.arg(home.path("program")).env("XDG_CACHE_HOME", home.path("moved"));
    if tries_everything() {
        return assert!(has_our_bits(&text(&run(&mut moved).stdout)));
    }
    let mut moved = moved.stderr(Stdio::piped()).spawn().unwrap();
    let note = BufReader::new(moved.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    moved.kill().unwrap();
    moved.wait().unwrap();
    assert!(note.contains("preparing") && note.contains("/moved/"), "{note}");
}

#[test]
fn exec_runs_it_on_the_pocl_that_an_icd_file_names() {
    if let Some(pocl) = peer("pocl-cpu") {
        alternate(&Home::new(), &pocl.join("etc/OpenCL/vendors/pocl.icd"));
    }
}

#[test]
fn the_overlay_refuses_another_runtime_and_runs_nothing() {
    let home = Home::new();
    let overlaid = |icd: Option<&str>| {
        let mut command = home.within(oxclc(["exec", "--via", "overlay"]));
        command.args(icd.into_iter().flat_map(|icd| ["--icd".into(), home.path(icd)]));
        command
    };
    fs::write(home.path("other.icd"), "libnvidia-opencl.so.1\r\n").unwrap();
    fs::write(home.path("gone.icd"), "libpocl.so.999\n").unwrap();
    let mut nowhere = overlaid(None);
    nowhere.env("OCL_ICD_VENDORS", home.path("cache"));
    for (mut command, cause) in [
        (overlaid(Some("other.icd")), "`libnvidia-opencl.so.1` is not PoCL"),
        (home.exec(Some(&home.path("gone.icd"))), "cannot be loaded"),
        (home.exec(Some(&home.path("none.icd"))), "none.icd: No such file"),
        (nowhere, "names PoCL"),
    ] {
        let output = run(command.args(["echo", "ran"]));
        assert!(!output.status.success() && output.stdout.is_empty());
        assert!(text(&output.stderr).contains(cause), "{}", text(&output.stderr));
    }
}

/// `program` on llvmpipe, in a mount namespace where Mesa's folder of libclc is `libraries`.
fn on_rusticl(home: &Home, libraries: &Path, program: &Path) -> Command {
    let mut command = home.within(Command::new("unshare"));
    command
        .args(["-rm", "sh", "-c", r#"mount --bind "$0" /usr/lib/clc && exec "$@""#])
        .args([libraries, program]);
    command
        .env("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/rusticl.icd")
        .env("RUSTICL_ENABLE", "llvmpipe");
    command.env("MESA_SHADER_CACHE_DISABLE", "true");
    command
}

#[test]
fn the_installed_libraries_serve_pkg_config_clang_and_mesa() {
    let home = Home::new();
    let mut install = oxclc(["install", "--prefix", "/opt/ox clc", "--clang"]);
    quietly(install.arg(preferring(22).program()).env("DESTDIR", home.path("stage")));
    let (prefix, libraries) =
        (home.path("stage/opt/ox clc"), home.path("stage/opt/ox clc/share/clc"));
    for package in ["libclc", "mesa-libclc", "oxclc"] {
        let mut query = Command::new("pkg-config");
        query
            .args(["--variable=libexecdir", package])
            .env("PKG_CONFIG_LIBDIR", prefix.join("share/pkgconfig"));
        assert_eq!(quietly(&mut query).trim().replace('\\', ""), "/opt/ox clc/share/clc");
    }

    let description = fs::read_to_string(prefix.join("share/pkgconfig/oxclc.pc")).unwrap();
    assert!(description.contains("\namdgcn_clflags="), "{description}");
    assert_eq!(fs::read_to_string(prefix.join("include/oxclc.h")).unwrap(), oxclc::HEADER);
    let extensions = fs::read_to_string(prefix.join("include/oxclc_extensions.h")).unwrap();
    assert_eq!(extensions, oxclc::EXTENSIONS_HEADER);
    crate::libm::build_the_example(&prefix);

    let (kernel, linked) = (home.path("k.cl"), home.path("k.bc"));
    fs::write(&kernel, "kernel void k(global float *x) { x[get_global_id(0)] = tgamma(*x); }")
        .unwrap();
    if let Some(clang) = clang(22) {
        let named = |prefix: &str, file| format!("{prefix}{}", libraries.join(file).display());
        let builtin = [
            "-Xclang".into(),
            "-mlink-builtin-bitcode".into(),
            "-Xclang".into(),
            named("", "nvptx64--nvidiacl.bc"),
        ];
        let libclc = [
            "-nogpulib".into(),
            "-mcpu=gfx1100".into(),
            named("--libclc-lib=:", "amdgcn-amd-amdhsa.bc"),
        ];
        for (triple, options) in
            [("nvptx64--nvidiacl", &builtin[..]), ("amdgcn-amd-amdhsa", &libclc)]
        {
            let mut command = Command::new(clang.program());
            quietly(
                command
                    .args(["-target", triple, "-c", "-emit-llvm", "-o"])
                    .args([&linked, &kernel])
                    .args(options),
            );
            assert_eq!(unresolved(&linked), [""; 0], "{triple}");
        }
        crate::vendors::vendor::compile_the_example(&libraries);
    }

    for file in ["spirv-mesa3d-.spv", "spirv64-mesa3d-.spv"] {
        assert_eq!(quietly(Command::new("spirv-val").arg(libraries.join(file))), "");
        let listing = quietly(Command::new("spirv-dis").arg(libraries.join(file)));
        let mut imports = listing.lines().filter(|line| line.ends_with(" Import"));
        assert_eq!(imports.find(|line| !line.contains("__spirv_BuiltIn")), None);
        assert!(listing.contains(r#""__clc_mesa_libclc_version" Export"#));
    }
    if !run(Command::new("unshare").args(["-rm", "true"])).status.success() {
        return skipped(
            "rusticl, since this system allows no user namespace to show it our library",
        );
    }
    let printed =
        |libraries| text(&run(&mut on_rusticl(&home, libraries, &home.path("program"))).stdout);
    assert!(has_our_bits(&printed(&libraries)));
    assert!(!has_our_bits(&printed(Path::new("/usr/lib/clc"))));
}
