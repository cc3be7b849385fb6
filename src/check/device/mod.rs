//! Running kernels on devices, with our builtins or with the device's own.

mod cuda;
mod executor;
mod opencl;
mod simulator;

use std::hash::Hasher;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{fmt, fs, iter};

#[doc(hidden)]
pub use executor::{Executor, Loops};
pub use ptx::Estimates;
#[doc(hidden)]
pub use simulator::{Log, Simulator};

use crate::source::Linker;
use crate::toolchain::Scratch;
use crate::{Api, Error, OpenClC, Overload, Result, Scalar, Tier, Toolchain};

/// Whose builtins a program calls.
#[derive(Clone, Copy, Debug)]
pub enum Supplier<'a> {
    /// These of ours are linked in before the device sees the program.
    Oxclc(&'a [Overload]),
    /// Our routines are. Unless the device [`is_gpu`](Device::is_gpu), they run on top of its own,
    /// with `ox_` before their names.
    Routines,
    /// The program is linked already, in the form that the device [takes](Device::takes).
    Linked(&'a [u8]),
    /// The device compiles the source itself.
    Device,
}

#[derive(Clone, Debug)]
enum Backend {
    OpenCl(opencl::Runtime),
    /// None if programs are only prepared.
    Cuda(Option<cuda::Gpu>),
    Simulated(Simulator),
    /// It takes no OpenCL C.
    #[cfg_attr(not(feature = "verify"), expect(dead_code, reason = "only `verify` has these"))]
    Standalone(Arc<dyn Executor>),
}

/// An OpenCL device, an NVIDIA GPU under CUDA, or a [`Simulator`]. It displays as its name and its
/// platform's.
#[derive(Clone, Debug)]
pub struct Device {
    name: String,
    backend: Backend,
    /// What links its programs; found on first use.
    toolchain: OnceLock<Toolchain>,
    /// A folder of programs that are linked already.
    programs: Option<PathBuf>,
    /// The tier in which it gets our builtins as source, if it does.
    source: Option<Tier>,
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Device {
    fn new(name: String, backend: Backend) -> Self {
        Self { name, backend, toolchain: OnceLock::new(), programs: None, source: None }
    }

    /// Every device that takes our builtins: as SPIR, SPIR-V or PTX. A machine may have none.
    pub fn all() -> Result<Vec<Self>> {
        Ok(Self::installed()?.into_iter().filter(|device| device.takes().is_some()).collect())
    }

    /// Those, and the devices that take only source.
    pub fn installed() -> Result<Vec<Self>> {
        Ok(Self::survey().flatten().collect())
    }

    /// The same, with an error for each driver or device that fails to describe itself. CUDA only
    /// starts when its GPUs are reached.
    #[doc(hidden)]
    pub fn survey() -> impl Iterator<Item = Result<Self>> {
        opencl::devices().into_iter().chain(iter::once_with(Self::under_cuda).flatten())
    }

    /// That part of the [`survey`](Self::survey) which is CUDA's.
    #[doc(hidden)]
    pub fn under_cuda() -> Vec<Result<Self>> {
        cuda::devices()
    }

    /// The extension of the linked programs that it takes, if it takes any.
    #[doc(hidden)]
    pub fn takes(&self) -> Option<&'static str> {
        self.opencl()
            .map_or(Some("ptx"), |runtime| runtime.takes_binaries().then(|| runtime.extension()))
    }

    /// The first of [`all`](Self::all) with `name` in its own or its platform's, in any case.
    /// PoCL's also answer to `pocl`, and every device to the empty name. The name `ptx` alone
    /// gives a [`Simulator`].
    pub fn find(name: &str) -> Result<Self> {
        if name.eq_ignore_ascii_case("ptx") {
            return Ok(Simulator::default().device());
        }
        let is_candidate =
            |found: &Result<Self>| !matches!(found, Ok(one) if one.takes().is_none());
        Self::choose(Self::survey().filter(is_candidate), name, " that takes SPIR or SPIR-V")
    }

    /// The same among the devices that have builtins of their own.
    #[doc(hidden)]
    pub fn find_any(name: &str) -> Result<Self> {
        Self::choose(opencl::devices().into_iter(), name, "")
    }

    fn choose(survey: impl Iterator<Item = Result<Self>>, name: &str, kind: &str) -> Result<Self> {
        let wanted = name.to_lowercase();
        let wanted = if wanted == "pocl" { "portable computing language" } else { &wanted };
        let (mut names, mut problems) = (String::new(), Vec::new());
        for found in survey {
            match found {
                Ok(device) if device.name.to_lowercase().contains(wanted) => return Ok(device),
                Ok(device) => names += &format!("\n  {device}"),
                Err(problem) => problems.push(problem.to_string()),
            }
        }
        if !names.is_empty() {
            problems.push(format!("no device matches `{name}`; there are:{names}"));
        } else if problems.is_empty() {
            problems.push(format!("found no OpenCL device{kind}: install PoCL"));
        }
        Err(Error::Device(problems.join("\n")))
    }

    /// A stand-in for any NVIDIA GPU. [`build`](Self::build) leaves each program in the folder
    /// `programs`, and gives [`Error::Prepared`].
    #[doc(hidden)]
    pub fn preparing(programs: PathBuf) -> Self {
        Self::new("any NVIDIA GPU".into(), Backend::Cuda(None)).with_programs(programs)
    }

    /// The same device, which takes its programs from such a folder and so needs no clang.
    #[doc(hidden)]
    pub fn with_programs(self, programs: PathBuf) -> Self {
        Self { programs: Some(programs), ..self }
    }

    /// The same device, which gets our builtins of a tier as OpenCL C, before a program's own.
    /// Unless it [`is_gpu`](Self::is_gpu), its driver compiles that.
    #[doc(hidden)]
    pub fn via_source(self, tier: Tier) -> Self {
        Self { source: Some(tier), ..self }
    }

    /// One that takes another language.
    #[cfg(feature = "verify")]
    pub(crate) fn executing(name: String, executor: impl Executor + 'static) -> Self {
        Self::new(name, Backend::Standalone(Arc::new(executor)))
    }

    /// What builds its loops, if it is of that kind.
    #[doc(hidden)]
    pub fn executor(&self) -> Option<&dyn Executor> {
        match &self.backend {
            Backend::Standalone(executor) => Some(&**executor),
            _ => None,
        }
    }

    /// Whether it gets our builtins as OpenCL C.
    #[doc(hidden)]
    pub fn is_via_source(&self) -> bool {
        self.source.is_some()
    }

    /// What it then gets for `source`.
    pub(crate) fn joined(&self, source: &str) -> Result<Option<String>> {
        let Some(tier) = self.source else { return Ok(None) };
        // As under the layer.
        let is_strict = crate::source::options::in_environment().is_empty();
        let opening = if is_strict { "#define OXCLC_NO_FAST_MATH\n" } else { "" };
        let (_, text) =
            Linker::default().with_tier(tier).linked(source.as_bytes(), "kernel.cl".as_ref())?;
        Ok(Some(format!("{opening}{}", String::from_utf8_lossy(&text))))
    }

    /// Whether subnormal floats are flushed to zero in what it runs for us.
    #[doc(hidden)]
    pub fn flushes(&self) -> bool {
        self.simulator().is_some_and(Simulator::flushes)
            || self.is_via_source() && !self.has_subnormals()
            || self.executor().is_some_and(|executor| executor.flushes(Scalar::Float))
    }

    /// Whether it declares that its own arithmetic keeps subnormal floats.
    #[doc(hidden)]
    pub fn has_subnormals(&self) -> bool {
        self.opencl().is_none_or(|runtime| runtime.has_subnormals)
    }

    fn opencl(&self) -> Option<&opencl::Runtime> {
        match &self.backend {
            Backend::OpenCl(runtime) => Some(runtime),
            _ => None,
        }
    }

    /// What simulates it, unless it is real.
    pub fn simulator(&self) -> Option<&Simulator> {
        match &self.backend {
            Backend::Simulated(simulator) => Some(simulator),
            _ => None,
        }
    }

    /// Whether our library is its whole runtime.
    #[doc(hidden)]
    pub fn is_gpu(&self) -> bool {
        matches!(self.backend, Backend::Cuda(_) | Backend::Simulated(_))
    }

    /// Whether it is a GPU that serves only one process at a time.
    #[doc(hidden)]
    pub fn is_exclusive(&self) -> bool {
        matches!(&self.backend, Backend::Cuda(Some(gpu)) if gpu.is_exclusive)
    }

    /// What its OpenCL platform, or CUDA's driver, says of its version.
    #[doc(hidden)]
    pub fn platform_version(&self) -> &str {
        match &self.backend {
            Backend::OpenCl(runtime) => &runtime.platform_version,
            Backend::Cuda(Some(gpu)) => &gpu.driver_version,
            _ => "",
        }
    }

    /// Whether it lists this OpenCL extension.
    #[doc(hidden)]
    pub fn has(&self, extension: &str) -> bool {
        self.opencl().is_some_and(|runtime| runtime.has(extension))
    }

    /// Whether it computes with `scalar`, in our builtins or in its `own`.
    #[doc(hidden)]
    pub fn computes(&self, scalar: Scalar, own: bool) -> bool {
        let Some(runtime) = self.opencl() else {
            return self.executor().is_none_or(|executor| executor.computes(scalar));
        };
        let own = own || self.is_via_source();
        match scalar {
            // SPIR is LLVM's own IR, whose half runs whether the device advertises it or not.
            Scalar::Half => runtime.has("cl_khr_fp16") || !own && !runtime.takes_spirv,
            Scalar::Double => runtime.has("cl_khr_fp64"),
            _ => true,
        }
    }

    /// What keeps it from running `overload`, ours or its `own`.
    #[doc(hidden)]
    pub fn lacks(&self, overload: &Overload, own: bool) -> Option<&'static str> {
        const MEDIA: &str = "cl_amd_media_ops2";
        let lacking = |&format: &_| !self.computes(format, own) && overload.computes_with(format);
        let is_printed = || OpenClC::builtins().any(|one| one.name == overload.builtin.name);
        if let Some(name) = self.executor().and_then(|executor| executor.file().lacks(overload)) {
            return Some(name);
        }
        match () {
            () if self.is_via_source() && !is_printed() => Some(overload.builtin.name),
            () if own && overload.builtin.name.starts_with("amd_") && !self.has(MEDIA) => {
                Some(MEDIA)
            }
            () => [Scalar::Half, Scalar::Double].into_iter().find(lacking).map(Scalar::name),
        }
    }

    /// Builds `source`. To be linked with our builtins, it is compiled as OpenCL C 2.0.
    pub fn build(&self, source: &str, supplier: Supplier) -> Result<Program> {
        let joined =
            if matches!(supplier, Supplier::Oxclc(_)) { self.joined(source)? } else { None };
        let source = joined.as_deref().unwrap_or(source);
        let binary = || match supplier {
            Supplier::Oxclc(_) if joined.is_some() && !self.is_gpu() => Ok(None),
            // Our library stands in for the driver's, from which the source takes its conversions.
            Supplier::Oxclc(_) if joined.is_some() => {
                self.link(source, &Overload::all(), Api::OpenCl).map(Some)
            }
            Supplier::Oxclc(overloads) => self.link(source, overloads, Api::OpenCl).map(Some),
            Supplier::Routines if self.is_gpu() => self.link(source, &[], Api::OpenCl).map(Some),
            Supplier::Routines => self.link(source, &[], Api::Hosted).map(Some),
            Supplier::Linked(program) => Ok(Some(program.to_vec())),
            Supplier::Device => Ok(None),
        };
        Ok(Program(match (&self.backend, binary()?) {
            (Backend::OpenCl(runtime), binary) => {
                Built::OpenCl(runtime.build(&self.name, source, binary)?)
            }
            (Backend::Cuda(Some(gpu)), Some(ptx)) => Built::Cuda(gpu.load(&self.name, &ptx)?),
            (Backend::Cuda(_), Some(_)) => return Err(Error::Prepared),
            (Backend::Simulated(simulator), Some(ptx)) => Built::Simulated(simulator.load(&ptx)?),
            (Backend::Standalone(_), _) => {
                return Err(Error::Device(format!("{self} takes no OpenCL C")));
            }
            (_, None) => return Err(Error::Device(format!("{self} has no builtins of its own"))),
        }))
    }

    /// What links its programs.
    pub(crate) fn toolchain(&self) -> Result<&Toolchain> {
        let make = || self.opencl().map_or_else(cuda::toolchain, opencl::Runtime::toolchain);
        kept(&self.toolchain, make)
    }

    fn link(&self, source: &str, overloads: &[Overload], api: Api) -> Result<Vec<u8>> {
        let extension = self.opencl().map_or("ptx", opencl::Runtime::extension);
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(source.as_bytes());
        // The tiers share a source, and differ in their bounds.
        overloads.iter().for_each(|overload| hasher.write_u8(overload.builtin.bound as u8));
        let (scratch, file) = (Scratch::new()?, format!("{:016x}.{extension}", hasher.finish()));
        let linked =
            self.programs.as_ref().map_or(scratch.path(&file), |folder| folder.join(&file));

        if self.programs.is_none() || matches!(self.backend, Backend::Cuda(None)) {
            let doubles = self.computes(Scalar::Double, false);
            let toolchain = self.toolchain()?.clone().with_doubles(doubles);
            let (kernel, options) = (scratch.write("kernel.cl", source)?, ["-cl-std=CL2.0".into()]);
            match self.simulator() {
                Some(simulator) => simulator.link(toolchain, &kernel, overloads, &options, &linked),
                None => toolchain.with_api(api)?.link(&kernel, overloads, &options, &linked),
            }?;
        }
        fs::read(&linked).map_err(Error::file(&linked))
    }
}

