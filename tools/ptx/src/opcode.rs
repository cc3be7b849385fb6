//! An instruction's name, modifiers and types.

use crate::Result;
use crate::format::Format;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Also untyped bits and predicates.
    Unsigned,
    Signed,
    Float(Format),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub kind: Kind,
    /// The width of one element.
    pub bits: u32,
    /// Whether a register holds two.
    pub packed: bool,
}

impl Type {
    pub fn named(name: &str) -> Option<Self> {
        let (name, packed) = name.strip_suffix("x2").map_or((name, false), |name| (name, true));
        let (kind, bits) = match name {
            "pred" => (Kind::Unsigned, 1),
            "f16" => (Kind::Float(Format::Half), 16),
            "bf16" => (Kind::Float(Format::Brain), 16),
            "f32" => (Kind::Float(Format::Single), 32),
            "f64" => (Kind::Float(Format::Double), 64),
            _ => match name.split_at_checked(1)? {
                (letter @ ("b" | "u" | "s"), bits @ ("8" | "16" | "32" | "64")) => {
                    (if letter == "s" { Kind::Signed } else { Kind::Unsigned }, bits.parse().ok()?)
                }
                _ => return None,
            },
        };
        Some(Self { kind, bits, packed }).filter(|ty| ty.bytes() <= 8)
    }

    pub fn bytes(self) -> usize {
        (self.bits as usize).div_ceil(8) << u8::from(self.packed)
    }

    pub fn format(self) -> Option<Format> {
        if let Kind::Float(format) = self.kind { Some(format) } else { None }
    }

    /// The element in the low bits of `x`, with zeros above it.
    pub fn truncate(self, x: u64) -> u64 {
        x & u64::MAX >> (64 - self.bits)
    }

    /// The same, with its sign above it if it has one.
    pub fn extend(self, x: u64) -> u64 {
        match self.kind {
            Kind::Signed => ((x as i64) << (64 - self.bits) >> (64 - self.bits)) as u64,
            _ => self.truncate(x),
        }
    }

    /// The integer that it stands for.
    pub fn value(self, x: u64) -> i128 {
        match self.kind {
            Kind::Signed => (self.extend(x) as i64).into(),
            _ => self.truncate(x).into(),
        }
    }

    /// The integer of this type that is nearest to `value`.
    pub fn saturate(self, value: i128) -> u64 {
        let least = if self.kind == Kind::Signed { -1 << (self.bits - 1) } else { 0 };
        value.clamp(least, least + (1 << self.bits) - 1) as u64
    }

    /// `f` of the elements of `registers`, one place at a time.
    #[inline(always)]
    pub fn each<const N: usize>(self, registers: [u64; N], f: impl Fn([u64; N]) -> u64) -> u64 {
        let at = |shift: u32| self.truncate(f(registers.map(|x| self.truncate(x >> shift))));
        if self.packed { at(0) | at(self.bits) << self.bits } else { at(0) }
    }
}

/// Decoding takes the modifiers that it knows, and none may be left.
pub struct Opcode<'a> {
    pub name: &'a str,
    pub types: Vec<Type>,
    modifiers: Vec<&'a str>,
}

pub const UNKNOWN: &str = "the simulation lacks this instruction";

impl<'a> Opcode<'a> {
    pub fn new(text: &'a str) -> Self {
        let (name, rest) = text.split_once('.').unwrap_or((text, ""));
        let (mut types, mut modifiers) = (Vec::new(), Vec::new());
        for word in rest.split_terminator('.') {
            Type::named(word).map_or_else(|| modifiers.push(word), |ty| types.push(ty));
        }
        Self { name, types, modifiers }
    }

    pub fn types<const N: usize>(&self) -> Result<[Type; N]> {
        self.types[..].try_into().map_err(|_| UNKNOWN.into())
    }

    pub fn take(&mut self, modifier: &str) -> bool {
        self.take_with(|word| (word == modifier).then_some(())).is_some()
    }

    /// The first of the modifiers that is among the words of `choices`.
    pub fn take_any(&mut self, choices: &str) -> Option<&'a str> {
        self.take_with(|word| choices.split(' ').any(|choice| choice == word).then_some(word))
    }

    pub fn take_with<T>(&mut self, meaning: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let at = self.modifiers.iter().position(|word| meaning(word).is_some())?;
        meaning(self.modifiers.remove(at))
    }

    pub fn finish(self) -> Result<()> {
        let unknown = |word| Err(format!("the simulation lacks `.{word}` for `{}`", self.name));
        self.modifiers.first().map_or(Ok(()), unknown)
    }
}
