//! Keeps subnormal numbers out of arithmetic, for a device that flushes those of `float` and `double` to zero.
//!
//! Without that limit, nothing here writes an instruction.

use super::Generator;
use super::types::{Type, Value};

impl Generator {
    /// An operand for floating-point arithmetic.
    pub fn real_operand(&self, ty: &Type) -> Value {
        self.flushed(&self.operand(ty))
    }

    /// Zero in place of a subnormal number, and of the least normal one: a device may flush what rounds up to that.
    pub fn flushed(&self, value: &Value) -> Value {
        self.zero_up_to(value, |_, _| 1)
    }

    /// A multiple of the least normal number, so that no sum of these is subnormal.
    pub fn summand(&self, value: &Value) -> Value {
        self.zero_up_to(value, |fraction_bits, _| fraction_bits + 1)
    }

    /// Zero or above 1/8 in size, so that no product of up to 42 of these is subnormal.
    pub fn factor(&self, value: &Value) -> Value {
        self.zero_up_to(value, |_, bias| bias - 3)
    }

    /// A zero of the same sign in place of what is at most a power of two in size. `exponent` gives that power's
    /// biased exponent, from the type's bits of fraction and its bias. Only integers are compared.
    fn zero_up_to(&self, value: &Value, exponent: fn(u64, u64) -> u64) -> Value {
        let (fraction_bits, bias) = match value.ty.width() {
            32 if self.limits.no_subnormals => (23, 127),
            64 if self.limits.no_subnormals => (52, 1023),
            _ => return value.clone(),
        };
        let integer = value.ty.with_scalar(Type::Int(value.ty.width()));
        let bits = self.cast("bitcast", value, &integer);
        let sign = self.binary("and", &bits, &integer.signed_minimum());
        let limit = integer.splat(exponent(fraction_bits, bias) << fraction_bits);
        let is_small = self.compare("icmp ule", &self.binary("xor", &bits, &sign), &limit);
        self.cast("bitcast", &self.select(&is_small, &sign, &bits), &value.ty)
    }
}
