//! The report of a kit, in Markdown.

use std::fmt;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Passed,
    Failed,
    /// It was stopped at its deadline.
    Late,
    /// There was no time or no device for it.
    NotRun,
    /// It needs OpenCL, which the machine need not have.
    Skipped,
}

const VERDICTS: [(Verdict, &str); 5] = [
    (Verdict::Passed, "passed"),
    (Verdict::Failed, "failed"),
    (Verdict::Late, "out of time"),
    (Verdict::NotRun, "not run"),
    (Verdict::Skipped, "skipped"),
];

/// What has become of a task.
pub struct Record {
    pub title: String,
    pub verdict: Verdict,
    /// Both of its streams.
    pub output: String,
}

pub struct Section {
    pub name: String,
    pub time: Duration,
    pub records: Vec<Record>,
}

#[derive(Default)]
pub struct Report {
    /// Sentences about the machine.
    pub facts: Vec<String>,
    pub sections: Vec<Section>,
    pub is_complete: bool,
}

impl Section {
    fn count(&self, verdict: Verdict) -> usize {
        self.records.iter().filter(|record| record.verdict == verdict).count()
    }
}

/// It displays as a line that counts its tasks.
impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let counts = VERDICTS.iter().filter(|(verdict, _)| self.count(*verdict) > 0);
        let counts =
            Vec::from_iter(counts.map(|&(one, word)| format!("{} {word}", self.count(one))));
        write!(f, "{}: {} in {:.0} s", self.name, counts.join(", "), self.time.as_secs_f64())
    }
}

impl Report {
    fn has(&self, verdict: Verdict) -> bool {
        self.sections.iter().any(|section| section.count(verdict) > 0)
    }

    pub fn has_passed(&self) -> bool {
        let bad = [Verdict::Failed, Verdict::Late, Verdict::NotRun];
        self.is_complete && !bad.into_iter().any(|verdict| self.has(verdict))
    }

    pub fn conclusion(&self) -> &'static str {
        match () {
            () if self.has(Verdict::Failed) => "Some tasks have failed.",
            () if self.has_passed() => "No task has failed, and none was cut short.",
            () => "No task has failed, but some have not finished.",
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "# The GPU kit of oxclc {}\n", env!("CARGO_PKG_VERSION"))?;
        writeln!(f, "**{}**\n\n{}\n", self.conclusion(), self.facts.join("\n"))?;
        self.sections.iter().try_for_each(|section| writeln!(f, "- {section}"))?;
        // What needs attention comes first.
        for (verdict, word) in VERDICTS.into_iter().cycle().skip(1).take(VERDICTS.len()) {
            for section in self.sections.iter().filter(|section| section.count(verdict) > 0) {
                writeln!(f, "\n## {}: {word}", section.name)?;
                for record in section.records.iter().filter(|record| record.verdict == verdict) {
                    writeln!(f, "\n`oxclc {}`", record.title)?;
                    if !record.output.is_empty() {
                        writeln!(f, "\n```text\n{}\n```", record.output.trim_end())?;
                    }
                }
            }
        }
        Ok(())
    }
}
