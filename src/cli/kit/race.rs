//! A task that times the builtins of one type and tier beside libdevice's.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use oxclc::device::{Device, Supplier};
use oxclc::verify::timing::{self, Library};
use oxclc::{Api, Error, Scalar, Tier};

use crate::cli::Outcome;
use crate::cli::machine::tiers;

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_parser = ["float", "double"])]
    element: String,
    #[arg(value_parser = tiers())]
    tier: Tier,
    #[arg(required = true)]
    builtins: Vec<String>,
    #[arg(long, alias = "prepare")]
    programs: PathBuf,
    /// Only write the programs, one of them with this file
    #[arg(long)]
    libdevice: Option<PathBuf>,
    #[arg(long, default_value = "cuda")]
    device: String,
}

impl Options {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let element = if self.element == "float" { Scalar::Float } else { Scalar::Double };
        let entries = self.builtins.iter().map(|name| timing::entry(Api::Libdevice, name, element));
        let entries = entries.collect::<Result<Vec<_>, _>>()?;
        let [ours, theirs] = ["oxclc.ptx", "libdevice.ptx"].map(|name| self.programs.join(name));
        if let Some(libdevice) = &self.libdevice {
            timing::link(&entries, Library::Ours(self.tier), &ours)?;
            return Ok(timing::link(&entries, Library::Theirs(libdevice), &theirs)?);
        }

        let device = Device::find(&self.device)?;
        let load = |file: PathBuf| {
            device.build("", Supplier::Linked(&fs::read(&file).map_err(Error::file(&file))?))
        };
        let (ours, theirs) = (load(ours)?, load(theirs)?);
        writeln!(out, "Picoseconds for each call on {device}.\n")?;
        writeln!(out, "| builtin  |        oxclc |    libdevice | ratio |")?;
        writeln!(out, "|----------|--------------|--------------|-------|")?;
        let mut logarithms = Vec::new();
        for (name, entry) in self.builtins.iter().zip(&entries) {
            let ours = timing::time(&ours, entry, Some(self.tier));
            match ours.and_then(|ours| Ok([ours, timing::time(&theirs, entry, None)?])) {
                Ok(seconds) => {
                    let ([ours, theirs], ratio) =
                        (seconds.map(|s| s * 1e12), seconds[0] / seconds[1]);
                    writeln!(out, "| {name:<8} | {ours:>12.3} | {theirs:>12.3} | {ratio:>5.2} |")?;
                    logarithms.push(ratio.ln());
                }
                Err(error) => writeln!(out, "| {name:<8} | {error} | | |")?,
            }
        }
        if logarithms.len() < entries.len() {
            return Err("some builtins could not be timed".into());
        }
        let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
        Ok(writeln!(out, "\nThe geometric mean of the ratios is {mean:.2}.")?)
    }
}
