//! The builtins for C, such as `oxclc_exp_f32`. `oxclc-c-header` prints their declarations.

use core::mem::MaybeUninit;

use builtins::{common, convert, extra, f16, geometric, integer, math};

include!(concat!(env!("OUT_DIR"), "/functions.rs"));
