//! The instructions that end a block.

use common::Result;
use llvm::{Block, Builder, Value};
use spirv::Op;

use crate::{
    globals::literal,
    reader::{Reader, needs, require},
    source::{Id, Inst},
};

impl<'m, 'c> Reader<'m, 'c> {
    /// Translates the instruction if it ends a block, and says whether it does.
    pub(super) fn terminator(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<bool> {
        match inst.op {
            Op::Branch => builder.branch(self.edge(inst.take::<1>()?[0])?),
            Op::BranchConditional => {
                let ([condition, yes, no], weights) = inst.split()?;
                let condition = self.value_of(condition, self.context.bool())?;
                let branch = builder.branch_if(condition, self.edge(yes)?, self.edge(no)?);
                if let &[yes, no] = weights {
                    let context = self.context;
                    let weights = [context.md_string("branch_weights"), context.md_i32(yes), context.md_i32(no)];
                    branch.set_metadata("prof", context.md_node(&weights));
                }
                branch
            }
            Op::Switch => self.switch(builder, inst)?,
            Op::Return => {
                require(self.current_body().function.signature().result().is_void(), "a function that returns void")?;
                builder.ret(None)
            }
            Op::ReturnValue => {
                let ty = self.current_body().function.signature().result();
                builder.ret(Some(self.value_of(inst.take::<1>()?[0], ty)?))
            }
            Op::Unreachable => builder.unreachable(),
            _ => return Ok(false),
        };
        Ok(true)
    }

    /// Records an edge from the current block.
    fn edge(&mut self, label: Id) -> Result<Block<'c>> {
        let target = self.block_index(label)?;
        require(target != 0, "a target other than the function's first block")?;
        Ok(self.current_body().blocks.add_edge(target))
    }

    fn switch(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let ([selector, default], cases) = inst.split()?;
        let selector = self.value(selector)?;
        let words = selector.ty().int_width().ok_or_else(|| needs("an integer selector"))?.div_ceil(32) as usize;
        require(cases.len() % (words + 1) == 0, "literals as wide as its selector")?;
        let switch = builder.switch(selector, self.edge(default)?);
        for case in cases.chunks(words + 1) {
            let value = literal(selector.ty(), &case[..words])?;
            self.source.budget.spend(self.entities.weigh_constant(value))?;
            switch.add_case(value, self.edge(case[words])?);
        }
        Ok(switch)
    }
}
