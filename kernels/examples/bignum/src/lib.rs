//! 256-bit arithmetic on carry chains.

#![no_std]

use kernels_device::prelude::*;

/// Lowest limb first.
#[derive(Clone, Copy, Default, Plain)]
pub struct U256(pub [u64; 4]);

impl U256 {
    fn wrapping_add(self, other: Self) -> Self {
        let (mut sum, mut carry) = (Self::default(), false);
        for i in 0..4 {
            (sum.0[i], carry) = self.0[i].carrying_add(other.0[i], carry);
        }
        sum
    }

    fn wrapping_mul(self, other: Self) -> Self {
        let mut product = Self::default();
        for i in 0..4 {
            let mut carry = 0;
            for j in 0..4 - i {
                (product.0[i + j], carry) = self.0[i].carrying_mul_add(other.0[j], product.0[i + j], carry);
            }
        }
        product
    }
}

/// Replaces each `x` with `x * factor + term`, modulo 2²⁵⁶.
#[kernel]
pub fn multiply_add(mut numbers: Output<U256>, factor: U256, term: U256) {
    if let Some(x) = numbers.own() {
        *x = x.wrapping_mul(factor).wrapping_add(term);
    }
}
