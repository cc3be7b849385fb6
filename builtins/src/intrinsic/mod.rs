//! What else libdevice and OCML export. These are scalars, and have no header for OpenCL C.

mod bits;
pub(crate) mod numeric;
mod packed;

families! { bits, numeric, packed }
