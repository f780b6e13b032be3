//! Which objects a pointer may point into, for a target that must find them without the hardware's help.
//!
//! Pointers that meet, in a phi, a select, a call or an aggregate, are put in one *region*, along with their objects.
//! A pointer that was loaded or made from an integer is *wild*. It may point to global memory, and to any object whose
//! address has been stored or has become an integer. This is Steensgaard's analysis with one node for all memory.

use llvm::{AddressSpace, Function, Module, Opcode, Spir, Type, Value};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use crate::is_closed;

/// A mask below this keeps only bits that an object's alignment decides.
const ALIGNMENT_MASKS: u64 = 1 << 12;

/// A shift of at least this keeps only a tag.
const TAG_SHIFTS: u64 = 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region(usize);

const WILD: usize = 0;

pub struct Regions<'c> {
    /// A function stands for its result.
    nodes: FxHashMap<Value<'c>, usize>,
    sets: UnionFind<usize>,
    /// For each root, a bit for each address space.
    spaces: Vec<u32>,
}

/// The spaces that a generic pointer can come from.
const SPECIFIC: [AddressSpace; 4] = [Spir::PRIVATE, Spir::LOCAL, Spir::CONSTANT, Spir::GLOBAL];

impl<'c> Regions<'c> {
    /// `in_memory` has the spaces that a pointer may have when the host or an initialiser has stored it.
    pub fn of(module: &Module<'c>, in_memory: &[AddressSpace]) -> Self {
        let mut survey = Survey { count: WILD + 1, ..Survey::default() };
        survey.origins.extend(in_memory.iter().map(|space| (WILD, *space)));
        for function in module.definitions() {
            if !is_closed(function) {
                function.parameters().for_each(|parameter| survey.meet_wild(parameter));
                if survey.holds_pointer(function.signature().result()) {
                    let result = survey.node(*function);
                    survey.edges.push((result, WILD));
                }
            }
            function.instructions().for_each(|instruction| survey.visit(function, instruction));
        }
        let mut sets = UnionFind::new(survey.count);
        survey.edges.iter().for_each(|(a, b)| _ = sets.union(*a, *b));
        // An address that escapes is harmless if nothing is ever reached through a wild pointer.
        if survey.accessed.iter().any(|node| sets.equiv(*node, WILD)) {
            survey.escaped.iter().for_each(|node| _ = sets.union(*node, WILD));
        }
        let mut spaces = vec![0; survey.count];
        survey.origins.iter().for_each(|(node, space)| spaces[sets.find_mut(*node)] |= bit(*space));
        Self { nodes: survey.nodes, sets, spaces }
    }

    /// `None` for a pointer that nothing accesses and that meets no other.
    pub fn of_pointer(&self, pointer: Value<'c>) -> Option<Region> {
        self.nodes.get(&pointer).map(|node| Region(self.sets.find(*node)))
    }

    pub fn wild(&self) -> Region {
        Region(self.sets.find(WILD))
    }

    /// Where a generic pointer may point. Global memory is last.
    pub fn spaces(&self, pointer: Value<'c>) -> Vec<AddressSpace> {
        let bits = self.of_pointer(pointer).map_or(0, |region| self.spaces[region.0]);
        SPECIFIC.into_iter().filter(|space| bits & bit(*space) != 0).collect()
    }
}

/// The parts of global memory count as that.
fn bit(space: AddressSpace) -> u32 {
    1 << SPECIFIC.iter().position(|known| *known == space).unwrap_or(SPECIFIC.len() - 1)
}

/// Whether a pointer of this type needs no analysis, since every target can follow it.
fn is_device_pointer(ty: Type<'_>) -> bool {
    ty.address_space().is_some_and(|space| !matches!(space, Spir::PRIVATE | Spir::LOCAL | Spir::GENERIC))
}

#[derive(Default)]
struct Survey<'c> {
    nodes: FxHashMap<Value<'c>, usize>,
    count: usize,
    edges: Vec<(usize, usize)>,
    origins: Vec<(usize, AddressSpace)>,
    escaped: Vec<usize>,
    accessed: Vec<usize>,
    aggregates: FxHashMap<Type<'c>, bool>,
}

impl<'c> Survey<'c> {
    fn holds_pointer(&mut self, ty: Type<'c>) -> bool {
        if !ty.is_aggregate() {
            return ty.scalar().is_pointer() && !is_device_pointer(ty.scalar());
        }
        if let Some(known) = self.aggregates.get(&ty) {
            return *known;
        }
        let answer = ty.fields().chain(ty.element()).any(|member| self.holds_pointer(member));
        self.aggregates.insert(ty, answer);
        answer
    }

    fn node(&mut self, value: Value<'c>) -> usize {
        *self.nodes.entry(value).or_insert_with(|| {
            self.count += 1;
            self.count - 1
        })
    }

