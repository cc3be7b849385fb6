//! Typed values, and their literals in OpenCL C.

use std::fmt;

use rustc_apfloat::ieee::{Double, Half, Single};
use rustc_apfloat::{Float, Round};

use crate::{Error, Result, Scalar, Type};

/// A scalar or a vector. It displays as an exact literal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Number {
    /// The element type.
    pub scalar: Scalar,
    /// The bit pattern of each lane.
    pub lanes: Vec<u64>,
}

impl Number {
    /// Its type.
    pub fn ty(&self) -> Type {
        Type::new(self.scalar, self.lanes.len() as u32)
    }

    /// Each lane in decimal, with as few digits as identify it.
    pub fn decimal(&self) -> String {
        let lane = |&bits: &u64| match self.scalar {
            Scalar::Double => format!("{:?}", self.scalar.decode(bits)),
            Scalar::Half | Scalar::Float => format!("{:?}", self.scalar.decode(bits) as f32),
            _ => literal(self.scalar, bits),
        };
        self.lanes.iter().map(lane).collect::<Vec<_>>().join(", ")
    }

    /// A literal without a sign, or one of the macros `INFINITY` and `NAN`.
    pub(super) fn parse(token: &str) -> Option<Self> {
        let (scalar, bits) = match token {
            "INFINITY" => (Scalar::Float, f32::INFINITY.to_bits().into()),
            "NAN" => (Scalar::Float, f32::NAN.to_bits().into()),
            _ => parse_integer(&token.to_lowercase())
                .or_else(|| parse_float(&token.to_lowercase()))?,
        };
        Some(Self { scalar, lanes: vec![bits] })
    }

    /// C's integer promotion, which makes an `int` of a narrower scalar. Vectors have none.
    pub(super) fn promote(self) -> Self {
        let narrow = self.lanes.len() == 1 && !self.scalar.is_float() && self.scalar.bits() < 32;
        if narrow { self.convert(Scalar::Int) } else { self }
    }

    pub(super) fn negate(mut self) -> Self {
        for bits in &mut self.lanes {
            *bits = match self.scalar.is_float() {
                true => *bits ^ 1 << (self.scalar.bits() - 1),
                false => self.scalar.truncate(bits.wrapping_neg()),
            };
        }
        self
    }

    pub(super) fn convert(&self, to: Scalar) -> Self {
        let builtins = crate::find(&format!("convert_{}", to.name())).expect("each type has one");
        let native = builtins[0].variant(self.scalar).expect("it takes each type").native;
        let lane = |&bits: &u64| native(&[gentype::Lanes::new(&[bits], 0)]).0;
        Self { scalar: to, lanes: self.lanes.iter().map(lane).collect() }
    }

    /// A cast or a vector literal. Neither converts the elements of a vector.
    pub(super) fn assemble(ty: Type, parts: &[Self]) -> Result<Self> {
        if let Some(part) = parts.iter().find(|p| p.lanes.len() > 1 && p.scalar != ty.scalar) {
            return Err(Error::Expression(format!("a {} cannot be cast to {ty}", part.ty())));
        }
        let mut lanes: Vec<_> =
            parts.iter().flat_map(|part| part.convert(ty.scalar).lanes).collect();
        match lanes.len() {
            1 => lanes = lanes.repeat(ty.lanes as usize),
            count if count == ty.lanes as usize => {}
            count => return Err(Error::Expression(format!("{count} elements do not make a {ty}"))),
        }
        Ok(Self { scalar: ty.scalar, lanes })
    }

    pub(super) fn lane(&self, index: usize) -> Result<Self> {
        let missing = || Error::Expression(format!("a {} has no lane {index}", self.ty()));
        let bits = self.lanes.get(index).filter(|_| self.lanes.len() > 1).ok_or_else(missing)?;
        Ok(Self { scalar: self.scalar, lanes: vec![*bits] })
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lanes: Vec<_> = self.lanes.iter().map(|&bits| literal(self.scalar, bits)).collect();
        match &lanes[..] {
            [only] => f.write_str(only),
            _ => write!(f, "({})({})", self.ty(), lanes.join(", ")),
        }
    }
}

