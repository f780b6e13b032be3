//! Defines NVVM's intrinsics for threads, and `@host.grid`, as calls of the runtime in `threads.rs`.

use crate::threads::{self, REGISTERS};
use crate::warp::Operation::{self, *};

const SHUFFLES: [(&str, Operation); 4] = [("up", Up), ("down", Down), ("bfly", Butterfly), ("idx", Index)];
const VOTES: [(&str, &str, Operation); 4] =
    [("ballot", "i32", Ballot), ("any", "i1", Any), ("all", "i1", All), ("uni", "i1", Uniform)];
const REDUCTIONS: [(&str, Operation); 8] = [
    ("add", Add),
    ("and", And),
    ("or", Or),
    ("xor", Xor),
    ("min", Min),
    ("max", Max),
    ("umin", UnsignedMin),
    ("umax", UnsignedMax),
];

/// A function, whose `body` ends with its `ret`.
struct Definition {
    name: String,
    result: String,
    parameters: String,
    body: String,
}

/// The module with definitions of those that it calls. An intrinsic cannot have a body, so they lose their `llvm.`.
pub fn define(module: &str) -> String {
    let mut module = module.to_owned();
    for Definition { name, result, parameters, body } in definitions() {
        let (old, new) = (format!("@{name}("), format!("@{}(", name.trim_start_matches("llvm.")));
        if module.contains(&old) {
            let kept = module.lines().filter(|line| !(line.starts_with("declare ") && line.contains(&old)));
            module = kept.collect::<Vec<_>>().join("\n").replace(&old, &new);
            module += &format!("\ndefine internal {result} {new}{parameters}) {{\n{body}\n}}\n");
        }
    }
    module
}

fn callee(function: *const ()) -> String {
    format!("inttoptr (i64 {} to ptr)", function.expose_provenance())
}

/// Defines `%all`, the runtime's whole result, and `%low`.
fn warp(operation: Operation, operands: &str) -> String {
    let (callee, operation) = (callee(threads::warp as _), operation as u32);
    format!("%all = call i64 {callee}(i32 {operation}, i32 %mask, {operands})\n%low = trunc i64 %all to i32\n")
}

fn definitions() -> Vec<Definition> {
    let mut all = vec![Definition {
        name: "host.grid".into(),
        result: "void".into(),
        parameters: "ptr %kernel, ptr %in, ptr %out, ptr %sizes".into(),
        body: format!(
            "call void {}(ptr %kernel, ptr %in, ptr %out, ptr %sizes)\nret void",
            callee(threads::launch as _)
        ),
    }];
    let mut add = |name: &str, result: &str, parameters: &str, body: String| {
        all.push(Definition {
            name: format!("llvm.nvvm.{name}"),
            result: result.into(),
            parameters: parameters.into(),
            body,
        });
    };

    for (number, name) in REGISTERS.iter().enumerate() {
        let body = format!("%value = call i32 {}(i32 {number})\nret i32 %value", callee(threads::register as _));
        add(&format!("read.ptx.sreg.{name}"), "i32", "", body);
    }

    let barrier = callee(threads::barrier as _);
    add("barrier.cta.sync.aligned.all", "void", "i32 %id", format!("call i64 {barrier}(i32 0)\nret void"));
    for (name, result, count) in [
        ("popc", "i32", "trunc i64 %votes to i32"),
        ("or", "i1", "icmp ne i32 %ayes, 0"),
        ("and", "i1", "icmp ult i64 %votes, u0x100000000"),
    ] {
        let body = format!(
            "%word = zext i1 %vote to i32\n%votes = call i64 {barrier}(i32 %word)\n%ayes = trunc i64 %votes to i32\n\
             %result = {count}\nret {result} %result"
        );
        add(&format!("barrier.cta.red.{name}.aligned.all"), result, "i32 %id, i1 %vote", body);
    }

    add("bar.warp.sync", "void", "i32 %mask", warp(Synchronise, "i32 0, i32 0, i32 0") + "ret void");
    for (name, operation) in REDUCTIONS {
        let body = warp(operation, "i32 %value, i32 0, i32 0") + "ret i32 %low";
        add(&format!("redux.sync.{name}"), "i32", "i32 %value, i32 %mask", body);
    }
    for (name, result, operation) in VOTES {
        let call = warp(operation, "i32 %word, i32 0, i32 0");
        let body =
            format!("%word = zext i1 %vote to i32\n{call}%result = trunc i64 %all to {result}\nret {result} %result");
        add(&format!("vote.{name}.sync"), result, "i32 %mask, i1 %vote", body);
    }
    for (mode, operation) in SHUFFLES {
        for (suffix, ty) in [("i32", "i32"), ("f32", "float")] {
            let parameters = format!("i32 %mask, {ty} %value, i32 %distance, i32 %bounds");
            let call = warp(operation, "i32 %word, i32 %distance, i32 %bounds");
            let read = format!("%word = bitcast {ty} %value to i32\n{call}%read = bitcast i32 %low to {ty}\n");
            add(&format!("shfl.sync.{mode}.{suffix}"), ty, &parameters, format!("{read}ret {ty} %read"));
            let pair = format!("{{ {ty}, i1 }}");
            let body = format!(
                "{read}%in_range = icmp uge i64 %all, u0x100000000\n%half = insertvalue {pair} poison, {ty} %read, 0\n\
                 %pair = insertvalue {pair} %half, i1 %in_range, 1\nret {pair} %pair"
            );
            add(&format!("shfl.sync.{mode}.{suffix}p"), &pair, &parameters, body);
        }
    }
    all
}
