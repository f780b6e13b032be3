//! The decorations of each id, with groups applied.

use common::Result;
use rustc_hash::FxHashMap;
use spirv::{Decoration, FunctionParameterAttribute, LinkageType, Op};

use super::{Id, Inst, known};
use crate::{
    budget::{Budget, OPERAND},
    limits,
};

/// The linkage type, unknown to SPIR-V, that llvm-spirv gives the helper functions which it adds.
const INTERNAL_LINKAGE: u32 = 0x7fff_fffe;

#[derive(Clone, Copy)]
pub struct Decorated<'m> {
    pub kind: u32,
    pub operands: &'m [u32],
}

/// Those of one id.
#[derive(Clone, Copy)]
pub struct Decorations<'m>(pub &'m [Decorated<'m>]);

impl<'m> Decorations<'m> {
    /// The operands of each decoration of a kind.
    pub fn all(self, kind: Decoration) -> impl Iterator<Item = &'m [u32]> {
        self.0.iter().filter(move |decorated| decorated.kind == kind as u32).map(|decorated| decorated.operands)
    }

    pub fn has(self, kind: Decoration) -> bool {
        self.all(kind).next().is_some()
    }

    /// The first operand of a decoration.
    pub fn word(self, kind: Decoration) -> Option<u32> {
        self.all(kind).next()?.first().copied()
    }

    pub fn has_attribute(self, attribute: FunctionParameterAttribute) -> bool {
        self.all(Decoration::FuncParamAttr).any(|operands| operands == [attribute as u32])
    }

    pub fn linkage(self) -> Result<Option<(Vec<u8>, LinkageType)>> {
        let Some(operands) = self.all(Decoration::LinkageAttributes).next() else { return Ok(None) };
        let (name, rest) = spv::read_string(operands)?;
        match rest.first().copied().unwrap_or(u32::MAX) {
            INTERNAL_LINKAGE => Ok(None),
            kind => Ok(Some((name, known(LinkageType::from_u32, kind)?))),
        }
    }
}

#[derive(Default)]
pub struct DecorationTable<'m>(FxHashMap<Id, Vec<Decorated<'m>>>);

impl<'m> DecorationTable<'m> {
    pub fn of(&self, id: Id) -> Decorations<'_> {
        Decorations(self.0.get(&id).map_or(&[], |list| list))
    }

    /// Decorations of members are passed over: none of them bears on what a kernel computes.
    pub fn record(&mut self, inst: Inst<'m>, budget: &Budget) -> Result<()> {
        match inst.op {
            Op::Decorate | Op::DecorateId | Op::DecorateString => {
                let ([target, kind], operands) = inst.split()?;
                self.add(target, &[Decorated { kind, operands }])?;
            }
            Op::GroupDecorate => {
                let ([group], targets) = inst.split()?;
                let decorations = self.0.get(&group).cloned().unwrap_or_default();
                let weight = decorations.iter().map(|it| OPERAND * (1 + it.operands.len() as u64)).sum::<u64>();
                budget.spend(weight * targets.len().max(1) as u64)?;
                targets.iter().try_for_each(|&target| self.add(target, &decorations))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn add(&mut self, target: Id, decorations: &[Decorated<'m>]) -> Result<()> {
        let list = self.0.entry(target).or_default();
        list.extend_from_slice(decorations);
        limits::DECORATIONS.check(list.len() as u64)
    }
}
