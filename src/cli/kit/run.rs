//! Following a kit's plan, within a deadline.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use oxclc::Error;
use rayon::prelude::*;

use super::plan::{self, Archive, Kind, Stage};
use super::probe::{self, Found};
use super::report::{Record, Report, Section, Verdict};
use crate::cli::Outcome;

/// Each process has a context of its own, which takes some of the GPU's memory.
const MOST_JOBS: usize = 8;
/// Each probe may take one part in so many of all the time.
const PROBE_PARTS: u32 = 5;

#[derive(clap::Args)]
pub struct Options {
    /// The kit's folder
    kit: PathBuf,
    /// Where the report goes
    #[arg(long, value_name = "FILE", default_value = "oxclc-report.md")]
    report: PathBuf,
    /// The time for everything; what has not run by then is reported as that
    #[arg(long, value_name = "N", default_value_t = 460)]
    seconds: u32,
    /// How many random inputs to try for each builtin and type
    #[arg(long, value_name = "N", default_value_t = 2000)]
    samples: u32,
    /// How many tasks run at once [default: one for each core, up to 8]
    #[arg(long, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
    /// Part of the name of the OpenCL device for the source path and the layer
    #[arg(long, value_name = "NAME", default_value = "NVIDIA CUDA")]
    opencl: String,
}

