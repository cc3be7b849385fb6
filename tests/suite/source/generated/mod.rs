//! No call in a random program goes to the wrong function, under the layer or after `link`. The
//! judge is clang's view of the plain program.
//!
//! `OXCLC_SEEDS=0..20000` tries other programs than the usual few hundred.

mod judge;
mod programs;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::panic::catch_unwind;
use std::sync::Mutex;

use judge::{Clang, Driver, Style, functions, name, symbol};
use oxclc::source::{Linker, Program};
use oxclc::{OpenClC, Section};
use rayon::prelude::*;

/// Each of our functions as it was first seen, for a version of the language, guarded or not.
type Seen = Mutex<HashMap<(String, bool, String), Vec<String>>>;

/// The lines of each site, with each callee as what it is. In a `plain` program, a builtin that we
/// cover stands as ours.
fn meaning(ir: &str, is_plain: bool) -> BTreeMap<String, Vec<String>> {
    let functions = functions(ir);
    let is_covered = |name: &str| OpenClC::builtins().any(|builtin| builtin.name == name);
    let explain = |line: &String| {
        let Some(callee) = symbol(line) else { return line.clone() };
        let bare = name(callee).trim_start_matches("__oxclc_own_");
        // The driver's functions of integers have our bits.
        let is_replaced = is_plain || !line.contains("float") && !line.contains("double");
        let what = match (callee.strip_prefix("__oxclc_as_"), functions.get(callee)) {
            (Some(ours), Some(lines)) if lines.iter().any(|line| line.contains("@__oxclc_")) => {
                format!("builtin {}", ours.split('_').next().unwrap())
            }
            (_, Some(own)) => format!("own {own:?}"),
            _ if is_replaced && is_covered(bare) && is_builtin(callee) => format!("builtin {bare}"),
            _ => format!("undefined {bare}"),
        };
        line.replace(callee, &what).replace('"', "")
    };
    let sites = functions.iter().filter(|(name, _)| name.starts_with("site_"));
    sites.map(|(&name, lines)| (name.into(), lines.iter().map(explain).collect())).collect()
}

/// Whether `symbol` is that of one of OpenCL's overloads.
fn is_builtin(symbol: &str) -> bool {
    let machine = oxclc::Machine::new("spir64", "", 15).unwrap();
    let overloads =
        OpenClC::overloads([name(symbol)].into_iter().filter(|name| !Section::Extra.has(name)));
    overloads.iter().any(|overload| machine.symbols(overload).iter().any(|known| known == symbol))
}

/// Our functions in `ir` call no others, and are those of every other program.
fn assert_unchanged(ir: &str, options: &[String], seen: &Seen) {
    let is_relaxed =
        options.iter().any(|option| option.contains("relaxed") || option.contains("mad"));
    for (function, lines) in functions(ir)
        .into_iter()
        .filter(|(name, _)| name.starts_with("__oxclc_") && !name.contains("_own_"))
    {
        let mut callees = lines.iter().filter_map(|line| symbol(line));
        assert_eq!(
            callees.find(|callee| !callee.starts_with("__oxclc_") && !callee.starts_with("llvm.")),
            None
        );
        // An overload's own text depends on which vectors have a body.
        if !is_relaxed && !function.starts_with("__oxclc_as_") {
            let key = (options[0].clone(), ir.contains("volatile"), function.into());
            let first = seen.lock().unwrap().entry(key).or_insert(lines.clone()).clone();
            assert_eq!(first, lines, "{function}");
        }
    }
}

