//! The command line.

#[cfg(not(target_os = "linux"))]
mod absent;
#[cfg(target_os = "linux")]
mod child;
#[cfg(target_os = "linux")]
mod consumers;
mod describe;
mod doctor;
#[cfg(target_os = "linux")]
mod exec;
#[cfg(target_os = "linux")]
mod kit;
mod machine;
mod reference;
mod source;
#[cfg(not(target_env = "msvc"))]
mod table;
#[cfg(not(target_env = "msvc"))]
mod verify;
#[cfg(not(target_env = "msvc"))]
mod via;

use std::error::Error;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::CommandFactory;
use indicatif::ProgressBar;
use machine::Machine;
use oxclc::device::Device;
use oxclc::{Clang, Family, Overload};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The OpenCL C builtin library: within 1 ULP, the same bits on every device, for the LLVM you have
#[derive(clap::Parser)]
#[command(name = "oxclc", version)]
pub enum Command {
    /// Build the whole library for a target
    #[command(after_help = "Example: oxclc build --target x86_64 --cpu x86-64-v3 -o oxclc.bc")]
    Build {
        #[command(flatten)]
        machine: Machine,
        /// The library: a .bc, .ll or .spv file; also .so, .a or .o with --api libm; for a language
        /// its source, such as a .h file
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// For a language: write only these builtins, such as exp,erf or for one type exp_f64
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        only: Option<Vec<String>>,
        /// Run no clang, and write libdevice or OCML as bitcode for this LLVM and later ones; 7 is
        /// libNVVM's
        #[arg(long, value_name = "N", conflicts_with_all = ["clang", "cpu", "only", "options"])]
        llvm: Option<u32>,
        /// Those of the kernels that the library is for, such as -mwavefrontsize64
        #[arg(last = true, value_name = "CLANG-OPTIONS")]
        options: Vec<OsString>,
    },
    /// Compile a kernel and link in the builtins that it calls
    #[command(after_help = "Example: oxclc link k.cl --target spirv64 -o k.spv -- -cl-std=CL3.0")]
    Link {
        /// A .cl or .bc file
        kernel: PathBuf,
        #[command(flatten)]
        machine: Machine,
        /// The result: a .bc, .ll, .spv, .ptx, .s or .o file, or for opencl-c a .cl file
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Passed on to clang
        #[arg(last = true, value_name = "CLANG-OPTIONS")]
        options: Vec<OsString>,
    },
    /// Evaluate a call, natively or on a device
    #[command(after_help = "Example: oxclc eval 'ldexp(1.5f, -149)'")]
    Eval {
        /// OpenCL C: calls, literals, casts, vector literals and .sN
        #[arg(allow_hyphen_values = true)]
        expression: String,
        /// The tier of its builtins
        #[arg(long, value_parser = machine::tiers(), default_value = "precise")]
        accuracy: oxclc::Tier,
        /// Part of a device's or its platform's name, or ptx for a simulation of an NVIDIA GPU
        #[arg(long, value_name = "NAME")]
        device: Option<String>,
    },
    /// Measure the compiled builtins on a device against MPFR
    #[command(after_help = "Example: oxclc verify sin cos --device pocl")]
    #[cfg(not(target_env = "msvc"))]
    Verify(verify::Options),
    /// Not available with MSVC
    #[cfg(target_env = "msvc")]
    Verify(absent::Arguments),
    /// Run an unchanged program, with our builtins in place of OpenCL's, libdevice and OCML
    #[command(after_help = "Example: oxclc exec -- python3 simulation.py --steps 100")]
    #[cfg(target_os = "linux")]
    Exec(exec::Options),
    /// Only available on Linux
    #[cfg(not(target_os = "linux"))]
    Exec(absent::Arguments),
    /// Print the shell's settings that point clang and Python's GPU compilers at our libdevice and OCML
    #[command(after_help = "Example: oxclc env >oxclc.sh && . ./oxclc.sh")]
    #[cfg(target_os = "linux")]
    Env(exec::Settings),
    /// Only available on Linux
    #[cfg(not(target_os = "linux"))]
    Env(absent::Arguments),
    /// Install the libraries for the consumers of libclc, libdevice, OCML and libm; honours DESTDIR
    #[command(after_help = "Example: oxclc install --prefix /usr/local")]
    Install {
        /// They go to share/clc, share/pkgconfig, include and lib below this
        #[arg(long, value_name = "DIR", required_unless_present = "into_clang")]
        prefix: Option<PathBuf>,
        /// Put those for GPUs where clang 23 and later find libclc by themselves
        #[arg(long)]
        into_clang: bool,
        /// The clang to use; only its LLVM and later ones read the bitcode [default: clang, or
        /// else the newest clang-N]
        #[arg(long, value_name = "PROGRAM")]
        clang: Option<PathBuf>,
    },
    /// Make or run a folder that tests and times the builtins on a machine with only NVIDIA's driver
    #[command(subcommand, after_help = "Example: oxclc gpu-kit run dist/gpu-kit")]
    #[cfg(target_os = "linux")]
    GpuKit(kit::Command),
    /// Make the first device load its builtins, for an overlay that is being made
    #[command(hide = true)]
    #[cfg(target_os = "linux")]
    Probe,
    /// Do a job of the layer's
    #[command(hide = true)]
    #[cfg(target_os = "linux")]
    Serve,
    /// Name the clangs, devices and other consumers that there are, and what each can take
    #[command(after_help = "Example: oxclc doctor")]
    Doctor,
    /// Print the completions for a shell
    #[command(
        after_help = "Example: oxclc completions bash > ~/.local/share/bash-completion/completions/oxclc"
    )]
    Completions {
        /// The shell that will read them
        shell: clap_complete::Shell,
    },
    /// Name every builtin
    #[command(after_help = "Example: oxclc list | grep gamma")]
    List {
        /// Print the reference, with signatures and bounds, in Markdown
        #[arg(long)]
        markdown: bool,
        /// Name every target instead
        #[arg(long, conflicts_with = "markdown")]
        targets: bool,
    },
    /// Show a builtin's overloads and bounds, and with --target its IR
    #[command(mut_arg("target", |target| target.required(false)))]
    #[command(after_help = "Example: oxclc show frexp --target amdgcn")]
    Show {
        /// Its name in OpenCL C
        builtin: String,
        #[command(flatten)]
        machine: Option<Machine>,
    },
}

