//! An entry point has no parameters. It reads its arguments from push constants, and those that do not fit from a
//! uniform buffer.

use common::{Error, ErrorKind, Result};
use llvm::{Builder, Function, Layout, Module, Opcode, Ordering, Spir, Type, Value};
use passes::{
    edit::{add_variable, at_start, set_signature},
    interface::passed_by_value,
};

use super::{arrays::SLOT, words};
use crate::{
    inputs::Input,
    interface::{Area, Argument, Kernel, PUSH_BYTES},
    pipeline::Vulkan,
};

/// The range of a uniform buffer on nearly all devices. Vulkan promises a quarter of it.
const MOST_UNIFORM_BYTES: u64 = 1 << 16;

pub fn read_arguments(module: &Module<'_>, target: &Vulkan) -> Result<()> {
    let interface = &mut *target.interface.borrow_mut();
    for kernel in module.definitions().filter(|function| function.is_kernel()).collect::<Vec<_>>() {
        let mut described = Kernel { push_bytes: 8 * interface.buffers().count() as u32, ..Kernel::default() };
        for (index, parameter) in kernel.parameters().enumerate() {
            let argument = read(module, kernel, index, &mut described)
                .map_err(|error| error.in_function(kernel.name()).at(parameter))?;
            described.arguments.push(argument);
        }
        for exit in kernel.instructions().filter(|at| at.is(Opcode::Ret) && at.operand_count() > 0) {
            Builder::before(exit).ret(None);
            exit.erase();
        }
        interface.kernels.insert(kernel.name_bytes().to_vec(), described);
        set_signature(module, kernel, module.context().void().function(&[], false));
    }
    Ok(())
}

fn read<'c>(module: &Module<'c>, kernel: Function<'c>, index: usize, described: &mut Kernel) -> Result<Argument> {
    let (layout, parameter) = (module.layout(), kernel.parameter(index).expect("the index is a parameter's"));
    let (ty, object) = (parameter.ty(), passed_by_value(kernel, index));
    if ty.address_space() == Some(Spir::LOCAL) {
        let slot = described.arguments.iter().filter(|at| matches!(at, Argument::Shared { .. })).count() as u32;
        let variable = add_variable(module, "shared.argument", ty.context().int(8).undef(), Spir::LOCAL);
        variable.set_metadata(SLOT, ty.context().md_node(&[ty.context().md_i32(slot)]));
        parameter.replace_uses_with(*variable);
        return Ok(Argument::Shared { slot });
    }
    if object.is_none() && (ty.address_space() == Some(Spir::PRIVATE) || ty.is_aggregate()) {
        return Err(
            Error::unsupported("a host cannot pass this parameter").with_help("pass a buffer, or a struct by value")
        );
    }
    let is_pointer = ty.is_pointer() && object.is_none();
    let size = if is_pointer { 8 } else { layout.alloc_size(object.unwrap_or(ty)) };
    let (area, offset) = described.reserve(size)?;
    let source = Source { module, layout, area, start: offset };
    match object {
        Some(object) => source.replace_object(kernel, parameter, object),
        None if parameter.has_uses() => parameter.replace_uses_with(source.value(&at_start(kernel), ty, 0)),
        None => {}
    }
    Ok(Argument::Bytes { area, offset, size: size as u32, is_pointer })
}

impl Kernel {
    /// Each argument starts a word, and one of 8 bytes or more starts a pair of words.
    fn reserve(&mut self, size: u64) -> Result<(Area, u32)> {
        let areas = [
            (Area::Push, &mut self.push_bytes, PUSH_BYTES.into()),
            (Area::Uniform, &mut self.uniform_bytes, MOST_UNIFORM_BYTES),
        ];
        for (area, used, room) in areas {
            let offset = used.next_multiple_of(if size >= 8 { 8 } else { 4 });
            if size <= room - u64::from(offset) {
                *used = (offset + size as u32).next_multiple_of(4);
                return Ok((area, offset));
            }
        }
        Err(Error::new(
            ErrorKind::Limit,
            format!("the kernel's arguments pass the limit of {MOST_UNIFORM_BYTES} bytes"),
        )
        .with_help("pass the large ones as buffers"))
    }
}

