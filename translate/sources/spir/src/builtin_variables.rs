//! Turns loads from `__spirv_BuiltIn*` globals into calls of the functions of the same names.
//!
//! The globals are declared in any address space and read through casts and offsets, but SPIR-V has them in `Input`
//! storage, where drivers understand only a load of the whole.

use common::{Error, Result};
use intrinsics::{
    friendly::{self, Instruction, Modifiers, Name},
    mangle::{self, base_name},
};
use llvm::{Builder, Function, Global, MemoryAccess, Module, Opcode, Place, Type, Value};
use passes::Route;

pub fn read_builtin_variables(module: &Module<'_>, _: &Route) -> Result<()> {
    for global in module.globals().filter(|global| global.is_declaration() && global.has_uses()) {
        if let Some(Name { instruction: instruction @ Instruction::Variable(_), .. }) =
            Name::parse(base_name(&global.name()))
        {
            Variable::new(module, global, instruction)?.replace()?;
        }
    }
    Ok(())
}

struct Variable<'m, 'c> {
    module: &'m Module<'c>,
    global: Global<'c>,
    lane: Type<'c>,
    /// Takes the lane's index, unless the variable is a scalar.
    reader: Function<'c>,
}

impl<'m, 'c> Variable<'m, 'c> {
    fn new(module: &'m Module<'c>, global: Global<'c>, instruction: Instruction) -> Result<Self> {
        let (context, whole) = (module.context(), global.value_type());
        let lane = whole.element().unwrap_or(whole);
        let Some(width @ (32 | 64)) = lane.int_width() else {
            return Err(Error::invalid("a builtin variable holds 32-bit or 64-bit integers").at(*global));
        };
        let count = usize::from(lane != whole);
        let index = [mangle::Type::int(32).into()];
        let name = friendly::symbol(instruction, &mangle::Type::int(width), &index[..count], Modifiers::default());
        let reader = module.declare(&name, lane.function(&[context.int(32)][..count], false));
        reader.add_attribute(Place::Function, context.memory_attribute(MemoryAccess::None));
        Ok(Self { module, global, lane, reader })
    }

    fn replace(&self) -> Result<()> {
        self.global.remove_dead_constant_users();
        let offset_type = self.module.context().int(32);
        let (mut pending, mut addresses) = (vec![(*self.global, offset_type.zero())], Vec::new());
        while let Some((address, offset)) = pending.pop() {
            for user in address.users().filter(|user| user.is_instruction()).collect::<Vec<_>>() {
                let next = match user.opcode() {
                    Some(Opcode::Load) => {
                        self.read(user, offset).map(|value| user.replace_and_erase(value)).map(|()| None)
                    }
                    Some(Opcode::AddrSpaceCast | Opcode::BitCast) => Some(Some(offset)),
                    Some(Opcode::GetElementPtr) => self.advance(user, offset).map(Some),
                    _ => None,
                };
                let Some(next) = next else {
                    let error =
                        Error::unsupported(format!("the builtin variable {} can only be read", self.global.name()));
                    let function = user.block().function();
                    return Err(error
                        .with_help("load its value and pass that on")
                        .at(user)
                        .in_function(function.name()));
                };
                pending.extend(next.map(|offset| (user, offset)));
                addresses.extend(next.map(|_| user));
            }
        }
        addresses.into_iter().rev().for_each(Value::erase);
        self.global.erase();
        Ok(())
    }

    /// The offset in bytes of the address that `gep` computes.
    fn advance(&self, gep: Value<'c>, mut offset: Value<'c>) -> Option<Value<'c>> {
        let (builder, layout, mut ty) = (Builder::before(gep), self.module.layout(), gep.gep_source_type());
        for (position, index) in gep.operands().skip(1).enumerate() {
            ty = if position == 0 { ty } else { ty.element()? };
            let index = builder.resize(Some(index).filter(|index| index.ty().is_int())?, offset.ty(), true);
            offset = builder.add(offset, builder.mul(index, offset.ty().const_int(layout.alloc_size(ty))));
        }
        Some(offset)
    }

    fn read(&self, load: Value<'c>, offset: Value<'c>) -> Option<Value<'c>> {
        let (builder, ty, width) = (Builder::before(load), load.ty(), self.lane.int_width()?);
        let first = builder.udiv(offset, offset.ty().const_int((width / 8).into()));
        let lane = |step: u32| {
            let index = [builder.add(first, first.ty().const_int(step.into()))];
            builder.call(self.reader, &index[..self.reader.parameters().len()])
        };
        let is_aligned = offset.as_u32().map_or(load.alignment() >= width / 8, |bytes| bytes % (width / 8) == 0);
        if is_aligned && ty == self.lane {
            return Some(lane(0));
        }
        if is_aligned && ty.element() == Some(self.lane) && ty.member_count() <= 4 {
            return Some(builder.composite(ty, &(0..ty.member_count() as u32).map(lane).collect::<Vec<_>>()));
        }

        // Any other view is cut out of the lanes' bits.
        let bits = ty.scalar().width()?.checked_mul(ty.lanes().unwrap_or(1)).filter(|bits| *bits <= 4 * width)?;
        let skipped = if is_aligned { 0 } else { offset.as_u32()? * 8 % width };
        let count = (skipped + bits).div_ceil(width);
        let all = ty.context().int(count * width);
        let placed = |step| builder.shl(builder.resize(lane(step), all, false), all.const_int((step * width).into()));
        let joined = (0..count).map(placed).reduce(|low, high| builder.or(low, high))?;
        let wanted = builder.resize(builder.lshr(joined, all.const_int(skipped.into())), ty.context().int(bits), false);
        Some(builder.bitcast(wanted, ty))
    }
}
