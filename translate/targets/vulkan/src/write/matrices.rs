//! Cooperative matrices.

use common::Result;
use intrinsics::nvvm::tiles::SIDE;
use llvm::{Type, Value};
use spirv::{Capability, Decoration, MemoryAccess, Op, Scope, StorageClass};
use spirv_builder::{Id, Words};

use super::{Writer, function::FunctionWriter, memory::class_of, not_legal};
use crate::matrices::{self, ALIGNMENT, Transfer};

impl<'c> Writer<'_, 'c> {
    pub fn matrix_type(&mut self, ty: Type<'c>) -> Result<Id> {
        let (element, role) = matrices::parameters(ty).ok_or_else(|| not_legal(format_args!("the type {ty}")))?;
        self.spirv.features.assume(Capability::CooperativeMatrixKHR);
        self.spirv.features.imply_extension("SPV_KHR_cooperative_matrix");
        let operands =
            [self.ty(element)?, self.scope(Scope::Subgroup), self.word(SIDE), self.word(SIDE), self.word(role)];
        Ok(self.spirv.declare_type(Op::TypeCooperativeMatrixKHR, &operands))
    }

    /// A block whose one member is an array of these elements, of any length.
    fn matrix_block(&mut self, element: Id, size: u32) -> Result<Id> {
        if let Some(block) = self.types.matrix_blocks.get(&element) {
            return Ok(*block);
        }
        let array = self.spirv.declare_type(Op::TypeRuntimeArray, &[element]);
        let block = self.spirv.struct_type(&[array])?;
        self.spirv.decorate(array, Decoration::ArrayStride, &[size]);
        self.spirv.decorate(block, Decoration::Block, &[]);
        self.spirv.decorate_member(block, 0, Decoration::Offset, &[0]);
        self.types.matrix_blocks.insert(element, block);
        Ok(block)
    }
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    /// A product, or an access to one element, whose index is a literal.
    pub fn compute_with_matrix(&mut self, call: Value<'c>, op: Op, mut arguments: Words) -> Result<Id> {
        if op != Op::CooperativeMatrixMulAddKHR {
            let last = arguments.len() - 1;
            arguments[last] = call.operand(last).as_u32().ok_or_else(|| not_legal("this index"))?;
        }
        self.emit(op, call.ty(), &arguments)
    }

    pub fn transfer_matrix(&mut self, transfer: Transfer<'c>) -> Result<Option<Id>> {
        let (call, address) = (transfer.call, transfer.address());
        let (pointer, access) = match class_of(address) {
            StorageClass::Workgroup => {
                let element = address.as_global().and_then(|array| array.value_type().element());
                let pointer = self.pointer(address, element.unwrap_or_else(|| address.gep_source_type()))?;
                (pointer, vec![MemoryAccess::NON_PRIVATE_POINTER.bits()])
            }
            _ => {
                let mask = MemoryAccess::NON_PRIVATE_POINTER | MemoryAccess::ALIGNED;
                (self.first_element(transfer)?, vec![mask.bits(), ALIGNMENT])
            }
        };
        let rest = call.arguments().skip(1).map(|argument| self.value(argument)).collect::<Result<Vec<_>>>()?;
        let operands = [vec![pointer], rest, access].concat();
        if call.ty().is_void() {
            self.code.push(Op::CooperativeMatrixStoreKHR, &operands);
            return Ok(None);
        }
        self.emit(Op::CooperativeMatrixLoadKHR, call.ty(), &operands).map(Some)
    }

    /// In global memory too, the pointer must point into an array.
    fn first_element(&mut self, transfer: Transfer<'c>) -> Result<Id> {
        let size = self.writer.module.layout().store_size(transfer.element) as u32;
        if size == 2 {
            self.writer.spirv.features.assume(Capability::StorageBuffer16BitAccess);
        }
        let element = self.writer.ty(transfer.element)?;
        let block = self.writer.matrix_block(element, size)?;
        let [to_block, to_element] =
            [block, element].map(|ty| self.writer.spirv.typed_pointer(StorageClass::PhysicalStorageBuffer, ty));
        let (address, zero) = (self.value(transfer.address())?, self.writer.word(0));
        let start = self.emit_typed(Op::ConvertUToPtr, to_block, &[address]);
        Ok(self.emit_typed(Op::AccessChain, to_element, &[start, zero, zero]))
    }
}
