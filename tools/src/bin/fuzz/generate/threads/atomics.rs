//! Atomic updates whose order does not matter: each counter has one commutative operation for the whole kernel.
//!
//! Shared memory and the start of the output have the same counters, side by side.

use super::plan::any_width;
use super::{Company, Feature, Thread, memory};
use crate::generate::Generator;
use crate::generate::types::{I1, I32, I64, Type, Value};

pub const AREA_BYTES: u32 = 32;

/// `cmpxchg` stands for a loop that adds.
const OPERATIONS: &[&str] = &["add", "sub", "and", "or", "xor", "max", "min", "umax", "umin", "cmpxchg"];

#[derive(Clone)]
pub struct Counter {
    ty: Type,
    offset: u32,
    operation: &'static str,
}

/// The tickets that threads draw are the same set in any order, and so is their sum.
const TICKETS: u32 = 0;
const SUM_OF_TICKETS: u32 = 4;

pub fn counters(g: &Generator) -> Vec<Counter> {
    let (mut counters, mut end) = (Vec::new(), 8u32);
    loop {
        let ty = any_width(g);
        let offset = end.next_multiple_of(ty.width() / 8);
        end = offset + ty.width() / 8;
        if end > AREA_BYTES {
            return counters;
        }
        counters.push(Counter { ty, offset, operation: g.pick(OPERATIONS) });
    }
}

/// Without barriers, nothing could give shared counters their first values.
fn has_shared_counters(t: &Thread) -> bool {
    t.plan.has(Feature::Atomics) && t.plan.has(Feature::Barriers)
}

fn shared_words(t: &Thread) -> impl Iterator<Item = Value> {
    (0..AREA_BYTES).step_by(8).map(|offset| t.g.offset(&t.shared(&t.plan.counter_area), offset))
}

pub fn prepare(t: &Thread) {
    let g = t.g;
    if has_shared_counters(t) {
        let is_first = g.compare("icmp eq", &t.number, &I32.value(0));
        g.when(&is_first, || shared_words(t).for_each(|word| g.store(&t.noise(&I64), &word, 8)));
        memory::synchronise_block(g);
    }
}

/// The second barrier keeps later updates from these loads.
pub fn observe_shared(t: &Thread) {
    if has_shared_counters(t) {
        memory::synchronise_block(t.g);
        shared_words(t).for_each(|word| t.mix(&t.g.load(&I64, &word, 8)));
        memory::synchronise_block(t.g);
    }
}

pub fn update(t: &Thread, _: &Company) {
    let g = t.g;
    let shared = || t.shared(&t.plan.counter_area);
    let area = match g.below(4) {
        _ if !has_shared_counters(t) || t.may_return => g.output(),
        0 => g.output(),
        1 if t.plan.has(Feature::FlatPointers) => g.select(&t.condition(), &shared(), &g.output()),
        _ => shared(),
    };
    let ordering = g.pick(&["monotonic", "seq_cst"]);
    let apply = |operation, offset, value: &Value| {
        g.emit(&value.ty, format!("atomicrmw {operation} {}, {value} {ordering}", g.offset(&area, offset)))
    };
    if g.one_in(6) {
        apply("add", SUM_OF_TICKETS, &apply("add", TICKETS, &I32.value(1)));
        return;
    }
    let Counter { ty, offset, operation } = g.pick(&t.plan.counters);
    let value = t.noise(&ty);
    if operation == "cmpxchg" {
        return add_in_a_loop(g, &g.offset(&area, offset), &value, ordering);
    }
    // Many threads together would clear or set every bit.
    let is_rare = matches!(operation, "and" | "or");
    let takes_part = if is_rare { g.compare("icmp eq", &t.noise_below(50), &I32.value(0)) } else { t.condition() };
    g.when(&takes_part, || drop(apply(operation, offset, &value)));
}

fn add_in_a_loop(g: &Generator, address: &Value, value: &Value, ordering: &str) {
    let (before, [retry, end]) = (g.current_block(), ["retry", "end"].map(|stem| g.name(stem)));
    g.line(format!("br label %{retry}"));
    g.start_block(&retry);
    let guess = g.register(&value.ty);
    let exchange = format!("cmpxchg {address}, {guess}, {} {ordering} {ordering}", g.binary("add", &guess, value));
    let pair = g.emit(&Type::record([value.ty.clone(), I1]), exchange);
    let found = g.member(&pair, 0);
    g.prepend(&retry, &guess, format!("phi {} [ 0, %{before} ], [ {}, %{retry} ]", value.ty, found.text));
    g.line(format!("br {}, label %{end}, label %{retry}", g.member(&pair, 1)));
    g.start_block(&end);
}
