//! Element types: as data ([`Scalar`]) and as Rust types ([`Element`]).

use half::{bf16, f16};

/// The type of one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "these are OpenCL C's type names")]
pub enum Scalar {
    Bool,
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double,
    /// No language here computes with it, so it is only converted to and from float, and moved.
    BFloat16,
}

impl Scalar {
    /// Every type that OpenCL C has, but `bool`.
    pub const NUMBERS: &[Self] = {
        use Scalar::*;
        &[Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double]
    };

    /// The name in OpenCL C.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Char => "char",
            Self::UChar => "uchar",
            Self::Short => "short",
            Self::UShort => "ushort",
            Self::Int => "int",
            Self::UInt => "uint",
            Self::Long => "long",
            Self::ULong => "ulong",
            Self::Half => "half",
            Self::Float => "float",
            Self::Double => "double",
            Self::BFloat16 => "bfloat16",
        }
    }

    /// The size in bits.
    pub const fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Char | Self::UChar => 8,
            Self::Short | Self::UShort | Self::Half | Self::BFloat16 => 16,
            Self::Int | Self::UInt | Self::Float => 32,
            Self::Long | Self::ULong | Self::Double => 64,
        }
    }

    /// The size in bytes.
    pub const fn bytes(self) -> usize {
        self.bits().div_ceil(8) as usize
    }

    /// Whether this is a floating-point format.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double | Self::BFloat16)
    }

    /// Whether this is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::Char | Self::Short | Self::Int | Self::Long)
    }

    /// The signed integer of the same size.
    pub const fn signed(self) -> Self {
        match self.bytes() {
            1 => Self::Char,
            2 => Self::Short,
            4 => Self::Int,
            _ => Self::Long,
        }
    }

    /// The unsigned integer of the same size.
    pub const fn unsigned(self) -> Self {
        match self.bytes() {
            1 => Self::UChar,
            2 => Self::UShort,
            4 => Self::UInt,
            _ => Self::ULong,
        }
    }

    /// The type that holds it in a language without bfloat16.
    pub const fn carrier(self) -> Self {
        if matches!(self, Self::BFloat16) { Self::UShort } else { self }
    }

    /// The least and the greatest value of an integer type.
    pub const fn limits(self) -> (i128, i128) {
        let count = 1 << self.bits();
        if self.is_signed() { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
    }

    /// The value of an integer with these bits.
    #[inline(always)]
    pub const fn integer(self, bits: u64) -> i128 {
        if self.is_signed() { self.sign_extend(bits) as i128 } else { bits as i128 }
    }

    /// The precision of a floating-point format in bits, the implicit one included.
    pub const fn digits(self) -> i64 {
        match self {
            Self::Half => f16::MANTISSA_DIGITS as i64,
            Self::Float => f32::MANTISSA_DIGITS as i64,
            Self::Double => f64::MANTISSA_DIGITS as i64,
            Self::BFloat16 => bf16::MANTISSA_DIGITS as i64,
            _ => panic!("not a floating-point format"),
        }
    }

    /// The exponent of the largest finite numbers of a format, which is also its bias.
    pub const fn emax(self) -> i64 {
        (1 << (self.bits() as i64 - self.digits() - 1)) - 1
    }

    /// The exponent of the smallest normal number of a format.
    pub const fn emin(self) -> i64 {
        1 - self.emax()
    }

    /// `bits` without the bits that this type lacks.
    pub const fn truncate(self, bits: u64) -> u64 {
        bits & (u64::MAX >> (64 - self.bits()))
    }

    /// `bits` read as a two's complement number of this size.
    pub const fn sign_extend(self, bits: u64) -> i64 {
        let unused = 64 - self.bits();
        (bits << unused) as i64 >> unused
    }

    /// The bits of the nearest value of this type. Integers round toward zero and saturate at the
    /// limits of a `long`.
    #[inline]
    pub fn encode(self, value: f64) -> u64 {
        match self {
            Self::Double => value.to_bits(),
            Self::Float => (value as f32).to_bits().into(),
            Self::Half => f16::from_f32(narrow_to_odd(value)).to_bits().into(),
            Self::BFloat16 => bf16::from_f32(narrow_to_odd(value)).to_bits().into(),
            _ => self.truncate(value as i64 as u64),
        }
    }

    /// The number that `bits` stands for; exact, but for 64-bit integers.
    #[inline]
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::Double => f64::from_bits(bits),
            Self::Float => f32::from_bits(bits as u32).into(),
            Self::Half => f16::from_bits(bits as u16).to_f64(),
            Self::BFloat16 => bf16::from_bits(bits as u16).to_f64(),
            _ if self.is_signed() => self.sign_extend(bits) as f64,
            _ => bits as f64,
        }
    }
}

