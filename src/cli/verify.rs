//! The `verify` command.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use oxclc::device::{Device, Estimates};
use oxclc::verify::{Job, Journal, PARTS, Search, Verifier, can_sweep, kernels, runtime};
use oxclc::{Builtin, Language, OpenClC, Overload, Routine, Scalar, Section, Tier};

use super::machine::tiers;
use super::table::Table;
use super::{Outcome, via};

/// The name of the whole kernels.
const KERNELS: &str = "kernels";

#[derive(clap::Args)]
pub struct Options {
    /// Their names in OpenCL C, or sections: math, integer, common, geometric, relational, convert,
    /// memory, extra, intrinsic and runtime; with --via source also kernels [default: all]
    #[arg(value_name = "BUILTIN")]
    builtins: Vec<String>,
    /// Part of a device's or its platform's name, or ptx for a simulation of an NVIDIA GPU
    /// [default: the first device]
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Give the device our builtins as OpenCL C, as the layer does (source), or as the file that
    /// `build` writes for a language
    #[arg(long, value_name = "WAY", value_parser = ["source", "c", "cuda", "glsl", "wgsl"], conflicts_with_all = ["own", "prepare", "programs", "count"])]
    via: Option<String>,
    /// Measure the device's own builtins instead, against OpenCL's limits
    #[arg(long)]
    own: bool,
    /// Hold those to our bounds and bits, as they should be under `oxclc exec`
    #[arg(long, requires = "own")]
    strict: bool,
    /// The tier to measure, or under --strict to expect
    #[arg(long, value_parser = tiers(), default_value = "precise")]
    accuracy: Tier,
    /// How many random inputs to try for each builtin and type
    #[arg(long, value_name = "N", default_value_t = 40_000, value_parser = clap::value_parser!(u32).range(..=20_000_000))]
    samples: u32,
    /// How many more to try near the worst of those [default: a quarter as many]
    #[arg(long, value_name = "N")]
    climb: Option<u32>,
    /// Which random inputs to try, and which estimates a simulation gives
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Also try all 2^32 inputs of each math builtin of one float
    #[arg(long)]
    exhaustive: bool,
    /// Do only share I of N of those inputs, such as 1/4
    #[arg(long, value_name = "I/N", value_parser = shard, requires = "exhaustive")]
    shard: Option<(u32, u32)>,
    /// Where the sweep keeps its progress; what is in there for the same code is not done again
    #[arg(long, value_name = "FILE", default_value = "oxclc-sweep.jsonl", requires = "exhaustive")]
    state: PathBuf,
    /// Run nothing, but leave in this folder the programs that an NVIDIA GPU would run
    #[arg(long, value_name = "DIR", conflicts_with_all = ["device", "own", "exhaustive", "json"])]
    prepare: Option<PathBuf>,
    /// Take the programs from such a folder, so that no clang is needed
    #[arg(long, value_name = "DIR", conflicts_with_all = ["prepare", "own", "exhaustive"])]
    programs: Option<PathBuf>,
    /// With --device ptx: flush subnormal floats to zero, and excuse what that may change
    #[arg(long, conflicts_with_all = ["exhaustive", "programs"])]
    ftz: bool,
    /// With --device ptx: also count the instructions that each builtin executes on ordinary inputs
    #[arg(long, conflicts_with = "programs")]
    count: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compiler: via::Options,
}

impl Options {
    fn language(&self) -> Option<Language> {
        Language::all().find(|language| self.via.as_deref() == Some(language.name()))
    }

    fn is_via_source(&self) -> bool {
        self.via.as_deref() == Some("source")
    }

