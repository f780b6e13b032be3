//! Reductions, rearrangements and masked memory.

use super::types::{I1, I8, I32, I64, Type, Value};
use super::{Generator, memory};

pub fn fragment(g: &Generator) {
    g.pick(&[reduce_integers, reduce_integers, reduce_reals, rearrange, masks, masked_memory, masked_memory])(g);
}

fn reduce_integers(g: &Generator) {
    let ty = g.vector_of(g.integer_type());
    let name = g.pick(&["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"]);
    g.keep(&g.intrinsic(&format!("vector.reduce.{name}"), ty.scalar(), &[&g.operand(&ty)]));
}

fn reduce_reals(g: &Generator) {
    let ty = g.vector_of(g.float_type());
    let vector = g.canonical(&g.operand(&ty));
    let reduce = |name, arguments: &[&Value]| g.intrinsic(&format!("vector.reduce.{name}"), ty.scalar(), arguments);
    g.keep(&match g.pick(&["fadd", "fmul", "fmin", "fmax", "fminimum", "fmaximum"]) {
        name @ ("fadd" | "fmul") => {
            let term = |value| if name == "fadd" { g.summand(value) } else { g.factor(value) };
            let start = g.operand(ty.scalar());
            g.canonical(&reduce(name, &[&term(&start), &term(&vector)]))
        }
        name @ ("fmin" | "fmax") => g.canonical_zero(&reduce(name, &[&vector])),
        name => g.canonical(&reduce(name, &[&vector])),
    });
}

fn rearrange(g: &Generator) {
    let ty = g.vector_of(g.number_type());
    let (lanes, vector) = (ty.lanes(), g.operand(&ty));
    let part = ty.scalar().clone().vector(1 + g.below(lanes));
    let place = I64.value(g.below(lanes / part.lanes()) * part.lanes());
    g.keep(&match g.below(6) {
        0 => g.intrinsic("vector.reverse", &ty, &[&vector]),
        1 => g.intrinsic("vector.extract", &part, &[&vector, &place]),
        2 => g.intrinsic("vector.insert", &ty, &[&vector, &g.operand(&part), &place]),
        3 if lanes % 2 == 0 => {
            let half = ty.scalar().clone().vector(lanes / 2);
            g.intrinsic("vector.deinterleave2", &Type::record([half.clone(), half]), &[&vector])
        }
        3 | 4 => g.intrinsic("vector.interleave2", &ty.scalar().clone().vector(2 * lanes), &[&vector, &g.operand(&ty)]),
        _ => g.intrinsic("vector.splice.left", &ty, &[&vector, &g.operand(&ty), &I32.value(g.below(lanes))]),
    });
}

fn mask(g: &Generator, shape: &Type) -> Value {
    if g.one_in(5) {
        return g.constant(&shape.with_scalar(I1));
    }
    let bytes = shape.with_scalar(I8);
    g.compare("icmp slt", &g.variable(&bytes), &bytes.splat(1))
}

fn masks(g: &Generator) {
    let ty = g.vector_of(Type::Int(g.pick(&[8, 16, 32, 64])));
    // The host cannot compress a single lane.
    g.keep(&match g.below(if ty.lanes() > 1 { 4 } else { 3 }) {
        0 => g.intrinsic("stepvector", &ty, &[]),
        1 => {
            let count = g.with_literal("add", &g.index(&I32, 16), 1);
            g.intrinsic("get.active.lane.mask", &ty.with_scalar(I1), &[&g.index(&I32, 8), &count])
        }
        2 => g.intrinsic("experimental.cttz.elts", &I32, &[&mask(g, &ty), &I1.value(false)]),
        _ => g.intrinsic("experimental.vector.compress", &ty, &[&g.operand(&ty), &mask(g, &ty), &g.operand(&ty)]),
    });
}

fn masked_memory(g: &Generator) {
    let element = if g.one_in(4) { g.float_type() } else { Type::Int(g.pick(&[8, 16, 32, 64])) };
    let capacity = 8 * memory::SCRATCH_BYTES / element.width();
    let ty = element.clone().vector(g.vector_of(element.clone()).lanes().min(capacity));
    let (scratch, mask, values) = (g.scratch(), mask(g, &ty), g.operand(&ty));
    let scattered = || g.step(&element, &scratch, &g.index(&ty.with_scalar(I64), capacity));
    // The last two take only pointers in the default address space.
    match g.below(if scratch.ty == Type::Pointer(0) { 6 } else { 4 }) {
        0 => return g.keep(&g.intrinsic("masked.load", &ty, &[&scratch, &mask, &values])),
        1 => return g.keep(&g.intrinsic("masked.gather", &ty, &[&scattered(), &mask, &values])),
        2 => g.void_intrinsic("masked.store", &[&values, &scratch, &mask]),
        3 => g.void_intrinsic("masked.scatter", &[&values, &scattered(), &mask]),
        4 => return g.keep(&g.intrinsic("masked.expandload", &ty, &[&scratch, &mask, &values])),
        _ => g.void_intrinsic("masked.compressstore", &[&values, &scratch, &mask]),
    }
    g.observe_scratch(&scratch);
}
