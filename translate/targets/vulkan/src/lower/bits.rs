//! Vulkan counts and reverses the bits of 32-bit integers only.

use common::Result;
use llvm::{
    Function,
    IntPredicate::Eq,
    Module,
    Opcode::{Add, LShr, Or, Shl, Sub},
    Value,
};
use passes::{
    Route,
    operations::{Emitter, Helpers, width},
};

const NAMES: [&str; 4] = ["llvm.ctpop", "llvm.ctlz", "llvm.cttz", "llvm.bitreverse"];

/// The expansions of builtins call these on scalars of 8 to 64 bits.
pub fn count_bits_in_words(module: &Module<'_>, route: &Route) -> Result<()> {
    let helpers = Helpers::new(module, route);
    let name_of = |function: Function<'_>| function.intrinsic_name().filter(|name| NAMES.contains(name));
    let others = module.functions().filter(|function| width(function.signature().result()) != 32);
    for (function, name) in others.filter_map(|function| Some((function, name_of(function)?))).collect::<Vec<_>>() {
        for call in function.calls() {
            let e = Emitter::replacing(&helpers, call);
            let value = call.operand(0);
            let result =
                if width(value.ty()) == 64 { in_two_words(&e, name, value) } else { in_one_word(&e, name, value) };
            e.finish(Some(e.resize(result, call.ty(), false)));
        }
    }
    Ok(())
}

fn on_word<'c>(e: &Emitter<'_, 'c>, name: &str, word: Value<'c>) -> Value<'c> {
    let zero_is_poison = matches!(name, "llvm.ctlz" | "llvm.cttz").then(|| e.context().const_bool(false));
    e.intrinsic(name, &[word.ty()], &[word].into_iter().chain(zero_is_poison).collect::<Vec<_>>())
}

fn in_one_word<'c>(e: &Emitter<'_, 'c>, name: &str, value: Value<'c>) -> Value<'c> {
    let (word, spare) = (e.resize(value, e.context().int(32), false), 32 - width(value.ty()));
    match name {
        "llvm.ctpop" => on_word(e, name, word),
        "llvm.ctlz" => e.by(Sub, on_word(e, name, word), spare),
        "llvm.cttz" => on_word(e, name, e.by(Or, word, 1u32 << width(value.ty()))),
        _ => e.by(LShr, on_word(e, name, word), spare),
    }
}

fn in_two_words<'c>(e: &Emitter<'_, 'c>, name: &str, value: Value<'c>) -> Value<'c> {
    let words = [value, e.by(LShr, value, 32u32)].map(|half| e.resize(half, e.context().int(32), false));
    let [low, high] = words.map(|word| on_word(e, name, word));
    match name {
        "llvm.ctpop" => e.add(low, high),
        "llvm.ctlz" => e.select(e.is(words[1], Eq, 0), e.by(Add, low, 32u32), high),
        "llvm.cttz" => e.select(e.is(words[0], Eq, 0), e.by(Add, high, 32u32), low),
        _ => e.or(e.by(Shl, e.resize(low, value.ty(), false), 32u32), e.resize(high, value.ty(), false)),
    }
}
