//! IEEE 754's operations, rounded toward zero or an infinity.
//!
//! They are computed in integers, so they are exact whatever a device does with subnormal numbers and division.

use intrinsics::nvvm::Exact;
use llvm::{
    FloatPredicate,
    IntPredicate::{Eq, Ne, Sgt, Slt, Uge, Ult},
    Opcode::{AShr, Add, And, LShr, Or, Shl, Sub},
    Type, Value,
};
use passes::operations::{Emitter, pick, width};
use spirv::FPRoundingMode as Rounding;

pub(super) fn compute<'c>(e: &Emitter<'_, 'c>, operation: Exact, rounding: Rounding, a: &[Value<'c>]) -> Value<'c> {
    let ty = a[0].ty();
    let call = |name: &str, operands: &[Value<'c>], body: fn(&Arithmetic<'_, 'c>, &[Value<'c>]) -> Value<'c>| {
        e.helper(&format!("{name}.{rounding:?}"), ty, operands, |e, a| Some(body(&Arithmetic { e, ty, rounding }, a)))
    };
    let multiply_add = |operands: [Value<'c>; 3]| call("fma", &operands, |it, a| it.multiply_add([a[0], a[1], a[2]]));
    let divide = |operands: [Value<'c>; 2]| call("divide", &operands, |it, a| it.divide(a[0], a[1]));
    let one = ty.const_float(1.0);
    match operation {
        Exact::Add => multiply_add([a[0], one, a[1]]),
        Exact::Subtract => multiply_add([a[1], ty.const_float(-1.0), a[0]]),
        // This zero leaves the sign of any other as it is.
        Exact::Multiply => {
            multiply_add([a[0], a[1], ty.const_float(if rounding == Rounding::RTN { 0.0 } else { -0.0 })])
        }
        Exact::MultiplyAdd => multiply_add([a[0], a[1], a[2]]),
        Exact::Divide => divide([a[0], a[1]]),
        Exact::Reciprocal => divide([one, a[0]]),
        Exact::SquareRoot => call("sqrt", a, |it, a| it.square_root(a[0])),
    }
}

/// The body of a helper.
struct Arithmetic<'a, 'c> {
    e: &'a Emitter<'a, 'c>,
    ty: Type<'c>,
    rounding: Rounding,
}

/// The magnitude `significand * 2^exponent`. The exponent is an `i32`.
#[derive(Clone, Copy)]
struct Number<'c> {
    significand: Value<'c>,
    exponent: Value<'c>,
}

