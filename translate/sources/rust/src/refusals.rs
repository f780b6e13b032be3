//! Code that cannot run on a device. It is looked for after optimisation, so that dead code does no harm, and then
//! traced in the module as rustc wrote it, where every call is still there.

use std::collections::VecDeque;

use analysis::with_users;
use common::{Error, ErrorKind, Result};
use llvm::{Module, Nvptx, Value, ValueKind};
use passes::Route;
use rustc_hash::FxHashMap;

use crate::{is_ptx_kernel, native::is_black_box, rust_name};

/// What a later step, a back end or libdevice supplies.
const SUPPLIED_FAMILIES: [&str; 4] = ["llvm.", "__nv_", "__kernels_", "__spirv_"];
const SUPPLIED: [&str; 7] = ["rust_eh_personality", "memcpy", "memmove", "memset", "memcmp", "bcmp", "strlen"];

/// CUDA's limit on the arrays of one kernel.
const MOST_SHARED_BYTES: u64 = 48 << 10;

/// What is wrong with using a value, and the way out.
fn objection(value: Value<'_>) -> Option<(String, &'static str)> {
    match value.kind() {
        ValueKind::InlineAsm if !is_black_box(value) => {
            Some(("uses inline assembly".into(), "use plain Rust, or `kernels_device::target::ptx!`"))
        }
        ValueKind::Function | ValueKind::Variable if value.is_declaration() => {
            let name = rust_name(value);
            if name == "__kernels_heap" || name.contains("__rust_") && name.contains("alloc") {
                Some((
                    "allocates on the heap".into(),
                    "use an array, or a collection of fixed capacity such as heapless's",
                ))
            } else if SUPPLIED.contains(&&*name) || SUPPLIED_FAMILIES.iter().any(|start| name.starts_with(start)) {
                None
            } else {
                Some((format!("uses the external symbol `{name}`"), "a kernel can link only with Rust crates"))
            }
        }
        _ => None,
    }
}

/// The shortest chain of uses from any of `roots` to a value that `is_sought`, both included.
fn trace<'c>(roots: impl Iterator<Item = Value<'c>>, is_sought: impl Fn(Value<'c>) -> bool) -> Option<Vec<Value<'c>>> {
    let mut pending: VecDeque<_> = roots.collect();
    let mut user: FxHashMap<_, _> = pending.iter().map(|root| (*root, None)).collect();
    while let Some(value) = pending.pop_front() {
        if is_sought(value) {
            let mut chain: Vec<_> = std::iter::successors(Some(value), |at| user[at]).collect();
            chain.reverse();
            return Some(chain);
        }
        let body = value.as_function().into_iter().flat_map(|function| function.instructions());
        for operand in body.chain([value]).flat_map(Value::operands) {
            if (operand.is_constant() || operand.kind() == ValueKind::InlineAsm) && !user.contains_key(&operand) {
                user.insert(operand, Some(value));
                pending.push_back(operand);
            }
        }
    }
    None
}

pub fn check<'c>(module: &Module<'c>, original: impl FnOnce() -> Result<Module<'c>>) -> Result<()> {
    let kernels = module.definitions().filter(|function| is_ptx_kernel(*function)).map(|function| *function);
    let Some(chain) = trace(kernels, |value| objection(value).is_some()) else { return Ok(()) };
    let (kernel, found) = (chain[0].name(), chain.last().and_then(|last| objection(*last)));
    let original = original()?;
    let root = original.function(&*kernel).map(|function| *function);
    let chain = trace(root.into_iter(), |value| objection(value) == found).unwrap_or(chain);

    let definitions = chain[1..].iter().filter(|at| at.as_function().is_some() && !at.is_declaration());
    let mut names: Vec<_> = definitions.map(|at| rust_name(*at)).filter(|name| !name.contains("__kernels_")).collect();
    // The culprit is the last function outside Rust's own library, and one call into that shows what it did.
    let is_library = |name: &str| {
        ["core::", "alloc::", "__rustc::", "kernels_device::"]
            .iter()
            .any(|start| name.trim_start_matches('<').starts_with(start))
    };
    let culprit = names.iter().rposition(|name| !is_library(name) && !name.contains(" as alloc::"));
    names.truncate(culprit.map_or(1, |index| index + 2));
    // `#[kernel]` puts the function inside one of the same name.
    names.iter_mut().for_each(|name| *name = name.replace(&format!("::{kernel}::{kernel}"), &format!("::{kernel}")));
    let (what, help) = found.unwrap_or_default();
    let calls: String = names.iter().map(|name| format!("\n    calls `{name}`")).collect();
    let culprit = culprit.map_or(&*kernel, |index| &names[index]);
    Err(Error::unsupported(format!("`{culprit}` {what}, which a device cannot do\n  kernel `{kernel}`{calls}"))
        .with_help(help))
}

pub fn check_shared_memory(module: &Module<'_>, _: &Route) -> Result<()> {
    let mut totals = FxHashMap::default();
    for array in module.globals().filter(|variable| variable.ty().address_space() == Some(Nvptx::SHARED)) {
        for user in with_users(vec![*array]) {
            *totals.entry(user).or_insert(0) += module.layout().alloc_size(array.value_type());
        }
    }
    for kernel in module.definitions().filter(|function| is_ptx_kernel(*function)) {
        let bytes = totals.get(&*kernel).copied().unwrap_or(0);
        if bytes > MOST_SHARED_BYTES {
            let name = kernel.name();
            let cause =
                format!("kernel `{name}` has {bytes} bytes in `shared!` arrays, and may have {MOST_SHARED_BYTES}");
            return Err(Error::new(ErrorKind::Limit, cause)
                .with_help("make them smaller, or take a `Shared` parameter, whose limit is the device's"));
        }
    }
    Ok(())
}
