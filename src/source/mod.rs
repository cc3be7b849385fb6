//! Giving our builtins to a kernel as source, for any driver to compile. Nothing here runs a tool.
//!
//! ```
//! use oxclc::source::Linker;
//!
//! let kernel = "kernel void k(global float *x) { *x = F(*x); }";
//! let prelude = Linker::default().with_options(["-DF=tanh"]).prelude(kernel.as_bytes());
//! assert_eq!(prelude.replaced, ["tanh"]);
//! ```

mod files;
mod includes;
mod inquiry;
mod offer;
pub(crate) mod options;
mod ours;
mod own;
mod program;
mod reproducible;
mod survey;
mod tokens;

use std::path::{Path, PathBuf};

use files::{Files, Found};
use includes::Includer;
#[doc(hidden)]
#[doc(hidden)]
pub use inquiry::Compiler;
use offer::{Cure, Offer};
use options::Options;
#[doc(hidden)]
#[doc(hidden)]
pub use program::{Given, Program};
use survey::Survey;

use crate::toolchain::publish;
use crate::{Error, OpenClC, Result, Section, Tier};

/// Finds the builtins that a kernel may call, and writes their definitions.
#[derive(Clone, Debug, Default)]
pub struct Linker {
    tier: Tier,
    options: Options,
    reproducible: bool,
}

/// What goes before a kernel.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Prelude {
    /// The OpenCL C.
    pub text: String,
    /// The builtins that it defines.
    pub replaced: Vec<&'static str>,
    /// Those with whose names the kernel seems to declare functions of its own.
    pub own: Vec<&'static str>,
}

impl Linker {
    /// The same, for a tier.
    pub fn with_tier(self, tier: Tier) -> Self {
        Self { tier, ..self }
    }

    /// The same, for a kernel that is built with these options. It heeds `-D`, `-U`, `-I` and
    /// `-include`.
    pub fn with_options(mut self, options: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.options.add(options.into_iter().map(|option| option.as_ref().into()));
        self
    }

    /// The same, for the options as one string, in which quotes keep words together.
    #[doc(hidden)]
    pub fn with_option_text(mut self, options: &str) -> Self {
        self.options.add_text(options);
        self
    }

    /// The same, for a [`Program`] that is to have the same bits on every device.
    #[doc(hidden)]
    pub fn with_reproducible(self, reproducible: bool) -> Self {
        Self { reproducible, ..self }
    }

    /// The definitions for `source`, whose includes are looked for in the working folder too.
    ///
    /// A call that was not foreseen does not reach the driver's builtin: it fails to compile. So does
    /// a source that defines an overload of a builtin itself, which only [`link`](Self::link) allows,
    /// and one that is too large.
    pub fn prelude(&self, source: &[u8]) -> Prelude {
        let survey = match self.survey(source, Path::new(""), &[]) {
            Ok((survey, _)) => survey,
            Err(error) => {
                return Prelude {
                    text: format!("#error {:?}\n", error.to_string()),
                    ..Prelude::default()
                };
            }
        };
        let mut offer = self.offer(&survey);
        offer.cure = Cure::StayCalls;
        let mut prelude = Prelude::of(&offer, &survey);
        prelude.text.extend(prelude.own.iter().map(|name| own::renamed(name)));
        prelude
    }

    /// Writes the definitions, the macros of the options, and `kernel` with what it includes.
    pub fn link(&self, kernel: &Path, output: &Path) -> Result<Prelude> {
        let source = files::read(kernel, files::SIZE)?;
        if source.contains(&0) {
            let reason = "OpenCL C is text without zero bytes, so neither bitcode nor UTF-16";
            return Err(Error::Output { path: kernel.into(), reason });
        }
        if kernel.canonicalize().ok() == output.canonicalize().ok() {
            return Err(Error::Output { path: output.into(), reason: "this is the kernel itself" });
        }
        let (prelude, text) = self.linked(&source, kernel)?;
        publish(&text, output).map(|()| prelude)
    }

