//! What a kit does, and how its folder holds that.
//!
//! On one core of an AMD EPYC, `ptxas` 13.2 for `sm_90` takes about 350 s for the exact tier
//! (judged from half of its programs), 111 s for the precise tier and 34 s for the rest. Computing
//! and comparing the true results takes 53 s. Each of about 200 tasks also starts the driver.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use oxclc::verify::{runtime, timing};
use oxclc::{Builtin, Error, OpenClC, Overload, Section, Tier};
use serde::{Deserialize, Serialize};

use crate::cli::Outcome;

const PLAN: &str = "plan.json";
/// A task has about so many overloads: enough to repay starting the driver, and few to lose.
const OVERLOADS: usize = 128;
/// It has fewer in the exact tier, for each of which the JIT takes about half a second.
const EXACT_OVERLOADS: usize = 40;
/// How many builtins a task has for which the driver compiles source.
const FROM_SOURCE: usize = 4;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// Its tasks have the GPU to themselves.
    Timing,
    Cuda,
    OpenCl,
}

#[derive(Serialize, Deserialize)]
pub struct Stage {
    pub name: String,
    pub kind: Kind,
    /// Its weight when the time that is left is shared out.
    pub share: u32,
    pub tasks: Vec<Task>,
}

#[derive(Serialize, Deserialize)]
pub struct Task {
    /// The arguments of `oxclc`, but for the device and the programs. `oxclc` means the kit's.
    pub command: Vec<String>,
    pub builtins: Vec<String>,
}

impl Task {
    fn new(command: &str, builtins: &[String]) -> Self {
        Self { command: command.split(' ').map(Into::into).collect(), builtins: builtins.into() }
    }

    pub fn arguments(&self) -> impl Iterator<Item = &str> {
        self.command.iter().chain(&self.builtins).map(String::as_str)
    }
}

/// The stages for the builtins and routines of these `names`, or else for all. The longest comes
/// last, since it inherits the time that the others leave.
pub fn stages(names: &[String]) -> Outcome<Vec<Stage>> {
    let mut routines = oxclc::routines();
    routines.retain(runtime::has_check);
    let mut builtins = Vec::from_iter(Section::ALL.iter().flat_map(|section| section.builtins()));
    if !names.is_empty() {
        let asks_for = |name: &str| names.iter().any(|asked| asked == name);
        routines.retain(|routine| asks_for(&routine.name) || asks_for("runtime"));
        let is_routine = |name: &str| name == "runtime" || routines.iter().any(|r| r.name == name);
        let found = names.iter().filter(|name| !is_routine(name)).map(|name| oxclc::find(name));
        builtins = found.collect::<Result<Vec<_>, _>>()?.concat();
    }

    let stage = |name: &str, kind, share, tasks| Stage { name: name.into(), kind, share, tasks };
    let in_tier = |tier: Tier, share| {
        let has_it = |one: &Overload| !std::ptr::eq(one.at(tier).builtin, one.builtin);
        let overloads = builtins.iter().map(|&builtin| Overload::of(builtin));
        let overloads = overloads.filter(|all| tier == Tier::Precise || all.iter().any(has_it));
        let names = overloads.flatten().map(|overload| overload.builtin.name);
        let command = format!("verify --accuracy {}", tier.name());
        let most = if tier == Tier::Exact { EXACT_OVERLOADS } else { OVERLOADS };
        stage(&format!("{} tier", tier.name()), Kind::Cuda, share, divided(&command, names, most))
    };
    let compared = |is_fit: &dyn Fn(&Builtin) -> bool| {
        let is_chosen = |name: &&str| builtins.iter().any(|one| one.name == *name && is_fit(one));
        Vec::from_iter(timing::BUILTINS.split(' ').filter(is_chosen).map(String::from))
    };
    let timed = compared(&|_| true);
    let races = timing::FORMS.iter().filter(|_| !timed.is_empty()).flat_map(|&(element, tiers)| {
        let race = move |tier: &Tier| format!("gpu-kit race {} {}", element.name(), tier.name());
        tiers.iter().map(race).map(|command| Task::new(&command, &timed))
    });
    let from_source = |command: &str, names: Vec<String>| {
        Vec::from_iter(names.chunks(FROM_SOURCE).map(|names| Task::new(command, names)))
    };
    let mut printed = compared(&|builtin| OpenClC::builtins().any(|one| one.name == builtin.name));
    printed.extend(names.is_empty().then(|| "kernels".into()));
    let math = oxclc::find("math")?;
    let standard = compared(&|builtin| math.iter().any(|one| one.name == builtin.name));
    let layer = "exec --via layer --require -- oxclc verify --own --strict";

    let routines = divided("verify", routines.iter().map(|routine| &*routine.name), OVERLOADS);

    let mut stages = vec![
        stage("time beside libdevice", Kind::Timing, 3, races.collect()),
        stage("routines", Kind::Cuda, 2, routines),
        stage("source path", Kind::OpenCl, 2, from_source("verify --via source", printed)),
        stage("layer", Kind::OpenCl, 2, from_source(layer, standard)),
        in_tier(Tier::Spec, 1),
        in_tier(Tier::Precise, 5),
        in_tier(Tier::Exact, 4),
    ];
    stages.retain(|stage| !stage.tasks.is_empty());
    Ok(stages)
}