/// Shows on a terminal that `work` is going on.
fn busy<T>(message: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(100));
    let result = work();
    spinner.finish_and_clear();
    result
}

impl Command {
    pub fn run(self, out: &mut impl Write) -> Outcome<ExitCode> {
        match self {
            Self::Build { machine, output, only, llvm: None, options } if machine.is_language() => {
                if !options.is_empty() {
                    return Err("the source for a language takes no options of clang's".into());
                }
                source::build(&machine, only.as_deref(), &output)?;
            }
            Self::Build { only: Some(_), llvm: None, .. } => {
                return Err(
                    "--only needs --target c, cuda (also for HIP), glsl, wgsl or opencl-c".into()
                );
            }
            Self::Build { machine, output, llvm: Some(llvm), .. } => {
                oxclc::build_portable(&machine.portable(llvm)?, &output)?;
            }
            Self::Link { kernel, machine, output, options } if machine.is_source() => {
                source::link(machine.linker()?, &kernel, &options, &output)?;
            }
            Self::Build { machine, output, options, .. } => {
                let toolchain = machine.toolchain(Some(&output))?.with_options(&options)?;
                busy("building", || toolchain.build(&Overload::all(), &output))?;
                machine::note_software_fma(&toolchain);
            }
            Self::Link { kernel, machine, output, options } => {
                let toolchain = machine.toolchain(Some(&output))?.with_options(&options)?;
                eprint!(
                    "{}",
                    busy("linking", || toolchain.link(&kernel, &Overload::all(), &[], &output))?
                );
                machine::note_software_fma(&toolchain);
            }
            Self::Eval { expression, accuracy, device } => {
                let device = device.as_deref().map(Device::find).transpose()?;
                let evaluation = oxclc::eval::evaluate_in(accuracy, &expression, device.as_ref())?;
                describe::evaluation(out, &evaluation)?;
            }
            #[cfg(not(target_env = "msvc"))]
            Self::Verify(options) => return options.run(out),
            #[cfg(target_env = "msvc")]
            Self::Verify(_) => return Err(absent::VERIFY.into()),
            #[cfg(target_os = "linux")]
            Self::Exec(options) => return options.run(),
            #[cfg(target_os = "linux")]
            Self::Env(settings) => settings.print(out)?,
            #[cfg(not(target_os = "linux"))]
            Self::Exec(_) | Self::Env(_) => return Err(absent::EXEC.into()),
            Self::Install { prefix, into_clang, clang } => {
                let staging = std::env::var_os("DESTDIR").filter(|folder| !folder.is_empty());
                let staging = staging.as_ref().map(AsRef::as_ref);
                let clang = clang.map_or_else(Clang::find, Clang::new)?;
                let install = || -> oxclc::Result<_> {
                    let within = into_clang
                        .then(|| oxclc::install_into_clang(&clang, staging))
                        .transpose()?;
                    let below = prefix
                        .map(|prefix| oxclc::install(&clang, &prefix, staging))
                        .transpose()?;
                    Ok(within.into_iter().chain(below).flatten())
                };
                for path in busy("building the libraries", install)? {
                    writeln!(out, "{}", path.display())?;
                }
            }
            #[cfg(target_os = "linux")]
            Self::GpuKit(command) => return command.run(out),
            #[cfg(target_os = "linux")]
            Self::Probe => writeln!(out, "{}", oxclc::exec::layer::pocl::probe()?)?,
            #[cfg(target_os = "linux")]
            Self::Serve => exec::serve()?,
            Self::Doctor => return doctor::run(out),
            Self::Completions { shell } => {
                // It would panic on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "oxclc", &mut script);
                out.write_all(&script)?;
            }
            Self::List { targets: true, .. } => {
                Family::all()
                    .flat_map(Family::names)
                    .try_for_each(|name| writeln!(out, "{name}"))?;
            }
            Self::List { markdown: false, .. } => describe::list(out)?,
            Self::List { markdown: true, .. } => reference::write(out)?,
            Self::Show { builtin, machine } => {
                let toolchain = machine.map(|machine| machine.toolchain(None)).transpose()?;
                let mut routines = oxclc::routines();
                routines.extend(oxclc::Api::all().flat_map(oxclc::Api::adapters));
                routines.retain(|routine| routine.name == builtin);
                match routines[..] {
                    [] => describe::show(out, &oxclc::find(&builtin)?, toolchain.as_ref())?,
                    _ => describe::show_routines(out, &routines, toolchain.as_ref())?,
                }
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
