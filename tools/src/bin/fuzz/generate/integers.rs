//! Integer instructions, at any width.

use super::Generator;
use super::types::{Type, Value};

/// Computes a result from three operands of one integer type, whatever their values.
pub type Operation = fn(&Generator, &str, &[Value; 3]) -> Value;

/// Names that one function implements.
pub type Family = (&'static [&'static str], Operation);

pub const INSTRUCTIONS: &[Family] = &[
    (&["add", "sub", "mul", "and", "or", "xor"], |g, name, [a, b, _]| g.binary(name, a, b)),
    (&["udiv", "urem", "sdiv", "srem"], divide),
    (&["shl", "lshr", "ashr"], |g, name, [a, b, _]| g.binary(name, a, &shift_amount(g, b))),
    (&["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"], |g, name, [a, b, _]| {
        g.compare(&format!("icmp {name}"), a, b)
    }),
    (&["zext", "sext"], |g, name, [a, ..]| g.resize(name, a, &g.reshaped(&a.ty, Generator::integer_type))),
    (&["add nuw nsw", "mul nuw", "sub nsw", "mul nsw"], without_overflow),
    (&["select"], |g, _, [a, b, c]| g.select(&g.compare("icmp slt", c, a), a, b)),
    (&["freeze"], freeze),
];

pub fn fragment(g: &Generator) {
    match g.below(12) {
        0 => switch(g, &g.operand(&g.integer_type())),
        1 => super::memory::store_size(g, &g.integer_type()),
        2 => super::floats::convert(g),
        _ => apply(g, INSTRUCTIONS),
    }
}

/// One operation of `families`, at a random type.
pub fn apply(g: &Generator, families: &[Family]) {
    let (names, operation) = g.pick(families);
    let ty = g.maybe_vector(g.integer_type());
    let (a, b) = (g.variable(&ty), g.operand(&ty));
    // Few operations use the third operand, so it seldom costs instructions.
    let c = if g.one_in(2) { g.variable(&ty) } else { g.constant(&ty) };
    let operands = if g.one_in(4) { [b, a, c] } else { [a, b, c] };
    g.keep(&operation(g, g.pick(names), &operands));
}

fn divide(g: &Generator, name: &str, [a, b, _]: &[Value; 3]) -> Value {
    let ty = &a.ty;
    if ty.width() > 2 && !g.is_exhaustive() && g.one_in(4) {
        let length = 1 + g.below(ty.width() - 1);
        let positive = ty.with_bits(|bit| bit + 1 == length || bit < length && g.one_in(2));
        return g.binary(name, a, &positive);
    }
    let divisor = g.select(&g.compare("icmp eq", b, &ty.splat(0)), &ty.splat(1), b);
    if name.starts_with('u') {
        return g.binary(name, a, &divisor);
    }
    let is_minimum = g.compare("icmp eq", a, &ty.signed_minimum());
    let overflows = g.binary("and", &is_minimum, &g.compare("icmp eq", &divisor, &ty.splat(-1)));
    g.binary(name, &g.select(&overflows, &ty.splat(0), a), &divisor)
}

/// Brings `value` below its own width.
pub fn shift_amount(g: &Generator, value: &Value) -> Value {
    let (ty, width) = (&value.ty, value.ty.width());
    if !g.is_exhaustive() && g.one_in(3) {
        return ty.splat(g.below(width));
    }
    let masked = g.with_literal("and", value, width.next_power_of_two() - 1);
    if width.is_power_of_two() {
        return masked;
    }
    g.select(&g.compare("icmp ult", &masked, &ty.splat(width)), &masked, &g.with_literal("sub", &masked, width))
}

/// Arithmetic that promises not to wrap, on operands short enough for it.
fn without_overflow(g: &Generator, name: &str, [a, b, _]: &[Value; 3]) -> Value {
    let width = a.ty.width();
    if width < 3 {
        return g.binary("or disjoint", &g.binary("and", a, b), &g.binary("xor", a, b));
    }
    let shift = if name.contains("nuw") { "lshr" } else { "ashr" };
    let shorten = |value| g.with_literal(shift, value, width / 2 + 1);
    g.binary(name, &shorten(a), &shorten(b))
}

/// A frozen poison is unknown, but equal to itself.
fn freeze(g: &Generator, _: &str, [a, ..]: &[Value; 3]) -> Value {
    let frozen = g.emit(&a.ty, format!("freeze {a}"));
    let unknown = g.emit(&a.ty, format!("freeze {} {}", a.ty, g.pick(&["poison", "undef"])));
    g.binary("xor", &g.binary("xor", &frozen, &unknown), &unknown)
}

/// Distinct cases that the inputs reach, and others that differ from those only in the top bit.
pub fn cases(g: &Generator, ty: &Type) -> Vec<Value> {
    let top = ty.width() - 1;
    let mut cases: Vec<Value> = Vec::new();
    for _ in 0..1 + g.below(6) {
        let (low, flip) = (g.pick(&[0i64, 0, 1, 2, 3, -1, -2, 127, 128, 255]), g.one_in(4));
        let case = ty.with_bits(|bit| (low >> bit.min(63) & 1 == 1) != (flip && bit == top));
        if cases.iter().all(|other| other.text != case.text) {
            cases.push(case);
        }
    }
    cases
}

pub fn switch(g: &Generator, selector: &Value) {
    let (origin, join) = (g.current_block(), g.name("join"));
    let cases: Vec<_> = cases(g, &selector.ty).into_iter().map(|case| (case, g.name("case"))).collect();
    let targets: String = cases.iter().map(|(case, label)| format!(" {case}, label %{label}")).collect();
    g.line(format!("switch {selector}, label %{join} [{targets} ]"));
    let mut incoming = format!("[0, %{origin}]");
    for (number, (_, label)) in (1..).zip(&cases) {
        g.start_block(label);
        g.line(format!("br label %{join}"));
        incoming += &format!(", [{number}, %{label}]");
    }
    g.start_block(&join);
    g.keep(&g.emit(&Type::Int(32), format!("phi i32 {incoming}")));
}
