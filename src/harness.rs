//! Generated OpenCL C that applies any overload of a builtin to arrays, and running it.
//!
//! All overloads of one element type share a function, because compiling a kernel costs a device
//! far more than running it. Whatever the overload, element `i` of the results belongs to element
//! `i` of the inputs.

use crate::device::{Device, Program, Supplier, Work};
use crate::{AddressSpace, Builtin, Error, Overload, Result, Scalar, Type};

/// The number of elements that one call of a generated function handles; a multiple of each width.
pub const BLOCK: usize = 48 * 8;

/// What every generated source starts with.
pub const PRELUDE: &str = "\
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
";

/// An array of one type, laid out as a kernel sees it.
#[derive(Clone, Debug)]
pub struct Column {
    /// The type of the elements.
    pub scalar: Scalar,
    /// The elements, little-endian.
    pub bytes: Vec<u8>,
}

impl Column {
    /// These bit patterns, then zeros up to a multiple of [`BLOCK`].
    pub fn new(scalar: Scalar, values: impl IntoIterator<Item = u64>) -> Self {
        let mut bytes = Vec::new();
        for bits in values {
            bytes.extend(&bits.to_le_bytes()[..scalar.bytes()]);
        }
        bytes.resize(bytes.len().next_multiple_of(BLOCK * scalar.bytes()), 0);
        Self { scalar, bytes }
    }

    /// The number of elements.
    pub fn count(&self) -> usize {
        self.bytes.len() / self.scalar.bytes()
    }

    /// The bit pattern of an element.
    pub fn get(&self, index: usize) -> u64 {
        let bytes = &self.bytes[index * self.scalar.bytes()..][..self.scalar.bytes()];
        bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }
}

/// The overloads of `builtin` for one element type.
pub fn overloads(builtin: &'static Builtin, element: Scalar) -> Vec<Overload> {
    let mut overloads = Overload::of(builtin);
    overloads.retain(|overload| overload.element() == element);
    overloads
}

/// A declaration of each overload, for those that clang's own headers leave out.
pub fn prototypes(overloads: &[Overload]) -> String {
    overloads
        .iter()
        .map(|overload| format!("__attribute__((overloadable)) {overload};\n"))
        .collect()
}

/// The parameters of a generated function. It applies overload number `form` to one block of the
/// arrays `in0` and up. `slot` and `spill` are room for what goes through a pointer.
pub const PARAMETERS: &str = "uint form, size_t block, global void *in0, global void *in1, \
    global void *in2, global void *out0, global void *out1, global void *spill, local void *slot";
/// The size in bytes of the largest type, and so of `slot` and of each block's `spill`.
pub const SLOT: usize = 128;

/// The definition of `name`, a function of [`PARAMETERS`].
pub fn function(name: &str, overloads: &[Overload]) -> String {
    let case = |(form, overload): (usize, &Overload)| {
        let step = if overload.scalar_form { 1 } else { overload.lanes };
        format!(
            "  case {form}:\n    _Pragma(\"nounroll\")\n    \
             for (size_t i = block * {BLOCK}; i < (block + 1) * {BLOCK}; i += {step}) {{\n      \
             {}\n    }}\n    break;\n",
            statements(overload).join("\n      ")
        )
    };
    let cases: String = overloads.iter().enumerate().map(case).collect();
    format!("static void {name}({PARAMETERS}) {{\n  switch (form) {{\n{cases}  }}\n}}\n")
}

