//! Our symbols against clang's: only its own output tells how it calls a builtin.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;

use oxclc::{
    AddressSpace, Builtin, Formal, Machine, Overload, Routine, Section, Toolchain, harness,
};
use rayon::prelude::*;

use crate::support::{
    clang, clangs, imports, machines, other_systems, quietly, recent, sample, toolchain,
    tries_everything,
};

const EXTENSIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/include/oxclc_extensions.h");

/// A function that calls each overload, as clang's own headers declare it.
fn caller<'a>(functions: impl Iterator<Item = &'a Function>) -> String {
    let argument = |formal: &Formal| {
        let ty = formal.declare("");
        match formal {
            Formal::Pointer { .. } | Formal::Event => format!("({ty})0"),
            _ => format!("*({ty}*)p"),
        }
    };
    let call = |function: &Function| {
        let arguments: Vec<_> = function.parameters.iter().map(argument).collect();
        format!("  (void){}({});\n", function.name, arguments.join(", "))
    };
    // Which of the routines clang declares depends on its release and on the language.
    let (mut prototypes, mut calls) = (String::new(), String::new());
    for function in functions {
        prototypes += &function.prototype;
        calls += &call(function);
    }
    format!("{}{prototypes}void f(void *p) {{\n{calls}}}\n", harness::PRELUDE)
}

/// An overload or a routine.
struct Function {
    name: String,
    parameters: Vec<Formal>,
    symbols: Vec<String>,
    prototype: String,
}

fn is_standard(builtin: &Builtin) -> bool {
    !Section::Extra.has(builtin.name) && !Section::Intrinsic.has(builtin.name)
}

fn functions(target: &Machine, overloads: &[Overload], routines: &[Routine]) -> Vec<Function> {
    let overloads = overloads.iter().map(|overload| Function {
        name: overload.name(),
        parameters: overload.parameters().into_iter().map(|(formal, _)| formal).collect(),
        symbols: target.symbols(overload),
        prototype: match is_standard(overload.builtin) {
            true => String::new(),
            false => harness::prototypes(&[*overload]),
        },
    });
    let routines = routines.iter().map(|routine| Function {
        name: routine.name.clone(),
        parameters: routine.parameters.clone(),
        symbols: target.routine_symbols(routine),
        prototype: format!("__attribute__((overloadable)) {routine};\n"),
    });
    overloads.chain(routines).filter(|f| f.symbols.iter().any(|s| is_mangled(s))).collect()
}

fn is_mangled(symbol: &str) -> bool {
    targets::demangled(symbol) != symbol
}

/// The calling convention and types of each builtin on a line that starts with `keyword`, with
/// the attributes that decide how values travel.
pub fn signatures(ir: &str, keyword: &str) -> BTreeMap<String, String> {
    const HINTS: [&str; 8] = [
        "protected",
        "noundef",
        "dso_local",
        "hidden",
        "dead_on_unwind",
        "dead_on_return",
        "readonly",
        "writable",
    ];
    let essence = |text: &str| {
        let text = text.replace("%opencl.event_t", "i8");
        let words = text.split(' ').filter(|word| !HINTS.contains(word) && !word.starts_with('%'));
        let text = words.collect::<Vec<_>>().join(" ");
        // Only that of a copy or of a result is part of the call.
        let is_hint = !text.contains("byval") && !text.contains("sret");
        let text = text.split_once(" align ").filter(|_| is_hint).map_or(&*text, |(ty, _)| ty);
        // A typed pointer, as an opaque one.
        match text.rsplit_once('*') {
            Some((pointee, rest)) => {
                let outermost = pointee.rsplit('*').next().unwrap();
                format!(
                    "ptr{}{rest}",
                    outermost.find(" addrspace").map_or("", |at| &outermost[at..])
                )
            }
            None => text.into(),
        }
    };
    let signature = |line: &str| {
        let (result, rest) = line.strip_prefix(keyword)?.split_once(" @")?;
        let (name, rest) = rest.split(" prefix ").next()?.split_once('(')?;
        let name = Some(name.trim_matches('"')).filter(|name| name.starts_with(['_', '?']))?;
        let parameters: Vec<_> = rest.rsplit_once(')')?.0.split(", ").map(essence).collect();
        Some((name.into(), format!("{}({})", essence(result), parameters.join(", "))))
    };
    ir.lines().filter_map(signature).collect()
}

