//! What a `getelementptr` adds to its pointer.

use llvm::{Layout, Value};

pub enum Step<'c> {
    Bytes(i64),
    /// The index is signed.
    Scaled {
        index: Value<'c>,
        stride: u64,
    },
}

/// The indices must be scalars.
pub fn for_each_step<'c>(layout: Layout<'c>, gep: Value<'c>, mut visit: impl FnMut(Step<'c>)) {
    let mut outer = None::<llvm::Type<'c>>;
    for index in gep.operands().skip(1) {
        let field = index.as_i64().or(index.is_undefined().then_some(0));
        let member = outer.and_then(|ty| ty.member(field.unwrap_or(0) as u64)).unwrap_or(gep.gep_source_type());
        match (outer.filter(|ty| ty.is_struct()), field) {
            (Some(structure), _) => visit(Step::Bytes(layout.offset(structure, field.unwrap_or(0) as u64) as i64)),
            (_, Some(count)) => visit(Step::Bytes(count.wrapping_mul(layout.alloc_size(member) as i64))),
            _ => visit(Step::Scaled { index, stride: layout.alloc_size(member) }),
        }
        outer = Some(member);
    }
}
