//! Gives each variable its place. Its address is then a number.

use llvm::{AddressSpace, Builder, Function, GepFlags, Global, Linkage, Module, Nvptx, Opcode, Value};
use rustc_hash::FxHashMap;

use crate::{
    device::{Arena, GlobalMemory},
    fault::{Result, Status},
};

pub struct Variables {
    /// The host's address and the size of each that is in global or constant memory.
    pub by_name: FxHashMap<String, (u64, u64)>,
    pub constant: Arena,
    /// Every kernel gets all the module's shared variables. Its dynamic block starts here.
    pub static_shared_bytes: u64,
    /// The allocations in global memory.
    pub allocations: Vec<u64>,
}

/// Lays variables end to end, and gives their offsets and the end.
fn lay_out<'c>(module: &Module<'c>, address_space: AddressSpace) -> (FxHashMap<Global<'c>, u64>, u64) {
    let mut members: Vec<_> = module.globals().filter(|variable| variable.address_space() == address_space).collect();
    members.sort_by_key(|variable| variable.is_declaration());
    let dynamic_alignment = members.iter().filter(|at| at.is_declaration()).map(|at| at.alignment()).max();
    let (mut offsets, mut end) = (FxHashMap::default(), 0u64);
    for variable in members {
        let alignment = if variable.is_declaration() { dynamic_alignment } else { Some(variable.alignment()) };
        end = end.next_multiple_of(alignment.unwrap_or(1).into());
        offsets.insert(variable, end);
        if !variable.is_declaration() {
            end += module.layout().alloc_size(variable.value_type());
        }
    }
    (offsets, end)
}

pub fn place<'c>(module: &Module<'c>, memory: &mut GlobalMemory) -> Result<(Variables, Function<'c>)> {
    const WIDEST_ALIGNMENT: u64 = 4096;
    let (context, all) = (module.context(), module.globals().collect::<Vec<_>>());
    let (shared_offsets, static_shared_bytes) = lay_out(module, Nvptx::SHARED);
    let (constant_offsets, constant_bytes) = lay_out(module, Nvptx::CONSTANT);
    let constant = Arena::new(constant_bytes, WIDEST_ALIGNMENT);
    let mut variables =
        Variables { by_name: Default::default(), constant, static_shared_bytes, allocations: Vec::new() };

    let initialiser = module.add_function("", context.void().function(&[], false));
    let builder = Builder::at_end(initialiser.append_block());
    let at = |address: u64, like: Value<'c>| {
        context.int(64).const_int(address).const_cast(Opcode::IntToPtr, like.ty()).expect("a constant cast")
    };
    for variable in all {
        if let Some(offset) = shared_offsets.get(&variable) {
            variable.replace_and_erase(at(*offset, *variable));
            continue;
        }
        if variable.is_declaration() {
            return Err(Status::InvalidPtx.because(format!("Unresolved extern variable '{}'", variable.name())));
        }
        let size = module.layout().alloc_size(variable.value_type());
        let (own_address, host_address) = match constant_offsets.get(&variable) {
            Some(offset) => (*offset, variables.constant.start() + offset),
            None => {
                let address = memory.allocate(size, variable.alignment().into())?;
                variables.allocations.push(address);
                (address, address)
            }
        };
        variables.by_name.insert(variable.name().into_owned(), (host_address, size));
        // An initialiser may hold the generic address, which no call can convert.
        while let Some(cast) =
            variable.users().find(|user| user.is_constant() && user.is(Opcode::AddrSpaceCast) && user.has_uses())
        {
            cast.replace_uses_with(at(host_address, cast));
        }
        variable.replace_uses_with(at(own_address, *variable));

        // What is left of the variable is the pattern for its initial value.
        variable.set_linkage(Linkage::Private);
        variable.set_name("");
        let destination = at(host_address, *initialiser);
        let source = variable.const_gep(context.int(8), &[context.int(64).zero()], GepFlags::empty());
        let arguments = [destination, source, context.int(64).const_int(size), context.const_bool(false)];
        builder.intrinsic("llvm.memcpy", &[destination.ty(), source.ty(), context.int(64)], &arguments);
    }
    builder.ret(None);
    Ok((variables, initialiser))
}
