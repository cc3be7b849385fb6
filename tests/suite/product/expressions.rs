//! `eval` reads an expression as a compiler of OpenCL C does.

use std::collections::BTreeSet;
use std::fs;

use oxclc::eval::evaluate;
use oxclc::harness::PRELUDE;
use rug::Float;
use rug::float::Round;

use crate::support::{run, text, toolchain};

const VALUES: [(&str, &str); 24] = [
    ("0x1.6a09e667f3bcc908p0", "0x1.6a09e667f3bcdp+0"),
    ("0x1.00000000000008000000000000000000001p0", "0x1.0000000000001p+0"),
    ("0x1.00000000000008p0", "0x1p+0"),
    ("0x1.0000010000000001p0f", "0x1.000002p+0f"),
    ("0X.8P+1F", "0x1p+0f"),
    ("1.00048828125000000000001h", "0x1.004p+0h"),
    ("0x1p-1087", "0.0"),
    ("0x1.01p-1075", "0x0.0000000000001p-1022"),
    ("0x1p1024", "INFINITY"),
    ("0x1p-99999999999999999999", "0.0"),
    ("1e99999999999999999999f", "INFINITY"),
    ("0e99999999999999999999", "0.0"),
    ("09.5", "0x1.3p+3"),
    ("1.e1f", "0x1.4p+3f"),
    ("0x1f", "31"),
    ("017", "15"),
    ("-(uchar)1", "-1"),
    ("+(short)1", "1"),
    ("- -(char)-128", "-128"),
    ("-1u", "4294967295u"),
    ("-(uchar2)(1)", "(uchar2)((uchar)255, (uchar)255)"),
    ("abs(-(char)-128)", "128u"),
    ("mul24((uchar)200, (short)-2)", "-400"),
    ("clz((uchar)1)", "(uchar)7"),
];

const REFUSED: [&str; 24] = [
    "1f",
    "1h",
    "09",
    "0x1.8",
    "0x1.8f",
    "0x",
    "0x.p0",
    "0x1p",
    "1e",
    "1e+f",
    "1.0.0",
    "1.0ff",
    "1lul",
    "0x1e+1",
    "340282366920938463463374607431768211456",
    "--1",
    "++1",
    "(1.0f).x",
    "(float2)(int2)(1, 2)",
    "(float4)((int2)(1, 2), 3, 4)",
    "sin(1.0f, &e)",
    "frexp(1.0f, &)",
    "(int2)(1, 2, &e)",
    "fma(1.0f, 1.0f, 1.0)",
];

#[test]
fn literals_and_promotions_have_their_values() {
    for (expression, value) in VALUES {
        assert_eq!(evaluate(expression, None).unwrap().value.to_string(), value, "{expression}");
    }
}

#[test]
fn what_clang_refuses_is_refused() {
    let all = Vec::from_iter(VALUES.map(|(expression, _)| expression).into_iter().chain(REFUSED));
    let function = |(n, code)| format!("void f{n}(void) {{ int e; (void)({code}); }}\n");
    let source = String::from_iter(all.iter().enumerate().map(function));
    let file = tempfile::NamedTempFile::with_suffix(".cl").unwrap();
    fs::write(&file, format!("{PRELUDE}#line 1 \"line\"\n{source}")).unwrap();
    let mut clang = toolchain(22, "spir64", None).command();
    let log = text(&run(clang.args(["-fsyntax-only", "-ferror-limit=0"]).arg(file.path())).stderr);
    let errors = log.lines().filter(|line| line.contains(": error: "));
    let line = |error: &str| error.split(':').nth(1).unwrap().parse::<usize>().unwrap();
    let refused: BTreeSet<_> = errors.map(|error| all[line(error) - 1]).collect();
    assert_eq!(refused, REFUSED.into(), "{log}");
    // clang would take the last as a `long long`, which OpenCL only reserves.
    for expression in REFUSED.into_iter().chain(["18446744073709551616"]) {
        assert!(evaluate(expression, None).is_err(), "{expression}");
    }
}

/// Runs of 0, 8 and f make ties and near ties.
#[test]
fn long_literals_round_as_in_mpfr() {
    let mut random = fastrand::Rng::with_seed(1);
    for turn in 0..20_000 {
        let (radix, prefix, marker, reach) = [(16, "0x", 'p', 1200), (10, "", 'e', 360)][turn % 2];
        let run = |_| {
            let digit = [0, radix / 2, radix - 1, random.u32(..radix)][random.usize(..4)];
            char::from_digit(digit, radix).unwrap().to_string().repeat(random.usize(1..8))
        };
        let mut digits: String = (0..1 + turn % 7).map(run).collect();
        digits.insert(random.usize(..=digits.len()), '.');
        let (suffix, exponent) = match random.i32(-reach..reach) {
            exponent if random.bool() => ("f", exponent / 7),
            exponent => ("", exponent),
        };
        let read = |text| Float::with_val(2000, Float::parse_radix(text, radix as i32).unwrap());
        let exact = match radix {
            16 => read(digits.clone()) << exponent,
            _ => read(format!("{digits}e{exponent}")),
        };
        let right = match suffix {
            "f" => exact.to_f32_round(Round::Nearest).to_bits().into(),
            _ => exact.to_f64_round(Round::Nearest).to_bits(),
        };
        let literal = format!("{prefix}{digits}{marker}{exponent}{suffix}");
        assert_eq!(evaluate(&literal, None).unwrap().value.lanes, [right], "{literal}");
    }
}
