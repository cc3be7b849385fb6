//! The `gpu-kit` command.
//!
//! A kit is a plan of tasks, each of which is one run of the kit's own `oxclc`, with their programs.
//! The process that follows the plan loads no driver, so no driver can stop it.

mod make;
mod plan;
mod probe;
mod race;
mod report;
mod run;

use std::io::Write;
use std::process::ExitCode;

use super::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a kit, which takes clang
    Make(make::Options),
    /// Run a kit, and write its report
    Run(run::Options),
    /// Choose the first GPU that loads a program
    #[command(hide = true)]
    FindGpu,
    /// Look for an OpenCL device
    #[command(hide = true)]
    FindOpencl { name: String },
    /// Time builtins beside libdevice's
    #[command(hide = true)]
    Race(race::Options),
}

impl Command {
    pub fn run(self, out: &mut impl Write) -> Outcome<ExitCode> {
        match self {
            Self::Make(options) => options.run(out)?,
            Self::Run(options) => return options.run(out),
            Self::FindGpu => probe::gpu(out)?,
            Self::FindOpencl { name } => probe::opencl(&name, out)?,
            Self::Race(options) => options.run(out)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
