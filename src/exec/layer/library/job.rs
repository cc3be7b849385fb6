//! Carrying out the orders of `oxclc` on a driver.

use std::ptr::null_mut;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use super::api::*;
use super::drivers::Driver;
use super::programs::Build;
use super::wire::{Answer, Bytes, Device, Header, Job, Order, Runtime, Source, Verdict};
use super::{binaries, helper};

/// Where programs are built. Its handles are alive while it is.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub driver: &'static Driver,
    pub context: Handle,
    pub devices: &'a [Handle],
    /// Whether they are built, or only compiled.
    pub is_whole: bool,
    /// The builds for other devices that a program must have too.
    pub earlier: &'a [Build],
}

/// A program of our own, and how its build has ended.
pub struct Attempt {
    pub handle: Handle,
    pub status: i32,
    /// Its log, if it comes from the cache.
    pub log: Option<Arc<[u8]>>,
}

impl Attempt {
    /// Its handle, which the caller must release.
    pub fn keep(mut self) -> Handle {
        std::mem::take(&mut self.handle)
    }
}

impl Drop for Attempt {
    fn drop(&mut self) {
        if self.handle != NULL {
            // SAFETY: we have made it.
            unsafe { Driver::of(self.handle).clReleaseProgram(self.handle) };
        }
    }
}