/// Tasks that share out some overloads, each of which is given by its name. A task has more than
/// `most` only if they have one name.
fn divided<'a>(command: &str, overloads: impl Iterator<Item = &'a str>, most: usize) -> Vec<Task> {
    let mut counts = Vec::<(&str, usize)>::new();
    for name in overloads {
        match counts.iter_mut().rfind(|(known, _)| *known == name) {
            Some((_, count)) => *count += 1,
            None => counts.push((name, 1)),
        }
    }
    let (mut tasks, mut size) = (Vec::new(), most);
    for (name, count) in counts {
        if size + count > most {
            tasks.push(Task::new(command, &[]));
            size = 0;
        }
        size += count;
        tasks.last_mut().expect("the first name starts a task").builtins.push(name.into());
    }
    tasks
}

pub fn write(stages: &[Stage], kit: &Path) -> Outcome {
    let file = kit.join(PLAN);
    Ok(fs::write(&file, serde_json::to_vec(stages)?).map_err(Error::file(&file))?)
}

pub fn read(kit: &Path) -> Outcome<Vec<Stage>> {
    let file = kit.join(PLAN);
    let stages = serde_json::from_slice(&fs::read(&file).map_err(Error::file(&file))?);
    Ok(stages.map_err(|error| Error::file(&file)(error.into()))?)
}

/// The compressed file with the programs of one task.
pub struct Archive(PathBuf);

impl Archive {
    pub fn new(kit: &Path, stage: &Stage, task: usize) -> Self {
        Self(kit.join(format!("{}-{task}.json.zst", stage.name.replace(' ', "-"))))
    }

    /// Takes in the files of `folder`.
    pub fn pack(&self, folder: &Path) -> oxclc::Result<()> {
        let pack = || {
            let mut files = BTreeMap::new();
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                let name = entry.file_name().to_string_lossy().into_owned();
                files.insert(name, fs::read_to_string(entry.path())?);
            }
            fs::write(&self.0, zstd::encode_all(&*serde_json::to_vec(&files)?, 12)?)
        };
        pack().map_err(Error::file(&self.0))
    }

    /// Writes its files into `folder`.
    pub fn unpack(&self, folder: &Path) -> oxclc::Result<()> {
        let unpack = || {
            let json = zstd::decode_all(fs::File::open(&self.0)?)?;
            let files: BTreeMap<String, String> = serde_json::from_slice(&json)?;
            files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))
        };
        unpack().map_err(Error::file(&self.0))
    }
}
