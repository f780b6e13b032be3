//! Mixes results into the output buffer, so that a fault in any bit shows.

use super::Generator;
use super::types::{I1, I64, Type, Value};

impl Generator {
    /// Observes a value, and offers it to later fragments.
    pub fn keep(&self, value: &Value) {
        self.observe(value);
        self.remember(value);
    }

    pub fn observe(&self, value: &Value) {
        let slot = self.offset(&self.output(), 8 * self.below(32));
        let old = self.load(&I64, &slot, 8);
        // Without the shift, faults that recur in a regular pattern could cancel.
        let stirred = self.binary("xor", &old, &self.with_literal("lshr", &old, 29));
        self.store(&self.mix(stirred, value), &slot, 8);
    }

    fn mix(&self, hash: Value, value: &Value) -> Value {
        match &value.ty {
            Type::Int(width) => (0..*width).step_by(64).fold(hash, |hash, shift| {
                let part = if shift == 0 { value.clone() } else { self.with_literal("lshr", value, shift) };
                let scaled = self.with_literal("mul", &hash, 1_000_000_007);
                self.binary("add", &scaled, &self.resize("zext", &part, &I64))
            }),
            Type::Float(_) | Type::BFloat => self.mix(hash, &self.cast("bitcast", value, &Type::Int(value.ty.width()))),
            Type::Pointer(_) => self.mix(hash, &self.distance(&self.input(), value)),
            Type::Vector(lanes, _) => (0..*lanes).fold(hash, |hash, lane| self.mix(hash, &self.lane(value, lane))),
            aggregate => {
                let count = aggregate.members().map_or(0, |members| members.len());
                (0..count).fold(hash, |hash, index| self.mix(hash, &self.member(value, index)))
            }
        }
    }

    /// The bytes between two pointers into one object.
    pub fn distance(&self, from: &Value, to: &Value) -> Value {
        self.binary("sub", &self.cast("ptrtoint", to, &I64), &self.cast("ptrtoint", from, &I64))
    }

    /// Replaces any NaN by one particular NaN, since arithmetic leaves the sign and payload unspecified.
    pub fn canonical(&self, value: &Value) -> Value {
        let value = &self.flushed(value);
        let is_nan = self.emit(&value.ty.with_scalar(I1), format!("fcmp uno {value}, zeroinitializer"));
        self.select(&is_nan, &value.ty.real(f64::NAN), value)
    }

    /// Like [`Self::canonical`], for operations that may also return either zero.
    pub fn canonical_zero(&self, value: &Value) -> Value {
        self.canonical(&self.binary("fadd", &self.flushed(value), &value.ty.real(0.0)))
    }
}
