//! What several tests need.

pub mod kernel;
pub mod runner;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use oxclc::device::Device;
use oxclc::{Builtin, Clang, Family, Overload, Tier, Toolchain};

/// The releases of clang that every library must work with. `make test` leaves out 19.
pub fn clangs() -> Vec<u32> {
    [15, 19, 22, 23].into_iter().filter(|&version| version != 19 || tries_everything()).collect()
}

/// The release for a test that would do with any from 19 on.
pub fn recent() -> u32 {
    if tries_everything() { 19 } else { 23 }
}

/// A target for each calling convention and set of capabilities, [`other_systems`] aside.
pub fn machines() -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
    let levels = ["x86-64-v3", "x86-64-v4"].map(|cpu| ("x86_64", Some(cpu)));
    let triples = Family::all().flat_map(Family::names).filter(|name| !name.contains('-'));
    triples.map(|&triple| (triple, None)).chain(levels)
}

/// Those of Windows and macOS. On the latter, the width of registers decides alignments too.
pub fn other_systems() -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
    let levels = ["x86-64-v3", "x86-64-v4"].map(|cpu| ("x86_64-apple-macosx", Some(cpu)));
    let triples = Family::all().flat_map(Family::names).filter(|name| name.contains('-'));
    triples.map(|&triple| (triple, None)).chain(levels)
}

/// One of [`clangs`]. Few distributions have them all, so outside CI a missing one is skipped.
pub fn clang(version: u32) -> Option<Clang> {
    let name = format!("clang-{version}");
    let clang =
        Clang::new(peers().join(&name).join("bin").join(&name)).or_else(|_| Clang::new(name));
    if let Err(error) = &clang {
        missing(&format!("clang {version}, which `make test` installs ({error})"));
    }
    clang.ok()
}

/// Skips what needs a tool that `make test` installs, but fails in CI.
fn missing(what: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI needs {what}");
    skipped(what);
}

/// Says so even where the test runner captures output.
pub fn skipped(what: &str) {
    std::io::stderr().write_all(format!("SKIPPED: {what}\n").as_bytes()).unwrap();
}

/// That clang if it is installed, and else the newest of the others.
pub fn preferring(version: u32) -> Clang {
    let mut versions = [version].into_iter().chain([22, 23, 19, 15]);
    versions.find_map(clang).expect("no clang: run `make test`")
}

/// A tool of the newest LLVM that has them.
pub fn tool(name: &str) -> Command {
    static NEWEST: LazyLock<u32> = LazyLock::new(|| preferring(22).version());
    Command::new(format!("{name}-{}", *NEWEST))
}

pub fn toolchain(version: u32, triple: &str, cpu: Option<&str>) -> Toolchain {
    Toolchain::probe(preferring(version), triple, cpu).unwrap()
}

/// Every device that takes SPIR or SPIR-V; at least one.
pub fn devices() -> Vec<Device> {
    let devices = Device::all().unwrap();
    assert!(!devices.is_empty(), "no OpenCL device takes SPIR or SPIR-V: run `make test`");
    devices
}

pub fn oxclc(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oxclc"));
    command.args(arguments);
    command
}

pub fn run(command: &mut Command) -> Output {
    let program = command.get_program().to_owned();
    command.output().unwrap_or_else(|error| panic!("{program:?}: {error}: run `make test`"))
}

/// The standard output of a command that must succeed without a word of warning.
pub fn quietly(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = run(command);
    let (stdout, stderr) = (text(&stdout), text(&stderr));
    assert!(status.success() && stderr.is_empty(), "{command:?}: {status}\n{stderr}{stdout}");
    stdout
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The functions that a file of bitcode declares, by a `clang` that is told its target. The tools of
/// an earlier LLVM may not read it.
pub fn imports(mut clang: Command, file: &Path) -> Vec<String> {
    let options = ["-w", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-"];
    let ir = quietly(clang.args(options).arg(file));
    let declared = ir
        .lines()
        .filter_map(|line| line.strip_prefix("declare ")?.split_once('@')?.1.split_once('('));
    let names = declared.map(|(name, _)| name.trim_matches('"'));
    names.filter(|name| !name.starts_with("llvm.")).map(Into::into).collect()
}

/// The symbols that a bitcode or object file uses and does not define.
pub fn unresolved(file: &Path) -> Vec<String> {
    let listing = quietly(tool("llvm-nm").args(["-u", "-j", "--quiet"]).arg(file));
    listing.lines().map(String::from).collect()
}

/// Whether the tests that usually take a sample of the overloads take all, as in `make test-all`.
pub fn tries_everything() -> bool {
    std::env::var_os("OXCLC_EVERY_OVERLOAD").is_some()
}

/// About one in `share` of the items. `turn` varies the choice.
pub fn sample<T>(mut items: Vec<T>, share: usize, turn: usize) -> Vec<T> {
    let mut random = fastrand::Rng::with_seed(turn as u64);
    items.retain(|_| tries_everything() || random.usize(..share) == 0);
    items
}

/// `builtin`, and its form in the spec tier if that differs.
pub fn with_spec(builtin: &'static Builtin) -> impl Iterator<Item = &'static Builtin> {
    let spec = oxclc::in_tier(builtin, builtin.variants[0].element, Tier::Spec);
    [builtin, spec].into_iter().take(1 + usize::from(builtin.tiered))
}

/// The overload with this prototype.
pub fn overload(prototype: &str) -> Overload {
    let found = Overload::all().into_iter().find(|overload| overload.to_string() == prototype);
    found.unwrap_or_else(|| panic!("no overload is `{prototype}`"))
}

fn peers() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("target/peers")
}

/// Where `scripts/peers.sh` has put one of conda-forge's packages. That needs micromamba, so outside
/// CI a missing one is skipped.
pub fn peer(package: &str) -> Option<PathBuf> {
    let folder = peers().join(package);
    if !folder.is_dir() {
        missing(&format!("{package}, which `make test` installs where there is micromamba"));
    }
    folder.is_dir().then_some(folder)
}

/// Makes `command` see the OpenCL runtime of such a package alone.
pub fn on_peer<'a>(package: &str, command: &'a mut Command) -> Option<&'a mut Command> {
    let folder = peer(package)?;
    if package == "intel-opencl-rt" {
        command.env("LD_LIBRARY_PATH", folder.join("lib"));
    }
    Some(command.env("OCL_ICD_VENDORS", folder.join("etc/OpenCL/vendors")))
}

#[test]
fn a_missing_peer_is_skipped_but_fails_in_ci() {
    const CHILD: &str = "OXCLC_ABSENT_PEER";
    if let Ok(package) = std::env::var(CHILD) {
        return assert_eq!(peer(&package), None);
    }
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.arg("a_missing_peer_is_skipped_but_fails_in_ci").env(CHILD, "absent");
    let outside = run(test.env_remove("CI"));
    assert!(outside.status.success() && text(&outside.stderr).contains("SKIPPED: absent"));
    let inside = run(test.env("CI", "true"));
    assert!(!inside.status.success(), "{}", text(&inside.stdout));
}
