//! Printing a [`Module`] as LLVM IR, in one pass.

mod body;
mod dialect;
mod effects;
mod export;
mod guard;
mod hosted;
mod libm;
mod lookup;
mod memory;
mod mismatch;
mod operation;
mod routine;
mod scalable;
mod syntax;
mod variants;
mod writer;

use std::collections::{BTreeSet, HashMap, HashSet};

pub use dialect::{Dialect, Pointers};
pub(crate) use effects::AXES;
use gentype::Rows;
pub use libm::StandardNames;
pub(crate) use operation::Step;
pub(crate) use syntax::{PURE, Typed, element, list, suffix, type_name};
pub(crate) use writer::Writer;

use crate::api::Names;
use crate::family::StackProbe;
use crate::{Body, Machine, Module, Placement, Source};

/// What the functions of one text share.
pub(crate) struct Unit<'a> {
    module: &'a Module,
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

impl Module {
    /// Its LLVM IR, for the machine's own release. The same module always gives the same text.
    pub fn llvm(&self) -> String {
        self.llvm_in(Dialect::of(self.machine.llvm))
    }

    /// The same in any dialect.
    pub fn llvm_in(&self, dialect: Dialect) -> String {
        let mut unit = Unit::new(self, dialect);
        let mut functions = String::new();
        for export in &self.exports {
            let (writer, body) = (Writer::new(&mut unit), &self.bodies[export.body]);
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
        for body in &self.bodies {
            functions += &match body.placement {
                Placement::InExports => continue,
                Placement::RarePath => variants::write(&mut unit, body),
                _ => Writer::new(&mut unit).function(&body.function.name, body),
            };
        }
        unit.finish(&functions)
    }
}

impl<'a> Unit<'a> {
    fn new(module: &'a Module, dialect: Dialect) -> Self {
        let rare = module.bodies.iter().filter(|body| body.placement == Placement::RarePath);
        let rare_paths = rare.map(|body| (body.function.name.as_str(), body)).collect();
        let (globals, helpers, kept) = Default::default();
        Self { module, dialect, rare_paths, globals, helpers, kept }
    }

    /// The whole text, with these `functions`.
    fn finish(mut self, functions: &str) -> String {
        self.define_stack_probe();
        let tables = self.module.tables.iter().map(|(symbol, rows)| self.table(symbol, rows));
        let globals = tables.chain(self.kept()).chain(self.globals.iter().cloned());
        let globals: String = globals.map(|line| line + "\n").collect();
        let Machine { data_layout, triple, .. } = &self.module.machine;
        format!(
            "source_filename = \"oxclc\"\ntarget datalayout = \"{data_layout}\"\n\
             target triple = \"{triple}\"\n\n{globals}{functions}{}\n{}\n",
            self.helpers.1,
            common_attributes(&self.module.machine)
        )
    }

    /// The back end calls it by name, and a definition in the same object comes before any other.
    fn define_stack_probe(&mut self) {
        let probe = self.module.machine.family.cpu().and_then(|cpu| cpu.stack_probe);
        let Some(StackProbe { symbol, code }) = probe else { return };
        self.kept.insert(self.dialect.bytes_of("void ()", &format!("@{symbol}")));
        let mut writer = Writer::new(self);
        writer.line(format!(r#"call void asm sideeffect "{code}", ""()"#));
        writer.line("unreachable");
        let text = writer.finish("internal ", &format!("void @{symbol}()"), "naked noinline");
        self.helpers.1 += &text;
    }

    fn table(&self, symbol: &str, rows: &Rows) -> String {
        let family = self.module.machine.family;
        let space = syntax::address_space(family.address_space(family.table_space()));
        let [entry, row, array] = syntax::table_types(rows);
        if !self.dialect.defines_tables {
            return format!("@{symbol} = external unnamed_addr{space} constant {array}");
        }
        let word = |&bits| format!("{entry} {}", syntax::literal(rows.scalar, bits));
        let lines =
            rows.entries.iter().map(|words| format!("{row} [{}]", list(words.iter().map(word))));
        let (lines, align) = (list(lines), rows.scalar.bytes());
        format!(
            "@{symbol} = internal unnamed_addr{space} constant {array} [{lines}], align {align}"
        )
    }

    fn kept(&self) -> Option<String> {
        let array = format!("[{} x {}]", self.kept.len(), self.dialect.pointer("i8", 0));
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
