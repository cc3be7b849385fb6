//! What `verify` prints: a table that is also Markdown, or JSON.

use std::collections::BTreeSet;
use std::io::{Result, Write};

use oxclc::Overload;
use oxclc::verify::{Report, Verifier};
use serde::Serialize;

#[derive(Serialize)]
struct Document {
    device: String,
    builtins: &'static str,
    seed: u64,
    skipped: BTreeSet<&'static str>,
    unchecked: BTreeSet<String>,
    passed: bool,
    results: Vec<Report>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fusable: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    executed: Vec<Executed>,
}

/// How many instructions an overload executes for an element.
#[derive(Serialize)]
struct Executed {
    overload: String,
    instructions: f64,
}

pub struct Table<'a, W> {
    out: &'a mut W,
    json: bool,
    document: Document,
}

impl<'a, W: Write> Table<'a, W> {
    pub fn start(out: &'a mut W, json: bool, verifier: &Verifier, seed: u64) -> Result<Self> {
        let (device, builtins) =
            (verifier.device.to_string(), if verifier.own { "device" } else { "oxclc" });
        if !json {
            let whose = if verifier.own { "The device's own" } else { "oxclc's" };
            let how = match verifier.device.executor() {
                Some(executor) => format!(" as {}", executor.file().language()),
                None if verifier.device.is_via_source() => " as OpenCL C".into(),
                None => String::new(),
            };
            writeln!(out, "{whose} builtins{how} on {device}; errors and limits in ULP.\n")?;
            line(
                out,
                ["builtin", "type", "error", "bound", "OpenCL", "inputs", "result", "worst input"],
            )?;
            writeln!(
                out,
                "|{}",
                [14, 6, 9, 5, 6, 10, 6, 11].map(|n| "-".repeat(n + 2) + "|").concat()
            )?;
        }
        let (skipped, unchecked, results, fusable, executed) = Default::default();
        let document = Document {
            device,
            builtins,
            seed,
            skipped,
            unchecked,
            passed: true,
            results,
            fusable,
            executed,
        };
        Ok(Self { out, json, document })
    }

    /// Notes a type or a builtin that the device lacks.
    pub fn skip(&mut self, name: &'static str) {
        self.document.skipped.insert(name);
    }

    /// Notes how many instructions of a simulated program `ptxas` may fuse.
    pub fn fusable(&mut self, count: usize) {
        self.document.fusable = Some(count);
    }

    pub fn count(&mut self, overload: &Overload, instructions: f64) {
        self.document.executed.push(Executed { overload: overload.to_string(), instructions });
    }

    pub fn row(&mut self, report: Report) -> Result<()> {
        if !self.json {
            let limit = |ulp: f64| if ulp.is_finite() { ulp.to_string() } else { "none".into() };
            let error = match report.error {
                // Rounded up, so that the figure is itself a bound.
                ..1e4 => format!("{:.4}", (report.error * 1e4).ceil() / 1e4),
                f64::INFINITY => "wrong".into(),
                large => format!("{large:.2e}"),
            };
            let inputs = if report.exhaustive { "all".into() } else { report.count.to_string() };
            let input = match &report.differs {
                Some(difference) => difference.clone(),
                None if report.error == 0.0 => String::new(),
                None => report.input.join(", "),
            };
            let (bound, opencl) = (limit(report.bound), limit(report.opencl));
            let result = if report.passed { "ok" } else { "BREACH" };
            line(
                self.out,
                [&report.builtin, report.element, &error, &bound, &opencl, &inputs, result, &input],
            )?;
        }
        self.document.passed &= report.passed;
        self.document.results.push(report);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.document.results.is_empty()
    }

    /// Whether the run is `complete`, and every row passed. The `unchecked` routines have no row.
    pub fn finish(mut self, unchecked: BTreeSet<String>, complete: bool) -> Result<bool> {
        self.document.unchecked = unchecked;
        self.document.passed &= complete;
        if self.json {
            writeln!(self.out, "{}", serde_json::to_string_pretty(&self.document)?)?;
        } else {
            if !self.document.executed.is_empty() {
                writeln!(self.out, "\n| executed | for an element of |\n|----------|---|")?;
            }
            for Executed { overload, instructions } in &self.document.executed {
                writeln!(self.out, "| {instructions:>8.1} | `{overload}` |")?;
            }
            let results = &self.document.results;
            let passed = results.iter().filter(|report| report.passed).count();
            writeln!(self.out, "\n{passed} of {} passed.", results.len())?;
            if let Some(count @ 1..) = self.document.fusable {
                writeln!(self.out, "Not simulated: ptxas may fuse {count} sums and products.")?;
            }
            for name in &self.document.skipped {
                writeln!(self.out, "Skipped: {name}, which this device lacks.")?;
            }
            if !self.document.unchecked.is_empty() {
                let names = Vec::from_iter(self.document.unchecked).join(", ");
                writeln!(self.out, "Not checked: {names}.")?;
            }
        }
        Ok(self.document.passed)
    }
}

fn line(out: &mut impl Write, cells: [&str; 8]) -> Result<()> {
    let [name, element, error, bound, opencl, inputs, result, input] = cells;
    writeln!(
        out,
        "| {name:<14} | {element:<6} | {error:>9} | {bound:>5} | {opencl:>6} | {inputs:>10} | {result:<6} | {input} |"
    )
}
