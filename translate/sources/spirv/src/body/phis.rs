//! Phis. One may name values that come later, so its operands are added when the function ends.

use common::{Error, Result};
use llvm::{Builder, Value};
use rustc_hash::FxHashMap;

use crate::{
    budget::OPERAND,
    reader::{Reader, needs},
    source::Inst,
};

#[derive(Clone, Copy)]
struct Phi<'m, 'c> {
    inst: Inst<'m>,
    llvm: Value<'c>,
    block: usize,
}

/// Those that still lack their operands.
#[derive(Default)]
pub struct Phis<'m, 'c>(Vec<Phi<'m, 'c>>);

impl<'m, 'c> Reader<'m, 'c> {
    pub(super) fn phi(&mut self, builder: &Builder<'c>, inst: Inst<'m>) -> Result<Value<'c>> {
        let llvm = builder.phi(self.sized(inst.ty)?);
        let body = self.current_body();
        body.phis.0.push(Phi { inst, llvm, block: body.blocks.current() });
        Ok(llvm)
    }

    pub(super) fn complete_phis(&mut self) -> Result<()> {
        let mut values = FxHashMap::default();
        for phi in std::mem::take(&mut self.current_body().phis.0) {
            values.clear();
            self.complete_phi(phi, &mut values).map_err(|error| self.source.locate(error, phi.inst.raw))?;
        }
        Ok(())
    }

    /// SPIR-V lists each parent block once, and LLVM each edge.
    fn complete_phi(&mut self, phi: Phi<'m, 'c>, values: &mut FxHashMap<usize, Value<'c>>) -> Result<()> {
        let (pairs, []) = phi.inst.operands.as_chunks() else { return Err(needs("a parent for each value")) };
        for &[value, parent] in pairs {
            values.insert(self.block_index(parent)?, self.value_of(value, phi.llvm.ty())?);
        }
        // A switch may reach the block by many edges, each of which repeats a value.
        let repeats = self.current_body().blocks.predecessors(phi.block).len().saturating_sub(values.len()) as u64;
        if repeats > 0 {
            let heaviest = pairs.iter().map(|&[value, _]| self.entities.weight(value)).max().unwrap_or_default();
            self.source.budget.spend(repeats * (OPERAND + heaviest))?;
        }
        let blocks = &self.current_body().blocks;
        for index in blocks.predecessors(phi.block) {
            let parent = blocks.get(*index);
            let missing = || Error::invalid(format!("no value is given for the parent %{}", parent.label.operands[0]));
            phi.llvm.add_incoming(*values.get(index).ok_or_else(missing)?, parent.llvm);
        }
        Ok(())
    }
}
