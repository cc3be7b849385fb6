//! The libraries that a loop can call: ours, and the others with their names for a builtin.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use libloading::Library;
use libloading::os::unix::{Library as Unix, RTLD_GLOBAL, RTLD_NOW};
use oxclc::{Bound, Clang, Overload, Scalar, Tier, Toolchain, Type};

use crate::loops::Form;
use crate::process::succeed;
use crate::{Outcome, mkl};

/// Gives the symbol from a builtin's name, its type, which fills a register, and its number of
/// arguments.
pub type Naming = fn(&str, Type, usize) -> String;

/// The name, file and naming of each shared library. SVML-HA and SLEEF claim 1 ULP, libmvec 4.
pub const SHARED: [(&str, &str, Naming); 3] = [
    ("SVML-HA", "libsvml.so", |name, ty, _| {
        format!("__svml_{}{}_ha_{}", in_c(name, ty), ty.lanes, by_size(ty, ["", "l9", "z0"]))
    }),
    ("SLEEF", "libsleef.so.3", |name, ty, _| {
        let tier = match name {
            "sinpi" | "cospi" | "hypot" => "u05",
            "erfc" => "u15",
            "fmod" | "remainder" => "",
            _ => "u10",
        };
        let set = by_size(ty, ["advsimd", "avx2", "avx512f"]);
        format!("Sleef_{name}{}{}_{tier}{set}", &ty.scalar.name()[..1], ty.lanes)
    }),
    ("libmvec", "libmvec.so.1", |name, ty, arguments| {
        let set = by_size(ty, ["n", "d", "e"]);
        format!("_ZGV{set}N{}{}_{}", ty.lanes, "v".repeat(arguments), in_c(name, ty))
    }),
];

pub fn in_c(name: &str, ty: Type) -> String {
    format!("{name}{}", if ty.scalar == Scalar::Float { "f" } else { "" })
}

/// One of the `names` for AdvSIMD, AVX2 and AVX-512.
fn by_size(ty: Type, names: [&str; 3]) -> &str {
    names[ty.lanes as usize * ty.scalar.bytes() / 32]
}

/// The name, file below `target/peers` and prefix of each library of bitcode.
const BITCODE: [(&str, &str, &str); 2] = [
    ("libclc", "libclc/usr/lib/clc/nvptx64--.bc", ""),
    ("PoCL", "pocl-cpu/share/pocl/kernel-x86_64-conda-linux-gnu-avx2.bc", "_cl_"),
];

/// What libclc for nvptx64 leaves to NVIDIA's library.
const LIBDEVICE: &str = "#define UNARY(T, name, value) __attribute__((used)) inline T name(T x) { return value; }
    UNARY(float, __nv_sqrtf, __builtin_sqrtf(x)) UNARY(double, __nv_sqrt, __builtin_sqrt(x))
    UNARY(float, __nv_rsqrtf, 1 / __builtin_sqrtf(x)) UNARY(double, __nv_rsqrt, 1 / __builtin_sqrt(x))
    UNARY(float, __nv_logf, __builtin_logf(x)) UNARY(double, __nv_log, __builtin_log(x))
    __attribute__((used)) inline int __nv_isinff(float x) { return __builtin_isinf(x); }
    __attribute__((used)) inline int __nv_isinfd(double x) { return __builtin_isinf(x); }\n";

pub enum Supplier {
    Ours(Tier),
    /// The exact tier for a device without double, where every input takes the accurate path.
    #[allow(dead_code, reason = "only the benchmark `exact` races it")]
    Accurate,
    Shared(Library, Naming),
    /// It brings its own loops.
    Mkl,
    /// Inlined, as ours is.
    Bitcode(PathBuf, &'static str),
}

fn toolchain(cpu: &str) -> oxclc::Result<Toolchain> {
    Toolchain::probe(Clang::find()?, "x86_64-linux-gnu", Some(cpu))
}

impl Supplier {
    /// The other libraries that are there, with their names.
    pub fn peers() -> Outcome<Vec<(&'static str, Self)>> {
        let mut peers = Vec::new();
        for (name, file, naming) in SHARED {
            // SAFETY: these libraries do nothing on loading but look at the CPU.
            match unsafe { Unix::open(Some(file), RTLD_NOW | RTLD_GLOBAL) } {
                Ok(library) => peers.push((name, Self::Shared(library.into(), naming))),
                Err(_) => eprintln!("{name} is left out: {file} is not on the library path"),
            }
        }
        match mkl::open(Form::Throughput(Type::new(Scalar::Float, 8))) {
            Ok(_) => peers.push(("MKL", Self::Mkl)),
            Err(error) => eprintln!("MKL is left out: {error}"),
        }
        for (name, file, prefix) in BITCODE {
            let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/peers").join(file);
            match file.is_file() {
                true => peers.push((name, Self::Bitcode(retarget(&file, name)?, prefix))),
                false => eprintln!("{name} is left out: there is no {}", file.display()),
            }
        }
        Ok(peers)
    }

