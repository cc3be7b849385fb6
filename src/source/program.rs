//! A program whose compiler is at hand, so that a wrong guess can be tried again.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::files::{Files, Found, Place};
use super::includes::Includer;
use super::inquiry::{Compiler, Findings, Inquiry};
use super::offer::Offer;
use super::survey::Survey;
use super::tokens::{line_breaks, without_mark};
use super::{Linker, reproducible};
use crate::{Error, OpenClC, Overload, Result, Section};

/// The source of one build, and what it seems to mention.
pub struct Program<'a> {
    linker: &'a Linker,
    source: Cow<'a, [u8]>,
    survey: Survey,
    files: Files,
}

/// What a program has been built with.
#[derive(Clone, Debug, Default)]
pub struct Given {
    /// The builtins that it may call, which are ours.
    pub replaced: Vec<&'static str>,
    /// The overloads of builtins that it defines itself, for other units too.
    pub exported: Vec<Overload>,
    /// How many lines come before its own.
    pub lines: usize,
}

impl<'a> Program<'a> {
    /// `source`, whose includes are among the `headers`, or where the options of `linker` say, or in
    /// the working folder.
    pub fn read(
        linker: &'a Linker,
        source: &'a [u8],
        headers: &[(PathBuf, Vec<u8>)],
    ) -> Result<Self> {
        let (survey, mut files) = linker.survey(source, Path::new(""), headers)?;
        let mut source = Cow::from(without_mark(source));
        if linker.reproducible {
            let mut included = files.seen().into_iter().filter_map(|(_, text)| text);
            if included.any(|text| reproducible::strict(text).is_some()) {
                let main = Found {
                    path: "<source>".into(),
                    identity: PathBuf::new(),
                    text: source.into(),
                };
                let mut includer = Includer::new(&mut files, &survey);
                includer.expand(&main)?;
                source = includer.finish().into();
            }
            source = reproducible::strict(&source).map_or(source, Cow::from);
        }
        Ok(Self { linker, source, survey, files })
    }

    /// Has `compiler` build it with our builtins, but for those that its other units define, which
    /// are `foreign`. Unless it `may_relax` arithmetic for a reason that the options do not show, or
    /// they do, ours go without guards.
    pub fn give(
        &self,
        compiler: &mut dyn Compiler,
        foreign: &[Overload],
        may_relax: bool,
    ) -> Result<Given> {
        if self.linker.options.includes {
            return Err(Error::Source("its option `-include` puts a file before our builtins"));
        }
        let printer = self.linker.printer(&self.survey);
        let build = |compiler: &mut dyn Compiler, Findings { mut offer, exported }| {
            offer.macros = Some(self.linker.options.macros.clone());
            let is_strict = !may_relax && !self.linker.options.may_relax;
            let opening = if is_strict {
                "#undef OXCLC_NO_FAST_MATH\n#define OXCLC_NO_FAST_MATH\n"
            } else {
                ""
            };
            let (before, after) = (offer.before(), offer.after());
            let before = format!("{opening}{before}{}", self.last_lines());
            let is_built =
                compiler.builds(&[before.as_bytes(), &self.source, after.as_bytes()].concat())?;
            let (replaced, lines) = (offer.replaced(), line_breaks(before.as_bytes()));
            Ok::<_, Error>(is_built.then_some(Given { replaced, exported, lines }))
        };
        if foreign.is_empty() {
            let offer = Offer::guessed(&printer, &self.survey);
            if let Some(given) = build(compiler, Findings { offer, exported: Vec::new() })? {
                return Ok(given);
            }
        }
        let findings = Inquiry::new(compiler, &self.source).run(&printer, &self.survey, foreign)?;
        build(compiler, findings)?.ok_or(self.failure())
    }

    /// Its text for a driver that has our builtins in place of its own.
    pub fn overlaid(&self) -> Vec<u8> {
        let mark = format!("#define {} {}\n", OpenClC::MARK, self.linker.tier as u8);
        [(mark + &self.last_lines()).as_bytes(), &self.source].concat()
    }

    /// Whether it may need more than such a driver has: the extras, or a higher tier.
    pub fn may_need_source(&self) -> bool {
        let names = super::offer::mentioned(&OpenClC::default(), &self.survey, 4);
        self.survey.has_extras || names.into_iter().any(|name| Section::Extra.has(name))
    }

    /// What can still make its bits differ between devices.
    pub fn differences(&self) -> Vec<&'static str> {
        reproducible::differences(&self.survey).collect()
    }

    /// What to say if no text of ours builds, though the program does.
    pub fn failure(&self) -> Error {
        Error::Source(match self.linker.reproducible {
            true => {
                "it does not build with our builtins, or turns contraction on where we cannot undo that"
            }
            false => "it does not build with our builtins",
        })
    }

    /// Each place where its compiler may look for a file, and what is there; or none, if that cannot
    /// be told, or its build may differ for another reason.
    pub fn dependencies(&self) -> Option<Vec<Place<'_>>> {
        let Survey { computes_includes, lacks_named, .. } = self.survey;
        let is_doubtful = computes_includes
            || self.linker.options.has_unknown
            || lacks_named && self.linker.options.has_quotes
            || ["__DATE__", "__TIME__", "__TIMESTAMP__"]
                .iter()
                .any(|word| self.survey.mentions(word, 4));
        (!is_doubtful).then(|| self.files.seen())
    }

    fn last_lines(&self) -> String {
        format!("{}#line 1\n", if self.linker.reproducible { reproducible::OPENING } else { "" })
    }
}