fn kept<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get().map_or_else(|| make().map(|made| cell.get_or_init(|| made)), Ok)
}

/// How many work-items run a kernel, along each axis.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    /// The number of work-groups.
    pub groups: [usize; 3],
    /// The size of each.
    pub size: [usize; 3],
}

impl Work {
    /// So many `items` along one axis, in groups of `size`.
    pub fn line(items: usize, size: usize) -> Self {
        Self { groups: [items / size, 1, 1], size: [size, 1, 1] }
    }
}

enum Built {
    OpenCl(opencl::Program),
    Cuda(cuda::Program),
    Simulated(simulator::Program),
}

/// A program that is ready to run.
pub struct Program(Built);

impl Program {
    /// Runs `kernel`, whose parameters are pointers to `inputs` and then to `outputs`, and gives
    /// the time that it took without the transfers. It also sees what `outputs` held.
    ///
    /// # Safety
    ///
    /// The kernel must stay within the buffers: a CPU device runs it inside this process.
    pub unsafe fn run(
        &self,
        kernel: &str,
        inputs: &[&[u8]],
        outputs: &mut [&mut [u8]],
        work: Work,
    ) -> Result<Duration> {
        // SAFETY: the caller vouches for the kernel.
        match &self.0 {
            Built::OpenCl(program) => unsafe { program.run(kernel, inputs, outputs, work) },
            Built::Cuda(program) => unsafe { program.run(kernel, inputs, outputs, work) },
            Built::Simulated(program) => program.run(kernel, inputs, outputs, work),
        }
    }
}