    /// The declaration and the name of its function for `overload`, if it has one that computes
    /// rather than wraps an instruction.
    pub fn declare(&self, overload: &Overload) -> Option<(String, String)> {
        let (builtin, ty) = (overload.builtin, overload.result());
        let plain = builtin.output.is_none() && overload.inputs().iter().all(|&input| input == ty);
        let computed =
            builtin.bound != Bound::Exact || ["fmod", "remainder"].contains(&builtin.name);
        let parameters = vec![ty.to_string(); builtin.inputs.len()].join(", ");
        match self {
            Self::Ours(_) | Self::Accurate => {
                Some((format!("__attribute__((overloadable)) {overload};\n"), overload.name()))
            }
            Self::Mkl => None,
            _ if !(plain && computed) => None,
            Self::Bitcode(_, prefix) => {
                let name = format!("{prefix}{}", builtin.name);
                let standard =
                    oxclc::find("math").ok()?.iter().any(|other| other.name == builtin.name);
                standard.then(|| {
                    (format!("__attribute__((overloadable)) {ty} {name}({parameters});\n"), name)
                })
            }
            Self::Shared(library, naming) => {
                let symbol = naming(builtin.name, ty, builtin.inputs.len());
                // SAFETY: the address is not used.
                unsafe { library.get::<*const ()>(&symbol) }.ok()?;
                Some((format!("{ty} {symbol}({parameters});\n"), symbol))
            }
        }
    }

    pub fn compile(&self, cpu: &str, kernel: &Path, object: &Path) -> Outcome {
        let (options, toolchain) = (["-fPIC", "-fno-plt", "-Wno-psabi"], toolchain(cpu)?);
        let mut clang = toolchain.command();
        let link = |toolchain: Toolchain| {
            toolchain.link(kernel, &Overload::all(), &options.map(Into::into), object)?;
            Ok(())
        };
        match self {
            &Self::Ours(tier) => return link(toolchain.with_tier(tier)),
            Self::Accurate => return link(toolchain.with_tier(Tier::Exact).with_doubles(false)),
            Self::Shared(..) | Self::Mkl => {}
            Self::Bitcode(file, _) => {
                fs::write(kernel, LIBDEVICE.to_owned() + &fs::read_to_string(kernel)?)?;
                clang.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]).arg(file);
            }
        }
        succeed(clang.args(options).args(["-O2", "-c", "-o"]).args([object, kernel]))
    }
}

/// A copy that names no machine of its own, and so takes that of the loops.
fn retarget(file: &Path, name: &str) -> Outcome<PathBuf> {
    let [text, copy] = ["ll", "bc"]
        .map(|end| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.{end}")));
    if copy.exists() {
        return Ok(copy);
    }
    let tool = format!("llvm-dis-{}", Clang::find()?.version());
    succeed(Command::new(tool).arg(file).arg("-o").arg(&text))?;
    let ir = fs::read_to_string(&text)?;
    let ir =
        ["target triple", "target datalayout"].iter().fold(ir, |ir, line| ir.replace(line, "; "));
    // PoCL too drops these before it optimizes a kernel.
    let ir = if ir.contains(" optnone") {
        ir.replace(" optnone", "").replace(" noinline", "")
    } else {
        ir
    };
    fs::write(&text, ir.replace("\"target-", "\"former-").replace("\"tune-", "\"former-tune-"))?;
    let options = ["-Xclang", "-disable-llvm-passes", "-w", "-c", "-emit-llvm", "-o"];
    succeed(toolchain("x86-64-v3")?.command().args(options).args([&copy, &text]))?;
    fs::remove_file(text)?;
    Ok(copy)
}
