//! Dot products of integers that are packed into words. Their sums wrap.

use common::Features;
use llvm::{Opcode, Value};
use spirv::{Op, PackedVectorFormat};

use super::Site;

impl<'c> Site<'_, 'c> {
    pub(super) fn dot_of_bytes(&self, signed: [bool; 2]) -> Value<'c> {
        if !self.has(Features::INTEGER_DOT_PRODUCT) {
            return self.plain_dot(4, 0, signed);
        }
        let (a, b, sum) = (self.arguments[0], self.arguments[1], self.arguments[2]);
        let (op, a, b) = match signed {
            [true, true] => (Op::SDot, a, b),
            [false, false] => (Op::UDot, a, b),
            [true, false] => (Op::SUDot, a, b),
            [false, true] => (Op::SUDot, b, a),
        };
        let format = self.int(PackedVectorFormat::PackedVectorFormat4x8Bit as u32);
        self.add(self.builtin(op, sum.ty(), &[a, b, format]), sum)
    }

    /// The third argument is a constant, and chooses the high bytes.
    pub(super) fn dot_of_pairs(&self, signed: [bool; 2]) -> Value<'c> {
        self.plain_dot(2, if self.arguments[2].is_zero() { 0 } else { 2 }, signed)
    }

    /// The first word has `terms` factors, and the second has theirs from `first_byte` on.
    fn plain_dot(&self, terms: u32, first_byte: u32, signed: [bool; 2]) -> Value<'c> {
        let factor = |operand: usize, index: u32, width: u32| {
            let at_top = self.shl(self.arguments[operand], self.int(32 - width * (index + 1)));
            self.binary(if signed[operand] { Opcode::AShr } else { Opcode::LShr }, at_top, self.int(32 - width))
        };
        (0..terms).fold(self.arguments[self.arguments.len() - 1], |sum, term| {
            self.add(sum, self.mul(factor(0, term, 32 / terms), factor(1, first_byte + term, 8)))
        })
    }
}
