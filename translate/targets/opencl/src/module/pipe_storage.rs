//! Program-scope pipes. In LLVM IR a pipe's storage is the address of a variable that holds its three sizes. In
//! SPIR-V that variable holds an `OpConstantPipeStorage`, which is loaded where a pipe is made from it.

use common::{Error, Result};
use llvm::{Context, Type, Value};
use spirv::Op;
use spirv_builder::Id;

use crate::{instructions::FunctionWriter, writer::Writer};

pub fn is_pipe_storage(ty: Type<'_>) -> bool {
    ty.is_struct() && ty.name().as_deref() == Some("spirv.ConstantPipeStorage")
}

impl<'c> Writer<'_, 'c> {
    fn pipe_storage_type(&mut self, context: &'c Context) -> Result<Id> {
        self.ty(context.target_type("spirv.PipeStorage", &[], &[]))
    }

    /// The type that the variable holds, and its initialiser.
    pub fn pipe_storage(&mut self, variable: Value<'c>, sizes: Option<Value<'c>>) -> Result<(Id, Option<Id>)> {
        let ty = self.pipe_storage_type(variable.context())?;
        let Some(sizes) = sizes else { return Ok((ty, None)) };
        let sizes: Option<Vec<_>> = sizes.operands().map(Value::as_u32).collect();
        let sizes = sizes.filter(|sizes| sizes.len() == 3);
        let sizes =
            sizes.ok_or_else(|| Error::invalid("a pipe's storage needs a packet size, an alignment and a capacity"))?;
        Ok((ty, Some(self.spirv.declare_constant(Op::ConstantPipeStorage, ty, &sizes).id)))
    }
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub fn load_pipe_storage(&mut self, address: Value<'c>) -> Result<Id> {
        let ty = self.writer.pipe_storage_type(address.context())?;
        let address = self.pointer_to(address, ty)?;
        Ok(self.emit(Op::Load, ty, &[address]).id)
    }
}
