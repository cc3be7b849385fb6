//! The rules of `edge_cases.txt`, bit for bit.
//!
//! They are checked natively. Their inputs are also among those of `verify`, where every device and
//! every object file must give the native bits.

use std::collections::HashSet;
use std::f64::consts::PI;

use gentype::Lanes;
use oxclc::{Builtin, Scalar, Variant, verify};

use crate::support::with_spec;

fn number(word: &str, scalar: Scalar) -> u64 {
    let (sign, word) = word.strip_prefix('-').map_or((1.0, word), |rest| (-1.0, rest));
    let before = |value| scalar.decode(scalar.encode(value) - 1);
    let magnitude = match word {
        "tiny" => scalar.decode(1),
        "below1" => before(1.0),
        "max" => before(f64::INFINITY),
        "pi" => PI,
        "pi/2" => PI / 2.0,
        "pi/4" => PI / 4.0,
        "3pi/4" => PI * 0.75,
        _ => word.parse().unwrap_or_else(|_| panic!("`{word}` is no number")),
    };
    scalar.encode(sign * magnitude)
}

/// The name, arguments and results of each rule, with its signs spelled out.
fn rules() -> Vec<[String; 3]> {
    let lines = include_str!("edge_cases.txt").lines();
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let signed = lines
        .flat_map(|line| [("", "-"), ("-", "")].map(|(a, b)| line.replace('±', a).replace('∓', b)));
    let split = |rule: String| {
        let (call, results) = rule.split_once(") = ").expect(&rule);
        let (name, arguments) = call.split_once('(').expect(&rule);
        [name, arguments, results].map(String::from)
    };
    signed.map(split).collect()
}

fn check(builtin: &Builtin, variant: &Variant, rules: &[&[String; 3]]) {
    let (element, columns) = (variant.element, verify::inputs(builtin, variant, 0));
    let row = |index| columns.iter().map(|column| column.get(index)).collect::<Vec<_>>();
    let verified: HashSet<_> = (0..columns[0].count()).map(row).collect();

    for [_, arguments, results] in rules {
        let mut inputs = vec![vec![]];
        for (choices, &scalar) in arguments.split(", ").zip(variant.inputs) {
            let extend =
                |word| inputs.iter().map(move |row| [row, &[number(word, scalar)][..]].concat());
            inputs = choices.split('|').flat_map(extend).collect();
        }
        for input in inputs {
            let context =
                format!("{}({arguments}) = {results}, for {element:?} {input:#x?}", builtin.name);
            assert!(verified.contains(&input), "no device is asked for {context}");
            let lanes: Vec<_> = input.chunks(1).map(|bits| Lanes::new(bits, 0)).collect();
            let (result, output) = (variant.native)(&lanes);
            let found = [result].into_iter().chain(output).zip(variant.results.iter().copied());
            for ((found, scalar), word) in found.zip(results.split(", ")) {
                let right = if word == "nan" {
                    scalar.decode(found).is_nan()
                } else {
                    found == number(word, scalar)
                };
                assert!(right, "{found:#x} breaks {context}");
            }
        }
    }
}

#[test]
fn every_prescribed_result_is_exact() {
    let (rules, mut used) = (rules(), HashSet::new());
    let builtins = ["math", "extra"].into_iter().flat_map(|section| oxclc::find(section).unwrap());
    for builtin in builtins.flat_map(with_spec).chain(oxclc::of_tier(oxclc::Tier::Exact)) {
        let name = builtin.name.strip_prefix("half_").unwrap_or(builtin.name);
        let rules: Vec<_> = rules.iter().filter(|rule| rule[0] == name).collect();
        builtin.variants.iter().for_each(|variant| check(builtin, variant, &rules));
        used.insert(name);
    }
    assert_eq!(rules.iter().find(|rule| !used.contains(&*rule[0])), None);
}
