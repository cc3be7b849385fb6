//! The devices of `verify --via`, for the languages other than OpenCL C.

use std::ffi::OsString;

use oxclc::device::Device;
use oxclc::standalone::{Host, Nvrtc, Shaders};
use oxclc::verify::{Job, Report};
use oxclc::{Language, Overload, Scalar, Standalone, Tier};

use super::Outcome;

#[derive(clap::Args)]
#[group(id = "compiler")]
pub struct Options {
    /// With --via glsl or wgsl: measure the fast form, which has the driver's own fma
    #[arg(long, requires = "via")]
    fused: bool,
    /// With --via c: those of $CC [default: -O3 -march=native]; with --via cuda: those of NVRTC
    #[arg(last = true, value_name = "COMPILER-OPTIONS", requires = "via")]
    options: Vec<OsString>,
}

impl Options {
    /// An error if one of them is not for `language`.
    pub fn check(&self, language: Option<Language>, has_device: bool) -> Outcome {
        let is_shader = language.is_some_and(Language::is_shader);
        Err(match () {
            () if self.fused && !is_shader => "--fused needs --via glsl or wgsl",
            () if !self.options.is_empty() && (is_shader || language.is_none()) => {
                "options for a compiler need --via c or cuda"
            }
            () if has_device && language == Some(Language::C) => {
                "--via c takes no --device: it runs here, and CC names the compiler"
            }
            () => return Ok(()),
        }
        .into())
    }

    /// The device with this `name`, and for a shading language what can run its self-test.
    pub fn device(
        &self,
        (language, tier): (Language, Tier),
        name: Option<&str>,
    ) -> Outcome<(Device, Option<Shaders>)> {
        let file = Standalone::new(language).with_tier(tier);
        Ok(match language {
            Language::C => {
                let compiler = std::env::var_os("CC").filter(|name| !name.is_empty());
                let compiler = compiler.unwrap_or_else(|| "cc".into());
                (Host::new(file, compiler.into(), self.options.clone()).device(), None)
            }
            Language::Cuda => {
                let options = self.options.iter().map(|option| option.to_string_lossy().into());
                let gpu = Device::find(name.unwrap_or("cuda"))?;
                (Nvrtc::new(tier, gpu, options.collect())?.device(), None)
            }
            _ => {
                let shaders = Shaders::find(file, name.unwrap_or_default())?.with_fused(self.fused);
                (shaders.clone().device(), Some(shaders))
            }
        })
    }
}

/// A row for the self-test of each type among `jobs`.
pub fn self_tests(shaders: &Shaders, jobs: &[Job]) -> Outcome<Vec<Report>> {
    let (fma, mut reports) = (oxclc::find("fma")?[0], Vec::new());
    for variant in fma.variants {
        let element: Scalar = variant.element;
        if jobs.iter().any(|job| job.1.element == element) {
            let passed = shaders.self_test(&Overload::of_variant(fma, variant)[..1])?;
            let error = if passed { 0.0 } else { f64::INFINITY };
            reports.push(Report {
                element: element.name(),
                error,
                passed,
                ..Report::exact("self-test", 1)
            });
        }
    }
    Ok(reports)
}
