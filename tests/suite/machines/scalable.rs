//! Loops over scalar builtins, vectorized for Arm's SVE.

use std::fs;
use std::path::Path;

use oxclc::{Overload, Scalar};

use crate::support::runner::{Group, WITH_SVE, compile, execute_object, has_native_bits};
use crate::support::{clang, quietly, recent, toolchain, tries_everything};

/// They have rare paths of one and of two arguments, one with two results, and a table.
const VECTORIZED: [&str; 5] = ["exp", "log", "sin", "pow", "erfc"];

/// `make test` gives each clang one format of a few builtins, and `make test-all` all the math.
#[test]
fn loops_are_vectorized_for_sve_and_have_the_native_bits_at_two_lengths() {
    for (version, format) in [(recent(), Scalar::Float), (22, Scalar::Double)] {
        let Some(_) = clang(version) else { continue };
        let mut overloads =
            Vec::from_iter(oxclc::find("math").unwrap().into_iter().flat_map(Overload::of));
        let is_named = |overload: &Overload| {
            VECTORIZED.contains(&overload.builtin.name) && overload.element() != Scalar::Half
        };
        overloads.retain(|one| {
            one.lanes == 1 && (tries_everything() || is_named(one) && one.element() == format)
        });
        let groups = Vec::from_iter(overloads.iter().map(|&one| Group::from(vec![one])));

        let toolchain = toolchain(version, "aarch64-linux-gnu", Some(WITH_SVE));
        let make = |object: &Path| {
            let text = object.with_extension("ll");
            // Only the scalable fences keep the back end from fusing.
            compile(&toolchain, &groups, &["-ffp-contract=fast"], &text);
            let ir = fs::read_to_string(&text).unwrap();
            for (index, overload) in overloads.iter().enumerate().filter(|(_, one)| is_named(one)) {
                let (_, rest) = ir
                    .split_once(&format!("\ndefine internal fastcc void @apply{index}("))
                    .unwrap();
                let body = rest.split_once("\n}").unwrap().0;
                assert!(body.contains("@llvm.fma.nxv"), "{overload}, from clang {version}");
            }
            let options = ["-O2", "-c", "-ffp-contract=fast", "-Xclang", "-disable-llvm-passes"];
            quietly(toolchain.command().args(options).arg(text).arg("-o").arg(object));
        };
        execute_object(&toolchain, (&groups, 2000), &[], has_native_bits, make);
    }
}