/// Gives how it has gone.
fn check(seed: u64, clang: &Clang, seen: &Seen) -> Vec<&'static str> {
    let (mut program, folder) = (programs::program(seed), tempfile::tempdir().unwrap());
    let (included, kernel) = (folder.path().join("my headers"), folder.path().join("kernel.cl"));
    fs::create_dir(&included).unwrap();
    program.headers.iter().for_each(|(name, text)| fs::write(included.join(name), text).unwrap());
    program.options.push(format!("-I{}", included.display()));
    let (options, source) = (&program.options[..], program.source.as_bytes());
    let style = [Style::Header, Style::OnDemand][seed as usize % 2];
    let Ok(plain) = clang.compile(style, options, source, "-emit-llvm") else {
        return vec!["not valid"];
    };
    let expected = meaning(&plain, true);
    let mut outcome = vec!["valid"];
    outcome.extend(plain.contains("e+03").then_some("with a function of its own"));
    let judge = |ir: &str, way: &str| {
        let found = meaning(ir, false);
        let mut pairs = found.values().flatten().zip(expected.values().flatten());
        let difference = pairs.find(|(found, expected)| found != expected);
        assert!(found == expected, "{way}, seed {seed}, {style:?}: {difference:#?}\n{program}");
        assert_unchanged(ir, options, seen);
    };

    let linker = Linker::default().with_options(options);
    let mut driver = Driver { clang, style, options, built: Err(String::new()) };
    match Program::read(&linker, source, &[]).unwrap().give(&mut driver, &[], false) {
        Ok(_) => judge(&driver.built.unwrap(), "the layer"),
        Err(error)
            if style == Style::OnDemand
                && (error.to_string().contains("hides") || program.redeclares) =>
        {
            outcome.push("reported by the layer")
        }
        Err(error) => panic!("seed {seed}, {style:?}: {error}\n{:?}\n{program}", driver.built),
    }

    // After `link`, such an overload joins the builtins, as it does with the whole header.
    if style == Style::OnDemand && program.hides_overload {
        return [outcome, vec!["not judged after link"]].concat();
    }
    // The file is built elsewhere, with the macros once more.
    let (_, linked) = linker.linked(source, &kernel).unwrap();
    let later = &options[..options.len() - usize::from(!program.defies_link)];
    match clang.compile(style, later, &linked, "-emit-llvm") {
        Ok(ir) if program.defies_link && leaves_undefined(&ir, &plain) => {
            outcome.push("linked, and fails to build")
        }
        Ok(ir) => judge(&ir, "link"),
        Err(_)
            if program.defies_link && (style == Style::OnDemand || options[0].ends_with("1.1")) =>
        {
            outcome.push("linked, and fails to build")
        }
        // As when a paste before that declaration may have made a call.
        Err(log) if log.contains("oxclc link cannot follow this") => {
            outcome.push("linked, and fails to build")
        }
        Err(log) => panic!("link, seed {seed}, {style:?}: {log}\n{program}"),
    }
    outcome
}

/// Whether `ir` calls a function that no driver has, where the `plain` program has a builtin.
fn leaves_undefined(ir: &str, plain: &str) -> bool {
    let mut declared = ir.lines().filter(|line| line.starts_with("declare")).filter_map(symbol);
    declared.any(|one| {
        !plain.contains(one) && (one.contains("enable_if") || one.contains("__oxclc_own_"))
    })
}

#[test]
fn no_call_goes_to_the_wrong_function() {
    let seeds = std::env::var("OXCLC_SEEDS").unwrap_or("0..300".into());
    let (start, end) = seeds.split_once("..").expect("OXCLC_SEEDS is a range");
    let (seeds, clang, seen) =
        (start.parse().unwrap()..end.parse::<u64>().unwrap(), Clang::new(), Seen::default());
    let outcomes: Vec<_> = seeds
        .clone()
        .into_par_iter()
        .flat_map(|seed| catch_unwind(|| check(seed, &clang, &seen)).unwrap_or(vec!["wrong"]))
        .collect();
    let mut counts = BTreeMap::<_, usize>::new();
    outcomes.into_iter().for_each(|outcome| *counts.entry(outcome).or_default() += 1);
    println!("{counts:?}");
    let share = |outcome| {
        counts.get(outcome).map_or(0.0, |&count| count as f64 / seeds.clone().count() as f64)
    };
    assert_eq!(counts.get("wrong"), None, "{counts:?}");
    assert!(share("not judged after link") < 0.05, "{counts:?}");
    assert!(share("valid") > 0.5 && share("with a function of its own") > 0.08, "{counts:?}");
    assert!(
        share("reported by the layer") < 0.08 && share("linked, and fails to build") < 0.1,
        "{counts:?}"
    );
}
