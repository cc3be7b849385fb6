//! The file in which a sweep keeps its finished parts: a line of JSON for each.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::PARTS;
use crate::{Error, Result};

const VERSION: u32 = 1;

/// A finished part.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    version: u32,
    builtin: String,
    /// The fingerprint of the device and the builtin's code.
    code: String,
    part: u32,
    /// The largest error in ULP; none if it is infinite.
    error: Option<f64>,
    /// The bits of the input that gives it.
    pub input: u32,
}

impl Entry {
    pub fn new(builtin: &str, code: &str, part: u32, error: f64, input: u32) -> Self {
        let error = error.is_finite().then_some(error);
        Self { version: VERSION, builtin: builtin.into(), code: code.into(), part, error, input }
    }

    pub fn error(&self) -> f64 {
        self.error.unwrap_or(f64::INFINITY)
    }
}

/// A sweep's progress. It only grows, and the files of several shards can be concatenated.
pub struct Journal {
    path: PathBuf,
    file: File,
    entries: Mutex<Vec<Entry>>,
}

impl Journal {
    /// Reads the file at `path`, or starts one.
    pub fn open(path: &Path) -> Result<Self> {
        let file =
            File::options().create(true).append(true).open(path).map_err(Error::file(path))?;
        let text = fs::read_to_string(path).map_err(Error::file(path))?;
        let entry = |(index, line): (usize, &str)| {
            let entry = serde_json::from_str(line)
                .ok()
                .filter(|e: &Entry| e.version == VERSION && e.part < PARTS);
            let message = || {
                format!("line {} is not a finished part of a sweep, version {VERSION}", index + 1)
            };
            entry
                .ok_or_else(|| Error::file(path)(io::Error::new(ErrorKind::InvalidData, message())))
        };
        let entries = text.lines().enumerate().map(entry).collect::<Result<_>>()?;
        Ok(Self { path: path.into(), file, entries: Mutex::new(entries) })
    }

    /// The finished parts of one fingerprint.
    pub(super) fn entries(&self, code: &str) -> BTreeMap<u32, Entry> {
        let entries = self.entries.lock().expect("no holder panics");
        entries
            .iter()
            .filter(|entry| entry.code == code)
            .map(|entry| (entry.part, entry.clone()))
            .collect()
    }

    /// One write for the whole line, so that neither a signal nor another shard can split it.
    pub(super) fn add(&self, entry: Entry) -> Result<()> {
        let line = serde_json::to_string(&entry).expect("it has only numbers and strings") + "\n";
        (&self.file).write_all(line.as_bytes()).map_err(Error::file(&self.path))?;
        self.entries.lock().expect("no holder panics").push(entry);
        Ok(())
    }
}
