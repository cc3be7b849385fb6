//! What `list`, `show` and `eval` print.

use std::io::{Result, Write};

use oxclc::eval::{Evaluation, Number};
use oxclc::{Builtin, Overload, Toolchain};

pub fn list(out: &mut impl Write) -> Result<()> {
    let line = |builtin: &Builtin| writeln!(out, "{:<14} {}", builtin.name, builtin.summary);
    oxclc::builtins().into_iter().try_for_each(line)
}

pub fn show(
    out: &mut impl Write,
    builtin: &'static Builtin,
    toolchain: Option<&Toolchain>,
) -> Result<()> {
    writeln!(
        out,
        "{}: {}\n\ntype    our bound          OpenCL's limit",
        builtin.name, builtin.summary
    )?;
    for (variant, &opencl) in builtin.variants.iter().zip(builtin.opencl) {
        let ours = bound(builtin.bound.ulp(variant.element));
        writeln!(out, "{:<7} {ours:<18} {}", variant.element.name(), bound(opencl))?;
    }
    writeln!(out)?;
    let overloads = Overload::of(builtin);
    for overload in &overloads {
        match toolchain.map(|toolchain| overload.symbols(toolchain.target().architecture)) {
            Some(symbols) => writeln!(out, "{overload};  // {}", symbols.join(", "))?,
            None => writeln!(out, "{overload};")?,
        }
    }
    toolchain.map_or(Ok(()), |toolchain| write!(out, "\n{}", toolchain.ir(&overloads)))
}

fn bound(ulp: f64) -> String {
    match ulp {
        0.5 => "correctly rounded".into(),
        f64::INFINITY => "none".into(),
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
