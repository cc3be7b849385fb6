//! Writing a kit.

use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use oxclc::Error;
use rayon::prelude::*;

use super::plan::{self, Archive, Kind, Stage};
use crate::cli::{Outcome, busy};

#[derive(clap::Args)]
pub struct Options {
    /// The builtins, routines or sections to take, as `verify` names them [default: all]
    #[arg(value_name = "BUILTIN")]
    builtins: Vec<String>,
    /// NVIDIA's libdevice.10.bc, beside which the builtins are timed
    #[arg(long, value_name = "FILE")]
    libdevice: PathBuf,
    /// The kit, a folder that must not exist yet
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Options {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (kit, oxclc) = (&self.output, env::current_exe()?);
        let stages = plan::stages(&self.builtins)?;
        fs::metadata(&self.libdevice).map_err(Error::file(&self.libdevice))?;
        fs::create_dir(kit).map_err(Error::file(kit))?;
        let with_programs = stages.iter().filter(|stage| stage.kind != Kind::OpenCl);
        let tasks = Vec::from_iter(
            with_programs.flat_map(|stage| (0..stage.tasks.len()).map(move |task| (stage, task))),
        );
        let prepare = |&(stage, task): &_| self.prepare(&oxclc, stage, task);
        busy("linking the programs", || tasks.par_iter().with_max_len(1).try_for_each(prepare))?;

        let script = kit.join("run.sh");
        let finish = || {
            fs::copy(&oxclc, kit.join("oxclc"))?;
            let mut file =
                fs::File::options().write(true).create_new(true).mode(0o755).open(&script)?;
            file.write_all(include_bytes!("run.sh"))
        };
        finish().map_err(Error::file(kit))?;
        plan::write(&stages, kit)?;
        Ok(writeln!(out, "Copy {} to the GPU's machine, and run its run.sh.", kit.display())?)
    }

    /// Each task prepares its own programs, and so gets just those that it will ask for.
    fn prepare(&self, oxclc: &Path, stage: &Stage, task: usize) -> oxclc::Result<()> {
        let folder = tempfile::tempdir().map_err(Error::file(&env::temp_dir()))?;
        let mut command = Command::new(oxclc);
        command.args(stage.tasks[task].arguments()).arg("--prepare").arg(folder.path());
        if stage.kind == Kind::Timing {
            command.arg("--libdevice").arg(&self.libdevice);
        }
        let program = oxclc.into();
        match command.output() {
            Ok(output) if output.status.success() => {
                Archive::new(&self.output, stage, task).pack(folder.path())
            }
            Ok(output) => {
                let diagnostics = String::from_utf8_lossy(&output.stderr).into();
                Err(Error::Tool { program, status: output.status, diagnostics })
            }
            Err(source) => Err(Error::Spawn { program, source }),
        }
    }
}
