//! Addresses, accesses and their order, in the Vulkan memory model.

use common::Result;
use llvm::{Opcode, Ordering, RmwOp, Type, Value};
use passes::edit::{Step, for_each_step};
use spirv::{Capability, MemoryAccess, MemorySemantics as Semantics, Op, Scope, StorageClass};
use spirv_builder::{Id, Variable, Words};

use super::{Writer, function::FunctionWriter, not_legal};
use crate::lower::{PRIVATE_ARRAY, SHARED_ARRAY};

/// The names that front ends give to scopes within a block. Any other is taken for the device, which is Vulkan's widest.
const WITHIN_BLOCK: [&str; 7] =
    ["singlethread", "work_item", "subgroup", "sub_group", "wavefront", "workgroup", "block"];

pub(super) const ALL_MEMORY: Semantics = Semantics::UNIFORM_MEMORY.union(Semantics::WORKGROUP_MEMORY);

pub(super) fn class_of(pointer: Value<'_>) -> StorageClass {
    match pointer.ty().address_space() {
        _ if pointer.is(Opcode::Alloca) => StorageClass::Function,
        Some(PRIVATE_ARRAY) => StorageClass::Private,
        Some(SHARED_ARRAY) => StorageClass::Workgroup,
        _ => StorageClass::PhysicalStorageBuffer,
    }
}

/// Vulkan has no sequential consistency.
pub(super) fn semantics(ordering: Ordering, memory: Semantics) -> Semantics {
    match ordering {
        _ if memory.is_empty() => Semantics::empty(),
        Ordering::Acquire => memory | Semantics::ACQUIRE | Semantics::MAKE_VISIBLE,
        Ordering::Release => memory | Semantics::RELEASE | Semantics::MAKE_AVAILABLE,
        Ordering::AcqRel | Ordering::SeqCst => {
            memory | Semantics::ACQUIRE_RELEASE | Semantics::MAKE_AVAILABLE | Semantics::MAKE_VISIBLE
        }
        _ => Semantics::empty(),
    }
}

impl Writer<'_, '_> {
    pub fn arrays(&mut self) -> Result<()> {
        for variable in self.module.globals() {
            let (ty, class) = (variable.value_type(), class_of(*variable));
            let content = match self.interface.growth.get(variable.name_bytes()) {
                _ if class == StorageClass::PhysicalStorageBuffer => {
                    return Err(not_legal("this variable").at(*variable));
                }
                Some(parts) => {
                    let element = ty.element().unwrap_or(ty);
                    let length = self.grown_length(
                        ty.member_count() as u32,
                        self.module.layout().alloc_size(element) as u32,
                        parts,
                    );
                    let element = self.ty(element)?;
                    self.spirv.array_type(element, length)?
                }
                None => self.ty(ty)?,
            };
            let is_zeroed = variable.initializer().is_some_and(|value| value.is_zero());
            let initializer = is_zeroed.then(|| self.spirv.declare_constant(Op::ConstantNull, content, &[]).id);
            let id = self.spirv.global_variable(class, Variable { content, initializer, is_untyped: false })?.id;
            self.spirv.name(id, variable.name_bytes());
            self.symbols.insert(*variable, id);
        }
        Ok(())
    }

    pub fn scope(&mut self, scope: Scope) -> Id {
        if scope == Scope::Device {
            self.spirv.features.assume(Capability::VulkanMemoryModelDeviceScope);
        }
        self.word(scope as u32)
    }
}

fn named_scope(name: &str) -> Scope {
    if WITHIN_BLOCK.contains(&name) { Scope::Workgroup } else { Scope::Device }
}

