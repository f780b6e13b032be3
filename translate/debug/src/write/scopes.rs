//! Units, files, functions, blocks and variables.

use common::{DebugSet, Result};
use llvm::{DebugFields, DebugKind, Metadata};
use spirv::Capability;

use super::{Emitter, LONGEST_STRING, readable, types};
use crate::{
    Id, bytes_of,
    codes::{self, AFTER_CHECKSUM, CHECKSUM_MARK, CHECKSUMS, flag},
    fields_of,
    layout::Code,
    members_of,
    operations::{CONSTU, STACK_VALUE, SWAP, XDEREF},
};

/// The version of the debug information's format.
const FORMAT_VERSION: u64 = 0x1_0000;

impl<'c> Emitter<'_, 'c> {
    /// Whether the node's instruction may be the parent or the scope of another.
    pub(super) fn is_scope(&self, fields: &DebugFields) -> bool {
        match fields.kind {
            DebugKind::Unit | DebugKind::Block | DebugKind::Namespace => true,
            DebugKind::Subprogram => fields.properties & flag::DEFINITION != 0,
            DebugKind::Module => self.state.set != DebugSet::OpenCl100 && self.state.set != DebugSet::Shader100,
            DebugKind::BlockFile => !self.is_strict() || changes_file(fields),
            _ => types::is_record(fields),
        }
    }

    pub(super) fn entity(&mut self, node: Metadata<'c>, mut fields: DebugFields<'c>) -> Result<Option<Id>> {
        let set = self.state.set;
        Ok(Some(match fields.kind {
            DebugKind::File => self.file(node, &fields)?,
            DebugKind::Unit => self.unit(node, fields)?,
            DebugKind::Subprogram => self.subprogram(node, fields)?,
            DebugKind::Block => self.block(fields)?,
            DebugKind::BlockFile => {
                let discriminator = self.emit(Code::LexicalBlockDiscriminator, fields, None, &[])?;
                // It is no lexical scope, so code from another file needs a block to name that file.
                match self.is_strict() && changes_file(&fields) {
                    true => self.block(fields)?,
                    false => discriminator,
                }
            }
            DebugKind::Module if set == DebugSet::Shader200 => self.emit(Code::Module, fields, None, &[])?,
            DebugKind::Module
                if !self.state.is_non_semantic() && self.host.allows(Capability::DebugInfoModuleINTEL) =>
            {
                self.emit(Code::ModuleIntel, fields, None, &[])?
            }
            DebugKind::Namespace => {
                let mut rest = vec![self.text(bytes_of(fields.name))];
                if set == DebugSet::Shader200 {
                    rest.push(self.host.constant_id(self.context.int(1).const_int(fields.index))?);
                }
                self.emit(Code::LexicalBlock, fields, None, &rest)?
            }
            DebugKind::GlobalExpression => return self.optional(fields.declaration),
            DebugKind::Global => self.global(node, fields)?,
            DebugKind::Local => {
                let argument = (fields.index != 0).then(|| self.word(fields.index)).transpose()?;
                self.emit(Code::LocalVariable, fields, None, argument.as_slice())?
            }
            DebugKind::Location => {
                let outer = self.optional(fields.extra)?;
                self.emit(Code::InlinedAt, fields, None, outer.as_slice())?
            }
            DebugKind::Import => {
                let Some((entity, tag)) = self.optional(fields.declaration)?.zip(codes::IMPORTS.spirv(fields.tag))
                else {
                    return Ok(None);
                };
                // Drivers expect an operand that `OpenCL.DebugInfo.100` does not have.
                if set == DebugSet::OpenCl100 {
                    return Ok(None);
                }
                fields.tag = tag;
                self.emit(Code::ImportedEntity, fields, Some(entity), &[])?
            }
            _ => return Ok(None),
        }))
    }

    /// Non-semantic sets count lines from 1.
    fn block(&mut self, mut fields: DebugFields<'c>) -> Result<Id> {
        fields.line = fields.line.max(self.state.is_non_semantic().into());
        self.emit(Code::LexicalBlock, fields, None, &[])
    }

    pub(super) fn source(&mut self, file: Option<Metadata<'c>>) -> Result<Id> {
        self.node_or_none(self.file_or_default(file))
    }

    /// The string that holds a file's directory and name.
    pub(super) fn path(&mut self, file: Option<Metadata<'c>>) -> Id {
        if let Some(id) = self.state.paths.get(&file) {
            return *id;
        }
        let fields = fields_of(self.file_or_default(file));
        let (directory, name) = (bytes_of(fields.extra), bytes_of(fields.name));
        let id = match directory.is_empty() || name.starts_with(b"/") {
            true => self.text(name),
            false => self.text(&[directory.strip_suffix(b"/").unwrap_or(directory), b"/", name].concat()),
        };
        self.state.paths.insert(file, id);
        id
    }

    fn file(&mut self, node: Metadata<'c>, fields: &DebugFields<'c>) -> Result<Id> {
        let mut operands = vec![self.path(Some(node))];
        let mut text = readable(bytes_of(fields.details[1]));
        let checksum = fields.details[0].and(CHECKSUMS.get((fields.encoding as usize).wrapping_sub(1)));
        match (checksum, self.state.set) {
            (Some(_), DebugSet::Shader200) => {
                operands.extend([self.word(fields.encoding - 1)?, self.text(bytes_of(fields.details[0]))]);
            }
            (None, DebugSet::Shader200) if !text.is_empty() => operands.extend([self.none(); 2]),
            // In the other sets, the text must be the file's own.
            (Some((prefix, _)), DebugSet::Legacy) => {
                let separator = if text.is_empty() { "" } else { AFTER_CHECKSUM };
                text = format!("{prefix}{}{separator}{text}", readable(bytes_of(fields.details[0])));
            }
            // Drivers would read a part of it as a checksum, and refuse the module.
            (_, DebugSet::Legacy | DebugSet::OpenCl100) if text.contains(CHECKSUM_MARK) => text.clear(),
            _ => {}
        }
        let mut pieces = Vec::new();
        let mut rest = text.as_str();
        while !rest.is_empty() && (pieces.is_empty() || self.state.is_non_semantic()) {
            let (piece, after) = rest.split_at(rest.floor_char_boundary(LONGEST_STRING));
            pieces.push(self.host.string_id(piece.as_bytes()));
            rest = after;
        }
        operands.extend(pieces.first());
        let id = self.declare(Code::Source, &operands);
        for piece in pieces.iter().skip(1) {
            self.declare(Code::SourceContinued, &[*piece]);
        }
        Ok(id)
    }

    fn unit(&mut self, node: Metadata<'c>, fields: DebugFields<'c>) -> Result<Id> {
        // A module has one place for the identity of its split debug info.
        if self.state.is_non_semantic() && self.state.units.first() == Some(&node) {
            let identifier = [self.text(fields.offset.to_string().as_bytes()), self.word(1)?];
            self.declare(Code::BuildIdentifier, &identifier);
            let path = self.text(bytes_of(fields.linkage_name));
            self.declare(Code::StoragePath, &[path]);
        }
        let producer = (self.state.set == DebugSet::Shader200).then(|| self.text(bytes_of(fields.name)));
        let encoding = codes::spirv_language(fields.encoding, self.state.set);
        let fields = DebugFields { tag: FORMAT_VERSION, size: self.state.dwarf_version, encoding, ..fields };
        self.emit(Code::CompilationUnit, fields, None, producer.as_slice())
    }

    fn subprogram(&mut self, node: Metadata<'c>, mut fields: DebugFields<'c>) -> Result<Id> {
        let unknown = DebugFields { kind: DebugKind::Signature, ..Default::default() };
        fields.ty = fields.ty.or_else(|| Some(self.context.debug_node(&unknown)));
        if fields.properties & flag::DEFINITION == 0 {
            return self.emit(Code::FunctionDeclaration, fields, None, &[]);
        }
        let function = self.state.owners.get(&node).and_then(|owner| owner.as_function());
        let function_id = function.map(|function| self.host.function_id(function)).transpose()?;
        let mut rest = Vec::from_iter(self.optional(fields.declaration)?);
        if self.state.set == DebugSet::Shader200 && fields.extra.is_some() {
            rest = vec![self.none(), self.text(bytes_of(fields.extra))];
        }
        let id = self.emit(Code::Function, fields, function_id, &rest)?;
        self.state.queue.extend(members_of(fields.elements));
        let is_entry = fields.properties & flag::MAIN != 0 || function.is_some_and(|function| function.is_kernel());
        if is_entry && self.state.is_non_semantic() {
            let unit = fields_of(fields.unit);
            let [producer, arguments] = [unit.name, unit.extra].map(|text| self.text(bytes_of(text)));
            let unit = self.node_or_none(fields.unit)?;
            self.declare(Code::EntryPoint, &[id, unit, producer, arguments]);
        }
        Ok(id)
    }

    fn global(&mut self, node: Metadata<'c>, fields: DebugFields<'c>) -> Result<Id> {
        let expression = self.state.locations.get(&node).copied();
        let owner = self.state.owners.get(&node).copied();
        let place = match (expression.map_or(&[][..], Metadata::expression_words), owner) {
            // clang names the address space in this way, which the storage class does here.
            ([] | [CONSTU, _, SWAP, XDEREF], Some(owner)) => self.host.written(owner),
            ([CONSTU, value, STACK_VALUE], _) => Some(self.integer(*value)?),
            ([_, ..], _) if self.state.set == DebugSet::Shader200 => self.optional(expression)?,
            _ => None,
        };
        let member = self.optional(fields.declaration)?;
        self.emit(Code::GlobalVariable, fields, place, member.as_slice())
    }
}

fn changes_file(block: &DebugFields) -> bool {
    block.file != fields_of(block.scope).file
}
