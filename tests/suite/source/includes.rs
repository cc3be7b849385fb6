//! `link --target opencl-c` keeps the meaning of includes, and grows in proportion to its input.

use std::fs;
use std::path::Path;
use std::process::Command;

use oxclc::source::{Linker, Program};
use tempfile::TempDir;

use crate::support::{preferring, run, text};

/// A folder with these files, of which the first is the kernel.
struct Tree(TempDir, String);

impl Tree {
    fn new<N: AsRef<str>, T: AsRef<[u8]>>(files: impl IntoIterator<Item = (N, T)>) -> Self {
        let (folder, mut kernel) = (TempDir::with_prefix("café tree").unwrap(), None);
        for (name, text) in files {
            let path = folder
                .path()
                .join(kernel.get_or_insert(name.as_ref().to_owned()))
                .with_file_name(name.as_ref());
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder, kernel.unwrap())
    }

    /// The linked text, without ours.
    fn linked(&self, options: &[String]) -> oxclc::Result<String> {
        let output = self.0.path().join("out.cl");
        let prelude =
            Linker::default().with_options(options).link(&self.0.path().join(&self.1), &output)?;
        Ok(text(&fs::read(output).unwrap()).replace(&prelude.text, ""))
    }

    /// With each of `macros` in turn, the preprocessor makes the same of the linked text as of the kernel.
    fn assert_same(&self, folders: &[&str], macros: &[&str]) -> usize {
        let folders = Vec::from_iter(
            folders.iter().map(|folder| format!("-I{}", self.0.path().join(folder).display())),
        );
        let (linked, elsewhere) = (self.linked(&folders).unwrap(), tempfile::tempdir().unwrap());
        fs::write(elsewhere.path().join("linked.cl"), &linked).unwrap();
        for &defined in macros {
            let words = |file: &Path, folders: &[String]| {
                let mut clang = Command::new(preferring(22).program());
                let output = run(clang
                    .args(["-E", "-P", "-cl-no-stdinc", "-D", defined])
                    .args(folders)
                    .arg(file));
                assert!(output.status.success(), "{}", text(&output.stderr));
                Vec::from_iter(text(&output.stdout).split_whitespace().map(String::from))
            };
            let expected = words(&self.0.path().join(&self.1), &folders);
            assert!(!expected.is_empty());
            assert_eq!(
                words(&elsewhere.path().join("linked.cl"), &[]),
                expected,
                "{defined}\n{linked}"
            );
        }
        linked.len()
    }
}

#[test]
fn the_preprocessor_makes_the_same_of_a_linked_file() {
    let kernel = "#if __has_include(\"cfg.h\") && !__has_include(<absent.h>)\n#include \"cfg.h\"\n#endif\n\
        #ifdef A\n#include \"guarded.h\"\n#else\nno __LINE__\n#endif\n__LINE__\n#include \"guarded.h\"\n\
        #include \"again.h\"\n#undef AGAIN\n#include \"again.h\"\n#include \"twin.h\"\n#include \"inner.h\"\n\
        #include <next.h>\n#include \"once.h\"\n#include \"once.h\"\n#include \"self.h\"\n\
        /*\n#include \"cfg.h\"\n*/ // \\\n#include \"cfg.h\"\n#line 500 \"other.cl\"\n#inc\\\nlude \"cfg.h\"\n__LINE__ __FILE__";
    let tree = Tree::new([
        ("k.cl", kernel),
        ("cfg.h", "\u{feff}configured __LINE__\r\n"),
        ("guarded.h", "#ifndef GUARD\n#define GUARD\nguarded\n#endif"),
        ("again.h", "#if !defined(AGAIN)\n#define AGAIN\nagain\n#endif\n"),
        // It shares a guard, so it never counts, and nor does what it includes.
        ("twin.h", "#ifndef GUARD\n#define GUARD\n#include \"inner.h\"\n#endif\n"),
        ("inner.h", "#pragma once\ninner"),
        ("first/next.h", "first\n#include_next <next.h>\n"),
        ("second/next.h", "second // \\"),
        ("next.h", "beside"),
        ("once.h", "#ifdef A\n#pragma once\n#endif\nonce"),
        ("self.h", "self\n#ifndef DEEP\n#define DEEP\n#include \"self.h\"\n#endif\n"),
    ]);
    tree.assert_same(&["first", "second"], &["A", "B"]);
}

