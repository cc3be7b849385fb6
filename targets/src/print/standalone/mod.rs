//! The scalar builtins as one file that needs nothing else: in C, CUDA, GLSL or WGSL.
//!
//! Floats and doubles are a module each, since a shader's floats must do without doubles and longs.

mod c;
mod choice;
mod cuda;
mod glsl;
mod header;
mod self_test;
mod shader;
mod wgsl;

use std::fmt;

pub use choice::UnavailableBuiltin;
use gentype::record::Type;
use gentype::{Scalar, Tier};

use super::c_like::{self, list};
use crate::module::{Builder, Module, Profile};
use crate::overload::Overload;

/// A language in which the builtins are one file. It displays as its usual name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// A header for C99 and C++, under gcc or clang.
    C,
    /// A header for NVRTC, nvcc and HIP.
    Cuda,
    /// GLSL for Vulkan.
    Glsl,
    /// WGSL, for WebGPU.
    Wgsl,
}

impl Language {
    /// Every one.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        [Self::C, Self::Cuda, Self::Glsl, Self::Wgsl].into_iter()
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["c", "cuda", "glsl", "wgsl"][self as usize]
    }

    /// Whether it is a shading language, whose `fma` is emulated unless a program says otherwise.
    pub fn is_shader(self) -> bool {
        matches!(self, Self::Glsl | Self::Wgsl)
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name().to_uppercase())
    }
}

/// The choices that shape such a file. It has the math and extra builtins, under names such as
/// `oxclc_exp_f32`.
///
/// ```
/// use oxclc_targets::{Language, Standalone};
///
/// let text = Standalone::new(Language::Wgsl).only(["exp", "erf"])?;
/// assert!(text.contains("fn oxclc_erf_f32(") && !text.contains("oxclc_sin_f32"));
/// # Ok::<(), oxclc_targets::UnavailableBuiltin>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Standalone {
    language: Language,
    tier: Tier,
}

impl Standalone {
    /// That of the precise tier.
    pub fn new(language: Language) -> Self {
        Self { language, tier: Tier::default() }
    }

    /// The same, for a tier.
    pub fn with_tier(self, tier: Tier) -> Self {
        Self { tier, ..self }
    }

    /// Its language.
    pub fn language(self) -> Language {
        self.language
    }

    /// The file with every builtin. Standard WGSL has no doubles, so there it has only floats.
    pub fn whole(self) -> String {
        self.print(&choice::usual(self.language), &[])
    }

    /// The file with these builtins. A name such as `exp` stands for the types that
    /// [`whole`](Self::whole) has, and `exp_f64` or `oxclc_exp_f64` for one type.
    pub fn only(
        self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<String, UnavailableBuiltin> {
        let named = names.into_iter().map(|name| choice::named(self.language, name.as_ref()));
        let mut overloads = named.collect::<Result<Vec<_>, _>>()?.concat();
        overloads.sort_by_key(Self::symbol);
        overloads.dedup_by_key(|overload| Self::symbol(overload));
        Ok(self.print(&overloads, &overloads))
    }

    /// The name of the function for `overload`.
    #[doc(hidden)]
    pub fn symbol(overload: &Overload) -> String {
        format!("oxclc_{}_{}", overload.builtin.name, suffix(overload.element()))
    }

    /// The builtin or the type that keeps it from having a function for `overload`.
    #[doc(hidden)]
    pub fn lacks(self, overload: &Overload) -> Option<&'static str> {
        choice::lacking(self.language, overload)
    }

