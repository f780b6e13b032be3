//! Instructions of the debug sets as LLVM's debug info.
//!
//! Nothing here fails. An operand that is missing, of the wrong kind or part of a cycle is left out, and so is a node
//! that cannot do without it. Composites, subprograms and units are built first and linked last, which lets types refer
//! to themselves.

mod body;
mod scopes;
mod types;

use common::DebugSet;
use llvm::{Context, DebugFields, DebugKind, Metadata, Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use crate::{
    DEEPEST, Id, codes,
    layout::{self, Code, Slot},
};

/// LLVM's verifier follows a chain of scopes, inlining sites or derived types anew from each use of it.
const LONGEST_CHAIN: usize = 1000;

/// The LLVM value of a constant, a variable, a function or a result so far.
pub type Values<'v, 'c> = &'v dyn Fn(Id) -> Option<Value<'c>>;

#[derive(Clone, Copy)]
struct Inst<'m> {
    code: Code,
    set: DebugSet,
    operands: &'m [u32],
}

/// An instruction's operands, as far as its layout goes.
#[derive(Default)]
struct Decoded<'m, 'c> {
    fields: DebugFields<'c>,
    parent: Option<Id>,
    special: Option<Id>,
    rest: &'m [u32],
}

/// A distinct node whose links may still change.
struct Shell<'c> {
    node: Metadata<'c>,
    fields: DebugFields<'c>,
    /// A composite's or a subprogram's elements in the first; a unit's four lists.
    lists: [Vec<Metadata<'c>>; 4],
}

/// What has been read of a module's debug info.
pub struct Reader<'m, 'c> {
    context: &'c Context,
    pointer_width: u64,
    sets: FxHashMap<Id, DebugSet>,
    strings: FxHashMap<Id, &'m [u32]>,
    texts: FxHashMap<Id, Option<Metadata<'c>>>,
    /// By source: the strings that continue its text.
    continuations: FxHashMap<Id, Vec<Id>>,
    producer: Option<Vec<u8>>,
    instructions: FxHashMap<Id, Inst<'m>>,
    order: Vec<Id>,
    /// The last instruction of each kind that describes the whole module.
    split_unit: [Option<Id>; 2],
    /// The `DebugEntryPoint` of a function or a unit.
    entry_points: FxHashMap<Id, &'m [u32]>,
    /// By `OpFunction`: its `DebugFunction`.
    definitions: FxHashMap<Id, Id>,
    /// By member: the composite that lists it.
    owners: FxHashMap<Id, Id>,
    /// By declaration of a composite: its definition.
    completions: FxHashMap<Id, Id>,
    /// `None` for what is being read, or could not be.
    nodes: FxHashMap<Id, Option<Metadata<'c>>>,
    used: FxHashSet<Metadata<'c>>,
    depth: usize,
    /// By node: the length of the longest chain of links from it.
    chains: FxHashMap<Id, usize>,
    /// The longest among the operands of the node that is being read.
    chain: usize,
    shells: Vec<Shell<'c>>,
    shell_index: FxHashMap<Metadata<'c>, usize>,
    units: Vec<Metadata<'c>>,
    /// By local scope or inlining site: the subprogram that it lies in.
    subprograms: FxHashMap<Metadata<'c>, Metadata<'c>>,
    attached: FxHashSet<Metadata<'c>>,
    dwarf_version: u64,
    position: body::Position<'c>,
}

impl<'m, 'c> Reader<'m, 'c> {
    /// Whether an `OpExtInstImport` of this name brings debug info.
    pub fn knows_set(name: &[u8]) -> bool {
        layout::SET_NAMES.0.iter().any(|row| row.1 == name)
    }

    /// Reads all that stands outside functions. `values` must know the constants and variables.
    pub fn new(input: &'m spv::Module, module: &Module<'c>, values: Values<'_, 'c>) -> Self {
        let mut this = Self {
            context: module.context(),
            pointer_width: module.layout().pointer_width(llvm::AddressSpace::DEFAULT).into(),
            sets: Default::default(),
            strings: Default::default(),
            texts: Default::default(),
            continuations: Default::default(),
            producer: None,
            instructions: Default::default(),
            order: Vec::new(),
            split_unit: [None; 2],
            entry_points: Default::default(),
            definitions: Default::default(),
            owners: Default::default(),
            completions: Default::default(),
            nodes: Default::default(),
            used: Default::default(),
            depth: 0,
            chains: Default::default(),
            chain: 0,
            shells: Vec::new(),
            shell_index: Default::default(),
            units: Vec::new(),
            subprograms: Default::default(),
            attached: Default::default(),
            dwarf_version: 0,
            position: Default::default(),
        };
        input.instructions().for_each(|raw| this.index(raw));
        this.match_declarations(values);
        let order = std::mem::take(&mut this.order);
        let of = |this: &Self, code| -> Vec<_> { order.iter().copied().filter(|id| this.is(*id, code)).collect() };
        for id in of(&this, Code::CompilationUnit) {
            this.node(id, values);
        }
        if !this.units.is_empty() {
            order.iter().for_each(|id| _ = this.node(*id, values));
            order.iter().for_each(|id| _ = this.link(*id, values));
            order.iter().for_each(|id| _ = this.list(*id, values));
        }
        this
    }

