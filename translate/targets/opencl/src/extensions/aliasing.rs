//! `SPV_INTEL_memory_access_aliasing`: `!alias.scope` and `!noalias`.

use common::Version;
use llvm::{Metadata, Opcode, Value};
use mapping::properties::ALIASING;
use rustc_hash::FxHashMap;
use spirv::{Capability, Op};
use spirv_builder::{Builder, Id, Section, Words};

use crate::writer::Writer;

/// The domains, scopes and lists of scopes that have been declared.
#[derive(Default)]
pub struct Declarations<'c>(FxHashMap<Metadata<'c>, Id>);

impl<'c> Declarations<'c> {
    fn scope_list(&mut self, spirv: &mut Builder, instruction: Value<'c>, kind: &str) -> Option<Id> {
        let list = instruction.metadata(kind).filter(|list| list.operand_count() > 0)?;
        spirv.features.try_capability(Capability::MemoryAccessAliasingINTEL);
        self.get(list).or_else(|| {
            let scopes = list.operands().map(|scope| self.scope(spirv, scope)).collect::<Option<Words>>()?;
            Some(self.declare(spirv, Op::AliasScopeListDeclINTEL, list, &scopes))
        })
    }

    /// The second operand of a scope is its domain.
    fn scope(&mut self, spirv: &mut Builder, scope: Metadata<'c>) -> Option<Id> {
        self.get(scope).or_else(|| {
            let domain = scope.operand(1)?;
            let domain = self.get(domain).unwrap_or_else(|| self.declare(spirv, Op::AliasDomainDeclINTEL, domain, &[]));
            Some(self.declare(spirv, Op::AliasScopeDeclINTEL, scope, &[domain]))
        })
    }

    fn get(&self, node: Metadata<'c>) -> Option<Id> {
        self.0.get(&node).copied()
    }

    fn declare(&mut self, spirv: &mut Builder, op: Op, node: Metadata<'c>, operands: &[Id]) -> Id {
        let id = spirv.fresh();
        spirv.section(Section::AliasScopes).push_parts(op, &[id], operands);
        self.0.insert(node, id);
        id
    }
}

impl<'c> Writer<'_, 'c> {
    /// Adds to the memory operands of a load or a store, which start with their mask.
    pub fn alias_operands(&mut self, access: Value<'c>, operands: &mut Words) {
        if !self.enabled.aliasing {
            return;
        }
        for (kind, bit, _) in ALIASING {
            if let Some(list) = self.extensions.aliasing.scope_list(&mut self.spirv, access, kind) {
                operands[0] |= bit.bits();
                operands.push(list);
            }
        }
    }

    /// Calls and atomic operations have no memory operands.
    pub(super) fn alias_decorations(&mut self, instruction: Value<'c>, id: Id) {
        if !self.enabled.aliasing || !matches!(instruction.opcode(), Some(Opcode::Call | Opcode::AtomicRmw)) {
            return;
        }
        for (kind, _, decoration) in ALIASING {
            if instruction.metadata(kind).is_some()
                && self.spirv.features.try_version(Version::V1_2)
                && let Some(list) = self.extensions.aliasing.scope_list(&mut self.spirv, instruction, kind)
            {
                self.spirv.section(Section::Decorations).push(Op::DecorateId, &[id, decoration as u32, list]);
            }
        }
    }
}
