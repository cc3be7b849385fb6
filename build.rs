//! Compiles the layer for the feature `exec` on Linux, and the library for each feature
//! `embed-NAME`; see `src/embedded.rs`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "exec")]
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux")
        && let Err(error) = layer()
    {
        println!("cargo::error=cannot compile the layer: {error}");
    }
    #[cfg(feature = "embed")]
    if let Err(error) = embed::all() {
        println!("cargo::error=cannot embed the library: {error}");
    }
}

/// `cargo install` installs only programs, so the program carries this library inside it.
#[cfg(feature = "exec")]
fn layer() -> Result<(), Box<dyn std::error::Error>> {
    use std::env::{var, var_os};

    println!("cargo::rerun-if-changed=src/exec/layer/library");
    std::fs::write(format!("{}/entries.rs", var("OUT_DIR")?), entries())?;
    let mut rustc = std::process::Command::new(var("RUSTC")?);
    rustc.args([
        "src/exec/layer/library/mod.rs",
        "--crate-name=oxclc_layer",
        "--crate-type=cdylib",
    ]);
    rustc.args(["--edition=2024", "-Copt-level=1", "-Cpanic=abort", "-Cstrip=symbols"]);
    // A loader may close it while the program still has threads that have run it.
    rustc.args(["-Ctarget-feature=-crt-static", "-Clink-arg=-Wl,-z,nodelete"]);
    rustc.args(["--target", &var("TARGET")?, "--out-dir", &var("OUT_DIR")?]);
    rustc.args(var_os("RUSTC_LINKER").map(|linker| format!("-Clinker={}", linker.display())));
    let output = rustc.output()?;
    let complaint = String::from_utf8_lossy(&output.stderr).replace('\n', " ");
    if output.status.success() { Ok(()) } else { Err(complaint.into()) }
}

/// The places in a driver's table of the functions that the layer uses, as constants.
#[cfg(feature = "exec")]
fn entries() -> String {
    use opencl_sys::cl_icd::cl_icd_dispatch as Table;

    macro_rules! places {
        ($($name:ident)*) => { [$((stringify!($name), std::mem::offset_of!(Table, $name))),*] };
    }
    let places = places! {
        clBuildProgram clCompileProgram clCreateKernel clCreateKernelsInProgram clCreateProgramWithBinary
        clCreateProgramWithIL clCreateProgramWithSource clGetContextInfo clGetDeviceInfo clGetKernelArgInfo clGetKernelInfo
        clGetPlatformIDs clGetPlatformInfo clGetProgramBuildInfo clGetProgramInfo clLinkProgram
        clReleaseKernel clReleaseProgram clRetainProgram
    };
    let constant =
        |(name, bytes)| format!("pub const {name}: usize = {};\n", bytes / size_of::<usize>());
    places.into_iter().chain([("COUNT", size_of::<Table>())]).map(constant).collect()
}

#[cfg(feature = "embed")]
mod embed {
    use std::error::Error;
    use std::path::PathBuf;
    use std::process::Command;
    use std::{env, fs};

    use targets::{Family, Machine, Shipped};

    type Outcome<T = ()> = Result<T, Box<dyn Error>>;

    pub fn all() -> Outcome {
        // Options for the host's C code do not suit these targets.
        for (name, _) in
            env::vars_os().filter(|(name, _)| name.to_string_lossy().contains("CFLAGS"))
        {
            // SAFETY: there is no other thread.
            unsafe { env::remove_var(name) };
        }
        let (clang, llvm) = find_clang()?;
        // With bare names, no folder becomes part of the result.
        env::set_current_dir(env::var_os("OUT_DIR").ok_or("cargo names no folder")?)?;
        let mut constants = String::new();
        for Shipped { constant, triple, cpu, api, .. } in Family::shipped() {
            let is_wanted =
                |name: &&str| env::var_os(format!("CARGO_FEATURE_EMBED_{name}")).is_some();
            let Some(name) = constant.filter(is_wanted) else { continue };
            let mut build = cc::Build::new();
            build
                .compiler(&clang)
                .no_default_flags(true)
                .inherit_rustflags(false)
                .warnings(false)
                .cargo_metadata(false);
            build
                .flag(format!("--target={triple}"))
                .flags(Family::of(triple)?.clang_options(cpu, llvm).ok_or("unknown CPU")?);
            build.flags(["-emit-llvm", "-Xclang", "-disable-llvm-passes"]);

            let probe = compile(build.clone().flag("-S"), "probe.cl", "void probe(void) {}")?;
            let machine = Machine::from_ir(&fs::read_to_string(probe)?, llvm)?.with_api(api)?;
            let bitcode = compile(
                build.flags(machine.assembler_options()),
                &format!("{name}.ll"),
                &machine.library(),
            )?;
            constants += &format!(
                "/// The library for `{0}`.\npub const {name}: Embedded = \
                 Embedded {{ triple: {0:?}, llvm: {llvm}, bitcode: include_bytes!({bitcode:?}) }};\n",
                machine.triple()
            );
        }
        Ok(fs::write("embedded.rs", constants)?)
    }

    fn compile(build: &cc::Build, name: &str, text: &str) -> Outcome<PathBuf> {
        fs::write(name, text)?;
        Ok(build.clone().file(name).try_compile_intermediates()?.remove(0))
    }

    /// Its name and its major version.
    fn find_clang() -> Outcome<(String, u32)> {
        println!("cargo::rerun-if-env-changed=OXCLC_CLANG");
        let usual = ["clang".into()]
            .into_iter()
            .chain(targets::LLVM_VERSIONS.rev().map(|n| format!("clang-{n}")));
        let names = env::var("OXCLC_CLANG").map_or_else(|_| usual.collect(), |name| vec![name]);
        let with_version = |name: String| {
            let banner = Command::new(&name).arg("--version").output().ok()?.stdout;
            Some((name, targets::clang_version(&String::from_utf8_lossy(&banner))?))
        };
        Ok(names
            .into_iter()
            .find_map(with_version)
            .ok_or("found no clang of version 15 or later: set OXCLC_CLANG")?)
    }
}
