//! The math library for the host's C compilers, with its header and its descriptions.

use std::fs;
use std::path::{Path, PathBuf};

use crate::toolchain::publish;
use crate::{Api, Clang, Error, Family, Overload, Result, Toolchain};

/// Both descriptions find the rest from their own place, so the tree can be moved.
const TEXTS: [(&str, &str); 3] = [
    ("include/oxclc_libm.h", include_str!("../../include/oxclc_libm.h")),
    ("lib/pkgconfig/oxclc-libm.pc", include_str!("oxclc-libm.pc")),
    ("lib/cmake/oxclc/oxclc-config.cmake", include_str!("oxclc-config.cmake")),
];

/// Writes it below `root`, and gives the paths; none if there is no such library for this host.
pub fn install_libm(clang: &Clang, root: &Path) -> Result<Vec<PathBuf>> {
    let triple = format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS);
    if !Family::of(&triple).is_ok_and(|family| family.lacks(Api::Libm).is_none()) {
        return Ok(Vec::new());
    }
    let texts = TEXTS.map(|(name, text)| (root.join(name), text));
    for folder in texts.iter().filter_map(|(path, _)| path.parent()) {
        fs::create_dir_all(folder).map_err(Error::file(folder))?;
    }
    let libraries = ["so", "a"].map(|kind| root.join(format!("lib/liboxclc_libm.{kind}")));
    let toolchain = Toolchain::probe(clang.clone(), &triple, None)?.with_api(Api::Libm)?;
    toolchain.build_libm(&Overload::all(), &libraries.each_ref().map(PathBuf::as_path))?;
    for (path, text) in &texts {
        publish(text.replace("@VERSION@", env!("CARGO_PKG_VERSION")).as_bytes(), path)?;
    }
    Ok(libraries.into_iter().chain(texts.map(|(path, _)| path)).collect())
}
