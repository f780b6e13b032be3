//! Matrices, which are vectors that hold one column after another. The verifier has matched shapes with lengths.

use common::{Error, ErrorKind, Result};
use llvm::{FastMath, Opcode, Type, Value};

use super::{
    Emitter,
    emitter::width,
    table::{Row, Rule::*},
    vectors::immediate,
};
use crate::edit::alignment_at;

pub const ROWS: &[Row] = &[
    ("matrix.transpose", General(transpose)),
    ("matrix.multiply", General(multiply)),
    ("matrix.column.major.load", General(load)),
    ("matrix.column.major.store", Effect(store)),
];

/// A product grows faster than its operands, so the limit on their bits does not bound it.
const MOST_MULTIPLICATIONS: u64 = 1 << 18;

fn transpose<'c>(e: &Emitter<'_, 'c>, _: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    let (matrix, rows, columns) = (arguments[0], immediate(arguments[1]), immediate(arguments[2]));
    let mask: Vec<_> = (0..rows).flat_map(|row| (0..columns).map(move |column| Some(column * rows + row))).collect();
    Ok(e.shuffle(matrix, matrix, &mask))
}

fn multiply<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    let [rows, inner, columns] = [2, 3, 4].map(|index| immediate(arguments[index]) as usize);
    if ty.member_count() * inner as u64 > MOST_MULTIPLICATIONS {
        let shapes = format!("{rows} x {inner} and {inner} x {columns}");
        let cause = format!("a product of {shapes} has more than the limit of {MOST_MULTIPLICATIONS} multiplications");
        return Err(Error::new(ErrorKind::Limit, cause).with_help("keep the data in memory, and work on it in a loop"));
    }
    let (times, plus) = if ty.scalar().is_float() { (Opcode::FMul, Opcode::FAdd) } else { (Opcode::Mul, Opcode::Add) };
    // Terms may overflow and cancel to NaN, which `ninf` alone does not rule out.
    let flags = if e.fast_math.contains(FastMath::NNAN) { e.fast_math } else { e.fast_math - FastMath::NINF };
    let apply = |opcode, a, b| {
        let result = e.binary(opcode, a, b);
        result.add_fast_math(flags);
        result
    };
    let (left, right) = (e.lanes_of(arguments[0]), e.lanes_of(arguments[1]));
    let element = |row: usize, column: usize| {
        let term = |k: usize| apply(times, left[k * rows + row], right[column * inner + k]);
        // Starting from zero would turn a sum of -0 into +0.
        (1..inner).fold(term(0), |sum, k| apply(plus, sum, term(k)))
    };
    let elements: Vec<_> = (0..rows * columns).map(|lane| element(lane % rows, lane / rows)).collect();
    Ok(e.composite(ty, &elements))
}

fn load<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    let is_volatile = !arguments[2].is_zero();
    let load = |(address, alignment)| {
        let element = e.load(ty.scalar(), address, alignment);
        element.set_volatile(is_volatile);
        element
    };
    Ok(e.composite(ty, &places(e, ty, arguments, 0)?.into_iter().map(load).collect::<Vec<_>>()))
}

fn store<'c>(e: &Emitter<'_, 'c>, arguments: &[Value<'c>]) -> Result<()> {
    let (matrix, is_volatile) = (arguments[0], !arguments[3].is_zero());
    for ((address, alignment), element) in places(e, matrix.ty(), arguments, 1)?.into_iter().zip(e.lanes_of(matrix)) {
        e.store(element, address, alignment).set_volatile(is_volatile);
    }
    Ok(())
}

/// The address and alignment of each element. The stride, the volatile flag and the shape follow argument `pointer`.
fn places<'c>(
    e: &Emitter<'_, 'c>,
    matrix: Type<'c>,
    arguments: &[Value<'c>],
    pointer: usize,
) -> Result<Vec<(Value<'c>, u32)>> {
    // The padding of any other element depends on the source's data layout, which is gone by now.
    if width(matrix) < 8 || !width(matrix).is_power_of_two() {
        return Err(Error::unsupported(format!("a matrix of {} has no fixed layout in memory", matrix.scalar()))
            .with_help("use elements of 8, 16, 32 or 64 bits"));
    }
    let (base, size) = (arguments[pointer], u64::from(width(matrix) / 8));
    let [rows, columns] = [3, 4].map(|index| u64::from(immediate(arguments[pointer + index])));
    let (offsets, promised) = (e.address_type(base.ty()), e.promised_alignment(pointer).unwrap_or(1));
    let stride = e.resize(arguments[pointer + 1], offsets, false);
    let mut places = Vec::new();
    for column in 0..columns {
        let bytes = if column == 0 { offsets.zero() } else { e.by(Opcode::Mul, stride, column * size) };
        // Whatever the stride, the offset is a multiple of its other factor.
        let (start, alignment) =
            (e.offset(base, bytes), alignment_at(promised, bytes.as_u64().unwrap_or(column * size)));
        let at = |row| (e.offset(start, offsets.const_int(row * size)), alignment_at(alignment, row * size));
        places.extend((0..rows).map(at));
    }
    Ok(places)
}
