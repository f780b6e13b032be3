//! Inline assembly: that of `target::ptx!`, and the empty kind by which `black_box` hides a value.

use common::{Error, Result};
use llvm::{
    Builder, Function, InlineAssembly, MemoryAccess, Module, Nvptx, Opcode, Ordering, RmwOp, Type, TypeKind, Value,
};
use passes::Route;

use crate::{Api, add_attribute, always_inline, barriers::TILE_PRODUCT, optimize, reports::CLAIM, rust_name};

/// The rest of such a function's name is its PTX.
const PTX: &str = "__kernels_ptx ";

pub fn is_black_box(callee: Value<'_>) -> bool {
    callee.as_assembly().is_some_and(|assembly| assembly.text.is_empty())
}

/// The value is in a variable. Volatile accesses hide it from the optimisers that follow.
pub fn remove_black_boxes(module: &Module<'_>, _: &Route) -> Result<()> {
    let calls = module.definitions().flat_map(Function::instructions).filter(|at| at.is(Opcode::Call));
    for call in calls.filter(|call| is_black_box(call.callee()) && call.ty().is_void()).collect::<Vec<_>>() {
        let is_part = |user: &Value<'_>| user.is(Opcode::GetElementPtr);
        let variables = call.arguments().filter(|argument| argument.is(Opcode::Alloca)).collect();
        let users =
            analysis::closure(variables, |address| address.users().filter(is_part)).into_iter().flat_map(Value::users);
        users
            .filter(|user| user.is(Opcode::Load) || user.is(Opcode::Store))
            .for_each(|access| access.set_volatile(true));
        call.erase();
    }
    Ok(())
}

pub fn lower(module: &Module<'_>, api: Api) -> Result<()> {
    // Until now this has kept a product's factors next to it, as Vulkan needs.
    if let Some(product) = module.function(TILE_PRODUCT).filter(|product| product.has_uses()) {
        always_inline(product);
        optimize(module, "always-inline")?;
    }
    module.function(CLAIM).into_iter().flat_map(Function::calls).try_for_each(|call| claim(call, api))?;
    for function in module.functions() {
        let name = function.name();
        let (text, is_spirv) = (name.strip_prefix(PTX), name.starts_with("__spirv_"));
        for call in function.calls().into_iter().filter(|_| text.is_some() || is_spirv) {
            let caller = rust_name(*call.block().function());
            if is_spirv == (api == Api::Cuda) {
                let what = text.unwrap_or(&name);
                return Err(Error::unsupported(format!("`{caller}` uses `{what}` in the form for {api}"))
                    .with_help("put it in a branch on `target::api()`, and give the other branch plain code"));
            } else if let Some(text) = text {
                assemble(call, text, function.memory_access() == MemoryAccess::None)
                    .map_err(|error| error.in_function(caller))?;
            }
        }
    }
    Ok(())
}

/// For an addition, or an increment that amounts to one, ptxas would add ten instructions that gather those of a warp.
fn claim(call: Value<'_>, api: Api) -> Result<()> {
    let (builder, count) = (Builder::before(call), call.operand(0));
    if api == Api::Cuda {
        call.set_operand(0, builder.cast(Opcode::AddrSpaceCast, count, call.context().pointer(Nvptx::GLOBAL)));
        return assemble(call, "atom.relaxed.gpu.global.inc.u32 %0, [%1], 0xfffffffe;", false);
    }
    call.replace_and_erase(builder.atomic_rmw(
        RmwOp::Add,
        count,
        call.ty().const_int(1),
        Ordering::Monotonic,
        "device",
    ));
    Ok(())
}

fn register(ty: Type<'_>) -> Result<&'static str> {
    Ok(match (ty.kind(), ty.int_width()) {
        (TypeKind::Float, _) => "f",
        (TypeKind::Double, _) => "d",
        (_, Some(16)) => "h",
        (_, Some(32)) => "r",
        (TypeKind::Pointer, _) | (_, Some(64)) => "l",
        _ => {
            return Err(Error::unsupported("`ptx!` has an operand that fits no register").with_help(
                "use numbers of 16 to 64 bits and pointers, and for several results an array of `u32` or `u64`",
            ));
        }
    })
}

/// CUDA's `%0` is LLVM's `$0`. Any other `%` starts the name of a register.
fn in_llvm_spelling(text: &str) -> String {
    let text = text.replace('$', "$$").replace("%%", "%");
    let mut pieces = text.split('%');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |all, piece| {
        all + if piece.starts_with(|at: char| at.is_ascii_digit()) { "$" } else { "%" } + piece
    })
}

fn assemble(call: Value<'_>, text: &str, is_pure: bool) -> Result<()> {
    let (ty, arguments) = (call.ty(), call.arguments().collect::<Vec<_>>());
    let results: Vec<_> = match ty.kind() {
        TypeKind::Void => Vec::new(),
        TypeKind::Array | TypeKind::Struct => (0..ty.member_count()).filter_map(|index| ty.member(index)).collect(),
        _ => vec![ty],
    };
    let mut constraints: Vec<_> = results.iter().map(|ty| Ok(format!("={}", register(*ty)?))).collect::<Result<_>>()?;
    for argument in &arguments {
        constraints.push(register(argument.ty())?.into());
    }
    constraints.extend((!is_pure).then(|| "~{memory}".into()));
    let result = match results[..] {
        [] => ty,
        [only] => only,
        _ => call.context().structure(&results, false),
    };
    let (text, constraints) = (in_llvm_spelling(text), constraints.join(","));
    let signature = result.function(&arguments.iter().map(|argument| argument.ty()).collect::<Vec<_>>(), false);
    let assembly =
        InlineAssembly { text: text.as_bytes(), constraints: constraints.as_bytes(), has_side_effects: !is_pure };
    let builder = Builder::before(call);
    let new = builder.call_indirect(signature, assembly.callee(signature), &arguments);
    if !is_pure {
        add_attribute(new, "convergent");
    }
    match results.len() {
        0 => call.erase(),
        _ if result == ty => call.replace_and_erase(new),
        1 => call.replace_and_erase(builder.composite(ty, &[new])),
        count => {
            let members: Vec<_> = (0..count as u32).map(|index| builder.extract(new, index)).collect();
            call.replace_and_erase(builder.composite(ty, &members));
        }
    }
    Ok(())
}
