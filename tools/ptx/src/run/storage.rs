//! Memory as a running thread sees it.

use crate::Result;
use crate::code::{Access, Registers, Transfer};
use crate::memory::{Layout, Space, read, write};

/// Each space. Of the local one this is only the layout, and what each thread starts with.
pub struct Storage(pub [Layout; 4]);

pub struct View<'a> {
    pub storage: &'a mut Storage,
    pub local: &'a mut [u8],
}

impl View<'_> {
    /// The `size` bytes at an address in `space`, or at a generic one, and the space they are in.
    #[inline]
    pub fn at(&mut self, space: Option<Space>, at: u64, size: usize) -> Result<(&mut [u8], Space)> {
        let (space, address) = match (space, Space::of(at)) {
            // It may come from a register of 32 bits.
            (Some(Space::Shared), _) => (Space::Shared, u64::from(at as u32)),
            (Some(space), _) => (space, at),
            (None, Some(space)) => (space, at - space.window()),
            (None, None) => return Err(format!("{at:#x} is in no state space")),
        };
        let layout = &mut self.storage.0[space as usize];
        let bytes = layout.find(space, address, size)?;
        let image = if space == Space::Local { &mut *self.local } else { &mut layout.image };
        Ok((&mut image[bytes], space))
    }

    pub fn access(&mut self, access: &Access, registers: &Registers, lane: usize) -> Result<()> {
        let (ty, cell) = (access.ty, |register: usize| &registers[register][lane]);
        let count = match &access.transfer {
            Transfer::Load(vector) | Transfer::Store(vector) => vector.len(),
            Transfer::Atomic { .. } => 1,
        };
        let address = cell(access.base).get().wrapping_add(access.offset);
        let (bytes, space) = self.at(access.space, address, count * ty.bytes())?;
        let widen = |word| if ty.packed { word } else { ty.extend(word) };
        match &access.transfer {
            Transfer::Load(vector) => {
                let words = bytes.chunks(ty.bytes()).map(read);
                vector.iter().zip(words).for_each(|(&to, word)| cell(to).set(widen(word)));
            }
            _ if space == Space::Const => return Err("constant memory cannot be written".into()),
            Transfer::Store(vector) => {
                let places = bytes.chunks_mut(ty.bytes());
                vector.iter().zip(places).for_each(|(&from, to)| write(to, cell(from).get()));
            }
            _ if space == Space::Local => return Err("local memory has no atomics".into()),
            Transfer::Atomic { old, operands: [b, c], update } => {
                let before = read(bytes);
                write(bytes, update(([before, cell(*b).get(), cell(*c).get()], space)));
                cell(*old).set(widen(before));
            }
        }
        Ok(())
    }
}
