//! Applying any overload of a builtin to arrays, on a device or natively.
//!
//! Many overloads share a function, because compiling a kernel costs a device far more than running
//! it. Whatever the overload, each element of the results belongs to the [`Call`] at its index.

mod column;
mod source;

pub use column::{Call, Column, agree, natively, result_types};
pub use source::{ARGUMENTS, PARAMETERS, PRELUDE, SLOT, buffers, function, prototypes};

use crate::check::device::{Device, Loops, Program, Supplier, Work};
use crate::{Error, Overload, Result, Scalar};

/// The number of elements that one call of a generated function handles; a multiple of each width.
pub const BLOCK: usize = 48 * 8;

/// Overloads, built for a device.
pub struct Harness {
    code: Code,
    overloads: Vec<Overload>,
}

enum Code {
    /// A kernel in OpenCL C, and the size of its work-groups: on a GPU a warp.
    Kernel(Program, usize),
    Standalone(Box<dyn Loops>),
}

impl Harness {
    /// Builds `overloads`: ours, or with `own` those that the device has by their names.
    pub fn new(device: &Device, overloads: Vec<Overload>, own: bool) -> Result<Self> {
        let (supplier, prototypes) = match own {
            true => (Supplier::Device, String::new()),
            false if device.is_via_source() => (Supplier::Oxclc(&overloads), String::new()),
            false => (Supplier::Oxclc(&overloads), prototypes(&overloads)),
        };
        if let Some(lacking) = overloads.iter().find_map(|overload| device.lacks(overload, own)) {
            return Err(Error::Device(format!("{device} has no {lacking}")));
        }
        if let Some(executor) = device.executor() {
            return Ok(Self { code: Code::Standalone(executor.build(&overloads)?), overloads });
        }
        let group = if device.is_gpu() { 32 } else { 1 };
        let (slots, start) = match group {
            1 => ("slot".into(), ""),
            _ => (
                format!("slots[{group}]"),
                "if (block >= choice[1]) return;\n  local void *slot = slots[get_local_id(0)];\n  ",
            ),
        };
        // Inlined, because PoCL mishandles a local variable that LLVM has moved into a callee.
        let source = format!(
            "{PRELUDE}{prototypes}__attribute__((always_inline)) {}\
             kernel void run(global uint *choice, global char *in0, global char *in1,\n\
             global char *in2, global char *in3, constant char *fixed, global char *out0,\n\
             global char *out1, global char *spill) {{\n  \
             local long16 {slots}[{SLOT} / sizeof(long16)];\n  \
             uint form = *choice;\n  size_t block = get_global_id(0);\n  {start}apply({ARGUMENTS});\n}}\n",
            function("apply", &overloads)
        );
        Ok(Self { code: Code::Kernel(device.build(&source, supplier)?, group), overloads })
    }

    /// What it has built.
    pub fn overloads(&self) -> &[Overload] {
        &self.overloads
    }

    /// The results of overload number `form`, and what it writes through its pointer.
    ///
    /// # Panics
    ///
    /// If the inputs are not of the overload's types, or not equally many whole blocks.
    pub fn run(&self, form: usize, inputs: &[Column]) -> Result<Vec<Column>> {
        let (overload, count) = (&self.overloads[form], inputs[0].count());
        assert!(inputs.iter().map(|column| &column.scalar).eq(overload.variant.inputs));
        assert!(count % BLOCK == 0 && inputs.iter().all(|column| column.count() == count));

        // OpenCL has no empty buffers.
        let choice = [form, count / BLOCK].map(|number| (number as u32).to_le_bytes());
        let (choice, buffers) = (choice.as_flattened(), buffers(overload, inputs));
        let filled = buffers.iter().map(|bytes| if bytes.is_empty() { choice } else { bytes });
        let inputs: Vec<_> = [choice].into_iter().chain(filled).collect();

        let blank = |scalar: Scalar| Column { scalar, bytes: vec![0; count * scalar.bytes()] };
        let mut results: Vec<_> = result_types(overload).map(blank).collect();
        let spilled = if overload.space.is_some() { count / BLOCK * SLOT } else { 1 };
        let (mut unused, mut spill) = ([0], vec![0; spilled]);
        let mut outputs: Vec<_> = results.iter_mut().map(|column| &mut column.bytes[..]).collect();
        outputs.extend((outputs.len() == 1).then_some(&mut unused[..]));
        outputs.push(&mut spill);

        match (&self.code, &mut outputs[..]) {
            (Code::Standalone(loops), [first, second, _]) => {
                let inputs = [1, 2, 3, 4].map(|at| inputs[at]);
                // SAFETY: the columns are that long, and an allocation is aligned for any number.
                unsafe { loops.run((form, count), inputs, [first, second]) }
            }
            (Code::Kernel(program, group), outputs) => {
                let work = Work::line((count / BLOCK).next_multiple_of(*group), *group);
                // SAFETY: each work-item touches its own block of the arrays that the overload uses.
                unsafe { program.run("run", &inputs, outputs, work) }
            }
            _ => unreachable!("there are three outputs"),
        }?;
        Ok(results)
    }
}
