//! `SPV_INTEL_memory_access_aliasing`: `!alias.scope` and `!noalias`.

use common::Result;
use llvm::{Metadata, Opcode, Value};
use mapping::properties::ALIASING;
use spirv::{Capability, Op};

use crate::{
    reader::{Reader, needs},
    source::{Id, Inst},
};

impl<'c> Reader<'_, 'c> {
    pub fn define_alias_scopes(&mut self) -> Result<()> {
        let source = self.source;
        if !source.capabilities.contains(&Capability::MemoryAccessAliasingINTEL) {
            return Ok(());
        }
        for op in [Op::AliasDomainDeclINTEL, Op::AliasScopeDeclINTEL, Op::AliasScopeListDeclINTEL] {
            for raw in source.module.instructions().filter(|raw| raw.opcode == op as u16) {
                let inst = Inst::new(raw)?;
                let node = self.alias_node(inst).ok_or_else(|| source.locate(needs("a domain, or scopes"), raw))?;
                self.extensions.alias_declarations.insert(inst.id, (op, node));
            }
        }
        Ok(())
    }

    fn alias_node(&self, inst: Inst) -> Option<Metadata<'c>> {
        Some(match inst.op {
            Op::AliasDomainDeclINTEL => self.context.md_self_node(&[]),
            Op::AliasScopeDeclINTEL => {
                self.context.md_self_node(&[self.declared(*inst.operands.first()?, Op::AliasDomainDeclINTEL)?])
            }
            _ => {
                let scopes = inst.operands.iter().map(|id| self.declared(*id, Op::AliasScopeDeclINTEL));
                self.context.md_node(&scopes.collect::<Option<Vec<_>>>()?)
            }
        })
    }

    fn declared(&self, id: Id, op: Op) -> Option<Metadata<'c>> {
        self.extensions.alias_declarations.get(&id).filter(|entry| entry.0 == op).map(|entry| entry.1)
    }

    /// `lists` are in the order of [`ALIASING`].
    pub fn attach_alias_scopes(&self, access: Value<'c>, lists: [Option<Id>; 2]) {
        for ((kind, ..), list) in ALIASING.into_iter().zip(lists) {
            if let Some(node) = list.and_then(|list| self.declared(list, Op::AliasScopeListDeclINTEL))
                && matches!(access.opcode(), Some(Opcode::Load | Opcode::Store | Opcode::Call))
            {
                // The verifier reads the list again for each access.
                self.source.budget.charge(node.operand_count() as u64 * 8);
                access.set_metadata(kind, node);
            }
        }
    }
}
