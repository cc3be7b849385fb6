//! libdevice and OCML as bitcode that needs no clang, and how `exec` and `env` lead to them.
//! `drop_in.rs` has the consumers that are slow to install.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use oxclc::harness::PRELUDE;
use oxclc::{Api, Formal, Machine};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::gpu::{AMD, NVIDIA, finish};
use crate::support::{
    clang, clangs, imports, oxclc, peer, preferring, quietly, recent, run, text, tool, toolchain,
};

/// LLVM's own assembler is the oracle. Only the names of values differ, which ours leaves out.
#[test]
fn the_bitcode_is_what_llvm_makes_of_the_text() {
    [(Api::Libdevice, 7), (Api::Ocml, 15)].into_par_iter().for_each(|(api, llvm)| {
        let (folder, machine) =
            (tempfile::tempdir().unwrap(), Machine::portable(api, llvm).unwrap());
        let [ours, theirs] = ["k.bc", "k.ll"].map(|name| {
            oxclc::build_portable(&machine, &folder.path().join(name)).unwrap();
            let file = fs::File::open(folder.path().join(name)).unwrap();
            let ir = quietly(tool("opt").args(["-passes=strip,verify", "-S"]).stdin(file));
            // Only the reader of bitcode brings a layout up to date, and each orders declarations in its own way.
            let skipped = ["target datalayout", "declare ", "attributes ", ";"];
            let is_kept = |line: &&str| !skipped.iter().any(|start| line.starts_with(start));
            let lines = ir.lines().filter(|line| !line.is_empty()).filter(is_kept);
            let with_attributes = |line: &str| match line.rsplit_once(" #") {
                Some((start, rest)) => {
                    let group = format!("\nattributes #{} = ", rest.trim_end_matches(" {"));
                    format!("{start} {}", ir.rsplit_once(&group).unwrap().1.lines().next().unwrap())
                }
                None => line.into(),
            };
            Vec::from_iter(lines.map(with_attributes))
        });
        assert!(ours.len() > 10_000 && ours.len() == theirs.len());
        assert_eq!(ours.iter().zip(&theirs).find(|(ours, theirs)| ours != theirs), None);
    });
}

#[test]
fn every_clang_links_them_without_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let [kernel, old, new, ocml] = ["k.cl", "libdevice.10.bc", "libdevice-of-15.10.bc", "ocml.bc"]
        .map(|name| folder.path().join(name));
    fs::write(&kernel, "float F(float); kernel void k(global float *x) { *x = F(*x); }").unwrap();
    for (target, api, llvm, file) in [(NVIDIA, "libdevice", "7", &old), (AMD, "ocml", "15", &ocml)]
    {
        let mut build = oxclc(["build", "--target", target, "--api", api, "--llvm", llvm, "-o"]);
        quietly(build.arg(file).env("PATH", ""));
    }
    let sine = oxclc::entry("__nv_sinf").unwrap().overload;
    toolchain(15, NVIDIA, None).with_api(Api::Libdevice).unwrap().build(&[sine], &new).unwrap();

    let triples = [NVIDIA, "nvptx64-nvidia-nvcl", "nvptx64--nvidiacl", "nvptx64--"];
    let uses = triples.iter().flat_map(|&triple| [(triple, &old), (triple, &new)]);
    let uses = Vec::from_iter(uses.chain([(AMD, &ocml)]));
    clangs().into_par_iter().filter_map(clang).for_each(|clang| {
        let linked = folder.path().join(format!("{}.bc", clang.version()));
        for &(triple, library) in &uses {
            let options: &[_] = match triple {
                AMD => &["-DF=__ocml_sin_f32", "-mcpu=gfx90a", "-nogpulib"],
                _ => &["-DF=__nv_sinf"],
            };
            let mut command = Command::new(clang.program());
            command.args(["-target", triple, "-c", "-emit-llvm", "-o"]).args([&linked, &kernel]);
            command.args(options).args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]);
            quietly(command.arg(library));
            let mut reader = Command::new(clang.program());
            reader.args(["-target", triple, "-nogpulib"]);
            let missing = imports(reader, &linked);
            assert!(missing.iter().all(|name| name == "__nvvm_reflect"), "{triple}: {missing:?}");
        }
    });
}

