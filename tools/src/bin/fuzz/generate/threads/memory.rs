//! Barriers, and the data that threads exchange through memory.

use super::plan::any_width;
use super::{Company, Feature, Thread};
use crate::generate::Generator;
use crate::generate::types::{I1, I8, I32, I64, Type, Value};

fn bytes(ty: &Type) -> u32 {
    ty.width() / 8
}

/// An integer type of at most this many bytes.
fn width_up_to(g: &Generator, most_bytes: u32) -> Type {
    Type::Int(8 << g.below(most_bytes.min(8).ilog2() + 1))
}

/// In OpenCL a kernel has a parameter for dynamic shared memory only if it uses some, so one use must survive `opt`.
pub fn prepare(t: &Thread) {
    let (g, plan) = (t.g, t.plan);
    let Some(dynamic) = &plan.dynamic else { return };
    g.when(&g.compare("icmp eq", &t.number, &I32.value(0)), || {
        g.line(format!("store volatile i8 0, {}", t.shared(dynamic)));
    });
}

pub fn synchronise_block(g: &Generator) {
    g.void_intrinsic("nvvm.barrier.cta.sync.aligned.all", &[&I32.value(0)]);
}

/// A barrier that gives the number of threads in which some condition holds.
pub fn count_votes(t: &Thread) -> Value {
    t.g.intrinsic("nvvm.barrier.cta.red.popc.aligned.all", &I32, &[&I32.value(0), &t.condition()])
}

pub fn barrier(t: &Thread, _: &Company) {
    let g = t.g;
    match g.pick(&["sync", "popc", "and", "or"]) {
        "sync" => synchronise_block(g),
        "popc" => t.mix(&count_votes(t)),
        name => t.mix(&g.intrinsic(
            &format!("nvvm.barrier.cta.red.{name}.aligned.all"),
            &I1,
            &[&I32.value(0), &t.condition()],
        )),
    }
}

/// Neighbouring threads write neighbouring elements, and then each reads anywhere among them, at another width.
pub fn block_exchange(t: &Thread, company: &Company) {
    let (g, plan) = (t.g, t.plan);
    let (shared, global) = (|| t.shared(&plan.block_area), || t.global_slots(plan.shape.exchange_offset()));
    let area = match g.below(4) {
        0 => global(),
        1 if plan.has(Feature::FlatPointers) => {
            g.select(&g.cast("trunc", &t.block_below(2), &I1), &shared(), &global())
        }
        _ => shared(),
    };
    let written = any_width(g);
    g.store(&t.noise(&written), &g.step(&written, &area, &t.number), bytes(&written));
    barrier(t, company);
    let length = bytes(&written) * plan.shape.block_threads();
    let read = width_up_to(g, length);
    t.mix(&g.load(&read, &g.step(&read, &area, &t.noise_below(length / bytes(&read))), bytes(&read)));
    synchronise_block(g);
}

/// Each lane writes its element, and reads a part of another's.
pub fn warp_exchange(t: &Thread, company: &Company) {
    let (g, ty, mask) = (t.g, &t.plan.lane_type, t.required_mask(company));
    let wanted = if g.one_in(2) { t.noise_below(32) } else { g.with_literal("xor", &t.lane, 1 << g.below(5)) };
    let partner = g.select(&t.is_present(company, &mask, &wanted), &wanted, &t.lane);
    let partner = g.binary("add", &g.binary("sub", &t.number, &t.lane), &partner);
    let area = t.shared(&t.plan.lane_area);
    g.store(&t.noise(ty), &g.step(ty, &area, &t.number), bytes(ty));
    g.void_intrinsic("nvvm.bar.warp.sync", &[&mask]);
    let (part, address) = any_part(t, &g.step(ty, &area, &partner));
    t.mix(&g.load(&part, &address, bytes(&part)));
    g.void_intrinsic("nvvm.bar.warp.sync", &[&mask]);
}

/// The type and address of a part of the lane's element at `element`.
fn any_part(t: &Thread, element: &Value) -> (Type, Value) {
    let whole = bytes(&t.plan.lane_type);
    let part = width_up_to(t.g, whole);
    let address = t.g.step(&part, element, &t.noise_below(whole / bytes(&part)));
    (part, address)
}

/// Each thread uses memory of its own through a pointer that is shared in some, global in some and private in others.
pub fn own_slot(t: &Thread, _: &Company) {
    let (g, ty) = (t.g, &t.plan.lane_type);
    let places = [g.step(ty, &t.shared(&t.plan.lane_area), &t.number), t.result_slot(), g.alloca(&I64, 8)];
    let first = g.below(3) as usize;
    let mut pointer = places[first].clone();
    for other in 1..=1 + g.below(2) as usize {
        pointer = g.select(&t.condition(), &pointer, &places[(first + other) % 3]);
    }
    if g.one_in(3) {
        let holder = g.alloca(&pointer.ty, 8);
        g.line(format!("store volatile {pointer}, {holder}, align 8"));
        pointer = g.emit(&pointer.ty, format!("load volatile ptr, {holder}, align 8"));
    }
    g.store(&t.noise(ty), &pointer, bytes(ty));
    if g.one_in(3) {
        let symbol = g.symbol("f");
        g.function(&symbol, &[pointer.ty.clone(), I8], |parameters| {
            let old = g.load(&I8, &parameters[0], 1);
            g.store(&parameters[1], &parameters[0], 1);
            old
        });
        t.mix(&g.call(&symbol, &I8, &[g.step(&I8, &pointer, &t.noise_below(bytes(ty))), t.noise(&I8)]));
    } else {
        let (part, address) = any_part(t, &pointer);
        g.store(&t.noise(&part), &address, bytes(&part));
    }
    t.mix(&g.load(ty, &pointer, bytes(ty)));
}
