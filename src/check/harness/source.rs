//! The OpenCL C that applies overloads to arrays.

use std::borrow::Cow;

use gentype::Shape;

use super::{BLOCK, Column};
use crate::{AddressSpace, Overload, Scalar, Type};

/// What every generated source starts with.
pub const PRELUDE: &str = "\
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
";

/// The parameters of a generated function. It applies overload number `form` to one block of the
/// [`buffers`]. `spill` and `slot` are room for what goes through a pointer.
pub const PARAMETERS: &str = "uint form, size_t block, global void *in0, global void *in1, \
    global void *in2, global void *in3, constant void *fixed, global void *out0, global void *out1, \
    global void *spill, local void *slot";
/// The names of those parameters.
pub const ARGUMENTS: &str = "form, block, in0, in1, in2, in3, fixed, out0, out1, spill, slot";
/// The size in bytes of `slot`, and of each block's share of `spill`.
pub const SLOT: usize = 512;

/// A declaration of each overload, for those that clang's own headers leave out.
pub fn prototypes(overloads: &[Overload]) -> String {
    overloads
        .iter()
        .map(|overload| format!("__attribute__((overloadable)) {overload};\n"))
        .collect()
}

/// The definition of `name`, a function of [`PARAMETERS`].
pub fn function(name: &str, overloads: &[Overload]) -> String {
    let case = |(form, overload): (usize, &Overload)| {
        let step = if goes_by_element(overload) { 1 } else { overload.lanes };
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

/// The contents of `in0` to `in3`, and of `fixed`. Those that are not used are empty.
pub fn buffers<'a>(overload: &Overload, inputs: &'a [Column]) -> [Cow<'a, [u8]>; 5] {
    let mut buffers = [0, 1, 2, 3, 4].map(|at| inputs.get(at).map_or(&[][..], |c| &c.bytes).into());
    if overload.space == Some(AddressSpace::Constant) {
        // A kernel cannot copy to there, so the vectors arrive in their places.
        let size = inputs[0].scalar.bytes();
        let mut fixed = vec![0; size * misalignment(overload)];
        for vector in inputs[0].bytes.chunks(size * overload.lanes as usize) {
            fixed.extend(vector);
            fixed.resize(fixed.len() + size * (overload.stride() - overload.lanes) as usize, 0);
        }
        buffers[4] = fixed.into();
    }
    buffers
}

/// By how many elements the pointer of a load or store is off the alignment of its vector.
fn misalignment(overload: &Overload) -> usize {
    usize::from(!overload.builtin.access.is_aligned())
}

/// Whether the widths of the arguments and the result differ. Then there is a call for each
/// element, on the vectors that hold it, of which only that element's lane is kept.
fn goes_by_element(overload: &Overload) -> bool {
    let mut types = overload.inputs().into_iter().chain([overload.result()]);
    overload.builtin.result == Shape::Scalar || types.any(|ty| ty.lanes != overload.lanes)
}

fn statements(overload: &Overload) -> Vec<String> {
    let by_element = goes_by_element(overload);
    let read = |(index, ty): (usize, Type)| {
        let start = if by_element { format!("i - i % {}", ty.lanes) } else { "i".into() };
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
    let write = |index: usize, ty: Type, value: &str| {
        let element = |at: &str| format!("((global {} *)out{index})[{at}]", ty.scalar.name());
        match ty.lanes {
            2.. if by_element => format!("{} = {value}[i % {}];", element("i"), ty.lanes),
            3 => [0, 1, 2]
                .map(|n| format!("{} = {value}.s{n};", element(&format!("i + {n}"))))
                .join(" "),
            _ => format!("*(global {ty} *)&{} = {value};", element("i")),
        }
    };

    let mut arguments: Vec<_> = overload.inputs().into_iter().enumerate().map(read).collect();
    let (mut before, mut after) = (Vec::new(), Vec::new());
    after.extend(overload.returned().map(|ty| write(0, ty, "result")));
    if let Some((ty, space)) = overload.output() {
        before.push(format!("{ty} variable[1]; {} {ty} *pointer = {};", space.name(), room(space)));
        arguments.push("pointer".into());
        after.push(write(1, ty, "(*pointer)"));
    }
    if let Some((ty, space)) = overload.in_memory().zip(overload.space) {
        let (preparation, collection) = staging(overload, ty, space);
        before.push(preparation);
        after.push(collection);
        arguments.retain(|_| overload.builtin.access.stores());
        arguments.push(format!("offset, ({} {} *)p", space.name(), ty.scalar.name()));
    }
    let result = overload.returned().map_or(String::new(), |ty| format!("{ty} result = "));
    before.push(format!("{result}{}({});", overload.name(), arguments.join(", ")));
    [before, after].concat()
}

fn room(space: AddressSpace) -> String {
    match space {
        AddressSpace::Private | AddressSpace::Generic => "variable".into(),
        AddressSpace::Global => format!("(global void *)((global char *)spill + block * {SLOT})"),
        AddressSpace::Local => "slot".into(),
        AddressSpace::Constant => "fixed".into(),
    }
}

/// What defines `p` and `offset` for a load or store, and what collects a store's results. Those
/// are spoiled if it has touched either neighbour.
fn staging(overload: &Overload, ty: Type, space: AddressSpace) -> (String, String) {
    // The device may have no halves to copy.
    let element = if ty.scalar == Scalar::Half { "ushort" } else { ty.scalar.name() };
    let (lanes, stride, shift) = (ty.lanes, overload.stride(), misalignment(overload));
    let pointer = format!("{} {element} *", space.name());
    let base = format!("{pointer}p = ({pointer}){} + {shift};", room(space));
    if space == AddressSpace::Constant {
        return (format!("{base} size_t offset = i / {lanes};"), String::new());
    }
    // Volatile, so that even private memory is really written and read.
    let place = format!(
        "{element} variable[64] __attribute__((aligned(32))); {base} \
         size_t offset = 1 + i / {lanes} % 2; volatile {pointer}at = p + offset * {stride};"
    );
    let each = format!("_Pragma(\"nounroll\") for (size_t n = 0; n < {lanes}; n++)");
    if overload.builtin.access.loads() {
        return (
            format!("{place} {each} at[n] = ((global {element} *)in0)[i + n];"),
            String::new(),
        );
    }
    (
        format!("{place} at[-1] = at[{lanes}] = 77;"),
        format!(
            "{each} ((global {element} *)out0)[i + n] = at[-1] == 77 && at[{lanes}] == 77 ? at[n] : 77;"
        ),
    )
}