fn check(toolchain: &Toolchain, overloads: &[Overload], routines: &[Routine]) {
    let (folder, target) = (tempfile::tempdir().unwrap(), toolchain.machine());
    let context = format!("clang {} for {} {:?}", target.llvm(), target.triple(), target.cpu());
    let [source, library, linked] =
        ["k.cl", "oxclc.bc", "k.bc"].map(|name| folder.path().join(name));
    toolchain.build(overloads, &library).unwrap();
    let needed = imports(toolchain.command(), &library);
    assert!(needed.iter().all(|name| name == "vprintf"), "{context}: {needed:?}");
    let functions = functions(target, overloads, routines);

    // OpenCL C 1.2 sees the overloads for the named address spaces, and 2.0 the others.
    let mut theirs = BTreeMap::new();
    for (named, standard) in [(true, "-cl-std=CL1.2"), (false, "-cl-std=CL2.0")] {
        let is_named = |formal: &Formal| matches!(formal, Formal::Pointer { space, .. } if *space != AddressSpace::Generic);
        let in_version_1 =
            |f: &Function| f.prototype.is_empty() && f.parameters.iter().any(is_named);
        let seen = functions.iter().filter(|function| named == in_version_1(function));
        let compile = |text: String, options: &[&str]| {
            fs::write(&source, text).unwrap();
            let mut clang = toolchain.command();
            clang.args([
                standard,
                "-Wno-psabi",
                "-Wno-atomic-memory-ordering",
                "-emit-llvm",
                "-Xclang",
                "-disable-llvm-passes",
            ]);
            // From release 22 on, clang has declarations of its own to hold us to.
            clang.args(if target.llvm() < 22 {
                ["-include", EXTENSIONS]
            } else {
                ["-Xclang", "-cl-ext=+cl_amd_media_ops,+cl_amd_media_ops2"]
            });
            quietly(clang.arg(&source).args(options))
        };
        theirs.extend(signatures(&compile(caller(seen.clone()), &["-S", "-o", "-"]), "declare "));

        // Symbols that match all link alike.
        let [library, linked] = [&library, &linked].map(|path| path.to_str().unwrap());
        let link = ["-c", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library, "-o", linked];
        compile(caller(seen.step_by(if overloads.len() > 1000 { 29 } else { 7 })), &link);
        assert_eq!(imports(toolchain.command(), linked.as_ref()), [""; 0], "{context}");
    }

    let ours = signatures(&targets::Library::new(target, overloads, routines).llvm(), "define ");
    assert!(!ours.is_empty());
    // Each release of clang uses one of the two spellings of a generic pointer on amdgcn.
    let called = functions.iter().map(|Function { symbols: names, .. }| {
        names.iter().find(|name| theirs.contains_key(*name)).unwrap_or(&names[0]).clone()
    });
    for symbol in &called.chain(theirs.keys().cloned()).collect::<Vec<_>>() {
        assert_eq!(ours.get(symbol), theirs.get(symbol), "{symbol}, ours and that of {context}");
    }
}

/// The newest clang sees every function for one target, and each other pair a sample.
#[test]
fn every_symbol_is_what_clang_declares_and_links_without_a_warning() {
    let targets = machines()
        .chain([("x86_64", Some("native"))].into_iter().filter(|_| cfg!(target_arch = "x86_64")));
    let clangs: Vec<_> = clangs().into_iter().filter_map(clang).collect();
    let newest = clangs.last().expect("no clang: run `make test`").version();
    let all: Vec<_> =
        targets.flat_map(|target| clangs.iter().map(move |clang| (clang, target))).collect();
    all.into_par_iter().enumerate().for_each(|(turn, (clang, (triple, cpu)))| {
        let share = if clang.version() == newest && triple == "nvptx64" { 1 } else { 40 };
        let toolchain = Toolchain::probe(clang.clone(), triple, cpu).unwrap();
        let routines = sample(toolchain.machine().routines(), share, turn);
        check(&toolchain, &sample(Overload::all(), share, turn), &routines);
    });
}

