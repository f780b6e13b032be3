//! Allocations, addresses, loads and stores.

use common::Result;
use llvm::{Ordering, Type, Value};

use super::{
    bits::Bits,
    rewriter::{Parts, Rewriter},
    scalars::Scalar,
};

/// The metadata of an access that also holds for each piece of it.
const PIECEWISE_METADATA: [&str; 5] = ["nontemporal", "invariant.load", "alias.scope", "noalias", "llvm.access.group"];

/// One of the accesses that replace an illegal one.
struct Piece<'c> {
    offset: u64,
    ty: Type<'c>,
}

impl<'c> Rewriter<'_, 'c> {
    pub fn alloca(&self, alloca: Value<'c>) -> Result<Parts<'c>> {
        self.types.check_fixed(alloca.allocated_type())?;
        let count = self.index(&self.scalar(alloca.operand(0))?, self.index_width(alloca.ty()), false);
        let new = self.builder.alloca(self.types.stored(alloca.allocated_type()), Some(count));
        new.set_alignment(alloca.alignment());
        new.copy_metadata_from(alloca);
        Ok([self.builder.cast(llvm::Opcode::AddrSpaceCast, new, alloca.ty())].into())
    }

    fn index_width(&self, pointer: Type<'c>) -> u32 {
        self.types.layout.index_width(pointer.address_space().unwrap_or_default())
    }

    /// One lane of a `getelementptr`. Its flags speak of each step, so they hold for both halves if it is split.
    pub fn address(&self, gep: Value<'c>, operands: &[Scalar<'c>]) -> Result<Value<'c>> {
        let (source, flags, base) = (gep.gep_source_type(), gep.gep_flags(), operands[0].parts[0]);
        self.types.check_fixed(source)?;
        let width = self.index_width(base.ty());
        let mut indices: Vec<_> = operands[1..].iter().map(|index| self.index(index, width, true)).collect();
        let mut ty = source;
        for position in 1..indices.len() {
            if ty.is_vector() && !self.types.is_storable(ty) {
                let vector = self.builder.gep(self.types.stored(source), base, &indices[..position], flags);
                let lane = match self.types.is_stored_by_lane(ty) {
                    true => self.types.stored(ty.scalar()),
                    false => ty.context().int(8).array(self.types.layout.store_size(ty.scalar())),
                };
                return Ok(self.builder.gep(lane, vector, &indices[position..], flags));
            }
            let field = indices[position].as_u32().filter(|_| ty.is_struct());
            if let Some(field) = field {
                indices[position] = ty.context().const_i32(self.types.stored_index(ty, field));
            }
            ty = ty.member(field.unwrap_or(0).into()).unwrap_or(ty);
        }
        let address = self.builder.gep(self.types.stored(source), base, &indices, flags);
        if address != base {
            address.copy_metadata_from(gep);
        }
        Ok(address)
    }

    /// Whether each lane of a vector can be accessed as it is.
    fn has_storable_lanes(&self, ty: Type<'c>) -> bool {
        ty.is_vector() && self.types.is_storable(ty.scalar()) && self.types.is_stored_by_lane(ty)
    }

    /// The accesses that together touch exactly the bytes that `access` does.
    fn pieces(&self, access: Value<'c>, ty: Type<'c>) -> Result<Vec<Piece<'c>>> {
        let layout = self.types.layout;
        if ty.is_aggregate() {
            return Ok(vec![Piece { offset: 0, ty: self.types.stored(ty) }]);
        }
        // Lanes that fill their bytes are kept apart, so that poison in one cannot reach another.
        let unit = if layout.bit_size(ty.scalar()).is_multiple_of(8) { ty.scalar() } else { ty };
        let (stride, total, by_lane) = (layout.store_size(unit), layout.store_size(ty), self.has_storable_lanes(ty));
        let (mut pieces, mut offset) = (Vec::new(), 0);
        while offset < total {
            let ty = if by_lane { unit } else { ty.context().int(8 << (stride - offset % stride).ilog2().min(3)) };
            pieces.push(Piece { offset, ty });
            offset += layout.store_size(ty);
        }
        if pieces.len() > 1 && access.ordering() != Ordering::NotAtomic {
            return Err(self.indivisible(access));
        }
        Ok(pieces)
    }

    /// Builds one piece of `old`: a store of `value`, or else a load.
    fn access(&self, old: Value<'c>, piece: &Piece<'c>, value: Option<Value<'c>>) -> Value<'c> {
        let base = old.operand(value.is_some().into());
        let offset = self.builder.context().int(self.index_width(base.ty())).const_int(piece.offset);
        let address = self.builder.offset(base, offset);
        let alignment = crate::edit::alignment_at(old.alignment(), piece.offset);
        let new = match value {
            Some(value) => self.builder.store(value, address, alignment),
            None => self.builder.load(piece.ty, address, alignment),
        };
        new.set_volatile(old.is_volatile());
        if old.ordering() != Ordering::NotAtomic {
            new.set_atomic(old.ordering(), &old.sync_scope());
        }
        if old.has_metadata() {
            PIECEWISE_METADATA.iter().for_each(|kind| new.set_metadata(kind, old.metadata(kind)));
        }
        new
    }

    pub fn load(&self, load: Value<'c>) -> Result<Parts<'c>> {
        let ty = load.ty();
        let values: Vec<_> = self.pieces(load, ty)?.iter().map(|piece| self.access(load, piece, None)).collect();
        Ok(if ty.is_aggregate() {
            self.decode(ty, values[0])
        } else if self.has_storable_lanes(ty) {
            values.into()
        } else {
            self.split_bits(ty, &Bits::of_words(&values))
        })
    }

    pub fn store(&self, store: Value<'c>) -> Result<Parts<'c>> {
        let (value, ty) = (store.operand(0), store.operand(0).ty());
        let pieces = self.pieces(store, ty)?;
        let values = if ty.is_aggregate() {
            [self.encoded(value)?].into()
        } else if self.has_storable_lanes(ty) {
            self.parts(value)?
        } else {
            let bits = self.to_bits(ty, &self.parts(value)?);
            let width = |piece: &Piece<'c>| self.types.layout.bit_size(piece.ty);
            pieces.iter().map(|piece| bits.field(self.builder, piece.offset * 8, width(piece), piece.ty)).collect()
        };
        Ok(pieces.iter().zip(&*values).map(|(piece, value)| self.access(store, piece, Some(*value))).collect())
    }
}
