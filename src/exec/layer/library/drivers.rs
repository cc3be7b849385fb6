//! Putting our functions into each driver's table, and calling those that were there.

use std::ffi::{CString, c_void};
use std::sync::atomic::AtomicBool;
use std::sync::{PoisonError, RwLock};
use std::{fs, mem, ptr};

use super::api::{
    self, GetPlatforms, Handle, Notify, Out, PLATFORM_VERSION, SUCCESS, Text, entry, queried_text,
};
use super::{binaries, building, dlopen, helper, linking, programs, queries};

/// What a driver has in place of `clGetPlatformIDs` if a loader may keep a table for it.
const LOADER_KEEPS_TABLE: usize =
    if usize::BITS == 64 { 0x4f50_454e_434c_3331_u64 as usize } else { 0x434c_3331 };

static DRIVERS: RwLock<Vec<&'static Driver>> = RwLock::new(Vec::new());

pub struct Driver {
    /// The entries of its table that we know, as they were. One that it lacks is zero.
    originals: [usize; entry::COUNT],
    /// Whether it has been given the overlay.
    pub is_overlaid: AtomicBool,
    /// Whether that has failed.
    pub lacks_overlay: AtomicBool,
}

/// Declares the functions that we call, each with the version of OpenCL that brought it, and with the
/// module whose function of that name takes its place.
macro_rules! functions {
    ($($since:literal $name:ident($($parameter:ident: $ty:ty),*) -> $result:ty $(, in $module:ident)?;)*) => {
        impl Driver {$(
            #[allow(clippy::too_many_arguments, reason = "they are OpenCL's")]
            pub unsafe fn $name(&self, $($parameter: $ty),*) -> $result {
                type Function = unsafe extern "system" fn($($ty),*) -> $result;
                // SAFETY: that is the entry's type, and the caller vouches for the arguments.
                unsafe {
                    let function = mem::transmute::<usize, Option<Function>>(self.originals[entry::$name]);
                    function.expect("the driver has each function that leads here")($($parameter),*)
                }
            }
        )*}

        /// The version, the place and our function, if there is one, of each.
        fn entries() -> Vec<(&'static str, usize, Option<usize>)> {
            vec![$({
                let ours: Option<unsafe extern "system" fn($($ty),*) -> $result> = None;
                ($since, entry::$name, ours$(.or(Some($module::$name)))?.map(|ours| ours as usize))
            }),*]
        }
    };
}

functions! {
    "1.0" clGetPlatformInfo(platform: Handle, name: u32, size: usize, out: Out, size_out: *mut usize) -> i32;
    "1.0" clGetContextInfo(context: Handle, name: u32, size: usize, out: Out, size_out: *mut usize) -> i32;
    "1.0" clGetDeviceInfo(device: Handle, name: u32, size: usize, out: Out, size_out: *mut usize) -> i32, in queries;
    "1.0" clGetProgramInfo(program: Handle, name: u32, size: usize, out: Out, size_out: *mut usize) -> i32, in queries;
    "1.0" clGetProgramBuildInfo(program: Handle, device: Handle, name: u32, size: usize, out: Out, size_out: *mut usize) -> i32, in queries;
    "1.0" clGetKernelInfo(kernel: Handle, name: u32, size: usize, out: Out, size_out: *mut usize) -> i32, in queries;
    "1.2" clGetKernelArgInfo(kernel: Handle, index: u32, name: u32, size: usize, out: Out, size_out: *mut usize) -> i32, in queries;
    "1.0" clCreateProgramWithSource(context: Handle, count: u32, strings: *const Text, lengths: *const usize, status: *mut i32) -> Handle, in programs;
    "2.1" clCreateProgramWithIL(context: Handle, il: Text, length: usize, status: *mut i32) -> Handle, in programs;
    "1.0" clCreateProgramWithBinary(context: Handle, count: u32, devices: *const Handle, lengths: *const usize, binaries: *const *const u8, statuses: *mut i32, status: *mut i32) -> Handle, in binaries;
    "1.0" clRetainProgram(program: Handle) -> i32, in programs;
    "1.0" clReleaseProgram(program: Handle) -> i32, in programs;
    "1.0" clCreateKernel(program: Handle, name: Text, status: *mut i32) -> Handle, in programs;
    "1.0" clCreateKernelsInProgram(program: Handle, count: u32, kernels: *mut Handle, count_out: *mut u32) -> i32, in programs;
    "1.0" clReleaseKernel(kernel: Handle) -> i32, in programs;
    "1.0" clBuildProgram(program: Handle, count: u32, devices: *const Handle, options: Text, notify: Notify, data: Out) -> i32, in building;
    "1.2" clCompileProgram(program: Handle, count: u32, devices: *const Handle, options: Text, header_count: u32, headers: *const Handle, names: *const Text, notify: Notify, data: Out) -> i32, in building;
    "1.2" clLinkProgram(context: Handle, count: u32, devices: *const Handle, options: Text, input_count: u32, inputs: *const Handle, notify: Notify, data: Out, status: *mut i32) -> Handle, in linking;
}

