//! Prints `oxclc_host.h`.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    io::stdout().write_all(include_bytes!(concat!(env!("OUT_DIR"), "/oxclc_host.h")))
}
