//! LLVM's debug info as instructions of a debug set. A node is declared when it is first needed.

mod body;
mod expressions;
mod scopes;
mod types;

use std::collections::VecDeque;

use common::{DebugSet, Options, Result};
use llvm::{DebugFields, DebugKind, Function, Metadata, Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, Op};

use crate::{
    DEEPEST, Id, bytes_of, codes, fields_of,
    layout::{self, Code, Slot},
    members_of,
};

/// The most operands that follow an extended instruction's number.
const MOST_OPERANDS: usize = 0xffff - 5;

/// The most bytes in an `OpString`.
const LONGEST_STRING: usize = (0xffff - 3) * 4;

/// What debug info needs of the SPIR-V writer.
pub trait Host<'c> {
    fn fresh_id(&mut self) -> Id;
    fn import_set(&mut self, name: &[u8]) -> Id;
    fn string_id(&mut self, text: &[u8]) -> Id;
    fn void_type(&mut self) -> Result<Id>;
    /// Declares a constant of type `i1`, `i32`, `i64` or `float`.
    fn constant_id(&mut self, constant: Value<'c>) -> Result<Id>;
    fn function_id(&mut self, function: Function<'c>) -> Result<Id>;
    /// The id of a global variable, or of a value that the current function has computed on every path so far.
    fn written(&mut self, value: Value<'c>) -> Option<Id>;
    /// Whether an id from [`Self::written`] is that of an `OpVariable` or a parameter of the current function.
    fn is_storage(&self, value: Value<'c>) -> bool;
    /// Declares a capability, and says whether it is allowed.
    fn allows(&mut self, capability: Capability) -> bool;
    /// Adds an instruction after the module's types, constants and variables.
    fn declare(&mut self, op: Op, operands: &[u32]);
    /// Adds an instruction to the current function.
    fn append(&mut self, op: Op, operands: &[u32]);
}

/// What has been written of a module's debug info.
pub struct Writer<'c> {
    set: DebugSet,
    has_extra_operations: bool,
    set_id: Id,
    void: Id,
    units: Vec<Metadata<'c>>,
    /// The unit of nodes that name none.
    unit: Metadata<'c>,
    dwarf_version: u64,
    /// `None` for a node that the set cannot express.
    ids: FxHashMap<Metadata<'c>, Option<Id>>,
    /// The nodes whose operands are being declared.
    open: FxHashSet<Metadata<'c>>,
    depth: usize,
    /// Nodes that nothing waits for.
    queue: VecDeque<Metadata<'c>>,
    /// The members that a composite has named ahead, each with its id and the composite.
    promised: FxHashMap<Metadata<'c>, (Id, Metadata<'c>)>,
    /// Instructions that mean the same wherever their operands are the same.
    shared: FxHashMap<(u32, Vec<u32>), Id>,
    /// The function or variable that a node describes.
    owners: FxHashMap<Metadata<'c>, Value<'c>>,
    /// The expression of each global variable.
    locations: FxHashMap<Metadata<'c>, Metadata<'c>>,
    paths: FxHashMap<Option<Metadata<'c>>, Id>,
    position: body::Position<'c>,
}

/// A [`Writer`] at work.
struct Emitter<'a, 'c> {
    state: &'a mut Writer<'c>,
    host: &'a mut dyn Host<'c>,
    context: &'c llvm::Context,
}

impl<'c> Writer<'c> {
    /// `None` for a module without debug info. The module's variables must have been written.
    pub fn new(module: &Module<'c>, options: &Options, host: &mut dyn Host<'c>) -> Result<Option<Self>> {
        let units = module.named_metadata("llvm.dbg.cu");
        let (Some(&unit), Some(name)) = (units.first(), layout::SET_NAMES.spirv(options.debug_set)) else {
            return Ok(None);
        };
        let mut flags = module.named_metadata("llvm.module.flags").into_iter();
        let dwarf_version = flags.find(|flag| bytes_of(flag.operand(1)) == b"Dwarf Version");
        let mut this = Self {
            set: options.debug_set,
            has_extra_operations: options.extra_debug_operations || options.debug_set == DebugSet::Shader200,
            set_id: host.import_set(name),
            void: host.void_type()?,
            units,
            unit,
            dwarf_version: dwarf_version.and_then(|flag| flag.operand(2)?.as_u32()).unwrap_or_default().into(),
            ids: Default::default(),
            open: Default::default(),
            depth: 0,
            queue: Default::default(),
            promised: Default::default(),
            shared: Default::default(),
            owners: Default::default(),
            locations: Default::default(),
            paths: Default::default(),
            position: Default::default(),
        };
        for function in module.definitions() {
            this.owners.extend(function.debug_attachments().map(|node| (node, *function)));
        }
        for function in module.definitions().filter(|function| function.debug_attachments().next().is_none()) {
            if let Some(subprogram) = body::implied_subprogram(function) {
                this.owners.entry(subprogram).or_insert(*function);
            }
        }
        let listed = this.units.iter().flat_map(|unit| members_of(unit.debug_fields().details[2]));
        let attached = module.globals().flat_map(|global| global.debug_attachments().map(move |node| (node, global)));
        let attached: Vec<_> = attached.map(|(node, global)| (node, Some(*global))).collect();
        for (node, global) in listed.map(|node| (node, None)).chain(attached.iter().copied()) {
            let fields = node.debug_fields();
            this.locations.extend(fields.declaration.zip(fields.extra));
            this.owners.extend(fields.declaration.zip(global));
        }
        let mut emitter = this.with(host, module.context());
        for unit in emitter.state.units.clone() {
            emitter.state.unit = unit;
            emitter.node(unit)?;
            emitter.state.queue.extend(unit.debug_fields().details.into_iter().flat_map(members_of));
            emitter.drain()?;
        }
        emitter.state.queue.extend(attached.iter().map(|(node, _)| *node));
        emitter.drain()?;
        Ok(Some(this))
    }

    /// Whether the module needs SPIR-V 1.6 or `SPV_KHR_non_semantic_info`.
    pub fn is_non_semantic(&self) -> bool {
        layout::is_non_semantic(self.set)
    }

    fn with<'a>(&'a mut self, host: &'a mut dyn Host<'c>, context: &'c llvm::Context) -> Emitter<'a, 'c> {
        Emitter { state: self, host, context }
    }
}

