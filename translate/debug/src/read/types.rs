//! Types and templates.

use common::DebugSet;
use llvm::{DebugFields, DebugKind, Metadata};
use rustc_hash::FxHashMap;
use spirv::StorageClass;

use super::{Decoded, Inst, Reader, Values, integer};
use crate::{
    DEEPEST, Id, behind,
    codes::{self, flag, tag},
    fields_of,
    layout::Code,
};

/// `DW_ATE_unsigned` and `DW_ATE_unsigned_char`.
const UNSIGNED: [u64; 2] = [7, 8];

/// The type behind typedefs and qualifiers.
fn underlying(ty: Option<Metadata<'_>>) -> DebugFields<'_> {
    fields_of(behind(ty, |fields| fields.kind == DebugKind::Derived && fields.size == 0))
}

impl<'m, 'c> Reader<'m, 'c> {
    /// Without forward references, a composite names itself through a declaration that is otherwise the same.
    pub(super) fn match_declarations(&mut self, values: Values<'_, 'c>) {
        let (mut definitions, mut declarations) = (FxHashMap::default(), Vec::new());
        for (id, inst) in self.order.iter().filter_map(|id| Some((*id, self.instructions.get(id)?))) {
            let (Code::TypeComposite, &[name, tag, source, line, _, parent, symbol, size, flags, ..]) =
                (inst.code, inst.operands)
            else {
                continue;
            };
            let mut fields = DebugFields::default();
            codes::set_llvm_flags(&mut fields, inst.word(flags, values));
            let parent =
                self.instructions.get(&parent).filter(|_| !self.is(parent, Code::TypeComposite)).map(|_| parent);
            let key = ([name, tag, source, line, symbol, size], parent);
            match fields.flags & flag::DECLARATION {
                0 => _ = definitions.entry(key).or_insert(id),
                _ => declarations.push((id, key)),
            }
        }
        self.completions =
            declarations.into_iter().filter_map(|(id, key)| Some((id, *definitions.get(&key)?))).collect();
    }

    pub(super) fn type_node(&mut self, id: Id, values: Values<'_, 'c>) -> Option<Metadata<'c>> {
        use DebugKind::*;
        let node = self.node_of(id, &[Basic, String, Derived, Composite, Signature], values)?;
        self.used.insert(node);
        Some(node).filter(|node| !matches!(node.debug_fields().tag, tag::MEMBER | tag::VARIABLE | tag::INHERITANCE))
    }

    pub(super) fn ty(
        &mut self,
        id: Id,
        inst: Inst<'m>,
        decoded: Decoded<'m, 'c>,
        values: Values<'_, 'c>,
    ) -> Option<Metadata<'c>> {
        let Decoded { mut fields, parent, special, rest } = decoded;
        let mut kind = DebugKind::Derived;
        match inst.code {
            Code::TypeBasic => {
                fields.encoding = codes::ENCODINGS.llvm(fields.encoding).unwrap_or_default();
                fields.tag = if fields.encoding == 0 { tag::UNSPECIFIED_TYPE } else { tag::BASE_TYPE };
                (kind, fields.size) = (DebugKind::Basic, if fields.encoding == 0 { 0 } else { fields.size });
            }
            Code::TypeString => {
                fields.details[0] = fields.details[0].filter(|node| node.debug_fields().kind == DebugKind::Expression);
                (kind, fields.details[1]) = (DebugKind::String, fields.details[1].filter(|length| length.is_node()));
            }
            Code::TypePointer => {
                let class = StorageClass::from_u32(fields.index as u32);
                fields.index = class
                    .and_then(|class| mapping::ADDRESS_SPACES.llvm(class))
                    .map_or(0, |space| u64::from(space.number()) + 1);
                let reference = fields.flags & (flag::LVALUE_REFERENCE | flag::RVALUE_REFERENCE);
                fields.flags ^= reference;
                (fields.tag, fields.size) = match reference {
                    flag::LVALUE_REFERENCE => (tag::REFERENCE, 0),
                    flag::RVALUE_REFERENCE => (tag::RVALUE_REFERENCE, 0),
                    _ => (tag::POINTER, self.pointer_width),
                };
            }
            Code::TypeQualifier => fields.tag = codes::QUALIFIERS.llvm(fields.tag)?,
            Code::Typedef => (fields.tag, fields.scope) = (tag::TYPEDEF, self.scope(parent, values)),
            Code::TypePtrToMember => {
                fields.extra?;
                fields.ty = fields.ty.or_else(|| Some(self.unknown_type()));
                fields.tag = tag::POINTER_TO_MEMBER;
            }
            Code::TypeMember | Code::TypeInheritance => {
                fields.scope = self.scope(self.parent_of(id), values);
                fields.ty = fields.ty.or_else(|| Some(self.unknown_type()));
                let whole =
                    Some(underlying(fields.ty)).filter(|ty| ty.kind == DebugKind::Basic || ty.tag == tag::ENUMERATION);
                let storage = whole.map(|ty| ty.size).filter(|size| (1..*size).contains(&fields.size));
                (fields.tag, fields.extra) = match (inst.code, storage) {
                    (Code::TypeMember, _) if fields.flags & flag::STATIC_MEMBER != 0 => {
                        let tag = if self.dwarf_version >= 5 { tag::VARIABLE } else { tag::MEMBER };
                        (tag, rest.first().and_then(|id| constant(*id, values)))
                    }
                    // No set marks a bit field, but only one can be narrower than its type.
                    (Code::TypeMember, Some(size)) => {
                        fields.flags |= flag::BIT_FIELD;
                        (tag::MEMBER, Some(self.signed(fields.offset / size * size)))
                    }
                    (Code::TypeMember, None) => (tag::MEMBER, rest.first().and_then(|id| constant(*id, values))),
                    _ => (tag::INHERITANCE, Some(self.context.md_i32(0))),
                };
            }
            Code::TypeFunction => {
                let types: Vec<_> = rest.iter().map(|id| self.type_node(*id, values)).collect();
                // To LLVM a parameter without a type is the `...` at the end.
                let known = |(index, ty): (usize, &Option<_>)| match index == 0 || index + 1 == types.len() {
                    true => *ty,
                    false => ty.or_else(|| Some(self.unknown_type())),
                };
                let types: Vec<_> = types.iter().enumerate().map(known).collect();
                (kind, fields.elements) = (DebugKind::Signature, Some(self.context.md_sparse_node(&types)));
            }
            Code::TypeSubrange => {
                fields.details[3] = rest.first().and_then(|id| self.computed(*id, values));
                return Some(self.subrange(fields.details));
            }
            Code::TypeArray | Code::TypeArrayDynamic | Code::TypeVector => {
                return Some(self.array(inst, decoded, values));
            }
            Code::TypeEnum | Code::TypeComposite => {
                let is_enum = inst.code == Code::TypeEnum;
                fields.tag = if is_enum { tag::ENUMERATION } else { codes::COMPOSITES.llvm(fields.tag)? };
                fields.elements = Some(self.context.md_node(&[]));
                return Some(self.shell(DebugKind::Composite, fields));
            }
            Code::TypeTemplate => return self.node(*rest.first()?, values),
            Code::TemplateParameter => {
                (fields.tag, fields.extra) = (tag::VALUE_PARAMETER, constant(special?, values));
                kind = if fields.extra.is_some() { DebugKind::ValueParameter } else { DebugKind::TypeParameter };
            }
            Code::TemplateTemplateParameter => {
                (kind, fields.tag) = (DebugKind::ValueParameter, tag::TEMPLATE_PARAMETER)
            }
            Code::TemplateParameterPack => {
                (kind, fields.tag) = (DebugKind::ValueParameter, tag::PARAMETER_PACK);
                fields.extra = Some(self.template_parameters(rest, values));
            }
            _ => return None,
        }
        Some(self.make(kind, fields))
    }

    fn template_parameters(&mut self, ids: &[Id], values: Values<'_, 'c>) -> Metadata<'c> {
        let kinds = [DebugKind::TypeParameter, DebugKind::ValueParameter];
        let parameters: Vec<_> = ids.iter().filter_map(|id| self.node_of(*id, &kinds, values)).collect();
        self.context.md_node(&parameters)
    }

    /// LLVM takes a count or an upper bound, and no count below -1, which means that it is unknown.
    fn subrange(&self, [lower, upper, count, stride]: [Option<Metadata<'c>>; 4]) -> Metadata<'c> {
        let count = count.filter(|count| count.value().and_then(|count| count.as_u64()).is_none_or(|n| n as i64 >= -1));
        let count = count.or_else(|| upper.is_none().then(|| self.signed(u64::MAX)));
        let details = [lower, upper.filter(|_| count.is_none()), count, stride];
        self.make(DebugKind::Subrange, DebugFields { details, ..Default::default() })
    }

    /// The counts of an array in a set that has no subranges, each with its lower bound. llvm-spirv appends those, and
    /// they are told from counts by the first, which is 0, 1 or absent.
    fn dimensions(ids: &[Id], values: Values<'_, 'c>) -> Vec<(Id, Option<Id>)> {
        let (counts, bounds) = ids.split_at(ids.len() / 2);
        let has_bounds = counts.len() == bounds.len() && bounds.first().and_then(|id| integer(*id, values)) <= Some(1);
        match has_bounds {
            true => counts.iter().zip(bounds).map(|(count, bound)| (*count, Some(*bound))).collect(),
            false => ids.iter().map(|count| (*count, None)).collect(),
        }
    }

    fn array(&mut self, inst: Inst<'m>, decoded: Decoded<'m, 'c>, values: Values<'_, 'c>) -> Metadata<'c> {
        let Decoded { mut fields, rest, .. } = decoded;
        let counts: Vec<_> = if inst.code == Code::TypeVector {
            let count = Some(self.signed(fields.index));
            fields.elements = Some(self.context.md_node(&[self.subrange([None, None, count, None])]));
            fields.flags = flag::VECTOR;
            // A vector takes the room of the next power of two.
            vec![fields.index.checked_next_power_of_two()]
        } else if inst.set == DebugSet::Shader200 {
            rest.iter().map(|id| integer(*self.instructions.get(id)?.operands.get(2)?, values)).collect()
        } else {
            Self::dimensions(rest, values).iter().map(|(count, _)| integer(*count, values)).collect()
        };
        let counts = counts.into_iter().flatten().map(|count| count.cast_signed().max(0).cast_unsigned());
        fields.size =
            counts.fold(underlying(fields.ty).size, |size, count| size.checked_mul(count).unwrap_or_default());
        fields.ty = fields.ty.or_else(|| Some(self.unknown_type()));
        fields.tag = tag::ARRAY;
        self.shell(DebugKind::Composite, fields)
    }

    /// Gives a composite or a subprogram the links that may lead back to it.
    pub(super) fn link(&mut self, id: Id, values: Values<'_, 'c>) -> Option<()> {
        let (inst, node) = (*self.instructions.get(&id)?, (*self.nodes.get(&id)?)?);
        let mut fields = self.shell_of(node)?.fields;
        let Decoded { fields: stated, rest, .. } = self.decode(inst, false, values)?;
        let elements: Vec<_> = match inst.code {
            Code::TypeTemplate => {
                self.shell_of(node)?.fields.templates = Some(self.template_parameters(rest.get(1..)?, values));
                return Some(());
            }
            Code::TypeComposite => {
                let kinds = [DebugKind::Derived, DebugKind::Subprogram, DebugKind::Composite];
                let members = rest.iter().filter(|member| !self.is(**member, Code::Function)).collect::<Vec<_>>();
                members.into_iter().filter_map(|member| self.node_of(*member, &kinds, values)).collect()
            }
            Code::TypeEnum => {
                let index = UNSIGNED.contains(&underlying(fields.ty).encoding).into();
                let enumerator = |&[value, name]: &[Id; 2]| {
                    let (offset, name) = (integer(value, values)?, self.text(name));
                    Some(self.make(DebugKind::Enumerator, DebugFields { offset, name, index, ..Default::default() }))
                };
                rest.as_chunks().0.iter().filter_map(enumerator).collect()
            }
            Code::TypeArray | Code::TypeArrayDynamic if inst.set == DebugSet::Shader200 => {
                fields.details = stated.details;
                rest.iter().filter_map(|range| self.node_of(*range, &[DebugKind::Subrange], values)).collect()
            }
            Code::TypeArray => {
                let subrange = |(count, lower): (Id, Option<Id>)| {
                    let lower = lower.filter(|id| integer(*id, values) != Some(0));
                    let [lower, count] = [lower, Some(count)].map(|id| self.computed(id?, values));
                    self.subrange([lower, None, count, None])
                };
                Self::dimensions(rest, values).into_iter().map(subrange).collect()
            }
            _ => return None,
        };
        // A composite may not lie within itself.
        if std::iter::successors(Some(id), |id| self.parent_of(*id)).nth(DEEPEST).is_none() {
            fields.scope = self.scope(self.parent_of(id), values);
        }
        self.context.relink_debug_node(node, &fields);
        let shell = self.shell_of(node)?;
        (shell.fields, shell.lists[0]) = (fields, elements);
        Some(())
    }
}

fn constant<'c>(id: Id, values: Values<'_, 'c>) -> Option<Metadata<'c>> {
    values(id).filter(|value| value.is_constant()).map(llvm::Value::to_metadata)
}