/// The exact literal for a bit pattern: in hexadecimal if it is a floating-point number.
pub fn literal(scalar: Scalar, bits: u64) -> String {
    let suffix = match scalar {
        Scalar::Half => "h",
        Scalar::Float => "f",
        Scalar::Double => "",
        Scalar::UInt => return format!("{bits}u"),
        Scalar::ULong => return format!("{bits}ul"),
        Scalar::Long => return format!("{}l", bits as i64),
        Scalar::Int => return scalar.integer(bits).to_string(),
        _ => return format!("({}){}", scalar.name(), scalar.integer(bits)),
    };
    let value = scalar.decode(bits);
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match value.abs() {
        0.0 => format!("{sign}0.0{suffix}"),
        f64::INFINITY => format!("{sign}INFINITY"),
        _ if value.is_nan() => "NAN".into(),
        magnitude => {
            let text = hexfloat2::format(magnitude);
            let (digits, exponent) = text.split_once('p').expect("it has an exponent");
            let exponent: i32 = exponent.parse().expect("the exponent is decimal");
            format!(
                "{sign}{}p{exponent:+}{suffix}",
                digits.trim_end_matches('0').trim_end_matches('.')
            )
        }
    }
}

fn parse_integer(token: &str) -> Option<(Scalar, u64)> {
    let digits = token.trim_end_matches(['u', 'l']);
    let (digits, radix, suffix) = match digits.strip_prefix("0x") {
        Some(hexadecimal) => (hexadecimal, 16, &token[digits.len()..]),
        None => (digits, if digits.starts_with('0') { 8 } else { 10 }, &token[digits.len()..]),
    };
    let value = u64::from_str_radix(digits, radix).ok()?;
    // The first type that holds the value, as in C.
    let types: &[_] = match suffix {
        "" if radix == 10 => &[Scalar::Int, Scalar::Long, Scalar::ULong],
        "" => &[Scalar::Int, Scalar::UInt, Scalar::Long, Scalar::ULong],
        "u" => &[Scalar::UInt, Scalar::ULong],
        "l" => &[Scalar::Long, Scalar::ULong],
        "ul" | "lu" => &[Scalar::ULong],
        _ => return None,
    };
    let holds = |ty: &&Scalar| value <= ty.truncate(u64::MAX) >> u32::from(ty.is_signed());
    Some((*types.iter().find(holds)?, value))
}

/// As in C, a decimal one has a point or an exponent, and a hexadecimal one has an exponent.
fn parse_float(token: &str) -> Option<(Scalar, u64)> {
    /// LLVM's own algorithm, which rounds once however many digits there are.
    fn nearest<F: Float>(digits: &str) -> Option<u64> {
        Some(F::from_str_r(digits, Round::NearestTiesToEven).ok()?.value.to_bits() as u64)
    }
    let (scalar, digits, nearest): (_, _, fn(&str) -> _) =
        match token.split_at_checked(token.len().checked_sub(1)?)? {
            (digits, "h") => (Scalar::Half, digits, nearest::<Half>),
            (digits, "f") => (Scalar::Float, digits, nearest::<Single>),
            _ => (Scalar::Double, token, nearest::<Double>),
        };
    let (unprefixed, radix, marker) =
        digits.strip_prefix("0x").map_or((digits, 10, 'e'), |rest| (rest, 16, 'p'));
    let are_digits =
        |text: &str, radix| !text.is_empty() && text.chars().all(|c| c.is_digit(radix));
    let significand = match unprefixed.split_once(marker) {
        Some((significand, exponent)) => {
            are_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent), 10)
                .then_some(significand)
        }
        None => (radix == 10 && unprefixed.contains('.')).then_some(unprefixed),
    };
    significand.filter(|text| are_digits(&text.replacen('.', "", 1), radix))?;
    Some((scalar, nearest(digits)?))
}
