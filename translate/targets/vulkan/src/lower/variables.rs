//! A shader has no variables in global memory. They move to two buffers that the host fills.

use common::{Error, Result};
use llvm::{Global, Module, Opcode, Spir, Value};
use passes::{
    Pipeline,
    edit::at_start,
    input::{admit_bodies, drop_unused},
    memory::{Address, references},
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{inputs::Input, interface::Buffer, pipeline::Vulkan};

/// What the host promises of a buffer's address.
const BUFFER_ALIGNMENT: u32 = 4096;

pub fn move_variables_to_buffers<'c>(module: &Module<'c>, target: &Vulkan) -> Result<()> {
    if module.globals().next().is_none() {
        return Ok(());
    }
    admit_bodies(module, target.route())?;
    drop_unused(module);
    let (layout, interface) = (module.layout(), &mut *target.interface.borrow_mut());
    let variables: Vec<_> = module.globals().filter(|variable| variable.address_space() != Spir::LOCAL).collect();
    // The host relocates addresses within the variables' buffer only.
    let linked: FxHashSet<_> = references(module).into_iter().flat_map(|(holder, named)| [holder, named]).collect();
    let buffer_of =
        |at: Global<'c>| if at.is_read_only() && !linked.contains(&at) { Buffer::Constants } else { Buffer::Variables };

    for (buffer, image) in
        [(Buffer::Constants, &mut interface.constants), (Buffer::Variables, &mut interface.variables)]
    {
        let members: Vec<_> = variables.iter().copied().filter(|variable| buffer_of(*variable) == buffer).collect();
        if let Some(variable) = members.iter().find(|variable| variable.alignment() > BUFFER_ALIGNMENT) {
            let cause = format!(
                "the variable {} needs more than the {BUFFER_ALIGNMENT} bytes that its buffer is aligned to",
                variable.name()
            );
            return Err(Error::unsupported(cause).with_help("lower its alignment, or pass it as a buffer"));
        }
        let offsets = image.place(layout, &members, |offset| Address { bases: 1, offset })?;
        // A narrow atomic operation works on its whole word.
        image.bytes.resize(image.bytes.len().next_multiple_of(4), 0);
        members.iter().for_each(|variable| replace_uses(module, *variable, buffer, offsets[variable]));
    }
    drop_unused(module);
    Ok(())
}

fn replace_uses<'c>(module: &Module<'c>, variable: Global<'c>, buffer: Buffer, offset: u64) {
    let mut addresses = FxHashMap::<_, Value<'c>>::default();
    for at in variable.uses().collect::<Vec<_>>() {
        let Some(function) = at.user.parent_function() else { continue };
        let address = addresses.entry(function).or_insert_with(|| {
            let builder = at_start(function);
            let start = builder
                .offset(Input::Address(buffer).read(module, &builder), module.context().int(64).const_int(offset));
            builder.cast(Opcode::AddrSpaceCast, start, variable.ty())
        });
        at.user.set_operand(at.index, *address);
    }
}
