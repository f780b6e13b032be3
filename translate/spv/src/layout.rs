//! Which operand comes next: the one walk of the grammar that decoding and assembling share.

use common::{Error, Result};
use rspirv::grammar::{ExtInstOp, InstructionTable, ext_inst_table};
use rustc_hash::FxHashMap;
use spirv::{FPEncoding, Op};

use crate::grammar::{self, ExtendedInstruction, LogicalOperand, OperandKind, OperandQuantifier};
use crate::module::{Instruction, Module, read_string, string_length};
use crate::text::{Number, debug_enumerants};

/// The operands that the current instruction still expects, and what earlier instructions declared about them.
pub(crate) struct Layout {
    op: Op,
    /// The next operand is last.
    pending: Vec<LogicalOperand>,
    bound: u32,
    /// By id: the format of a scalar type, or of a value's type.
    numbers: Vec<Option<Number>>,
    sets: FxHashMap<u32, &'static InstructionTable<ExtInstOp>>,
}

impl Layout {
    pub fn new(bound: u32) -> Self {
        Self { op: Op::Nop, pending: Vec::new(), bound, numbers: Vec::new(), sets: FxHashMap::default() }
    }

    pub fn begin(&mut self, op: Op) {
        self.op = op;
        self.pending.clear();
        self.expect(grammar::instruction(op).operands);
    }

    fn expect(&mut self, operands: &[LogicalOperand]) {
        self.pending.extend(operands.iter().rev().cloned());
    }

    fn expect_any(&mut self, kind: OperandKind) {
        self.pending.push(LogicalOperand { kind, quantifier: OperandQuantifier::ZeroOrMore });
    }

    /// The kind of the next operand, given that there is one. Pairs come as their two halves.
    pub fn next(&mut self) -> Option<OperandKind> {
        use OperandKind::*;
        let LogicalOperand { kind, quantifier } = self.pending.pop()?;
        if quantifier == OperandQuantifier::ZeroOrMore {
            self.expect_any(kind);
        }
        let (first, second) = match kind {
            PairLiteralIntegerIdRef => (LiteralContextDependentNumber, IdRef),
            PairIdRefLiteralInteger => (IdRef, LiteralInteger),
            PairIdRefIdRef => (IdRef, IdRef),
            _ => return Some(kind),
        };
        self.pending.push(LogicalOperand { kind: second, quantifier: OperandQuantifier::One });
        Some(first)
    }

    /// Takes note of the operand just read, which is last in `operands` and may bring parameters.
    pub fn accept(&mut self, kind: OperandKind, operands: &[u32]) {
        use OperandKind::*;
        let Some(&value) = operands.last() else { return };
        match kind {
            IdResultType | IdResult | IdRef | LiteralInteger | LiteralString | LiteralContextDependentNumber => {}
            LiteralExtInstInteger => {
                if let Some(entry) = self.extended(operands, value) {
                    self.pending.clear();
                    // The debug sets have grown operands that their grammars lack.
                    self.expect_any(IdRef);
                    self.expect(entry.operands);
                }
            }
            LiteralSpecConstantOpInteger => {
                let inner = Op::from_u32(value).and_then(|op| grammar::instruction(op).operands.get(2..));
                self.expect(inner.unwrap_or_default());
            }
            _ if debug_enumerants::is_operation(kind) => self.pending = vec![any_literals()],
            _ if grammar::is_mask(kind) => {
                let start = self.pending.len();
                for bit in grammar::bits(value).filter_map(|bit| grammar::enumerant(kind, bit)) {
                    self.pending.extend(grammar::parameters(&bit));
                }
                self.pending[start..].reverse();
            }
            _ => {
                if let Some(enumerant) = grammar::enumerant(kind, value) {
                    self.expect(&grammar::parameters(&enumerant));
                }
            }
        }
    }

    /// Refuses an instruction that stops before a required operand.
    pub fn check_complete(&self) -> Result<()> {
        match self.pending.last() {
            Some(LogicalOperand { kind, quantifier: OperandQuantifier::One }) => {
                Err(Error::invalid(format!("Op{:?} lacks an operand of the kind {kind:?}", self.op)))
            }
            _ => Ok(()),
        }
    }

