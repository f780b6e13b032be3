//! Literals and constant expressions, with C's operators and 64-bit arithmetic.

use common::Result;

use super::Parser;
use crate::{Literal, tokens::Kind};

/// The binary operators, from the loosest to the tightest.
const PRECEDENCE: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

#[derive(Clone, Copy)]
struct Number {
    literal: Literal,
    is_unsigned: bool,
}

fn integer(value: u64, is_unsigned: bool) -> Number {
    Number { literal: Literal::Integer(value), is_unsigned }
}

fn float(literal: Literal) -> Number {
    Number { literal, is_unsigned: false }
}

fn literal(text: &str) -> Option<Number> {
    let digits = text.trim_end_matches('U');
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'f' | b'F', rest @ ..] if rest.len() == 8 => {
            return Some(float(Literal::Single(u32::from_str_radix(&digits[2..], 16).ok()?)));
        }
        [b'0', b'd' | b'D', rest @ ..] if rest.len() == 16 => {
            return Some(float(Literal::Double(u64::from_str_radix(&digits[2..], 16).ok()?)));
        }
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        [b'0', b'b' | b'B', ..] => (&digits[2..], 2),
        _ if digits.contains(['.', 'e', 'E']) => {
            return Some(float(Literal::Double(text.parse::<f64>().ok()?.to_bits())));
        }
        [b'0', ..] => (digits, 8),
        _ => (digits, 10),
    };
    let value = u64::from_str_radix(digits, radix).ok()?;
    Some(integer(value, text.ends_with('U') || value > i64::MAX as u64))
}

fn apply(operator: &str, left: Number, right: Number) -> Option<Number> {
    let (Literal::Integer(a), Literal::Integer(b)) = (left.literal, right.literal) else { return None };
    let is_unsigned = left.is_unsigned || right.is_unsigned;
    let order = if is_unsigned { a.cmp(&b) } else { (a as i64).cmp(&(b as i64)) };
    let (usual, truth) = (|value| integer(value, is_unsigned), |holds: bool| integer(holds.into(), false));
    Some(match operator {
        "+" => usual(a.wrapping_add(b)),
        "-" => usual(a.wrapping_sub(b)),
        "*" => usual(a.wrapping_mul(b)),
        "/" if is_unsigned => usual(a.checked_div(b)?),
        "/" => usual((a as i64).checked_div(b as i64)? as u64),
        "%" => integer(a.checked_rem(b)?, false),
        "&" => usual(a & b),
        "|" => usual(a | b),
        "^" => usual(a ^ b),
        "<<" => integer(a.checked_shl(b.try_into().ok()?)?, left.is_unsigned),
        ">>" if left.is_unsigned => integer(a.checked_shr(b.try_into().ok()?)?, true),
        ">>" => integer((a as i64).checked_shr(b.try_into().ok()?)? as u64, false),
        "&&" => truth(a != 0 && b != 0),
        "||" => truth(a != 0 || b != 0),
        "==" => truth(order.is_eq()),
        "!=" => truth(order.is_ne()),
        "<" => truth(order.is_lt()),
        ">" => truth(order.is_gt()),
        "<=" => truth(order.is_le()),
        _ => truth(order.is_ge()),
    })
}

impl Parser<'_> {
    pub(super) fn constant(&mut self) -> Result<Literal> {
        Ok(self.expression(0)?.literal)
    }

    pub(super) fn integer(&mut self) -> Result<u64> {
        let literal = self.constant()?;
        self.as_integer(literal)
    }

    /// An integer with no operator after it, for where `>` or `(` may follow.
    pub(super) fn lone_integer(&mut self) -> Result<u64> {
        let number = self.unary(0)?;
        self.as_integer(number.literal)
    }

    /// The `+8` that may follow a name.
    pub(super) fn offset(&mut self) -> Result<i64> {
        Ok(if self.is_at("+") || self.is_at("-") { self.integer()? as i64 } else { 0 })
    }

    fn as_integer(&self, literal: Literal) -> Result<u64> {
        if let Literal::Integer(value) = literal { Ok(value) } else { Err(self.invalid("expected an integer")) }
    }

    fn expression(&mut self, depth: usize) -> Result<Number> {
        let condition = self.binary(0, depth)?;
        if !self.accept("?") {
            return Ok(condition);
        }
        let yes = self.expression(depth + 1)?;
        self.expect(":")?;
        let no = self.expression(depth + 1)?;
        let chosen = if self.as_integer(condition.literal)? != 0 { yes } else { no };
        Ok(Number { is_unsigned: yes.is_unsigned || no.is_unsigned, ..chosen })
    }

    /// An expression whose operators are at least as tight as `loosest`.
    fn binary(&mut self, loosest: usize, depth: usize) -> Result<Number> {
        let mut left = self.unary(depth)?;
        while let Some(level) = (loosest..PRECEDENCE.len()).find(|level| PRECEDENCE[*level].contains(&self.next.text)) {
            let operator = self.take().text;
            let right = self.binary(level + 1, depth + 1)?;
            left = apply(operator, left, right).ok_or_else(|| self.unsupported("this constant expression"))?;
        }
        Ok(left)
    }

    fn unary(&mut self, depth: usize) -> Result<Number> {
        self.check_depth(depth)?;
        if self.next.kind == Kind::Number {
            let text = self.take().text;
            return literal(text).ok_or_else(|| self.invalid("this number is malformed, or needs more than 64 bits"));
        }
        if self.accept("WARP_SZ") {
            return Ok(integer(32, false));
        }
        if self.accept("(") {
            let cast = [".s64", ".u64"].into_iter().find(|name| self.accept(name));
            if let Some(ty) = cast {
                self.expect(")")?;
                return Ok(Number { is_unsigned: ty == ".u64", ..self.unary(depth + 1)? });
            }
            let inner = self.expression(depth + 1)?;
            self.expect(")")?;
            return Ok(inner);
        }
        let Some(operator) = ["+", "-", "!", "~"].into_iter().find(|operator| self.accept(operator)) else {
            return Err(self.expected("a number"));
        };
        let operand = self.unary(depth + 1)?;
        match (operator, operand.literal) {
            ("+", _) => Ok(operand),
            ("-", Literal::Double(bits)) => Ok(float(Literal::Double(bits ^ 1 << 63))),
            ("-", Literal::Integer(value)) => Ok(integer(value.wrapping_neg(), operand.is_unsigned)),
            ("!", Literal::Integer(value)) => Ok(integer((value == 0).into(), false)),
            ("~", Literal::Integer(value)) => Ok(integer(!value, true)),
            _ => Err(self.invalid("this operator does not take this literal")),
        }
    }
}
