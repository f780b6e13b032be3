//! Turns calls of `__kernels_atomic_WIDTH_OPERATION` and `__kernels_fence` into instructions with a scope.

use common::{Error, Result};
use llvm::{Builder, Module, Ordering, Ordering::*, RmwOp, Value};
use passes::Route;

/// In the device crate's numbering. The last is the strongest, and serves for one that is not a constant.
const ORDERINGS: [Ordering; 5] = [Monotonic, Acquire, Release, AcqRel, SeqCst];
const SCOPES: [&str; 3] = ["block", "device", ""];

const UPDATES: [(&str, RmwOp); 10] = [
    ("XCHG", RmwOp::Xchg),
    ("ADD", RmwOp::Add),
    ("SUB", RmwOp::Sub),
    ("AND", RmwOp::And),
    ("OR", RmwOp::Or),
    ("XOR", RmwOp::Xor),
    ("MIN", RmwOp::Min),
    ("MAX", RmwOp::Max),
    ("UMIN", RmwOp::UMin),
    ("UMAX", RmwOp::UMax),
];

fn choose<T: Copy>(choices: &[T], number: Value<'_>) -> T {
    choices[number.as_u64().map_or(usize::MAX, |number| number as usize).min(choices.len() - 1)]
}

/// As much of an ordering as a load (`Acquire`) or a store (`Release`) can have.
fn one_sided(ordering: Ordering, side: Ordering) -> Ordering {
    match ordering {
        AcqRel => side,
        Acquire | Release if ordering != side => Monotonic,
        _ => ordering,
    }
}

pub fn lower(module: &Module<'_>, _: &Route) -> Result<()> {
    for call in module.function("__kernels_fence").into_iter().flat_map(|function| function.calls()) {
        let ordering = choose(&ORDERINGS, call.operand(0));
        if ordering != Monotonic {
            Builder::before(call).fence(ordering, choose(&SCOPES, call.operand(1)));
        }
        call.erase();
    }
    for function in module.functions() {
        let name = function.name();
        let Some((width, operation)) = name.strip_prefix("__kernels_atomic_").and_then(|rest| rest.split_once('_'))
        else {
            continue;
        };
        for call in function.calls() {
            let result = width.parse().ok().and_then(|width| build(call, width, operation));
            let result = result.ok_or_else(|| Error::invalid(format!("{name} is unknown")))?;
            // Shared memory may never have been written.
            let builder = Builder::before(call);
            call.replace_and_erase(builder.resize(builder.freeze(result), call.ty(), false));
        }
    }
    Ok(())
}

fn build<'c>(call: Value<'c>, width: u32, operation: &str) -> Option<Value<'c>> {
    let [address, value, expected, ordering, scope] = call.arguments().collect::<Vec<_>>()[..] else { return None };
    let (builder, ty) = (Builder::before(call), call.context().int(width));
    let (value, ordering, scope) =
        (builder.resize(value, ty, false), choose(&ORDERINGS, ordering), choose(&SCOPES, scope));
    Some(match operation {
        "LOAD" => {
            let load = builder.load(ty, address, width / 8);
            load.set_atomic(one_sided(ordering, Acquire), scope);
            load
        }
        "STORE" => {
            builder.store(value, address, width / 8).set_atomic(one_sided(ordering, Release), scope);
            value
        }
        "CMPXCHG" => {
            let (expected, orderings) = (builder.resize(expected, ty, false), [ordering, one_sided(ordering, Acquire)]);
            builder.extract(builder.cmpxchg(address, expected, value, orderings, scope), 0)
        }
        "FADD" => {
            let value = builder.bitcast(value, call.context().float(width)?);
            builder.bitcast(builder.atomic_rmw(RmwOp::FAdd, address, value, ordering, scope), ty)
        }
        _ => builder.atomic_rmw(UPDATES.iter().find(|row| row.0 == operation)?.1, address, value, ordering, scope),
    })
}
