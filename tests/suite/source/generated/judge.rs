//! clang as a driver's compiler, and its view of which function each call means.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use oxclc::source::Compiler;

use crate::support::{preferring, quietly, text};

/// The two ways in which a driver declares the builtins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    /// All at once, as in Intel's, NVIDIA's and PoCL's.
    Header,
    /// Each when its name is not found, as in AMD's and Mesa's.
    OnDemand,
}

pub struct Clang {
    program: PathBuf,
    includes: PathBuf,
    /// Where the precompiled headers are.
    folder: tempfile::TempDir,
    /// Held while one is made.
    headers: Mutex<()>,
}

const TARGET: [&str; 5] = ["-cc1", "-triple", "spir64", "-xcl", "-ftrigraphs"];

impl Clang {
    pub fn new() -> Self {
        let program = preferring(15).program().to_owned();
        let resources = quietly(Command::new(&program).arg("-print-resource-dir"));
        let (includes, folder) =
            (Path::new(resources.trim()).join("include"), tempfile::tempdir().unwrap());
        Self { program, includes, folder, headers: Mutex::default() }
    }

    /// clang's whole header, precompiled for those of `options` that change the language.
    fn header(&self, options: &[String]) -> PathBuf {
        let language =
            BTreeSet::from_iter(options.iter().filter(|option| option.starts_with("-cl-")));
        let file = self.folder.path().join(String::from_iter(language.iter().copied().cloned()));
        let _turn = self.headers.lock().unwrap();
        if !file.exists() {
            quietly(
                self.command()
                    .args(language)
                    .args(["-O1", "-emit-pch", "-o"])
                    .args([&file, &self.includes.join("opencl-c.h")]),
            );
        }
        file
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(TARGET).arg("-internal-isystem").arg(&self.includes);
        command
    }

    /// The IR of `source`, or what is wrong with it.
    pub fn compile(
        &self,
        style: Style,
        options: &[String],
        source: &[u8],
        output: &str,
    ) -> Result<String, String> {
        let mut command = self.command();
        match style {
            Style::Header => {
                command.args(["-fno-validate-pch", "-include-pch"]).arg(self.header(options))
            }
            Style::OnDemand => {
                command.args(["-finclude-default-header", "-fdeclare-opencl-builtins"])
            }
        };
        command.args(options).args([output, "-disable-llvm-passes", "-O1", "-o", "-", "-"]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(source).unwrap();
        let output = child.wait_with_output().unwrap();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }
}

/// One build on a driver that is clang.
pub struct Driver<'a> {
    pub clang: &'a Clang,
    pub style: Style,
    pub options: &'a [String],
    /// The outcome of the last build.
    pub built: Result<String, String>,
}

impl Compiler for Driver<'_> {
    fn accepts(&mut self, text: &[u8]) -> oxclc::Result<bool> {
        Ok(self.clang.compile(self.style, self.options, text, "-fsyntax-only").is_ok())
    }

    fn builds(&mut self, text: &[u8]) -> oxclc::Result<bool> {
        self.built = self.clang.compile(self.style, self.options, text, "-emit-llvm");
        Ok(self.built.is_ok())
    }
}

/// The lines of each function that `ir` defines, without attributes and metadata.
pub fn functions(ir: &str) -> BTreeMap<&str, Vec<String>> {
    let bare = |line: &str| {
        // Ours for a private pointer may stand for the driver's for a generic one.
        let line = line.replace("addrspace(4) noundef %v.ascast", "noundef %v");
        let line = line.replace("%__oxclc_own_", "%");
        let words = line.split(", !").next().unwrap().split_whitespace();
        Vec::from_iter(words.filter(|word| !word.starts_with('#'))).join(" ")
    };
    let definitions = ir.split("\ndefine ").skip(1).map(|rest| rest.split("\n}").next().unwrap());
    definitions
        .map(|text| {
            (
                symbol(text).unwrap(),
                text.lines()
                    .skip(1)
                    .filter(|line| !line.contains("%v.ascast ="))
                    .map(bare)
                    .collect(),
            )
        })
        .collect()
}

/// The first function that `line` names.
pub fn symbol(line: &str) -> Option<&str> {
    Some(line.split_once('@')?.1.split_once('(')?.0.trim_matches('"'))
}

/// The name in a mangled `symbol`, or else that itself.
pub fn name(symbol: &str) -> &str {
    let Some(rest) = symbol.strip_prefix("_Z") else { return symbol };
    let rest = rest.trim_start_matches('L');
    let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap());
    &rest[..digits.parse().unwrap()]
}
