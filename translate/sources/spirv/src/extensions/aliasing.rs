//! `SPV_INTEL_memory_access_aliasing`: `!alias.scope` and `!noalias`.

use common::Result;
use llvm::{Context, Metadata, Opcode, Value};
use mapping::properties::ALIASING;
use rustc_hash::FxHashMap;
use spirv::{Capability, Op};

use crate::{
    reader::{Reader, needs},
    source::{Id, Inst},
};

struct Declaration<'c> {
    op: Op,
    node: Metadata<'c>,
}

/// Domains, scopes and lists of scopes.
#[derive(Default)]
pub struct Declarations<'c>(FxHashMap<Id, Declaration<'c>>);

impl<'c> Declarations<'c> {
    /// Fails unless its operands have been added.
    fn add(&mut self, context: &'c Context, inst: Inst) -> Option<()> {
        let node = match inst.op {
            Op::AliasDomainDeclINTEL => context.md_self_node(&[]),
            Op::AliasScopeDeclINTEL => {
                context.md_self_node(&[self.get(*inst.operands.first()?, Op::AliasDomainDeclINTEL)?])
            }
            _ => {
                let scopes = inst.operands.iter().map(|id| self.get(*id, Op::AliasScopeDeclINTEL));
                context.md_node(&scopes.collect::<Option<Vec<_>>>()?)
            }
        };
        self.0.insert(inst.id, Declaration { op: inst.op, node });
        Some(())
    }

    fn get(&self, id: Id, op: Op) -> Option<Metadata<'c>> {
        self.0.get(&id).filter(|declaration| declaration.op == op).map(|declaration| declaration.node)
    }
}

impl<'c> Reader<'_, 'c> {
    pub fn define_alias_scopes(&mut self) -> Result<()> {
        let source = self.source;
        if !source.capabilities.contains(&Capability::MemoryAccessAliasingINTEL) {
            return Ok(());
        }
        for op in [Op::AliasDomainDeclINTEL, Op::AliasScopeDeclINTEL, Op::AliasScopeListDeclINTEL] {
            for raw in source.module.instructions().filter(|raw| raw.opcode == op as u16) {
                let added = self.extensions.aliasing.add(self.context, Inst::new(raw)?);
                added.ok_or_else(|| source.locate(needs("a domain, or scopes"), raw))?;
            }
        }
        Ok(())
    }

    /// `lists` are in the order of [`ALIASING`].
    pub fn attach_alias_scopes(&self, access: Value<'c>, lists: [Option<Id>; 2]) {
        for ((kind, ..), list) in ALIASING.into_iter().zip(lists) {
            if let Some(node) = list.and_then(|list| self.extensions.aliasing.get(list, Op::AliasScopeListDeclINTEL))
                && matches!(access.opcode(), Some(Opcode::Load | Opcode::Store | Opcode::Call))
            {
                // The verifier reads the list again for each access.
                self.source.budget.charge(node.operand_count() as u64 * 8);
                access.set_metadata(kind, node);
            }
        }
    }
}
