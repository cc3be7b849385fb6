//! The tests that need clang, a device or an emulator. `make test` installs them all.

mod accuracy;
mod exec;
mod gpu;
mod languages;
mod libm;
mod link;
mod machines;
mod module;
mod product;
mod source;
mod support;
mod vendors;
