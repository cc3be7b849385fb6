//! The `verify` command.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::ExitCode;

use oxclc::device::Device;
use oxclc::verify::Verifier;

use super::Outcome;
use super::table::Table;

#[derive(clap::Args)]
pub struct Options {
    /// Their names in OpenCL C [default: all]
    #[arg(value_name = "BUILTIN")]
    builtins: Vec<String>,
    /// Part of a device's or its platform's name [default: the first device]
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Measure the device's own builtins instead, against OpenCL's limits
    #[arg(long)]
    own: bool,
    /// How many random inputs to try for each builtin and type
    #[arg(long, value_name = "N", default_value_t = 40_000, value_parser = clap::value_parser!(u32).range(..=20_000_000))]
    samples: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Options {
    pub fn run(self, out: &mut impl Write) -> Outcome<ExitCode> {
        let builtins = match &self.builtins[..] {
            [] => oxclc::builtins(),
            names => names.iter().map(|name| oxclc::builtin(name)).collect::<Result<_, _>>()?,
        };
        let device = Device::find(self.device.as_deref().unwrap_or_default())?;
        let verifier = Verifier { device, own: self.own, samples: self.samples as usize };
        let variants = builtins
            .iter()
            .flat_map(|&builtin| builtin.variants.iter().map(move |v| (builtin, v.element)));
        let (jobs, lacking): (Vec<_>, Vec<_>) =
            variants.partition(|&(_, element)| verifier.covers(element));
        let skipped: BTreeSet<_> = lacking.into_iter().map(|(_, element)| element.name()).collect();

        let mut table = Table::start(out, self.json, &verifier, skipped)?;
        for (builtin, element) in jobs {
            table.row(verifier.sample(builtin, element)?)?;
        }
        Ok(if table.finish()? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