impl<'c> Emitter<'_, 'c> {
    /// Whether SPIRV-Tools judges the set's operands.
    fn is_strict(&self) -> bool {
        self.state.set != DebugSet::Legacy
    }

    fn drain(&mut self) -> Result<()> {
        while let Some(node) = self.state.queue.pop_front() {
            self.node(node)?;
        }
        Ok(())
    }

    /// The id of a node, or `None` if the set has no form for it or it depends on itself.
    fn node(&mut self, node: Metadata<'c>) -> Result<Option<Id>> {
        if let Some(id) = self.state.ids.get(&node) {
            return Ok(*id);
        }
        let fields = node.debug_fields();
        if self.state.depth >= DEEPEST {
            return Ok(None);
        }
        self.state.depth += 1;
        let id = self.new_node(node, fields);
        self.state.depth -= 1;
        id
    }

    fn new_node(&mut self, node: Metadata<'c>, mut fields: DebugFields<'c>) -> Result<Option<Id>> {
        if let Some((_, composite)) = self.state.promised.get(&node) {
            fields.scope = Some(*composite);
        }
        let is_record = types::is_record(&fields);
        if is_record
            && self.state.is_non_semantic()
            && (self.state.open.contains(&node) || self.state.depth > DEEPEST / 2)
        {
            return self.declaration_of(node, fields).map(Some);
        }
        // A cycle through these also passes a composite, which ends it.
        let may_reenter = matches!(fields.kind, DebugKind::Derived | DebugKind::Signature);
        if !may_reenter {
            if self.state.open.contains(&node) {
                return Ok(None);
            }
            // Declaring the scope may declare this node too.
            if let Some(scope) = fields.scope {
                self.node(scope)?;
            }
            if let Some(id) = self.state.ids.get(&node) {
                return Ok(*id);
            }
            self.state.open.insert(node);
        }
        let id = match fields.kind {
            DebugKind::Expression => self.expression(node.expression_words())?,
            DebugKind::Basic | DebugKind::String | DebugKind::Derived | DebugKind::Composite | DebugKind::Signature => {
                self.ty(node, fields)?
            }
            DebugKind::Subrange => Some(self.subrange(fields)?),
            DebugKind::TypeParameter | DebugKind::ValueParameter => Some(self.template_parameter(fields)?),
            _ => self.entity(node, fields)?,
        };
        self.state.open.remove(&node);
        self.state.ids.insert(node, id);
        if let Some(target) =
            id.filter(|_| is_record || (fields.kind == DebugKind::Subprogram && self.is_scope(&fields)))
        {
            self.template(target, &fields)?;
        }
        Ok(id)
    }

    fn optional(&mut self, node: Option<Metadata<'c>>) -> Result<Option<Id>> {
        node.map_or(Ok(None), |node| self.node(node))
    }

    fn node_or_none(&mut self, node: Option<Metadata<'c>>) -> Result<Id> {
        Ok(self.optional(node)?.unwrap_or_else(|| self.none()))
    }

    fn none(&mut self) -> Id {
        self.shared(Code::InfoNone, Vec::new())
    }

    /// The operands that the layout lists. `special` is for [`Slot::Special`].
    fn operands(&mut self, code: Code, mut fields: DebugFields<'c>, special: Option<Id>) -> Result<Vec<u32>> {
        let slots = layout::slots(code, self.state.set);
        let operand = |slot: &Slot| match *slot {
            Slot::Text(link) => Ok(self.text(bytes_of(*link.of(&mut fields)))),
            Slot::Word(number) => self.word(*number.of(&mut fields)),
            Slot::Constant(number) => self.integer(*number.of(&mut fields)),
            Slot::Flags => self.word(codes::spirv_flags(&fields)),
            Slot::Source => self.source(fields.file),
            Slot::Parent => self.parent(&fields),
            Slot::Type(link) => self.type_id(*link.of(&mut fields)),
            Slot::Computed(link) => self.computed(*link.of(&mut fields)),
            Slot::Special => Ok(special.unwrap_or_else(|| self.none())),
        };

        slots.iter().map(operand).collect()
    }

    /// Declares an instruction: the operands of its layout, then `rest`.
    fn emit(&mut self, code: Code, fields: DebugFields<'c>, special: Option<Id>, rest: &[u32]) -> Result<Id> {
        let mut operands = self.operands(code, fields, special)?;
        operands.extend(rest);
        Ok(self.declare(code, &operands))
    }

    fn declare(&mut self, code: Code, operands: &[u32]) -> Id {
        let id = self.host.fresh_id();
        self.declare_as(id, code, operands);
        id
    }

    /// A list that is too long loses its end.
    fn declare_as(&mut self, id: Id, code: Code, operands: &[u32]) {
        let operands = &operands[..operands.len().min(MOST_OPERANDS)];
        self.host.declare(Op::ExtInst, &[&[self.state.void, id, self.state.set_id, code as u32], operands].concat());
    }

    fn shared(&mut self, code: Code, operands: Vec<u32>) -> Id {
        let key = (code as u32, operands);
        if let Some(id) = self.state.shared.get(&key) {
            return *id;
        }
        let id = self.declare(code, &key.1);
        self.state.shared.insert(key, id);
        id
    }

    fn text(&mut self, bytes: &[u8]) -> Id {
        let text = readable(bytes);
        self.host.string_id(&text.as_bytes()[..text.floor_char_boundary(LONGEST_STRING)])
    }

    fn word(&mut self, value: u64) -> Result<u32> {
        if self.state.is_non_semantic() { self.integer(value & u64::from(u32::MAX)) } else { Ok(value as u32) }
    }

    fn integer(&mut self, value: u64) -> Result<Id> {
        let width = if u32::try_from(value).is_ok() { 32 } else { 64 };
        self.host.constant_id(self.context.int(width).const_int(value))
    }

    /// A number, as a constant of a type that needs no capability that the code does not.
    fn number(&mut self, value: Value<'c>) -> Result<Option<Id>> {
        match (value.kind(), value.words().as_deref()) {
            (llvm::ValueKind::Null, _) => self.integer(0).map(Some),
            (llvm::ValueKind::Float, _) if value.ty().width() == Some(32) => self.host.constant_id(value).map(Some),
            (_, Some(&[bits])) => self.integer(bits).map(Some),
            _ => Ok(None),
        }
    }

    /// A bound of an array, or the like.
    fn computed(&mut self, node: Option<Metadata<'c>>) -> Result<Id> {
        let id = match node.and_then(Metadata::value) {
            Some(value) => self.number(value)?,
            None => self.optional(node)?,
        };
        Ok(id.unwrap_or_else(|| self.none()))
    }

    /// The nearest enclosing scope that the set can name.
    fn parent(&mut self, fields: &DebugFields<'c>) -> Result<Id> {
        let scopes = std::iter::successors(fields.scope, |scope| scope.debug_fields().scope);
        for scope in scopes.take(DEEPEST) {
            if !self.is_scope(&scope.debug_fields()) {
                self.state.queue.push_back(scope);
            } else if let Some(id) = self.node(scope)? {
                return Ok(id);
            }
        }
        self.node_or_none(fields.unit.or(Some(self.state.unit)))
    }

    fn file_or_default(&self, file: Option<Metadata<'c>>) -> Option<Metadata<'c>> {
        file.or_else(|| fields_of(Some(self.state.unit)).file)
    }
}

/// What a SPIR-V string can hold: UTF-8 without NUL.
fn readable(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace('\0', "\u{fffd}")
}
