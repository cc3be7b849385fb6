//! The builtin reference, which `list --markdown` prints.

use std::collections::BTreeSet;
use std::io::{Result, Write};

use oxclc::{Bound, Builtin, Overload, Scalar, Section};

pub fn write(out: &mut impl Write) -> Result<()> {
    writeln!(
        out,
        "# Builtins\n\nThis is the output of `oxclc list --markdown`. Each row shows one overload: \
         `oxclc show NAME` has them all.\nThe bounds are explained under [accuracy](accuracy.md)."
    )?;
    for section in Section::ALL {
        writeln!(
            out,
            "\n## {}\n\n| overload | types | widths | bound | result |\n|---|---|---|---|---|",
            section.name()
        )?;
        let mut builtins: Vec<_> = section.builtins().collect();
        builtins.sort_by_key(|builtin| builtin.name);
        builtins.into_iter().try_for_each(|builtin| row(out, builtin))?;
    }
    let names: BTreeSet<_> = oxclc::routines().into_iter().map(|routine| routine.name).collect();
    let names = names.iter().filter(|name| !name.starts_with("__")).map(|name| format!("`{name}`"));
    writeln!(out, "\n## runtime\n\nOnly the libraries for [GPUs](gpus.md) have these.\n")?;
    Vec::from_iter(names).chunks(3).try_for_each(|line| writeln!(out, "{}", line.join(" ")))
}

fn row(out: &mut impl Write, builtin: &'static Builtin) -> Result<()> {
    let variant = builtin
        .variant(Scalar::Float)
        .or(builtin.variant(Scalar::Int))
        .unwrap_or(&builtin.variants[0]);
    let types = match builtin.variants.len() {
        11 => "all".into(),
        8 => "integers".into(),
        _ => {
            Vec::from_iter(builtin.variants.iter().map(|variant| variant.element.name())).join(", ")
        }
    };
    let widths = match builtin.widths.len() {
        6 => "all".into(),
        _ => Vec::from_iter(builtin.widths.iter().map(u32::to_string)).join(", "),
    };
    let bound = match builtin.bound {
        Bound::Exact => "exact",
        Bound::OneUlp if builtin.tiered => "1 ULP; has a spec tier",
        Bound::OneUlp => "1 ULP",
        Bound::OfTerms => "2 ULP of its terms",
        Bound::OpenCl => "OpenCL's",
        Bound::FusedOrNot => "fused or not",
        Bound::TenBits => "8192 ULP",
    };
    let has_exact = oxclc::of_tier(oxclc::Tier::Exact).any(|exact| exact.name == builtin.name);
    let exact = if has_exact { "; has an exact tier" } else { "" };
    let (overload, summary) =
        (Overload::of_variant(builtin, variant)[0], builtin.summary.replace('|', "\\|"));
    writeln!(out, "| `{overload}` | {types} | {widths} | {bound}{exact} | {summary} |")
}
