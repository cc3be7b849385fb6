//! The file in which a sweep keeps its finished parts: a line of JSON for each.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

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

/// What each entry begins with.
const START: &str = r#"{"version":1,"#;

/// The entries of a line, or none if it holds anything else.
///
/// A line has several if a file without a final newline was added to, and a write that was cut
/// short leaves the beginning of one. Editors add byte order marks, and a crash may leave zeros.
fn entries_of(line: &str) -> Option<Vec<Entry>> {
    let is_padding = |c: char| c.is_whitespace() || c == '\u{feff}' || c == '\0';
    let mut pieces = line.split('{').map(|piece| piece.trim_end_matches(is_padding));
    pieces.next().filter(|before| before.is_empty())?;
    let is_torn =
        |text: &str| !text.contains('}') && (text.starts_with(START) || START.starts_with(text));
    let whole = pieces.map(|piece| format!("{{{piece}")).filter(|text| !is_torn(text));
    let is_known = |entry: &Entry| entry.version == VERSION && entry.part < PARTS;
    whole.map(|text| serde_json::from_str(&text).ok().filter(is_known)).collect()
}

/// A sweep's progress. It only grows, and the files of several shards can be concatenated.
pub struct Journal {
    path: PathBuf,
    file: File,
    entries: Mutex<Vec<Entry>>,
    /// Whether the file lacks its final newline.
    unterminated: AtomicBool,
}

impl Journal {
    /// Reads the file at `path`, or starts one. A part whose line is torn counts as not done.
    pub fn open(path: &Path) -> Result<Self> {
        let file =
            File::options().create(true).append(true).open(path).map_err(Error::file(path))?;
        let bytes = fs::read(path).map_err(Error::file(path))?;
        let mut entries = Vec::new();
        for (line, number) in String::from_utf8_lossy(&bytes).lines().zip(1..) {
            entries.extend(entries_of(line).ok_or_else(|| {
                let message =
                    format!("line {number} is not a finished part of a sweep, version {VERSION}");
                Error::file(path)(io::Error::new(ErrorKind::InvalidData, message))
            })?);
        }
        let unterminated = bytes.last().is_some_and(|&byte| byte != b'\n').into();
        Ok(Self { path: path.into(), file, entries: Mutex::new(entries), unterminated })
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
        let json = serde_json::to_string(&entry).expect("it has only numbers and strings");
        let mut entries = self.entries.lock().expect("no holder panics");
        let before = if self.unterminated.swap(false, Ordering::Relaxed) { "\n" } else { "" };
        let line = format!("{before}{json}\n");
        (&self.file).write_all(line.as_bytes()).map_err(Error::file(&self.path))?;
        entries.push(entry);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As release 0.1.0 wrote it.
    const RELEASED: &str = include_str!("../../../tests/suite/accuracy/sweep-version-1.jsonl");

    /// The builtins of a file's entries, once another has been added and it is opened again.
    fn after_resuming(text: &str) -> Result<Vec<String>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        Journal::open(file.path())?.add(Entry::new("new", "0", 0, 0.5, 0))?;
        let written = fs::read_to_string(&file).unwrap();
        assert!(written.starts_with(text), "{written}");
        serde_json::from_str::<Entry>(written.lines().last().unwrap()).unwrap();
        let entries = Journal::open(file.path())?.entries.into_inner().unwrap();
        Ok(entries.into_iter().map(|entry| entry.builtin).collect())
    }

    #[test]
    fn a_released_file_opens_whole_however_it_was_saved_or_joined() {
        for text in [
            RELEASED,
            RELEASED.trim_end(),
            &RELEASED.replace('\n', ""),
            &RELEASED.replace('\n', "\n\n \n"),
            &RELEASED.replace('\n', "\r\n").replace('{', "\u{feff}{"),
            &format!("{RELEASED}\0\0\0"),
        ] {
            assert_eq!(after_resuming(text).unwrap(), ["sqrt", "fabs", "new"], "{text}");
        }
    }

    #[test]
    fn a_line_that_is_torn_anywhere_costs_only_its_part() {
        for end in RELEASED.find('\n').unwrap()..RELEASED.trim_end().len() {
            let torn = &RELEASED[..end];
            assert_eq!(after_resuming(torn).unwrap(), ["sqrt", "new"], "{torn}");
            let joined = after_resuming(&format!("{torn}{RELEASED}")).unwrap();
            assert_eq!(joined, ["sqrt", "sqrt", "fabs", "new"], "{torn}");
        }
    }

    #[test]
    fn anything_else_is_refused() {
        let (later, no_part) = (RELEASED.replace(":1,", ":2,"), RELEASED.replace(":63,", ":256,"));
        for text in [&later, &no_part, r#"{"version":1,"name":"x"}"#, r#"{"name":"#, "notes {"] {
            assert!(after_resuming(text).unwrap_err().to_string().contains("line 1 is not"));
        }
    }
}
