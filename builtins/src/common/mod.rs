//! The specification's "Common Functions".

mod blend;
mod order;

families! { blend, order }
