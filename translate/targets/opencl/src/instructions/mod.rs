//! Function bodies.

mod arithmetic;
mod atomics;
mod calls;
mod casts;
mod composites;
mod control;
mod loops;
mod memory;

use common::Result;
use llvm::{Block, Dominators, Function, Opcode, Value};
pub use memory::is_variable;
use rustc_hash::FxHashMap;
use spirv::Op;

use crate::{
    output::Id,
    writer::{Operand, Writer, not_legal},
};

/// What is known of the function being written.
#[derive(Default)]
pub struct Body<'c> {
    pub values: FxHashMap<Value<'c>, Operand>,
    /// Whether there is a multiplication or an addition that must not be fused with another.
    pub forbids_contraction: bool,
    /// The members of `{value, flag}` results, which SPIR-V computes apart.
    pairs: FxHashMap<Value<'c>, [Operand; 2]>,
    labels: FxHashMap<Block<'c>, Id>,
    phis: control::Phis<'c>,
    loops: FxHashMap<Block<'c>, loops::Merge<'c>>,
    /// The block being written.
    block: Option<Block<'c>>,
    /// Made on demand, since only debug records can name a value that does not dominate them.
    dominators: Option<Dominators<'c>>,
}

impl<'c> Body<'c> {
    /// A value that has been computed on every path to the next instruction.
    pub fn available(&mut self, value: Value<'c>) -> Option<Operand> {
        let (operand, block) = (*self.values.get(&value)?, self.block?);
        if !value.is_instruction() || value.block() == block {
            return Some(operand);
        }
        let dominators = self.dominators.get_or_insert_with(|| Dominators::of(block.function()));
        dominators.dominates(value.block(), block).then_some(operand)
    }

    /// The largest map keeps its room, but not so much that clearing it would cost later functions a huge one's size.
    pub fn reset(&mut self) {
        let mut values = std::mem::take(&mut self.values);
        values.clear();
        values.shrink_to(512);
        *self = Self { values, ..Self::default() };
    }
}

impl<'c> Writer<'_, 'c> {
    pub fn blocks(&mut self, function: Function<'c>) -> Result<()> {
        for block in function.blocks() {
            let label = self.fresh();
            self.body.labels.insert(block, label);
            self.name(label, block.as_value().name_bytes());
        }
        self.plan_phis(function);
        self.plan_loops(function);
        for block in function.blocks() {
            self.out.code.push(Op::Label, &[self.body.labels[&block]]);
            self.body.block = Some(block);
            self.debug.iter_mut().for_each(|debug| debug.begin_block());
            // Variables open the first block.
            let is_entry = function.entry() == Some(block);
            let is_variable = |instruction: &Value<'c>| is_entry && memory::is_variable(*instruction);
            for instruction in block.instructions().take_while(|_| is_entry).filter(is_variable) {
                self.instruction(instruction).map_err(|error| error.at(instruction))?;
            }
            for instruction in block.instructions() {
                let is_hoisted = is_variable(&instruction);
                self.with_debug(|debug, host| debug.instruction(host, instruction, is_hoisted))?;
                if !is_hoisted {
                    self.annotated_instruction(instruction).map_err(|error| error.at(instruction))?;
                }
            }
        }
        self.complete_phis()
    }

    pub fn instruction(&mut self, instruction: Value<'c>) -> Result<()> {
        use Opcode::*;
        let first_new = self.next_id();
        let opcode = instruction.opcode().unwrap_or(UserOp1);
        let result = match opcode {
            Ret | Br | Switch | Unreachable => return self.terminator(instruction, opcode),
            Store => return self.store(instruction),
            Fence => return self.fence(instruction),
            Call => self.call(instruction)?,
            CmpXchg => self.compare_exchange(instruction)?,
            _ => Some(match opcode {
                Load => self.load(instruction),
                GetElementPtr => self.access_chain(instruction),
                Alloca => self.alloca(instruction),
                AtomicRmw => self.read_modify_write(instruction),
                Phi => self.phi(instruction),
                ICmp => self.int_comparison(instruction),
                FCmp => self.float_comparison(instruction),
                FNeg => self.negation(instruction),
                Select => self.select(instruction),
                ExtractValue => self.extract_value(instruction),
                InsertValue => self.insert_value(instruction),
                ExtractElement => self.extract_element(instruction),
                InsertElement => self.insert_element(instruction),
                ShuffleVector => self.shuffle(instruction),
                _ if opcode.is_binary() => self.binary(instruction, opcode),
                _ if opcode.is_cast() => self.cast(instruction, opcode),
                _ => Err(not_legal("this instruction")),
            }?),
        };
        let Some(result) = result else { return Ok(()) };
        self.body.values.insert(instruction, result);
        // An older id stands for another value too. A marked one has the marker as its name.
        if result.id >= first_new && self.marks.last().is_none_or(|mark| mark.0 != result.id) {
            self.name(result.id, instruction.name_bytes());
        }
        self.stated_decorations_of(instruction, result.id)
    }
}
