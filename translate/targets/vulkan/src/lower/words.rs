//! Values as runs of integers of one width, lowest bytes first, and back.

use llvm::{Builder, Layout, Opcode, Type, Value};

/// The integer type that holds a scalar's bits.
fn bits_type<'c>(layout: Layout<'c>, scalar: Type<'c>) -> Type<'c> {
    scalar.context().int(layout.bit_size(scalar) as u32)
}

/// The bytes of a scalar or a vector, in integers of `size` bytes. Zeros fill the last.
pub fn split<'c>(builder: &Builder<'c>, layout: Layout<'c>, value: Value<'c>, size: u32) -> Vec<Value<'c>> {
    let (ty, bits) = (value.ty(), bits_type(layout, value.ty().scalar()));
    let cast = if ty.scalar().is_pointer() { Opcode::PtrToInt } else { Opcode::BitCast };
    let lane = |index| builder.cast(cast, if ty.is_vector() { builder.extract(value, index) } else { value }, bits);
    regroup(builder, &(0..ty.lanes().unwrap_or(1)).map(lane).collect::<Vec<_>>(), 8 * size)
}

/// The scalar or the vector that starts with the first of these integers.
pub fn join<'c>(builder: &Builder<'c>, layout: Layout<'c>, ty: Type<'c>, pieces: &[Value<'c>]) -> Value<'c> {
    let cast = if ty.scalar().is_pointer() { Opcode::IntToPtr } else { Opcode::BitCast };
    let lanes = regroup(builder, pieces, layout.bit_size(ty.scalar()) as u32).into_iter();
    let lanes: Vec<_> =
        lanes.take(ty.lanes().unwrap_or(1) as usize).map(|at| builder.cast(cast, at, ty.scalar())).collect();
    if ty.is_vector() { builder.composite(ty, &lanes) } else { lanes[0] }
}

/// All widths are powers of two.
fn regroup<'c>(builder: &Builder<'c>, pieces: &[Value<'c>], width: u32) -> Vec<Value<'c>> {
    let (ty, own) = (builder.context().int(width), pieces[0].ty().int_width().expect("the pieces are integers"));
    let shifted = |opcode, value: Value<'c>, bits: u32| match bits {
        0 => value,
        _ => builder.binary(opcode, value, value.ty().const_int(bits.into())),
    };
    if own >= width {
        let parts =
            |piece| (0..own / width).map(move |at| builder.resize(shifted(Opcode::LShr, piece, at * width), ty, false));
        return pieces.iter().copied().flat_map(parts).collect();
    }
    let merged = |group: &[Value<'c>]| {
        let placed =
            group.iter().zip(0..).map(|(piece, at)| shifted(Opcode::Shl, builder.resize(*piece, ty, false), at * own));
        placed.reduce(|low, high| builder.or(low, high))
    };
    pieces.chunks((width / own) as usize).filter_map(merged).collect()
}
