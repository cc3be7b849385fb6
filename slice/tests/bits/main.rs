//! The slices have the native bits, with each instruction set.

mod formulas;
mod functions;

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux", not(target_feature = "avx")))]
fn older_cpus_have_the_same_bits() {
    use oxclc_slice::instruction_set;
    if let Ok(expected) = std::env::var("EMULATED") {
        return assert_eq!(instruction_set(), expected);
    }
    assert_eq!(instruction_set() != "scalar", is_x86_feature_detected!("avx2"));
    for (cpu, expected) in [("Nehalem", "scalar"), ("Haswell", "AVX2")] {
        let mut again = std::process::Command::new("qemu-x86_64");
        again.args(["-cpu", cpu]).arg(std::env::current_exe().unwrap()).env("EMULATED", expected);
        let output = again.output().expect("qemu-x86_64, which `make test` installs");
        assert!(output.status.success(), "{cpu}: {}", String::from_utf8_lossy(&output.stdout));
    }
}
