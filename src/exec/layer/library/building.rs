//! Building and compiling. Each waits for its outcome, so it calls the host back itself.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError};

use super::api::*;
use super::binaries;
use super::drivers::Driver;
use super::helper::{are_required, may_do_without, say};
use super::job::{Attempt, Site};
use super::programs::{self, Build, Origin, Program, Unit};
use super::wire::{Header, Source, Verdict};

pub const NO_OVERLAY: &str = "it needs PoCL's overlay, which is not there";

pub unsafe extern "system" fn clBuildProgram(
    program: Handle,
    count: u32,
    devices: *const Handle,
    options: Text,
    notify: Notify,
    data: Out,
) -> i32 {
    // SAFETY: the arguments are the caller's.
    unsafe {
        let call = Call { count, devices, options, notify, data };
        let as_given =
            || Driver::of(program).clBuildProgram(program, count, devices, options, notify, data);
        call.translate(program, None).unwrap_or_else(as_given)
    }
}

pub unsafe extern "system" fn clCompileProgram(
    program: Handle,
    count: u32,
    devices: *const Handle,
    options: Text,
    header_count: u32,
    headers: *const Handle,
    names: *const Text,
    notify: Notify,
    data: Out,
) -> i32 {
    // SAFETY: the arguments are the caller's.
    unsafe {
        let call = Call { count, devices, options, notify, data };
        let given = (list(headers, header_count), list(names, header_count));
        let is_valid = is_list(header_count, headers)
            && is_list(header_count, names)
            && !given.0.contains(&NULL);
        let as_given = || {
            Driver::of(program).clCompileProgram(
                program,
                count,
                devices,
                options,
                header_count,
                headers,
                names,
                notify,
                data,
            )
        };
        is_valid.then(|| call.translate(program, Some(given))).flatten().unwrap_or_else(as_given)
    }
}

fn is_list<T>(count: u32, start: *const T) -> bool {
    (count == 0) == start.is_null()
}

/// The arguments that these two calls share with linking.
pub struct Call {
    pub count: u32,
    pub devices: *const Handle,
    pub options: Text,
    pub notify: Notify,
    pub data: Out,
}

impl Call {
    /// The devices that it means, of `all`; or none, if the driver is to report that it is wrong.
    pub unsafe fn devices(&self, all: Result<Vec<Handle>, i32>) -> Option<Vec<Handle>> {
        // SAFETY: the list is the caller's.
        let (given, all) = (unsafe { list(self.devices, self.count) }, all.ok()?);
        let is_valid =
            is_list(self.count, self.devices) && (self.notify.is_some() || self.data.is_null());
        let chosen = if given.is_empty() { all } else { given.into() };
        (is_valid && !chosen.is_empty() && !chosen.contains(&NULL)).then_some(chosen)
    }

    /// Builds `program`, or with `headers` compiles it. Gives none if we have no part in that.
    unsafe fn translate(
        &self,
        program: Handle,
        headers: Option<(&[Handle], &[Text])>,
    ) -> Option<i32> {
        // SAFETY: the handles and the texts are the caller's, and `queried` gives as much room as it says.
        unsafe {
            programs::forget_unused();
            let (driver, given) = (Driver::of(program), bytes(self.options));
            let query = |program, name| {
                move |size, out, size_out| {
                    driver.clGetProgramInfo(program, name, size, out, size_out)
                }
            };
            let devices = self.devices(queried(query(program, PROGRAM_DEVICES)))?;
            let turn = Program::adopt(program).turn;
            let turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
            let known = Program::adopt(program);
            let mut earlier = known.builds.clone();
            earlier
                .iter_mut()
                .for_each(|build| build.devices.retain(|device| !devices.contains(device)));
            earlier.retain(|build| !build.devices.is_empty());
            let context = queried_one(query(program, PROGRAM_CONTEXT));
            let site = Site {
                driver,
                context,
                devices: &devices,
                is_whole: headers.is_none(),
                earlier: &earlier,
            };

            let (headers, names) = headers.unwrap_or_default();
            let text = if [Origin::Source, Origin::Unknown].contains(&known.origin) {
                queried_text(query(program, PROGRAM_SOURCE))
            } else {
                Vec::new()
            };
            let (status, options) = if text.is_empty() {
                without_source(&site, program, &known, &given, (headers, names))
            } else {
                let header = |(&header, &name)| Header {
                    name: bytes(name),
                    text: queried_text(query(header, PROGRAM_SOURCE)),
                };
                let headers = headers.iter().zip(names).map(header).collect();
                from_source(
                    &site,
                    program,
                    &known,
                    Source { text, options: given.clone(), headers },
                )
            };
            let failure = site.failure();
            if status == SUCCESS || status == failure {
                earlier.push(Build { devices, given, options });
                Program::with(program, |known| known.builds = earlier);
                drop(turn);
                self.notify.inspect(|notify| notify(program, self.data));
            }
            Some(status)
        }
    }
}