    fn index(&mut self, raw: spv::Instruction<'m>) {
        let text = |words| spv::read_string(words).map(|(text, _)| text).unwrap_or_default();
        match (raw.op(), raw.operands) {
            (Some(Op::String), [id, words @ ..]) => _ = self.strings.insert(*id, words),
            (Some(Op::ExtInstImport), [id, words @ ..]) => {
                let name = text(words);
                self.sets.extend(layout::SET_NAMES.0.iter().filter(|row| row.1 == name).map(|row| (*id, row.0)));
            }
            (Some(Op::ModuleProcessed), words) => {
                self.producer =
                    text(words).strip_prefix(b"Debug info producer: ").map(Vec::from).or(self.producer.take());
            }
            _ => {}
        }
        let Some((id, inst)) = self.debug_instruction(raw) else { return };
        match (inst.code, inst.operands) {
            (Code::Scope | Code::NoScope | Code::Line | Code::NoLine | Code::Declare | Code::Value, _) => {}
            (Code::FunctionDefinition, &[node, function, ..]) => _ = self.definitions.insert(function, node),
            (Code::SourceContinued, &[text, ..]) => {
                self.order.last().into_iter().for_each(|id| self.continuations.entry(*id).or_default().push(text));
            }
            (Code::BuildIdentifier, &[text, ..]) => self.split_unit[0] = Some(text),
            (Code::StoragePath, &[text, ..]) => self.split_unit[1] = Some(text),
            (Code::EntryPoint, &[function, unit, ..]) => {
                self.entry_points.extend([(function, inst.operands), (unit, inst.operands)]);
            }
            _ if self.instructions.contains_key(&id) => {}
            (code, operands) => {
                let rest = operands.get(layout::slots(code, inst.set).len()..).unwrap_or_default();
                if code == Code::TypeComposite {
                    self.owners.extend(rest.iter().map(|member| (*member, id)));
                }
                if code == Code::Function {
                    self.definitions.extend(inst.operand(|slot| matches!(slot, Slot::Special)).map(|body| (body, id)));
                }
                self.instructions.insert(id, inst);
                self.order.push(id);
            }
        }
    }

    fn debug_instruction(&self, raw: spv::Instruction<'m>) -> Option<(Id, Inst<'m>)> {
        let (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, [_, id, set, code, operands @ ..]) =
            (raw.op()?, raw.operands)
        else {
            return None;
        };
        let mut code = Code::from_u32(*code)?;
        // llvm-spirv swaps the numbers of these two, so the operands decide.
        if matches!(code, Code::TemplateTemplateParameter | Code::TemplateParameterPack) {
            let names_template = self.strings.contains_key(operands.get(1)?);
            code = if names_template { Code::TemplateTemplateParameter } else { Code::TemplateParameterPack };
        }
        Some((*id, Inst { code, set: *self.sets.get(set)?, operands }))
    }

    /// Completes the nodes, and lists the units in the module.
    pub fn finish(self, module: &Module<'c>) {
        let context = self.context;
        for Shell { node, mut fields, lists } in self.shells {
            let lists = lists.map(|list| (!list.is_empty()).then(|| context.md_node(&list)));
            match fields.kind {
                DebugKind::Unit => fields.details = lists,
                _ => fields.elements = lists[0].or(fields.elements),
            }
            context.relink_debug_node(node, &fields);
        }
        if self.units.is_empty() {
            return;
        }
        module.add_named_metadata("llvm.dbg.cu", &self.units);
        // The first number says how a linker merges the flag: 7 takes the greater, and 2 warns.
        for (merge, name, value) in [(7, "Dwarf Version", self.dwarf_version as u32), (2, "Debug Info Version", 3)] {
            let flag = context.md_node(&[context.md_i32(merge), context.md_string(name), context.md_i32(value)]);
            module.add_named_metadata("llvm.module.flags", Some(flag).filter(|_| value != 0).as_slice());
        }
    }

    fn is(&self, id: Id, code: Code) -> bool {
        self.instructions.get(&id).is_some_and(|inst| inst.code == code)
    }

