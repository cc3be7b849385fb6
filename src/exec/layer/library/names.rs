//! The variables on which the library and the program `oxclc` must agree.

/// The one that names that program. Without it, the one on the `PATH` is run.
pub const PROGRAM: &str = "OXCLC_PROGRAM";
/// If this one is set, a program that cannot be given our builtins does not build.
pub const REQUIRE: &str = "OXCLC_REQUIRE";
/// This one names a file that the library creates when it is loaded, and to which it adds a line
/// for each build that it refuses.
pub const WITNESS: &str = "OXCLC_WITNESS";
/// The start of the name of every variable of ours. The library keeps those that it has found.
pub const PREFIX: &str = "OXCLC_";
