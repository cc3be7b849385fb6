//! Laying out the libraries as the consumers of libclc, libdevice and OCML look for them.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::compile::publish;
use crate::{Api, Clang, Error, Overload, Result, Toolchain};

/// Where the libraries go, below the prefix.
const LIBRARIES: &str = "share/clc";

/// Each library's name, triple, CPU and names.
const FILES: [(&str, &str, Option<&str>, Api); 13] = [
    ("cuda/nvvm/libdevice/libdevice.10.bc", "nvptx64-nvidia-gpulibs", None, Api::Libdevice),
    ("hip/ocml.bc", "amdgcn-amd-amdhsa", None, Api::Ocml),
    ("spirv-mesa3d-.spv", "spirv32", None, Api::Mesa),
    ("spirv64-mesa3d-.spv", "spirv64", None, Api::Mesa),
    ("amdgcn-amd-amdhsa.bc", "amdgcn-amd-amdhsa", None, Api::OpenCl),
    ("nvptx64--.bc", "nvptx64--", None, Api::OpenCl),
    ("nvptx64--nvidiacl.bc", "nvptx64--nvidiacl", None, Api::OpenCl),
    ("spir--.bc", "spir", None, Api::OpenCl),
    ("spir64--.bc", "spir64", None, Api::OpenCl),
    ("aarch64-linux-gnu.bc", "aarch64-linux-gnu", None, Api::OpenCl),
    ("riscv64-linux-gnu.bc", "riscv64-linux-gnu", None, Api::OpenCl),
    ("x86_64-linux-gnu.bc", "x86_64-linux-gnu", None, Api::OpenCl),
    ("x86-64-v3-x86_64-linux-gnu.bc", "x86_64-linux-gnu", Some("x86-64-v3"), Api::OpenCl),
];

/// Builds every library with `clang` and writes it below `prefix`, with files for pkg-config. As
/// in packaging, they really go below `staging` if there is one. Gives the paths written.
pub fn install(clang: &Clang, prefix: &Path, staging: Option<&Path>) -> Result<Vec<PathBuf>> {
    let prefix = std::path::absolute(prefix).map_err(Error::file(prefix))?;
    let root = staging.map_or(prefix.clone(), |staging| {
        staging.join(prefix.strip_prefix("/").unwrap_or(&prefix))
    });
    let [libraries, descriptions, headers] =
        [LIBRARIES, "share/pkgconfig", "include"].map(|folder| root.join(folder));
    // clang takes a folder for CUDA's only if it has the first two.
    let below = ["cuda/bin", "cuda/include", "cuda/nvvm/libdevice", "hip"]
        .map(|folder| libraries.join(folder));
    for folder in below.iter().chain([&descriptions, &headers]) {
        fs::create_dir_all(folder).map_err(Error::file(folder))?;
    }

    let build = |(name, triple, cpu, api): (&str, _, _, _)| {
        let (toolchain, path) = (Toolchain::new(clang.clone(), triple, cpu)?, libraries.join(name));
        toolchain.with_api(api)?.build(&Overload::all(), &path).map(|()| path)
    };
    let mut written: Vec<_> = FILES.into_par_iter().map(build).collect::<Result<_>>()?;

    // pkg-config splits its flags at spaces.
    let escaped =
        prefix.display().to_string().replace('\\', "\\\\").replace(' ', "\\ ").replace('#', "\\#");
    let text = format!(
        "prefix={escaped}\nlibexecdir=${{prefix}}/{LIBRARIES}\n\nName: oxclc\n\
         Description: The OpenCL C builtin library\nVersion: {}\nLibs: -L${{libexecdir}}\n\
         Cflags: -I${{prefix}}/include\n",
        env!("CARGO_PKG_VERSION")
    );
    for (path, text) in
        [(descriptions.join("oxclc.pc"), &*text), (headers.join("oxclc.h"), crate::HEADER)]
    {
        publish(text.as_bytes(), &path)?;
        written.push(path);
    }
    for path in ["libclc.pc", "mesa-libclc.pc"].map(|name| descriptions.join(name)) {
        let fresh =
            tempfile::Builder::new().make_in(&descriptions, |link| symlink("oxclc.pc", link));
        fresh.and_then(|link| Ok(link.persist(&path)?)).map_err(Error::file(&path))?;
        written.push(path);
    }
    Ok(written)
}
