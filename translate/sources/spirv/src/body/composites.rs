//! Vectors, arrays and structs in registers.

use common::Result;
use llvm::{Builder, Type, Value};
use spirv::Op;

use super::carry;
use crate::{
    budget::{INSTRUCTION, OPERAND},
    limits,
    reader::{Reader, needs, require},
    source::Inst,
};

/// Folding an insertion copies the whole constant, so a constant with more members than this is kept from folding.
const MOST_FOLDED_MEMBERS: u64 = 1024;

impl<'m, 'c> Reader<'m, 'c> {
    pub fn construct(&mut self, builder: &Builder<'c>, inst: Inst<'m>) -> Result<Value<'c>> {
        if !self.is_plain(inst.ty)? && self.body.is_some() {
            if inst.op == Op::ConstantComposite && self.is_cooperative_matrix(inst.ty) {
                return self.constant_matrix(builder, inst);
            }
            return self.friendly_call(builder, Inst { op: Op::CompositeConstruct, ..inst });
        }
        let ty = self.sized(inst.ty)?;
        if !self.is_plain(inst.ty)? {
            self.folding.give_up();
            return Ok(ty.poison());
        }
        let mut members = Vec::with_capacity(inst.operands.len());
        for &id in self.source.members(inst).iter() {
            let member = self.value(id)?;
            match member.ty().lanes().filter(|_| ty.is_vector()) {
                Some(lanes) => {
                    self.source.budget.spend(u64::from(lanes) * INSTRUCTION)?;
                    members.extend((0..lanes).map(|lane| builder.extract(member, lane)));
                }
                None => members.push(member),
            }
            require(members.len() as u64 <= ty.member_count(), "no more constituents than its type has")?;
        }
        if let (
            Op::CompositeConstructReplicateEXT
            | Op::ConstantCompositeReplicateEXT
            | Op::SpecConstantCompositeReplicateEXT,
            &[member],
        ) = (inst.op, &members[..])
        {
            limits::COPIES.check(ty.member_count())?;
            members.resize(ty.member_count() as usize, member);
        }
        let fits = members.iter().zip(0..).all(|(member, index)| ty.member(index) == Some(member.ty()));
        let is_whole = (ty.is_vector() || ty.is_aggregate()) && members.len() as u64 == ty.member_count();
        require(fits && is_whole, "one constituent of the right type for each member")?;
        if let Some(pair) = carry::rebuilt_pair(ty, &members) {
            return Ok(pair);
        }
        self.composite(builder, ty, &members)
    }

    /// The constant members go in at once, since each insertion into a constant would copy it.
    fn composite(&mut self, builder: &Builder<'c>, ty: Type<'c>, members: &[Value<'c>]) -> Result<Value<'c>> {
        let known: Vec<_> =
            members.iter().map(|&member| if member.is_constant() { member } else { member.ty().poison() }).collect();
        let computed = members.iter().zip(0..).filter(|(member, _)| !member.is_constant());
        let insertions = computed.clone().count() as u64 * (INSTRUCTION + self.entities.weigh_type(ty));
        self.source.budget.spend(insertions + members.len() as u64 * OPERAND)?;
        Ok(computed.fold(ty.const_composite(&known), |whole, (&member, index)| builder.insert(whole, member, index)))
    }

    pub(super) fn extract(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let ([composite], indices) = inst.split()?;
        let mut value = self.value(composite)?;
        for &index in indices {
            member_type(value.ty(), index)?;
            let part = self.body.as_ref().and_then(|body| body.scaffolding.member(value, index as usize));
            value = match part {
                Some(part) => part,
                None => self
                    .builtin_lane(builder, value, self.context.const_i32(index))
                    .unwrap_or_else(|| builder.extract(value, index)),
            };
        }
        Ok(value)
    }

    pub(super) fn insert(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let ([object, composite], indices) = inst.split()?;
        let mut outer = self.value(composite)?;
        let mut ty = outer.ty();
        let mut path = Vec::with_capacity(indices.len());
        for (position, &index) in indices.iter().enumerate() {
            ty = member_type(ty, index)?;
            path.push((outer, index));
            if position + 1 < indices.len() {
                outer = builder.extract(outer, index);
            }
        }
        let object = self.value_of(object, ty)?;
        path.into_iter().try_rfold(object, |inner, (outer, index)| self.insert_member(builder, outer, inner, index))
    }

    fn insert_member(
        &self,
        builder: &Builder<'c>,
        mut whole: Value<'c>,
        member: Value<'c>,
        index: u32,
    ) -> Result<Value<'c>> {
        match whole.ty().member_count() {
            _ if !whole.is_constant() || !member.is_constant() => {}
            copied @ ..=MOST_FOLDED_MEMBERS => self.source.budget.spend(copied * OPERAND)?,
            _ => whole = builder.freeze(whole),
        }
        Ok(builder.insert(whole, member, index))
    }

    pub(super) fn dynamic_lane(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let inserts = inst.op == Op::VectorInsertDynamic;
        let [vector, second] = inst.take()?;
        let vector = self.value(vector)?;
        let index = self.value(if inserts { inst.take::<3>()?[2] } else { second })?;
        require(vector.ty().is_vector() && index.ty().is_int(), "a vector and an integer index")?;
        if inserts {
            return Ok(builder.insert_element(vector, self.value_of(second, vector.ty().scalar())?, index));
        }
        Ok(self.builtin_lane(builder, vector, index).unwrap_or_else(|| builder.extract_element(vector, index)))
    }

    /// LLVM shuffles vectors of one length, so the shorter is padded.
    pub(super) fn shuffle(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let ([first, second], components) = inst.split()?;
        let (first, second) = (self.value(first)?, self.value(second)?);
        let lengths =
            first.ty().lanes().zip(second.ty().lanes()).filter(|_| first.ty().scalar() == second.ty().scalar());
        let (first_length, second_length) = lengths.ok_or_else(|| needs("two vectors of one component type"))?;
        require(self.sized(inst.ty)?.lanes() == Some(components.len() as u32), "an index for each component")?;
        let length = first_length.max(second_length);
        let pad = |vector: Value<'c>, own| match own == length {
            true => vector,
            false => {
                let mask: Vec<_> = (0..length).map(|lane| (lane < own).then_some(lane)).collect();
                builder.shuffle(vector, vector.ty().poison(), &mask)
            }
        };
        let lane = |&component: &u32| match component.checked_sub(first_length) {
            _ if component == u32::MAX => Ok(None),
            None => Ok(Some(component)),
            Some(lane) => require(lane < second_length, "indices within its vectors").map(|()| Some(length + lane)),
        };
        let mask = components.iter().map(lane).collect::<Result<Vec<_>>>()?;
        Ok(builder.shuffle(pad(first, first_length), pad(second, second_length), &mask))
    }

    pub(super) fn copy_logical(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let (value, to) = (self.value(inst.take::<1>()?[0])?, self.sized(inst.ty)?);
        self.convert_members(builder, value, to, &mut 0)
    }

    /// Rebuilds an aggregate in a type of the same shape. The limit on the nesting of types bounds the recursion.
    fn convert_members(
        &mut self,
        builder: &Builder<'c>,
        value: Value<'c>,
        to: Type<'c>,
        count: &mut u64,
    ) -> Result<Value<'c>> {
        let from = value.ty();
        if from == to {
            return Ok(value);
        }
        let matches = to.is_aggregate() && to.kind() == from.kind() && to.member_count() == from.member_count();
        require(matches, "types that match logically")?;
        *count = count.saturating_add(to.member_count());
        limits::LOGICAL_COPY.check(*count)?;
        self.source.budget.spend(to.member_count() * (INSTRUCTION + self.entities.weigh_type(from)))?;
        let members = (0..to.member_count() as u32)
            .map(|index| self.convert_members(builder, builder.extract(value, index), member_type(to, index)?, count));
        let members = members.collect::<Result<Vec<_>>>()?;
        self.composite(builder, to, &members)
    }
}

fn member_type(composite: Type<'_>, index: u32) -> Result<Type<'_>> {
    let member = composite.member(index.into()).filter(|_| u64::from(index) < composite.member_count());
    member.ok_or_else(|| needs("indices within its composite"))
}
