//! Matrix arithmetic, on arrays of column vectors.

use common::Result;
use llvm::{Builder, Value};
use spirv::Op;

use crate::{
    budget::INSTRUCTION,
    limits,
    reader::{Reader, needs, require},
    source::{Id, Inst},
};

pub(super) fn is_matrix_op(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Transpose | MatrixTimesScalar | MatrixTimesVector | VectorTimesMatrix | MatrixTimesMatrix | OuterProduct
    )
}

impl<'c> Reader<'_, 'c> {
    pub(super) fn matrix(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let left = self.columns(builder, inst.take::<1>()?[0])?;
        let columns = match inst.op {
            Op::Transpose => transpose(builder, &left),
            Op::MatrixTimesScalar => {
                let scalar = self.value_of(inst.take::<2>()?[1], left[0].ty().scalar())?;
                let factor = builder.splat(scalar, rows(&left));
                left.iter().map(|&column| builder.fmul(column, factor)).collect()
            }
            op => {
                let right = self.columns(builder, inst.take::<2>()?[1])?;
                match op {
                    Op::VectorTimesMatrix => product(builder, &transpose(builder, &right), &left)?,
                    Op::OuterProduct => product(builder, &left, &transpose(builder, &right))?,
                    _ => product(builder, &left, &right)?,
                }
            }
        };
        Ok(match columns[..] {
            [column] if self.sized(inst.ty)?.is_vector() => column,
            _ => builder.composite(columns[0].ty().array(columns.len() as u64), &columns),
        })
    }

    /// One or more vectors of floating-point numbers. A vector is a matrix of one column.
    fn columns(&mut self, builder: &Builder<'c>, id: Id) -> Result<Vec<Value<'c>>> {
        let value = self.value(id)?;
        let ty = value.ty();
        let (column, count) =
            ty.element().filter(|_| ty.is_array()).map_or((ty, 1), |column| (column, ty.member_count()));
        let rows = column.lanes().filter(|_| column.scalar().is_float() && count > 0);
        let rows = rows.ok_or_else(|| needs("floating-point matrices or vectors"))?;
        limits::MATRIX_SIDE.check(count.max(rows.into()))?;
        // Each element of an operand gives up to five instructions.
        self.source.budget.spend(5 * INSTRUCTION * count.max(rows.into()) * u64::from(rows))?;
        Ok(if ty.is_vector() {
            vec![value]
        } else {
            (0..count as u32).map(|index| builder.extract(value, index)).collect()
        })
    }
}

fn rows(columns: &[Value]) -> u32 {
    columns[0].ty().member_count() as u32
}

fn transpose<'c>(builder: &Builder<'c>, columns: &[Value<'c>]) -> Vec<Value<'c>> {
    let ty = columns[0].ty().scalar().vector(columns.len() as u32);
    let row = |index| columns.iter().map(|&column| builder.extract(column, index)).collect::<Vec<_>>();
    (0..rows(columns)).map(|index| builder.composite(ty, &row(index))).collect()
}

/// Each column of the product is a sum of the left columns, weighted by a right column.
fn product<'c>(builder: &Builder<'c>, left: &[Value<'c>], right: &[Value<'c>]) -> Result<Vec<Value<'c>>> {
    let agree = left.len() == rows(right) as usize && left[0].ty().scalar() == right[0].ty().scalar();
    require(agree, "operands whose sizes and component types agree")?;
    let column = |&weights: &Value<'c>| {
        let term =
            |index: usize| builder.fmul(left[index], builder.splat(builder.extract(weights, index as u32), rows(left)));
        (1..left.len()).fold(term(0), |sum, index| builder.fadd(sum, term(index)))
    };
    Ok(right.iter().map(column).collect())
}
