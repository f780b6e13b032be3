//! `SPV_KHR_cooperative_matrix`.

use common::Result;
use intrinsics::{
    friendly::{self, Modifiers},
    mangle,
};
use llvm::{Builder, Value};
use spirv::Op;

use crate::{
    body::declare,
    reader::{Reader, require},
    source::{Id, Inst},
};

impl<'c> Reader<'_, 'c> {
    /// The address of a matrix's component is a call, since LLVM cannot index the type. `None` for any other chain.
    pub(super) fn matrix_component(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Option<Value<'c>>> {
        let is_untyped = matches!(inst.op, Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR);
        let (outermost, [base, steps @ .., index]) = (match inst.operands {
            [outermost, rest @ ..] if is_untyped => (*outermost, rest),
            all @ [base, ..] => (self.address(*base).and_then(|base| self.pointee(base.ty)).unwrap_or_default(), all),
            [] => return Ok(None),
        }) else {
            return Ok(None);
        };
        let Some(matrix) = self.matrix_at(outermost, steps) else { return Ok(None) };
        let outer = Inst { operands: &inst.operands[..inst.operands.len() - 1], ..inst };
        let address = if steps.is_empty() { self.value(*base)? } else { self.access_chain(builder, outer)?.value };
        let (index, space) = (self.typed(*index)?, address.ty().address_space());
        require(space.is_some() && index.value.ty().is_int(), "a pointer and an integer index")?;

        let op = if is_untyped { Op::UntypedAccessChainKHR } else { Op::AccessChain };
        let operands =
            [mangle::Type::pointer(self.mangled(matrix)?, space.unwrap_or_default().number()), self.mangled(index.ty)?];
        let name =
            friendly::symbol(op.into(), &self.mangled(inst.ty)?, &operands.map(Into::into), Modifiers::default());
        let signature = address.ty().function(&[address.ty(), index.value.ty()], false);
        Ok(Some(builder.call(declare(self.module, &name, signature, false), &[address, index.value])))
    }

    /// The type that the indices lead to, if it is a cooperative matrix.
    fn matrix_at(&mut self, mut ty: Id, steps: &[Id]) -> Option<Id> {
        for &step in steps {
            let inst = self.source.global(ty)?;
            let member = if inst.op == Op::TypeStruct { self.integer(step).ok()? } else { 0 };
            ty = *inst.operands.get(usize::try_from(member).ok()?)?;
        }
        self.is_cooperative_matrix(ty).then_some(ty)
    }

    pub fn is_cooperative_matrix(&self, ty: Id) -> bool {
        self.source.global(ty).is_some_and(|inst| inst.op == Op::TypeCooperativeMatrixKHR)
    }

    /// The name is not mangled: the result type in it decides the one parameter.
    pub fn constant_matrix(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let component = self.value(inst.take::<1>()?[0])?;
        let name = format!("__spirv_ConstantComposite_R{}", self.mangled(inst.ty)?);
        let signature = self.sized(inst.ty)?.function(&[component.ty()], false);
        Ok(builder.call(declare(self.module, &name, signature, false), &[component]))
    }
}
