//! Which builtins a file has.

use builtins::Section;
use gentype::Scalar;

use super::{Language, Standalone};
use crate::overload::Overload;

const SECTIONS: [Section; 2] = [Section::Math, Section::Extra];

/// A name that stands for no function of a [`Standalone`] file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UnavailableBuiltin {
    /// No math or extra builtin has the name.
    #[error("there is no math or extra builtin `{0}`: `oxclc list --markdown` names them")]
    Unknown(String),
    /// It takes or gives a type that the language does not have.
    #[error("`{name}` needs the type {ty}, which {language} lacks")]
    Type {
        /// The name, as it was given.
        name: String,
        /// The type's name in OpenCL C.
        ty: &'static str,
        /// The language.
        language: Language,
    },
}

/// One overload for each builtin and type, whether a language has that or not.
fn scalars() -> impl Iterator<Item = Overload> {
    let all = SECTIONS.into_iter().flat_map(Section::builtins).flat_map(Overload::of);
    all.filter(Overload::is_plain)
}

/// The builtin or the type for which `language` has no function like `overload`.
pub fn lacking(language: Language, overload: &Overload) -> Option<&'static str> {
    let name = overload.builtin.name;
    let absent = [Scalar::Half].into_iter().chain(language.is_shader().then_some(Scalar::Long));
    match SECTIONS.iter().any(|section| section.has(name)) {
        true => { absent }.find(|&scalar| overload.computes_with(scalar)).map(Scalar::name),
        false => Some(name),
    }
}

/// Whether a file has it without being asked for its type. Only wgpu takes doubles in WGSL.
fn is_usual(language: Language, overload: &Overload) -> bool {
    lacking(language, overload).is_none()
        && (language != Language::Wgsl || overload.element() == Scalar::Float)
}

pub fn usual(language: Language) -> Vec<Overload> {
    scalars().filter(|one| is_usual(language, one)).collect()
}

/// The overloads that `name` stands for. There is at least one.
pub fn named(language: Language, name: &str) -> Result<Vec<Overload>, UnavailableBuiltin> {
    let symbol = format!("oxclc_{}", name.strip_prefix("oxclc_").unwrap_or(name));
    let has_type = |one: &Overload| Standalone::symbol(one) == symbol;
    let mut found =
        Vec::from_iter(scalars().filter(|one| one.builtin.name == name || has_type(one)));
    let last = found.last().ok_or_else(|| UnavailableBuiltin::Unknown(name.into()))?;
    if let Some(ty) = lacking(language, last) {
        return Err(UnavailableBuiltin::Type { name: name.into(), ty, language });
    }
    found.retain(|one| has_type(one) || is_usual(language, one));
    Ok(found)
}
