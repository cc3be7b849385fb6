//! What is done to SPIR-V after clang, and what must not reach its writer.

mod block_order;
mod contraction;
mod limits;
mod tables;

pub use block_order::sort_blocks;
pub use contraction::forbid_contraction;
pub use limits::is_translatable;
pub use tables::put_back;
