//! Atomic operations on one work-item, which tests their arithmetic and the bytes around them.

use super::types::{I1, Type, Value};
use super::{Generator, memory};

const INTEGER_OPERATIONS: &[&str] = &[
    "xchg",
    "add",
    "sub",
    "and",
    "nand",
    "or",
    "xor",
    "max",
    "min",
    "umax",
    "umin",
    "uinc_wrap",
    "udec_wrap",
    "usub_cond",
    "usub_sat",
];
const REAL_OPERATIONS: &[&str] = &["xchg", "fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum"];
const ORDERINGS: &[&str] = &["monotonic", "acquire", "release", "acq_rel", "seq_cst"];
const LOAD_ORDERINGS: &[&str] = &["monotonic", "acquire", "seq_cst"];
const STORE_ORDERINGS: &[&str] = &["monotonic", "release", "seq_cst"];

pub fn fragment(g: &Generator) {
    let ty = match g.below(8) {
        0 => g.input().ty,
        1 | 2 => Type::Float(g.pick(&[32, 64])),
        _ => Type::Int(g.pick(&[8, 16, 32, 32, 64])),
    };
    let scratch = g.scratch();
    let align = ty.width() / 8;
    let address = g.step(&ty, &scratch, &g.small(memory::SCRATCH_BYTES / align));
    let is_real = matches!(ty, Type::Float(_));
    let operand = || if is_real { g.canonical(&g.operand(&ty)) } else { g.operand(&ty) };
    let first = operand();
    g.line(format!("store atomic {first}, {address} {}, align {align}", g.pick(STORE_ORDERINGS)));
    if g.one_in(8) {
        g.line(format!("fence {}", g.pick(&ORDERINGS[1..])));
    }
    if !is_real && g.one_in(4) {
        compare_exchange(g, &address, &g.select(&g.condition(), &first, &operand()));
    } else {
        let operation = match ty {
            Type::Int(_) => g.pick(INTEGER_OPERATIONS),
            Type::Float(_) => g.pick(REAL_OPERATIONS),
            _ => "xchg",
        };
        g.keep(&g.emit(&ty, format!("atomicrmw {operation} {address}, {} {}", operand(), g.pick(ORDERINGS))));
    }
    let last = g.emit(&ty, format!("load atomic {ty}, {address} {}, align {align}", g.pick(LOAD_ORDERINGS)));
    match ty {
        Type::Int(_) => {
            g.observe_scratch(&scratch);
            g.keep(&last);
        }
        Type::Float(_) => g.keep(&g.canonical_zero(&last)),
        _ => g.keep(&last),
    }
}

fn compare_exchange(g: &Generator, address: &Value, expected: &Value) {
    let (new, success, failure) = (g.operand(&expected.ty), g.pick(ORDERINGS), g.pick(LOAD_ORDERINGS));
    let pair = Type::record([expected.ty.clone(), I1]);
    g.keep(&g.emit(&pair, format!("cmpxchg {address}, {expected}, {new} {success} {failure}")));
}
