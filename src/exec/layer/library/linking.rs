//! Linking, where a function that one unit defines must be the others' too.

use std::collections::BTreeSet;
use std::ptr::null_mut;
use std::sync::Arc;

use super::api::*;
use super::building::{Call, NO_OVERLAY, label, lacks_overlay};
use super::drivers::Driver;
use super::helper::{may_do_without, say};
use super::job::{Attempt, Site};
use super::programs::{self, Build, Origin, Program, Unit};
use super::wire::{Source, name_in};

pub unsafe extern "system" fn clLinkProgram(
    context: Handle,
    count: u32,
    devices: *const Handle,
    options: Text,
    input_count: u32,
    inputs: *const Handle,
    notify: Notify,
    data: Out,
    status: *mut i32,
) -> Handle {
    // SAFETY: the arguments are the caller's.
    unsafe {
        let (driver, call) = (Driver::of(context), Call { count, devices, options, notify, data });
        let all = driver.devices_of(context);
        let Some(chosen) = call.devices(all).filter(|_| !list(inputs, input_count).is_empty())
        else {
            return driver.clLinkProgram(
                context,
                count,
                devices,
                options,
                input_count,
                inputs,
                notify,
                data,
                status,
            );
        };
        let site = Site { driver, context, devices: &chosen, is_whole: false, earlier: &[] };
        let (program, outcome) = call.link(&site, list(inputs, input_count));
        give(status, outcome);
        notify.filter(|_| program != NULL).inspect(|notify| notify(program, data));
        program
    }
}

impl Call {
    unsafe fn link(&self, site: &Site, inputs: &[Handle]) -> (Handle, i32) {
        // SAFETY: the options are the caller's.
        let given = unsafe { bytes(self.options) };
        let verdict = site.prepare(&given, true);
        let units =
            inputs.iter().map(|&input| Program::with(input, |known| known.units.clone()).flatten());
        let units = Option::<Vec<_>>::from_iter(units).map(|units| units.concat());
        let again = match agree(site, units.as_deref().unwrap_or_default()) {
            Ok(again) => again,
            Err(reason) => {
                say("error", &format!("a program cannot be linked: {reason}"));
                return (NULL, LINK_FAILURE);
            }
        };
        let handles =
            |attempts: &[Attempt]| Vec::from_iter(attempts.iter().map(|attempt| attempt.handle));
        let options = terminated(&verdict.options);
        let link = |inputs: Vec<Handle>| {
            let ((count, inputs), mut status) = (parts(&inputs), SUCCESS);
            // SAFETY: the devices are the caller's, and the inputs its own or ours.
            let handle = unsafe {
                site.driver.clLinkProgram(
                    site.context,
                    self.count,
                    self.devices,
                    options.as_ptr().cast(),
                    count,
                    inputs,
                    None,
                    null_mut(),
                    &mut status,
                )
            };
            Attempt { handle, status, log: None }
        };
        let mut linked = link(match again.is_empty() {
            true => inputs.iter().map(|&input| programs::built(input)).collect(),
            false => handles(&again),
        });
        let mut obstacle = match &units {
            Some(units) => lacks_overlay(site, units).then_some(NO_OVERLAY),
            None => Some("one of its units has other builtins"),
        };
        let plain = units
            .as_deref()
            .filter(|_| linked.status == LINK_FAILURE)
            .and_then(|units| without_ours(site, units));
        if let Some(plain) =
            plain.map(|plain| link(handles(&plain))).filter(|plain| plain.status == SUCCESS)
        {
            (linked, obstacle) = (plain, Some("it does not link with our builtins"));
        }
        let status = linked.status;
        if status == SUCCESS
            && obstacle.is_some_and(|obstacle| !may_do_without(&label(linked.handle), obstacle))
        {
            return (NULL, LINK_FAILURE);
        }
        let program = Program::add(
            linked.keep(),
            Origin::Link,
            units.filter(|_| obstacle.is_none()).map(Arc::from),
        );
        let build = Build { devices: site.devices.into(), given, options: verdict.options };
        Program::with(program, |known| known.builds.push(build));
        (program, status)
    }
}

/// If one of `units` defines an overload of a builtin for which another may call ours: all of them,
/// compiled again to call that one. Otherwise none.
fn agree(site: &Site, units: &[Unit]) -> Result<Vec<Attempt>, String> {
    let exported = Vec::from_iter(BTreeSet::from_iter(
        units.iter().flat_map(|unit| unit.contents.exported.clone()),
    ));
    let is_passed_over = |prototype: &&String| {
        let calls_ours = |unit: &Unit| {
            !unit.contents.exported.contains(prototype)
                && unit.contents.replaced.iter().any(|name| name == name_in(prototype))
        };
        units.iter().any(calls_ours)
    };
    let Some(own) = exported.iter().find(is_passed_over) else { return Ok(Vec::new()) };
    let again = |unit: &Unit| {
        let source = unit
            .source
            .as_ref()
            .ok_or(format!("it defines `{own}` itself, so none of its units may be a binary"))?;
        let (verdict, attempt) = site.give_builtins(source, &exported);
        attempt.ok_or(verdict.obstacle)
    };
    units.iter().map(again).collect()
}

/// `units`, compiled as the host has given them, if they can be and any has our source.
fn without_ours(site: &Site, units: &[Unit]) -> Option<Vec<Attempt>> {
    units.iter().find(|unit| !unit.contents.replaced.is_empty())?;
    let plain = |source: &Source| site.build(&source.text, &source.options, &source.headers);
    units.iter().map(|unit| unit.source.as_ref().map(plain)).collect()
}
