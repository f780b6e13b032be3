//! `SPV_INTEL_masked_gather_scatter`.

use common::Result;
use llvm::{Builder, Value};
use spirv::Op;

use crate::{
    globals::alignment,
    reader::{Reader, needs, require},
    source::Inst,
};

impl<'c> Reader<'_, 'c> {
    pub(super) fn masked_access(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let (is_gather, operands) = (inst.op == Op::MaskedGatherINTEL, inst.take::<4>()?);
        let [addresses, stated, mask, data] =
            if is_gather { [0, 1, 2, 3] } else { [1, 2, 3, 0] }.map(|at| operands[at]);
        let (addresses, mut data) = (self.value(addresses)?, self.value(data)?);
        let lanes = addresses.ty().lanes().filter(|_| addresses.ty().scalar().is_pointer());
        let lanes = lanes.ok_or_else(|| needs("a vector of pointers"))?;
        // The filler for the lanes that are masked off may be one scalar.
        if is_gather && data.ty().width().is_some() {
            data = builder.splat(data, lanes);
        }
        require(data.ty().lanes() == Some(lanes), "a value for each pointer")?;
        let (mask, types) = (self.value_of(mask, self.context.bool().vector(lanes))?, [data.ty(), addresses.ty()]);
        let alignment = alignment(stated.into()).unwrap_or(1);
        Ok(match is_gather {
            true => builder.masked("llvm.masked.gather", &types, &[addresses, mask, data], alignment),
            false => builder.masked("llvm.masked.scatter", &types, &[data, addresses, mask], alignment),
        })
    }
}
