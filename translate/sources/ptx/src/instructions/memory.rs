//! Loads, stores, addresses and the stack.

use common::Result;
use llvm::{AddressSpace, Nvptx, Opcode, Ordering, Value};
use ptx_text::{Class, Operand, Space, Type};

use super::atomics::{ordering, scope};
use crate::{
    body::{Site, as_pointer},
    invalid,
    symbols::address_space,
};

/// Modifiers that only advise the caches.
const CACHE_HINTS: &[&str] = &["ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc"];

/// The address space that the instruction states, or else the generic one.
pub fn stated_space(site: &Site<'_, '_, '_>) -> AddressSpace {
    site.take(Space::parse).map_or(Nvptx::GENERIC, address_space)
}

/// Takes the advice to the caches, whose policy may be the last operand.
pub fn ignore_cache_hints(site: &Site<'_, '_, '_>) -> Result<()> {
    if site.has("L2::cache_hint") {
        site.operand(site.operand_count().saturating_sub(1))?;
    }
    let is_hint = |text: &str| CACHE_HINTS.contains(&text) || text.starts_with("L1") || text.starts_with("L2");
    while site.take(|text| is_hint(text).then_some(())).is_some() {}
    Ok(())
}

/// What `ld` and `st` have in common.
struct Access<'b, 't, 'c> {
    ty: Type,
    /// The operand of each element.
    elements: &'b [Operand<'t>],
    pointer: Value<'c>,
    is_volatile: bool,
    ordering: Ordering,
    scope: &'static str,
}

impl<'b, 't, 'c> Access<'b, 't, 'c> {
    fn of(site: &Site<'b, 't, 'c>, data_index: usize, address_index: usize) -> Result<Self> {
        ignore_cache_hints(site)?;
        site.has("weak");
        let ty = site.require(Some(site.ty()?).filter(|ty| *ty != Type::PREDICATE))?;
        let length = site.lookup(&[("v2", 2), ("v4", 4), ("v8", 8)]).unwrap_or(1);
        let elements = site.registers(data_index)?;
        if elements.len() != length {
            return Err(invalid(format!("expected {length} elements")));
        }
        let pointer = site.pointer(address_index, stated_space(site), u64::from(ty.bits() / 8) * length as u64)?;
        let (is_volatile, ordering) = (site.has("volatile") || site.has("mmio"), ordering(site));
        let scope = if ordering.is_some() { site.require(scope(site))? } else { "" };
        Ok(Self { ty, elements, pointer, is_volatile, ordering: ordering.unwrap_or(Ordering::NotAtomic), scope })
    }

    /// Whether one instruction moves all elements. LLVM has no atomic vectors, and PTX orders each element by itself.
    fn is_one_vector(&self) -> bool {
        let has_gaps = self.elements.contains(&Operand::Sink);
        self.elements.len() > 1 && self.ordering == Ordering::NotAtomic && !has_gaps
    }

    /// The address of an element, and the alignment that PTX demands of it.
    fn place(&self, site: &Site<'_, '_, 'c>, index: u32) -> (Value<'c>, u32) {
        let size = self.ty.bits() / 8;
        let pointer = site.offset(self.pointer, site.context().int(64).const_int((index * size).into()));
        let alignment = if index == 0 { size * self.elements.len() as u32 } else { size };
        // A parameter is not in memory on a GPU, so it is accessed at any alignment.
        let is_parameter = self.pointer.is(Opcode::Alloca) || is_in_alloca(self.pointer);
        (pointer, if is_parameter { 1 } else { alignment })
    }

    fn qualify(&self, site: &Site<'_, '_, 'c>, instruction: Value<'c>) -> Value<'c> {
        instruction.set_volatile(self.is_volatile);
        instruction.set_atomic(self.ordering, self.scope);
        site.mark(instruction)
    }
}

fn is_in_alloca(pointer: Value<'_>) -> bool {
    pointer.is(Opcode::GetElementPtr) && pointer.operand(0).is(Opcode::Alloca)
}

