//! The C library calls that compilers assume to exist.

use super::types::{I8, I32, I64};
use super::{Generator, memory};

pub fn fragment(g: &Generator) {
    let text = g.generic(&g.scratch());
    let half = memory::SCRATCH_BYTES / 2;
    if g.one_in(3) {
        g.declare(format!("declare i64 @strlen({})", text.ty));
        g.store(&I8.value(0), &g.offset(&text, half + g.below(half)), 1);
        return g.keep(&g.emit(&I64, format!("call i64 @strlen({})", g.step(&I8, &text, &g.small(half)))));
    }
    // A copy of the first half that differs in one byte at most, so that comparisons get past the first.
    let copy = g.offset(&text, half);
    g.store(&g.load(&I64.array(half / 8), &text, 8), &copy, 8);
    g.store(&g.operand(&I8), &g.step(&I8, &copy, &g.small(half)), 1);
    let other = if g.one_in(4) { g.generic(&g.operand(&g.input().ty)) } else { copy };
    let length = g.resize("zext", &g.small(half + 1), &I64);
    // Only the sign of memcmp's result is specified, and only whether bcmp's is zero.
    let (name, tests): (_, &[_]) = g.pick(&[("memcmp", &["icmp slt", "icmp sgt"][..]), ("bcmp", &["icmp eq"])]);
    g.declare(format!("declare i32 @{name}({0}, {0}, i64)", text.ty));
    let order = g.emit(&I32, format!("call i32 @{name}({text}, {other}, {length})"));
    for test in tests {
        g.keep(&g.compare(test, &order, &I32.value(0)));
    }
}
