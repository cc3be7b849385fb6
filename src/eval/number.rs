//! Typed values, and their literals in OpenCL C.

use std::fmt;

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

    /// A cast or a vector literal.
    pub(super) fn assemble(ty: Type, parts: &[Self]) -> Result<Self> {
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
        Ok(Self { scalar: self.scalar, lanes: vec![*self.lanes.get(index).ok_or_else(missing)?] })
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

fn parse_float(token: &str) -> Option<(Scalar, u64)> {
    let (scalar, digits) = match token.split_at_checked(token.len().checked_sub(1)?)? {
        (digits, "h") => (Scalar::Half, digits),
        (digits, "f") => (Scalar::Float, digits),
        _ => (Scalar::Double, token),
    };
    let value = match scalar {
        _ if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') => return None,
        _ if digits.starts_with("0x") => hexfloat2::parse(digits).ok()?,
        // Not through a double, which would round twice.
        Scalar::Float => digits.parse::<f32>().ok()?.into(),
        _ => digits.parse().ok()?,
    };
    Some((scalar, scalar.encode(value)))
}
