//! The scalar builtins as one file that needs nothing else: in C, CUDA, GLSL or WGSL.

mod c;
mod choice;
mod cuda;
mod glsl;
mod header;
mod part;
mod self_test;
mod shader;
mod ternary;
mod wgsl;

use std::fmt;

pub use choice::UnavailableBuiltin;
use gentype::{Scalar, Tier};
use part::{Part, Parts, Spelling, inputs, is_special, signature, suffix};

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
        let (tier, parts) = (self.tier, Parts { file: self, overloads, tested });
        let shader = |element| shader::profile(tier, element);
        let text = match self.language {
            Language::C => c::file(|compiler| {
                parts.text(|_| c::profile(tier, compiler), |part| part.text(&c::C::new(part)))
            }),
            Language::Cuda => cuda::file(|vendor| {
                parts.text(
                    |_| cuda::profile(tier, vendor),
                    |part| part.text(&cuda::Cuda(part, vendor)),
                )
            }),
            Language::Glsl => glsl::file(&parts.text(shader, |part| part.text(&glsl::Glsl(part)))),
            Language::Wgsl => {
                wgsl::file(&parts.text(shader, |part| part.text(&wgsl::Wgsl(part))), overloads)
            }
        };
        format!(
            "// Math functions for {}, in the {} tier, written by oxclc {}.\n\
             // SPDX-License-Identifier: MIT OR Apache-2.0 WITH LLVM-exception\n\n{text}",
            self.language,
            self.tier.name(),
            env!("CARGO_PKG_VERSION")
        )
    }
}
