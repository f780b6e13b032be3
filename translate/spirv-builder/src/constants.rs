//! Constants. Those that specialisation or linking decides are marked as special in [`crate::References`].

use common::Result;
use rustc_hash::FxHashMap;
use spirv::{Decoration, Op};

use crate::{Builder, Id, Operand, Section, Words};

#[derive(Default)]
pub(crate) struct Constants {
    /// Keyed by the opcode, then the type and the operands.
    declared: FxHashMap<(Op, Words), Id>,
    /// Numbers of at most 64 bits, by their type and bits.
    numbers: FxHashMap<(Id, u64), Id>,
}

impl Builder<'_> {
    /// The one constant with these operands. An `OpConstant` must come from [`Self::number`] instead.
    pub fn declare_constant(&mut self, op: Op, ty: Id, operands: &[u32]) -> Operand {
        let key = (op, [ty].iter().chain(operands).copied().collect());
        if let Some(&id) = self.constants.declared.get(&key) {
            return Operand { id, ty };
        }
        let constant = self.new_global(op, ty, operands);
        self.constants.declared.insert(key, constant.id);
        constant
    }

    /// The one `OpConstant` of this value. The literal has its lowest word first.
    #[inline]
    pub fn number(&mut self, ty: Id, literal: &[u32]) -> Operand {
        if literal.len() > 2 {
            return self.declare_constant(Op::Constant, ty, literal);
        }
        let (bits, next) = (literal.iter().fold(0, |bits, word| bits << 32 | u64::from(*word)), self.next_id());
        let id = *self.constants.numbers.entry((ty, bits)).or_insert(next);
        if id == next { self.new_global(Op::Constant, ty, literal) } else { Operand { id, ty } }
    }

    /// A new composite at every call, since tables are too long to be keys. It must be special if a member is a
    /// specialisation constant, an expression or an address.
    pub fn composite(&mut self, ty: Id, members: &[Id], is_special: bool) -> Result<Operand> {
        let result = self.fresh_value(ty);
        let ops = match is_special {
            true => [Op::SpecConstantComposite, Op::SpecConstantCompositeContinuedINTEL],
            false => [Op::ConstantComposite, Op::ConstantCompositeContinuedINTEL],
        };
        self.push_composite(ops, &[ty, result.id], members)?;
        if is_special {
            self.references.mark_special(result.id);
        }
        Ok(result)
    }

    /// A new scalar that the consumer may set by `spec_id`. `op` and `literal` give its default.
    pub fn spec_constant(&mut self, op: Op, ty: Id, literal: &[u32], spec_id: u32) -> Operand {
        let constant = self.new_global(op, ty, literal);
        self.decorate(constant.id, Decoration::SpecId, &[spec_id]);
        self.references.mark_special(constant.id);
        constant
    }

    /// The one `OpSpecConstantOp` with these operands.
    pub fn spec_operation(&mut self, op: Op, ty: Id, operands: &[Id]) -> Operand {
        let result = self.declare_constant(Op::SpecConstantOp, ty, &[&[op as u32], operands].concat());
        self.references.mark_special(result.id);
        result
    }

    /// An `OpSpecConstantOp` that is not shared with an equal one, so that it can have its own name or decorations.
    pub fn distinct_spec_operation(&mut self, op: Op, ty: Id, operands: &[Id]) -> Operand {
        let result = self.new_global(Op::SpecConstantOp, ty, &[&[op as u32], operands].concat());
        self.references.mark_special(result.id);
        result
    }

    fn new_global(&mut self, op: Op, ty: Id, operands: &[u32]) -> Operand {
        let result = self.fresh_value(ty);
        self.section(Section::Globals).push_value(op, result, operands);
        result
    }
}
