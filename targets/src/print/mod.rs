//! The printers. Each starts from a [`Module`](crate::module::Module).

mod c_like;
pub(crate) mod llvm;
pub(crate) mod opencl_c;
pub(crate) mod standalone;
