//! Units, files, functions, blocks, variables and expressions.

use common::DebugSet;
use llvm::{DebugFields, DebugKind, Metadata};

use super::{Decoded, Inst, Reader, Values, integer};
use crate::{
    DEEPEST, Id, bytes_of,
    codes::{self, AFTER_CHECKSUM, CHECKSUMS, flag, tag},
    layout::{Code, Slot},
    operations::{self, CONSTU, STACK_VALUE},
};

/// A unit's lists.
const ENUMS: usize = 0;
const RETAINED_TYPES: usize = 1;
const GLOBALS: usize = 2;
const IMPORTS: usize = 3;

const FULL_DEBUG: u64 = 1;

/// LLVM checks and prints an expression at each use. Its own passes stop at half of this.
const MOST_OPERATIONS: usize = 256;

impl<'m, 'c> Reader<'m, 'c> {
    pub(super) fn entity(&mut self, id: Id, inst: Inst<'m>, values: Values<'_, 'c>) -> Option<Metadata<'c>> {
        let decoded = self.decode(inst, inst.code == Code::TypeArrayDynamic, values)?;
        let Decoded { mut fields, parent, special, rest } = decoded;
        let kind = match inst.code {
            Code::Source => return self.source(id, inst, values),
            Code::CompilationUnit => return Some(self.unit(id, fields, rest)),
            Code::Expression if rest.len() <= MOST_OPERATIONS => return self.expression(rest, values),
            Code::Function | Code::FunctionDeclaration => return Some(self.subprogram(id, inst, decoded, values)),
            Code::LexicalBlock if !rest.is_empty() => {
                (fields.name, fields.scope) = (self.text(rest[0]), self.scope(parent, values));
                fields.index = rest.get(1).and_then(|id| integer(*id, values)).unwrap_or_default();
                DebugKind::Namespace
            }
            Code::LexicalBlock | Code::LexicalBlockDiscriminator | Code::LocalVariable | Code::InlinedAt => {
                return self.local(inst, decoded, values);
            }
            Code::Module | Code::ModuleIntel => {
                fields.name?;
                fields.scope = self.scope(parent, values);
                DebugKind::Module
            }
            Code::GlobalVariable => {
                fields.scope = self.scope(parent, values).or(self.unit_of(id));
                fields.ty = fields.ty.or_else(|| Some(self.unknown_type()));
                let member = rest.first().filter(|id| self.is(**id, Code::TypeMember));
                fields.declaration = member.and_then(|id| self.node(*id, values));
                DebugKind::Global
            }
            Code::ImportedEntity => {
                fields.tag = codes::IMPORTS.llvm(fields.tag)?;
                fields.scope = self.scope(parent, values).or(self.unit_of(id));
                let entity = self.node(special?, values)?;
                let is_entity = !matches!(entity.debug_fields().kind, DebugKind::Location | DebugKind::Expression);
                fields.declaration = Some(is_entity.then_some(entity)?);
                DebugKind::Import
            }
            _ => return self.ty(id, inst, decoded, values),
        };
        Some(self.make(kind, fields))
    }

    /// Puts a node in the list that keeps it alive.
    pub(super) fn list(&mut self, id: Id, values: Values<'_, 'c>) -> Option<()> {
        let (inst, mut node) = (*self.instructions.get(&id)?, (*self.nodes.get(&id)?)?);
        let fields = node.debug_fields();
        let mut scopes = std::iter::successors(fields.scope, |scope| scope.debug_fields().scope).take(DEEPEST);
        let subprogram = scopes.find_map(|scope| self.subprograms.get(&scope).copied());
        let (holder, list) = match inst.code {
            Code::LocalVariable => (subprogram, 0),
            Code::ImportedEntity if self.subprograms.contains_key(&fields.scope?) => (subprogram, 0),
            Code::ImportedEntity => (self.unit_of(id), IMPORTS),
            Code::FunctionDeclaration if !self.owners.contains_key(&id) => {
                (fields.scope.filter(|scope| scope.debug_fields().kind == DebugKind::Composite), 0)
            }
            Code::GlobalVariable => {
                node = self.place(node, inst.operand(|slot| matches!(slot, Slot::Special))?, values)?;
                (self.unit_of(id), GLOBALS)
            }
            Code::TypeEnum if subprogram.is_none() => (self.unit_of(id), ENUMS),
            Code::TypeComposite | Code::Typedef if subprogram.is_none() && !self.used.contains(&node) => {
                (self.unit_of(id), RETAINED_TYPES)
            }
            _ => return None,
        };
        self.shell_of(holder?)?.lists[list].push(node);
        Some(())
    }

    /// Says where a global variable is, or what constant it has become.
    fn place(&mut self, variable: Metadata<'c>, place: Id, values: Values<'_, 'c>) -> Option<Metadata<'c>> {
        let expression = match values(place).and_then(|value| value.words()).as_deref() {
            Some(&[bits]) => self.context.debug_expression(&[CONSTU, bits, STACK_VALUE]),
            _ => self.node_of(place, &[DebugKind::Expression], values),
        };
        let extra = expression.or_else(|| self.context.debug_expression(&[]));
        let fields = DebugFields { declaration: Some(variable), extra, ..Default::default() };
        let node = self.make(DebugKind::GlobalExpression, fields);
        values(place).and_then(|value| value.as_global()).inspect(|global| global.add_debug_attachment(node));
        Some(node)
    }

    pub(super) fn parent_of(&self, id: Id) -> Option<Id> {
        let inst = self.instructions.get(&id)?;
        let parent = inst.operand(|slot| matches!(slot, Slot::Parent)).or(self.owners.get(&id).copied())?;
        let template = self.instructions.get(&parent).filter(|inst| inst.code == Code::TypeTemplate);
        let parent = template.map_or(Some(parent), |template| template.operands.first().copied())?;
        Some(self.completions.get(&parent).copied().unwrap_or(parent))
    }

    fn unit_of(&self, id: Id) -> Option<Metadata<'c>> {
        let mut parents = std::iter::successors(Some(id), |id| self.parent_of(*id)).take(DEEPEST);
        let unit = parents.find(|id| self.is(*id, Code::CompilationUnit));
        unit.and_then(|unit| *self.nodes.get(&unit)?).or(self.units.first().copied())
    }

    /// `None` for a unit, as is LLVM's custom.
    pub(super) fn scope(&mut self, parent: Option<Id>, values: Values<'_, 'c>) -> Option<Metadata<'c>> {
        use DebugKind::*;
        self.node_of(parent?, &[Composite, Subprogram, Block, BlockFile, Namespace, Module], values)
    }