    fn chosen(&self) -> oxclc::Result<(Vec<&'static Builtin>, Vec<Routine>)> {
        let (everything, mut routines) = (self.builtins.is_empty(), oxclc::routines());
        let is_asked =
            |name: &str| self.builtins.iter().any(|asked| asked == name || asked == "runtime");
        // A device's own routines are not measured.
        let has_routines = !self.own && self.via.is_none();
        routines.retain(|routine| has_routines && (everything || is_asked(&routine.name)));
        let is_routine = |name: &str| {
            name == "runtime" && has_routines || routines.iter().any(|routine| routine.name == name)
        };
        let others = self
            .builtins
            .iter()
            .filter(|name| !is_routine(name) && (*name != KERNELS || !self.is_via_source()));
        let builtins =
            others.map(|name| oxclc::find(name)).collect::<Result<Vec<_>, _>>()?.concat();
        let mut builtins = if everything { oxclc::builtins() } else { builtins };
        // As source, the functions of integers stay the driver's, even those with a float function's name.
        builtins.retain(|builtin| match OpenClC::builtins().any(|one| one.name == builtin.name) {
            _ if self.via.is_none() => true,
            _ if self.language().is_some() => {
                !everything
                    || [Section::Math, Section::Extra].iter().any(|one| one.has(builtin.name))
            }
            true => builtin.variants[0].element.is_float(),
            false => !everything,
        });
        Ok((builtins, routines))
    }

    fn device(&self) -> oxclc::Result<Device> {
        if let Some(folder) = &self.prepare {
            std::fs::create_dir_all(folder).map_err(oxclc::Error::file(folder))?;
            return Ok(Device::preparing(folder.clone()));
        }
        let name = self.device.as_deref();
        let is_simulated = name.is_some_and(|name| name.eq_ignore_ascii_case("ptx"));
        match &self.programs {
            Some(folder) => Ok(Device::find(name.unwrap_or("cuda"))?.with_programs(folder.clone())),
            None if self.own || self.via.is_some() && !is_simulated => {
                Device::find_any(name.unwrap_or_default())
            }
            None => Device::find(name.unwrap_or_default()),
        }
    }

    /// `device`, with the options that only a simulation takes.
    fn simulated(&self, device: Device) -> Outcome<Device> {
        match device.simulator().cloned() {
            Some(simulator) if self.programs.is_none() => Ok(simulator
                .with_ftz(self.ftz)
                .with_estimates(Estimates::Seeded(self.seed))
                .device()),
            None if self.ftz || self.count => Err("--ftz and --count need --device ptx".into()),
            _ => Ok(device),
        }
    }

    pub fn run(self, out: &mut impl Write) -> Outcome<ExitCode> {
        let (builtins, routines) = self.chosen()?;
        self.compiler.check(self.language(), self.device.is_some())?;
        let (device, shaders) = match self.language() {
            Some(_) if self.ftz => {
                return Err("--ftz needs OpenCL C: give the compiler's option".into());
            }
            Some(language) => {
                self.compiler.device((language, self.accuracy), self.device.as_deref())?
            }
            None if self.is_via_source() => {
                (self.simulated(self.device()?)?.via_source(self.accuracy), None)
            }
            None => (self.simulated(self.device()?)?, None),
        };
        let (own, strict) = (self.own, self.strict || !self.own);
        let verifier = Verifier { device, own, strict, samples: self.samples as usize };
        let climb = self.climb.unwrap_or(self.samples / 4) as usize;
        let search = Search::default().with_seed(self.seed).with_climb(climb);
        let journal = self.exhaustive.then(|| Journal::open(&self.state)).transpose()?;
        let mut table = Table::start(out, self.json, &verifier, self.seed)?;
        let jobs_of = |&builtin: &&'static Builtin| {
            let in_tier = move |one| Overload::of_variant(builtin, one)[0].at(self.accuracy);
            builtin.variants.iter().map(in_tier).map(|first| (first.builtin, first.variant))
        };
        let mut jobs: Vec<Job> = builtins.iter().flat_map(jobs_of).collect();
        jobs.iter().filter_map(|&job| verifier.lacks(job)).for_each(|lacking| table.skip(lacking));
        jobs.retain(|&job| !verifier.overloads(job).is_empty());

        let (index, shards) = self.shard.unwrap_or((1, 1));
        let parts: Vec<_> = (0..PARTS).filter(|part| part % shards == index - 1).collect();
        let journal_for = |job| journal.as_ref().filter(|_| can_sweep(job));
        let steps = jobs.iter().map(|&job| 1 + journal_for(job).map_or(0, |_| parts.len()));
        let style = ProgressStyle::with_template("{msg:21} {wide_bar} {percent}%, {eta} left")?;
        let bar = ProgressBar::new(steps.sum::<usize>() as u64).with_style(style);