    /// Its name for a type.
    #[doc(hidden)]
    pub fn type_name(self, scalar: Scalar) -> &'static str {
        match self.language {
            Language::C | Language::Cuda => header::type_name(scalar),
            Language::Glsl => glsl::type_name(scalar),
            Language::Wgsl => wgsl::type_name(scalar),
        }
    }

    /// The file with `overloads`, which are scalar. A shader's self-test includes the `tested` ones.
    #[doc(hidden)]
    pub fn print(self, overloads: &[Overload], tested: &[Overload]) -> String {
        let functions = |profile: &dyn Fn(Scalar) -> Profile| {
            let part = |element| self.part(profile(element), element, overloads, tested);
            String::from_iter([Scalar::Float, Scalar::Double].map(part))
        };
        let shader = |element| shader::profile(self.tier, element);
        let text = match self.language {
            Language::C => {
                let [clang, gcc] = [c::Compiler::Clang, c::Compiler::Gcc]
                    .map(|compiler| functions(&|_| c::profile(self.tier, compiler)));
                let both = format!("\n#ifdef __clang__\n{clang}\n#else\n{gcc}#endif\n");
                header::file(c::OPENING, &both)
            }
            Language::Cuda => {
                header::file(cuda::OPENING, &functions(&|_| cuda::profile(self.tier)))
            }
            Language::Glsl => glsl::file(&functions(&shader)),
            Language::Wgsl => wgsl::file(&functions(&shader), overloads),
        };
        format!(
            "// Math functions for {}, in the {} tier, written by oxclc {}.\n\
             // SPDX-License-Identifier: MIT OR Apache-2.0 WITH LLVM-exception\n\n{text}",
            self.language,
            self.tier.name(),
            env!("CARGO_PKG_VERSION")
        )
    }

    /// All that it has for one `element` type.
    fn part(
        self,
        profile: Profile,
        element: Scalar,
        overloads: &[Overload],
        tested: &[Overload],
    ) -> String {
        let own = |all: &[Overload]| {
            Vec::from_iter(all.iter().copied().filter(|one| one.element() == element))
        };
        let (overloads, mut builder) = (own(overloads), Builder::new(profile.clone()));
        if overloads.is_empty() {
            return String::new();
        }
        let withheld =
            |one| if self.language == Language::C { c::withheld(&profile, one) } else { &[] };
        let entries = Vec::from_iter(
            overloads.iter().map(|&one| (one, builder.overload(one, withheld(one)))),
        );
        let test = (self.language.is_shader())
            .then(|| self_test::record(&mut builder, self.tier, element, &own(tested)));
        let module = &builder.finish();
        let part = &Part { module, element, entries, test };
        match self.language {
            Language::C => part.text(&c::C(part)),
            Language::Cuda => part.text(&cuda::Cuda(part)),
            Language::Glsl => part.text(&glsl::Glsl(part)),
            Language::Wgsl => part.text(&wgsl::Wgsl(part)),
        }
    }
}

/// How a name ends for an `element` type.
fn suffix(element: Scalar) -> String {
    format!("f{}", element.bits())
}

/// What a file needs of its language, beyond the functions of a module.
trait Spelling: c_like::Language {
    /// What comes before those.
    fn declarations(&self) -> String;

    /// The function for users, from its `signature` and its `statements`.
    fn public(&self, signature: &str, statements: &str) -> String;

    /// That for `overload`, whose `statements` run its body.
    fn export(&self, overload: &Overload, statements: &str) -> String {
        self.public(&signature(self, overload), statements)
    }
}

/// The inputs of `overload` as parameters, under the names that [`c_like::call_of_entry`] uses.
fn inputs(spelling: &(impl Spelling + ?Sized), overload: &Overload) -> Vec<String> {
    let parameter = |(index, ty)| spelling.parameter(ty, &format!("_A{index}"));
    overload.inputs().into_iter().enumerate().map(parameter).collect()
}

fn signature(spelling: &(impl Spelling + ?Sized), overload: &Overload) -> String {
    let output = overload.output().map(|(ty, _)| spelling.output(ty, "_P").0);
    let parameters = list(inputs(spelling, overload).into_iter().chain(output));
    spelling.signature(overload.result(), &Standalone::symbol(overload), &parameters)
}

/// The functions of one element type.
struct Part<'a> {
    module: &'a Module,
    element: Scalar,
    /// Each overload, and the place of its body.
    entries: Vec<(Overload, usize)>,
    /// That of the self-test, if there is one.
    test: Option<usize>,
}

impl Part<'_> {
    /// What a `name` of the module is called beside those of the other part.
    fn symbol(&self, name: &str) -> String {
        format!("oxclc_{}_{name}", suffix(self.element))
    }

    fn text(&self, spelling: &impl Spelling) -> String {
        let export = |(overload, place): &(Overload, usize)| {
            let statements =
                c_like::call_of_entry(spelling, overload, &self.module.entries[*place]);
            let names = overload.parameters().into_iter().map(|(_, name)| name.to_owned());
            let Overload { builtin, .. } = overload;
            let comment = format!("{}({}):{}", builtin.name, list(names), builtin.summary);
            let comment = comment.replacen(':', ": ", 1).replace('\n', " ").replace("  ", " ");
            format!("\n// {comment}\n{}", spelling.export(overload, &statements))
        };
        let test = self.test.map(|place| {
            let name = format!("oxclc_self_test_{}", suffix(self.element));
            let signature = spelling.signature(Type::new(Scalar::Bool, 1), &name, "");
            let statements = self_test::statements(spelling, self.module, place);
            let comment = "Whether some builtins give the right bits in this pipeline.";
            format!("\n// {comment}\n{}", spelling.public(&signature, &statements))
        });
        let opening = [spelling.declarations(), c_like::functions(spelling, self.module)];
        opening.into_iter().chain(self.entries.iter().map(export)).chain(test).collect()
    }
}