/// Rounds to the neighbour with an odd last bit, so that rounding again, to half, is harmless.
/// (`f16::from_f64` rounds twice.)
fn narrow_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) == value || value.is_nan() {
        return nearest;
    }
    let rounded_away = f64::from(nearest).abs() > value.abs();
    f32::from_bits((nearest.to_bits() - u32::from(rounded_away)) | 1)
}

/// A Rust type that stands for a [`Scalar`].
pub trait Element: Copy + 'static {
    /// The same type as data.
    const TYPE: Scalar;
    /// The signed integer of the same size.
    type Signed: IntElement;
    /// The unsigned integer of the same size.
    type Unsigned: IntElement;
    /// The integer of twice the size, if there is one, and of the same sign.
    type Wide: IntElement;
    /// The bit pattern, zero-extended.
    fn to_raw(self) -> u64;
    /// The value with this bit pattern.
    fn from_raw(bits: u64) -> Self;
}

/// `f16`, `f32` or `f64`.
pub trait FloatElement: Element {}

/// An integer type.
pub trait IntElement: Element {}

impl Element for bool {
    const TYPE: Scalar = Scalar::Bool;
    type Signed = i8;
    type Unsigned = u8;
    type Wide = u8;

    fn to_raw(self) -> u64 {
        self.into()
    }

    fn from_raw(bits: u64) -> Self {
        bits != 0
    }
}

macro_rules! elements {
    ($(
        $signed:ident $Signed:ident, $unsigned:ident $Unsigned:ident $(, $float:ident $Float:ident)?
        => $wide:ident $uwide:ident;
    )+) => {$(
        elements!(@one $signed $Signed [$signed $unsigned $wide] |x| x as $unsigned, |bits| bits as $signed);
        elements!(@one $unsigned $Unsigned [$signed $unsigned $uwide] |x| x, |bits| bits);
        impl IntElement for $signed {}
        impl IntElement for $unsigned {}
        $(
            elements!(@one $float $Float [$signed $unsigned $wide] |x| x.to_bits(), |bits| $float::from_bits(bits));
            impl FloatElement for $float {}
        )?
    )+};
    (@one $type:ident $Scalar:ident [$signed:ident $unsigned:ident $wide:ident]
        |$x:ident| $to:expr, |$bits:ident| $from:expr
    ) => {
        impl Element for $type {
            const TYPE: Scalar = Scalar::$Scalar;
            type Signed = $signed;
            type Unsigned = $unsigned;
            type Wide = $wide;

            #[inline]
            fn to_raw(self) -> u64 {
                let $x = self;
                $to as u64
            }

            #[inline]
            fn from_raw(bits: u64) -> Self {
                let $bits = bits as $unsigned;
                $from
            }
        }
    };
}

elements!(@one bf16 BFloat16 [i16 u16 u32] |x| x.to_bits(), |bits| bf16::from_bits(bits));

elements! {
    i8 Char, u8 UChar => i16 u16;
    i16 Short, u16 UShort, f16 Half => i32 u32;
    i32 Int, u32 UInt, f32 Float => i64 u64;
    i64 Long, u64 ULong, f64 Double => i64 u64;
}

#[cfg(test)]
mod tests {
    use super::Scalar::Half;

    #[test]
    fn encoding_a_half_rounds_once() {
        // Just above the midpoint of 1 and its successor, by less than a float can tell.
        let midpoint = 1.0 + 1.0 / 2048.0;
        assert_eq!(Half.encode(midpoint), 0x3c00);
        assert_eq!(Half.encode(midpoint + 1e-12), 0x3c01);
        assert_eq!(Half.encode(-1e300), 0xfc00);
        assert_eq!(Half.encode(-1e-300), 0x8000);
    }
}
