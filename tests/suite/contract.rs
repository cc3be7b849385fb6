//! Our symbols against clang's: only its own output tells how it calls a builtin.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;

use oxclc::{AddressSpace, Overload, Toolchain, harness};
use rayon::prelude::*;

use crate::support::{CLANGS, TARGETS, clang, quietly, toolchain, unresolved};

/// A function that calls each overload, as clang's own headers declare it. OpenCL C 1.2 sees
/// those for the named address spaces, and 2.0 those for the generic one.
fn callers(generic: bool) -> String {
    let caller = |(index, overload): (usize, Overload)| {
        let inputs = overload.inputs().into_iter().enumerate();
        let inputs = inputs.map(|(i, ty)| (format!("{ty} *a{i}"), format!("*a{i}")));
        let output =
            overload.output().map(|(ty, space)| (format!("{} {ty} *p", space.name()), "p".into()));
        let (parameters, arguments): (Vec<_>, Vec<_>) = inputs.chain(output).unzip();
        let (parameters, arguments) = (parameters.join(", "), arguments.join(", "));
        let (result, name) = (overload.result(), overload.builtin.name);
        format!("void call{index}({result} *r, {parameters}) {{ *r = {name}({arguments}); }}\n")
    };
    let mut overloads = Overload::all();
    overloads.retain(|overload| generic == (overload.space == Some(AddressSpace::Generic)));
    harness::PRELUDE.to_owned() + &overloads.into_iter().enumerate().map(caller).collect::<String>()
}

/// The calling convention and types of each builtin on a line that starts with `keyword`, with
/// the attributes that decide how values travel.
fn signatures(ir: &str, keyword: &str) -> BTreeMap<String, String> {
    const HINTS: [&str; 6] =
        ["noundef", "dso_local", "hidden", "dead_on_unwind", "dead_on_return", "writable"];
    let essence = |text: &str| {
        let words = text.split(' ').filter(|word| !HINTS.contains(word) && !word.starts_with('%'));
        let text = words.collect::<Vec<_>>().join(" ");
        // A typed pointer, as an opaque one.
        match text.split_once('*') {
            Some((pointee, rest)) => {
                format!("ptr{}{rest}", pointee.find(" addrspace").map_or("", |at| &pointee[at..]))
            }
            None => text,
        }
    };
    let signature = |line: &str| {
        let (result, rest) = line.strip_prefix(keyword)?.split_once(" @_Z")?;
        let (name, rest) = rest.split_once('(')?;
        let parameters: Vec<_> = rest.rsplit_once(')')?.0.split(", ").map(essence).collect();
        Some((format!("_Z{name}"), format!("{}({})", essence(result), parameters.join(", "))))
    };
    ir.lines().filter_map(signature).collect()
}

fn check(toolchain: &Toolchain) {
    let (folder, target) = (tempfile::tempdir().unwrap(), toolchain.target());
    let context = format!("clang {} for {} {:?}", target.llvm, target.triple, target.cpu);
    let [source, library, linked] =
        ["k.cl", "oxclc.bc", "k.bc"].map(|name| folder.path().join(name));
    toolchain.build(&Overload::all(), &library).unwrap();

    let mut theirs = BTreeMap::new();
    for (generic, standard) in [(false, "-cl-std=CL1.2"), (true, "-cl-std=CL2.0")] {
        fs::write(&source, callers(generic)).unwrap();
        let compile = |options: &[&str]| {
            let mut clang = toolchain.command();
            clang.args([standard, "-Wno-psabi", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]);
            clang.arg(&source).args(options);
            clang
        };
        theirs.extend(signatures(&quietly(&mut compile(&["-S", "-o", "-"])), "declare "));

        let mut link = compile(&["-c", "-Xclang", "-mlink-builtin-bitcode", "-Xclang"]);
        quietly(link.arg(&library).arg("-o").arg(&linked));
        assert_eq!(unresolved(&linked), [""; 0], "{context}");
    }

    let ours = signatures(&toolchain.ir(&Overload::all()), "define ");
    assert!(!ours.is_empty());
    // Each release of clang uses one of the two spellings of a generic pointer on amdgcn.
    let symbols = Overload::all().into_iter().map(|overload| overload.symbols(target.architecture));
    let called = symbols.map(|names| {
        names.iter().find(|name| theirs.contains_key(*name)).unwrap_or(&names[0]).clone()
    });
    for symbol in &called.chain(theirs.keys().cloned()).collect::<Vec<_>>() {
        assert_eq!(ours.get(symbol), theirs.get(symbol), "{symbol}, ours and that of {context}");
    }
}

