//! Giving our builtins to a program that knows nothing of them.

pub mod cache;
pub mod layer;
pub mod vendors;
