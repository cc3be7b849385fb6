//! Doing a job of the library's: choosing how a driver gets our builtins, and giving the orders.

use std::env;
use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use super::builds::{Build, Slot};
use super::wire::{
    Answer, Bytes, Contents, Job, Order, Runtime, Source, Verdict, Welcome, Wire, name_in,
};
use super::{Layer, Settings};
use crate::exec::cache;
use crate::exec::layer::pocl::{self, Overlay};
use crate::source::{Compiler, Linker, Program, options};
use crate::{Error, OpenClC, Result};

const ROUNDED: &[u8] = b" -cl-fp32-correctly-rounded-divide-sqrt";

/// Does the job that comes on `stream`. If `program`, which is this one, is not yet a layer's copy,
/// one is made below the folder that `cache` gives.
pub fn serve(
    mut stream: UnixStream,
    program: &Path,
    cache: impl FnOnce() -> Result<PathBuf>,
) -> Result<()> {
    let (job, settings) = (Job::receive(&mut stream).map_err(lost)?, Settings::from_environment()?);
    let layer = Layer::of_copy(program).map_or_else(|| Layer::prepare(&cache()?, program), Ok)?;
    let mut server = Server { stream, layer, settings, verdict: Verdict::default() };
    let outcome = match job {
        Job::Start => {
            let [program, lock] =
                [server.layer.program(), cache::lock(server.layer.folder())].map(bytes);
            return Welcome { program, lock, tag: server.layer.tag(settings) }
                .send(&mut server.stream)
                .map_err(lost);
        }
        Job::Source { driver, unit, is_whole, foreign } => {
            server.source(&driver, &unit, is_whole, &foreign)
        }
        Job::Other { driver, options, link } => server.other(&driver, &options, link),
    };
    server.verdict.obstacle = outcome.err().map(|error| error.to_string()).unwrap_or_default();
    Order::End { verdict: server.verdict }.send(&mut server.stream).map_err(lost)
}

fn lost(error: io::Error) -> Error {
    Error::Device(format!("`serve` is for the layer, and has lost its connection to that: {error}"))
}

fn bytes(path: PathBuf) -> Bytes {
    path.into_os_string().into_vec()
}

struct Server {
    stream: UnixStream,
    layer: Layer,
    settings: Settings,
    /// As far as it is known. Its options are those of every order.
    verdict: Verdict,
}

impl Compiler for Server {
    fn accepts(&mut self, text: &[u8]) -> Result<bool> {
        self.tries(Order::Ask { text: text.into(), options: self.verdict.options.clone() })
    }

    fn builds(&mut self, text: &[u8]) -> Result<bool> {
        self.tries(Order::Build { text: text.into(), options: self.verdict.options.clone() })
    }
}

impl Server {
    fn order(&mut self, order: Order) -> Result<Answer> {
        order.send(&mut self.stream).and_then(|()| Answer::receive(&mut self.stream)).map_err(lost)
    }

    fn tries(&mut self, order: Order) -> Result<bool> {
        let is_question = matches!(order, Order::Ask { .. });
        match self.order(order)? {
            Answer::Unclear if is_question => {
                Err(Error::Source("its devices do not agree on what it means"))
            }
            answer => Ok(matches!(answer, Answer::Done)),
        }
    }

    /// Settles the options, and gives whether the devices take their builtins from the overlay.
    fn prepare(&mut self, driver: &Runtime, given: &[u8], link: bool) -> Result<bool> {
        self.verdict.options = given.into();
        if self.settings.reproducible {
            self.verdict.options = options::strict(given);
            let can_round = !link && can_round(driver);
            self.verdict.options.extend(ROUNDED.iter().filter(|_| can_round));
        }
        let suits =
            driver.platform == pocl::PLATFORM && driver.devices.iter().all(|device| device.is_cpu);
        // PoCL's cache tells one library of builtins from another only by such an option.
        let key = format!(" -D__OXCLC_OVERLAY={}", self.layer.tag(self.settings));
        let mut is_overlaid = driver.is_overlaid;
        if self.settings.overlay && suits && !is_overlaid && !driver.lacks_overlay {
            match self.overlay(driver, &key) {
                Ok(()) => is_overlaid = true,
                Err(error) => eprintln!(
                    "oxclc: note: PoCL gets the builtins as source, which is slower: {error}"
                ),
            }
            self.verdict.lacks_overlay = !is_overlaid;
        }
        self.verdict.options.extend(key.bytes().filter(|_| is_overlaid && !link));
        Ok(is_overlaid && suits)
    }

    fn overlay(&mut self, driver: &Runtime, key: &str) -> Result<()> {
        let library = Path::new(OsStr::from_bytes(&driver.library));
        let overlay = Overlay::prepare(library, &self.layer, self.settings)?;
        let [library, lock] = [overlay.library(), cache::lock(overlay.folder())].map(bytes);
        let order =
            Order::Overlay { library, lock, proof: pocl::proof().into(), options: key.into() };
        self.tries(order)?.then_some(()).ok_or(Error::Source("it does not take other builtins"))
    }

    /// The verdict's obstacle is that of SPIR-V, which only the overlay reaches.
    fn other(&mut self, driver: &Runtime, options: &[u8], link: bool) -> Result<()> {
        self.verdict.contents.needs_overlay = self.prepare(driver, options, link)?;
        let is_reached = self.verdict.contents.needs_overlay && !self.settings.reproducible;
        is_reached.then_some(()).ok_or(Error::Source("it comes without source, as SPIR-V does"))
    }

