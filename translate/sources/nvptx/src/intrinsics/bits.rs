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

    /// PTX's `fns`. An offset of 0 asks for the base itself. All ones says that there is no such bit.
    pub(super) fn nth_set(&self) -> Value<'c> {
        self.helper("nth_set", self.call.ty(), &self.arguments, |e, a| {
            let (&[mask, base, offset], int) = (a, a[0].ty()) else { return None };
            let is_set = |position| {
                e.is(e.by(Opcode::And, e.lshr(mask, e.by(Opcode::And, position, 31u32)), 1u32), IntPredicate::Ne, 0)
            };
            e.return_unless(e.is(offset, IntPredicate::Ne, 0), Some(e.select(is_set(base), base, int.all_ones())));
            let step = e.by(Opcode::Or, e.by(Opcode::AShr, offset, 31u32), 1u32);
            let is_within = |position| e.is(position, IntPredicate::Ult, 32);
            let goes_on = |[position, left]: [Value<'c>; 2]| {
                e.and(is_within(position), e.not(e.and(is_set(position), e.icmp(IntPredicate::Eq, left, step))))
            };
            let next = |[position, left]: [Value<'c>; 2]| {
                [e.add(position, step), e.select(is_set(position), e.sub(left, step), left)]
            };
            let [position, _] = e.repeat_while([base, offset], goes_on, next);
            Some(e.select(is_within(position), position, int.all_ones()))
        })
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