#[test]
fn every_symbol_is_what_clang_declares_and_links_without_a_warning() {
    let targets = TARGETS
        .into_iter()
        .chain([("x86_64", Some("native"))].into_iter().filter(|_| cfg!(target_arch = "x86_64")));
    let clangs: Vec<_> = CLANGS.into_iter().filter_map(clang).collect();
    assert!(!clangs.is_empty(), "no clang: run `make test`");
    let all: Vec<_> =
        targets.flat_map(|target| clangs.iter().map(move |clang| (clang, target))).collect();
    all.into_par_iter().for_each(|(clang, (triple, cpu))| {
        check(&Toolchain::new(clang.clone(), triple, cpu).unwrap())
    });
}

#[test]
fn the_spirv_libraries_are_valid() {
    // Debian 12 has no translator for clang 19.
    [(15, "spirv32"), (22, "spirv64")].into_par_iter().for_each(|(version, triple)| {
        let folder = tempfile::tempdir().unwrap();
        let library = folder.path().join("oxclc.spv");
        toolchain(version, triple, None).build(&Overload::all(), &library).unwrap();
        assert_eq!(quietly(Command::new("spirv-val").arg(&library)), "");
    });
}

/// A prototype without attributes, parameter names, white space or underscores before a qualifier.
fn outline(prototype: &str, unqualified: &str) -> String {
    let words = prototype.split(' ').filter(|word| !word.starts_with("__attribute__"));
    let prototype = words.collect::<Vec<_>>().join(" ").replace("__", "");
    let (head, parameters) = prototype.trim_end_matches([')', ';']).split_once('(').unwrap();
    let parameter = |text: &str| match (
        text.contains('*'),
        &text.split([' ', '*']).filter(|w| !w.is_empty()).collect::<Vec<_>>()[..],
    ) {
        (true, [space @ ("private" | "global" | "local" | "generic"), ty, ..]) => {
            format!("{space} {ty}*")
        }
        (true, [ty, ..]) => format!("{unqualified} {ty}*"),
        (_, words) => words[0].into(),
    };
    format!(
        "{}({})",
        head.trim(),
        parameters.split(',').map(parameter).collect::<Vec<_>>().join(",")
    )
}

#[test]
fn no_math_overload_of_clangs_header_is_missing() {
    let toolchain = toolchain(22, "spir64", None);
    let resources = quietly(toolchain.command().arg("-print-resource-dir"));
    let header = fs::read_to_string(format!("{}/include/opencl-c.h", resources.trim())).unwrap();
    let (start, end) =
        (header.find("- Math functions").unwrap(), header.find("- Integer Functions").unwrap());
    // The whole header, for its macros, with marks around the section.
    let marked = format!(
        "{}\nSECTION //{}\nSECTION //{}",
        &header[..start],
        &header[start..end],
        &header[end..]
    );
    let source = tempfile::NamedTempFile::with_suffix(".cl").unwrap();
    fs::write(&source, marked).unwrap();

    let mut theirs = BTreeSet::new();
    for (standard, unqualified) in [("-cl-std=CL1.2", "private"), ("-cl-std=CL3.0", "generic")] {
        let text = quietly(
            toolchain.command().args([standard, "-E", "-P", "-cl-no-stdinc"]).arg(source.path()),
        );
        let lines =
            text.split("SECTION").nth(1).unwrap().lines().filter(|line| line.ends_with(");"));
        theirs.extend(lines.map(|line| outline(line, unqualified)));
    }
    let ours: BTreeSet<_> = Overload::all().iter().map(|o| outline(&o.to_string(), "")).collect();
    assert!(theirs.len() > 1000);
    assert_eq!(theirs.difference(&ours).collect::<Vec<_>>(), [""; 0]);
}