    fn source(
        &mut self,
        driver: &Runtime,
        unit: &Source,
        is_whole: bool,
        foreign: &[String],
    ) -> Result<()> {
        let is_overlaid = self.prepare(driver, &unit.options, false)?;
        let hidden = options::in_environment();
        let linker = Linker::default()
            .with_tier(self.settings.tier)
            .with_reproducible(self.settings.reproducible);
        let linker = linker.with_option_text(&String::from_utf8_lossy(&self.verdict.options));
        let linker =
            hidden.iter().fold(linker, |linker, (_, options)| linker.with_option_text(options));
        let headers = unit
            .headers
            .iter()
            .map(|header| (OsStr::from_bytes(&header.name).into(), header.text.clone()));
        let program = Program::read(&linker, &unit.text, &Vec::from_iter(headers))?;

        let replaced = if is_overlaid && self.builds(&program.overlaid())? {
            self.verdict.contents.needs_overlay = true;
            "all of PoCL's builtins".into()
        } else if is_overlaid && !program.may_need_source() {
            return Err(program.failure());
        } else {
            // Only a build without us can tell the parameters of a kernel that comes from the cache.
            let slot = self
                .slot(driver, unit, &program)
                .filter(|_| is_whole && !program.may_need_source());
            match slot.as_ref().map(|slot| self.load(slot)).transpose()?.flatten() {
                Some(replaced) => replaced,
                // The options of a later link may relax a unit's arithmetic.
                None => self.give(driver, &program, foreign, !is_whole, slot)?,
            }
        };
        if self.settings.verbose {
            self.verdict.notes.push(format!(
                "replacing {}",
                if replaced.is_empty() { "nothing" } else { &replaced }
            ));
            self.verdict
                .notes
                .extend(self.settings.reproducible.then(|| differences(driver, &program)));
        }
        Ok(())
    }

    /// Builds `program` with our text, and gives the names of the builtins that this has.
    fn give(
        &mut self,
        driver: &Runtime,
        program: &Program,
        foreign: &[String],
        may_relax: bool,
        slot: Option<Slot>,
    ) -> Result<String> {
        let names = foreign.iter().map(|prototype| name_in(prototype));
        let mut overloads = OpenClC::overloads(names);
        overloads.retain(|one| foreign.contains(&one.to_string()));
        let given = program.give(self, &overloads, may_relax)?;

        let exported = given.exported.iter().map(ToString::to_string).collect();
        let replaced = given.replaced.iter().map(ToString::to_string).collect();
        self.verdict.contents = Contents { exported, replaced, needs_overlay: false };
        self.verdict.lines =
            if driver.platform.starts_with("NVIDIA") { given.lines as u64 } else { 0 };
        let replaced = given.replaced.join(", ");
        if let Some(slot) = slot
            && let Answer::Saved { binary, log } = self.order(Order::Save)?
        {
            slot.store(Build { binary, log, replaced: replaced.clone().into() });
        }
        Ok(replaced)
    }

    /// Where the build of `program` is kept, if it needs to be and can be. Of the drivers that we
    /// know, only Intel's for CPUs has no cache of its own.
    fn slot(&self, driver: &Runtime, unit: &Source, program: &Program) -> Option<Slot> {
        let [device] = &driver.devices[..] else { return None };
        let searches_elsewhere =
            ["CPATH", "C_INCLUDE_PATH"].iter().any(|name| env::var_os(name).is_some());
        (is_intels_for_cpus(driver) && !driver.has_other_devices && !searches_elsewhere)
            .then_some(())?;

        let is_the_drivers = |name: &OsStr| {
            ["CL_", "OCL_", "INTEL", "SYCL"]
                .iter()
                .any(|part| name.as_bytes().starts_with(part.as_bytes()))
        };
        let mut variables =
            Vec::from_iter(env::vars_os().filter(|(name, _)| {
                is_the_drivers(name) && !name.as_bytes().starts_with(b"OCL_ICD")
            }));
        variables.sort();
        let setting = format!(
            "{} {device:?} {variables:?} {:?}",
            self.layer.tag(self.settings),
            options::in_environment()
        );
        let files = program.dependencies()?.into_iter().flat_map(|(path, text)| {
            [
                path.as_os_str().as_bytes(),
                if text.is_some() { b"is" } else { b"is not" },
                text.unwrap_or_default(),
            ]
        });
        let parts = [setting.as_bytes(), &driver.library, &self.verdict.options, &unit.text];
        Some(Slot::new(self.layer.folder(), parts.into_iter().chain(files)))
    }

    /// Makes the build in `slot` the program, if there is one, and gives the names of its builtins.
    fn load(&mut self, slot: &Slot) -> Result<Option<String>> {
        let Some(Build { binary, log, replaced }) = slot.load() else { return Ok(None) };
        let is_loaded =
            self.tries(Order::Load { binary, log, options: self.verdict.options.clone() })?;
        Ok(is_loaded.then(|| String::from_utf8_lossy(&replaced).into()))
    }
}

fn is_intels_for_cpus(driver: &Runtime) -> bool {
    driver.platform.starts_with("Intel") && driver.devices.iter().all(|device| device.is_cpu)
}

/// Whether it takes the option for correctly rounded quotients. Intel's for CPUs does, without saying so.
fn can_round(driver: &Runtime) -> bool {
    is_intels_for_cpus(driver) || driver.devices.iter().all(|device| device.can_round)
}

/// What can still differ between the devices of `driver` and others.
fn differences(driver: &Runtime, program: &Program) -> String {
    let mut all = program.differences();
    let flushes = driver.devices.iter().any(|device| !device.has_subnormals);
    all.extend(flushes.then_some("subnormal floats, which this device flushes to zero"));
    all.extend(
        (!can_round(driver))
            .then_some("`/` of floats, which this device does not promise to round correctly"),
    );
    match all[..] {
        [] => "nothing in it is known to differ between devices".into(),
        _ => format!("these can still differ between devices: {}", all.join("; ")),
    }
}