    /// Records what the finished instruction declares.
    pub fn end(&mut self, operands: &[u32]) {
        let (id, number) = match (self.op, operands) {
            (Op::ExtInstImport, [id, name @ ..]) => {
                let table = read_string(name).ok().and_then(|(name, _)| set_named(str::from_utf8(&name).ok()?));
                return self.sets.extend(table.map(|table| (*id, table)));
            }
            (Op::TypeInt, &[id, width, signed]) => (id, Number::integer(width, signed != 0)),
            (Op::TypeFloat, &[id, width]) => (id, Number::float(width, None)),
            (Op::TypeFloat, &[id, width, encoding]) => (id, Number::float(width, FPEncoding::from_u32(encoding))),
            (op, &[ty, id, ..]) if grammar::results(op).0 => (id, self.number(&[ty])),
            _ => return,
        };
        if number.is_some() && id < self.bound {
            self.numbers.resize(self.numbers.len().max(id as usize + 1), None);
            self.numbers[id as usize] = number;
        }
    }

    /// The format of a constant's or a switch's literals. The first operand decides it in both.
    pub fn number(&self, operands: &[u32]) -> Option<Number> {
        *self.numbers.get(*operands.first()? as usize)?
    }

    /// The instructions of the set that an `OpExtInst` with these operands uses.
    pub fn set(&self, operands: &[u32]) -> Option<&'static InstructionTable<ExtInstOp>> {
        self.sets.get(operands.get(2)?).copied()
    }

    pub fn extended(&self, operands: &[u32], number: u32) -> Option<&'static ExtendedInstruction<'static>> {
        self.set(operands)?.lookup_opcode(number)
    }
}

/// Later versions of the non-semantic debug set extend the first.
pub(crate) fn set_named(name: &str) -> Option<&'static InstructionTable<ExtInstOp>> {
    ext_inst_table(if name.starts_with("NonSemantic.Shader.DebugInfo.") {
        "NonSemantic.Shader.DebugInfo.100"
    } else {
        name
    })
}

fn any_literals() -> LogicalOperand {
    LogicalOperand { kind: OperandKind::LiteralInteger, quantifier: OperandQuantifier::ZeroOrMore }
}

/// One operand of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand<'m> {
    /// `None` for words past all that the grammar describes.
    pub kind: Option<OperandKind>,
    /// At least one word.
    pub words: &'m [u32],
}

/// Splits instructions into operands. Literals and extended instructions depend on earlier declarations, so
/// those must have been decoded first.
pub struct Decoder<'m> {
    pub(crate) layout: Layout,
    operands: Vec<Operand<'m>>,
}

impl<'m> Decoder<'m> {
    /// A decoder that has seen none of the module's instructions.
    pub fn new(module: &Module) -> Self {
        Self::with_bound(module.bound())
    }

    pub(crate) fn with_bound(bound: u32) -> Self {
        Self { layout: Layout::new(bound), operands: Vec::new() }
    }

    /// The instruction's operands, result type and result included.
    pub fn decode(&mut self, instruction: Instruction<'m>) -> Result<&[Operand<'m>]> {
        self.split(instruction).map_err(|error| error.at_word(instruction.offset))?;
        Ok(&self.operands)
    }

    fn split(&mut self, instruction: Instruction<'m>) -> Result<()> {
        let unknown = || Error::unsupported(format!("the opcode {} is unknown", instruction.opcode));
        self.layout.begin(instruction.op().ok_or_else(unknown)?);
        self.operands.clear();
        let all = instruction.operands;
        let mut rest = all;
        while !rest.is_empty() {
            let kind = self.layout.next();
            let length = match kind {
                None => rest.len(),
                Some(OperandKind::LiteralString) => string_length(rest)?,
                Some(OperandKind::LiteralContextDependentNumber) => self.layout.number(all).map_or(1, Number::words),
                Some(_) => 1,
            };
            let words =
                rest.split_off(..length).ok_or_else(|| Error::invalid("a literal is narrower than its type"))?;
            self.operands.push(Operand { kind, words });
            if let Some(kind) = kind {
                self.layout.accept(kind, &all[..all.len() - rest.len()]);
            }
        }
        self.layout.check_complete()?;
        self.layout.end(all);
        Ok(())
    }
}
