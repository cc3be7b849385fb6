//! Loads and stores that assume no more alignment, and touch no more bytes, than they may.

use gentype::Scalar;
use gentype::record::{AddressSpace, Type};

use super::syntax::Typed;
use super::ty::Ty;
use super::writer::Writer;
use crate::overload::Overload;

/// Where a vector lies.
pub struct Place {
    /// Its first element.
    pointer: Typed,
    /// Its type, with halves as their bits: a device may lack any other use of them.
    ty: Type,
    space: AddressSpace,
    align: usize,
}

impl Writer<'_, '_> {
    /// The place `p + offset * stride` of a load's or a store's vector.
    pub(super) fn place(
        &mut self,
        overload: &Overload,
        ty: Type,
        offset: Typed,
        p: Typed,
    ) -> Place {
        let space = overload.space.expect("a load or store has a pointer");
        let scalar = if ty.scalar == Scalar::Half { Scalar::UShort } else { ty.scalar };
        let p = self.cast("bitcast", p, self.pointer(scalar, space));
        let index = self.value(&offset.ty, format!("mul {offset}, {}", overload.stride()));
        let pointer = self.advance(&p, scalar, index);
        let elements = if overload.builtin.access.is_aligned() { overload.stride() } else { 1 };
        let align = self.machine.alignment(scalar.bytes() * elements as usize);
        Place { pointer, ty: Type::new(scalar, ty.lanes), space, align }
    }

    pub(super) fn load(&mut self, place: &Place, ty: Type) -> Typed {
        let pieces = self.pieces(place).into_iter().map(|(ty, pointer, align)| {
            self.value(&ty, format!("load {ty}, {pointer}, align {align}"))
        });
        let value = match &pieces.collect::<Vec<_>>()[..] {
            [whole] => whole.clone(),
            lanes => self.gather(place.ty.lanes, |_, index| lanes[index as usize].clone()),
        };
        self.cast("bitcast", value, ty)
    }

    pub(super) fn store(&mut self, place: &Place, value: Typed) {
        let value = self.cast("bitcast", value, place.ty);
        for (index, (ty, pointer, align)) in (0..).zip(self.pieces(place)) {
            let piece = if ty == value.ty { value.clone() } else { self.lane(&value, index) };
            self.line(format!("store {piece}, {pointer}, align {align}"));
        }
    }

    /// The type, address and alignment of each access. Three lanes go one by one, since a
    /// consumer may take such a vector for one of four.
    fn pieces(&mut self, place: &Place) -> Vec<(Ty, Typed, usize)> {
        let Place { pointer, ty, space, align } = place;
        if ty.lanes != 3 {
            let whole = self.cast("bitcast", pointer.clone(), self.pointer(*ty, *space));
            return vec![(Ty::from(*ty), whole, *align)];
        }
        let lane = |index: usize| {
            let address = self.advance(pointer, ty.scalar, Typed::word(index));
            (ty.scalar.into(), address, if index == 0 { *align } else { ty.scalar.bytes() })
        };
        (0..3).map(lane).collect()
    }

    fn advance(&mut self, pointer: &Typed, scalar: Scalar, index: Typed) -> Typed {
        self.value(&pointer.ty, format!("getelementptr {}, {pointer}, {index}", Ty::from(scalar)))
    }
}
