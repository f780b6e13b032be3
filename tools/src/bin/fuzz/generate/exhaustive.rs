//! Programs that apply one operation to every combination of narrow operands.

use fastrand::Rng;

use super::integers::{self, Operation};
use super::types::{I32, Type, Value};
use super::{Flavour, Generator, Program, floats, intrinsics};

const WIDEST: u32 = 8;

/// Enough for every shift amount of a funnel shift, and as many beyond.
const THIRD_OPERAND_BITS: u32 = 4;

/// Program `number` of the series, if there are so many.
pub fn exhaustive(number: u64, flavour: Flavour) -> Option<Program> {
    let families = integers::INSTRUCTIONS.iter().chain(intrinsics::INTEGER).chain(floats::ROUND_TRIPS);
    let mut operations = families.flat_map(|(names, operation)| names.iter().map(move |name| (*name, *operation)));
    let (name, operation) = operations.nth(usize::try_from(number / u64::from(WIDEST)).ok()?)?;
    let width = 1 + (number % u64::from(WIDEST)) as u32;
    let g = Generator::new(number, Rng::with_seed(number), flavour, Vec::new(), 0);
    every_combination(&g, name, operation, width);
    Some(g.finish())
}

fn every_combination(g: &Generator, name: &str, operation: Operation, width: u32) {
    let bits = 2 * width + if name.starts_with("fsh") { width.min(THIRD_OPERAND_BITS) } else { 0 };
    g.line("br label %loop");
    g.start_block("loop");
    let counter = g.register(&I32);
    let operand =
        |index| -> Value { g.cast("trunc", &g.with_literal("lshr", &counter, index * width), &Type::Int(width)) };
    g.observe(&operation(g, name, &[0, 1, 2].map(operand)));
    let next = g.with_literal("add", &counter, 1);
    g.prepend("loop", &counter, format!("phi i32 [0, %entry], [{}, %{}]", next.text, g.current_block()));
    g.line(format!("br {}, label %done, label %loop", g.compare("icmp eq", &next, &I32.value(1 << bits))));
    g.start_block("done");
}

impl Generator {
    /// Whether operations must use the operands that they are given, and not constants in their stead.
    pub(super) fn is_exhaustive(&self) -> bool {
        self.kinds.is_empty()
    }
}
