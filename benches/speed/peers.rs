//! The other libraries, and their names for a builtin.

use libloading::Library;
use libloading::os::unix::{Library as Unix, RTLD_GLOBAL, RTLD_NOW};
use oxclc::{Builtin, Scalar, Type};

/// Gives the symbol from the name in C, the width and the number of arguments.
type Naming = fn(&str, u32, usize) -> String;

/// Name, file, whether the benchmark needs it, and naming. SLEEF and SVML-HA claim 1 ULP, libmvec 4.
const PEERS: [(&str, &str, bool, Naming); 3] = [
    ("SLEEF", "libsleef.so.3", true, |name, lanes, _| {
        let (name, suffix) =
            if lanes == 8 { (name.strip_suffix('f').unwrap_or(name), 'f') } else { (name, 'd') };
        let tier = match name {
            "sinpi" | "cospi" | "hypot" => "u05",
            "erfc" => "u15",
            "fmod" | "remainder" => "",
            _ => "u10",
        };
        format!("Sleef_{name}{suffix}{lanes}_{tier}avx2")
    }),
    ("libmvec", "libmvec.so.1", true, |name, lanes, arguments| {
        format!("_ZGVdN{lanes}{}_{name}", "v".repeat(arguments))
    }),
    ("SVML-HA", "libsvml.so", false, |name, lanes, _| format!("__svml_{name}{lanes}_ha_l9")),
];

pub struct Peer {
    pub name: &'static str,
    library: Library,
    naming: Naming,
}

impl Peer {
    /// Loads the peers from the library path, for the loops to bind to.
    pub fn installed() -> Result<Vec<Self>, String> {
        let mut peers = Vec::new();
        for (name, file, required, naming) in PEERS {
            // SAFETY: these libraries do nothing on loading but look at the CPU.
            match unsafe { Unix::open(Some(file), RTLD_NOW | RTLD_GLOBAL) } {
                Ok(library) => peers.push(Self { name, library: library.into(), naming }),
                Err(_) if required => return Err(format!("cannot load {file}: run `make bench`")),
                Err(_) => println!("{name} is left out: {file} is not on the library path"),
            }
        }
        Ok(peers)
    }

    /// Its function for `builtin`, if it has one that computes rather than wraps an instruction.
    pub fn symbol(&self, builtin: &Builtin, ty: Type) -> Option<String> {
        let plain = builtin.output.is_none()
            && builtin.variant(ty.scalar)?.inputs.iter().all(|&t| t == ty.scalar);
        let computed =
            builtin.bound != oxclc::Bound::Exact || ["fmod", "remainder"].contains(&builtin.name);
        let name = format!("{}{}", builtin.name, if ty.scalar == Scalar::Float { "f" } else { "" });
        let symbol = (self.naming)(&name, ty.lanes, builtin.inputs.len());
        // SAFETY: the address is not used.
        (plain && computed && unsafe { self.library.get::<*const ()>(&symbol) }.is_ok())
            .then_some(symbol)
    }
}