        let mut unchecked: BTreeSet<_> = routines.iter().map(|r| r.name.clone()).collect();
        let mut refused = BTreeSet::new();
        for batch in verifier.batches(&jobs) {
            bar.set_message(batch[0].0.name);
            let reports = match verifier.search(batch, search) {
                Err(oxclc::Error::Refused { .. })
                    if self.own && batch.iter().any(|job| is_optional(job.0)) =>
                {
                    table.skip(batch[0].0.name);
                    continue;
                }
                Err(error @ oxclc::Error::Refused { .. }) => {
                    bar.suspend(|| eprintln!("oxclc: error: {error}"));
                    refused.extend(batch.iter().map(|job| job.0.name));
                    continue;
                }
                Err(oxclc::Error::Prepared) => continue,
                reports => reports?,
            };
            for (&job, mut report) in batch.iter().zip(reports) {
                if let Some(journal) = journal_for(job) {
                    bar.set_message(job.0.name);
                    report = verifier.sweep((job, report), &parts, journal, || bar.inc(1))?;
                }
                bar.inc(1);
                bar.suspend(|| table.row(report))?;
            }
        }
        bar.finish_and_clear();
        if let Some(shaders) = &shaders {
            via::self_tests(shaders, &jobs)?
                .into_iter()
                .try_for_each(|report| table.row(report))?;
        }
        if self.is_via_source()
            && (self.builtins.is_empty() || self.builtins.iter().any(|name| name == KERNELS))
        {
            // A simulation has no builtins of its own to compare with.
            let device = &verifier.device;
            unchecked.extend(device.is_gpu().then(|| KERNELS.into()));
            for format in [Scalar::Float, Scalar::Double].into_iter().filter(|_| !device.is_gpu()) {
                match device.computes(format, true) {
                    true => kernels::all().try_for_each(|kernel| -> Outcome {
                        Ok(table.row(kernels::compare(device, kernel, format, self.seed)?)?)
                    })?,
                    false => table.skip(format.name()),
                }
            }
        }
        if !routines.is_empty() {
            let (reports, lacking) = runtime::verify_seeded(&verifier.device, routines, self.seed)?;
            for report in reports {
                unchecked.remove(&report.builtin);
                table.row(report)?;
            }
            lacking.into_iter().for_each(|lacking| table.skip(lacking));
        }
        if let Some(simulator) = verifier.device.simulator() {
            table.fusable(simulator.take_log().fusable.len());
            let narrowest = Vec::from_iter(jobs.iter().map(|&job| verifier.overloads(job)[0]));
            for batch in narrowest.chunks(32).filter(|_| self.count) {
                let counts = oxclc::verify::executed(simulator, batch.to_vec(), self.seed)?;
                batch.iter().zip(counts).for_each(|(overload, count)| table.count(overload, count));
            }
        }
        if let Some(folder) = &self.prepare {
            writeln!(out, "\nNothing has run. The programs are in {}.", folder.display())?;
            return Ok(ExitCode::SUCCESS);
        }

        // A run that has not checked what it was asked to has not passed.
        let refusal = match self.builtins.iter().find(|&name| unchecked.contains(name)) {
            _ if !refused.is_empty() => {
                unchecked.extend(refused.iter().map(|&name| name.into()));
                Some(format!("the device failed to build {}", Vec::from_iter(refused).join(", ")))
            }
            Some(name) => Some(format!("`verify` cannot check `{name}` on this device")),
            None => table.is_empty().then(|| "this device can run none of these".into()),
        };
        let passed = table.finish(unchecked, refusal.is_none())?;
        match refusal {
            Some(refusal) => Err(refusal.into()),
            None => Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
        }
    }
}

/// Whether a device may lack `builtin`, which is so unless OpenCL C 1.2 has it.
fn is_optional(builtin: &Builtin) -> bool {
    const LATER: [&str; 5] = ["amd_", "bit_reverse", "bitfield_", "ctz", "dot_"];
    [Section::Extra, Section::Intrinsic].iter().any(|ours| ours.has(builtin.name))
        || LATER.iter().any(|start| builtin.name.starts_with(start))
        || builtin.name == "dot" && !builtin.variants[0].element.is_float()
}

fn shard(text: &str) -> Result<(u32, u32), String> {
    let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
    let valid = numbers.filter(|&(index, shards)| 1 <= index && index <= shards && shards <= PARTS);
    valid.ok_or_else(|| format!("expected I/N, with I from 1 to N and N at most {PARTS}"))
}