    fn node(&mut self, id: Id, values: Values<'_, 'c>) -> Option<Metadata<'c>> {
        let id = self.completions.get(&id).copied().unwrap_or(id);
        if let Some(node) = self.nodes.get(&id) {
            self.chain = self.chain.max(self.chains.get(&id).copied().unwrap_or(0));
            return *node;
        }
        let inst = self.instructions.get(&id).copied().filter(|_| self.depth < DEEPEST)?;
        self.nodes.insert(id, None);
        self.depth += 1;
        let outer = std::mem::take(&mut self.chain);
        let node = self.entity(id, inst, values).filter(|_| self.chain < LONGEST_CHAIN);
        let chain = if node.is_some() { self.chain + 1 } else { 0 };
        (self.depth, self.chain) = (self.depth - 1, outer.max(chain));
        self.chains.insert(id, chain);
        self.nodes.insert(id, node);
        node
    }

    fn node_of(&mut self, id: Id, kinds: &[DebugKind], values: Values<'_, 'c>) -> Option<Metadata<'c>> {
        self.node(id, values).filter(|node| kinds.contains(&node.debug_fields().kind))
    }

    fn bytes(&self, id: Id) -> Vec<u8> {
        self.strings.get(&id).and_then(|words| spv::read_string(words).ok()).map(|(text, _)| text).unwrap_or_default()
    }

    fn text(&mut self, id: Id) -> Option<Metadata<'c>> {
        if !self.texts.contains_key(&id) {
            self.texts.insert(id, self.string(&self.bytes(id)));
        }
        self.texts[&id]
    }

    /// LLVM has no empty names.
    fn string(&self, text: &[u8]) -> Option<Metadata<'c>> {
        (!text.is_empty()).then(|| self.context.md_string(text))
    }

    /// Reads all but the parent. With `is_shallow`, links that may lead back to the instruction are left for later.
    fn decode(&mut self, inst: Inst<'m>, is_shallow: bool, values: Values<'_, 'c>) -> Option<Decoded<'m, 'c>> {
        let slots = layout::slots(inst.code, inst.layout_set());
        let (operands, rest) = inst.operands.split_at_checked(slots.len())?;
        let mut decoded = Decoded { rest, ..Default::default() };
        let fields = &mut decoded.fields;
        for (slot, &operand) in slots.iter().zip(operands) {
            match *slot {
                Slot::Text(link) => *link.of(fields) = self.text(operand),
                Slot::Word(number) => *number.of(fields) = inst.word(operand, values),
                Slot::Constant(number) => *number.of(fields) = integer(operand, values).unwrap_or_default(),
                Slot::Flags => codes::set_llvm_flags(fields, inst.word(operand, values)),
                Slot::Source => fields.file = self.file(operand, values),
                Slot::Parent => decoded.parent = Some(operand),
                Slot::Type(link) => *link.of(fields) = self.type_node(operand, values),
                Slot::Computed(_) if is_shallow => {}
                Slot::Computed(link) => *link.of(fields) = self.computed(operand, values),
                Slot::Special => decoded.special = Some(operand),
            }
        }
        // LLVM has 16 bits for a column, and no line without a file.
        fields.column = if fields.column > 0xffff { 0 } else { fields.column };
        if fields.file.is_none() && inst.code != Code::InlinedAt {
            (fields.line, fields.column) = (0, 0);
        }
        Some(decoded)
    }

    fn computed(&mut self, id: Id, values: Values<'_, 'c>) -> Option<Metadata<'c>> {
        let constant = integer(id, values).map(|value| self.signed(value));
        constant.or_else(|| self.node_of(id, &[DebugKind::Local, DebugKind::Global, DebugKind::Expression], values))
    }

    fn signed(&self, value: u64) -> Metadata<'c> {
        self.context.int(64).const_int(value).to_metadata()
    }

    fn make(&self, kind: DebugKind, fields: DebugFields<'c>) -> Metadata<'c> {
        self.context.debug_node(&DebugFields { kind, ..fields })
    }

    fn shell(&mut self, kind: DebugKind, fields: DebugFields<'c>) -> Metadata<'c> {
        let node = self.make(kind, fields);
        self.shell_index.insert(node, self.shells.len());
        self.shells.push(Shell { node, fields: DebugFields { kind, ..fields }, lists: Default::default() });
        node
    }

    fn shell_of(&mut self, node: Metadata<'c>) -> Option<&mut Shell<'c>> {
        self.shells.get_mut(*self.shell_index.get(&node)?)
    }
}

impl Inst<'_> {
    /// The set whose layout the operands follow. Producers differ over an import's.
    fn layout_set(&self) -> DebugSet {
        match (self.code, self.operands.len()) {
            (Code::ImportedEntity, 7) => DebugSet::Shader100,
            (Code::ImportedEntity, _) => DebugSet::Legacy,
            _ => self.set,
        }
    }

    fn operand(&self, is_wanted: fn(&Slot) -> bool) -> Option<Id> {
        self.operands.get(layout::slots(self.code, self.layout_set()).iter().position(is_wanted)?).copied()
    }

    fn word(&self, operand: u32, values: Values) -> u64 {
        match layout::is_non_semantic(self.set) {
            true => integer(operand, values).unwrap_or_default() & u64::from(u32::MAX),
            false => operand.into(),
        }
    }
}

fn integer(id: Id, values: Values) -> Option<u64> {
    values(id).filter(|value| value.ty().is_int())?.as_u64()
}