    /// What [`link`](Self::link) writes for `source`, which is the text of `kernel`.
    #[doc(hidden)]
    #[doc(hidden)]
    pub fn linked(&self, source: &[u8], kernel: &Path) -> Result<(Prelude, Vec<u8>)> {
        let (survey, mut files) = self.survey(source, kernel, &[])?;
        let mut includer = Includer::new(&mut files, &survey);
        let options = (Path::new("<options>"), self.options.directives.as_bytes());
        for (path, text) in [options, (kernel, source)] {
            let identity = path.canonicalize().unwrap_or(path.into());
            includer.expand(&Found { path: path.into(), identity, text: text.into() })?;
        }
        let offer = self.offer(&survey);
        let (marks, marked) = own::marked(&includer.finish(), &offer.names(), &survey);
        let (prelude, after) = (Prelude::of(&offer, &survey), offer.after());
        let yielding = own::yielding(&survey);
        let text = [
            yielding.as_bytes(),
            prelude.text.as_bytes(),
            marks.as_bytes(),
            &marked,
            after.as_bytes(),
        ]
        .concat();
        Ok((prelude, text))
    }

    /// Writes every builtin, as a header.
    pub fn build(&self, output: &Path) -> Result<()> {
        publish(OpenClC::default().with_tier(self.tier).header().as_bytes(), output)
    }

    /// That of the options, of `source`, which is the text of `file`, and of the `headers`.
    fn survey(
        &self,
        source: &[u8],
        file: &Path,
        headers: &[(PathBuf, Vec<u8>)],
    ) -> Result<(Survey, Files)> {
        // Most drivers look in the working folder, where a kernel's file would be.
        let beside = file.parent().unwrap_or(file).to_owned();
        let mut files =
            Files::new(source.len(), headers, &[&self.options.folders[..], &[beside]].concat())?;
        let mut survey = Survey::default();
        survey.add(self.options.directives.as_bytes(), Path::new("<options>"), &mut files, 0)?;
        survey.add(source, file, &mut files, 0)?;
        for (name, _) in headers {
            survey.include(name.as_os_str().as_encoded_bytes(), file, &mut files, 0)?;
        }
        Ok((survey, files))
    }

    /// A source that has had a higher tier written into it keeps that.
    fn printer(&self, survey: &Survey) -> OpenClC {
        let tier = survey.tier.map_or(self.tier, |written| written.max(self.tier));
        OpenClC::default().with_tier(tier).with_reproducible(self.reproducible)
    }

    /// All that a source may need, since there is no second try.
    fn offer(&self, survey: &Survey) -> Offer {
        let printer = self.printer(survey);
        let mut names = offer::mentioned(&printer, survey, 4);
        // Through a macro, a source may declare a function with an extra's name.
        names.retain(|name| {
            survey.has_extras
                || !Section::Extra.has(name)
                || !(survey.may_alias(name) || survey.lacks_computed)
        });
        if survey.lacks_computed {
            names.extend(
                printer
                    .names()
                    .into_iter()
                    .filter(|name| survey.has_extras || !Section::Extra.has(name)),
            );
        }
        let mut offer = Offer::of(&printer, survey, &names);
        let may_call =
            |name| survey.applies(name) || survey.may_alias(name) || survey.lacks_computed;
        (offer.defined, offer.left_out) =
            offer.defined.into_iter().partition(|one| may_call(one.builtin.name));
        offer.watch(
            survey,
            names.into_iter().filter(|name| survey.declared.get(*name) != Some(&true)),
        );
        // A file that stays apart has no marks.
        offer.may_overload = survey.has_part(&["overloadable"]) && !survey.computes_includes;
        if !survey.may_have_triples() && !survey.lacks_computed && !survey.lacks_named {
            offer.cure = Cure::NoTriples;
        }
        offer
    }
}

impl Prelude {
    fn of(offer: &Offer, survey: &Survey) -> Self {
        let replaced = offer.replaced();
        let own =
            replaced.iter().copied().filter(|name| survey.declared.contains_key(*name)).collect();
        Self { text: offer.before(), replaced, own }
    }
}