pub fn lacks_overlay(site: &Site, units: &[Unit]) -> bool {
    units.iter().any(|unit| unit.contents.needs_overlay) && !site.driver.is_overlaid.load(Relaxed)
}

/// Gives `program` a new shadow. Gives the status, and the options that the driver got.
fn from_source(site: &Site, program: Handle, known: &Program, source: Source) -> (i32, Vec<u8>) {
    let (mut verdict, mut ours) = site.give_builtins(&source, &[]);
    let differs = |units: &Arc<[Unit]>| units[0].contents.exported != verdict.contents.exported;
    if !site.earlier.is_empty() && known.units.as_ref().is_some_and(differs) {
        (verdict.obstacle, ours) = ("its own functions differ between its devices".into(), None);
    }
    let units = ours.as_ref().map(|_| {
        let (source, contents) =
            ((!site.is_whole).then(|| source.clone()), verdict.contents.clone());
        Arc::from([Unit { source, contents }])
    });
    let attempt = ours.inspect(|ours| tell(ours.handle, &verdict)).unwrap_or_else(|| {
        // A program that does not build anyway gets the driver's own log, and no word of ours.
        let plain = site.build(&source.text, &verdict.options, &source.headers);
        if plain.status != SUCCESS || may_do_without(&label(plain.handle), &verdict.obstacle) {
            return plain;
        }
        let refusal = format!(
            "#error {:?}\n",
            format!("oxclc: our builtins are required, but {}", verdict.obstacle)
        );
        Site { earlier: &[], ..*site }.build(refusal.as_bytes(), &verdict.options, &[])
    });

    let (status, log) = (attempt.status, attempt.log.clone());
    if status == SUCCESS || status == site.failure() {
        let (lines, shadow) =
            (if units.is_some() { verdict.lines as usize } else { 0 }, attempt.keep());
        let old = Program::with(program, |known| {
            (known.units, known.log, known.lines) = (units, log, lines);
            known.shadow.replace(shadow)
        });
        drop(Attempt { handle: old.flatten().unwrap_or(NULL), status, log: None });
    }
    (status, verdict.options)
}

/// Builds `program` itself, if it may be.
fn without_source(
    site: &Site,
    program: Handle,
    known: &Program,
    given: &[u8],
    headers: (&[Handle], &[Text]),
) -> (i32, Vec<u8>) {
    let verdict = site.prepare(given, false);
    let obstacle = match (&known.units, known.origin) {
        (Some(units), _) => lacks_overlay(site, units).then_some(NO_OVERLAY),
        (None, Origin::Binary) => Some(binaries::FOREIGN),
        (None, Origin::SpirV) if verdict.obstacle.is_empty() => {
            let unit = Unit { source: None, contents: verdict.contents.clone() };
            Program::with(program, |known| known.units = Some(Arc::from([unit])));
            None
        }
        (None, Origin::SpirV) => Some(&*verdict.obstacle),
        (None, Origin::Unknown) => Some("it has no source"),
        // The first is empty, and the second has been reported.
        (None, Origin::Source | Origin::Link) => None,
    };
    let translate = || site.translate(program, site.devices, &verdict.options, headers);
    let status = match obstacle {
        // Its kernels have names only once it is built.
        Some(obstacle) if are_required() && !may_do_without("a program", obstacle) => {
            site.failure()
        }
        _ => translate(),
    };
    if let Some(obstacle) = obstacle.filter(|_| status == SUCCESS) {
        may_do_without(&label(program), obstacle);
    }
    (status, verdict.options)
}

fn tell(program: Handle, verdict: &Verdict) {
    verdict.notes.iter().for_each(|note| say("note", &format!("{}: {note}", label(program))));
}

/// What the user may know `program` by.
pub fn label(program: Handle) -> String {
    // SAFETY: the program is alive, and `queried` gives as much room as it says.
    let names = queried_text(|size, out, size_out| unsafe {
        Driver::of(program).clGetProgramInfo(program, PROGRAM_KERNEL_NAMES, size, out, size_out)
    });
    let names = String::from_utf8_lossy(&names);
    match names.split_once(';') {
        _ if names.is_empty() => "a program".into(),
        None => format!("the program of `{names}`"),
        Some((first, _)) => format!("the program of `{first}` and other kernels"),
    }
}
