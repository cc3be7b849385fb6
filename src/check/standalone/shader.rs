//! GLSL and WGSL, in compute shaders for a Vulkan device. glslang compiles the one, and the other goes
//! through naga, as it does in wgpu.

use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use naga::back::{pipeline_constants, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::vulkan::{Gpu, Pipeline};
use super::{ARRAYS, INPUTS, arrays, call};
use crate::check::device::{Device, Executor, Loops};
use crate::toolchain::{Scratch, read, text};
use crate::{Error, Language, Overload, Result, Scalar, Standalone, Type};

/// The size of a work-group. It divides that of a harness's block.
const GROUP: usize = 64;
/// The default ids of GLSL's specialization constants, and the names of WGSL's overrides.
const SWITCHES: [(u32, &str); 2] = [(1032, "oxclc_fused_f32"), (1064, "oxclc_fused_f64")];

/// A Vulkan device, with a compiler for one shading language.
#[derive(Clone, Debug)]
pub struct Shaders {
    file: Standalone,
    gpu: Arc<Gpu>,
    /// Whether they use the driver's own `fma`.
    fused: bool,
}

/// A compute shader that does something for each element `i` of its arrays.
#[derive(Clone, Debug)]
pub struct Shader {
    /// The text of a file of ours.
    pub builtins: String,
    /// The type of each of the arrays `in0` to `in3`, `out0` and `out1`, if it is used.
    pub arrays: [Option<Type>; 6],
    /// What it does.
    pub statements: String,
}

impl Shaders {
    /// That of the first Vulkan device with `name` in its own, in any case.
    pub fn find(file: Standalone, name: &str) -> Result<Self> {
        Ok(Self { file, gpu: Gpu::find(name)?.into(), fused: false })
    }

    /// The same, in the form with the driver's own `fma` if `fused`.
    pub fn with_fused(self, fused: bool) -> Self {
        Self { fused, ..self }
    }

    /// The device.
    pub fn device(self) -> Device {
        let form = if self.fused { ", with its own fma" } else { "" };
        Device::executing(format!("{}{form}", self.gpu.name), self)
    }

    /// The shader that applies the function `callee` as if it were `overload`.
    pub fn applying(&self, overload: &Overload, callee: &str) -> Shader {
        let statements = match (overload.output(), self.file.language()) {
            (Some((ty, _)), Language::Wgsl) => {
                let (ty, call) =
                    (self.file.type_name(ty.scalar), call(overload, callee, "&second"));
                format!("var second: {ty}; {call} out1[i] = second;")
            }
            _ => call(overload, callee, "out1[i]"),
        };
        Shader {
            builtins: self.file.print(&[*overload], &[]),
            arrays: arrays(overload),
            statements,
        }
    }

    /// Whether the self-test of a file with `overloads`, which have one element type, passes.
    pub fn self_test(&self, overloads: &[Overload]) -> Result<bool> {
        let (bits, mut arrays) = (overloads[0].element().bits(), [None; 6]);
        arrays[INPUTS] = Some(Type::new(Scalar::UInt, 1));
        let statements = format!("if (oxclc_self_test_f{bits}()) {{ out0[i] = 1u; }}");
        let shader = Shader { builtins: self.file.print(overloads, overloads), arrays, statements };
        let (pipeline, mut passed) = (self.pipeline(&shader)?, [0; 4 * GROUP]);
        // SAFETY: it writes a word for each element.
        unsafe { Self::launch(&pipeline, GROUP, [&[0]; INPUTS], [&mut passed, &mut [0]]) }?;
        Ok(passed.chunks(4).all(|word| word[0] == 1))
    }

    /// The whole text of `shader`.
    pub fn source(&self, Shader { builtins, arrays, statements }: &Shader) -> String {
        let (is_glsl, guard) = (self.file.language() == Language::Glsl, ARRAYS.len());
        let buffer = |(binding, (name, ty)): (usize, (&&str, &Option<Type>))| {
            let ty = self.file.type_name(ty.as_ref()?.scalar);
            Some(match is_glsl {
                true => {
                    format!("layout(binding = {binding}) buffer B{binding} {{ {ty} {name}[]; }};\n")
                }
                false => format!(
                    "@group(0) @binding({binding}) var<storage, read_write> {name}: array<{ty}>;\n"
                ),
            })
        };
        let buffers = String::from_iter(ARRAYS.iter().zip(arrays).enumerate().filter_map(buffer));
        match is_glsl {
            true => format!(
                "#version 450\n#define OXCLC_SET 0\n#define OXCLC_BINDING {guard}\n{builtins}{buffers}\
                 layout(local_size_x = {GROUP}) in;\n\
                 void main() {{\n  uint i = gl_GlobalInvocationID.x;\n  {statements}\n}}\n"
            ),
            false => format!(
                "{builtins}const OXCLC_GROUP = 0;\nconst OXCLC_BINDING = {guard};\n{buffers}\
                 @compute @workgroup_size({GROUP})\n\
                 fn main(@builtin(global_invocation_id) id: vec3u) {{\n  let i = id.x;\n  {statements}\n}}\n"
            ),
        }
    }

    /// `shader`, compiled for the device.
    pub fn pipeline(&self, shader: &Shader) -> Result<Pipeline> {
        let source = self.source(shader);
        let words = match self.file.language() {
            Language::Glsl => glslang(&source)?,
            _ => naga(&source, self.fused)?,
        };
        let set = SWITCHES.map(|(id, _)| id);
        Pipeline::new(&self.gpu, &words, if self.fused { &set } else { &[] })
    }

    /// Runs a `pipeline` on so many elements, and gives the time that it took without the transfers.
    ///
    /// # Safety
    ///
    /// Each array that it uses must have that many.
    pub unsafe fn launch(
        pipeline: &Pipeline,
        count: usize,
        inputs: [&[u8]; INPUTS],
        mut outputs: [&mut [u8]; 2],
    ) -> Result<Duration> {
        // SAFETY: the caller vouches for the arrays.
        unsafe { pipeline.run(count / GROUP, &inputs, &mut outputs) }
    }
}

impl Executor for Shaders {
    fn file(&self) -> Standalone {
        self.file
    }

    fn computes(&self, format: Scalar) -> bool {
        format != Scalar::Double || self.gpu.has_doubles
    }

    /// Any operation of a shader may.
    fn flushes(&self, _: Scalar) -> bool {
        true
    }

    fn build(&self, overloads: &[Overload]) -> Result<Box<dyn Loops>> {
        let pipeline = |one| self.pipeline(&self.applying(one, &Standalone::symbol(one)));
        Ok(Box::new(overloads.iter().map(pipeline).collect::<Result<Vec<_>>>()?))
    }
}

impl Loops for Vec<Pipeline> {
    unsafe fn run(
        &self,
        (form, count): (usize, usize),
        inputs: [&[u8]; INPUTS],
        outputs: [&mut [u8]; 2],
    ) -> Result<Duration> {
        // SAFETY: the caller vouches for the arrays.
        unsafe { Shaders::launch(&self[form], count, inputs, outputs) }
    }
}

fn glslang(source: &str) -> Result<Vec<u32>> {
    let scratch = Scratch::new()?;
    let (source, output) = (scratch.write("shader.comp", source)?, scratch.path("shader.spv"));
    let program = "glslangValidator";
    let outcome = Command::new(program).args(["-V", "-o"]).args([&output, &source]).output();
    let outcome = outcome.map_err(|source| Error::Spawn { program: program.into(), source })?;
    if !outcome.status.success() {
        // It writes its errors to the standard output.
        let (status, diagnostics) =
            (outcome.status, text(&[outcome.stdout, outcome.stderr].concat()));
        return Err(Error::Tool { program: program.into(), status, diagnostics });
    }
    Ok(read(&output)?.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect())
}

fn naga(source: &str, fused: bool) -> Result<Vec<u32>> {
    let refusal =
        |status: &str, log| Error::Refused { device: "naga".into(), status: status.into(), log };
    let module = naga::front::wgsl::parse_str(source)
        .map_err(|error| refusal("in parsing", error.emit_to_string(source)))?;
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::FLOAT64 | Capabilities::SHADER_INT64)
            .validate(&module)
            .map_err(|error| refusal("in validation", error.emit_to_string(source)))?;
    let declared = SWITCHES.iter().filter(|(_, name)| fused && source.contains(name));
    let constants = declared.map(|(_, name)| ((*name).to_owned(), 1.0)).collect();
    let entry = Some((naga::ShaderStage::Compute, "main"));
    let (module, info) = pipeline_constants::process_overrides(&module, &info, entry, &constants)
        .map_err(|error| refusal("in its overrides", error.to_string()))?;
    let (lang_version, flags) = ((1, 3), spv::WriterFlags::empty());
    spv::write_vec(
        &module,
        &info,
        &spv::Options { lang_version, flags, ..Default::default() },
        None,
    )
    .map_err(|error| refusal("in writing SPIR-V", error.to_string()))
}
