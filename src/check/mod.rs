//! Running the builtins on devices, and measuring them. Each module uses only those before it here:
//! `device`, `standalone`, `harness`, `eval`, `verify`.

pub mod device;
pub mod eval;
pub mod harness;
#[cfg(feature = "verify")]
pub mod standalone;
#[cfg(all(feature = "verify", not(target_env = "msvc")))]
pub mod verify;