    /// That of an operand, unless it holds no pointer or only null.
    fn tracked(&mut self, value: Value<'c>) -> Option<usize> {
        let is_nothing =
            value.is_constant() && value.as_global().is_none() && (value.is_undefined() || value.is_zero());
        if is_nothing || value.as_function().is_some() || !self.holds_pointer(value.ty()) {
            return None;
        }
        let node = self.node(value);
        self.edges.extend((value.is_constant() && value.as_global().is_none()).then_some((node, WILD)));
        Some(node)
    }

    fn meet(&mut self, a: Value<'c>, b: Value<'c>) {
        if let (Some(a), Some(b)) = (self.tracked(a), self.tracked(b)) {
            self.edges.push((a, b));
        }
    }

    fn meet_wild(&mut self, value: Value<'c>) {
        if let Some(node) = self.tracked(value) {
            self.edges.push((node, WILD));
        }
    }

    fn meet_result(&mut self, function: Function<'c>, value: Value<'c>) {
        if let Some(node) = self.tracked(value) {
            let result = self.node(*function);
            self.edges.push((node, result));
        }
    }

    fn escape(&mut self, value: Value<'c>) {
        let node = self.tracked(value);
        self.escaped.extend(node);
    }

    fn access(&mut self, address: Value<'c>) {
        let node = self.tracked(address);
        self.accessed.extend(node);
    }

    fn visit(&mut self, function: Function<'c>, instruction: Value<'c>) {
        use Opcode::*;
        let operand = |index| instruction.operand(index);
        match instruction.opcode() {
            Some(Load | Store | AtomicRmw | CmpXchg) => {
                for (index, value) in instruction.operands().enumerate() {
                    if instruction.address_index() == Some(index) { self.access(value) } else { self.escape(value) }
                }
                self.meet_wild(instruction);
            }
            Some(AddrSpaceCast) => {
                let from = operand(0).ty().scalar().address_space().filter(|space| *space != Spir::GENERIC);
                let node = self.tracked(instruction);
                self.origins.extend(node.zip(from));
                self.meet(instruction, operand(0));
                // It may come back as generic, from a pointer that is not followed.
                if node.is_none() {
                    self.escape(operand(0));
                }
            }
            Some(IntToPtr) if operand(0).is(Freeze) && operand(0).operand(0).is_zero() => {}
            Some(IntToPtr) => self.meet_wild(instruction),
            Some(PtrToInt) => instruction.users().for_each(|user| self.expose(operand(0), user)),
            Some(GetElementPtr) if operand(0).is_zero() => self.meet_wild(instruction),
            Some(GetElementPtr | BitCast | Freeze | Select | Phi) => self.derive(instruction),
            Some(ExtractValue | InsertValue | ExtractElement | InsertElement | ShuffleVector) => {
                self.derive(instruction)
            }
            Some(Ret) => instruction.operands().for_each(|result| self.meet_result(function, result)),
            Some(Call) => self.call(instruction),
            _ => {}
        }
    }

    fn derive(&mut self, instruction: Value<'c>) {
        if self.holds_pointer(instruction.ty()) {
            instruction.operands().for_each(|operand| self.meet(instruction, operand));
        }
    }

    /// `user` has a pointer's address as an integer.
    fn expose(&mut self, pointer: Value<'c>, user: Value<'c>) {
        match user.opcode() {
            Some(Opcode::ICmp) => {}
            Some(Opcode::And) if user.operand(1).as_u64().is_some_and(|mask| mask < ALIGNMENT_MASKS) => {}
            Some(Opcode::LShr) if user.operand(1).as_u64().is_some_and(|shift| shift >= TAG_SHIFTS) => {}
            // The distance leads from either object to the other, so they escape together or not at all.
            Some(Opcode::Sub)
                if user.operands().all(|side| {
                    side.is(Opcode::PtrToInt) && !is_device_pointer(side.operand(0).ty()) && !side.operand(0).is_zero()
                }) =>
            {
                self.meet(user.operand(0).operand(0), user.operand(1).operand(0));
            }
            _ => self.escape(pointer),
        }
    }

    fn call(&mut self, call: Value<'c>) {
        let callee = call.called_function();
        if let Some(callee) = callee.filter(|callee| !callee.is_declaration()) {
            call.arguments().zip(callee.parameters()).for_each(|(argument, parameter)| self.meet(argument, parameter));
            return self.meet_result(callee, call);
        }
        let is_known = callee.is_some_and(|callee| callee.intrinsic_name().is_some() || crate::is_builtin(callee));
        for argument in call.arguments() {
            self.access(argument);
            if is_known { self.meet(call, argument) } else { self.meet_wild(argument) }
        }
        if !is_known {
            self.meet_wild(call);
        }
    }
}
