//! Our symbols against clang's: only its own output tells how it calls a builtin.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;

use oxclc::{AddressSpace, Formal, Overload, Toolchain, harness};
use rayon::prelude::*;

use crate::support::{CLANGS, TARGETS, clang, quietly, sample, toolchain, unresolved};

/// A function that calls each overload, as clang's own headers declare it.
fn caller<'a>(overloads: impl Iterator<Item = &'a Overload>) -> String {
    let argument = |(formal, _): (Formal, _)| {
        let ty = formal.declare("");
        if matches!(formal, Formal::Pointer { .. }) {
            format!("({ty})0")
        } else {
            format!("*({ty}*)p")
        }
    };
    let call = |overload: &Overload| {
        let arguments: Vec<_> = overload.parameters().into_iter().map(argument).collect();
        format!("  (void){}({});\n", overload.name(), arguments.join(", "))
    };
    format!(
        "{}void f(void *p) {{\n{}}}\n",
        harness::PRELUDE,
        overloads.map(call).collect::<String>()
    )
}

/// The calling convention and types of each builtin on a line that starts with `keyword`, with
/// the attributes that decide how values travel.
fn signatures(ir: &str, keyword: &str) -> BTreeMap<String, String> {
    const HINTS: [&str; 7] = [
        "noundef",
        "dso_local",
        "hidden",
        "dead_on_unwind",
        "dead_on_return",
        "readonly",
        "writable",
    ];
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

fn check(toolchain: &Toolchain, overloads: &[Overload]) {
    let (folder, target) = (tempfile::tempdir().unwrap(), toolchain.target());
    let context = format!("clang {} for {} {:?}", target.llvm, target.triple, target.cpu);
    let [source, library, linked] =
        ["k.cl", "oxclc.bc", "k.bc"].map(|name| folder.path().join(name));
    toolchain.build(overloads, &library).unwrap();
    assert_eq!(unresolved(&library), [""; 0], "{context}");

    // OpenCL C 1.2 sees the overloads for the named address spaces, and 2.0 the others.
    let mut theirs = BTreeMap::new();
    for (named, standard) in [(true, "-cl-std=CL1.2"), (false, "-cl-std=CL2.0")] {
        let is_named = |space| space != AddressSpace::Generic;
        let seen =
            overloads.iter().filter(|overload| named == overload.space.is_some_and(is_named));
        let compile = |text: String, options: &[&str]| {
            fs::write(&source, text).unwrap();
            let mut clang = toolchain.command();
            clang.args([standard, "-Wno-psabi", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]);
            quietly(clang.arg(&source).args(options))
        };
        theirs.extend(signatures(&compile(caller(seen.clone()), &["-S", "-o", "-"]), "declare "));

        // Symbols that match all link alike.
        let [library, linked] = [&library, &linked].map(|path| path.to_str().unwrap());
        let link = ["-c", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library, "-o", linked];
        compile(caller(seen.step_by(29)), &link);
        assert_eq!(unresolved(linked.as_ref()), [""; 0], "{context}");
    }

    let ours = signatures(&toolchain.ir(overloads), "define ");
    assert!(!ours.is_empty());
    // Each release of clang uses one of the two spellings of a generic pointer on amdgcn.
    let called = overloads.iter().map(|overload| overload.symbols(target)).map(|names| {
        names.iter().find(|name| theirs.contains_key(*name)).unwrap_or(&names[0]).clone()
    });
    for symbol in &called.chain(theirs.keys().cloned()).collect::<Vec<_>>() {
        assert_eq!(ours.get(symbol), theirs.get(symbol), "{symbol}, ours and that of {context}");
    }
}

/// The newest clang sees every overload, and the others a sample.
#[test]
fn every_symbol_is_what_clang_declares_and_links_without_a_warning() {
    let targets = TARGETS
        .into_iter()
        .chain([("x86_64", Some("native"))].into_iter().filter(|_| cfg!(target_arch = "x86_64")));
    let clangs: Vec<_> = CLANGS.into_iter().filter_map(clang).collect();
    let newest = clangs.last().expect("no clang: run `make test`").version();
    let all: Vec<_> =
        targets.flat_map(|target| clangs.iter().map(move |clang| (clang, target))).collect();
    all.into_par_iter().enumerate().for_each(|(turn, (clang, (triple, cpu)))| {
        let share = if clang.version() == newest { 1 } else { 6 };
        let overloads = sample(Overload::all(), share, turn);
        check(&Toolchain::new(clang.clone(), triple, cpu).unwrap(), &overloads);
    });
}

#[test]
fn the_spirv_libraries_are_valid() {
    // Debian 12 has no translator for clang 19.
    [(15, "spirv32"), (22, "spirv64")].into_par_iter().for_each(|(version, triple)| {
        let folder = tempfile::tempdir().unwrap();
        let library = folder.path().join("oxclc.spv");
        let overloads = sample(Overload::all(), 10, version as usize);
        toolchain(version, triple, None).build(&overloads, &library).unwrap();
        assert_eq!(quietly(Command::new("spirv-val").arg(&library)), "");
    });
}

/// A prototype without attributes, parameter names, white space or underscores before a qualifier.
fn outline(prototype: &str, unqualified: &str) -> String {
    let words = prototype.split(' ').filter(|word| !word.starts_with("__attribute__"));
    let prototype = words.collect::<Vec<_>>().join(" ").replace("__", "");
    let (head, parameters) = prototype.trim_end_matches([')', ';']).split_once('(').unwrap();
    let parameter = |text: &str| {
        let words = text.split([' ', '*']).filter(|word| !word.is_empty() && *word != "const");
        let constant = if text.contains("const ") { "const " } else { "" };
        match (text.contains('*'), &words.collect::<Vec<_>>()[..]) {
            (true, [space @ ("private" | "global" | "local" | "constant" | "generic"), ty, ..]) => {
                format!("{constant}{space} {ty}*")
            }
            (true, [ty, ..]) => format!("{constant}{unqualified} {ty}*"),
            (_, words) => words.first().copied().unwrap_or("void").into(),
        }
    };
    let parameters: Vec<_> = parameters.split(',').map(parameter).collect();
    format!("{}({})", head.trim(), parameters.join(","))
}

/// How the names start of what vendors add, and of what needs a runtime.
const NOT_OURS: &str = "amd_ arm_ intel_ async_ atom barrier capture_event clock_read \
    create_user_event enqueue_ get_ is_valid_event is_valid_reserve_id mem_fence ndrange_ prefetch printf read_ release_event \
    retain_event set_user_event sub_group_ wait_group_ work_group_ write_";

#[test]
fn no_overload_of_clangs_header_is_missing() {
    let ours: BTreeSet<_> = Overload::all().iter().map(|o| outline(&o.to_string(), "")).collect();
    for (triple, _) in TARGETS.into_iter().filter(|(_, cpu)| cpu.is_none()) {
        let toolchain = toolchain(22, triple, None);
        let resources = quietly(toolchain.command().arg("-print-resource-dir"));
        let header = format!("{}/include/opencl-c.h", resources.trim());

        let mut theirs = BTreeSet::new();
        for (standard, unqualified) in [("-cl-std=CL1.2", "private"), ("-cl-std=CL3.0", "generic")]
        {
            let options = [standard, "-E", "-P", "-cl-no-stdinc", "-x", "cl", &header];
            let text = quietly(toolchain.command().args(options));
            let is_ours = |line: &&str| {
                let head = line.rsplit_once('(').map(|(head, _)| head.trim_end());
                let last = head.and_then(|head| head.rsplit([' ', '*']).next());
                let name = last.unwrap_or_default();
                !NOT_OURS.split(' ').any(|stem| name.starts_with(stem))
            };
            let declared =
                text.lines().filter(|line| line.contains("overloadable") && line.ends_with(");"));
            theirs.extend(declared.filter(is_ours).map(|line| outline(line, unqualified)));
        }
        assert!(theirs.len() > 11_000, "{triple}: {}", theirs.len());
        assert_eq!(theirs.difference(&ours).collect::<Vec<_>>(), [""; 0], "{triple}");
    }
}
