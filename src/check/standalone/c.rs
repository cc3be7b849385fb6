//! The header for C, in plain loops that the host's compiler builds.

use std::ffi::{OsString, c_void};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use libloading::Library;

use super::{INPUTS, call, pointers};
use crate::check::device::{Device, Executor, Loops};
use crate::toolchain::{Scratch, run};
use crate::{Error, Language, Overload, Result, Standalone};

/// This machine's processor, with a compiler for C.
#[derive(Clone, Debug)]
pub struct Host {
    file: Standalone,
    compiler: PathBuf,
    options: Vec<OsString>,
}

impl Host {
    /// That of a `compiler` that takes the `file`. Without `options`, it optimizes for this processor.
    pub fn new(file: Standalone, compiler: PathBuf, mut options: Vec<OsString>) -> Self {
        if options.is_empty() {
            let native =
                if cfg!(target_arch = "x86_64") { "-march=native" } else { "-mcpu=native" };
            options = vec!["-O3".into(), native.into()];
        }
        Self { file, compiler, options }
    }

    /// The device, under the name of its command.
    pub fn device(self) -> Device {
        let options = self.options.iter().map(|option| format!(" {}", option.to_string_lossy()));
        let name = format!("`{}{}`", self.compiler.display(), String::from_iter(options));
        Device::executing(name, self)
    }

    /// A function `loopN` for each of `overloads`. It needs the header.
    pub fn loops(overloads: &[Overload]) -> String {
        let function = |(form, overload): (usize, &Overload)| {
            format!(
                "#ifdef __cplusplus\nextern \"C\"\n#endif\nvoid loop{form}({}, __SIZE_TYPE__ count) {{\n  \
                 for (__SIZE_TYPE__ i = 0; i < count; i++) {}\n}}\n",
                pointers(Standalone::new(Language::C), overload, "__attribute__((unused))"),
                call(overload, &Standalone::symbol(overload), "&out1[i]")
            )
        };
        overloads.iter().enumerate().map(function).collect()
    }
}

impl Executor for Host {
    fn file(&self) -> Standalone {
        self.file
    }

    fn build(&self, overloads: &[Overload]) -> Result<Box<dyn Loops>> {
        let scratch = Scratch::new()?;
        scratch.write("builtins.h", &self.file.print(overloads, &[]))?;
        let source = format!("#include \"builtins.h\"\n{}", Self::loops(overloads));
        let source = scratch.write("loops.c", &source)?;
        let [object, shared] = ["loops.o", "loops.so"].map(|name| scratch.path(name));
        let mut compile = Command::new(&self.compiler);
        run(compile.args(&self.options).args(["-fPIC", "-c", "-o"]).args([&object, &source]))?;
        // Linked with fast-math, it would make this whole process flush.
        run(Command::new(&self.compiler).args(["-shared", "-o"]).args([&shared, &object]))?;
        // SAFETY: it has no initializers.
        Ok(Box::new(Loaded(unsafe { Library::new(&shared) }.map_err(unloadable)?)))
    }
}

fn unloadable(error: libloading::Error) -> Error {
    let cause = std::error::Error::source(&error).map(ToString::to_string);
    Error::Device(format!(
        "the compiled loops cannot be loaded: {}",
        cause.unwrap_or(error.to_string())
    ))
}

struct Loaded(Library);

impl Loops for Loaded {
    unsafe fn run(
        &self,
        (form, count): (usize, usize),
        inputs: [&[u8]; INPUTS],
        outputs: [&mut [u8]; 2],
    ) -> Result<Duration> {
        type In = *const c_void;
        type Loop = unsafe extern "C" fn(In, In, In, In, *mut c_void, *mut c_void, usize);
        let [a, b, c, d] = inputs.map(|bytes| bytes.as_ptr().cast());
        let [first, second] = outputs.map(|bytes| bytes.as_mut_ptr().cast());
        // SAFETY: this is the type that `loops` gives it, and the caller vouches for the arrays.
        unsafe {
            let function = self.0.get::<Loop>(format!("loop{form}")).map_err(unloadable)?;
            let start = Instant::now();
            function(a, b, c, d, first, second, count);
            Ok(start.elapsed())
        }
    }
}
