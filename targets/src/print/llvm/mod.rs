//! Printing a [`Library`] as LLVM IR, in one pass.

mod bitcode;
mod body;
mod dialect;
mod effects;
mod export;
mod guard;
mod isa;
mod libm;
mod lookup;
mod memory;
mod mismatch;
mod operation;
mod placement;
mod portable;
mod routine;
mod scalable;
mod syntax;
mod ty;
mod variants;
mod writer;

use std::collections::{BTreeSet, HashMap, HashSet};

pub use dialect::{Dialect, Pointers};
use gentype::Rows;
pub use libm::StandardNames;
use placement::Placement;
use syntax::{Typed, list};
use ty::Ty;
use writer::Writer;

use crate::api::Names;
use crate::machine::family::StackProbe;
use crate::machine::{Library, Machine, Source};
use crate::module::{Body, Role};

/// Part of a library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    /// A module that defines the symbols that the library has, and whatever they need.
    pub ir: String,
    /// The other symbols, in order. They are the caller's or the runtime's to supply.
    pub missing: Vec<String>,
}

impl Machine {
    /// The whole library as IR text. The same machine always gives the same text.
    pub fn library(&self) -> String {
        Library::whole(self).llvm()
    }

    /// Just `symbols`, such as those that a module declares and does not define. Their order does
    /// not matter.
    pub fn library_for(&self, symbols: impl IntoIterator<Item = impl AsRef<str>>) -> Selection {
        let symbols = Vec::from_iter(symbols);
        let mut missing = symbols.iter().map(AsRef::as_ref).collect();
        let (overloads, routines) = self.asked(&mut missing);
        let ir = Library::new(self, &overloads, &routines).llvm();
        Selection { ir, missing: missing.into_iter().map(Into::into).collect() }
    }
}

/// What the functions of one text share.
struct Unit<'a> {
    library: &'a Library,
    dialect: Dialect,
    /// The functions that have vector variants, by name.
    rare_paths: HashMap<&'a str, &'a Body>,
    /// Declarations and variables, each a line.
    globals: BTreeSet<String>,
    /// The names of the helpers that are defined, and their text.
    helpers: (HashSet<String>, String),
    /// Pointers to what must outlive the optimizer although nothing calls it.
    kept: BTreeSet<String>,
}

impl Library {
    /// Its LLVM IR, for the machine's own release. The same library always gives the same text.
    pub fn llvm(&self) -> String {
        self.llvm_in(Dialect::of(self.machine.llvm))
    }

    /// Its LLVM IR in any dialect.
    pub fn llvm_in(&self, dialect: Dialect) -> String {
        let mut unit = Unit::new(self, dialect);
        let mut functions = String::new();
        for export in &self.exports {
            let (writer, body) = (Writer::new(&mut unit), &self.module.entries[export.entry]);
            functions += &match &export.source {
                Source::Overload(overload)
                    if matches!(self.machine.api.interface().names, Names::C) =>
                {
                    writer.c_function(overload, &export.symbol, body)
                }
                Source::Overload(overload) => writer.export(overload, &export.symbol, body),
                Source::Routine(routine) => writer.routine(routine, &export.symbol, body),
            };
        }
        for body in self.module.bodies() {
            functions += &match unit.placement(body) {
                Placement::InExports => continue,
                Placement::RarePath => variants::write(&mut unit, body),
                _ => Writer::new(&mut unit).function(&body.function.name, body),
            };
        }
        unit.finish(&functions)
    }
}

impl<'a> Unit<'a> {
    fn new(library: &'a Library, dialect: Dialect) -> Self {
        let rare = library.module.shared.iter().filter(|body| matches!(body.role, Role::RarePath));
        let rare_paths = rare.map(|body| (body.function.name.as_str(), body)).collect();
        let (globals, helpers, kept) = Default::default();
        Self { library, dialect, rare_paths, globals, helpers, kept }
    }

    /// The whole text, with these `functions`.
    fn finish(mut self, functions: &str) -> String {
        self.define_stack_probe();
        let tables =
            self.library.module.tables.iter().map(|(symbol, rows)| self.table(symbol, rows));
        let globals = tables.chain(self.kept()).chain(self.globals.iter().cloned());
        let globals: String = globals.map(|line| line + "\n").collect();
        let Machine { data_layout, triple, .. } = &self.library.machine;
        format!(
            "source_filename = \"oxclc\"\ntarget datalayout = \"{data_layout}\"\n\
             target triple = \"{triple}\"\n\n{globals}{functions}{}\n{}\n",
            self.helpers.1,
            common_attributes(&self.library.machine)
        )
    }

    /// The back end calls it by name, and a definition in the same object comes before any other.
    fn define_stack_probe(&mut self) {
        let probe = self.library.machine.family.cpu().and_then(|cpu| cpu.stack_probe);
        let Some(StackProbe { symbol, code }) = probe else { return };
        self.kept.insert(self.dialect.bytes_of(Ty::Void.function([]), &format!("@{symbol}")));
        let mut writer = Writer::new(self);
        writer.line(format!(r#"call void asm sideeffect "{code}", ""()"#));
        writer.line("unreachable");
        let text = writer.finish("internal ", &format!("void @{symbol}()"), "naked noinline");
        self.helpers.1 += &text;
    }

    fn table(&self, symbol: &str, rows: &Rows) -> String {
        let family = self.library.machine.family;
        let space = syntax::address_space(family.address_space(family.table_space()));
        let (row, array) = lookup::row_and_table(rows);
        if !self.dialect.defines_tables {
            return format!("@{symbol} = external unnamed_addr{space} constant {array}");
        }
        let word = |&bits| Typed::new(rows.scalar, syntax::literal(rows.scalar, bits));
        let lines =
            rows.entries.iter().map(|words| format!("{row} [{}]", list(words.iter().map(word))));
        let (lines, align) = (list(lines), rows.scalar.bytes());
        format!(
            "@{symbol} = internal unnamed_addr{space} constant {array} [{lines}], align {align}"
        )
    }

    fn kept(&self) -> Option<String> {
        let array = self.dialect.pointer(Ty::I8, 0).array(self.kept.len());
        let definition = format!("appending global {array} [{}]", list(&self.kept));
        let line = format!(r#"@llvm.compiler.used = {definition}, section "llvm.metadata""#);
        (!self.kept.is_empty()).then_some(line)
    }
}

/// A CPU's library says which instructions it counts on. A GPU's suits later ones too.
fn common_attributes(machine: &Machine) -> String {
    let cpu =
        machine.cpu.as_ref().filter(|_| machine.family.is_cpu()).map(|cpu| {
            format!(r#" "target-cpu"="{cpu}" "target-features"="{}""#, machine.features())
        });
    let flushing =
        if machine.ftz { r#" "denormal-fp-math-f32"="preserve-sign,preserve-sign""# } else { "" };
    format!("attributes #0 = {{ nounwind{flushing}{} }}", cpu.unwrap_or_default())
}