impl Options {
    pub fn run(self, out: &mut impl Write) -> Outcome<ExitCode> {
        let (start, time) = (Instant::now(), Duration::from_secs(self.seconds.into()));
        let (stages, mut report) = (plan::read(&self.kit)?, Report::default());
        // It is saved after each stage, in case the machine is taken away.
        let mut save = |report: &Report| -> Outcome {
            fs::write(&self.report, report.to_string()).map_err(Error::file(&self.report))?;
            // A terminal that has gone away stops nothing.
            _ = report.sections.last().map(|section| writeln!(out, "{section}"));
            Ok(())
        };
        save(&report)?;
        let scratch =
            tempfile::TempDir::with_prefix("oxclc-").map_err(Error::file(&env::temp_dir()))?;
        let runner = Runner { options: &self, oxclc: env::current_exe()?, scratch: scratch.path() };

        let probes = [&["gpu-kit", "find-gpu"][..], &["gpu-kit", "find-opencl", &self.opencl]];
        let records = probes.map(|arguments| {
            let deadline = Instant::now() + time / PROBE_PARTS;
            Record::of(arguments.join(" "), || runner.child(runner.command(arguments), deadline))
        });
        let [gpu, opencl] = records.each_ref().map(|record| probe::found(&record.output));
        let lacks_opencl = records[1].verdict == Verdict::Passed;
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let jobs = match self.jobs {
            Some(jobs) => jobs.into(),
            None if gpu.as_ref().is_some_and(|gpu| gpu.is_exclusive) => 1,
            None => cores.min(MOST_JOBS),
        };
        for (api, found) in [("CUDA", &gpu), ("OpenCL", &opencl)] {
            report.facts.push(match found {
                Some(found) => {
                    format!("The device of {api} is {}, with {}.", found.name, found.version)
                }
                None => format!("There is no device of {api}."),
            });
        }
        report.facts.push(format!("Tasks run {jobs} at a time, on {cores} cores."));
        report.sections.push(Section {
            name: "devices".into(),
            time: start.elapsed(),
            records: records.into(),
        });
        save(&report)?;

        let device =
            |stage: &Stage| if stage.kind == Kind::OpenCl { &opencl } else { &gpu }.as_ref();
        for (index, stage) in stages.iter().enumerate() {
            let began = Instant::now();
            let records = if let Some(found) = device(stage) {
                let rest = stages[index..].iter().filter(|stage| device(stage).is_some());
                let shares: u32 = rest.map(|stage| stage.share).sum();
                let allowed = time.saturating_sub(start.elapsed()) * stage.share / shares;
                let jobs = if stage.kind == Kind::Timing { 1 } else { jobs };
                runner.stage(stage, found, jobs, allowed)?
            } else {
                let is_optional = stage.kind == Kind::OpenCl && lacks_opencl;
                let verdict = if is_optional { Verdict::Skipped } else { Verdict::NotRun };
                let record = |task| Record { title: title(task), verdict, output: String::new() };
                stage.tasks.iter().map(record).collect()
            };
            report.sections.push(Section {
                name: stage.name.clone(),
                time: began.elapsed(),
                records,
            });
            report.is_complete = index + 1 == stages.len();
            save(&report)?;
        }
        writeln!(out, "{} The report is {}.", report.conclusion(), self.report.display())?;
        Ok(if report.has_passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn title(task: &plan::Task) -> String {
    Vec::from_iter(task.arguments()).join(" ")
}

impl Record {
    /// A task that cannot be started has failed too.
    fn of(title: String, run: impl FnOnce() -> Outcome<(Verdict, String)>) -> Self {
        let (verdict, output) = run().unwrap_or_else(|error| (Verdict::Failed, error.to_string()));
        Self { title, verdict, output }
    }
}

struct Runner<'a> {
    options: &'a Options,
    oxclc: PathBuf,
    /// All that the tasks write goes here.
    scratch: &'a Path,
}

impl Runner<'_> {
    fn stage(
        &self,
        stage: &Stage,
        device: &Found,
        jobs: usize,
        time: Duration,
    ) -> Outcome<Vec<Record>> {
        let end = Instant::now() + time;
        // One that hangs leaves time for those that wait.
        let patience = if stage.tasks.len() > jobs { time / 2 } else { time };
        let run = |index: usize| {
            let task = || self.task(stage, index, device, end.min(Instant::now() + patience));
            (index, Record::of(title(&stage.tasks[index]), task))
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?;
        let mut records: Vec<_> =
            pool.install(|| (0..stage.tasks.len()).par_bridge().map(run).collect());
        records.sort_by_key(|(index, _)| *index);
        Ok(records.into_iter().map(|(_, record)| record).collect())
    }

    fn task(
        &self,
        stage: &Stage,
        index: usize,
        device: &Found,
        deadline: Instant,
    ) -> Outcome<(Verdict, String)> {
        if Instant::now() >= deadline {
            return Ok((Verdict::NotRun, String::new()));
        }
        let mut command = self.command(&Vec::from_iter(stage.tasks[index].arguments()));
        let programs = tempfile::tempdir_in(self.scratch)?;
        if stage.kind == Kind::OpenCl {
            // The layer adds to a device's full name.
            command.arg(format!("--device={}", self.options.opencl));
        } else {
            Archive::new(&self.options.kit, stage, index).unpack(programs.path())?;
            command.args(["--device", &device.name, "--programs"]).arg(programs.path());
        }
        if stage.kind != Kind::Timing {
            command.arg(format!("--samples={}", self.options.samples));
        }
        self.child(command, deadline)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.oxclc);
        let argument = |&word| if word == "oxclc" { &self.oxclc } else { Path::new(word) };
        command.args(arguments.iter().map(argument));
        command
            .envs(["TMPDIR", "XDG_CACHE_HOME", "CUDA_CACHE_PATH"].map(|name| (name, self.scratch)));
        command
    }

    /// Its output goes to a file, for a pipe could fill up, or be held open by a process of its own.
    fn child(&self, mut command: Command, deadline: Instant) -> Outcome<(Verdict, String)> {
        let log = tempfile::NamedTempFile::new_in(self.scratch)?;
        let stream = File::options().append(true).open(&log)?;
        let mut child =
            command.stdin(Stdio::null()).stdout(stream.try_clone()?).stderr(stream).spawn()?;
        let (verdict, ending) = loop {
            match child.try_wait()? {
                Some(status) if status.success() => break (Verdict::Passed, String::new()),
                Some(status) if status.signal().is_some() => {
                    break (Verdict::Failed, format!("It has crashed, with {status}."));
                }
                Some(_) => break (Verdict::Failed, String::new()),
                None if Instant::now() < deadline => thread::sleep(Duration::from_millis(10)),
                None => {
                    // A process that is stuck in a driver may never end, so nothing waits for it.
                    child.kill()?;
                    break (Verdict::Late, "It was stopped at its deadline.".into());
                }
            }
        };
        Ok((verdict, String::from_utf8_lossy(&fs::read(&log)?).into_owned() + &ending))
    }
}
