//! Calls, and the intrinsics that SPIR-V has instructions for.

use common::{Error, Result};
use llvm::{Assembly, Function, Value};
use spirv::{Op, StorageClass};
use spirv_builder::{Operand, Words};

use super::FunctionWriter;
use crate::writer::not_legal;

impl<'c> FunctionWriter<'_, '_, 'c> {
    pub(super) fn call(&mut self, call: Value<'c>) -> Result<Option<Operand>> {
        let Some(callee) = call.called_function() else {
            return match Assembly::of(call.callee()) {
                Some(assembly) => self.assembly_call(call, &assembly).map(Some),
                None => self.indirect_call(call).map(Some),
            };
        };
        match callee.intrinsic_name() {
            Some("llvm.memcpy") => self.copy_memory(call).map(|()| None),
            Some("llvm.lifetime.start") => self.lifetime(call, Op::LifetimeStart).map(|()| None),
            Some("llvm.lifetime.end") => self.lifetime(call, Op::LifetimeStop).map(|()| None),
            Some("llvm.uadd.with.overflow") => self.with_carry(call, Op::IAddCarry),
            Some("llvm.usub.with.overflow") => self.with_carry(call, Op::ISubBorrow),
            Some("llvm.var.annotation" | "llvm.ptr.annotation") => {
                let pointer = self.operand(call.operand(0))?;
                self.writer.annotate(pointer.id, call.operand(1), call.arguments().nth(4));
                Ok(Some(pointer))
            }
            Some("llvm.masked.gather") => self.gather(call).map(Some),
            Some("llvm.masked.scatter") => self.scatter(call).map(|()| None),
            Some("llvm.stacksave") => {
                self.writer.spirv.features.need_op(Op::SaveMemoryINTEL)?;
                let ty = self.writer.ty(call.ty())?;
                Ok(Some(self.emit(Op::SaveMemoryINTEL, ty, &[])))
            }
            Some("llvm.stackrestore") => {
                self.writer.spirv.features.need_op(Op::RestoreMemoryINTEL)?;
                let saved = self.id(call.operand(0))?;
                self.code.push(Op::RestoreMemoryINTEL, &[saved]);
                Ok(None)
            }
            _ => match self.writer.builtins.name(callee) {
                Some(builtin) => self.builtin_call(call, callee, &builtin),
                None => self.direct_call(call, callee).map(Some),
            },
        }
    }

    fn direct_call(&mut self, call: Value<'c>, callee: Function<'c>) -> Result<Operand> {
        if callee.is_kernel() && !callee.is_declaration() {
            return Err(not_legal("a call of a kernel"));
        }
        if callee.is_declaration()
            && let Some(result) = self.extension_call(call, callee)?
        {
            return Ok(result);
        }
        let signature = self.writer.signature(callee)?;
        self.writer.spirv.references.note(signature.id);
        let mut operands = Words::from_slice(&[signature.id]);
        for (argument, ty) in call.arguments().zip(&signature.parameters) {
            operands.push(self.id_as(argument, *ty)?);
        }
        Ok(self.emit(Op::FunctionCall, signature.result, &operands))
    }

    fn indirect_call(&mut self, call: Value<'c>) -> Result<Operand> {
        if let Some(function) = call.callee().as_function()
            && (function.signature().is_variadic()
                || !self.writer.options.extensions.allows("SPV_INTEL_function_pointers"))
        {
            let (declared, called) = (function.signature(), call.call_signature());
            let cause = format!("the call and the declaration of {} disagree: {called} and {declared}", *function);
            return Err(Error::unsupported(cause).with_help("give the function one prototype, and call it by that"));
        }
        self.writer.spirv.features.need_op(Op::FunctionPointerCallINTEL)?;
        let (callee, signature) = (call.callee(), self.writer.ty(call.call_signature())?);
        let class =
            callee.ty().address_space().map_or(Ok(StorageClass::Function), |space| self.writer.storage_class(space))?;
        let pointer = self.writer.spirv.typed_pointer(class, signature);
        let mut operands = Words::from_slice(&[self.id_as(callee, pointer)?]);
        for argument in call.arguments() {
            let ty = self.writer.ty(argument.ty())?;
            operands.push(self.id_as(argument, ty)?);
        }
        self.forbids_contraction = true;
        let ty = self.writer.ty(call.ty())?;
        Ok(self.emit(Op::FunctionPointerCallINTEL, ty, &operands))
    }

    /// SPIR-V gives the carry as a number, and LLVM as a flag.
    fn with_carry(&mut self, call: Value<'c>, op: Op) -> Result<Option<Operand>> {
        let number = call.operand(0).ty();
        let (left, right) = (self.operand(call.operand(0))?, self.id(call.operand(1))?);
        let both = self.writer.ty(number.context().structure(&[number, number], false))?;
        let both = self.emit(op, both, &[left.id, right]).id;
        let [value, carry] = [0, 1].map(|index| self.emit(Op::CompositeExtract, left.ty, &[both, index]));
        let flag = self.is_not_zero(carry.id, number)?;
        self.pair(call, [value, flag])
    }
}