#[test]
fn a_kernel_of_ockls_functions_loads_with_our_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let [kernel, library] = ["k.cl", "ocml.bc"].map(|name| folder.path().join(name));
    oxclc::build_portable(&Machine::portable(Api::Ocml, 15).unwrap(), &library).unwrap();
    let (mut prototypes, mut calls) = (String::new(), String::new());
    for routine in Api::Ocml.adapters().iter().filter(|one| one.name.starts_with("__ockl_")) {
        let argument = |formal: &Formal| format!("*({} global *)x", formal.declare(""));
        let arguments = Vec::from_iter(routine.parameters.iter().map(argument)).join(", ");
        prototypes += &format!("{routine};\n");
        calls +=
            &format!("{}{}({arguments});\n", routine.result.map_or("", |_| "*x += "), routine.name);
    }
    let source = format!("{PRELUDE}{prototypes}kernel void k(global long *x) {{\n{calls}}}");
    fs::write(&kernel, source).unwrap();
    [(15, "gfx90a"), (recent(), "gfx1100"), (22, "gfx942")].into_par_iter().for_each(
        |(version, gpu)| {
            let (mut clang, object) =
                (toolchain(version, AMD, Some(gpu)).command(), folder.path().join(gpu));
            clang.args([
                "-O2",
                "-c",
                "-cl-std=CL2.0",
                "-mllvm",
                "-amdgpu-internalize-symbols",
                "-o",
            ]);
            clang.args([&object, &kernel]).args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]);
            quietly(clang.arg(&library));
            finish(&object, (AMD, gpu));
        },
    );
}

