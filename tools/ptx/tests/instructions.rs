//! Single instructions, against the manual.

use std::collections::BTreeSet;

use oxclc_ptx::{Argument, Estimates, Launch, Module};

/// The lowest `digits` hexadecimal digits of the result. One digit stands for a predicate.
fn result(opcode: &str, inputs: &[&str], digits: usize, estimates: Estimates) -> u64 {
    let inputs: String = inputs.iter().map(|bits| format!(", 0x{bits}")).collect();
    let text = format!(
        ".entry k(.param .u64 to) {{ .reg .b64 %r<2>; ld.param.u64 %r0, [to];
         {opcode} %r1{inputs}; st.global.b64 [%r0], %r1; }}"
    );
    let (module, mut bytes) = (Module::new(&text, estimates).unwrap(), [0; 8]);
    module.run("k", &mut [Argument::Output(&mut bytes)], Launch::new([1; 3], [1; 3])).unwrap();
    u64::from_le_bytes(bytes) & u64::MAX >> (64 - 4 * digits)
}

#[test]
fn each_gives_what_the_manual_says() {
    let lines = include_str!("instructions.txt").lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let words = Vec::from_iter(line.split(' '));
        let [opcode, inputs @ .., "=", right] = &words[..] else { panic!("{line}") };
        let found = result(opcode, inputs, right.len(), Estimates::Nearest);
        assert_eq!(format!("{found:00$x}", right.len()), *right, "{line}");
    }
}

#[test]
fn an_estimate_takes_every_value_within_its_error_and_no_other() {
    for (opcode, input, low, high) in [
        ("rcp.approx.f32", "c0400000", 0xbeaa_aaac, 0xbeaa_aaaa),
        ("ex2.approx.f32", "3f800000", 0x3fff_fffe, 0x4000_0002),
        // Below a power of two, floats are twice as dense.
        ("sqrt.approx.f32", "40800000", 0x3fff_fffe, 0x4000_0001),
        ("rsqrt.approx.ftz.f32", "40800000", 0x3eff_fffe, 0x3f00_0001),
        ("lg2.approx.f32", "40800000", 0x3fff_fffc, 0x4000_0002),
        ("cos.approx.f32", "00800000", 0x3f7f_fff5, 0x3f80_0005),
        ("rcp.approx.ftz.f32", "80000001", 0xff80_0000, 0xff80_0000),
        ("ex2.approx.f32", "0", 0x3f80_0000, 0x3f80_0000),
    ] {
        let estimate = |estimates| result(opcode, &[input], 8, estimates);
        assert_eq!([Estimates::Lowest, Estimates::Highest].map(estimate), [low, high], "{opcode}");
        let seen: BTreeSet<_> = (0..500).map(Estimates::Seeded).map(estimate).collect();
        assert_eq!(seen, (low.min(high)..=low.max(high)).collect(), "{opcode}");
    }
}

#[test]
fn those_that_ptxas_may_fuse_are_listed() {
    let text = ".func f() { .reg .b32 %r;
        mul.f32 %r, %r, %r;
        mul.rn.f32 %r, %r, %r; add.s32 %r, %r, %r; fma.rn.f32 %r, %r, %r, %r;
        sub.ftz.f16x2 %r, %r, %r; }";
    let module = Module::new(text, Estimates::Nearest).unwrap();
    assert_eq!(module.fusable(), ["line 2: mul.f32", "line 4: sub.ftz.f16x2"]);
}
