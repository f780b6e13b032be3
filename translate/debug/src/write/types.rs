//! Types and templates.

use common::{DebugSet, Result};
use llvm::{DebugFields, DebugKind, Metadata};
use spirv::{Capability, StorageClass};

use super::{Emitter, MOST_OPERANDS};
use crate::{
    Id, behind, bytes_of,
    codes::{self, flag, tag},
    fields_of,
    layout::Code,
    members_of,
};

/// A class, a struct or a union.
pub fn is_record(fields: &DebugFields) -> bool {
    fields.kind == DebugKind::Composite && codes::COMPOSITES.spirv(fields.tag).is_some()
}

fn is_member(fields: &DebugFields) -> bool {
    fields.kind == DebugKind::Derived && matches!(fields.tag, tag::MEMBER | tag::VARIABLE | tag::INHERITANCE)
}

/// The type behind typedefs and qualifiers.
fn underlying(ty: Option<Metadata<'_>>) -> Option<Metadata<'_>> {
    behind(ty, |fields| fields.tag == tag::TYPEDEF || codes::QUALIFIERS.spirv(fields.tag).is_some())
}

/// The constant number of elements in a subrange.
fn count(subrange: Metadata<'_>) -> Option<u64> {
    let [lower, upper, count, _] = subrange.debug_fields().details.map(|bound| bound?.value()?.as_u64());
    let count = count.or_else(|| Some(upper?.wrapping_sub(lower.unwrap_or(1)).wrapping_add(1)))?;
    i64::try_from(count).is_ok().then_some(count)
}

impl<'c> Emitter<'_, 'c> {
    pub(super) fn type_id(&mut self, ty: Option<Metadata<'c>>) -> Result<Id> {
        self.node_or_none(ty.filter(|ty| !is_member(&ty.debug_fields())))
    }

    pub(super) fn ty(&mut self, node: Metadata<'c>, mut fields: DebugFields<'c>) -> Result<Option<Id>> {
        let code = match (fields.kind, fields.tag) {
            (DebugKind::String, _) if self.state.set == DebugSet::Shader200 => Code::TypeString,
            (DebugKind::Basic | DebugKind::String, _) => {
                let is_known = |code: &u64| *code != codes::COMPLEX || self.state.set == DebugSet::Shader200;
                fields.encoding = codes::ENCODINGS.spirv(fields.encoding).filter(is_known).unwrap_or_default();
                let flags = self.state.is_non_semantic().then(|| self.word(0)).transpose()?;
                return self.emit(Code::TypeBasic, fields, None, flags.as_slice()).map(Some);
            }
            (DebugKind::Signature, _) => return self.signature(fields).map(Some),
            (DebugKind::Composite, tag::ARRAY) => return self.array(fields).map(Some),
            (DebugKind::Composite, tag::ENUMERATION) => return self.enumeration(fields).map(Some),
            _ if is_record(&fields) => return self.record(node, fields).map(Some),
            _ if is_member(&fields) => return self.member(node, fields).map(Some),
            (_, tag::POINTER | tag::REFERENCE | tag::RVALUE_REFERENCE) => {
                fields.flags |= match fields.tag {
                    tag::REFERENCE => flag::LVALUE_REFERENCE,
                    tag::RVALUE_REFERENCE => flag::RVALUE_REFERENCE,
                    _ => 0,
                };
                fields.index = self.storage_class(fields.index.checked_sub(1));
                Code::TypePointer
            }
            (_, tag::POINTER_TO_MEMBER) => Code::TypePtrToMember,
            // SPIRV-Tools lets a typedef name only a basic type.
            (_, tag::TYPEDEF) if self.is_strict() => {
                let named = behind(fields.ty, |fields| fields.tag == tag::TYPEDEF).unwrap_or_else(|| self.void());
                match (named.debug_fields().kind, self.state.set) {
                    (DebugKind::Basic, DebugSet::OpenCl100) => fields.ty = Some(named),
                    (_, DebugSet::OpenCl100) => return self.node(named),
                    _ => fields.ty = fields.ty.or(Some(named)),
                }
                Code::Typedef
            }
            (_, tag::TYPEDEF) => Code::Typedef,
            (_, other) => {
                let Some(qualifier) = codes::QUALIFIERS.spirv(other) else { return self.optional(fields.ty) };
                fields.tag = qualifier;
                Code::TypeQualifier
            }
        };
        let operands = self.operands(code, fields, None)?;
        Ok(Some(self.shared(code, operands)))
    }

    /// A basic type for `void`, which LLVM has no node for.
    fn void(&self) -> Metadata<'c> {
        let (kind, name) = (DebugKind::Basic, Some(self.context.md_string("void")));
        self.context.debug_node(&DebugFields { kind, tag: tag::UNSPECIFIED_TYPE, name, ..Default::default() })
    }

    fn storage_class(&mut self, address_space: Option<u64>) -> u64 {
        let class = address_space
            .filter(|space| *space <= 4)
            .and_then(|space| mapping::ADDRESS_SPACES.spirv(llvm::AddressSpace::numbered(space as u32)));
        match class {
            Some(StorageClass::Generic) if !self.host.allows(Capability::GenericPointer) => {
                StorageClass::Function as u64
            }
            Some(class) => class as u64,
            // There the operand must be one of SPIR-V's storage classes.
            None if self.state.set == DebugSet::OpenCl100 => StorageClass::Function as u64,
            None => codes::NO_STORAGE_CLASS,
        }
    }

    fn signature(&mut self, fields: DebugFields<'c>) -> Result<Id> {
        let mut operands = self.operands(Code::TypeFunction, fields, None)?;
        let result = self.optional(fields.elements.and_then(|list| list.operand(0)))?;
        operands.push(result.unwrap_or(self.state.void));
        for index in 1..fields.elements.map_or(0, Metadata::operand_count) {
            operands.push(self.type_id(fields.elements.and_then(|list| list.operand(index)))?);
        }
        Ok(self.shared(Code::TypeFunction, operands))
    }

    fn array(&mut self, mut fields: DebugFields<'c>) -> Result<Id> {
        let ranges: Vec<_> =
            members_of(fields.elements).filter(|range| range.debug_fields().kind == DebugKind::Subrange).collect();
        if let (&[range], true) = (&ranges[..], fields.flags & flag::VECTOR != 0) {
            let (lane, lanes) = (underlying(fields.ty), count(range).unwrap_or_default());
            // SPIRV-Tools allows four lanes. It would refuse the array of `.200` too, so nothing is gained there.
            let fits = lanes <= 4 || matches!(self.state.set, DebugSet::Legacy | DebugSet::Shader200);
            if fields_of(lane).kind == DebugKind::Basic && lanes > 0 && fits {
                (fields.ty, fields.index) = (lane, lanes);
                return self.emit(Code::TypeVector, fields, None, &[]);
            }
        }
        if self.state.set == DebugSet::Shader200 {
            let ranges = ranges.iter().map(|range| self.node_or_none(Some(*range))).collect::<Result<Vec<_>>>()?;
            let is_dynamic = fields.details.iter().any(Option::is_some);
            return self.emit(if is_dynamic { Code::TypeArrayDynamic } else { Code::TypeArray }, fields, None, &ranges);
        }
        // One instruction for each dimension, since llvm-spirv takes half of several counts for lower bounds.
        let mut ty = self.type_id(fields.ty)?;
        let counts: Vec<_> = ranges.iter().rev().map(|range| count(*range)).collect();
        for count in if counts.is_empty() { vec![None] } else { counts } {
            let count = self.integer(count.unwrap_or_default().max(self.is_strict().into()))?;
            ty = self.shared(Code::TypeArray, vec![ty, count]);
        }
        Ok(ty)
    }

    pub(super) fn subrange(&mut self, fields: DebugFields<'c>) -> Result<Id> {
        let stride = fields.details[3].map(|stride| self.computed(Some(stride))).transpose()?;
        self.emit(Code::TypeSubrange, fields, None, stride.as_slice())
    }

    fn enumeration(&mut self, fields: DebugFields<'c>) -> Result<Id> {
        let mut pairs = Vec::new();
        let enumerators = members_of(fields.elements).map(Metadata::debug_fields);
        for enumerator in enumerators.filter(|enumerator| enumerator.kind == DebugKind::Enumerator) {
            pairs.extend([self.integer(enumerator.offset)?, self.text(bytes_of(enumerator.name))]);
        }
        self.emit(Code::TypeEnum, fields, None, &pairs)
    }

    /// A Rust enum becomes a union of its discriminant and its variants.
    fn record(&mut self, node: Metadata<'c>, mut fields: DebugFields<'c>) -> Result<Id> {
        let mut members = Vec::new();
        for element in members_of(fields.elements) {
            let part = element.debug_fields();
            if part.tag == tag::VARIANT_PART {
                members.extend(part.declaration.into_iter().chain(members_of(part.elements)));
                fields.tag = tag::UNION;
            } else if is_member(&part) {
                members.push(element);
            } else {
                // Methods name the composite as their parent instead.
                self.state.queue.push_back(element);
            }
        }
        fields.tag = codes::COMPOSITES.spirv(fields.tag).unwrap_or_default();
        let mut ids = Vec::new();
        for member in members.into_iter().filter(|member| is_member(&member.debug_fields())).take(MOST_OPERANDS) {
            if self.state.is_non_semantic() {
                ids.extend(self.node(member)?);
            } else if !self.state.promised.contains_key(&member) {
                let id = self.host.fresh_id();
                self.state.promised.insert(member, (id, node));
                self.state.ids.remove(&member);
                self.state.queue.push_back(member);
                ids.push(id);
            }
        }
        self.emit(Code::TypeComposite, fields, None, &ids)
    }

    /// Stands for a composite where its definition cannot be named yet.
    pub(super) fn declaration_of(&mut self, node: Metadata<'c>, mut fields: DebugFields<'c>) -> Result<Id> {
        if !self.state.open.contains(&node) {
            self.state.queue.push_back(node);
        }
        let has_variants = members_of(fields.elements).take(1).any(|part| part.debug_fields().tag == tag::VARIANT_PART);
        fields.tag = codes::COMPOSITES.spirv(if has_variants { tag::UNION } else { fields.tag }).unwrap_or_default();
        fields.flags |= flag::DECLARATION;
        let operands = self.operands(Code::TypeComposite, fields, None)?;
        Ok(self.shared(Code::TypeComposite, operands))
    }

    fn member(&mut self, node: Metadata<'c>, fields: DebugFields<'c>) -> Result<Id> {
        let code = if fields.tag == tag::INHERITANCE { Code::TypeInheritance } else { Code::TypeMember };
        self.state.queue.extend(fields.scope);
        let mut operands = self.operands(code, fields, None)?;
        if let Some(value) = fields.extra.and_then(Metadata::value).filter(|_| fields.flags & flag::STATIC_MEMBER != 0)
        {
            operands.extend(self.number(value)?);
        }
        if let Some(Some(id)) = self.state.ids.get(&node) {
            return Ok(*id);
        }
        let id = self.state.promised.get(&node).map(|promise| promise.0).unwrap_or_else(|| self.host.fresh_id());
        self.declare_as(id, code, &operands);
        Ok(id)
    }

    /// Says which arguments a composite or a function was instantiated with.
    ///
    /// Drivers take the instruction for a pack and that for a template argument for each other, and crash. So a pack
    /// gives its members, and a template argument is left out.
    pub(super) fn template(&mut self, target: Id, fields: &DebugFields<'c>) -> Result<()> {
        let mut operands = vec![target];
        for parameter in members_of(fields.templates) {
            let pack = Some(parameter.debug_fields()).filter(|fields| fields.tag == tag::PARAMETER_PACK);
            for parameter in members_of(pack.and_then(|pack| pack.extra)).chain([parameter]) {
                if matches!(parameter.debug_fields().tag, tag::TYPE_PARAMETER | tag::VALUE_PARAMETER) {
                    operands.extend(self.node(parameter)?);
                }
            }
        }
        if operands.len() > 1 {
            self.declare(Code::TypeTemplate, &operands);
        }
        Ok(())
    }

    pub(super) fn template_parameter(&mut self, fields: DebugFields<'c>) -> Result<Id> {
        let value = fields.extra.and_then(Metadata::value).map_or(Ok(None), |value| self.number(value))?;
        self.emit(Code::TemplateParameter, fields, value, &[])
    }
}