#[test]
fn llvm_is_refused_where_it_takes_clang() {
    let folder = tempfile::tempdir().unwrap();
    for (words, cause) in [
        ("nvptx64 --llvm 7 -o k.bc", "--llvm takes 7 or more"),
        ("nvptx64 --api libdevice --llvm 6 -o k.bc", "--llvm takes 7 or more"),
        ("x86_64 --api libdevice --llvm 7 -o k.bc", "--target nvptx64"),
        ("amdgcn --api ocml --llvm 7 -o k.bc", "15 or more"),
        ("nvptx64 --api libdevice --llvm 7 -o k.ptx", "must end in .bc or .ll"),
        ("nvptx64 --api libdevice --llvm 7 --cpu sm_90 -o k.bc", "cannot be used with"),
    ] {
        let output = run(oxclc(["build", "--target"]).args(words.split(' ')).current_dir(&folder));
        assert!(!output.status.success() && text(&output.stderr).contains(cause), "{output:?}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

/// A machine with no OpenCL runtime, and with a cache of its own.
pub struct Home {
    folder: TempDir,
    path: Vec<PathBuf>,
}

impl Home {
    /// It has these folders of programs too.
    pub fn new(programs: &[PathBuf]) -> Self {
        let ours = Path::new(env!("CARGO_BIN_EXE_oxclc")).with_file_name("");
        let usual = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
        let folder = TempDir::with_prefix("l'été home").unwrap();
        std::os::unix::fs::symlink(
            concat!(env!("CARGO_MANIFEST_DIR"), "/examples"),
            folder.path().join("examples"),
        )
        .unwrap();
        Self { folder, path: [&[ours], programs, &usual].concat() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// bash, in which `$CLANG` is the newest, with AMD's device libraries if they are there.
    pub fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("bash");
        shell
            .args(["-ec", script])
            .current_dir(&self.folder)
            .env("CLANG", preferring(22).program());
        shell.envs(
            ["XDG_CACHE_HOME", "TRITON_HOME", "OCL_ICD_VENDORS"].map(|name| (name, self.path(""))),
        );
        let libraries = peer("rocm-device-libs").map(|package| package.join("lib/amdgcn/bitcode"));
        shell.envs(libraries.map(|folder| ("HIP_DEVICE_LIB_PATH", folder)));
        shell.env("PATH", std::env::join_paths(&self.path).unwrap());
        shell
    }
}

#[test]
fn exec_and_env_lead_clang_and_python_to_ours_where_there_is_no_opencl() {
    let (Some(tools), Some(_)) = (peer("cuda-nvcc-tools"), peer("rocm-device-libs")) else {
        return;
    };
    let home = Home::new(&[tools.join("bin")]);
    let compile = "$CLANG --cuda-device-only -nogpuinc -O2 -Wno-unknown-cuda-version";
    let source = "examples/vendor/wave.cu";
    let cuda = format!("{compile} -xcuda --offload-arch=sm_90 --cuda-feature=+ptx80 {source}");
    let hip = format!("{compile} -xhip --offload-arch=gfx90a -S -o - {source}");
    let has_our_table = |script: &str| {
        let output = run(&mut home.shell(script));
        assert!(output.status.success(), "{script}: {}", text(&output.stderr));
        text(&output.stdout).contains("__oxclc_")
    };
    assert!(!has_our_table(&hip));
    assert!(has_our_table(&format!("oxclc exec -- {hip}")));
    assert!(has_our_table(&format!("oxclc exec -- {cuda} -S -o -")));
    // One setting takes the place of another, and `ptxas` still runs.
    let twice = r#"eval "$(oxclc env)"; first=$PATH; eval "$(oxclc env)"; [[ $PATH == "$first" ]]"#;
    assert!(has_our_table(&format!("{twice}; {cuda} -c -o wave.cubin; cat wave.cubin")));

    fs::create_dir(home.path("own")).unwrap();
    fs::write(home.path("own/sitecustomize.py"), "print('own')").unwrap();
    let python = "PYTHONPATH=own oxclc exec -- python3 -c \
        'import os, oxclc_adapters as ours; print(os.path.samefile(ours.LIBDEVICE, \
        os.environ[\"TRITON_LIBDEVICE_PATH\"]), os.path.exists(ours.OCML))'";
    assert_eq!(text(&run(&mut home.shell(python)).stdout), "own\nTrue True\n");

    let report = quietly(&mut home.shell("oxclc doctor"));
    for line in ["clang's CUDA: with /", "/bin/ptxas\n", "clang's HIP: with /", "  Python: "] {
        assert!(report.contains(line), "{report}");
    }
}

impl Home {
    /// Whether `exec --require` passes a `program`. Without that option it must warn just if not.
    pub fn counts(&self, program: &str) -> bool {
        let script = format!("oxclc exec -- {program}; echo; oxclc exec --require -- {program}");
        // With the system's OpenCL runtimes.
        let output = run(self.shell(&script).env_remove("OCL_ICD_VENDORS"));
        let (counts, complaints) = (output.status.success(), text(&output.stderr));
        for kind in ["warning", "error"] {
            let start = format!("oxclc: {kind}: the program never loaded the layer");
            let line = complaints.lines().find(|line| line.starts_with(&start));
            let names_causes = |line: &str| line.contains("NVRTC") && line.contains("-I, -E");
            assert_eq!(line.map(names_causes), (!counts).then_some(true), "{complaints}");
        }
        assert!(!complaints.contains("Traceback"), "{complaints}");
        counts
    }
}

#[test]
fn the_tags_of_caches_follow_the_libraries_and_keep_the_users_own() {
    let home = Home::new(&[]);
    let script = r#"show() { echo "$TORCH_COMPILE_CACHE_KEY_TAG $CCACHE_NAMESPACE $XLA_FLAGS"; }
        eval "$(oxclc env)"; show
        eval "$(oxclc env --accuracy spec)"; show
        eval "$(XDG_CACHE_HOME=$PWD/other oxclc env)"; show
        python3 -c 'import oxclc_adapters as ours; print(ours.tagged("key"))'"#;
    let mut shell = home.shell(script);
    shell.envs([("TORCH_COMPILE_CACHE_KEY_TAG", "a+b"), ("XLA_FLAGS", "--xla_own")]);
    let output = quietly(shell.env_remove("CCACHE_NAMESPACE"));
    let [precise, spec, again, key] = Vec::from_iter(output.lines()).try_into().unwrap();
    let tag = key.strip_prefix("key-").unwrap();
    assert_eq!([precise, again], [&format!("a+b+{tag} +{tag} --xla_own"); 2]);
    let digest = tag.strip_prefix("oxclc-precise-").unwrap();
    assert!(spec.starts_with("a+b+oxclc-spec-") && !spec.contains(digest), "{spec}");
}

/// `frameworks.rs` has the real one.
#[test]
fn a_kernel_counts_and_an_import_does_not() {
    let home = Home::new(&[]);
    let folder = home.path("numba/cuda/cudadrv");
    fs::create_dir_all(&folder).unwrap();
    let model = "class CompilationUnit:\n def compile(self, is_valid):\n  assert is_valid";
    fs::write(folder.join("nvvm.py"), model).unwrap();
    fs::write(home.path("numba/__init__.py"), "").unwrap();
    let counts = |options: &str, call: &str| {
        let start = "import sys; sys.path.insert(0, \".\"); from numba.cuda.cudadrv import nvvm";
        let call = format!("try: nvvm.CompilationUnit(){call}\nexcept AssertionError: pass");
        home.counts(&format!("python3 {options} -c '{start}\n{call}'"))
    };
    assert!(counts("", ".compile(True)"));
    assert!(!counts("", "") && !counts("", ".compile(False)") && !counts("-I", ".compile(True)"));

    // It cannot be given our library, and so must not go on with NVIDIA's.
    fs::write(folder.join("libs.py"), "").unwrap();
    let output = run(&mut home.shell("oxclc exec -- python3 -c 'import numba.cuda.cudadrv.libs'"));
    assert!(!output.status.success() && text(&output.stderr).contains("get_libdevice"));
}

#[test]
fn the_kit_for_xla_has_our_library_and_the_users_programs() {
    let script = r#"eval "$(oxclc env)"; mkdir -p 'own kit/bin'; touch 'own kit/bin/ptxas'
        like() { python3 -c 'import sys, oxclc_adapters as a; print(a.kit_like(sys.argv[1]))' "$1"; }
        for kit in 'own kit' absent 'own kit'; do
            cmp "$(like "$kit")/nvvm/libdevice/libdevice.10.bc" "$TRITON_LIBDEVICE_PATH"
        done
        [[ $(like 'own kit')/bin/ptxas -ef 'own kit/bin/ptxas' && ! -e $(like absent)/bin ]]
        # As where the cache is only read.
        kit=$(TMPDIR=$PWD python3 -c 'import oxclc_adapters as a
a.os.access = lambda *_: False; print(a.kit_like("/usr"))')
        [[ $kit == "$PWD"/oxclc-* && $kit/nvvm -ef $(like absent)/nvvm ]]"#;
    quietly(&mut Home::new(&[]).shell(script));
}
