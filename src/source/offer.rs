//! The text that goes around a program: some of our builtins, and what makes its build fail if
//! those are not the right ones.

use std::collections::{BTreeSet, HashSet};

use targets::Part;

use super::survey::Survey;
use crate::{OpenClC, Overload, Scalar, Section, Type};

/// Only Intel's CPU runtime has this macro. It vectorizes a function that takes or gives a
/// 3-vector wrongly, unless it inlines that; and with our builtins in it, it may not.
const INTEL: &str = "#ifdef cl_intel_vec_len_hint";

/// How a program is kept from that fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cure {
    /// All its functions are inlined.
    InlineAll,
    /// It has no 3-vectors, or else does not compile.
    NoTriples,
    /// Ours stay calls, as the driver's are. That needs no text after the program.
    StayCalls,
}

#[derive(Clone, Debug)]
pub struct Offer {
    pub printer: OpenClC,
    pub defined: Vec<Overload>,
    /// The overloads that the program must not call.
    pub left_out: Vec<Overload>,
    /// Those that another unit defines.
    pub declared: Vec<Overload>,
    /// The words that it must not have anywhere.
    pub barred: BTreeSet<&'static str>,
    /// The names with which it must not declare a function that hides the driver's, or an extra.
    watched: BTreeSet<&'static str>,
    /// Whether it may have overloads of its own beside those.
    pub may_overload: bool,
    pub cure: Cure,
    /// The names of the macros that the options define, if those are known.
    pub macros: Option<HashSet<String>>,
}

impl Offer {
    /// Every overload with one of `names`. The program must not mention another builtin of OpenCL's.
    pub fn of(printer: &OpenClC, survey: &Survey, names: &BTreeSet<&'static str>) -> Self {
        let mut barred = printer.names();
        barred.retain(|name| !names.contains(name) && !Section::Extra.has(name));
        Self {
            printer: printer
                .clone()
                .with_vectors(survey.vectors().filter(|ty| ty.scalar.is_float())),
            defined: OpenClC::overloads(names.iter().copied()),
            left_out: Vec::new(),
            declared: Vec::new(),
            barred,
            watched: BTreeSet::new(),
            may_overload: true,
            cure: Cure::InlineAll,
            macros: None,
        }
    }

    /// The least that the program seems to need.
    pub fn guessed(printer: &OpenClC, survey: &Survey) -> Self {
        let names = mentioned(printer, survey, 2);
        let (mut offer, has) = (Self::of(printer, survey, &names), survey.types());
        let is_used = |one: &Overload| {
            survey.calls(one.builtin.name) && has(Type::new(one.element(), one.lanes))
        };
        (offer.defined, offer.left_out) = offer.defined.into_iter().partition(is_used);
        offer.watch(survey, names.into_iter());
        offer.may_overload = false;
        if !survey.may_have_triples() {
            offer.cure = Cure::NoTriples;
        }
        offer
    }

    /// Makes it an error to declare a function with one of `names`, where that would change which
    /// functions a call can mean. A program that asks for the extras has them declared anyway.
    pub fn watch(&mut self, survey: &Survey, names: impl Iterator<Item = &'static str>) {
        self.watched.extend(names.filter(|name| !(survey.has_extras && Section::Extra.has(name))));
    }

    /// The builtins that it declares.
    pub fn names(&self) -> BTreeSet<&'static str> {
        self.defined.iter().chain(&self.left_out).map(|one| one.builtin.name).collect()
    }

    /// The builtins that it defines.
    pub fn replaced(&self) -> Vec<&'static str> {
        Vec::from_iter(BTreeSet::from_iter(self.defined.iter().map(|one| one.builtin.name)))
    }

    /// The text that goes before the program.
    pub fn before(&self) -> String {
        let mut more = OpenClC::lines(&self.declared, |result, declarator| {
            format!("__OXCLC_PLAIN {result} {declarator};\n")
        });
        // Of the functions with one name, only one may lack the attribute `overloadable`.
        let watch = |extras: bool| {
            let names = Vec::from_iter(
                self.watched.iter().filter(|name| Section::Extra.has(name) == extras),
            );
            let functions =
                names.iter().map(|name| format!("void {name}(struct __oxclc_nothing *);\n"));
            let overloads = (!self.may_overload && !names.is_empty())
                .then(|| poison(["overloadable", "__overloadable__"]));
            String::from_iter(functions) + &overloads.unwrap_or_default()
        };
        more += &format!(
            "struct __oxclc_nothing;\n#if !defined(_OPENCL_H_) && !defined(__NV_CL_C_VERSION)\n{}#endif\n",
            watch(false)
        );
        more += &(watch(true) + &bar(self.barred.iter().copied()));

        let part = Part {
            defined: self.defined.clone(),
            left_out: self.left_out.clone(),
            more,
            macros: self.macros.clone(),
            is_final: true,
        };
        let (text, grow) = (self.printer.print(&part), "#define __OXCLC_MAY_GROW\n");
        match self.cure {
            Cure::StayCalls => text,
            Cure::NoTriples => {
                let triples = Scalar::NUMBERS.iter().map(|&one| Type::new(one, 3).to_string());
                format!(
                    "{grow}{text}{INTEL}\n{}#endif\n",
                    poison(triples.chain(["ext_vector_type".into()]))
                )
            }
            Cure::InlineAll => {
                let push =
                    attribute("push(__attribute__((__always_inline__)), apply_to = function)");
                format!(
                    "{grow}{text}{INTEL}\n#pragma clang diagnostic ignored \"-Wignored-attributes\"\n{push}#endif\n"
                )
            }
        }
    }

    /// The text that goes after it.
    pub fn after(&self) -> String {
        match self.cure {
            Cure::InlineAll => format!("\n\n{INTEL}\n{}#endif\n", attribute("pop")),
            Cure::NoTriples | Cure::StayCalls => String::new(),
        }
    }
}

/// The builtins that a program mentions, or can paste together from so many `pieces`. Programs have
/// variables and functions with the names of extras, such as `y0`, so those count only if called.
pub fn mentioned(printer: &OpenClC, survey: &Survey, pieces: usize) -> BTreeSet<&'static str> {
    let mut names = printer.names();
    names.retain(|name| match Section::Extra.has(name) {
        true if !survey.has_extras => survey.applies(name) && !survey.declared.contains_key(*name),
        _ => survey.mentions(name, pieces),
    });
    names
}

/// Makes each use of one of `names` an error, even by a macro that was defined before.
pub fn bar<'a>(names: impl Iterator<Item = &'a str> + Clone) -> String {
    let define = |name| format!("#undef {name}\n#define {name} (oxclc did not foresee it)\n");
    String::from_iter(names.clone().map(define)) + &poison(names)
}

/// A pragma for the attributes of many functions, whose words a macro would replace.
fn attribute(action: &str) -> String {
    let words = ["push", "pop", "apply_to", "function"];
    let hide =
        words.map(|word| format!("#pragma push_macro(\"{word}\")\n#undef {word}\n")).concat();
    let restore = words.map(|word| format!("#pragma pop_macro(\"{word}\")\n")).concat();
    format!("{hide}#pragma clang attribute {action}\n{restore}")
}

fn poison(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let line = |word: &str| format!("#pragma GCC poison {word} // oxclc did not foresee it\n");
    words.into_iter().map(|word| line(word.as_ref())).collect()
}
