//! What a recipe can ask for, and the Rust that each request becomes.

use std::ops::Range;

use rug::{Float, Integer};

use crate::remez::{self, real};

/// The name, precision and size of each format. Recipes list their choices in this order.
const FORMATS: [(&str, u32, u32); 2] = [("float", 24, 32), ("double", 53, 64)];

/// The variable of a recipe's formula. It is a function, since MPFR's numbers are not `Copy`.
pub type Variable<'a> = &'a dyn Fn() -> Float;

/// The same interval for both formats.
pub fn both(interval: Range<f64>) -> [Range<f64>; 2] {
    [interval.clone(), interval]
}

/// One generated file.
#[derive(Default)]
pub struct Sheet {
    pub text: String,
}

impl Sheet {
    /// A real number, as three words of each format.
    pub fn constant(&mut self, name: &str, doc: &str, value: Float) {
        let formats = per_format(|index| {
            let mut rest = value.clone();
            let [hi, lo, tail] = [(); 3].map(|()| {
                let word = Float::with_val(FORMATS[index].1, &rest);
                rest -= &word;
                word.to_f64()
            });
            format!("gentype::Words {{ hi: {hi:?}, lo: {lo:?}, tail: {tail:?} }}")
        });
        self.item(name, doc, "Constant", &formats);
    }

    /// The polynomial `P` of so many `terms` that minimizes `|weight * (P - target)|`, where
    /// `formula` gives `(target, weight)`. The weight should turn an error of `P` into a relative
    /// error of the builtin's result.
    pub fn polynomial(
        &mut self,
        name: &str,
        doc: &str,
        intervals: [Range<f64>; 2],
        terms: [usize; 2],
        formula: impl Fn(Variable) -> (Float, Float),
    ) {
        let fits = [0, 1].map(|index| fit(index, &intervals[index], terms[index], 0, &formula));
        self.item(name, doc, "Polynomial", &per_format(|index| fits[index].0.clone()));
    }

    /// The same, with two words for each of the lowest `wide` coefficients.
    pub fn wide_polynomial(
        &mut self,
        name: &str,
        doc: &str,
        intervals: [Range<f64>; 2],
        (terms, wide): ([usize; 2], usize),
        formula: impl Fn(Variable) -> (Float, Float),
    ) {
        let fits = [0, 1].map(|index| fit(index, &intervals[index], terms[index], wide, &formula));
        let (hi, lo) =
            (per_format(|index| fits[index].0.clone()), per_format(|index| fits[index].1.clone()));
        self.item(
            name,
            doc,
            "WidePolynomial",
            &format!("gentype::WidePolynomial {{ hi: {hi}, lo: {lo} }}"),
        );
    }

    /// The same, for builtins that have no double.
    pub fn float_polynomial(
        &mut self,
        name: &str,
        doc: &str,
        interval: Range<f64>,
        terms: usize,
        formula: impl Fn(Variable) -> (Float, Float),
    ) {
        let formats = [fit(0, &interval, terms, 0, &formula).0, "&[]".into()];
        self.item(name, doc, "Polynomial", &per_format(|index| formats[index].clone()));
    }

    /// A number below 1 in fixed point: a word of zeros, then its digits, so many `words` in all.
    pub fn digits(&mut self, name: &str, doc: &str, value: Float, words: [u32; 2]) {
        let formats = per_format(|index| {
            let size = FORMATS[index].2;
            assert!(size * words[index] < value.prec(), "{name} is not precise enough");
            list((0..words[index]).map(|word| {
                let shifted = (value.clone() << (size * word)).floor().to_integer();
                let bits: Integer = shifted.expect("the value is finite").keep_bits(size);
                format!("0x{bits:0width$x},", width = size as usize / 4)
            }))
        });
        let table =
            format!("gentype::Table {{ name: {:?}, entries: {formats} }}", name.to_lowercase());
        self.item(name, doc, "Table", &table);
    }

    fn item(&mut self, name: &str, doc: &str, kind: &str, value: &str) {
        self.text += &format!("\n/// {doc}\npub const {name}: gentype::{kind} = {value};\n");
    }
}

/// For one format, the lists of the coefficients' first words and of their second ones.
fn fit(
    format: usize,
    interval: &Range<f64>,
    terms: usize,
    wide: usize,
    formula: impl Fn(Variable) -> (Float, Float),
) -> (String, String) {
    let digits = FORMATS[format].1;
    let samples = remez::sample(interval, |x| formula(&|| x.clone()));
    let precisions: Vec<_> =
        (0..terms).map(|term| if term < wide { 2 * digits } else { digits }).collect();
    let (coefficients, worst) = remez::fit(&samples, &precisions);
    assert!(remez::dominate(&coefficients, wide, &samples), "a wide term is not dominant");

    let first = |c: &Float| Float::with_val(digits, c);
    let line = |word: Float| format!("{:?},", word.to_f64());
    let error = format!("// Weighted error: {:.5} * 2^-{digits}.", (worst << digits).to_f64());
    let second = coefficients[..wide].iter().map(|c| first(&real(c - first(c))));
    (
        list([error].into_iter().chain(coefficients.iter().map(first).map(line))),
        list(second.map(line)),
    )
}

/// `pi`.
pub fn pi() -> Float {
    real(rug::float::Constant::Pi)
}

fn per_format(value: impl Fn(usize) -> String) -> String {
    let fields = [0, 1].map(|index| format!("    {}: {},\n", FORMATS[index].0, value(index)));
    format!("gentype::PerFormat {{\n{}}}", fields.concat())
}

fn list(lines: impl Iterator<Item = String>) -> String {
    format!("&[\n{}    ]", lines.map(|line| format!("        {line}\n")).collect::<String>())
}