impl Site<'_> {
    /// The status of a text that does not build or compile.
    pub fn failure(&self) -> i32 {
        if self.is_whole { BUILD_FAILURE } else { COMPILE_FAILURE }
    }

    /// Has `unit` built with our builtins, but for the overloads `foreign`.
    pub fn give_builtins(&self, unit: &Source, foreign: &[String]) -> (Verdict, Option<Attempt>) {
        let job = |driver| Job::Source {
            driver,
            unit: unit.clone(),
            is_whole: self.is_whole,
            foreign: foreign.into(),
        };
        let (verdict, attempt) = self.run(job, &unit.options, &unit.headers);
        let attempt =
            attempt.filter(|attempt| attempt.status == SUCCESS && verdict.obstacle.is_empty());
        (verdict, attempt)
    }

    /// Makes the driver ready to build or `link` what has no source.
    pub fn prepare(&self, options: &[u8], link: bool) -> Verdict {
        self.run(|driver| Job::Other { driver, options: options.into(), link }, options, &[]).0
    }

    fn run(
        &self,
        job: impl FnOnce(Runtime) -> Job,
        options: &[u8],
        headers: &[Header],
    ) -> (Verdict, Option<Attempt>) {
        let mut last = None;
        let verdict = helper::run(&job(self.runtime()), options, |order| match order {
            Order::Ask { text, options } => {
                let site = Site { is_whole: !self.driver.can_compile(), earlier: &[], ..*self };
                site.judge(&site.build(&text, &options, headers))
            }
            Order::Build { text, options } => {
                self.judge(last.insert(self.build(&text, &options, headers)))
            }
            Order::Load { binary, log, options } => {
                self.judge(last.insert(self.load(&binary, &options, log)))
            }
            Order::Save => last.as_ref().and_then(|last| self.save(last)).unwrap_or(Answer::Failed),
            Order::Overlay { library, lock, proof, options } => {
                self.overlay(&library, &lock, &proof, &options)
            }
            Order::End { .. } => Answer::Unclear,
        });
        self.driver.lacks_overlay.fetch_or(verdict.lacks_overlay, Relaxed);
        (verdict, last)
    }

    /// A new program of `text`.
    pub fn build(&self, text: &[u8], options: &[u8], headers: &[Header]) -> Attempt {
        let mut attempt = self.create(text);
        let programs = Vec::from_iter(headers.iter().map(|header| self.create(&header.text)));
        let handles = Vec::from_iter(programs.iter().map(|program| program.handle));
        let names = Vec::from_iter(headers.iter().map(|header| terminated(&header.name)));
        let names = Vec::from_iter(names.iter().map(|name| name.as_ptr().cast()));
        let earlier = self.earlier.iter().map(|build| (&build.devices[..], &build.options[..]));
        for (devices, options) in earlier.chain([(self.devices, options)]) {
            if attempt.status == SUCCESS {
                attempt.status =
                    self.translate(attempt.handle, devices, options, (&handles, &names));
            }
        }
        attempt
    }

    /// Builds or compiles `program` itself.
    pub fn translate(
        &self,
        program: Handle,
        devices: &[Handle],
        options: &[u8],
        (headers, names): (&[Handle], &[Text]),
    ) -> i32 {
        let ((count, devices), (header_count, headers)) = (parts(devices), parts(headers));
        let options = terminated(options);
        let (options, names) = (options.as_ptr().cast(), parts(names).1);
        // SAFETY: each list has its count, and the driver checks the handles.
        unsafe {
            match self.is_whole {
                true => {
                    self.driver.clBuildProgram(program, count, devices, options, None, null_mut())
                }
                false => self.driver.clCompileProgram(
                    program,
                    count,
                    devices,
                    options,
                    header_count,
                    headers,
                    names,
                    None,
                    null_mut(),
                ),
            }
        }
    }

    fn create(&self, text: &[u8]) -> Attempt {
        let (terminated, mut status) = (terminated(text), SUCCESS);
        // SAFETY: there is one string, which has its length and a final zero.
        let handle = unsafe {
            self.driver.clCreateProgramWithSource(
                self.context,
                1,
                &terminated.as_ptr().cast(),
                &text.len(),
                &mut status,
            )
        };
        Attempt { handle, status, log: None }
    }

    fn load(&self, binary: &[u8], options: &[u8], log: Bytes) -> Attempt {
        let mut status = SUCCESS;
        // SAFETY: a job has a device, and there is one binary of its length.
        let handle = unsafe {
            self.driver.clCreateProgramWithBinary(
                self.context,
                1,
                self.devices.as_ptr(),
                &binary.len(),
                &binary.as_ptr(),
                null_mut(),
                &mut status,
            )
        };
        if status == SUCCESS {
            status = self.translate(handle, self.devices, options, (&[], &[]));
        }
        Attempt { handle, status, log: Some(log.into()) }
    }

    fn save(&self, attempt: &Attempt) -> Option<Answer> {
        // SAFETY: the program is built.
        let [binary] = <[_; 1]>::try_from(unsafe { binaries::of(attempt.handle) }.ok()?).ok()?;
        let log = queried_text(self.build_query(attempt.handle, self.devices[0], BUILD_LOG));
        Some(Answer::Saved { binary, log })
    }

    fn overlay(&self, library: &[u8], lock: &[u8], proof: &[u8], options: &[u8]) -> Answer {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.driver.is_overlaid.load(Relaxed) {
            helper::hold(lock);
            let site = Site { is_whole: true, earlier: &[], ..*self };
            if self.driver.rename(library).is_none()
                || site.build(proof, options, &[]).status != SUCCESS
            {
                return Answer::Failed;
            }
            self.driver.is_overlaid.store(true, Relaxed);
        }
        Answer::Done
    }

    fn judge(&self, attempt: &Attempt) -> Answer {
        let has_built = |&device: &Handle| {
            queried::<i32>(self.build_query(attempt.handle, device, BUILD_STATUS))
                .is_ok_and(|status| status == [SUCCESS])
        };
        match attempt.status {
            SUCCESS => Answer::Done,
            BUILD_FAILURE | COMPILE_FAILURE
                if self.devices.len() == 1 || !self.devices.iter().any(has_built) =>
            {
                Answer::Failed
            }
            _ => Answer::Unclear,
        }
    }

    fn build_query(
        &self,
        program: Handle,
        device: Handle,
        name: u32,
    ) -> impl Fn(usize, Out, *mut usize) -> i32 {
        // SAFETY: `queried` gives as much room as it says.
        move |size, out, size_out| unsafe {
            self.driver.clGetProgramBuildInfo(program, device, name, size, out, size_out)
        }
    }

    fn runtime(&self) -> Runtime {
        const CPU: u64 = 2;
        const SUBNORMALS: u64 = 1;
        const CORRECTLY_ROUNDED_DIVIDE_SQRT: u64 = 1 << 7;
        let driver = self.driver;
        // SAFETY: `queried` gives as much room as it says.
        let query = |device, name| {
            move |size, out, size_out| unsafe {
                driver.clGetDeviceInfo(device, name, size, out, size_out)
            }
        };
        let string = |text: Bytes| String::from_utf8_lossy(&text).into_owned();
        let describe = |&device: &Handle| {
            let floats: u64 = queried_one(query(device, DEVICE_SINGLE_FP_CONFIG));
            let [name, vendor, driver_version] = [DEVICE_NAME, DEVICE_VENDOR, DRIVER_VERSION]
                .map(|name| string(queried_text(query(device, name))));
            Device {
                name,
                vendor,
                driver_version,
                is_cpu: queried_one::<u64>(query(device, DEVICE_TYPE)) & CPU != 0,
                has_subnormals: floats & SUBNORMALS != 0,
                can_round: floats & CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
            }
        };
        let platform = queried_one(query(self.devices[0], DEVICE_PLATFORM));
        // SAFETY: likewise.
        let platform = queried_text(|size, out, size_out| unsafe {
            driver.clGetPlatformInfo(platform, PLATFORM_NAME, size, out, size_out)
        });
        Runtime {
            platform: string(platform),
            library: driver.library(),
            is_overlaid: driver.is_overlaid.load(Relaxed),
            lacks_overlay: driver.lacks_overlay.load(Relaxed),
            devices: self.devices.iter().map(describe).collect(),
            has_other_devices: driver
                .devices_of(self.context)
                .map_or(true, |all| all.len() > self.devices.len()),
        }
    }
}
