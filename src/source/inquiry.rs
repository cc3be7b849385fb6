//! Asking a compiler what a program means, once our first guess has failed to build.
//!
//! Each question is the program with a few lines after it, which compile only if the answer is no.

use std::collections::BTreeSet;

use super::offer::{Offer, bar, mentioned};
use super::survey::Survey;
use super::tokens::without_mark;
use crate::{Error, OpenClC, Overload, Result, Section, Tier};

/// A driver, with the options, the headers and the devices of one build.
pub trait Compiler {
    /// Whether `text` compiles.
    fn accepts(&mut self, text: &[u8]) -> Result<bool>;
    /// Whether it builds. The last text that it is given is then the program.
    fn builds(&mut self, text: &[u8]) -> Result<bool>;
}

pub struct Inquiry<'a> {
    compiler: &'a mut dyn Compiler,
    source: &'a [u8],
    /// The extras without which the program does not compile.
    extras: BTreeSet<&'static str>,
}

/// What a compiler has said.
pub struct Findings {
    pub offer: Offer,
    /// The overloads of builtins that the program defines for other units too.
    pub exported: Vec<Overload>,
}

impl<'a> Inquiry<'a> {
    pub fn new(compiler: &'a mut dyn Compiler, source: &'a [u8]) -> Self {
        Self { compiler, source: without_mark(source), extras: BTreeSet::new() }
    }

    /// What to offer a program whose other units define the overloads `foreign`.
    pub fn run(
        mut self,
        printer: &OpenClC,
        survey: &Survey,
        foreign: &[Overload],
    ) -> Result<Findings> {
        let (all, mut names) = (printer.names(), mentioned(printer, survey, 4));
        let extras = |names: &BTreeSet<&'static str>| {
            names.iter().copied().filter(|name| Section::Extra.has(name)).collect()
        };
        let mut choices = vec![BTreeSet::new(), extras(&names), extras(&all)];
        choices.dedup();
        self.choose_extras(choices)?;

        let is_opencl = |name: &&str| !Section::Extra.has(name);
        let unmentioned =
            all.iter().copied().filter(|name| is_opencl(name) && !names.contains(name));
        if !self.compiles(&bar(unmentioned), &[], "")? {
            names = all;
        }
        names.retain(is_opencl);
        let hidden = self.hidden(&Vec::from_iter(names.iter().copied()))?;
        names.extend(&self.extras);

        let mut offer = Offer::of(printer, survey, &names);
        // Where the program has hidden a builtin, it can call only what it has declared again.
        let (in_hiding, mut visible): (Vec<_>, Vec<_>) =
            offer.defined.into_iter().partition(|one| hidden.contains(&one.builtin.name));
        visible.extend(self.declared(&in_hiding)?);
        let own = self.defined(&visible)?;
        let mut exported = Vec::new();
        for one in &own {
            exported.extend(
                (!hidden.contains(&one.builtin.name) || self.is_external(one)?).then_some(*one),
            );
        }

        // Ours for another address space would be the better match, where the driver has none.
        let mut withheld = [&own, foreign].concat();
        let is_sibling = |one: &&Overload| {
            one.space.is_some() && has(&withheld, one, |one| Overload { space: None, ..*one })
        };
        let siblings = Vec::from_iter(visible.iter().filter(is_sibling).copied());
        let declared = self.declared(&siblings)?;
        withheld.extend(siblings.into_iter().filter(|one| !has(&declared, one, Overload::clone)));

