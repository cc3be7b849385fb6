//! The functions of a file. Floats and doubles are a module each, since a shader's floats must do
//! without doubles and longs.

use gentype::Scalar;
use gentype::record::Type;

use super::{Language, Standalone, c, self_test};
use crate::module::{Builder, Module, Profile};
use crate::overload::Overload;
use crate::print::c_like::{self, list};

/// What a file is to have.
pub struct Parts<'a> {
    pub file: Standalone,
    pub overloads: &'a [Overload],
    /// Those that a shader's self-test includes.
    pub tested: &'a [Overload],
}

impl Parts<'_> {
    /// What `print` makes of the part of each element type, under its `profile`.
    pub fn text(
        &self,
        profile: impl Fn(Scalar) -> Profile,
        print: impl Fn(&Part) -> String,
    ) -> String {
        let Standalone { language, tier } = self.file;
        let part = |element: Scalar| {
            let own = |all: &[Overload]| {
                Vec::from_iter(all.iter().copied().filter(|one| one.element() == element))
            };
            let (overloads, profile) = (own(self.overloads), profile(element));
            if overloads.is_empty() {
                return String::new();
            }
            let withheld =
                |one| if language == Language::C { c::withheld(&profile, one) } else { &[] };
            let mut builder = Builder::new(profile.clone());
            let entries =
                overloads.iter().map(|&one| (one, builder.overload(one, withheld(one)))).collect();
            let test = (language.is_shader())
                .then(|| self_test::record(&mut builder, tier, element, &own(self.tested)));
            print(&Part { module: &builder.finish(), element, entries, test })
        };
        String::from_iter([Scalar::Float, Scalar::Double].map(part))
    }
}

/// Whether a constant is a float that is not normal. Under fast-math a compiler drops a term of zero
/// whatever its sign, and takes infinity and NaN for errors.
pub fn is_special(ty: Type, bits: u64) -> bool {
    let exponent = ty.scalar.encode(f64::INFINITY);
    ty.scalar.is_float() && [0, exponent].contains(&(bits & exponent))
}

/// How a name ends for an `element` type.
pub fn suffix(element: Scalar) -> String {
    format!("f{}", element.bits())
}

/// What a file needs of its language, beyond the functions of a module.
pub trait Spelling: c_like::Language {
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
pub fn inputs(spelling: &(impl Spelling + ?Sized), overload: &Overload) -> Vec<String> {
    let parameter = |(index, ty)| spelling.parameter(ty, &format!("_A{index}"));
    overload.inputs().into_iter().enumerate().map(parameter).collect()
}

pub fn signature(spelling: &(impl Spelling + ?Sized), overload: &Overload) -> String {
    let output = overload.output().map(|(ty, _)| spelling.output(ty, "_P").0);
    let parameters = list(inputs(spelling, overload).into_iter().chain(output));
    spelling.signature(overload.result(), &Standalone::symbol(overload), &parameters)
}

/// The functions of one element type.
pub struct Part<'a> {
    pub module: &'a Module,
    pub element: Scalar,
    /// Each overload, and the place of its body.
    entries: Vec<(Overload, usize)>,
    /// That of the self-test, if there is one.
    test: Option<usize>,
}

impl Part<'_> {
    /// What a `name` of the module is called beside those of the other part.
    pub fn symbol(&self, name: &str) -> String {
        format!("oxclc_{}_{name}", suffix(self.element))
    }

    pub fn text(&self, spelling: &impl Spelling) -> String {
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
