//! The libraries that are installed or embedded. Each family and each API lists its own.

use crate::api::Api;

/// A ready library.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Shipped {
    /// Its triple.
    pub triple: &'static str,
    /// Its CPU, unless it is for the baseline.
    pub cpu: Option<&'static str>,
    /// Whose names it has.
    pub api: Api,
    /// Its path among the installed libraries, if it is one of them.
    pub file: Option<&'static str>,
    /// Its name among the embedded ones, likewise.
    pub constant: Option<&'static str>,
}

impl Shipped {
    pub(crate) const fn new(triple: &'static str) -> Self {
        Self { triple, cpu: None, api: Api::OpenCl, file: None, constant: None }
    }

    pub(crate) const fn for_cpu(self, cpu: &'static str) -> Self {
        Self { cpu: Some(cpu), ..self }
    }

    pub(crate) const fn at(self, file: &'static str) -> Self {
        Self { file: Some(file), ..self }
    }

    pub(crate) const fn embedded(self, constant: &'static str) -> Self {
        Self { constant: Some(constant), ..self }
    }
}
