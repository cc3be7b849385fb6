//! Writes a function for C, and its declaration, for each builtin and type.

use std::path::Path;
use std::{env, fs, io};

use builtins::Section::{self, Common, Convert, Extra, Geometric, Integer, Math};
use gentype::{Builtin, Scalar, Shape, Tier, Variant};

/// The others only compare or move values.
const SECTIONS: [Section; 6] = [Math, Integer, Common, Geometric, Convert, Extra];

const OPENING: &str = "\
/* oxclc's builtins on the host, with the bits that they have on every device.
 * A half or a bfloat16 travels as its bits. A second result, or a vector, goes through the last
 * parameter. The functions that have `exact` or `bf16` in their names are correctly rounded.
 * SPDX-License-Identifier: MIT OR Apache-2.0 WITH LLVM-exception */

#ifndef OXCLC_HOST_H
#define OXCLC_HOST_H

#include <stdint.h>

#ifdef __cplusplus
extern \"C\" {
#endif
";
const CLOSING: &str = "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let (mut functions, mut header) = (String::new(), OPENING.to_owned());
    let sections = SECTIONS.map(|section| (section.name(), Vec::from_iter(section.builtins())));
    let modules = sections.into_iter().chain([
        ("exact", builtins::of_tier(Tier::Exact).collect()),
        ("bfloat16", builtins::of_bfloat16().collect()),
    ]);
    for (module, builtins) in modules {
        for builtin in
            builtins.into_iter().filter(|one| one.is_lane_wise() || module == "geometric")
        {
            header += &format!("\n/* {} */\n", builtin.summary);
            let widths =
                builtin.widths.iter().filter(|&&lanes| (lanes == 1) == builtin.is_lane_wise());
            for (&lanes, variant) in
                widths.flat_map(|lanes| builtin.variants.iter().map(move |v| (lanes, v)))
            {
                let (function, declaration) = wrap(module, builtin, variant, lanes);
                functions += &function;
                header += &declaration;
            }
        }
    }
    let folder = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&folder).join("functions.rs"), functions)?;
    fs::write(Path::new(&folder).join("oxclc_host.h"), header + CLOSING)
}

/// Such as `f32` or `u8`.
fn in_rust(scalar: Scalar) -> String {
    let kind = match scalar {
        Scalar::BFloat16 => "bf",
        _ if scalar.is_float() => "f",
        _ if scalar.is_signed() => "i",
        _ => "u",
    };
    format!("{kind}{}", scalar.bits())
}

fn in_c(scalar: Scalar) -> String {
    match scalar {
        Scalar::Float | Scalar::Double => scalar.name().into(),
        _ => format!("{}int{}_t", if scalar.is_signed() { "" } else { "u" }, scalar.bits()),
    }
}

/// The definition in Rust, and the declaration in C. An `f16` is transparent to its bits, and a
/// reference to a pointer.
fn wrap(section: &str, builtin: &Builtin, variant: &Variant, lanes: u32) -> (String, String) {
    let width = if lanes == 1 { String::new() } else { lanes.to_string() };
    let name = builtin.name;
    let tier = if section == "exact" { "exact_" } else { "" };
    let symbol = format!("oxclc_{tier}{name}{width}_{}", in_rust(variant.element));
    let (mut rust, mut c, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    for (input, &scalar) in builtin.inputs.iter().zip(variant.inputs) {
        let (name, whole) = (input.name, input.shape == Shape::Whole);
        rust.push(if whole {
            format!("{name}: &[{}; {lanes}]", in_rust(scalar))
        } else {
            format!("{name}: {}", in_rust(scalar))
        });
        c.push(if whole {
            format!("const {} {name}[{lanes}]", in_c(scalar))
        } else {
            format!("{} {name}", in_c(scalar))
        });
        arguments.push(format!("{}{name}", if whole { "*" } else { "" }));
    }
    let generics =
        format!("{}{}{width}", in_rust(variant.element), if lanes == 1 { "" } else { ", " });
    let call = format!("{section}::{name}::<{generics}>({})", arguments.join(", "));

    let (first, last) = (variant.results[0], variant.results[variant.results.len() - 1]);
    let (returned, body) = if let Some(name) = builtin.output {
        rust.push(format!("{name}: &mut MaybeUninit<{}>", in_rust(last)));
        c.push(format!("{} *{name}", in_c(last)));
        (Some(first), format!("let results = {call}; {name}.write(results.1); results.0"))
    } else if lanes > 1 && builtin.result == Shape::Lanes {
        // It may be one of the arguments.
        rust = Vec::from_iter(rust.iter().map(|parameter| parameter.replace('&', "*const ")));
        rust.push(format!("result: *mut [{}; {lanes}]", in_rust(first)));
        c.push(format!("{} result[{lanes}]", in_c(first)));
        (None, format!("unsafe {{ result.write({call}) }}"))
    } else {
        (Some(first), call)
    };
    let (safety, arrow) =
        returned.map_or(("unsafe ", String::new()), |ty| ("", format!("-> {}", in_rust(ty))));
    (
        format!(
            "#[unsafe(no_mangle)] {safety}extern \"C\" fn {symbol}({}) {arrow} {{ {body} }}\n",
            rust.join(", ")
        ),
        format!("{} {symbol}({});\n", returned.map_or("void".into(), in_c), c.join(", ")),
    )
}