impl<'c> FunctionWriter<'_, '_, 'c> {
    /// An element of an array is a pointer of SPIR-V's, and any other address is a sum.
    pub fn address(&mut self, gep: Value<'c>) -> Result<Option<Id>> {
        let (class, long) = (class_of(gep), gep.context().int(64));
        if class != StorageClass::PhysicalStorageBuffer {
            let (element, operands) =
                (self.writer.ty(gep.gep_source_type())?, [self.symbol(gep.operand(0)), self.operand(gep, 1)?]);
            let ty = self.writer.spirv.typed_pointer(class, element);
            return Ok(Some(self.emit_typed(Op::AccessChain, ty, &operands)));
        }
        let (mut constant, mut terms) = (0i64, Vec::new());
        for_each_step(self.writer.module.layout(), gep, |step| match step {
            Step::Bytes(bytes) => constant = constant.wrapping_add(bytes),
            Step::Scaled { index, stride } => terms.push((index, stride)),
        });
        let mut sum = self.operand(gep, 0)?;
        for (index, stride) in terms {
            let narrow = self.value(index)?;
            let mut term = self.resize(narrow, index.ty(), long, Op::SConvert)?;
            if stride != 1 {
                let stride = self.value(long.const_int(stride))?;
                term = self.emit(Op::IMul, long, &[term, stride])?;
            }
            sum = self.emit(Op::IAdd, long, &[sum, term])?;
        }
        if constant != 0 {
            let constant = self.value(long.const_signed(constant))?;
            sum = self.emit(Op::IAdd, long, &[sum, constant])?;
        }
        Ok(Some(sum))
    }

    pub fn symbol(&mut self, symbol: Value<'c>) -> Id {
        let id = self.writer.symbols[&symbol];
        self.writer.spirv.references.note(id);
        id
    }

    /// SPIR-V's pointer to a value of this type.
    pub fn pointer(&mut self, address: Value<'c>, ty: Type<'c>) -> Result<Id> {
        let (class, pointee) = (class_of(address), self.writer.ty(ty)?);
        let pointer = self.writer.spirv.typed_pointer(class, pointee);
        if class == StorageClass::PhysicalStorageBuffer {
            match ty.scalar().width() {
                Some(8) => self.writer.spirv.features.assume(Capability::StorageBuffer8BitAccess),
                Some(16) => self.writer.spirv.features.assume(Capability::StorageBuffer16BitAccess),
                _ => {}
            }
            let address = self.value(address)?;
            return Ok(self.emit_typed(Op::ConvertUToPtr, pointer, &[address]));
        }
        match address.as_global() {
            // The address of an array's first element folds to the array's own.
            Some(array) if array.value_type() != ty => {
                let operands = [self.symbol(address), self.writer.word(0)];
                Ok(self.emit_typed(Op::AccessChain, pointer, &operands))
            }
            Some(_) => Ok(self.symbol(address)),
            None => self.value(address),
        }
    }

    pub fn access(&mut self, access: Value<'c>) -> Result<Option<Id>> {
        let (address, ty) =
            (access.operand(access.address_index().unwrap_or(0)), access.accessed_type().expect("it is an access"));
        let class = class_of(address);
        // What memory holds of a pointer is as wide as the module says.
        let stored = match ty.address_space().filter(|_| class == StorageClass::PhysicalStorageBuffer) {
            Some(space) => ty.context().int(self.writer.module.layout().pointer_width(space)),
            None => ty,
        };
        if stored != ty && !access.is(Opcode::Store) {
            self.admit_pointer_from_bits(ty)?;
        }
        if access.ordering() != Ordering::NotAtomic {
            return self.atomic(access, address, ty, stored);
        }
        let (pointer, operands) = (self.pointer(address, stored)?, self.memory_operands(access, class));
        if access.is(Opcode::Load) {
            let loaded = self.emit(Op::Load, stored, &[&[pointer], &operands[..]].concat())?;
            return self.resize(loaded, stored, ty, Op::UConvert).map(Some);
        }
        let value = self.operand(access, 0)?;
        let value = self.resize(value, ty, stored, Op::UConvert)?;
        self.code.push_parts(Op::Store, &[pointer, value], &operands);
        Ok(None)
    }

    /// Barriers order only accesses that are not private. A volatile one is also seen by other threads at once, as in CUDA.
    fn memory_operands(&mut self, access: Value<'c>, class: StorageClass) -> Words {
        if matches!(class, StorageClass::Private | StorageClass::Function) {
            return Words::new();
        }
        let (mut mask, mut operands, is_global) =
            (MemoryAccess::NON_PRIVATE_POINTER, Words::new(), class != StorageClass::Workgroup);
        if is_global {
            mask |= MemoryAccess::ALIGNED;
            operands.push(access.alignment());
        }
        mask.set(MemoryAccess::NONTEMPORAL, access.metadata("nontemporal").is_some());
        if access.is_volatile() {
            let is_load = access.is(Opcode::Load);
            mask |= MemoryAccess::VOLATILE
                | if is_load { MemoryAccess::MAKE_POINTER_VISIBLE } else { MemoryAccess::MAKE_POINTER_AVAILABLE };
            operands.push(self.writer.scope(if is_global { Scope::Device } else { Scope::Workgroup }));
        }
        operands.insert(0, mask.bits());
        operands
    }

