//! Vectors of any length and element: shuffles, lanes, bit casts and pointers.

use super::types::{I1, I8, I32, I64, Type, Value};
use super::{Generator, integers, memory};

pub fn fragment(g: &Generator) {
    let element = if g.one_in(6) { I1 } else { g.number_type() };
    let ty = g.vector_of(element);
    g.pick(&[shuffle, shuffle, lanes, bit_cast, bit_cast, arithmetic, select, pointers, memory::store_size])(g, &ty);
}

fn shuffle(g: &Generator, ty: &Type) {
    let result = g.vector_of(ty.scalar().clone());
    let unary = g.one_in(3);
    let sources = if unary { ty.lanes() } else { 2 * ty.lanes() };
    let second = if unary { ty.value("poison") } else { g.operand(ty) };
    let hole = g.one_in(4).then(|| g.below(result.lanes()));
    let index = |lane| if hole == Some(lane) { I32.value("poison") } else { I32.value(g.below(sources)) };
    let mask = result.with_scalar(I32).composite(&(0..result.lanes()).map(index).collect::<Vec<_>>());
    let shuffled = g.emit(&result, format!("shufflevector {}, {second}, {mask}", g.operand(ty)));
    g.keep(&match hole {
        Some(lane) => insert(g, &shuffled, &I32.value(lane)),
        None => shuffled,
    });
}

fn insert(g: &Generator, vector: &Value, lane: &Value) -> Value {
    g.emit(&vector.ty, format!("insertelement {vector}, {}, {lane}", g.operand(vector.ty.scalar())))
}

fn lanes(g: &Generator, ty: &Type) {
    let vector = insert(g, &g.operand(ty), &g.small(ty.lanes()));
    g.keep(&g.emit(ty.scalar(), format!("extractelement {vector}, {}", g.small(ty.lanes()))));
    g.keep(&vector);
}

fn bit_cast(g: &Generator, ty: &Type) {
    let bits = ty.bits();
    let divisors: Vec<_> = (1..=bits.min(33)).filter(|lanes| bits.is_multiple_of(*lanes)).collect();
    let lanes = g.pick(&divisors);
    let width = bits / lanes;
    let scalar = if matches!(width, 32 | 64) && g.one_in(3) { Type::Float(width) } else { Type::Int(width) };
    let other = if lanes == 1 && !g.one_in(4) { scalar } else { scalar.vector(lanes) };
    let (from, to) = g.pick(&[(ty, &other), (&other, ty)]);
    g.keep(&g.cast("bitcast", &g.operand(from), to));
}

fn arithmetic(g: &Generator, ty: &Type) {
    let ty = ty.with_scalar(Type::Int(ty.width()));
    let (names, operation) = g.pick(integers::INSTRUCTIONS);
    g.keep(&operation(g, g.pick(names), &[g.variable(&ty), g.operand(&ty), g.constant(&ty)]));
}

fn select(g: &Generator, ty: &Type) {
    let condition = if g.one_in(2) { g.condition() } else { g.operand(&ty.with_scalar(I1)) };
    g.keep(&g.select(&condition, &g.operand(ty), &g.operand(ty)));
}

fn pointers(g: &Generator, shape: &Type) {
    let ty = g.input().ty.vector(shape.lanes().min(9));
    let vector = g.operand(&ty);
    match g.below(6) {
        0 => g.keep(&g.compare(g.pick(&["icmp eq", "icmp ne", "icmp ult", "icmp uge"]), &vector, &g.operand(&ty))),
        1 => g.keep(&g.cast("inttoptr", &g.cast("ptrtoint", &vector, &ty.with_scalar(I64)), &ty)),
        2 => {
            let moved = g.step(&Type::Int(16), &vector, &g.index(&g.pick(&[I32, ty.with_scalar(I32)]), 32));
            g.keep(&g.load(&I8, &g.lane(&moved, g.below(ty.lanes())), 1));
        }
        3 => {
            let generic = g.cast("addrspacecast", &vector, &ty.with_scalar(Type::Pointer(g.flavour.space(4))));
            g.keep(&g.load(&I8, &g.lane(&generic, g.below(ty.lanes())), 1));
        }
        4 => shuffle(g, &ty),
        _ => g.pick(&[lanes, select])(g, &ty),
    }
}