/// So many headers, each of which has all the earlier ones between two lines.
fn web(count: usize, is_guarded: bool, [before, after]: [&str; 2]) -> Tree {
    let header = |n: usize| {
        let includes =
            String::from_iter((0..n).rev().map(|m| format!("{before}#include \"{m}.h\"\n{after}")));
        let text = format!("{includes}word_{n}\n");
        (
            format!("{n}.h"),
            if is_guarded { format!("#ifndef H{n}\n#define H{n}\n{text}#endif\n") } else { text },
        )
    };
    Tree::new((0..count).rev().map(header))
}

#[test]
fn a_web_of_headers_stays_small() {
    assert!(web(22, true, ["", ""]).assert_same(&[], &["A"]) < 8 << 10);
    let conditional = ["#ifdef A\n", "#endif\n"];
    let [small, large] =
        [22, 44].map(|count| web(count, true, conditional).assert_same(&[], &["A", "B"]));
    // The second has four times the text.
    assert!(large < 5 * small && small < 400 << 10, "{small} {large}");
}

#[test]
fn a_source_past_a_limit_is_refused() {
    let chain = (0..250).map(|n| (format!("{n}.h"), format!("#include \"{}.h\"", n + 1)));
    for (tree, cause) in [
        (web(40, false, ["", ""]), "32 MiB"),
        (Tree::new([("k.cl", " ".repeat((32 << 20) + 1))]), "32 MiB"),
        (Tree::new(chain), "deeper than 200"),
        (Tree::new([("k.cl", "#if __has_include(NAME)\n#endif")]), "a macro names the file"),
    ] {
        let error = tree.linked(&[]).unwrap_err().to_string();
        assert!(error.contains(cause) && !tree.0.path().join("out.cl").exists(), "{error}");
    }
}

#[test]
fn no_jumble_of_tokens_upsets_the_scanner() {
    const PIECES: &str = "\n#if |\n#ifndef G\n#define G\n|\n#else\n|\n#elif 1|\n#endif|\n#include |\"a.h\"|<a.h>|\n#pragma once\n|\
        \n#line 7|\n#ifndef __OXCLC_SOURCE\n|__has_include(|(|)|\\\n|??/|\r|/*|*/|//|\"|'|##|float |y0|FP_CONTRACT ON|\u{feff}|1e+";
    let (pieces, mut random) = (Vec::from_iter(PIECES.split('|')), fastrand::Rng::with_seed(1));
    let (tree, linker) = (Tree::new([("k.cl", "")]), Linker::default().with_reproducible(true));
    for _ in 0..300 {
        let mut jumble = || {
            String::from_iter((0..random.usize(..24)).map(|_| pieces[random.usize(..pieces.len())]))
        };
        let (source, header) = (jumble() + "\nlast_word", jumble());
        fs::write(tree.0.path().join("a.h"), &header).unwrap();
        let refusal =
            Program::read(&linker, source.as_bytes(), &[("a.h".into(), header.into())]).err();
        assert!(
            refusal.is_none_or(|error| error.to_string().contains("__has_include")),
            "{source:?}"
        );
        match Linker::default().linked(source.as_bytes(), &tree.0.path().join("k.cl")) {
            Ok((_, linked)) => assert!(text(&linked).contains("last_word"), "{source:?}"),
            Err(error) => assert!(matches!(error, oxclc::Error::Source(_)), "{source:?}"),
        }
    }
}
