//! Binds the C library in the folder `OXCLC_HOST`, such as the one that `make c` fills.

use std::env;
use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=OXCLC_HOST");
    let folder = env::var("OXCLC_HOST").map_err(|_| "set OXCLC_HOST to the C library's folder")?;
    let bindings =
        bindgen::builder().header(format!("{folder}/oxclc_host.h")).allowlist_function("oxclc_.*");
    bindings.generate()?.write_to_file(Path::new(&env::var("OUT_DIR")?).join("bindings.rs"))?;
    println!("cargo::rustc-link-search={folder}\ncargo::rustc-link-lib=oxclc_host");
    Ok(())
}