/// `Dl_info`.
#[repr(C)]
struct Origin {
    file: Text,
    others: [usize; 3],
}

/// The start of `struct link_map`.
#[repr(C)]
struct LinkMap {
    address: usize,
    name: Text,
}

unsafe extern "C" {
    fn dladdr(address: usize, origin: *mut Origin) -> i32;
    fn dlinfo(library: *mut c_void, request: i32, out: *mut *mut LinkMap) -> i32;
    fn strdup(text: Text) -> Text;
    fn mprotect(start: usize, length: usize, protection: i32) -> i32;
}

impl Driver {
    /// That of an object for which one of our functions has been called.
    pub unsafe fn of(object: Handle) -> &'static Self {
        // SAFETY: the loader has just called through this table.
        let mark = unsafe { *table(object, 0).add(entry::clGetPlatformInfo) };
        Self::find(&DRIVERS.read().unwrap_or_else(PoisonError::into_inner), mark)
            .expect("only a driver that we have taken over calls us")
    }

    /// An entry that we leave alone tells the drivers apart.
    fn find(drivers: &[&'static Self], mark: usize) -> Option<&'static Self> {
        drivers.iter().copied().find(|driver| driver.originals[entry::clGetPlatformInfo] == mark)
    }

    pub fn devices_of(&self, context: Handle) -> Result<Vec<Handle>, i32> {
        // SAFETY: the driver checks the context, and `queried` gives as much room as it says.
        api::queried(|size, out, size_out| unsafe {
            self.clGetContextInfo(context, api::CONTEXT_DEVICES, size, out, size_out)
        })
    }

    pub fn can_compile(&self) -> bool {
        self.originals[entry::clCompileProgram] != 0
    }

    /// The name under which its shared library has been loaded.
    pub fn library(&self) -> Vec<u8> {
        let mut origin = Origin { file: ptr::null(), others: [0; 3] };
        // SAFETY: there is room for the answer, whose name is null or a string.
        unsafe {
            dladdr(self.originals[entry::clBuildProgram], &mut origin);
            api::bytes(origin.file)
        }
    }

    /// Changes that name. PoCL finds its builtins from there, when it first builds a program.
    pub fn rename(&self, library: &[u8]) -> Option<()> {
        const LAZY_AND_NOLOAD: i32 = 1 | 4;
        const LINK_MAP: i32 = 2;
        let (old, new) = (CString::new(self.library()).ok()?, CString::new(library).ok()?);
        let mut map = ptr::null_mut();
        // SAFETY: the library is loaded, and stays so. The dynamic linker owns the new name, and
        // the old one stays for whoever reads it.
        unsafe {
            let library = dlopen(old.as_ptr(), LAZY_AND_NOLOAD);
            (!library.is_null() && dlinfo(library, LINK_MAP, &mut map) == 0)
                .then(|| (*map).name = strdup(new.as_ptr()))
        }
    }
}

/// The driver's table of `object`, or as the second `word` the loader's.
unsafe fn table(object: Handle, word: usize) -> *mut usize {
    // SAFETY: every object starts so.
    unsafe { *(object.0 as *const *mut usize).add(word) }
}

/// Takes over the platforms that `get` lists.
pub unsafe fn take_over(get: Option<GetPlatforms>) {
    let (Some(get), mut count) = (get, 0) else { return };
    // SAFETY: there is room for the count, and then for so many platforms.
    unsafe {
        get(0, ptr::null_mut(), &mut count);
        let mut platforms = vec![api::NULL; count as usize];
        if count == 0 || get(count, platforms.as_mut_ptr(), ptr::null_mut()) != SUCCESS {
            return;
        }
        helper::start();
        for platform in platforms {
            if take_over_one(platform).is_none() {
                helper::refuse_platform();
            }
        }
    }
}

unsafe fn take_over_one(platform: Handle) -> Option<()> {
    let mut drivers = DRIVERS.write().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: a table has the entries of its platform's version. The tag promises a second word.
    unsafe {
        let own = table(platform, 0);
        let mark = *own.add(entry::clGetPlatformInfo);
        let driver = Driver::find(&drivers, mark).unwrap_or_else(|| {
            let (is_overlaid, lacks_overlay) = Default::default();
            let mut driver = Driver { originals: [0; entry::COUNT], is_overlaid, lacks_overlay };
            driver.originals[entry::clGetPlatformInfo] = mark;
            let version = queried_text(|size, out, size_out| {
                driver.clGetPlatformInfo(platform, PLATFORM_VERSION, size, out, size_out)
            });
            let version = version.strip_prefix(b"OpenCL ").unwrap_or(b"1.0");
            for (_, place, _) in
                entries().into_iter().filter(|(since, ..)| since.as_bytes() <= version)
            {
                driver.originals[place] = *own.add(place);
            }
            drivers.push(Box::leak(Box::new(driver)));
            drivers[drivers.len() - 1]
        });
        let loaders =
            (*own.add(entry::clGetPlatformIDs) == LOADER_KEEPS_TABLE).then(|| table(platform, 1));
        let mut tables = [own].into_iter().chain(loaders.filter(|table| !table.is_null()));
        tables.try_for_each(|table| patch(driver, table))
    }
}

/// Puts our functions into `table`, if that is laid out as the `driver`'s.
unsafe fn patch(driver: &Driver, table: *mut usize) -> Option<()> {
    let hooks = entries().into_iter().filter_map(|(_, place, ours)| Some((place, ours?)));
    let hooks = Vec::from_iter(hooks.filter(|&(place, _)| driver.originals[place] != 0));
    let maps = fs::read_to_string("/proc/self/maps").ok()?;
    // SAFETY: each place is within the table, which holds the driver's function there or ours.
    unsafe {
        let is_known = |&(place, ours): &(usize, usize)| {
            [driver.originals[place], ours].contains(&*table.add(place))
        };
        hooks.iter().all(is_known).then_some(())?;
        hooks.into_iter().try_for_each(|(place, ours)| write(table.add(place), ours, &maps))
    }
}

/// Writes `value` to a place that the `maps` of this process may show as read-only.
unsafe fn write(place: *mut usize, value: usize, maps: &str) -> Option<()> {
    const READ: i32 = 1;
    const WRITE: i32 = 2;
    const EXECUTE: i32 = 4;
    let (start, end, rights) = maps.lines().find_map(|line| {
        let (start, rest) = line.split_once('-')?;
        let (end, rights) = rest.split_once(' ')?;
        let [start, end] = [start, end].map(|hex| usize::from_str_radix(hex, 16).unwrap_or(0));
        (start..end).contains(&(place as usize)).then_some((start, end, rights.as_bytes()))
    })?;
    let protection = READ | if rights[2] == b'x' { EXECUTE } else { 0 };
    // SAFETY: the range is a whole mapping, which only gains a right for a moment.
    unsafe {
        let protect = |protection| {
            (rights[1] == b'w' || mprotect(start, end - start, protection) == 0).then_some(())
        };
        protect(protection | WRITE)?;
        place.write_volatile(value);
        protect(protection)
    }
}