/// `make test` gives each of these one clang in turn, and a smaller sample.
#[test]
fn so_is_every_symbol_on_windows_and_macos() {
    let clangs: Vec<_> = clangs().into_iter().filter_map(clang).collect();
    let mut all = Vec::new();
    for (turn, target) in other_systems().enumerate() {
        let turns = clangs.iter().rev().cycle().skip(turn);
        let count = if tries_everything() { clangs.len() } else { 1 };
        all.extend(turns.take(count).map(|clang| (clang, target)));
    }
    all.into_par_iter().enumerate().for_each(|(turn, (clang, (triple, cpu)))| {
        let toolchain = Toolchain::probe(clang.clone(), triple, cpu).unwrap();
        let routines = sample(toolchain.machine().routines(), 10, turn);
        check(&toolchain, &sample(Overload::all(), 100, turn), &routines);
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

/// Other names of types, on a 64-bit target.
const ALIASES: [(&str, &str); 7] = [
    ("unsigned int", "uint"),
    ("unsigned long", "ulong"),
    ("cl_mem_fence_flags", "uint"),
    ("atomic_flag *", "atomic_int *"),
    ("uintptr_t", "ulong"),
    ("intptr_t", "long"),
    ("ptrdiff_t", "long"),
];

/// A prototype without attributes, parameter names, white space or underscores before a qualifier.
fn outline(prototype: &str, unqualified: &str) -> String {
    let words = prototype.split(' ').filter(|word| !word.starts_with("__attribute__"));
    let prototype = words.collect::<Vec<_>>().join(" ").replace("__", "");
    let prototype = ALIASES.iter().fold(prototype, |text, (alias, ty)| text.replace(alias, ty));
    let (head, parameters) = prototype.trim_end_matches([')', ';']).split_once('(').unwrap();
    let parameter = |text: &str| {
        let qualifiers = ["const", "volatile"];
        let words =
            text.split([' ', '*']).filter(|word| !word.is_empty() && !qualifiers.contains(word));
        let qualifier = qualifiers.into_iter().find(|word| text.contains(&format!("{word} ")));
        let qualifier = qualifier.unwrap_or_default();
        match (text.contains('*'), &words.collect::<Vec<_>>()[..]) {
            (true, [space @ ("private" | "global" | "local" | "constant" | "generic"), ty, ..]) => {
                format!("{qualifier} {space} {ty}*")
            }
            (true, [ty, ..]) => format!("{qualifier} {unqualified} {ty}*"),
            (_, words) => words.first().copied().unwrap_or("void").into(),
        }
    };
    let parameters: Vec<_> = parameters.split(',').map(parameter).collect();
    format!("{}({})", head.trim(), parameters.join(","))
}

/// How the names start of what vendors add, and of what no library can supply by itself.
const NOT_OURS: &str = "arm_ intel_ capture_event create_user_event enqueue_ get_default_queue \
    get_image_ is_valid_event is_valid_reserve_id ndrange_ read_image release_event retain_event \
    set_user_event write_image";
/// Those of what only a GPU's library has.
const RUNTIME: &str = "async_ atom barrier clock_read get_ mem_fence prefetch read_mem_fence \
    sub_group_ wait_group_ work_group_ write_mem_fence";

#[test]
fn our_header_declares_just_the_extra_functions() {
    let toolchain = toolchain(22, "spir64", None);
    let overloads = oxclc::find("extra").unwrap().into_iter().flat_map(Overload::of);
    let routines = toolchain.machine().routines().into_iter().map(|routine| routine.to_string());
    let prototypes = overloads.map(|overload| overload.to_string()).chain(routines);
    let ours: BTreeSet<_> = prototypes.map(|prototype| outline(&prototype, "")).collect();

    let header = concat!(env!("CARGO_MANIFEST_DIR"), "/include/oxclc.h");
    let declarations = |standard| {
        let options = [standard, "-E", "-P", "-cl-no-stdinc", "-x", "cl", header];
        let text = quietly(toolchain.command().args(options)).replace(", const))", "))");
        let text = String::from_iter(text.lines().filter(|line| !line.starts_with('#')));
        Vec::from_iter(text.split_terminator(';').map(|line| outline(line.trim(), "")))
    };
    let declared = ["-cl-std=CL1.2", "-cl-std=CL2.0"].into_iter().flat_map(declarations).collect();
    assert_eq!(ours.symmetric_difference(&declared).collect::<Vec<_>>(), [""; 0]);
}

/// A call of an overload that the header lacks would be converted to fit another, or would fail.
#[test]
fn the_header_of_extensions_declares_them_for_every_clang_and_language() {
    let is_extension = |name: &str| {
        let fold = name.strip_prefix("work_group_").and_then(|name| name.rsplit_once('_'));
        ["amd_", "clock_", "async_work_group_copy_"].iter().any(|stem| name.starts_with(stem))
            || fold.is_some_and(|(_, fold)| ["mul", "and", "or", "xor"].contains(&fold))
    };
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("k.cl");
    let names = "cl_amd_media_ops cl_amd_media_ops2 cl_khr_kernel_clock cl_khr_extended_async_copies \
        cl_khr_async_work_group_copy_fence cl_khr_work_group_uniform_arithmetic";
    for (version, triple, standard, announced) in [
        (15, "aarch64", "-cl-std=CL1.2", 2),
        (15, "amdgcn-amd-amdhsa", "-cl-std=CL2.0", 6),
        (recent(), "nvptx64", "-cl-std=clc++", 6),
        (22, "amdgcn-amd-amdhsa", "-cl-std=CL3.0", 6),
    ] {
        let toolchain = toolchain(version, triple, None);
        let target = toolchain.machine();
        let mut functions = functions(target, &Overload::all(), &target.routines());
        functions.retain(|function| is_extension(&function.name));
        functions.iter_mut().for_each(|function| function.prototype.clear());
        let demand = |name| format!("#ifndef {name}\n#error {name}\n#endif\n");
        let demands: String = names.split(' ').take(announced).map(demand).collect();
        let pragma = "#pragma OPENCL EXTENSION cl_amd_media_ops : enable\n";
        fs::write(&source, demands + pragma + &caller(functions.iter())).unwrap();

        let options = [standard, "-include", EXTENSIONS, "-O0", "-S", "-emit-llvm", "-o", "-"];
        let ir = quietly(toolchain.command().args(options).arg(&source));
        let ours = BTreeSet::from_iter(functions.iter().map(|function| &function.symbols[0]));
        let theirs = signatures(&ir, "declare ");
        let differing = Vec::from_iter(&ours ^ &BTreeSet::from_iter(theirs.keys()));
        assert!(ours.len() > 150 && differing.is_empty(), "{triple}: {differing:?}");
    }
}

#[test]
fn no_overload_of_clangs_header_is_missing() {
    let overloads = Overload::all().into_iter().map(|overload| overload.to_string());
    let prototypes =
        overloads.chain(oxclc::routines().into_iter().map(|routine| routine.to_string()));
    let ours: BTreeSet<_> = prototypes.map(|prototype| outline(&prototype, "")).collect();
    for (triple, _) in machines().filter(|(_, cpu)| cpu.is_none()) {
        let toolchain = toolchain(22, triple, None);
        let resources = quietly(toolchain.command().arg("-print-resource-dir"));
        let header = format!("{}/include/opencl-c.h", resources.trim());
        let runtime = RUNTIME.split(' ').filter(|_| !toolchain.machine().family().is_gpu());
        let left_out: Vec<_> = NOT_OURS.split(' ').chain(runtime).collect();

        let mut theirs = BTreeSet::new();
        for (standard, unqualified) in [("-cl-std=CL1.2", "private"), ("-cl-std=CL3.0", "generic")]
        {
            let options = [standard, "-E", "-P", "-cl-no-stdinc", "-x", "cl", &header];
            let text = quietly(toolchain.command().args(options));
            let is_ours = |line: &&str| {
                let head = line.rsplit_once('(').map(|(head, _)| head.trim_end());
                let last = head.and_then(|head| head.rsplit([' ', '*']).next());
                let name = last.unwrap_or_default();
                !left_out.iter().any(|stem| name.starts_with(stem))
            };
            let declared =
                text.lines().filter(|line| line.contains("overloadable") && line.ends_with(");"));
            theirs.extend(declared.filter(is_ours).map(|line| outline(line, unqualified)));
        }
        assert!(theirs.len() > 11_000, "{triple}: {}", theirs.len());
        assert_eq!(theirs.difference(&ours).collect::<Vec<_>>(), [""; 0], "{triple}");
    }
}
