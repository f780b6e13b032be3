//! Arithmetic on integers that are held in limbs, lowest first.
//!
//! Up to 64 bits there is one limb, of the narrowest legal type that serves. Wider integers have limbs of 64 bits.
//! Operations that take no width work on all bits of the limbs.

use llvm::{Builder, Context, IntPredicate, Opcode, Type, Value};

pub type Limbs<'c> = Vec<Value<'c>>;

pub fn count(width: u32) -> usize {
    width.div_ceil(64) as usize
}

pub fn limb_type(context: &Context, width: u32) -> Type<'_> {
    context.int(width.next_power_of_two().clamp(8, 64))
}

/// Builds arithmetic, leaving out what a zero operand makes needless. Extension makes many limbs zero.
#[derive(Clone, Copy)]
pub struct Arithmetic<'a, 'c>(pub &'a Builder<'c>);

/// On single values.
impl<'c> Arithmetic<'_, 'c> {
    pub fn op(self, opcode: Opcode, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        use Opcode::*;
        match (opcode, left.is_zero(), right.is_zero()) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, _, true) | (Mul | And | Shl | LShr | AShr, true, _) => left,
            (Add | Or | Xor, true, _) | (Mul | And, _, true) => right,
            _ => self.0.binary(opcode, left, right),
        }
    }

    pub fn by(self, opcode: Opcode, left: Value<'c>, right: u64) -> Value<'c> {
        self.op(opcode, left, left.ty().const_int(right))
    }

    pub fn test(self, predicate: IntPredicate, left: Value<'c>, right: u64) -> Value<'c> {
        self.0.icmp(predicate, left, left.ty().const_int(right))
    }

    pub fn choose(self, condition: Value<'c>, yes: Value<'c>, no: Value<'c>) -> Value<'c> {
        match condition.as_u64() {
            Some(0) => no,
            None if yes != no => self.0.select(condition, yes, no),
            _ => yes,
        }
    }

    /// The unsigned maximum.
    pub fn max(self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        self.choose(self.0.icmp(IntPredicate::Ugt, left, right), left, right)
    }

    /// The unsigned minimum.
    pub fn min(self, left: Value<'c>, right: u64) -> Value<'c> {
        self.choose(self.test(IntPredicate::Ult, left, right), left, left.ty().const_int(right))
    }

    /// How far `left` is above `right`, or 0.
    pub fn excess(self, left: Value<'c>, right: u64) -> Value<'c> {
        self.choose(self.test(IntPredicate::Ugt, left, right), self.by(Opcode::Sub, left, right), left.ty().zero())
    }

    pub fn low_bits(self, value: Value<'c>, count: u32) -> Value<'c> {
        match u64::from(bits(value) - count) {
            0 => value,
            spare => self.op(Opcode::And, value, self.by(Opcode::LShr, value.ty().all_ones(), spare)),
        }
    }

    /// A sum and its carry, or a difference and its borrow, as 0 or 1 of the same type.
    ///
    /// PoCL cannot link `OpIAddCarry` or `OpISubBorrow`, so this is the comparison that LLVM itself takes for them.
    pub fn with_carry(self, opcode: Opcode, left: Value<'c>, right: Value<'c>) -> (Value<'c>, Value<'c>) {
        let (builder, adds) = (self.0, opcode == Opcode::Add);
        if right.is_zero() || adds && left.is_zero() {
            return (self.op(opcode, left, right), left.ty().zero());
        }
        let result = builder.binary(opcode, left, right);
        let carry = builder.icmp(IntPredicate::Ult, if adds { result } else { left }, right);
        (result, builder.resize(carry, left.ty(), false))
    }
}

/// On limbs.
impl<'c> Arithmetic<'_, 'c> {
    pub fn select(self, condition: Value<'c>, yes: &[Value<'c>], no: &[Value<'c>]) -> Limbs<'c> {
        yes.iter().zip(no).map(|(yes, no)| self.choose(condition, *yes, *no)).collect()
    }

    /// Changes the top limb, given the number of its bits that an integer of `width` bits uses.
    fn with_top(limbs: &[Value<'c>], width: u32, change: impl FnOnce(Value<'c>, u32) -> Value<'c>) -> Limbs<'c> {
        let mut limbs = limbs.to_vec();
        limbs[count(width) - 1] = change(top(&limbs), (width - 1) % 64 + 1);
        limbs
    }

    pub fn clear_spare(self, limbs: &[Value<'c>], width: u32) -> Limbs<'c> {
        Self::with_top(limbs, width, |top, used| self.low_bits(top, used))
    }

    pub fn sign_extend(self, limbs: &[Value<'c>], width: u32) -> Limbs<'c> {
        Self::with_top(limbs, width, |top, used| {
            let spare = (bits(top) - used).into();
            self.by(Opcode::AShr, self.by(Opcode::Shl, top, spare), spare)
        })
    }

    /// A limb with every bit equal to the top bit.
    pub fn sign(self, limbs: &[Value<'c>]) -> Value<'c> {
        self.by(Opcode::AShr, top(limbs), (bits(top(limbs)) - 1).into())
    }

    /// The limbs, negated if `sign` is all ones, and as they are if it is zero.
    pub fn apply_sign(self, limbs: &[Value<'c>], sign: Value<'c>) -> Limbs<'c> {
        let signs = vec![sign; limbs.len()];
        self.binary(Opcode::Sub, &self.binary(Opcode::Xor, limbs, &signs), &signs)
    }

    /// Truncates or extends an integer. The spare bits are clear before and after.
    pub fn resize(self, limbs: &[Value<'c>], from: u32, to: u32, signed: bool) -> Limbs<'c> {
        let (limb, signed) = (limb_type(self.0.context(), to), signed && to > from);
        let limbs = if signed { self.sign_extend(limbs, from) } else { limbs.to_vec() };
        let mut limbs: Vec<_> = limbs.iter().take(count(to)).map(|old| self.0.resize(*old, limb, signed)).collect();
        if limbs.len() < count(to) {
            let fill = if signed { self.sign(&limbs) } else { limb.zero() };
            limbs.resize(count(to), fill);
        }
        if signed || to < from { self.clear_spare(&limbs, to) } else { limbs }
    }

    /// Any binary operation. Those that need a loop append blocks to the function.
    pub fn binary(self, opcode: Opcode, left: &[Value<'c>], right: &[Value<'c>]) -> Limbs<'c> {
        use Opcode::*;
        match opcode {
            Add | Sub if left.len() > 1 => self.carry_chain(opcode, left, right),
            Shl | LShr | AShr if left.len() > 1 => self.shift(opcode, left, right[0]),
            Mul if left.len() > 1 => self.multiply(left, right),
            UDiv | SDiv | URem | SRem if left.len() > 1 => self.divide(opcode, left, right),
            _ => left.iter().zip(right).map(|(left, right)| self.op(opcode, *left, *right)).collect(),
        }
    }

    fn carry_chain(self, opcode: Opcode, left: &[Value<'c>], right: &[Value<'c>]) -> Limbs<'c> {
        let (mut result, mut carry) = (Vec::new(), left[0].ty().zero());
        for (left, right) in left.iter().zip(right).take(left.len() - 1) {
            let (partial, first) = self.with_carry(opcode, *left, *right);
            let (limb, second) = self.with_carry(opcode, partial, carry);
            result.push(limb);
            carry = self.op(Opcode::Or, first, second);
        }
        result.push(self.op(opcode, self.op(opcode, top(left), top(right)), carry));
        result
    }

    /// Shifts 64-bit limbs: by whole limbs, in one step for each bit of that count, and then by the rest.
    pub fn shift(self, opcode: Opcode, limbs: &[Value<'c>], amount: Value<'c>) -> Limbs<'c> {
        use Opcode::{AShr, And, LShr, Or, Shl, Xor};
        let fill = if opcode == AShr { self.sign(limbs) } else { amount.ty().zero() };
        let (along, against) = if opcode == Shl { (Shl, LShr) } else { (LShr, Shl) };
        // Puts the limbs in the order in which bits move towards the first, and back.
        let oriented = |mut limbs: Limbs<'c>| {
            if opcode == Shl {
                limbs.reverse();
            }
            limbs
        };
        let advanced = |limbs: &[Value<'c>], steps: usize| [&limbs[steps..], &vec![fill; steps]].concat();

        let mut limbs = oriented(limbs.to_vec());
        for steps in (0..limbs.len().next_power_of_two().ilog2()).map(|bit| 1 << bit) {
            let moves = self.test(IntPredicate::Ne, self.by(And, amount, 64 * steps as u64), 0);
            limbs = self.select(moves, &advanced(&limbs, steps), &limbs);
        }
        let rest = self.by(And, amount, 63);
        let complement = self.by(Xor, rest, 63);
        let incoming = |next| match rest.as_u64() {
            Some(0) => rest,
            Some(rest) => self.by(against, next, 64 - rest),
            // In two steps, since a shift by 64 is poison.
            None => self.op(against, self.by(against, next, 1), complement),
        };
        let pairs = limbs.iter().zip(advanced(&limbs, 1));
        oriented(pairs.map(|(limb, next)| self.op(Or, self.op(along, *limb, rest), incoming(next))).collect())
    }

    pub fn compare(self, predicate: IntPredicate, left: &[Value<'c>], right: &[Value<'c>]) -> Value<'c> {
        use IntPredicate::*;
        if matches!(predicate, Eq | Ne) && left.len() > 1 {
            return self.test(predicate, self.any_bits(&self.binary(Opcode::Xor, left, right)), 0);
        }
        let unsigned = match predicate {
            Sgt => Ugt,
            Sge => Uge,
            Slt => Ult,
            Sle => Ule,
            other => other,
        };
        let at = |index: usize| {
            self.0.icmp(if index + 1 == left.len() { predicate } else { unsigned }, left[index], right[index])
        };
        (1..left.len())
            .fold(at(0), |lower, index| self.choose(self.0.icmp(Eq, left[index], right[index]), lower, at(index)))
    }

    /// A limb that is zero only if all are.
    pub fn any_bits(self, limbs: &[Value<'c>]) -> Value<'c> {
        limbs[1..].iter().fold(limbs[0], |any, limb| self.op(Opcode::Or, any, *limb))
    }

    /// The position above the highest bit that is set in 64-bit limbs.
    pub fn bit_length(self, limbs: &[Value<'c>]) -> Value<'c> {
        let ty = limbs[0].ty();
        let (mut word, mut length) = (limbs[0], ty.zero());
        for (limb, index) in limbs.iter().zip(0..).skip(1) {
            let is_set = self.test(IntPredicate::Ne, *limb, 0);
            (word, length) = (self.choose(is_set, *limb, word), self.choose(is_set, ty.const_int(64 * index), length));
        }
        for half in [32, 16, 8, 4, 2, 1] {
            let step = self.choose(self.test(IntPredicate::Uge, word, 1 << half), ty.const_int(half), ty.zero());
            (word, length) = (self.op(Opcode::LShr, word, step), self.op(Opcode::Add, length, step));
        }
        self.op(Opcode::Add, length, word)
    }
}

/// `limb`, zero-extended to `count` limbs.
pub fn widened(limb: Value<'_>, count: usize) -> Limbs<'_> {
    std::iter::once(limb).chain(std::iter::repeat(limb.ty().zero())).take(count).collect()
}

fn top<'c>(limbs: &[Value<'c>]) -> Value<'c> {
    limbs[limbs.len() - 1]
}

fn bits(integer: Value<'_>) -> u32 {
    integer.ty().int_width().unwrap_or(0)
}
