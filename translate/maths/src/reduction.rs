//! Reducing an angle to within π/4 of a multiple of π/2.

use std::f64::consts::FRAC_2_PI;

use crate::{
    code::{Int, Real},
    coefficients::{HALF_PI, HALF_PI_PIECES, TWO_OVER_PI},
    exact::Unpacked,
    format::two_to,
    pair::Pair,
};

/// The rest of an angle that is not negative, and the low two bits of the multiple. Infinity gives NaN.
pub fn reduce(angle: Real) -> (Pair, Int) {
    let is_large = angle.gt(two_to(angle.body.format.precision() / 2)) & angle.lt(f64::INFINITY);
    is_large.branch(|| reduce_large(angle), || reduce_small(angle))
}

/// Cody and Waite's method. The products with the short pieces are exact, and so are the first two differences.
fn reduce_small(angle: Real) -> (Pair, Int) {
    let (multiple, quadrant) = angle.nearest_multiple(FRAC_2_PI);
    let [first, second, third, fourth, last] = HALF_PI_PIECES.entries(angle.body.format).map(|piece| -piece);
    let coarse = Pair::ordered_sum(multiple.mul_add(second, multiple.mul_add(first, angle)), multiple * third);
    let fine = Pair::ordered_sum(coarse.high, multiple * fourth);
    (fine.plus_small(multiple.mul_add(last, coarse.low)).normalised(), quadrant)
}

/// Payne and Hanek's method: the product with 2/π modulo 4, in fixed point. Words are `i32`s, the highest first.
fn reduce_large(angle: Real) -> (Pair, Int) {
    let (body, format, parts) = (angle.body, angle.body.format, Unpacked::normal(angle));
    // Earlier bits of 2/π only add multiples of 4. The table's units are at position 31, so its twos are at 30.
    let window = bits_of_two_over_pi(parts.exponent + (30 - format.fraction_bits()), format.choose(3, 6));
    let mut product = vec![body.int(0); window.len()];
    for place in 0..format.choose(1, 2) {
        let digit = (parts.significand >> (32 * place as i64)).to_i32().zero_extend();
        let mut carry = digit.constant(0);
        for (word, factor) in product.iter_mut().zip(&window[place..]).rev() {
            let sum = factor.zero_extend() * digit + word.zero_extend() + carry;
            (*word, carry) = (sum.to_i32(), sum >> 32);
        }
    }
    let quadrant = (product[0] + (1 << 29)) >> 30;
    product[0] = product[0] - (quadrant << 30);
    (signed_fraction(&product) * HALF_PI, quadrant)
}

/// `length` words of the table from a bit position, picked by a barrel shifter of selects.
fn bits_of_two_over_pi(position: Int, length: usize) -> Vec<Int> {
    let body = position.body;
    let mut words: Vec<_> = TWO_OVER_PI.iter().map(|&word| body.int(word.into())).collect();
    for stage in (0..body.format.choose(3, 5)).rev() {
        let (distance, moves) = (1 << stage, position.has_bit(5 + stage));
        words = (0..length + distance).map(|index| moves.select(words[index + distance], words[index])).collect();
    }
    let shift = position & 31;
    // A single shift by 32 would be poison.
    words.windows(2).map(|pair| pair[0] << shift | pair[1] >> 1 >> (shift ^ 31)).collect()
}

/// The value of a two's complement number with 30 bits of fraction in its first word.
fn signed_fraction<'a>(words: &[Int<'a>]) -> Pair<'a> {
    let format = words[0].body.format;
    // Chunks are short enough to convert exactly. Five outlast the worst cancellation, of 30 or 62 bits, by over `p`.
    let chunk_bits = format.width() / 2;
    let mut chunks = (0..5).map(|index| {
        let end = (index + 1) * chunk_bits;
        let (word, shift) = (words[(end as usize - 1) / 32], -end & 31);
        let chunk = match index {
            0 => word.signed_shr(shift),
            _ => (word >> shift).to_unsigned_word() & ((1 << chunk_bits) - 1),
        };
        chunk.to_real() * two_to(2 - end)
    });
    let first = Pair::from(chunks.next().expect("five chunks"));
    chunks.fold(first, |sum, chunk| Pair::ordered_sum(sum.high, chunk).plus_small(sum.low))
}
