//! What the manual shows is so.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;

use crate::support::{oxclc, peer, preferring, quietly, run, text};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let docs =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain([Path::new(ROOT).join("README.md")]).collect()
}

/// Each page's `sh` blocks run in order, in a folder of their own beside the examples. Those that
/// build this tree are only checked by `make -n`; `vendoring.rs` has the projects that use it.
#[test]
fn its_commands_run() {
    let count = pages().into_par_iter().map(|page| {
        let folder = tempfile::tempdir().unwrap();
        let (programs, version) = (folder.path().join("target/release"), preferring(22).version());
        fs::create_dir_all(&programs).unwrap();
        for name in ["examples", "include"] {
            symlink(Path::new(ROOT).join(name), folder.path().join(name)).unwrap();
        }
        symlink(env!("CARGO_BIN_EXE_oxclc"), programs.join("oxclc")).unwrap();
        let mut prelude = "make() { command make -n -C \"$ROOT\" \"$@\"; }\n".to_owned();
        for tool in ["clang", "ld.lld"] {
            prelude += &format!("{tool}() {{ {tool}-{version} \"$@\"; }}\n");
        }

        let page_text = fs::read_to_string(&page).unwrap();
        let blocks =
            page_text.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
        let mut blocks: Vec<_> = blocks.collect();
        let tools = blocks
            .iter()
            .any(|block| block.contains("ptxas"))
            .then(|| peer("cuda-nvcc-tools"))
            .flatten();
        blocks.retain(|block| tools.is_some() || !block.contains("ptxas"));
        let path = std::env::var_os("PATH").unwrap();
        let path = [programs]
            .into_iter()
            .chain(std::env::split_paths(&path))
            .chain(tools.map(|tools| tools.join("bin")));

        let mut shell = Command::new("bash");
        shell.args(["-euxc", &(prelude + &blocks.concat())]).current_dir(&folder).env("ROOT", ROOT);
        let output = run(shell
            .env("PATH", std::env::join_paths(path).unwrap())
            .env("XDG_CACHE_HOME", folder.path()));
        assert!(output.status.success(), "{}:\n{}", page.display(), text(&output.stderr));
        blocks.len()
    });
    assert!(count.sum::<usize>() > 10);
}

#[test]
fn its_links_lead_to_files() {
    for page in pages() {
        let page_text = fs::read_to_string(&page).unwrap();
        let links =
            page_text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        let mut local = links.filter(|link| !link.starts_with("https://"));
        assert_eq!(
            local.find(|link| !page.parent().unwrap().join(link).exists()),
            None,
            "{}",
            page.display()
        );
    }
}

#[test]
fn its_reference_is_up_to_date() {
    let committed = fs::read_to_string(Path::new(ROOT).join("docs/builtins.md")).unwrap();
    assert!(quietly(&mut oxclc(["list", "--markdown"])) == committed, "run `make reference`");
}
