//! Making entries of PTX that CUDA's driver can load and launch.
//!
//! CUDA passes only pointers to global memory. So a `local` parameter becomes an offset into the
//! launch's dynamic shared memory, and with a `constant` parameter all constant memory is global.

use super::edits::internal;
use crate::toolchain::files::Format;
use crate::toolchain::ir::{Function, KERNEL_BODY, Kernel};
use crate::{Code, Error, Machine, Result};

const GLOBAL: &str = "addrspace(1)";
const LOCAL: &str = "ptr addrspace(3)";
const CONSTANT: &str = "addrspace(4)";
const DYNAMIC: &str = "@__oxclc_dynamic_local";

/// The changes to the kernels of one unit.
pub struct Entries {
    is_ptx: bool,
    /// NVIDIA's OpenCL passes all kinds of pointers by itself.
    for_cuda: bool,
    /// Whether no other unit will be linked in as IR.
    is_final: bool,
}

impl Entries {
    pub fn new(machine: &Machine, format: Format) -> Self {
        let is_ptx = machine.family().code() == Code::Ptx;
        let for_cuda = is_ptx && !machine.triple().split('-').any(|part| part == "nvidiacl");
        Self { is_ptx, for_cuda, is_final: !matches!(format, Format::Bitcode | Format::Text) }
    }

    pub fn change(&self, kernel: &Kernel) -> bool {
        let changes = |function: &Function| {
            self.is_ptx && function.name.starts_with(KERNEL_BODY)
                || self.is_entry_with(function, LOCAL)
                || self.is_entry_with(function, CONSTANT)
        };
        kernel.definitions().any(changes)
    }

    fn is_entry_with(&self, function: &Function, space: &str) -> bool {
        let is_entry = function.is("ptx_kernel") || function.is("spir_kernel");
        self.for_cuda && is_entry && function.mentions(space)
    }

    /// `ir`, which has the library linked in, with the changes.
    pub fn apply(&self, ir: String) -> Result<String> {
        let kernel = Kernel::read(&ir);
        if !self.change(&kernel) {
            return Ok(ir);
        }
        let moves_constants = kernel.definitions().any(|one| self.is_entry_with(one, CONSTANT));
        // A `printf` that is left undefined gets a note of its own.
        let takes_constants = |one: &Function| one.mentions(CONSTANT) && one.name != "printf";
        if moves_constants && kernel.imports().any(takes_constants) {
            return Err(Error::Source(
                "for CUDA, a unit whose kernel has a `constant` parameter cannot share `constant` \
                 pointers with another unit",
            ));
        }

        let mut lines = Vec::from_iter(kernel.lines().iter().map(|&line| line.to_owned()));
        let mut has_offsets = false;
        for function in kernel.definitions() {
            let body = format!("{KERNEL_BODY}{}", function.name);
            for call in &function.calls {
                if call.callee == body {
                    // That prevails over the body's `noinline`.
                    let end = lines[call.line].rfind(')').map_or(0, |last| last + 1);
                    lines[call.line].insert_str(end, " alwaysinline");
                } else if kernel.function(call.callee).is_some_and(|f| self.is_entry_with(f, LOCAL))
                {
                    return Err(Error::Source(
                        "for CUDA, this clang cannot call a kernel that has a `local` parameter",
                    ));
                }
            }
            // Another unit's constant memory is not global, so its call must not link.
            if moves_constants && takes_constants(function) && !self.is_entry_with(function, "")
                || self.is_final && function.name.starts_with(KERNEL_BODY)
            {
                lines[function.line] = internal(&lines[function.line]);
            }
            if self.is_entry_with(function, LOCAL) {
                take_offsets(&mut lines[function.line..]);
                has_offsets = true;
            }
        }
        // The alignment is that of `long16`.
        let dynamic = format!("{DYNAMIC} = external addrspace(3) global [0 x i8], align 128");
        lines.extend(has_offsets.then_some(dynamic));
        let mut ir = lines.join("\n");
        if ir.contains("!DICompileUnit(") {
            ir = without_dots(ir, &kernel);
        }
        Ok(if moves_constants { in_code(&ir, |code| code.replace(CONSTANT, GLOBAL)) } else { ir })
    }
}

/// Replaces the `local` parameters of the definition with which `lines` begin.
fn take_offsets(lines: &mut [String]) {
    let end = lines.iter().position(|line| line == "}").unwrap_or(lines.len());
    let (head, body) = lines[..end].split_at_mut(1);
    let mut parts = head[0].split(LOCAL);
    let (mut signature, mut pointers) =
        (parts.next().unwrap_or_default().to_owned(), String::new());
    for (number, part) in parts.enumerate() {
        // Its attributes go, as they are a pointer's.
        let rest = part.split_once('%').map_or(part, |(_, rest)| rest);
        let (offset, pointer) = (name_at(rest), format!("oxclc.local.{number}"));
        signature += &format!("i64 %{rest}");
        pointers += &format!("\n  %{pointer} = getelementptr i8, {LOCAL} {DYNAMIC}, i64 %{offset}");
        for line in &mut *body {
            *line = in_code(line, |code| renamed(code, "%", offset, &pointer));
        }
    }
    head[0] = signature;
    // The first block may have a label.
    let first = if body[0].starts_with(' ') { &mut head[0] } else { &mut body[0] };
    *first += &pointers;
}

/// `ir`, with names that PTX allows for the unit's own variables. LLVM 22 makes that change too late
/// for the debugging information.
fn without_dots(ir: String, kernel: &Kernel) -> String {
    let own = kernel.lines().iter().filter(|line| line.contains(" = internal "));
    let names = own.filter_map(|line| line.strip_prefix('@')).map(name_at);
    names.filter(|name| name.contains('.')).fold(ir, |ir, name| {
        in_code(&ir, |code| renamed(code, "@", name, &name.replace('.', "_$_")))
    })
}

/// The name of a value, from after its `%` or `@`.
fn name_at(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !"-$._".contains(c)).next().unwrap_or(text)
}

fn renamed(code: &str, sigil: &str, from: &str, to: &str) -> String {
    let rename = |(index, part): (usize, &str)| match index > 0 && name_at(part) == from {
        true => part.replacen(from, to, 1),
        false => part.into(),
    };
    Vec::from_iter(code.split(sigil).enumerate().map(rename)).join(sigil)
}

/// `ir`, with what is not in quotes changed by `edit`. LLVM escapes a quote as `\22`.
fn in_code(ir: &str, edit: impl Fn(&str) -> String) -> String {
    let piece =
        |(index, text): (usize, &str)| if index % 2 == 0 { edit(text) } else { text.into() };
    Vec::from_iter(ir.split('"').enumerate().map(piece)).join("\"")
}
