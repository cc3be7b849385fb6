//! Laying out the libraries as the consumers of libclc, libdevice and OCML look for them.

mod clang;
mod libm;

use std::fs;
use std::path::{Component, Path, PathBuf};

pub use clang::install_into_clang;
use rayon::prelude::*;
use targets::Shipped;

use crate::toolchain::publish;
use crate::{Clang, Error, Family, Machine, Overload, Result, Toolchain};

/// Where the libraries go, below the prefix.
const LIBRARIES: &str = "share/clc";

/// Builds every library with `clang` and writes it below `prefix`, with files for pkg-config. As
/// in packaging, they really go below `staging` if there is one. Gives the paths written.
pub fn install(clang: &Clang, prefix: &Path, staging: Option<&Path>) -> Result<Vec<PathBuf>> {
    let prefix = std::path::absolute(prefix).map_err(Error::file(prefix))?;
    let root = staged(&prefix, staging);
    let [libraries, descriptions, headers] =
        [LIBRARIES, "share/pkgconfig", "include"].map(|folder| root.join(folder));
    // clang takes a folder for CUDA's only if it has the first two.
    let below = ["cuda/bin", "cuda/include", "cuda/nvvm/libdevice", "hip"]
        .map(|folder| libraries.join(folder));
    for folder in below.iter().chain([&descriptions, &headers]) {
        fs::create_dir_all(folder).map_err(Error::file(folder))?;
    }

    let build = |(name, shipped): (&str, Shipped)| {
        let toolchain = Toolchain::probe(clang.clone(), shipped.triple, shipped.cpu)?;
        let path = libraries.join(name);
        toolchain.with_api(shipped.api)?.build(&Overload::all(), &path).map(|()| path)
    };
    let files: Vec<_> = Family::shipped().filter_map(|one| Some((one.file?, one))).collect();
    let mut written: Vec<_> = files.into_par_iter().map(build).collect::<Result<_>>()?;
    written.extend(libm::install_libm(clang, &root)?);

    // pkg-config splits its flags at spaces.
    let escaped =
        prefix.display().to_string().replace('\\', "\\\\").replace(' ', "\\ ").replace('#', "\\#");
    let text = format!(
        "prefix={escaped}\nlibexecdir=${{prefix}}/{LIBRARIES}\n{}\nName: oxclc\n\
         Description: The OpenCL C builtin library\nVersion: {}\nLibs: -L${{libexecdir}}\n\
         Cflags: -I${{prefix}}/include\n",
        option_variables(clang)?,
        env!("CARGO_PKG_VERSION")
    );
    for (path, text) in [
        (descriptions.join("oxclc.pc"), &*text),
        (headers.join("oxclc.h"), crate::HEADER),
        (headers.join("oxclc_extensions.h"), crate::EXTENSIONS_HEADER),
    ] {
        publish(text.as_bytes(), &path)?;
        written.push(path);
    }
    #[cfg(all(feature = "exec", target_os = "linux"))]
    written.push(crate::exec::layer::install(&root.join("lib"))?);
    for path in ["libclc.pc", "mesa-libclc.pc"].map(|name| descriptions.join(name)) {
        alias(Path::new("oxclc.pc"), &path)?;
        written.push(path);
    }
    Ok(written)
}

/// Where an absolute `path` really goes.
fn staged(path: &Path, staging: Option<&Path>) -> PathBuf {
    let is_below = |part: &Component| !matches!(part, Component::Prefix(_) | Component::RootDir);
    staging.map_or(path.into(), |staging| {
        staging.join(PathBuf::from_iter(path.components().filter(is_below)))
    })
}

/// Makes `path` another name for the file that is `relative` to its folder.
fn alias(relative: &Path, path: &Path) -> Result<()> {
    let folder = path.with_file_name("");
    #[cfg(unix)]
    let make = |link: &Path| std::os::unix::fs::symlink(relative, link);
    // There a symbolic link takes a privilege.
    #[cfg(not(unix))]
    let make = |link: &Path| fs::hard_link(folder.join(relative), link);
    let fresh = tempfile::Builder::new().make_in(&folder, make);
    fresh.and_then(|link| Ok(link.persist(path)?)).map_err(Error::file(path))
}

/// For pkg-config: what stock `clang` needs for each target, and what is advisable under fast-math.
fn option_variables(clang: &Clang) -> Result<String> {
    let variables = |&name: &&str| {
        let machine = Machine::new(name, "", clang.version())?;
        let [needed, advised] =
            [machine.needed_options(), machine.fast_math_options()].map(|list| list.join(" "));
        let name = name.replace('-', "_");
        Ok(format!("{name}_clflags={needed}\n{name}_fast_math_clflags={advised}\n"))
    };
    Family::all().flat_map(Family::names).map(variables).collect()
}
