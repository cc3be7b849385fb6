//! Microsoft's C++ mangling, as clang applies it to OpenCL C. What that scheme lacks, such as vectors
//! and address spaces, is a template in the namespace `__clang`.

use gentype::Scalar;
use gentype::record::{Formal, Pointee, Type};

/// A reference is one digit.
const MOST_REFERENCES: usize = 10;

/// None for the types that only a GPU's runtime has.
pub fn symbol(name: &str, parameters: &[Formal], result: Option<Formal>) -> Option<String> {
    let mut names = Names::default();
    // An overloadable function of C, with the default calling convention.
    let mut symbol = format!("?{}@$$J0YA", names.once(name));
    symbol += &result.map_or(Some("X".into()), |result| names.formal(result))?;
    let mut seen = Vec::new();
    for &formal in parameters {
        if let Some(index) = seen.iter().position(|&earlier| earlier == formal) {
            symbol += &index.to_string();
            continue;
        }
        let text = names.formal(formal)?;
        seen.extend((text.len() > 1 && seen.len() < MOST_REFERENCES).then_some(formal));
        symbol += &text;
    }
    Some(symbol + if parameters.is_empty() { "XZ" } else { "@Z" })
}

/// That of the function that such a symbol stands for.
pub fn name(symbol: &str) -> Option<&str> {
    Some(symbol.strip_prefix('?')?.split_once("@@$$J0")?.0)
}

/// The names that a later one can refer to. The arguments of a template have their own.
#[derive(Default)]
struct Names(Vec<String>);

impl Names {
    fn once(&mut self, name: &str) -> String {
        match self.0.iter().take(MOST_REFERENCES).position(|earlier| earlier == name) {
            Some(index) => index.to_string(),
            None => {
                self.0.push(name.into());
                format!("{name}@")
            }
        }
    }

    /// A structure (`U`) or a union (`T`) of clang's.
    fn of_clang(&mut self, kind: char, name: &str) -> String {
        format!("{kind}{}{}@", self.once(name), self.once("__clang"))
    }

    fn template(
        &mut self,
        kind: char,
        name: &str,
        arguments: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let mut inner = Self::default();
        let instance = format!("?${}{}", inner.once(name), arguments(&mut inner));
        self.of_clang(kind, &instance)
    }

    fn formal(&mut self, formal: Formal) -> Option<String> {
        match formal {
            Formal::Value(ty) => Some(self.value(ty)),
            Formal::Size => Some(self.scalar(Scalar::ULong)),
            Formal::Pointer { pointee: Pointee::Value(ty), space, qualifier } => {
                let qualifier = match qualifier {
                    "const" => 'B',
                    "volatile" => 'C',
                    _ => 'A',
                };
                let pointee = |inner: &mut Self| format!("$$C{qualifier}{}", inner.value(ty));
                Some(format!(
                    "PEA{}",
                    self.template('U', &format!("_ASCL{}", space.name()), pointee)
                ))
            }
            _ => None,
        }
    }

    fn value(&mut self, Type { scalar, lanes }: Type) -> String {
        // A number up to 10 is one digit less, and a larger one has hexadecimal digits from `A` on.
        let count = match lanes {
            1 => return self.scalar(scalar),
            16 => "BA@".into(),
            _ => (lanes - 1).to_string(),
        };
        self.template('T', "__vector", |inner| format!("{}$0{count}", inner.scalar(scalar)))
    }

    fn scalar(&mut self, scalar: Scalar) -> String {
        let code = match scalar {
            Scalar::Bool => "_N",
            Scalar::Char => "D",
            Scalar::UChar => "E",
            Scalar::Short => "F",
            Scalar::UShort | Scalar::BFloat16 => "G",
            Scalar::Int => "H",
            Scalar::UInt => "I",
            Scalar::Long => "J",
            Scalar::ULong => "K",
            Scalar::Half => return self.of_clang('U', "_Half"),
            Scalar::Float => "M",
            Scalar::Double => "N",
        };
        code.into()
    }
}