    /// Some producers name a file by a string.
    pub(super) fn file(&mut self, id: Id, values: Values<'_, 'c>) -> Option<Metadata<'c>> {
        if self.strings.contains_key(&id) && !self.nodes.contains_key(&id) {
            let file = self.path(id).map(|fields| self.make(DebugKind::File, fields));
            self.nodes.insert(id, file);
        }
        (self.is(id, Code::Source) || self.strings.contains_key(&id)).then_some(())?;
        self.node_of(id, &[DebugKind::File], values)
    }

    fn path(&self, id: Id) -> Option<DebugFields<'c>> {
        let path = Some(self.bytes(id)).filter(|path| !path.is_empty())?;
        let (directory, name) = match path.iter().rposition(|byte| *byte == b'/') {
            Some(slash) => (&path[..slash.max(1)], &path[slash + 1..]),
            None => (&[][..], &path[..]),
        };
        Some(DebugFields { name: self.string(name), extra: self.string(directory), ..Default::default() })
    }

    fn source(&mut self, id: Id, inst: Inst<'m>, values: Values<'_, 'c>) -> Option<Metadata<'c>> {
        let mut fields = self.path(*inst.operands.first()?)?;
        let (mut checksum, text) = match *inst.operands {
            [_, kind, digits, ref text @ ..] if inst.set == DebugSet::Shader200 => {
                (integer(kind, values).map(|kind| (kind as usize, self.bytes(digits))), text.first())
            }
            _ => (None, inst.operands.get(1)),
        };
        // A piece counts once, or a small module could spell a huge text.
        let mut seen = rustc_hash::FxHashSet::default();
        let pieces = text.into_iter().chain(self.continuations.get(&id).into_iter().flatten());
        let mut text: Vec<u8> = pieces.filter(|id| seen.insert(**id)).flat_map(|id| self.bytes(*id)).collect();
        for (kind, (prefix, length)) in CHECKSUMS.iter().enumerate() {
            if text.starts_with(prefix.as_bytes()) && text.len() >= prefix.len() + length {
                checksum = Some((kind, text.drain(..prefix.len() + length).skip(prefix.len()).collect()));
                if text.starts_with(AFTER_CHECKSUM.as_bytes()) {
                    text.drain(..AFTER_CHECKSUM.len());
                }
                break;
            }
        }
        if let Some((kind, digits)) = checksum
            && CHECKSUMS.get(kind).is_some_and(|row| row.1 == digits.len())
            && digits.iter().all(u8::is_ascii_hexdigit)
        {
            (fields.encoding, fields.details[0]) = (kind as u64 + 1, self.string(&digits));
        }
        fields.details[1] = self.string(&text);
        Some(self.make(DebugKind::File, fields))
    }

    fn unit(&mut self, id: Id, stated: DebugFields<'c>, rest: &[u32]) -> Metadata<'c> {
        // Back ends abort on a version of DWARF that they do not know.
        self.dwarf_version = self.dwarf_version.max(if (2..=5).contains(&stated.size) { stated.size } else { 0 });
        let entry_point = self.entry_points.get(&id).copied().unwrap_or_default();
        let producer = rest.first().or(entry_point.get(2)).and_then(|id| self.text(*id));
        let identifier = self.split_unit[0].and_then(|id| str::from_utf8(&self.bytes(id)).ok()?.parse().ok());
        let fields = DebugFields {
            name: producer.or_else(|| self.string(self.producer.as_deref()?)),
            extra: entry_point.get(3).and_then(|id| self.text(*id)),
            offset: identifier.unwrap_or_default(),
            linkage_name: self.split_unit[1].and_then(|id| self.text(id)),
            encoding: codes::llvm_language(stated.encoding),
            index: FULL_DEBUG,
            file: stated.file,
            ..Default::default()
        };
        self.add_unit(fields)
    }

    pub(super) fn add_unit(&mut self, mut fields: DebugFields<'c>) -> Metadata<'c> {
        if bytes_of(crate::fields_of(fields.file).name).is_empty() {
            let file = DebugFields { name: self.string(b"<unknown>"), ..Default::default() };
            fields.file = Some(self.make(DebugKind::File, file));
        }
        let unit = self.shell(DebugKind::Unit, fields);
        self.units.push(unit);
        unit
    }

    fn subprogram(&mut self, id: Id, inst: Inst, decoded: Decoded<'m, 'c>, values: Values<'_, 'c>) -> Metadata<'c> {
        let Decoded { mut fields, parent, rest, .. } = decoded;
        fields.scope = self.scope(parent, values).or(fields.file);
        fields.ty = fields.ty.filter(|ty| ty.debug_fields().kind == DebugKind::Signature);
        fields.ty = fields.ty.or_else(|| Some(self.empty_signature()));
        if inst.code == Code::FunctionDeclaration {
            fields.properties &= !flag::DEFINITION;
            fields.index = fields.line;
            return self.make(DebugKind::Subprogram, fields);
        }
        fields.properties |= flag::DEFINITION | if self.entry_points.contains_key(&id) { flag::MAIN } else { 0 };
        fields.unit = self.unit_of(id);
        let declaration = rest.first().filter(|id| self.is(**id, Code::FunctionDeclaration));
        fields.declaration = declaration.and_then(|id| self.node(*id, values));
        // A composite that linking may merge with another holds only declarations.
        let holder = crate::fields_of(fields.scope);
        if fields.declaration.is_none() && holder.kind == DebugKind::Composite && holder.linkage_name.is_some() {
            fields.scope = fields.file;
        }
        fields.extra = rest.get(1).and_then(|id| self.text(*id));
        let node = self.shell(DebugKind::Subprogram, fields);
        self.subprograms.insert(node, node);
        node
    }

    /// What lies in a function's body.
    fn local(&mut self, inst: Inst, decoded: Decoded<'m, 'c>, values: Values<'_, 'c>) -> Option<Metadata<'c>> {
        let Decoded { mut fields, parent, rest, .. } = decoded;
        fields.scope = self.node(parent?, values);
        let mut subprogram = self.subprogram_of(fields.scope?)?;
        let kind = match inst.code {
            Code::LocalVariable => {
                fields.index = rest.first().map(|word| inst.word(*word, values)).filter(|n| *n <= 0xffff).unwrap_or(0);
                fields.ty = fields.ty.filter(|ty| ty.debug_fields().kind != DebugKind::Signature);
                fields.ty = fields.ty.or_else(|| Some(self.unknown_type()));
                return Some(self.make(DebugKind::Local, fields));
            }
            Code::InlinedAt => {
                if let Some(outer) = rest.first().filter(|id| !self.is(**id, Code::InfoNone)) {
                    let outer = self.node_of(*outer, &[DebugKind::Location], values)?;
                    (fields.extra, subprogram) = (Some(outer), *self.subprograms.get(&outer)?);
                }
                fields.index = 1;
                DebugKind::Location
            }
            Code::LexicalBlock => {
                fields.column *= u64::from(fields.line != 0);
                DebugKind::Block
            }
            _ => DebugKind::BlockFile,
        };
        let node = self.make(kind, fields);
        self.subprograms.insert(node, subprogram);
        Some(node)
    }

    /// `None` for what is not a local scope.
    pub(super) fn subprogram_of(&self, scope: Metadata<'c>) -> Option<Metadata<'c>> {
        self.subprograms.get(&scope).copied().filter(|_| scope.debug_fields().kind != DebugKind::Location)
    }

    fn expression(&self, steps: &[Id], values: Values<'_, 'c>) -> Option<Metadata<'c>> {
        let mut words = Vec::new();
        for id in steps {
            let step = self.instructions.get(id).filter(|step| step.code == Code::Operation)?;
            let (operation, operands) = step.operands.split_first()?;
            let (operation, count) = operations::to_dwarf(step.word(*operation, values))?;
            words.push(operation);
            words.extend(operands.get(..count)?.iter().map(|operand| step.word(*operand, values)));
        }
        self.context.debug_expression(&words)
    }

    pub(super) fn empty_signature(&self) -> Metadata<'c> {
        let elements = Some(self.context.md_sparse_node(&[None]));
        self.make(DebugKind::Signature, DebugFields { elements, ..Default::default() })
    }

    pub(super) fn unknown_type(&self) -> Metadata<'c> {
        let name = self.string(b"SPIRV unknown type");
        self.make(DebugKind::Basic, DebugFields { tag: tag::UNSPECIFIED_TYPE, name, ..Default::default() })
    }
}
