//! Function bodies.

mod arithmetic;
mod atomics;
mod calls;
mod casts;
mod composites;
mod control;
mod loops;
mod memory;
mod phis;
mod values;

pub use atomics::need_atomic;
use common::Result;
use llvm::{Block, Function, Linkage, Opcode, Value};
pub use memory::is_variable;
use rustc_hash::FxHashMap;
use spirv::Op;
use spirv_builder::{Id, Instructions, Operand, Section};
pub use values::Values;

use crate::{
    debug::DebugInfo,
    module::Header,
    writer::{Writer, not_legal},
};

/// Most functions have fewer words, so their buffer never grows.
const USUAL_WORDS: usize = 4096;

/// The state that lasts as long as one function.
pub struct FunctionWriter<'w, 'm, 'c> {
    pub writer: &'w mut Writer<'m, 'c>,
    pub code: Instructions,
    pub values: Values<'c>,
    /// Whether there is a multiplication or an addition that must not be fused with another.
    pub forbids_contraction: bool,
    labels: Labels<'c>,
    names: FxHashMap<Value<'c>, &'c [u8]>,
    phis: phis::Phis<'c>,
    loops: loops::Loops<'c>,
    pairs: composites::Pairs<'c>,
}

/// They ascend in the order of the blocks.
type Labels<'c> = FxHashMap<Block<'c>, Id>;

/// Writes a function that has a body.
pub fn define<'c>(writer: &mut Writer<'_, 'c>, debug: &mut DebugInfo<'c>, function: Function<'c>) -> Result<()> {
    let outer = writer.spirv.references.begin();
    let mut body = FunctionWriter {
        writer,
        code: Instructions::with_capacity(USUAL_WORDS),
        values: Values::new(),
        forbids_contraction: false,
        labels: Labels::default(),
        names: function.local_names().into_iter().collect(),
        phis: phis::Phis::of(function),
        loops: loops::Loops::default(),
        pairs: composites::Pairs::default(),
    };
    debug.begin_function(&mut body, function)?;
    let Header { id, parameters } = body.writer.header(function, &mut body.code)?;
    for (parameter, operand) in function.parameters().zip(parameters) {
        body.values.insert(parameter, operand);
    }
    body.blocks(debug, function)?;

    let FunctionWriter { mut code, forbids_contraction, .. } = body;
    code.push(Op::FunctionEnd, &[]);
    writer.spirv.section(Section::Definitions).append(code);
    writer.spirv.references.end(outer, id);
    if forbids_contraction {
        writer.functions.forbid_contraction(id);
    }
    // A kernel is reached as an entry point, and a body that is only offered for inlining belongs to another module.
    if !function.is_kernel() && function.linkage() != Linkage::AvailableExternally {
        writer.link(*function, id, false)?;
    }
    Ok(())
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    /// Appends an instruction that has a result.
    pub fn emit(&mut self, op: Op, ty: Id, operands: &[u32]) -> Operand {
        let result = self.writer.spirv.fresh_value(ty);
        self.code.push_value(op, result, operands);
        result
    }

    fn name(&mut self, id: Id, value: Value<'c>) {
        if let Some(name) = self.names.get(&value) {
            self.writer.spirv.name(id, name);
        }
    }

    fn blocks(&mut self, debug: &mut DebugInfo<'c>, function: Function<'c>) -> Result<()> {
        for block in function.blocks() {
            let label = self.writer.spirv.fresh();
            self.labels.insert(block, label);
            self.name(label, block.as_value());
        }
        self.loops.plan(function, &self.labels, &mut self.writer.spirv.features);
        for block in function.blocks() {
            self.code.push(Op::Label, &[self.labels[&block]]);
            self.values.enter(block);
            debug.begin_block();
            // Variables open the first block.
            let is_entry = function.entry() == Some(block);
            let is_variable = |instruction: &Value<'c>| is_entry && memory::is_variable(*instruction);
            for instruction in block.instructions().take_while(|_| is_entry).filter(is_variable) {
                self.instruction(instruction).map_err(|error| error.at(instruction))?;
            }
            for instruction in block.instructions() {
                let is_hoisted = is_variable(&instruction);
                debug.instruction(self, instruction, is_hoisted)?;
                if !is_hoisted {
                    self.annotated_instruction(instruction).map_err(|error| error.at(instruction))?;
                }
            }
        }
        self.complete_phis()
    }

    pub fn instruction(&mut self, instruction: Value<'c>) -> Result<()> {
        use Opcode::*;
        let first_new = self.writer.spirv.next_id();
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
        self.values.insert(instruction, result);
        // An older id stands for another value too. A marked one has the marker as its name.
        if result.id >= first_new && !self.writer.marks.is_latest(result.id) {
            self.name(result.id, instruction);
        }
        self.writer.stated_decorations_of(instruction, result.id)
    }
}
