//! The timed loops: generated, linked with a library of builtins and loaded as a shared object.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use libloading::{Library, Symbol};
use oxclc::harness::{Column, PRELUDE};
use oxclc::{AddressSpace, Builtin, Overload, Scalar, Type};

use crate::peers::Supplier;
use crate::process::succeed;
use crate::{Outcome, mkl};

/// The size of an array. All of a loop's fit the L1 cache.
pub const BYTES: usize = 192 * 32;
/// The distance between arrays. It is no multiple of 4096, or loads would wait for stores.
const STRIDE: usize = BYTES + 320;
/// The arrays from this one on are results.
const RESULT: usize = 3;
/// So many that a burst of another program's work does not cover them all.
const ROUNDS: usize = 1000;
const PASSES: usize = 10;

/// Three arrays of arguments, then two of results.
#[repr(align(64))]
pub struct Arrays([u8; 5 * STRIDE]);

impl Arrays {
    pub fn new(inputs: &[Column]) -> Box<Self> {
        let mut arrays = Box::new(Self([0; _]));
        for (array, input) in arrays.0.chunks_mut(STRIDE).zip(inputs) {
            array[..BYTES].copy_from_slice(&input.bytes[..BYTES]);
        }
        arrays
    }

    /// Where the arguments and the first result start.
    pub fn columns<T>(&mut self) -> [*mut T; RESULT + 1] {
        let start = self.0.as_mut_ptr();
        std::array::from_fn(|array| start.wrapping_add(array * STRIDE).cast())
    }

    pub fn results(&self, scalar: Scalar) -> Column {
        Column { scalar, bytes: self.0[RESULT * STRIDE..][..BYTES].into() }
    }
}

/// One builtin's loop.
pub struct Loop<'a> {
    pass: Box<dyn Fn(&mut Arrays) + 'a>,
    elements: usize,
}

impl<'a> Loop<'a> {
    pub fn new(elements: usize, pass: impl Fn(&mut Arrays) + 'a) -> Self {
        Self { pass: Box::new(pass), elements }
    }

    /// So many passes as one, for a loop that is too short to time.
    #[allow(dead_code, reason = "only the benchmark `host` has such loops")]
    pub fn repeated(self, times: usize) -> Self {
        Self::new(self.elements * times, move |arrays| (0..times).for_each(|_| self.pass(arrays)))
    }

    pub fn pass(&self, arrays: &mut Arrays) {
        (self.pass)(arrays);
    }

    /// The nanoseconds for an element, in so many `passes`.
    pub fn time(&self, arrays: &mut Arrays, passes: usize) -> f64 {
        let start = Instant::now();
        (0..passes).for_each(|_| self.pass(arrays));
        start.elapsed().as_secs_f64() * 1e9 / (passes * self.elements) as f64
    }
}

/// The nanoseconds that each loop takes for an element: its best of interleaved rounds.
pub fn race(entrants: &mut [(Option<Loop>, Box<Arrays>)]) -> Vec<Option<f64>> {
    let mut best = vec![None::<f64>; entrants.len()];
    for _ in 0..ROUNDS {
        for ((entrant, arrays), best) in entrants.iter_mut().zip(&mut best) {
            let Some(entrant) = entrant else { continue };
            let time = entrant.time(arrays, PASSES);
            *best = Some(best.map_or(time, |best| best.min(time)));
        }
    }
    best
}

/// How a loop goes over its arrays.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// In independent calls. A loop over scalars is left to the vectorizer.
    Throughput(Type),
    /// Each call waits for the one before.
    Latency(Type),
    /// In independent calls, with AVX-512. The others have AVX2.
    Wide(Type),
}

impl Form {
    pub fn ty(self) -> Type {
        let (Self::Throughput(ty) | Self::Latency(ty) | Self::Wide(ty)) = self;
        ty
    }

    fn calls(self) -> usize {
        BYTES / self.ty().scalar.bytes() / self.ty().lanes.next_power_of_two() as usize
    }
}

