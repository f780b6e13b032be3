//! `SPV_INTEL_memory_access_aliasing`: `!alias.scope` and `!noalias`.

use common::{Result, Version};
use llvm::{Metadata, Opcode, Value};
use mapping::properties::ALIASING;
use spirv::{Capability, Op};

use crate::{
    output::Id,
    writer::{Words, Writer},
};

impl<'c> Writer<'_, 'c> {
    /// Adds to the memory operands of a load or a store, which start with their mask.
    pub fn alias_operands(&mut self, access: Value<'c>, operands: &mut Words) {
        if !self.extensions.aliasing {
            return;
        }
        for (kind, bit, _) in ALIASING {
            if let Some(list) = self.scope_list(access, kind) {
                operands[0] |= bit.bits();
                operands.push(list);
            }
        }
    }

    /// Calls and atomic operations have no memory operands.
    pub(super) fn alias_decorations(&mut self, instruction: Value<'c>, id: Id) -> Result<()> {
        if !self.extensions.aliasing || !matches!(instruction.opcode(), Some(Opcode::Call | Opcode::AtomicRmw)) {
            return Ok(());
        }
        for (kind, _, decoration) in ALIASING {
            if instruction.metadata(kind).is_some()
                && self.features.try_version(Version::V1_2)
                && let Some(list) = self.scope_list(instruction, kind)
            {
                self.out.decorations.push(Op::DecorateId, &[id, decoration as u32, list]);
            }
        }
        Ok(())
    }

    /// The second operand of a scope is its domain.
    fn scope_list(&mut self, instruction: Value<'c>, kind: &str) -> Option<Id> {
        let list = instruction.metadata(kind).filter(|list| list.operand_count() > 0)?;
        self.features.try_capability(Capability::MemoryAccessAliasingINTEL);
        self.alias_declaration(Op::AliasScopeListDeclINTEL, list, |this| {
            let scope = |scope: Metadata<'c>| {
                this.alias_declaration(Op::AliasScopeDeclINTEL, scope, |this| {
                    let domain =
                        this.alias_declaration(Op::AliasDomainDeclINTEL, scope.operand(1)?, |_| Some(Words::new()));
                    domain.map(|domain| Words::from_slice(&[domain]))
                })
            };
            list.operands().map(scope).collect()
        })
    }

    fn alias_declaration(
        &mut self,
        op: Op,
        node: Metadata<'c>,
        operands: impl FnOnce(&mut Self) -> Option<Words>,
    ) -> Option<Id> {
        if let Some(id) = self.extensions.alias_declarations.get(&node) {
            return Some(*id);
        }
        let (operands, id) = (operands(self)?, self.fresh());
        self.out.alias_scopes.push_parts(op, &[id], &operands);
        self.extensions.alias_declarations.insert(node, id);
        Some(id)
    }
}
