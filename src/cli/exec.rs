//! The `exec` command.

use std::env;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use oxclc::Accuracy;
use oxclc::pocl::Overlay;

use super::Outcome;
use super::machine::tiers;

#[derive(clap::Args)]
pub struct Options {
    /// The ICD file of the PoCL to use [default: the installed one]
    #[arg(long, value_name = "FILE")]
    icd: Option<PathBuf>,
    /// The tier: within 1 ULP, or faster and within OpenCL's limits
    #[arg(long, value_parser = tiers(), default_value = "precise")]
    accuracy: Accuracy,
    /// The program, and its arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Options {
    /// The program takes the place of this process, so its streams, signals and status are its own.
    pub fn run(self) -> Outcome<ExitCode> {
        let cache = dirs::cache_dir().ok_or("there is no cache folder: set XDG_CACHE_HOME")?;
        let oxclc = env::current_exe()?;
        let prober = || {
            let mut command = Command::new(&oxclc);
            command.args(["probe", self.accuracy.name()]);
            command
        };
        let announce = |folder: &Path| eprintln!("oxclc: note: preparing {}", folder.display());
        let overlay = Overlay::prepare(
            self.icd.as_deref(),
            self.accuracy,
            &cache.join("oxclc"),
            prober,
            announce,
        )?;

        let program = &self.command[0];
        let error = overlay.apply(Command::new(program).args(&self.command[1..])).exec();
        eprintln!("oxclc: error: cannot run `{}`: {error}", program.display());
        // As a shell reports it.
        Ok(ExitCode::from(if error.kind() == ErrorKind::NotFound { 127 } else { 126 }))
    }
}
