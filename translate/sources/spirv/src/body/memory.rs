//! Local variables, accesses and address arithmetic.

use common::Result;
use llvm::{AddressSpace, Builder, GepFlags, Opcode, Place, Type, Value};
use smallvec::SmallVec;
use spirv::{Decoration, MemoryAccess, Op};

use crate::{
    entities::{Entity, Origin, Typed},
    globals::{Shape, alignment},
    reader::{Reader, needs, require},
    source::{Id, Inst},
};

/// Whether an access chain is untyped, has an element operand, and is in bounds.
fn chain_form(op: Op) -> Option<(bool, bool, bool)> {
    Some(match op {
        Op::AccessChain => (false, false, false),
        Op::InBoundsAccessChain => (false, false, true),
        Op::PtrAccessChain => (false, true, false),
        Op::InBoundsPtrAccessChain => (false, true, true),
        Op::UntypedAccessChainKHR => (true, false, false),
        Op::UntypedInBoundsAccessChainKHR => (true, false, true),
        Op::UntypedPtrAccessChainKHR => (true, true, false),
        Op::UntypedInBoundsPtrAccessChainKHR => (true, true, true),
        _ => return None,
    })
}

pub(super) fn is_access_chain(op: Op) -> bool {
    chain_form(op).is_some()
}

/// One set of memory operands.
#[derive(Clone, Copy)]
struct Access {
    mask: MemoryAccess,
    alignment: Option<u32>,
    /// The lists of scopes that it is in, and that it does not alias.
    scopes: [Option<Id>; 2],
}

impl Access {
    /// Splits off the first set; an empty list gives the default.
    fn split(words: &[u32]) -> Result<(Self, &[u32])> {
        const WITH_PARAMETER: MemoryAccess = MemoryAccess::ALIGNED
            .union(MemoryAccess::MAKE_POINTER_AVAILABLE)
            .union(MemoryAccess::MAKE_POINTER_VISIBLE)
            .union(MemoryAccess::ALIAS_SCOPE_INTEL_MASK)
            .union(MemoryAccess::NO_ALIAS_INTEL_MASK);
        let (&mask, rest) = words.split_first().unwrap_or((&0, &[]));
        let mask = MemoryAccess::from_bits_retain(mask);
        let count = mask.intersection(WITH_PARAMETER).bits().count_ones() as usize;
        let (parameters, rest) = rest.split_at_checked(count).ok_or_else(|| needs("all its memory operands"))?;
        let stated = parameters.first().filter(|_| mask.contains(MemoryAccess::ALIGNED));
        let scopes = mapping::properties::ALIASING.map(|(_, bit, _)| {
            let earlier = mask.intersection(WITH_PARAMETER).bits() & (bit.bits() - 1);
            mask.contains(bit).then(|| parameters[earlier.count_ones() as usize])
        });
        Ok((Self { mask, alignment: stated.and_then(|&bytes| alignment(bytes.into())), scopes }, rest))
    }
}

/// The lifetime markers of a function. LLVM has them only for whole variables, and a stop whose start was dropped
/// would kill a live object, so if one marker cannot be kept, none is.
#[derive(Default)]
pub(super) struct Lifetimes<'c> {
    markers: Vec<Value<'c>>,
    is_partial: bool,
}

impl Lifetimes<'_> {
    pub fn settle(&self) {
        self.markers.iter().filter(|_| self.is_partial).for_each(|marker| marker.erase());
    }
}

impl<'m, 'c> Reader<'m, 'c> {
    pub(super) fn local_variable(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Typed<'c>> {
        let variable = self.variable(inst)?;
        let value = self.temporary(variable.data_type)?;
        self.stated_alignment(inst.id)?.into_iter().for_each(|bytes| value.set_alignment(bytes));
        if let Some(initialiser) = variable.initialiser {
            builder.store(self.value_of(initialiser, variable.llvm)?, value, value.alignment());
        }
        Ok(Typed { value, ty: inst.ty, origin: Origin { alignment: value.alignment(), ..Origin::UNKNOWN } })
    }