/// One call. Where an argument is one scalar for all lanes, it is element `i`'s, and only that
/// element's lane is kept.
fn statements(overload: &Overload) -> Vec<String> {
    let lanes = overload.lanes;
    let start = if overload.scalar_form { format!("i - i % {lanes}") } else { "i".into() };
    let load = |(index, ty): (usize, Type)| {
        let element = |at: &str| format!("((global {} *)in{index})[{at}]", ty.scalar.name());
        match ty.lanes {
            1 => element("i"),
            3 => format!(
                "({ty})({})",
                [0, 1, 2].map(|n| element(&format!("{start} + {n}"))).join(", ")
            ),
            _ => format!("*(global {ty} *)&{}", element(&start)),
        }
    };
    let store = |index: usize, ty: Type, value: &str| {
        let element = |at: &str| format!("((global {} *)out{index})[{at}]", ty.scalar.name());
        match ty.lanes {
            _ if overload.scalar_form => format!("{} = {value}[i % {lanes}];", element("i")),
            3 => [0, 1, 2]
                .map(|n| format!("{} = {value}.s{n};", element(&format!("i + {n}"))))
                .join(" "),
            _ => format!("*(global {ty} *)&{} = {value};", element("i")),
        }
    };

    let (mut before, mut after) = (Vec::new(), vec![store(0, overload.result(), "result")]);
    let mut arguments: Vec<_> = overload.inputs().into_iter().enumerate().map(load).collect();
    if let Some((ty, space)) = overload.output() {
        let place = match space {
            AddressSpace::Private | AddressSpace::Generic => "&variable".into(),
            AddressSpace::Global => {
                format!("(global void *)((global char *)spill + block * {SLOT})")
            }
            AddressSpace::Local => "slot".into(),
        };
        before.push(format!("{ty} variable; {} {ty} *pointer = {place};", space.name()));
        arguments.push("pointer".into());
        after.push(store(1, ty, "(*pointer)"));
    }
    let (result, name) = (overload.result(), overload.builtin.name);
    before.push(format!("{result} result = {name}({});", arguments.join(", ")));
    [before, after].concat()
}

/// Overloads of one builtin and element type, built for a device.
pub struct Harness {
    program: Program,
    overloads: Vec<Overload>,
}

impl Harness {
    /// Builds `overloads`: ours, or with `own` those that the device has by their names.
    pub fn new(device: &Device, mut overloads: Vec<Overload>, own: bool) -> Result<Self> {
        // Devices compile source as OpenCL C 1.2.
        overloads.retain(|overload| !own || overload.space != Some(AddressSpace::Generic));
        let (supplier, prototypes) = match own {
            true => (Supplier::Device, String::new()),
            false => (Supplier::Oxclc(&overloads), prototypes(&overloads)),
        };
        let element = overloads[0].element();
        if !device.computes(element, supplier) {
            return Err(Error::Device(format!("{device} has no {}", element.name())));
        }
        let source = format!(
            "{PRELUDE}{prototypes}{}\
             kernel void run(global uint *form, global char *in0, global char *in1, global char *in2,\n\
             global char *out0, global char *out1, global char *spill) {{\n  local long16 slot;\n  \
             apply(*form, get_global_id(0), in0, in1, in2, out0, out1, spill, &slot);\n}}\n",
            function("apply", &overloads)
        );
        Ok(Self { program: device.build(&source, supplier)?, overloads })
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
        let (overload, count) = (self.overloads[form], inputs[0].count());
        let (builtin, element) = (overload.builtin, overload.element());
        assert!(inputs.iter().map(|column| column.scalar).eq(builtin.input_types(element)));
        assert!(count % BLOCK == 0 && inputs.iter().all(|column| column.count() == count));

        let form = (form as u32).to_le_bytes();
        let input = |index: usize| inputs.get(index).map_or(&form[..], |column| &column.bytes);
        let blank = |scalar: Scalar| Column { scalar, bytes: vec![0; count * scalar.bytes()] };
        let mut results: Vec<_> = builtin.result_types(element).map(blank).collect();
        let (mut unused, mut spill) = ([0], vec![0; count / BLOCK * SLOT]);
        let mut outputs: Vec<_> = results.iter_mut().map(|column| &mut column.bytes[..]).collect();
        outputs.extend((outputs.len() == 1).then_some(&mut unused[..]));
        outputs.push(&mut spill);

        let work = Work { items: count / BLOCK, group: 1 };
        // SAFETY: each work-item touches its own block of the arrays that the overload uses.
        unsafe {
            self.program.run("run", &[&form, input(0), input(1), input(2)], &mut outputs, work)
        }?;
        Ok(results)
    }
}

/// What [`Harness::run`] gives, from the native instance.
///
/// # Panics
///
/// If the builtin has no such element type.
pub fn natively(builtin: &Builtin, element: Scalar, inputs: &[Column]) -> Vec<Column> {
    let native = builtin.variant(element).expect("the builtin has this element type").native;
    let apply = |index| {
        let (result, output) =
            native(&inputs.iter().map(|input| input.get(index)).collect::<Vec<_>>());
        [result, output.unwrap_or_default()]
    };
    let rows: Vec<_> = (0..inputs[0].count()).map(apply).collect();
    let column =
        |(index, scalar)| Column::new(scalar, rows.iter().map(|row: &[u64; 2]| row[index]));
    builtin.result_types(element).enumerate().map(column).collect()
}
