//! The specification's "Explicit Conversions".
//!
//! A float that is out of an integer's range is left to each implementation. Here it saturates
//! with or without `_sat`, so that it gives the same bits everywhere.

mod to_float;
mod to_integer;

families! { to_float, to_integer }