/// Whether loops of the form [`Form::Wide`] can run here.
pub fn has_avx_512() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512vl");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// One library's loops of one form.
pub struct Loops {
    library: Library,
    pub form: Form,
    is_mkl: bool,
}

impl Loops {
    pub fn build(supplier: &Supplier, builtins: &[&'static Builtin], form: Form) -> Outcome<Self> {
        if let Supplier::Mkl = supplier {
            return Ok(Self { library: mkl::open(form)?, form, is_mkl: true });
        }
        let mut source = PRELUDE.to_owned();
        for overload in builtins.iter().filter_map(|builtin| overload(builtin, form.ty())) {
            if let Some((declaration, callee)) = supplier.declare(&overload) {
                source += &(declaration + &function(&overload, form, &callee));
            }
        }
        let folder = tempfile::tempdir()?;
        let [kernel, object, shared] = ["k.cl", "k.o", "k.so"].map(|name| folder.path().join(name));
        fs::write(&kernel, source)?;
        let cpu = if let Form::Wide(_) = form { "x86-64-v4" } else { "x86-64-v3" };
        supplier.compile(cpu, &kernel, &object)?;
        succeed(Command::new("cc").arg("-shared").arg(&object).args(["-lm", "-o"]).arg(&shared))?;
        // SAFETY: it has no initializers.
        Ok(Self { library: unsafe { Library::new(Path::new(&shared)) }?, form, is_mkl: false })
    }

    /// The loop for a builtin, if the library has that.
    pub fn of(&self, builtin: &Builtin) -> Option<Loop<'_>> {
        if self.is_mkl {
            return mkl::call(
                &self.library,
                builtin,
                self.form,
                BYTES / self.form.ty().scalar.bytes(),
            );
        }
        // SAFETY: this is the type that `function` gives it.
        let function: Symbol<unsafe extern "C" fn(*mut u8, i8)> =
            unsafe { self.library.get(format!("loop_{}", builtin.name)) }.ok()?;
        let lanes =
            if let Form::Latency(_) = self.form { 1 } else { self.form.ty().lanes as usize };
        // SAFETY: every loop is generated for this layout.
        let pass = move |arrays: &mut Arrays| unsafe { function(arrays.columns()[0], 0) };
        Some(Loop::new(self.form.calls() * lanes, pass))
    }
}

pub fn overload(builtin: &'static Builtin, ty: Type) -> Option<Overload> {
    Overload::of(builtin).into_iter().find(|overload| {
        Type::new(overload.element(), overload.lanes) == ty
            && overload.space.is_none_or(|space| space == AddressSpace::Global)
    })
}

fn function(overload: &Overload, form: Form, callee: &str) -> String {
    let element =
        |array: usize, ty: Type| format!("((global {ty} *)(arrays + {}))[i]", array * STRIDE);
    let mut arguments: Vec<_> =
        overload.inputs().into_iter().enumerate().map(|(array, ty)| element(array, ty)).collect();
    arguments.extend(overload.output().map(|(ty, _)| format!("&{}", element(RESULT + 1, ty))));
    let result = overload.result();
    if let Form::Latency(_) = form {
        let (ty, bits) = (overload.inputs()[0], Type::new(result.scalar.signed(), result.lanes));
        let mask = format!("as_{bits}(last) & ({bits})zero");
        arguments[0] = format!("as_{ty}(as_{bits}({}) | ({mask}))", arguments[0]);
    }
    let pragma = if overload.lanes > 1 { "_Pragma(\"nounroll\")" } else { "" };
    format!(
        "void loop_{}(global char *arrays, char zero) {{\n  {result} last = 0;\n  {pragma}\n  \
         for (size_t i = 0; i < {}; i++) {} = last = {callee}({});\n}}\n",
        overload.builtin.name,
        form.calls(),
        element(RESULT, result),
        arguments.join(", ")
    )
}