/// The bytes of one argument.
struct Source<'m, 'c> {
    module: &'m Module<'c>,
    layout: Layout<'c>,
    area: Area,
    start: u32,
}

impl<'c> Source<'_, 'c> {
    fn word(&self, builder: &Builder<'c>, index: u32) -> Value<'c> {
        Input::Word { area: self.area, index: self.start / 4 + index }.read(self.module, builder)
    }

    /// A scalar or a vector. A host has only global memory to point to.
    fn value(&self, builder: &Builder<'c>, ty: Type<'c>, offset: u32) -> Value<'c> {
        let size = self.layout.store_size(ty) as u32;
        let is_global = ty.address_space().is_some_and(|space| !matches!(space, Spir::PRIVATE | Spir::LOCAL));
        if is_global && offset.is_multiple_of(4) {
            let pointer =
                Input::Pointer { area: self.area, index: (self.start + offset) / 4 }.read(self.module, builder);
            return builder.cast(Opcode::AddrSpaceCast, pointer, ty);
        }
        let piece = 1 << (offset | 4).trailing_zeros();
        let words = (offset / 4..(offset + size).div_ceil(4)).map(|index| self.word(builder, index));
        let pieces: Vec<_> = words.flat_map(|word| words::split(builder, self.layout, word, piece)).collect();
        words::join(builder, self.layout, ty, &pieces[(offset % 4 / piece) as usize..])
    }

    /// Push constants take no varying index, so a struct that is not only read at fixed places is copied.
    fn replace_object(&self, kernel: Function<'c>, parameter: Value<'c>, object: Type<'c>) {
        let size = self.layout.alloc_size(object);
        if let Some(loads) = self.fixed_loads(parameter, size) {
            for (load, offset) in loads {
                load.replace_and_erase(self.value(&Builder::before(load), load.ty(), offset));
            }
            return parameter.replace_uses_with(parameter.ty().poison());
        }
        let (builder, int) = (at_start(kernel), kernel.context().int(32));
        let copy = builder.alloca(int.array(size.div_ceil(4)), None);
        let place = llvm::Place::Parameter(kernel.parameters().position(|at| at == parameter).unwrap_or_default());
        let stated = kernel.attribute(place, "align").and_then(|at| at.int()).unwrap_or(4) as u32;
        copy.set_alignment(self.layout.alignment(object).max(stated).max(4));
        for index in 0..size.div_ceil(4) as u32 {
            builder.store(self.word(&builder, index), builder.offset(copy, int.const_int((4 * index).into())), 4);
        }
        parameter.replace_uses_with(copy);
    }

    /// Each load from the object with its offset, unless the address has another use.
    fn fixed_loads(&self, object: Value<'c>, size: u64) -> Option<Vec<(Value<'c>, u32)>> {
        let (mut loads, mut pending) = (Vec::new(), vec![(object, 0u64)]);
        while let Some((address, offset)) = pending.pop() {
            for user in address.users() {
                match user.opcode()? {
                    Opcode::AddrSpaceCast => pending.push((user, offset)),
                    Opcode::GetElementPtr => {
                        pending.push((user, offset.wrapping_add_signed(self.layout.constant_offset(user)?)))
                    }
                    Opcode::Load if user.ordering() == Ordering::NotAtomic => {
                        let is_wide_enough = !user.ty().is_pointer() || self.layout.store_size(user.ty()) == 8;
                        (is_wide_enough && offset.checked_add(self.layout.store_size(user.ty()))? <= size)
                            .then_some(())?;
                        loads.push((user, offset as u32));
                    }
                    _ => return None,
                }
            }
        }
        Some(loads)
    }
}