pub fn load(site: &Site<'_, '_, '_>) -> Result<()> {
    let access = Access::of(site, 0, 1)?;
    site.require(
        matches!(access.ordering, Ordering::NotAtomic | Ordering::Monotonic | Ordering::Acquire).then_some(()),
    )?;
    let element = site.context().int(access.ty.bits());
    let load = |ty, index| {
        let (pointer, alignment) = access.place(site, index);
        access.qualify(site, site.load(ty, pointer, alignment))
    };
    let whole = access.is_one_vector().then(|| load(element.vector(access.elements.len() as u32), 0));
    for (operand, index) in access.elements.iter().zip(0..).filter(|(operand, _)| **operand != Operand::Sink) {
        let value = whole.map_or_else(|| load(element, index), |whole| site.extract(whole, index));
        site.assign(operand, value, access.ty.is_signed())?;
    }
    Ok(())
}

pub fn store(site: &Site<'_, '_, '_>) -> Result<()> {
    let access = Access::of(site, 1, 0)?;
    site.require(
        matches!(access.ordering, Ordering::NotAtomic | Ordering::Monotonic | Ordering::Release).then_some(()),
    )?;
    let read = |operand| site.value(operand, access.ty).map(|value| site.bits(value));
    let store = |value, index| {
        let (pointer, alignment) = access.place(site, index);
        access.qualify(site, site.store(value, pointer, alignment));
    };
    if access.is_one_vector() {
        let values = access.elements.iter().map(read).collect::<Result<Vec<_>>>()?;
        store(site.composite(values[0].ty().vector(values.len() as u32), &values), 0);
        return Ok(());
    }
    for (operand, index) in access.elements.iter().zip(0..).filter(|(operand, _)| **operand != Operand::Sink) {
        store(read(operand)?, index);
    }
    Ok(())
}

fn address_in<'c>(site: &Site<'_, '_, 'c>, pointer: Value<'c>, address_space: AddressSpace, ty: Type) -> Value<'c> {
    let pointer = site.cast(Opcode::AddrSpaceCast, pointer, site.context().pointer(address_space));
    site.cast(Opcode::PtrToInt, pointer, site.llvm_type(ty))
}

pub fn convert_address(site: &Site<'_, '_, '_>) -> Result<()> {
    let (ty, own) = (site.integer_type()?, address_space(site.require(site.take(Space::parse))?));
    let (from, to) = if site.has("to") { (Nvptx::GENERIC, own) } else { (own, Nvptx::GENERIC) };
    site.set(address_in(site, as_pointer(site, site.read(1, ty)?, from), to, ty))
}

pub fn test_space(site: &Site<'_, '_, '_>) -> Result<()> {
    let name = site.require(site.one_of(&["global", "local", "const", "shared", "shared::cta"]))?;
    let name = format!("llvm.nvvm.isspacep.{}", name.trim_end_matches("::cta"));
    site.set(site.intrinsic(&name, &[], &[as_pointer(site, site.read(1, Type::B64)?, Nvptx::GENERIC)]))
}

pub fn allocate(site: &Site<'_, '_, '_>) -> Result<()> {
    const LEAST_ALIGNMENT: u32 = 8;
    let ty = site.integer_type()?;
    let mut alignment = LEAST_ALIGNMENT;
    if site.operand_count() > 2 {
        let stated = site.require(site.read(2, Type::new(Class::Unsigned, 32))?.as_u32())?;
        alignment = site.require(Some(stated.max(alignment)).filter(|bytes| bytes.is_power_of_two()))?;
    }
    let block = site.mark(site.alloca(site.context().int(8), Some(site.read(1, ty)?)));
    block.set_alignment(alignment);
    site.set(address_in(site, block, Nvptx::LOCAL, ty))
}

pub fn save_stack(site: &Site<'_, '_, '_>) -> Result<()> {
    let top = site.intrinsic("llvm.stacksave", &[site.context().pointer(Nvptx::GENERIC)], &[]);
    site.set(address_in(site, top, Nvptx::LOCAL, site.integer_type()?))
}

pub fn restore_stack(site: &Site<'_, '_, '_>) -> Result<()> {
    let top = as_pointer(site, site.read(0, site.integer_type()?)?, Nvptx::LOCAL);
    site.apply("llvm.stackrestore", &[site.cast(Opcode::AddrSpaceCast, top, site.context().pointer(Nvptx::GENERIC))]);
    Ok(())
}
