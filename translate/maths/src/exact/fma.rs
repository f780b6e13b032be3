//! The fused multiply-add.

use super::unpacked::Unpacked;
use crate::{
    code::{Bool, Int, Real},
    format::two_to,
    pair::Pair,
};

/// Operands near the ends of the range are scaled toward 1, where the sum is exact, and the result is scaled back.
pub fn fma<'a>(a: Real<'a>, b: Real<'a>, c: Real<'a>) -> Real<'a> {
    let (body, format, operands) = (a.body, a.body.format, [a, b, c]);
    let min_exponent = 1 - format.bias();
    if body.library.has_fma {
        let result = a.fused_mul_add(b, c);
        let [a_is_kept, b_is_kept, c_is_kept] = operands.map(|x| is_zero_or_reaches(x, min_exponent));
        let result_is_kept = result.magnitude_bits().ge(format.leading_bit()) | a.eq(0.0) | b.eq(0.0);
        return (a_is_kept & b_is_kept & c_is_kept & result_is_kept).branch(
            || result,
            || {
                let (scaled, scale) = scale_operands(operands);
                scale_back(rounded_sum(scaled), scale, scaled, c)
            },
        );
    }
    // Then every intermediate is a multiple of the smallest normal number, and none overflows.
    let is_ordinary = is_zero_or_reaches(a, min_exponent / 2 + format.fraction_bits())
        & is_zero_or_reaches(b, min_exponent / 2 + format.fraction_bits())
        & is_zero_or_reaches(c, min_exponent + format.fraction_bits())
        & (a.abs() + b.abs() + c.abs()).lt(two_to(format.bias() / 2 - 1));
    let (scaled, scale) = is_ordinary.branch(|| (operands, body.int(0)), || scale_operands(operands));
    let terms = rounded_sum(scaled);
    is_ordinary.branch(
        // Adding a zero could change the sign of a zero.
        || terms.low.eq(0.0).select(terms.high, terms.high + terms.low),
        || scale_back(terms, scale, scaled, c),
    )
}

fn is_zero_or_reaches(x: Real, exponent: i64) -> Bool {
    (x.magnitude_bits() - 1).unsigned_ge(x.body.format.power_bits(exponent) - 1)
}

/// Two terms whose sum rounds as `a * b + c` does, after Boldo and Melquiond: the lower is rounded to odd.
fn rounded_sum([a, b, c]: [Real; 3]) -> Pair {
    let product = Pair::product(a, b);
    let sum = Pair::sum(product.high, c);
    let rest = Pair::sum(sum.low, product.low);
    let bits = rest.high.bits();
    let truncated = bits + (bits ^ rest.low.bits()).signed_shr(a.body.format.width() - 1);
    Pair { high: sum.high, low: rest.low.eq(0.0).select(rest.high, (truncated | 1).decode()) }
}

/// Operands near 1, and the exponent to add to their result. Zero, infinity and NaN stay as they are.
fn scale_operands([a, b, c]: [Real; 3]) -> ([Real; 3], Int) {
    let (body, precision) = (a.body, a.body.format.precision());
    let [a_parts, b_parts, c_parts] = [a, b, c].map(Unpacked::new);
    // A term that is far below the other only breaks ties, so it may be moved closer.
    let product_exponent = a_parts.exponent + b_parts.exponent;
    let scale = product_exponent.max(c_parts.exponent - (precision + 4)).replace_if(c.is_zero(), product_exponent);
    let c_exponent = (c_parts.exponent - scale).max(-2 * precision - 4);
    let scaled =
        [(a, a_parts, body.int(0)), (b, b_parts, body.int(0)), (c, c_parts, c_exponent)].map(|(x, parts, exponent)| {
            x.is_regular().select((Unpacked { exponent, ..parts }.pack_normal() | x.sign_bit()).decode(), x)
        });
    (scaled, scale)
}

fn scale_back<'a>(terms: Pair<'a>, scale: Int<'a>, [a, b, c]: [Real<'a>; 3], addend: Real<'a>) -> Real<'a> {
    let sum = Pair::sum(terms.high, terms.low);
    let is_opposed = (sum.high.bits() ^ sum.low.bits()).lt(0);
    let excess = a.body.word(1).replace_if(is_opposed, -1).replace_if(sum.low.eq(0.0), 0);
    let parts = Unpacked::normal(sum.high);
    let result = (Unpacked { exponent: parts.exponent + scale, ..parts }.pack(excess) | sum.high.sign_bit()).decode();

    // A sum that is zero, infinite or NaN needs no care, and infinite operands have made ours a NaN.
    let product = a * b;
    let result = sum.high.abs().gt(0.0).select(result, product + c);
    result.replace_if(product.eq(0.0) & c.ne(0.0), addend)
}
