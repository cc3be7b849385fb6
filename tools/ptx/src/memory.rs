//! The state spaces. Each variable lies far from the next and is only as aligned as it asks to be,
//! so that a stray access is caught.

use std::ops::Range;

use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    Global,
    Shared,
    /// Parameters are here too.
    Local,
    Const,
}

/// The bits of a generic address from here up say which space it is in.
const WINDOW: u32 = 56;

impl Space {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "global" => Some(Self::Global),
            "shared" | "shared::cta" => Some(Self::Shared),
            "local" | "param" | "param::entry" | "param::func" => Some(Self::Local),
            "const" => Some(Self::Const),
            _ => None,
        }
    }

    /// The generic address of its address 0.
    pub fn window(self) -> u64 {
        (self as u64) << WINDOW
    }

    pub fn of(generic: u64) -> Option<Self> {
        let all = [Self::Global, Self::Shared, Self::Local, Self::Const];
        all.get((generic >> WINDOW) as usize).copied()
    }

    /// The bits of an address from here up number its variable. Shared addresses fit in 32 bits.
    fn spacing(self) -> u32 {
        if self == Self::Shared { 20 } else { 32 }
    }
}

#[derive(Clone)]
struct Region {
    address: u64,
    bytes: Range<usize>,
}

/// The variables of one space.
#[derive(Clone, Default)]
pub struct Layout {
    regions: Vec<Region>,
    /// What they hold at first, end to end.
    pub image: Vec<u8>,
}

impl Layout {
    /// The address of a new variable of zeros, and its place in the image.
    pub fn add(&mut self, space: Space, size: usize, align: usize) -> Result<(u64, Range<usize>)> {
        if size.saturating_add(align) >> (space.spacing() - 1) != 0 {
            return Err(format!("{size} bytes are too many for one variable"));
        }
        let address = ((self.regions.len() as u64 + 1) << space.spacing()) + align as u64;
        let bytes = self.image.len()..self.image.len() + size;
        self.image.resize(bytes.end, 0);
        self.regions.push(Region { address, bytes: bytes.clone() });
        Ok((address, bytes))
    }

    /// Where the `size` bytes at `address` are in the image.
    #[inline]
    pub fn find(&self, space: Space, address: u64, size: usize) -> Result<Range<usize>> {
        let region = self.regions.get(((address >> space.spacing()) as usize).wrapping_sub(1));
        let found = region.and_then(|region| {
            let start = region.bytes.start + address.checked_sub(region.address)? as usize;
            Some(start..start + size).filter(|bytes| bytes.end <= region.bytes.end)
        });
        match found {
            Some(bytes) if address & (size as u64 - 1) == 0 => Ok(bytes),
            _ => {
                let fault = if found.is_some() { "misaligned" } else { "out of bounds" };
                Err(format!("{size} bytes at {address:#x} in {space:?} memory are {fault}"))
            }
        }
    }
}

pub fn read(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

pub fn write(bytes: &mut [u8], word: u64) {
    bytes.copy_from_slice(&word.to_le_bytes()[..bytes.len()]);
}
