//! Tables of every type, read at an index that the optimiser cannot know, so that their bytes reach the output.

use super::Generator;
use super::globals::pointer_constant;
use super::types::{I1, I8, I32, I64, Type, Value};

const ROWS: u32 = 2;

/// A number or a vector, with the rare ones as likely as the usual.
fn leaf_type(g: &Generator) -> Type {
    let odd = Type::Int(g.pick(&[2, 7, 9, 24, 33, 48, 65, 72, 96, 128, 129]));
    let scalar = g.pick(&[I1, odd, Type::Float(16), Type::BFloat, g.float_type(), g.integer_type()]);
    match g.below(4) {
        0 => scalar.vector(3),
        1 => g.vector_of(scalar),
        _ => scalar,
    }
}

fn row_type(g: &Generator, depth: u32) -> Type {
    let member = || row_type(g, g.below(depth));
    match depth {
        0 => leaf_type(g),
        _ if g.one_in(3) => member().array(g.below(3)),
        _ => Type::Struct { packed: g.one_in(3), fields: (0..g.below(4)).map(|_| member()).collect() },
    }
}

/// Defines a table of `rows`, and gives the address of one.
fn any_row(g: &Generator, rows: &[Value]) -> Value {
    let ty = &rows[0].ty;
    let (kind, space) = g.pick(&[("constant", 0), ("constant", 1), ("constant", 2), ("global", 1)]);
    let space = if space == 1 { g.pick(&[1, g.flavour.space(1)]) } else { g.flavour.space(space) };
    let table = g.global(kind, space, &ty.clone().array(ROWS).composite(rows), g.pick(&[1, 8, 64]));
    g.step(ty, &table, &g.index(&I64, ROWS))
}

pub fn numbers(g: &Generator) {
    let ty = row_type(g, g.below(3));
    let row = any_row(g, &[(); ROWS as usize].map(|()| g.constant(&ty)));
    g.observe(&g.load(&ty, &row, 1));
    let (part, address) = g.descend(&ty, &row);
    if part.members().is_none() && part.bits() >= 8 && part.bits().is_multiple_of(8) {
        g.keep(&g.load(&I8, &g.step(&I8, &address, &g.small(part.bits() / 8)), 1));
    }
}

/// Rows with an address that may lie before or beyond its object, and the distance back.
pub fn addresses(g: &Generator) {
    let pointer = Type::Pointer(g.flavour.space(4));
    let scalar = g.pick(&[pointer.clone(), pointer.clone(), I64]);
    let holder = g.pick(&[scalar.clone(), scalar.clone(), scalar.clone().array(1), scalar.clone().vector(3)]);
    let tag = leaf_type(g);
    let ty = Type::Struct { packed: g.one_in(2), fields: vec![tag.clone(), holder.clone(), I64] };
    let rows = [(); ROWS as usize].map(|()| {
        let distance = g.pick(&[0, 1, 16, 1000, 1 << 33]) * g.pick(&[1, -1i64]);
        let address = || displaced(g, &scalar, distance);
        let held = match holder == scalar {
            true => address(),
            false => holder.composite(&(0..holder.lanes()).map(|_| address()).collect::<Vec<_>>()),
        };
        ty.composite(&[g.constant(&tag), held, I64.value(-distance)])
    });
    let row = g.load(&ty, &any_row(g, &rows), 1);
    g.observe(&g.member(&row, 0));
    let held = g.member(&row, 1);
    let address = match holder {
        Type::Array(..) => g.member(&held, 0),
        Type::Vector(lanes, _) => g.lane(&held, g.below(lanes)),
        _ => held,
    };
    let (address, back) = (g.cast("inttoptr", &address, &pointer), g.member(&row, 2));
    g.keep(&g.load(&I32, &g.emit(&pointer, format!("getelementptr i8, {address}, {back}")), 4));
}

/// A constant of `ty`, which is `distance` bytes from a word.
fn displaced(g: &Generator, ty: &Type, distance: i64) -> Value {
    let word = pointer_constant(g);
    let moved = word.ty.value(format!("getelementptr (i8, {word}, i64 {distance})"));
    match ty {
        Type::Pointer(_) => moved,
        _ if g.one_in(2) => ty.value(format!("ptrtoint ({moved} to i64)")),
        _ => ty.value(format!("sub (i64 ptrtoint ({word} to i64), i64 {})", -distance)),
    }
}
