//! NVIDIA's specification of NVVM IR has intrinsics that LLVM spells otherwise. numba writes them.

use llvm::{Builder, Module, Value};

/// What the second argument of each chooses.
const SHUFFLES: [&str; 4] = ["idx", "up", "down", "bfly"];
const VOTES: [&str; 4] = ["all", "any", "uni", "ballot"];

type Rewrite = for<'c> fn(&Builder<'c>, &[Value<'c>]) -> Option<Value<'c>>;

/// Each gives an `i32` and an `i1`. The numbers are the widths of the arguments.
const INTRINSICS: [(&str, &[u32], Rewrite); 4] = [
    ("llvm.nvvm.shfl.sync.i32", &[32; 5], shuffle),
    ("llvm.nvvm.vote.sync", &[32, 32, 1], vote),
    ("llvm.nvvm.match.all.sync.i32", &[32, 32], |builder, a| {
        Some(builder.intrinsic("llvm.nvvm.match.all.sync.i32p", &[], a))
    }),
    ("llvm.nvvm.match.all.sync.i64", &[32, 64], |builder, a| {
        Some(builder.intrinsic("llvm.nvvm.match.all.sync.i64p", &[], a))
    }),
];

pub fn respell_libnvvm_intrinsics(module: &Module<'_>) {
    let context = module.context();
    for (name, widths, rewrite) in INTRINSICS {
        let Some(function) = module.function(name) else { continue };
        let parameters: Vec<_> = widths.iter().map(|width| context.int(*width)).collect();
        if function.signature() != pair(context).function(&parameters, false) {
            continue;
        }
        // A mode that numba passes through a variable must become a constant.
        let callers = function
            .calls()
            .into_iter()
            .filter(|call| !call.operand(1).is_constant())
            .map(|call| call.block().function());
        callers.collect::<rustc_hash::FxHashSet<_>>().into_iter().for_each(llvm::Function::promote_allocas);
        for call in function.calls() {
            if let Some(result) = rewrite(&Builder::before(call), &call.arguments().collect::<Vec<_>>()) {
                call.replace_and_erase(result);
            }
        }
        if !function.has_uses() {
            function.erase();
        }
    }
}

fn pair(context: &llvm::Context) -> llvm::Type<'_> {
    context.structure(&[context.int(32), context.bool()], false)
}

fn shuffle<'c>(builder: &Builder<'c>, a: &[Value<'c>]) -> Option<Value<'c>> {
    let mode = SHUFFLES.get(a[1].as_u32()? as usize)?;
    Some(builder.intrinsic(&format!("llvm.nvvm.shfl.sync.{mode}.i32p"), &[], &[a[0], a[2], a[3], a[4]]))
}

/// Only one member of the result is defined.
fn vote<'c>(builder: &Builder<'c>, a: &[Value<'c>]) -> Option<Value<'c>> {
    let mode = VOTES.get(a[1].as_u32()? as usize)?;
    let outcome = builder.intrinsic(&format!("llvm.nvvm.vote.{mode}.sync"), &[], &[a[0], a[2]]);
    Some(builder.insert(pair(builder.context()).zero(), outcome, outcome.ty().is_bool().into()))
}
