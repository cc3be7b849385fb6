//! The commands `exec` and `env`, and `serve`, which the layer runs.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::{env, fs};

use oxclc::exec::cache;
use oxclc::exec::layer::pocl::{self, Overlay};
use oxclc::exec::layer::{self, Layer};
use oxclc::exec::vendors::StandIns;
use oxclc::{Error, Tier};

use super::machine::tiers;
use super::{Outcome, child};

const NO_LAYER: &str = "the program never loaded the layer, so no OpenCL kernel had our builtins: it \
    makes no OpenCL call, or its loader heeds neither OPENCL_LAYERS nor OCL_ICD_FILENAMES";
const NO_KERNEL: &str = "Nor was Triton, PyTorch, Numba, JAX or TVM seen to compile a GPU's kernel \
    with our library: NVRTC has NVIDIA's built in, and Python's -I, -E and -S shut out our adapters";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Way {
    /// As source before each program's own, on every runtime
    Layer,
    /// In place of PoCL's library; the program sees no other runtime
    Overlay,
}

#[derive(clap::Args)]
pub struct Options {
    /// The one way in which the builtins get in [default: overlay on PoCL, and layer on all others]
    #[arg(long, value_name = "WAY")]
    via: Option<Way>,
    /// The ICD file of the one runtime to use [default: all]
    #[arg(long, value_name = "FILE")]
    icd: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// Give whole OpenCL kernels the same bits on every device: no contraction, no fast-math, no
    /// approximations, and `/` rounded correctly
    #[arg(long)]
    reproducible: bool,
    /// Fail wherever a kernel would keep other builtins
    #[arg(long)]
    require: bool,
    /// Name what is replaced, and with --reproducible what can still differ
    #[arg(long)]
    verbose: bool,
    /// The program, and its arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

#[derive(clap::Args)]
pub struct Settings {
    /// The tier: within OpenCL's limits, within 1 ULP, or correctly rounded
    #[arg(long, value_parser = tiers(), default_value = "precise")]
    accuracy: Tier,
}

impl Settings {
    pub fn print(self, out: &mut impl Write) -> Outcome {
        let ours = StandIns::prepare(&cache_folder()?, &env::current_exe()?, self.accuracy)?;
        cache::keep(ours.folder())?;
        for (name, value) in ours.variables() {
            let quoted = shlex::bytes::try_quote(value.as_encoded_bytes())?;
            out.write_all(&[format!("export {name}=").as_bytes(), &quoted, b"\n"].concat())?;
        }
        Ok(())
    }
}

pub fn cache_folder() -> oxclc::Result<PathBuf> {
    Ok(dirs::cache_dir().ok_or(Error::NoCache)?.join("oxclc"))
}

impl Options {
    pub fn run(self) -> Outcome<ExitCode> {
        let (cache, oxclc) = (cache_folder()?, env::current_exe()?);
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]);
        let stand_ins = StandIns::prepare(&cache, &oxclc, self.settings.accuracy)?;
        cache::hold(stand_ins.folder())?;
        command.envs(stand_ins.variables());
        if self.verbose {
            let names = Vec::from_iter(stand_ins.variables().iter().map(|variable| variable.0));
            eprintln!("oxclc: note: replaced libdevice and OCML through {}", names.join(", "));
        }

        let layer = Layer::prepare(&cache, &oxclc)?;
        cache::hold(layer.folder())?;
        let Self { reproducible, require, verbose, .. } = self;
        let (tier, overlay) = (self.settings.accuracy, self.via != Some(Way::Layer));
        let settings =
            layer::Settings { tier, reproducible, overlay, require, verbose }.within_outer();
        let scratch = tempfile::TempDir::with_prefix("oxclc-")?;
        if let Some(icd) = self.only_runtime(&layer, settings)? {
            // Khronos's loader takes only a folder.
            fs::write(scratch.path().join("only.icd"), fs::read(&icd).map_err(Error::file(&icd))?)?;
            command.env("OCL_ICD_VENDORS", scratch.path().join("")).env_remove("OCL_ICD_FILENAMES");
        }
        cache::remove_stale(&cache);
        let witness = scratch.path().join("loaded");
        layer.apply(&mut command, settings, &witness);
        // Unless OpenCL is asked for, a kernel of one of Python's consumers will do.
        let wants_opencl = self.via.is_some() || self.icd.is_some();
        if !wants_opencl {
            StandIns::watch(&mut command, &witness);
        }

        // Only its end shows whether a program has been reached.
        let status = match child::run(&mut command) {
            Ok(status) => status,
            Err(error) => return Ok(self.cannot_run(&error)),
        };
        let problem = match Layer::refusals(&witness) {
            Some(0) => None,
            Some(_) => Some("a build was refused, since it could not have our builtins".into()),
            None if wants_opencl => Some(NO_LAYER.into()),
            None => Some(format!("{NO_LAYER}. {NO_KERNEL}")),
        };
        drop(scratch);
        match problem {
            Some(problem) if settings.require && status.success() => return Err(problem.into()),
            Some(problem) => eprintln!("oxclc: warning: {problem}"),
            None => {}
        }
        Ok(child::end_like(status))
    }

    /// The ICD file of the one runtime that the program is to see, if there is such a one. An overlay
    /// that is asked for is made now, so that it fails before the program runs.
    fn only_runtime(&self, layer: &Layer, settings: layer::Settings) -> Outcome<Option<PathBuf>> {
        if self.via != Some(Way::Overlay) {
            return Ok(self.icd.clone());
        }
        let icd = self.icd.clone().map_or_else(pocl::find_icd, Ok)?;
        cache::hold(Overlay::prepare(&pocl::library_of(&icd)?, layer, settings)?.folder())?;
        Ok(Some(icd))
    }

    fn cannot_run(&self, error: &io::Error) -> ExitCode {
        eprintln!("oxclc: error: cannot run `{}`: {error}", self.command[0].display());
        // As a shell reports it.
        ExitCode::from(if error.kind() == ErrorKind::NotFound { 127 } else { 126 })
    }
}

/// Does a job of the layer's, which comes on a socket as the standard input.
pub fn serve() -> Outcome {
    let stream = io::stdin().as_fd().try_clone_to_owned()?.into();
    Ok(layer::serve(stream, &env::current_exe()?, cache_folder)?)
}