    fn atomic(&mut self, access: Value<'c>, address: Value<'c>, ty: Type<'c>, stored: Type<'c>) -> Result<Option<Id>> {
        let is_shared = class_of(address) == StorageClass::Workgroup;
        let adds_floats = access.is(Opcode::AtomicRmw) && access.rmw_op() == RmwOp::FAdd;
        let cell = if adds_floats { ty } else { ty.context().int(stored.width().unwrap_or(64)) };
        let features = &mut self.writer.spirv.features;
        if adds_floats {
            features.assume(Capability::AtomicFloat32AddEXT);
            features.imply_extension("SPV_EXT_shader_atomic_float_add");
        } else if cell.width() == Some(64) {
            features.assume(Capability::Int64Atomics);
        }
        // The model has no order from a store to a later load of another address. A fence is the most that can be asked.
        if access.ordering() == Ordering::SeqCst && !access.is(Opcode::Store) {
            self.fence(Ordering::SeqCst, &access.sync_scope())?;
        }
        let scope = self.writer.scope(if is_shared { Scope::Workgroup } else { named_scope(&access.sync_scope()) });
        let volatile = if access.is_volatile() { Semantics::VOLATILE } else { Semantics::empty() };
        let mut operands: Words = [self.pointer(address, cell)?, scope].into_iter().collect();
        operands.extend(
            orderings(access)
                .into_iter()
                .map(|order| self.writer.word((semantics(order, ALL_MEMORY) | volatile).bits())),
        );
        // SPIR-V has the new value before the expected one.
        for value in passes::operations::accessed_values(access).into_iter().rev() {
            let id = self.value(value)?;
            operands.push(if ty.is_pointer() {
                self.resize(id, ty, cell, Op::UConvert)?
            } else {
                self.reinterpret(id, ty, cell)?
            });
        }
        let op = match access.opcode() {
            Some(Opcode::Store) => {
                self.code.push(Op::AtomicStore, &operands);
                return Ok(None);
            }
            Some(Opcode::Load) => Op::AtomicLoad,
            Some(Opcode::CmpXchg) => Op::AtomicCompareExchange,
            _ => mapping::ATOMICS.spirv(access.rmw_op()).ok_or_else(|| not_legal("this atomic operation"))?,
        };
        let bits = self.emit(op, cell, &operands)?;
        let old = if ty.is_pointer() {
            self.resize(bits, cell, ty, Op::UConvert)?
        } else {
            self.reinterpret(bits, cell, ty)?
        };
        if op != Op::AtomicCompareExchange {
            return Ok(Some(old));
        }
        let succeeded = self.emit(Op::IEqual, ty.context().bool(), &[bits, operands[operands.len() - 1]])?;
        self.emit(Op::CompositeConstruct, access.ty(), &[old, succeeded]).map(Some)
    }

    pub fn fence(&mut self, ordering: Ordering, scope: &str) -> Result<()> {
        let operands =
            [self.writer.scope(named_scope(scope)), self.writer.word(semantics(ordering, ALL_MEMORY).bits())];
        self.code.push(Op::MemoryBarrier, &operands);
        Ok(())
    }
}

/// Those that SPIR-V's instruction takes. A load cannot release, nor a store acquire, and failure is no stronger than success.
fn orderings(access: Value<'_>) -> Vec<Ordering> {
    use Ordering::*;
    let strongest_is = |ordering, strongest| if ordering == SeqCst { strongest } else { ordering };
    match access.opcode() {
        Some(Opcode::Load) => vec![strongest_is(access.ordering(), Acquire)],
        Some(Opcode::Store) => vec![strongest_is(access.ordering(), Release)],
        Some(Opcode::CmpXchg) => match (access.ordering(), strongest_is(access.failure_ordering(), Acquire)) {
            (Monotonic, Acquire) => vec![Acquire; 2],
            (Release, Acquire) => vec![AcqRel, Acquire],
            (success, failure) => vec![success, failure],
        },
        _ => vec![access.ordering()],
    }
}
