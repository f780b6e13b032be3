//! Operations on vectors, a lane at a time.

use common::Result;
use llvm::{IntPredicate, Opcode, Type, Value};

use super::{
    limbs::Arithmetic,
    rewriter::{Parts, Rewriter},
    scalars::Scalar,
};

/// The parts of each lane of a vector. A scalar is the same in every lane.
struct Lanes<'c> {
    ty: Type<'c>,
    parts: Parts<'c>,
    per_lane: usize,
}

impl<'c> Lanes<'c> {
    fn get(&self, lane: usize) -> &[Value<'c>] {
        let start = if self.ty.is_vector() { lane * self.per_lane } else { 0 };
        &self.parts[start..start + self.per_lane]
    }

    fn count(&self) -> usize {
        self.parts.len() / self.per_lane
    }
}

impl<'c> Rewriter<'_, 'c> {
    /// The parts of each lane in turn, even if the vector is legal.
    pub fn spread(&self, ty: Type<'c>, parts: &[Value<'c>]) -> Vec<Value<'c>> {
        if ty.is_vector() && self.types.is_legal(ty) { self.members(parts[0]).collect() } else { parts.to_vec() }
    }

    /// The inverse of [`Self::spread`].
    pub fn gather(&self, ty: Type<'c>, lanes: Vec<Value<'c>>) -> Parts<'c> {
        if ty.is_vector() && self.types.is_legal(ty) {
            [self.builder.composite(ty, &lanes)].into()
        } else {
            lanes.into()
        }
    }

    fn lanes(&self, value: Value<'c>) -> Result<Lanes<'c>> {
        let (ty, parts) = (value.ty(), self.parts(value)?);
        let parts = if self.types.is_legal(ty) { self.spread(ty, &parts).into() } else { parts };
        Ok(Lanes { ty, parts, per_lane: self.types.part_count(ty.scalar()) })
    }

    /// An operation in which each lane of the result depends on that lane of the operands. It may be on scalars.
    pub fn each_lane(&self, operation: Value<'c>) -> Result<Parts<'c>> {
        let operands = operation.operands().map(|operand| self.lanes(operand)).collect::<Result<Vec<_>>>()?;
        let mut result = Vec::new();
        for lane in 0..operation.ty().lanes().unwrap_or(1) as usize {
            let scalar = |operand: &Lanes<'c>| Scalar { ty: operand.ty.scalar(), parts: operand.get(lane).into() };
            result.extend(self.scalar_operation(operation, &operands.iter().map(scalar).collect::<Vec<_>>())?);
        }
        Ok(self.gather(operation.ty(), result))
    }

    /// An index of a lane, as a legal integer. One that is out of range gives poison, so any lane will do for it.
    fn lane_index(&self, index: Value<'c>) -> Result<Value<'c>> {
        let index = self.index(&self.scalar(index)?, 32, false);
        Ok(self.builder.resize(index, self.builder.context().int(32), false))
    }

    fn is_lane(&self, index: Value<'c>, lane: usize) -> Value<'c> {
        self.builder.icmp(IntPredicate::Eq, index, index.ty().const_int(lane as u64))
    }

    pub fn extract_element(&self, extract: Value<'c>) -> Result<Parts<'c>> {
        let (vector, index) = (extract.operand(0), self.lane_index(extract.operand(1))?);
        if self.types.is_legal(vector.ty()) {
            return Ok([self.builder.extract_element(self.single(vector)?, index)].into());
        }
        let lanes = self.lanes(vector)?;
        if let Some(lane) = index.as_u32() {
            return Ok(lanes.get(lane as usize % lanes.count()).into());
        }
        let choose =
            |others: Vec<_>, lane| Arithmetic(self.builder).select(self.is_lane(index, lane), lanes.get(lane), &others);
        Ok((1..lanes.count()).fold(lanes.get(0).to_vec(), choose).into())
    }

    pub fn insert_element(&self, insert: Value<'c>) -> Result<Parts<'c>> {
        let (vector, element) = (insert.operand(0), self.parts(insert.operand(1))?);
        let index = self.lane_index(insert.operand(2))?;
        if self.types.is_legal(vector.ty()) {
            return Ok([self.builder.insert_element(self.single(vector)?, element[0], index)].into());
        }
        let lanes = self.lanes(vector)?;
        if let Some(lane) = index.as_u32() {
            // A chain of insertions must not keep a copy of all lanes for each link.
            if !vector.is(Opcode::Phi) && vector.uses().nth(1).is_none() {
                self.known.borrow_mut().remove(&vector);
            }
            let mut parts = lanes.parts.to_vec();
            parts[lane as usize % lanes.count() * element.len()..][..element.len()].copy_from_slice(&element);
            return Ok(parts.into());
        }
        let choose = |lane| Arithmetic(self.builder).select(self.is_lane(index, lane), &element, lanes.get(lane));
        Ok((0..lanes.count()).flat_map(choose).collect())
    }

    pub fn shuffle(&self, shuffle: Value<'c>) -> Result<Parts<'c>> {
        let sources = [self.lanes(shuffle.operand(0))?, self.lanes(shuffle.operand(1))?];
        let (poison, count) = (self.parts(shuffle.ty().scalar().poison())?, sources[0].count());
        let pick =
            |lane: Option<u32>| lane.map_or(&*poison, |at| sources[at as usize / count].get(at as usize % count));
        Ok(self.gather(shuffle.ty(), shuffle.shuffle_mask().flat_map(pick).copied().collect()))
    }
}