        let is_foreign =
            |one: &Overload| has(foreign, one, Overload::clone) && !has(&own, one, Overload::clone);
        offer.declared = visible.iter().copied().filter(is_foreign).collect();
        visible.retain(|one| !has(&withheld, one, Overload::clone));
        offer.defined = visible;
        Ok(Findings { offer, exported })
    }

    fn choose_extras(&mut self, choices: Vec<BTreeSet<&'static str>>) -> Result<()> {
        for extras in choices {
            self.extras = extras;
            if self.compiles("", &[], "")? {
                return Ok(());
            }
        }
        Err(Error::Source("it does not compile after our macros"))
    }

    /// Those of `names` whose builtins the program hides. Some compilers declare a builtin only when
    /// a name is not found, so there any declaration of the program's does that.
    fn hidden(&mut self, names: &[&'static str]) -> Result<Vec<&'static str>> {
        let as_types = |names: &[&str]| {
            String::from_iter(
                names.iter().map(|name| format!("typedef struct __oxclc_nothing {name};\n")),
            )
        };
        if !self.compiler.accepts(OpenClC::shielded(&["sin"], &as_types(&["sin"])).as_bytes())? {
            return Ok(Vec::new());
        }
        let hidden = culprits(names, &mut |names| self.compiles("", names, &as_types(names)))?;
        for &name in &hidden {
            if self.calls_before_hiding(name)? {
                return Err(Error::Source(
                    "it calls a builtin, and then hides that with a declaration of its own",
                ));
            }
        }
        Ok(hidden)
    }

    /// Whether the program may need the builtin `name`, which it later hides.
    fn calls_before_hiding(&mut self, name: &'static str) -> Result<bool> {
        // No call fits this, and it is in the way of no other function.
        let hider = format!(
            "struct __oxclc_nothing;\n__OXCLC_PLAIN void {name}(struct __oxclc_nothing);\n"
        );
        let does_without = if self.compiles("", &[name], &hider)? {
            self.compiles(&OpenClC::shielded(&[name], &hider), &[], "")?
        } else {
            // A type or a variable can be given another name, unless the program undoes that.
            let intact = format!("#define __oxclc_own 1\n#if !{name}\n#error\n#endif\n");
            self.compiles(&format!("#undef {name}\n#define {name} __oxclc_own\n"), &[], &intact)?
        };
        Ok(!does_without)
    }

    /// Those of `overloads` that are declared at the program's end.
    fn declared(&mut self, overloads: &[Overload]) -> Result<Vec<Overload>> {
        culprits(overloads, &mut |some| {
            self.allows(some, |_, declarator| format!("__OXCLC_PLAIN void {declarator};\n"))
        })
    }

    /// Those that the program defines, or whose names and parameters it has taken in another way.
    fn defined(&mut self, overloads: &[Overload]) -> Result<Vec<Overload>> {
        let definition = |result, declarator| {
            format!("__OXCLC_PLAIN {result} {declarator} {{ return ({result})0; }}\n")
        };
        let own = culprits(overloads, &mut |some| self.allows(some, definition))?;
        // The same lines must compile without the program.
        let source = std::mem::take(&mut self.source);
        let is_the_programs = own.is_empty() || self.allows(&own, definition)?;
        self.source = source;
        is_the_programs
            .then_some(own)
            .ok_or(Error::Source("the driver's own header defines a builtin"))
    }

    /// Whether the program's definition of `overload` has the builtin's symbol.
    fn is_external(&mut self, overload: &Overload) -> Result<bool> {
        let mut allows = |start: &str| {
            self.allows(&[*overload], |result, declarator| {
                format!("{start} __OXCLC_PLAIN {result} {declarator};\n")
            })
        };
        Ok(allows("")? && !allows("__OXCLC_STATIC")?)
    }

    /// Whether a `line` for each of `overloads` may follow the program.
    fn allows(
        &mut self,
        overloads: &[Overload],
        line: impl Fn(crate::Type, String) -> String,
    ) -> Result<bool> {
        self.compiles("", &names_of(overloads), &OpenClC::lines(overloads, line))
    }

    /// Whether the program compiles between two texts, of which the second has functions with `names`.
    fn compiles(&mut self, before: &str, names: &[&str], after: &str) -> Result<bool> {
        let extras = OpenClC::overloads(self.extras.iter().copied());
        let extras = OpenClC::lines(&extras, |result, declarator| {
            format!("__OXCLC_PLAIN {result} {declarator};\n")
        });
        let opening =
            OpenClC::shielded(&Vec::from_iter(self.extras.iter().copied()), &(extras + before));
        // The program may have changed the driver's macros for these names.
        let [push, pop] = ["push", "pop"].map(|verb| {
            String::from_iter(
                names.iter().map(|name| format!("#pragma {verb}_macro(\"{name}\")\n")),
            )
        });
        let opening = format!("{opening}{push}#define {} {}\n", OpenClC::MARK, Tier::Exact as u8);
        let closing = format!("\n\n{pop}{}", OpenClC::shielded(names, after));
        self.compiler.accepts(&[opening.as_bytes(), self.source, closing.as_bytes()].concat())
    }
}

fn names_of(overloads: &[Overload]) -> Vec<&'static str> {
    Vec::from_iter(BTreeSet::from_iter(overloads.iter().map(|one| one.builtin.name)))
}

/// Whether one of `overloads` looks like `wanted` in some `view`.
fn has(overloads: &[Overload], wanted: &Overload, view: impl Fn(&Overload) -> Overload) -> bool {
    let key = |one: Overload| (one.builtin.name, one.inputs(), one.space);
    overloads.iter().any(|one| key(view(one)) == key(view(wanted)))
}

/// Those of `items` that fail by themselves, found by halving.
fn culprits<T: Copy>(items: &[T], pass: &mut dyn FnMut(&[T]) -> Result<bool>) -> Result<Vec<T>> {
    match items.len() {
        0 => Ok(Vec::new()),
        _ if pass(items)? => Ok(Vec::new()),
        1 => Ok(items.to_vec()),
        count => {
            Ok([culprits(&items[..count / 2], pass)?, culprits(&items[count / 2..], pass)?]
                .concat())
        }
    }
}
