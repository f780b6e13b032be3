//! What the host and the linker see: names, kernels and their launch bounds.

use common::{Error, Result};
use llvm::{Builder, CallingConvention, Function, Linkage, Module, Nvptx, Opcode, Place, Value};
use passes::{Route, input::drop_unused};

use from_nvptx::ShortPointers;

pub(super) fn check(module: &Module<'_>, route: &Route) -> Result<()> {
    let layout = module.layout();
    let is_usual = |space| match layout.pointer_width(space) {
        32 => ShortPointers::ALLOWED.contains(&space),
        width => width == 64,
    };
    if route.source.pointer_width != 64
        || ![Nvptx::GENERIC, Nvptx::GLOBAL, Nvptx::SHARED, Nvptx::CONSTANT, Nvptx::LOCAL].into_iter().all(is_usual)
    {
        return Err(Error::unsupported("the module has pointers that are not 64 bits wide")
            .with_help("compile for nvptx64 or spir64"));
    }
    module.global("llvm.global.annotations").into_iter().for_each(|list| list.erase());
    drop_unused(module);
    define_placeholders(module);
    if let Some(function) = module.functions().find(|function| function.ty().address_space() != Some(Nvptx::GENERIC)) {
        return Err(Error::unsupported("PTX has no address space of its own for functions")
            .with_help("compile with functions in address space 0")
            .in_function(function.name()));
    }
    let mut shared = module.globals().filter(|variable| variable.address_space() == Nvptx::SHARED);
    match shared.find(|variable| variable.initializer().is_some_and(|value| !value.is_undefined())) {
        Some(variable) => Err(Error::unsupported("shared memory cannot have an initial value")
            .with_help("make it undef, and store the value at the start of the kernel")
            .at(*variable)),
        None => Ok(()),
    }
}

/// C++ fills the gaps of a virtual table with these. No driver defines them.
fn define_placeholders(module: &Module<'_>) {
    let placeholders =
        ["__cxa_pure_virtual", "__cxa_deleted_virtual"].into_iter().filter_map(|name| module.function(name));
    for function in placeholders.filter(|at| at.is_declaration()) {
        let builder = Builder::at_end(function.append_block());
        builder.intrinsic("llvm.trap", &[], &[]);
        builder.unreachable();
        function.set_linkage(Linkage::Internal);
    }
}

pub(super) fn finish(module: &Module<'_>, _: &Route) -> Result<()> {
    module.set_triple("nvptx64-nvidia-cuda");
    // Nothing can link to what has no name.
    let all = module.functions().filter(|at| !at.is_kernel()).map(|at| *at).chain(module.globals().map(|at| *at));
    for nameless in all.filter(|symbol| symbol.name_bytes().is_empty() && !symbol.is_declaration()) {
        nameless.set_linkage(Linkage::Internal);
    }
    drop_unused(module);
    module.functions().filter(|at| at.is_declaration() && !at.has_uses()).for_each(|function| function.erase());
    let symbols =
        module.functions().map(|at| (*at, at.linkage())).chain(module.globals().map(|at| (*at, at.linkage())));
    symbols.filter(|pair| !is_intrinsic(pair.0)).try_for_each(|(symbol, linkage)| make_identifier(symbol, linkage))?;

    let convergent = module.context().attribute("convergent", 0);
    for function in module.functions().filter(|function| !is_intrinsic(**function)) {
        // Any function may hold a barrier, whatever its producer thought. The optimiser finds those that do not.
        function.add_attribute(Place::Function, convergent);
        ["target-cpu", "target-features"].iter().for_each(|name| function.remove_attribute(Place::Function, name));
        for call in function.instructions().filter(|at| at.is(Opcode::Call)) {
            call.set_calling_convention(CallingConvention::C);
            if call.called_function().is_none() && call.callee().as_assembly().is_none() {
                call.add_attribute(Place::Function, convergent);
            }
        }
        if function.is_kernel() {
            require_block_size(function);
        }
        function.set_calling_convention(match function.is_kernel() {
            true => CallingConvention::PTX_KERNEL,
            false => CallingConvention::C,
        });
    }
    Ok(())
}

fn is_intrinsic(symbol: Value<'_>) -> bool {
    let is_list = symbol.as_global().is_some_and(|variable| variable.linkage() == Linkage::Appending);
    symbol.name_bytes().starts_with(b"llvm.") && (symbol.as_function().is_some() || is_list)
}

/// Spells each byte that PTX has no place for as `$` and two hexadecimal digits.
fn make_identifier(symbol: Value<'_>, linkage: Linkage) -> Result<()> {
    let name = symbol.name_bytes();
    let spell = |(at, byte): (usize, &u8)| match byte {
        // PTX's one predefined name without a `%`.
        b'W' if name == b"WARP_SZ" => "$57".into(),
        b'0'..=b'9' if at > 0 => char::from(*byte).to_string(),
        b'a'..=b'z' | b'A'..=b'Z' => char::from(*byte).to_string(),
        b'_' | b'$' if name.len() > 1 => char::from(*byte).to_string(),
        _ => format!("${byte:02x}"),
    };
    let stem: String = if name.is_empty() { "$unnamed".into() } else { name.iter().enumerate().map(spell).collect() };
    if stem.as_bytes() == name {
        return Ok(());
    }
    if symbol.as_function().is_some_and(Function::is_kernel) {
        return Err(Error::unsupported("the kernel's name is not an identifier in PTX")
            .with_help("use letters, digits, _ and $ only, and not WARP_SZ")
            .in_function(symbol.name()));
    }
    symbol.set_name(&stem);
    if symbol.name_bytes() != stem.as_bytes() && !linkage.is_local() {
        return Err(Error::unsupported(format!("two external symbols are both spelt {stem} in PTX"))
            .with_help("rename one of them"));
    }
    // LLVM tells equal names apart by a number that it has not used before, but after a dot.
    while symbol.name_bytes().contains(&b'.') {
        symbol.set_name(symbol.name().replace('.', "$"));
    }
    Ok(())
}

fn require_block_size(kernel: Function<'_>) {
    let Some(sizes) = kernel.metadata("reqd_work_group_size") else { return };
    let sizes: Vec<_> = sizes.operands().filter_map(|size| Some(size.as_u32()?.to_string())).collect();
    kernel.add_attribute(Place::Function, kernel.context().string_attribute("nvvm.reqntid", &sizes.join(",")));
}
