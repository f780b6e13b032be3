//! Multiplication and division of integers that have several limbs.

use llvm::{
    IntPredicate,
    Opcode::{self, Add, LShr, Mul, SDiv, SRem, Shl, Sub, UDiv, Xor},
    Value,
};

use super::limbs::{Arithmetic, Limbs, widened};

/// A product of more limbs than this is built as a loop.
pub const MOST_UNROLLED_LIMBS: usize = 4;

impl<'c> Arithmetic<'_, 'c> {
    pub fn multiply(self, left: &[Value<'c>], right: &[Value<'c>]) -> Limbs<'c> {
        let (count, zero) = (left.len(), left[0].ty().zero());
        let mut sum = vec![zero; count];
        if count <= MOST_UNROLLED_LIMBS {
            for (index, digit) in right.iter().enumerate() {
                let upper = sum.split_off(index);
                sum.extend(self.multiply_add(&upper, left, *digit));
            }
            return sum;
        }
        let [sum, ..] = self.repeat(
            [sum, left.to_vec(), right.to_vec()],
            |[_, _, right]| self.test(IntPredicate::Ne, self.any_bits(right), 0),
            |[sum, left, right]| {
                let sum = self.multiply_add(sum, left, right[0]);
                [sum, [&[zero], &left[..count - 1]].concat(), [&right[1..], &[zero]].concat()]
            },
        );
        sum
    }

    /// `sum + limbs * digit`, in as many limbs as `sum` has.
    fn multiply_add(self, sum: &[Value<'c>], limbs: &[Value<'c>], digit: Value<'c>) -> Limbs<'c> {
        let (mut result, mut carry, last) = (Vec::new(), digit.ty().zero(), sum.len() - 1);
        for (addend, limb) in sum[..last].iter().zip(limbs) {
            let (partial, first) = self.with_carry(Add, *addend, self.op(Mul, *limb, digit));
            let (total, second) = self.with_carry(Add, partial, carry);
            result.push(total);
            carry = self.op(Add, self.op(Add, self.high_product(*limb, digit), first), second);
        }
        result.push(self.op(Add, self.op(Add, sum[last], self.op(Mul, limbs[last], digit)), carry));
        result
    }

    /// The upper 64 bits of a product, from the products of halves. No sum here can overflow.
    fn high_product(self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        let (low, high) = (|value| self.low_bits(value, 32), |value| self.by(LShr, value, 32));
        let (left_low, left_high, right_low, right_high) = (low(left), high(left), low(right), high(right));
        let first = self.op(Add, self.op(Mul, left_high, right_low), high(self.op(Mul, left_low, right_low)));
        let second = self.op(Add, self.op(Mul, left_low, right_high), low(first));
        self.op(Add, self.op(Add, self.op(Mul, left_high, right_high), high(first)), high(second))
    }

    /// A quotient or a remainder, signed or not.
    pub fn divide(self, opcode: Opcode, left: &[Value<'c>], right: &[Value<'c>]) -> Limbs<'c> {
        let sign = |limbs| if matches!(opcode, SDiv | SRem) { self.sign(limbs) } else { left[0].ty().zero() };
        let (left_sign, right_sign) = (sign(left), sign(right));
        let [quotient, remainder] =
            self.long_division(&self.apply_sign(left, left_sign), &self.apply_sign(right, right_sign));
        match opcode {
            UDiv | SDiv => self.apply_sign(&quotient, self.op(Xor, left_sign, right_sign)),
            _ => self.apply_sign(&remainder, left_sign),
        }
    }

    /// Each round divides the remainder's top 64 bits by the divisor's top 32, rounded up. That estimate is never
    /// too large, and is good for about 30 bits of the quotient.
    fn long_division(self, dividend: &[Value<'c>], divisor: &[Value<'c>]) -> [Limbs<'c>; 2] {
        let (count, ty) = (dividend.len(), dividend[0].ty());
        let zeros = vec![ty.zero(); count];
        let divisor_scale = self.excess(self.bit_length(divisor), 32);
        let divisor_top = self.op(Add, self.shift(LShr, divisor, divisor_scale)[0], self.min(divisor_scale, 1));
        self.repeat(
            [zeros.clone(), dividend.to_vec()],
            |[_, remainder]| self.compare(IntPredicate::Uge, remainder, divisor),
            |[quotient, remainder]| {
                let scale = self.max(self.excess(self.bit_length(remainder), 64), divisor_scale);
                let estimate = self.op(UDiv, self.shift(LShr, remainder, scale)[0], divisor_top);
                // An estimate of 0 comes only with equal scales, where the loop's condition shows that 1 fits.
                let digit = self.max(estimate, ty.const_int(1));
                let position = self.op(Sub, scale, divisor_scale);
                let product = self.shift(Shl, &self.multiply_add(&zeros, divisor, digit), position);
                let gain = self.shift(Shl, &widened(digit, count), position);
                [self.binary(Add, quotient, &gain), self.binary(Sub, remainder, &product)]
            },
        )
    }

    /// Builds `while goes_on(state) { state = step(state) }` at the end of the function.
    fn repeat<const N: usize>(
        self,
        initial: [Limbs<'c>; N],
        goes_on: impl FnOnce(&[Limbs<'c>; N]) -> Value<'c>,
        step: impl FnOnce(&[Limbs<'c>; N]) -> [Limbs<'c>; N],
    ) -> [Limbs<'c>; N] {
        let (builder, entry) = (self.0, self.0.block());
        let [header, body, exit] = [(); 3].map(|()| entry.function().append_block());
        builder.branch(header);
        builder.position_at_end(header);
        let state: [Limbs<'c>; N] =
            initial.each_ref().map(|limbs| limbs.iter().map(|limb| builder.phi(limb.ty())).collect());
        builder.branch_if(goes_on(&state), body, exit);
        builder.position_at_end(body);
        for (values, from) in [(initial, entry), (step(&state), body)] {
            state.iter().flatten().zip(values.concat()).for_each(|(phi, value)| phi.add_incoming(value, from));
        }
        builder.branch(header);
        builder.position_at_end(exit);
        state
    }
}
