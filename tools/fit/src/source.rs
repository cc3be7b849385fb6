//! What a recipe can ask for, and the Rust that each request becomes.

use std::ops::Range;

use rug::Float;

use crate::remez::{self, real};

/// The name, precision and size of each format. Recipes list their choices in this order.
pub const FORMATS: [(&str, u32, u32); 2] = [("float", 24, 32), ("double", 53, 64)];

/// The variable of a recipe's formula. It is a function, since MPFR's numbers are not `Copy`.
pub type Variable<'a> = &'a dyn Fn() -> Float;

/// The same interval for both formats.
pub fn both(interval: Range<f64>) -> [Range<f64>; 2] {
    [interval.clone(), interval]
}

/// One generated file.
#[derive(Default)]
pub struct Source {
    pub text: String,
}

impl Source {
    /// A real number, as three words of each format.
    pub fn constant(&mut self, name: &str, doc: &str, value: Float) {
        self.constant_from(name, doc, |index| {
            let hi = Float::with_val(FORMATS[index].1, &value);
            [hi.clone(), value.clone() - hi]
        });
    }

    /// The same, from the `parts` of each format: the first word, and the rest.
    pub fn constant_from(&mut self, name: &str, doc: &str, parts: impl Fn(usize) -> [Float; 2]) {
        let formats = per_format(|index| {
            let [hi, rest] = parts(index);
            let mut words = [hi].into_iter().chain(split(rest, index)).map(|word| word.to_f64());
            let [hi, lo, tail] = [(); 3].map(|()| words.next().unwrap_or_default());
            format!("gentype::Words {{ hi: {hi:?}, lo: {lo:?}, tail: {tail:?} }}")
        });
        self.item(name, doc, "Constant", &formats);
    }

    /// The polynomial `P` of so many `terms` that minimizes `|weight * (P - target)|`, where
    /// `formula` gives `(target, weight)`. The weight should turn an error of `P` into a relative
    /// error of the builtin's result. A format that does without `P` has no terms.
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

    /// The same, with the numbers of terms of each tier, in ascending order.
    pub fn tiered(
        &mut self,
        name: &str,
        doc: &str,
        intervals: [Range<f64>; 2],
        terms: &[[usize; 2]],
        formula: impl Fn(Variable) -> (Float, Float),
    ) {
        self.tiered_by_format(name, doc, intervals, terms, |_, x| formula(x));
    }

    /// The same, for a `formula` that depends on the format, which it is given as 0 or 1.
    pub fn tiered_by_format(
        &mut self,
        name: &str,
        doc: &str,
        intervals: [Range<f64>; 2],
        terms: &[[usize; 2]],
        formula: impl Fn(usize, Variable) -> (Float, Float),
    ) {
        let tiers = Vec::from_iter(terms.iter().map(|terms| {
            per_format(|index| {
                fit(index, &intervals[index], terms[index], 0, |x| formula(index, x)).0
            })
        }));
        let value = format!("gentype::PerTier::new(&[{}])", tiers.join(", "));
        self.item(name, doc, "PerTier<gentype::Polynomial>", &value);
    }

    /// A polynomial with two words for each of the lowest `wide` coefficients.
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

    /// A number below 1 in fixed point: a word of zeros, then its digits, so many `words` in all.
    pub fn digits(&mut self, name: &str, doc: &str, value: Float, words: [u32; 2]) {
        self.words(name, doc, |index| {
            let size = FORMATS[index].2;
            assert!(size * words[index] < value.prec(), "{name} is not precise enough");
            let row = |word: u32| {
                let shifted = (value.clone() << (size * word)).floor().to_integer();
                vec![shifted.expect("the value is finite").keep_bits(size).to_u64_wrapping()]
            };
            (0..words[index]).map(row).collect()
        });
    }

    /// The `rows` of each format, which is given as 0 or 1. A number takes as many words as it says.
    pub fn table(
        &mut self,
        name: &str,
        doc: &str,
        rows: impl Fn(usize) -> Vec<Vec<(Float, usize)>>,
    ) {
        self.words(name, doc, |index| {
            let bits = |word: Float| match index {
                0 => word.to_f32().to_bits().into(),
                _ => word.to_f64().to_bits(),
            };
            let words = |(value, count)| split(value, index).take(count).map(bits);
            rows(index).into_iter().map(|row| row.into_iter().flat_map(words).collect()).collect()
        });
    }

    /// Numbers of 256 bits, in the rows for double: twice the exponent plus the sign, then the digits.
    pub fn big(&mut self, name: &str, doc: &str, values: impl Iterator<Item = Float>) {
        let row = |value: Float| {
            let (digits, last) =
                Float::with_val(256, &value).to_integer_exp().expect("it is finite");
            let head = 2 * i64::from(last + 255) + i64::from(value < 0);
            let word = |place: u32| (digits.clone().abs() >> (64 * place)).to_u64_wrapping();
            vec![head as u64, word(3), word(2), word(1), word(0)]
        };
        let rows = Vec::from_iter(values.map(row));
        self.words(name, doc, |index| if index == 0 { Vec::new() } else { rows.clone() });
    }

    fn words(&mut self, name: &str, doc: &str, rows: impl Fn(usize) -> Vec<Vec<u64>>) {
        let formats = per_format(|index| {
            let (rows, digits) = (rows(index), FORMATS[index].2 as usize / 4);
            if rows.is_empty() {
                return "&[]".into();
            }
            let row = |words: &Vec<_>| {
                let words: Vec<_> =
                    words.iter().map(|bits| format!("0x{bits:0digits$x}")).collect();
                format!("&[{}],", words.join(", "))
            };
            let on_a_line = (96 / digits / rows[0].len()).max(1);
            list(
                rows.chunks(on_a_line)
                    .map(|rows| rows.iter().map(row).collect::<Vec<_>>().join(" ")),
            )
        });
        let table =
            format!("gentype::Table {{ name: {:?}, entries: {formats} }}", name.to_lowercase());
        self.item(name, doc, "Table", &table);
    }

    fn item(&mut self, name: &str, doc: &str, kind: &str, value: &str) {
        self.text += &format!("\n/// {doc}\npub const {name}: gentype::{kind} = {value};\n");
    }
}

/// Ever smaller words of a format, each the rounded rest of those before.
pub fn split(mut rest: Float, format: usize) -> impl Iterator<Item = Float> {
    std::iter::repeat_with(move || {
        let word = Float::with_val(FORMATS[format].1, &rest);
        rest -= &word;
        word
    })
}

/// For one format, the lists of the coefficients' first words and of their second ones.
fn fit(
    format: usize,
    interval: &Range<f64>,
    terms: usize,
    wide: usize,
    formula: impl Fn(Variable) -> (Float, Float),
) -> (String, String) {
    if terms == 0 {
        return ("&[]".into(), "&[]".into());
    }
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
