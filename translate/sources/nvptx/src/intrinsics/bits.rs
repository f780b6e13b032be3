//! The functions that take numbers apart and put them together.

use llvm::{IntPredicate, Opcode, Value};

use super::Site;

impl<'c> Site<'_, 'c> {
    fn joined(&self, high: Value<'c>, low: Value<'c>) -> Value<'c> {
        let long = self.context().int(64);
        self.or(self.shl(self.resize(high, long, false), long.const_int(32)), self.resize(low, long, false))
    }

    /// Each nibble of the third argument picks a byte, and its top bit may ask for that byte's sign in every bit.
    pub(super) fn permute(&self, spreads_signs: bool) -> Value<'c> {
        let (bytes, byte_type) = (self.joined(self.arguments[1], self.arguments[0]), self.context().int(8));
        (0..4).fold(self.int(0), |result, position| {
            let nibble = self.lshr(self.arguments[2], self.int(4 * position));
            let start = self.resize(self.shl(self.and(nibble, self.int(7)), self.int(3)), bytes.ty(), false);
            let mut byte = self.resize(self.lshr(bytes, start), byte_type, false);
            if spreads_signs {
                let wants_sign = self.icmp(IntPredicate::Ne, self.and(nibble, self.int(8)), self.int(0));
                byte = self.select(wants_sign, self.ashr(byte, byte_type.const_int(7)), byte);
            }
            self.or(result, self.shl(self.resize(byte, result.ty(), false), self.int(8 * position)))
        })
    }

    pub(super) fn product_24(&self, signed: bool) -> Value<'c> {
        let shift_down = if signed { Opcode::AShr } else { Opcode::LShr };
        let low_bits = |value| self.binary(shift_down, self.shl(value, self.int(8)), self.int(8));
        self.mul(low_bits(self.arguments[0]), low_bits(self.arguments[1]))
    }

    pub(super) fn word_of_double(&self, start: u32) -> Value<'c> {
        let bits = self.bitcast(self.arguments[0], self.context().int(64));
        self.resize(self.lshr(bits, bits.ty().const_int(start.into())), self.call.ty(), false)
    }

    pub(super) fn double_of_words(&self) -> Value<'c> {
        self.bitcast(self.joined(self.arguments[0], self.arguments[1]), self.call.ty())
    }

    pub(super) fn half_bits(&self) -> Value<'c> {
        let (value, ty) = (self.arguments[0], self.call.ty());
        let half = self.context().float(16).unwrap_or(ty);
        match ty.is_int() {
            true => self.bitcast(self.cast(Opcode::FPTrunc, value, half), ty),
            false => self.cast(Opcode::FPExt, self.bitcast(value, half), ty),
        }
    }
}
