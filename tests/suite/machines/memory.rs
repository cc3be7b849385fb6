//! Loads and stores touch no byte beyond their elements, and assume no more alignment than that.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use oxclc::{AddressSpace, Overload, harness};

use crate::support::{quietly, run, toolchain};

/// The vector starts at `edge`, or ends as near to it as its alignment allows. It is also moved
/// one element inward, unless it must be aligned.
fn case((form, overload): (usize, &Overload)) -> String {
    let ty = overload.in_memory().unwrap();
    let (element, stride, name) = (ty.scalar.name(), overload.stride(), overload.name());
    let access = match overload.returned() {
        Some(result) => format!("*(volatile global {result} *)value = {name}(0, p)"),
        None => format!("{name}(*(volatile global {} *)value, 0, p)", overload.inputs()[0]),
    };
    let inward = if overload.builtin.access.is_aligned() { 0 } else { 1 };
    format!(
        "case {form}: {{ global {element} *p = (global {element} *)edge - at_end * {stride}; \
         {access}; p += at_end ? -{inward} : {inward}; {access}; return 1; }}\n"
    )
}

#[test]
fn no_load_or_store_crosses_a_guard_page() {
    let mut overloads = Overload::all();
    overloads.retain(|o| o.in_memory().is_some() && o.space == Some(AddressSpace::Global));
    let source = format!(
        "{}int transfer(uint form, global char *edge, int at_end, global void *value) {{\n\
         switch (form) {{\n{}}} return 0; }}",
        harness::PRELUDE,
        overloads.iter().enumerate().map(case).collect::<String>()
    );
    let folder = tempfile::tempdir().unwrap();
    let [kernel, object, program] = ["k.cl", "k.o", "guard"].map(|name| folder.path().join(name));
    fs::write(&kernel, source).unwrap();

    for (version, cpu) in [(15, None), (22, Some("native"))] {
        let toolchain = toolchain(version, &format!("{}-linux-gnu", std::env::consts::ARCH), cpu);
        let options = ["-fPIC", "-Wno-psabi"].map(Into::into);
        toolchain.link(&kernel, &overloads, &options, &object).unwrap();
        let driver = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/machines/guard.c");
        quietly(Command::new("cc").arg(driver).arg(&object).arg("-o").arg(&program));

        assert_eq!(quietly(&mut Command::new(&program)).trim(), overloads.len().to_string());
        let too_far = run(Command::new(&program).arg("too far").current_dir(folder.path()));
        assert!(too_far.status.signal().is_some(), "the guard page guards nothing");
    }
}
