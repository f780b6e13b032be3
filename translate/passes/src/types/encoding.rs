//! Conversion between a value's parts and its stored form, and the members of aggregates.

use common::Result;
use llvm::{Type, Value};

use super::{
    bits::Bits,
    rewriter::{Parts, Rewriter},
};

impl<'c> Rewriter<'_, 'c> {
    /// The stored form of a value.
    pub fn encoded(&self, value: Value<'c>) -> Result<Value<'c>> {
        let ty = value.ty();
        if !self.types.is_storable(ty) && value.is_undefined() {
            return Ok(self.types.stored(ty).undef());
        }
        if !self.types.is_storable(ty) && value.is_zero() {
            return Ok(self.types.stored(ty).zero());
        }
        Ok(self.encode(ty, &self.parts(value)?))
    }

    pub fn encode(&self, ty: Type<'c>, parts: &[Value<'c>]) -> Value<'c> {
        let stored = self.types.stored(ty);
        if matches!(parts, [only] if only.ty() == stored) {
            return parts[0];
        }
        if ty.is_aggregate() {
            let members = self.members(parts[0]).map(|member| self.encode(member.ty(), &[member]));
            return self.stored_aggregate(ty, &members.collect::<Vec<_>>());
        }
        let mut units: Vec<_> = if ty.is_vector() && self.types.is_stored_by_lane(ty) {
            let lanes = parts.chunks(self.types.part_count(ty.scalar()));
            lanes.map(|lane| self.encode(ty.scalar(), lane)).collect()
        } else {
            let (bits, word) = (self.to_bits(ty, parts), stored.element().unwrap_or(stored));
            let width = self.types.layout.bit_size(word);
            let starts = (0..self.types.layout.bit_size(ty)).step_by(width as usize);
            starts.map(|start| bits.field(self.builder, start, width, word)).collect()
        };
        let unit = units[0];
        if unit.ty() == stored {
            return unit;
        }
        units.resize(stored.member_count() as usize, unit.ty().zero());
        self.builder.composite(stored, &units)
    }

    /// The parts of the value of type `ty` whose stored form is `stored`. Spare bits are ignored.
    pub fn decode(&self, ty: Type<'c>, stored: Value<'c>) -> Parts<'c> {
        if self.types.is_storable(ty) || ty.is_aggregate() && !self.types.is_legal(ty) {
            return [stored].into();
        }
        if ty.is_aggregate() {
            let member = |index: u32| {
                let member = self.builder.extract(stored, self.types.stored_index(ty, index));
                Some(self.decode(ty.member(index.into())?, member)[0])
            };
            let members: Vec<_> = (0..ty.member_count() as u32).filter_map(member).collect();
            return [self.builder.composite(ty, &members)].into();
        }
        if ty.is_vector() && self.types.is_stored_by_lane(ty) {
            if ty.lanes() == Some(1) {
                return self.decode(ty.scalar(), stored);
            }
            let lanes = self.members(stored).take(ty.member_count() as usize);
            return lanes.map(|lane| self.decode(ty.scalar(), lane)).collect::<Vec<_>>().concat().into();
        }
        let words = if stored.ty().is_array() { self.members(stored).collect() } else { vec![stored] };
        self.split_bits(ty, &Bits::of_words(&words))
    }

    pub fn members(&self, composite: Value<'c>) -> impl Iterator<Item = Value<'c>> {
        (0..composite.ty().member_count() as u32).map(move |index| self.builder.extract(composite, index))
    }

    /// The stored form of an aggregate, from those of its members.
    pub fn stored_aggregate(&self, ty: Type<'c>, members: &[Value<'c>]) -> Value<'c> {
        let stored = self.types.stored(ty);
        if stored.member_count() == members.len() as u64 {
            return self.builder.composite(stored, members);
        }
        let mut padded: Vec<_> = stored.fields().map(Type::zero).collect();
        for (member, index) in members.iter().zip(0..) {
            padded[self.types.stored_index(ty, index) as usize] = *member;
        }
        self.builder.composite(stored, &padded)
    }

    /// The indices of `extractvalue` or `insertvalue`, for the stored form of its aggregate.
    fn stored_path(&self, instruction: Value<'c>) -> Vec<u32> {
        let step = |ty: &mut Type<'c>, index: &u32| {
            let aggregate = std::mem::replace(ty, ty.member((*index).into())?);
            Some(self.types.stored_index(aggregate, *index))
        };
        instruction.indices().iter().scan(instruction.operand(0).ty(), step).collect()
    }

    pub fn extract_value(&self, extract: Value<'c>) -> Result<Parts<'c>> {
        let aggregate = self.single(extract.operand(0))?;
        let member = self.stored_path(extract).into_iter().fold(aggregate, |outer, at| self.builder.extract(outer, at));
        Ok(self.decode(extract.ty(), member))
    }

    pub fn insert_value(&self, insert: Value<'c>) -> Result<Parts<'c>> {
        let path = self.stored_path(insert);
        let mut enclosing = vec![self.single(insert.operand(0))?];
        for (depth, index) in path[..path.len() - 1].iter().enumerate() {
            enclosing.push(self.builder.extract(enclosing[depth], *index));
        }
        let member = self.encoded(insert.operand(1))?;
        let levels = enclosing.into_iter().zip(path).rev();
        Ok([levels.fold(member, |inner, (outer, index)| self.builder.insert(outer, inner, index))].into())
    }
}