impl<'c> Arithmetic<'_, 'c> {
    fn precision(&self) -> u32 {
        if width(self.ty) == 32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS }
    }

    fn sign(&self) -> u64 {
        1 << (width(self.ty) - 1)
    }

    fn infinity(&self) -> u64 {
        self.sign() - (1 << (self.precision() - 1))
    }

    fn greatest_exponent(&self) -> i32 {
        (self.infinity() >> self.precision()) as i32
    }

    fn int(&self, number: i32) -> Value<'c> {
        self.e.context().const_i32(number as u32)
    }

    fn bits(&self, real: Value<'c>) -> Value<'c> {
        self.e.bitcast(real, self.e.ints(self.ty, width(self.ty)))
    }

    fn magnitude(&self, real: Value<'c>) -> Value<'c> {
        self.e.by(And, self.bits(real), self.sign() - 1)
    }

    fn is_negative(&self, real: Value<'c>) -> Value<'c> {
        self.e.is(self.bits(real), Slt, 0)
    }

    /// Finite and not zero.
    fn is_regular(&self, real: Value<'c>) -> Value<'c> {
        self.e.is(self.e.by(Sub, self.magnitude(real), 1u32), Ult, self.infinity() - 1)
    }

    /// 1 with the sign of a regular number. Where another operand is special, the device gives the same for it.
    fn tamed(&self, real: Value<'c>) -> Value<'c> {
        let one = self.e.or(self.e.by(And, self.bits(real), self.sign()), self.bits(self.ty.const_float(1.0)));
        self.e.select(self.is_regular(real), self.e.bitcast(one, self.ty), real)
    }

    fn leading_zeros(&self, value: Value<'c>) -> Value<'c> {
        let zeros = self.e.intrinsic("llvm.ctlz", &[value.ty()], &[value, self.e.context().const_bool(false)]);
        self.e.resize(zeros, self.e.context().int(32), false)
    }

    fn shifted(&self, opcode: llvm::Opcode, value: Value<'c>, amount: Value<'c>) -> Value<'c> {
        self.e.binary(opcode, value, self.e.resize(amount, value.ty(), false))
    }

    /// Shifts right by any amount, and sets the lowest bit if any is lost. The highest bit must be clear.
    fn jammed(&self, value: Value<'c>, amount: Value<'c>) -> Value<'c> {
        let (e, amount) = (self.e, pick(self.e, Ult, amount, self.int(width(value.ty()) as i32 - 1)));
        let kept = self.shifted(LShr, value, amount);
        e.or(kept, e.resize(e.icmp(Ne, self.shifted(Shl, kept, amount), value), value.ty(), false))
    }

    /// The significand of a finite number has `precision` bits, or is zero.
    fn unpack(&self, real: Value<'c>) -> Number<'c> {
        let (e, magnitude, fraction_bits) = (self.e, self.magnitude(real), self.precision() - 1);
        let spare = self.int((width(self.ty) - self.precision()) as i32);
        let shift = pick(e, Sgt, e.sub(self.leading_zeros(magnitude), spare), self.int(0));
        let normal = self.shifted(Shl, magnitude, shift);
        let field = e.resize(e.by(LShr, normal, fraction_bits), shift.ty(), false);
        let significand = e.by(Or, e.by(And, normal, (1u64 << fraction_bits) - 1), 1u64 << fraction_bits);
        Number {
            significand: e.select(e.is(magnitude, Eq, 0), magnitude, significand),
            exponent: e.sub(e.sub(field, shift), self.int(self.greatest_exponent() + fraction_bits as i32)),
        }
    }

    fn rounds_away(&self, is_negative: Value<'c>) -> Value<'c> {
        match self.rounding {
            Rounding::RTN => is_negative,
            Rounding::RTP => self.e.not(is_negative),
            _ => self.e.context().const_bool(false),
        }
    }

    /// The significand is not zero, and its highest bit is clear. If it is inexact, it is odd and has bits to spare.
    fn round(&self, is_negative: Value<'c>, number: Number<'c>) -> Value<'c> {
        let (e, word) = (self.e, self.e.ints(self.ty, width(self.ty)));
        let (wide, zeros) = (width(number.significand.ty()) as i32, self.leading_zeros(number.significand));
        let at_top = self.shifted(Shl, number.significand, e.by(Sub, zeros, 1u32));
        let leading = e.add(number.exponent, e.sub(self.int(wide - 1), zeros));
        let least = self.int(1 - self.greatest_exponent());
        let exponent = pick(e, Sgt, leading, least);
        // One more bit than the format has says whether the rest is zero.
        let dropped = e.add(e.sub(exponent, leading), self.int(wide - 2 - self.precision() as i32));
        let kept = e.resize(self.jammed(at_top, dropped), word, false);
        let field = e.by(Shl, e.resize(e.sub(exponent, least), word, false), self.precision() - 1);
        let overflows = e.icmp(Sgt, exponent, self.int(self.greatest_exponent()));
        let truncated = e.select(overflows, word.const_int(self.infinity() - 1), e.add(field, e.by(LShr, kept, 1u32)));
        let is_inexact = e.or(overflows, e.is(e.by(And, kept, 1u32), Ne, 0));
        let magnitude = e.add(truncated, e.resize(e.and(is_inexact, self.rounds_away(is_negative)), word, false));
        e.bitcast(e.or(magnitude, e.select(is_negative, word.const_int(self.sign()), word.zero())), self.ty)
    }

    /// If the nearest result has the addend's sign and exponent, one more operation gives the sign of its error. That is
    /// so where libdevice rounds to an integer by adding a large number, as in `expf`.
    fn return_if_near_addend(&self, [a, b, c]: [Value<'c>; 3]) {
        let (e, fraction_bits) = (self.e, self.precision() - 1);
        let fused = |addend| e.intrinsic("llvm.fma", &[self.ty], &[a, b, addend]);
        let nearest = fused(c);
        let error = fused(e.fsub(c, nearest));
        let is_alike = e.is(e.by(LShr, e.xor(self.bits(nearest), self.bits(c)), fraction_bits), Eq, 0);
        // A device may flush a subnormal factor or difference.
        let reaches = |real, field: u32| e.is(self.magnitude(real), Uge, u64::from(field) << fraction_bits);
        let is_kept = e.and(e.and(reaches(a, 1), reaches(b, 1)), reaches(c, self.precision() + 1));
        let is_sure = e.and(e.and(is_alike, is_kept), e.fcmp(FloatPredicate::One, error, self.ty.zero()));
        let (is_negative, bits) = (self.is_negative(nearest), self.bits(nearest));
        let (is_beyond, away) = (e.xor(is_negative, self.is_negative(error)), self.rounds_away(is_negative));
        let truncated = e.sub(bits, e.resize(is_beyond, bits.ty(), false));
        let result = e.bitcast(e.add(truncated, e.resize(away, bits.ty(), false)), self.ty);
        e.return_unless(e.not(e.and(is_sure, self.is_regular(c))), Some(result));
    }

    fn multiply_add(&self, operands @ [a, b, c]: [Value<'c>; 3]) -> Value<'c> {
        let (e, precision) = (self.e, self.precision());
        self.return_if_near_addend(operands);
        let is_finite = operands.map(|real| e.is(self.magnitude(real), Ult, self.infinity()));
        let special = e.fadd(e.fmul(self.tamed(a), self.tamed(b)), self.tamed(c));
        e.return_unless(e.and(e.and(is_finite[0], is_finite[1]), is_finite[2]), Some(special));

        // Both terms start three bits below the top of a double word.
        let (wide, [x, y, z]) = (e.context().int(2 * width(self.ty)), operands.map(|real| self.unpack(real)));
        let raised = |significand: Value<'c>, exponent, bits: u32| {
            let shift = width(wide) - 3 - bits;
            let exponent = e.select(e.is(significand, Eq, 0), self.int(i32::MIN / 2), e.by(Sub, exponent, shift));
            Number { significand: e.by(Shl, significand, shift), exponent }
        };
        let [x_wide, y_wide, z_wide] = [x, y, z].map(|number| e.resize(number.significand, wide, false));
        let terms = [
            raised(e.mul(x_wide, y_wide), e.add(x.exponent, y.exponent), 2 * precision),
            raised(z_wide, z.exponent, precision),
        ];
        let signs = [e.xor(self.is_negative(a), self.is_negative(b)), self.is_negative(c)];
        let exponent = pick(e, Sgt, terms[0].exponent, terms[1].exponent);
        let [product, addend] = [0, 1].map(|index| {
            let aligned = self.jammed(terms[index].significand, e.sub(exponent, terms[index].exponent));
            e.select(signs[index], e.neg(aligned), aligned)
        });
        let sum = e.add(product, addend);
        let zero_is_negative =
            if self.rounding == Rounding::RTN { e.or(signs[0], signs[1]) } else { e.and(signs[0], signs[1]) };
        e.return_unless(e.is(sum, Ne, 0), Some(e.select(zero_is_negative, self.ty.const_float(-0.0), self.ty.zero())));
        let is_negative = e.is(sum, Slt, 0);
        self.round(is_negative, Number { significand: e.select(is_negative, e.neg(sum), sum), exponent })
    }

    /// Takes `step` for each of `count` bits of a result, and then jams the remainder into it.
    fn bit_by_bit(
        &self,
        count: u32,
        remainder: Value<'c>,
        step: impl FnOnce(Value<'c>, Value<'c>, Value<'c>) -> [Value<'c>; 2],
    ) -> Value<'c> {
        let (e, word) = (self.e, remainder.ty());
        let next = |[result, remainder, left]: [Value<'c>; 3]| {
            let left = e.by(Sub, left, 1u32);
            let [remainder, subtrahend] = step(result, remainder, left);
            let fits = e.icmp(Uge, remainder, subtrahend);
            [
                e.or(e.by(Shl, result, 1u32), e.resize(fits, word, false)),
                e.select(fits, e.sub(remainder, subtrahend), remainder),
                left,
            ]
        };
        let [result, remainder, _] =
            e.repeat_while([word.zero(), remainder, self.int(count as i32)], |[.., left]| e.is(left, Ne, 0), next);
        e.or(result, e.resize(e.is(remainder, Ne, 0), word, false))
    }

    fn divide(&self, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        let (e, count) = (self.e, self.precision() + 3);
        e.return_unless(e.and(self.is_regular(a), self.is_regular(b)), Some(e.fdiv(self.tamed(a), self.tamed(b))));
        let [x, y] = [a, b].map(|real| self.unpack(real));
        let significand = self.bit_by_bit(count, x.significand, |_, remainder, _| {
            [e.by(Shl, remainder, 1u32), e.by(Shl, y.significand, 1u32)]
        });
        let exponent = e.by(Sub, e.sub(x.exponent, y.exponent), count - 1);
        self.round(e.xor(self.is_negative(a), self.is_negative(b)), Number { significand, exponent })
    }

    fn square_root(&self, a: Value<'c>) -> Value<'c> {
        let (e, count) = (self.e, self.precision() + 2);
        let is_below_zero = e.and(self.is_negative(a), e.is(self.magnitude(a), Ne, 0));
        let special = e.select(is_below_zero, self.ty.const_float(f64::NAN), a);
        e.return_unless(e.and(self.is_regular(a), e.not(is_below_zero)), Some(special));
        // The radicand has an even exponent, and is followed by pairs of zeros.
        let (x, pairs_of_zeros) = (self.unpack(a), count - (self.precision() + 2) / 2);
        let radicand = self.shifted(Shl, x.significand, e.by(And, x.exponent, 1u32));
        let significand = self.bit_by_bit(count, radicand.ty().zero(), |root, remainder, left| {
            let pair = e.by(Sub, left, pairs_of_zeros);
            let digits =
                e.by(And, self.shifted(LShr, radicand, e.by(Shl, pick(e, Sgt, pair, self.int(0)), 1u32)), 3u32);
            let digits = e.select(e.is(pair, Slt, 0), digits.ty().zero(), digits);
            [e.or(e.by(Shl, remainder, 2u32), digits), e.by(Add, e.by(Shl, root, 2u32), 1u32)]
        });
        let exponent = e.by(Sub, e.by(AShr, x.exponent, 1u32), pairs_of_zeros);
        self.round(e.context().const_bool(false), Number { significand, exponent })
    }
}
