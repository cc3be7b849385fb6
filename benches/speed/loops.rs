//! The timed loops: generated, linked with our builtins and loaded as a shared library.

use std::error::Error;
use std::fs;
use std::process::Command;

use libloading::{Library, Symbol};
use oxclc::{AddressSpace, Builtin, Clang, Overload, Toolchain, Type};

use crate::peers::Peer;

/// How many vectors a loop goes over.
pub const VECTORS: usize = 192;
/// The distance between arrays. It is no multiple of 4096, or loads would wait for stores.
const STRIDE: usize = VECTORS * 32 + 320;

pub type Loop<'a> = Symbol<'a, unsafe extern "C" fn(*mut u8)>;

/// Three arrays of arguments, then two of results.
#[repr(align(64))]
pub struct Arrays([u8; 5 * STRIDE]);

impl Arrays {
    pub fn new() -> Box<Self> {
        Box::new(Self([0; _]))
    }

    pub fn fill(&mut self, array: usize, bytes: &[u8]) {
        self.0[array * STRIDE..][..bytes.len()].copy_from_slice(bytes);
    }

    pub fn pass(&mut self, contestant: &Loop) {
        // SAFETY: every loop is generated for this layout.
        unsafe { contestant(self.0.as_mut_ptr()) }
    }
}

pub struct Loops {
    library: Library,
    peers: usize,
}

impl Loops {
    pub fn build(
        builtins: &[&'static Builtin],
        ty: Type,
        peers: &[Peer],
    ) -> Result<Self, Box<dyn Error>> {
        let mut source = String::new();
        for &builtin in builtins {
            let mut overloads = Overload::of(builtin).into_iter();
            let wanted = |o: &Overload| {
                Type::new(o.element(), o.lanes) == ty
                    && o.space.is_none_or(|s| s == AddressSpace::Global)
            };
            let overload = overloads.find(wanted).expect("every builtin has every width");
            source += &function(&overload, 0, builtin.name);
            source += &function(&Overload { lanes: 1, ..overload }, peers.len() + 1, builtin.name);
            for (index, peer) in peers.iter().enumerate() {
                if let Some(symbol) = peer.symbol(builtin, ty) {
                    let parameters = vec![ty.to_string(); builtin.inputs.len()].join(", ");
                    source += &format!("{ty} {symbol}({parameters});\n");
                    source += &function(&overload, index + 1, &symbol);
                }
            }
        }

        let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
        let [kernel, object, shared] =
            ["cl", "o", "so"].map(|end| folder.join(format!("{ty}.{end}")));
        fs::write(&kernel, source)?;
        let toolchain = Toolchain::new(Clang::find()?, "x86_64-linux-gnu", Some("x86-64-v3"))?;
        toolchain.link(&kernel, &Overload::all(), &["-fPIC".into(), "-fno-plt".into()], &object)?;
        if !Command::new("cc")
            .arg("-shared")
            .arg(&object)
            .arg("-o")
            .arg(&shared)
            .status()?
            .success()
        {
            return Err("cc cannot link the loops".into());
        }
        // SAFETY: it has no initializers.
        Ok(Self { library: unsafe { Library::new(&shared) }?, peers: peers.len() })
    }

    /// Our loop for a builtin, each peer's if it has one, and ours over the scalar overload.
    pub fn of(&self, name: &str) -> Vec<Option<Loop<'_>>> {
        // SAFETY: this is the type that `function` gives them.
        (0..self.peers + 2)
            .map(|index| unsafe { self.library.get(format!("loop{index}_{name}")) }.ok())
            .collect()
    }
}

/// A loop over scalars is left to the vectorizer.
fn function(overload: &Overload, contestant: usize, callee: &str) -> String {
    let element =
        |array: usize, ty: Type| format!("((global {ty} *)(arrays + {}))[i]", array * STRIDE);
    let inputs = overload.inputs().into_iter().enumerate().map(|(array, ty)| element(array, ty));
    let output = overload.output().map(|(ty, _)| format!("&{}", element(4, ty)));
    let pragma = if overload.lanes > 1 { "_Pragma(\"nounroll\")" } else { "" };
    format!(
        "void loop{contestant}_{}(global char *arrays) {{\n  {pragma}\n  \
         for (size_t i = 0; i < {}; i++) {} = {callee}({});\n}}\n",
        overload.builtin.name,
        VECTORS * 32 / overload.element().bytes() / overload.lanes as usize,
        element(3, overload.result()),
        inputs.chain(output).collect::<Vec<_>>().join(", ")
    )
}
