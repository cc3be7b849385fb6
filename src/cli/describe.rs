//! What `list`, `show` and `eval` print.

use std::collections::BTreeSet;
use std::io::{Result, Write};

use oxclc::eval::{Evaluation, Number};
use oxclc::{Builtin, Overload, Routine, Tier, Toolchain};

pub fn list(out: &mut impl Write) -> Result<()> {
    let line = |builtin: &Builtin| writeln!(out, "{:<30} {}", builtin.name, builtin.summary);
    oxclc::builtins().into_iter().try_for_each(line)?;
    let names: BTreeSet<_> = oxclc::routines().into_iter().map(|routine| routine.name).collect();
    let mut names = names.into_iter().filter(|name| !name.starts_with("__"));
    names.try_for_each(|name| writeln!(out, "{name:<30} Part of a GPU's runtime."))
}

pub fn show_routines(
    out: &mut impl Write,
    routines: &[Routine],
    toolchain: Option<&Toolchain>,
) -> Result<()> {
    for routine in routines {
        match toolchain.map(|toolchain| toolchain.machine().routine_symbols(routine)) {
            Some(symbols) if symbols.is_empty() => {
                writeln!(out, "{routine};  // left to the runtime")?
            }
            Some(symbols) => writeln!(out, "{routine};  // {}", symbols.join(", "))?,
            None => writeln!(out, "{routine};")?,
        }
    }
    let ir = |toolchain: &Toolchain| {
        write!(out, "\n{}", targets::Library::new(toolchain.machine(), &[], routines).llvm())
    };
    toolchain.map_or(Ok(()), ir)
}

pub fn show(
    out: &mut impl Write,
    builtins: &[&'static Builtin],
    toolchain: Option<&Toolchain>,
) -> Result<()> {
    for builtin in builtins {
        let (name, summary) = (builtin.name, builtin.summary);
        writeln!(
            out,
            "{name}: {summary}\n\ntype    our bound          in the spec tier   in the exact tier  OpenCL's limit"
        )?;
        for element in builtin.variants.iter().map(|variant| variant.element) {
            let limits = [
                builtin.limit(element),
                oxclc::in_tier(builtin, element, Tier::Spec).limit(element),
                oxclc::in_tier(builtin, element, Tier::Exact).limit(element),
                builtin.opencl_limit(element),
            ];
            let [ours, spec, exact, opencl] = limits.map(bound);
            writeln!(out, "{:<7} {ours:<18} {spec:<18} {exact:<18} {opencl}", element.name())?;
        }
        writeln!(out)?;
        for overload in Overload::of(builtin) {
            match toolchain.map(|toolchain| toolchain.machine().symbols(&overload)) {
                Some(symbols) => writeln!(out, "{overload};  // {}", symbols.join(", "))?,
                None => writeln!(out, "{overload};")?,
            }
        }
        writeln!(out)?;
    }
    let overloads: Vec<_> = builtins.iter().copied().flat_map(Overload::of).collect();
    toolchain.map_or(Ok(()), |toolchain| write!(out, "{}", toolchain.ir(&overloads)))
}

fn bound(ulp: f64) -> String {
    match ulp {
        0.5 => "exactly rounded".into(),
        f64::INFINITY => "none in ULP".into(),
        _ => format!("{ulp} ULP"),
    }
}

pub fn evaluation(out: &mut impl Write, evaluation: &Evaluation) -> Result<()> {
    let both = |number: &Number| match number.scalar.is_float() {
        true => format!("{number}  // {}", number.decimal()),
        false => number.to_string(),
    };
    writeln!(out, "{}", both(&evaluation.value))?;
    evaluation
        .output
        .iter()
        .try_for_each(|(name, value)| writeln!(out, "*{name} = {}", both(value)))
}
