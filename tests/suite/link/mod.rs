//! `oxclc link`.

mod linking;
mod options;