    /// A naturally aligned variable in the entry block.
    pub(super) fn temporary(&mut self, ty: Id) -> Result<Value<'c>> {
        let ty = self.sized(ty)?;
        let variable = self.entry_builder().alloca(ty, None);
        variable.set_alignment(self.module.layout().alignment(ty));
        Ok(variable)
    }

    fn pointer(&mut self, id: Id) -> Result<Typed<'c>> {
        let pointer = self.address(id)?;
        require(pointer.value.ty().is_pointer(), "a pointer").map(|()| pointer)
    }

    /// An access that states no alignment has its type's, unless the object is known to have less.
    fn alignment_of(&self, access: Access, ty: Type<'c>, pointer: Typed) -> u32 {
        access.alignment.unwrap_or_else(|| self.module.layout().alignment(ty).min(pointer.origin.alignment))
    }

    fn is_volatile(&self, access: Access, pointer: Id) -> bool {
        access.mask.contains(MemoryAccess::VOLATILE) || self.source.decorations(pointer).has(Decoration::Volatile)
    }

    fn qualify(&self, instruction: Value<'c>, access: Access, pointer: Id) -> Value<'c> {
        instruction.set_volatile(self.is_volatile(access, pointer));
        self.attach_alias_scopes(instruction, access.scopes);
        if access.mask.contains(MemoryAccess::NONTEMPORAL) {
            instruction.set_metadata("nontemporal", self.context.md_node(&[self.context.md_i32(1)]));
        }
        instruction
    }

    pub(super) fn load(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let (([id], rest), ty) = (inst.split()?, self.sized(inst.ty)?);
        if let Entity::BuiltIn(builtin, data_type) = self.entity(id)?
            && self.sized(data_type)? == ty
        {
            return self.read_builtin(builder, builtin, ty);
        }
        let (pointer, (access, _)) = (self.pointer(id)?, Access::split(rest)?);
        Ok(self.qualify(builder.load(ty, pointer.value, self.alignment_of(access, ty, pointer)), access, id))
    }

    pub(super) fn store(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let ([id, object], rest) = inst.split()?;
        let (pointer, object, (access, _)) = (self.pointer(id)?, self.value(object)?, Access::split(rest)?);
        let alignment = self.alignment_of(access, object.ty(), pointer);
        Ok(self.qualify(builder.store(object, pointer.value, alignment), access, id))
    }

    pub(super) fn copy_memory(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let ([target_id, source_id], mut rest) = inst.split()?;
        let (target, source) = (self.pointer(target_id)?, self.pointer(source_id)?);
        let size = if inst.op == Op::CopyMemorySized {
            self.value(*rest.split_off_first().ok_or_else(|| needs("a size"))?)?
        } else {
            let pointee = self.pointee(target.ty).or_else(|_| self.pointee(source.ty))?;
            let layout = self.module.layout();
            self.context
                .int(layout.pointer_width(AddressSpace::DEFAULT))
                .const_int(layout.store_size(self.sized(pointee)?))
        };
        require(size.ty().is_int(), "an integer size")?;
        // One set of memory operands is for both pointers.
        let (writing, rest) = Access::split(rest)?;
        let reading = if rest.is_empty() { writing } else { Access::split(rest)?.0 };
        let volatile = self.is_volatile(writing, target_id) || self.is_volatile(reading, source_id);
        let arguments = [target.value, source.value, size, self.context.const_bool(volatile)];
        let call = builder.intrinsic("llvm.memcpy", &[target.value.ty(), source.value.ty(), size.ty()], &arguments);
        for (index, access) in [writing, reading].into_iter().enumerate() {
            if let Some(bytes) = access.alignment {
                call.add_attribute(Place::Parameter(index), self.context.attribute("align", bytes.into()));
            }
        }
        Ok(call)
    }

    /// The flags are exactly those of the opcode and of a good marker.
    pub fn access_chain(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Typed<'c>> {
        let (is_untyped, has_element, is_in_bounds) = chain_form(inst.op).unwrap_or_default();
        let (source_type, base, ids) = if is_untyped {
            let ([source_type, base], ids) = inst.split()?;
            (source_type, self.address(base)?, ids)
        } else {
            let ([base], ids) = inst.split()?;
            let base = self.address(base)?;
            let pointer_type = match self.ty(base.ty)?.shape {
                Shape::Sequence(component) => component,
                _ => base.ty,
            };
            (self.pointee(pointer_type)?, base, ids)
        };
        require(base.value.ty().scalar().is_pointer(), "a pointer, or a vector of them")?;
        let element = (has_element && ids.len() == 1).then_some(source_type);
        let source_type = self.sized(source_type)?;
        let mut indices = SmallVec::<[Value; 4]>::new();
        indices.extend((!has_element).then(|| self.context.const_i32(0)));
        let (mut ty, mut origin) = (source_type, Origin { element, ..base.origin });
        for &id in ids {
            let mut index = self.value(id)?;
            let has_lanes = index.ty().scalar().is_int() && index.ty().lanes() == base.value.ty().lanes();
            require(index.ty().is_int() || has_lanes, "integer indices")?;
            if ty.is_struct() && !indices.is_empty() {
                let field = index.as_u32().and_then(|field| Some((field, ty.member(field.into())?)));
                let (field, member) = field.ok_or_else(|| needs("a constant index within each struct"))?;
                origin.alignment = if ty.is_packed() { 1 } else { origin.alignment };
                (index, ty) = (self.context.const_i32(field), member);
            } else if !indices.is_empty() {
                ty = ty.element().ok_or_else(|| needs("no more indices than its type has levels"))?;
            }
            indices.push(index);
        }
        let marked = self.source.gep_flags.get(&inst.id).copied().unwrap_or_default();
        let mut flags = GepFlags::empty();
        flags.set(GepFlags::INBOUNDS, is_in_bounds);
        flags.set(GepFlags::NUSW, is_in_bounds || marked.nusw);
        flags.set(GepFlags::NUW, marked.nuw);
        Ok(Typed { value: builder.gep(source_type, base.value, &indices, flags), ty: inst.ty, origin })
    }

    pub(super) fn lifetime(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<()> {
        let [pointer, size] = inst.take()?;
        let typed = self.pointer(pointer)?;
        let (variable, layout) = (typed.value, self.module.layout());
        // Without a size, the marker covers the pointee.
        let size = match (size, self.pointee(typed.ty).and_then(|pointee| self.sized(pointee))) {
            (0, Ok(pointee)) => layout.alloc_size(pointee),
            (0, Err(_)) => u64::MAX,
            _ => size.into(),
        };
        let is_whole = variable.is(Opcode::Alloca)
            && variable.operand(0).as_u64() == Some(1)
            && size >= layout.alloc_size(variable.allocated_type());
        let name = if inst.op == Op::LifetimeStart { "llvm.lifetime.start" } else { "llvm.lifetime.end" };
        let lifetimes = &mut self.current_body().lifetimes;
        lifetimes.markers.extend(is_whole.then(|| builder.lifetime(name, variable)));
        lifetimes.is_partial |= !is_whole;
        Ok(())
    }

    /// The instructions of `SPV_INTEL_variable_length_array`.
    pub(super) fn stack(&mut self, builder: &Builder<'c>, inst: Inst) -> Result<Value<'c>> {
        let private = self.context.pointer(AddressSpace::DEFAULT);
        if inst.op == Op::SaveMemoryINTEL {
            return Ok(builder.intrinsic("llvm.stacksave", &[private], &[]));
        }
        let [operand] = inst.take()?;
        if inst.op == Op::RestoreMemoryINTEL {
            return Ok(builder.intrinsic("llvm.stackrestore", &[private], &[self.value_of(operand, private)?]));
        }
        let (length, element) = (self.value(operand)?, self.pointee(inst.ty)?);
        require(length.ty().is_int(), "an integer length")?;
        let array = builder.alloca(self.sized(element)?, Some(length));
        self.stated_alignment(inst.id)?.into_iter().for_each(|bytes| array.set_alignment(bytes));
        Ok(array)
    }
}
