//! Calls: direct, through pointers and vtables, and recursive.

use super::types::{I32, I64, Type, Value};
use super::{Generator, Kind};

const FUNCTION_POINTER: Type = Type::Pointer(0);

struct Signature {
    result: Type,
    parameters: Vec<Type>,
}

impl Signature {
    fn random(g: &Generator) -> Self {
        let any = || if g.one_in(2) { g.awkward_type() } else { g.any_type() };
        let result = any();
        let parameter = |_| if g.one_in(3) { result.clone() } else { any() };
        Self { parameters: (0..g.below(4)).map(parameter).collect(), result }
    }

    /// Defines a function that shows in the output that it ran, and with what.
    fn define(&self, g: &Generator) -> Value {
        let symbol = g.symbol("f");
        g.function(&symbol, &self.parameters, |parameters| {
            g.observe(&I32.value(g.below(1 << 30)));
            parameters.iter().for_each(|parameter| g.keep(parameter));
            g.nested_fragment();
            g.operand(&self.result)
        });
        FUNCTION_POINTER.value(symbol)
    }

    fn call(&self, g: &Generator, callee: &Value) {
        let arguments: Vec<_> = self.parameters.iter().map(|ty| g.operand(ty)).collect();
        g.keep(&g.call(&callee.text, &self.result, &arguments));
    }
}

pub fn direct(g: &Generator) {
    if g.one_in(3) {
        return by_reference(g);
    }
    let signature = Signature::random(g);
    signature.call(g, &signature.define(g));
}

/// One function that changes memory, given pointers from different address spaces.
fn by_reference(g: &Generator) {
    let (symbol, places) = (g.symbol("f"), [g.scratch(), g.scratch()]);
    g.function(&symbol, &[Type::Pointer(g.flavour.space(4))], |parameters| {
        let pointer = &parameters[0];
        g.store(&g.binary("add", &g.load(&I64, pointer, 8), &g.operand(&I64)), pointer, 8);
        g.offset(pointer, 4)
    });
    for place in &places {
        let pointer = g.generic(place);
        let returned = g.call(&symbol, &pointer.ty, std::slice::from_ref(&pointer));
        g.keep(&g.load(&I64, &returned, 4));
    }
}

pub fn indirect(g: &Generator) {
    let signature = Signature::random(g);
    let (a, b) = (signature.define(g), signature.define(g));
    let either = || g.select(&g.condition(), &a, &b);
    let callee = match g.below(5) {
        0 => either(),
        1 => {
            let slot = g.place(&FUNCTION_POINTER, 8);
            g.store(&either(), &slot, 8);
            g.load(&FUNCTION_POINTER, &slot, 8)
        }
        2 => {
            let chooser = g.symbol("choose");
            g.function(&chooser, &[FUNCTION_POINTER], |given| g.select(&g.condition(), &given[0], &b));
            g.call(&chooser, &FUNCTION_POINTER, std::slice::from_ref(&a))
        }
        3 => {
            let table = g.table(&FUNCTION_POINTER.array(3).composite(&[a.clone(), b.clone(), a.clone()]));
            g.load(&FUNCTION_POINTER, &g.step(&FUNCTION_POINTER, &table, &g.small(3)), 8)
        }
        _ => method(g, [&a, &b]),
    };
    g.observe(&g.compare("icmp eq", &callee, &g.pick(&[a, FUNCTION_POINTER.value("null")])));
    signature.call(g, &callee);
}

/// One of `methods`, from vtables laid out as rustc's are: a destructor or null, a size, then methods.
fn method(g: &Generator, methods: [&Value; 2]) -> Value {
    let ty = Type::Struct { packed: true, fields: vec![FUNCTION_POINTER, I64, FUNCTION_POINTER] };
    let [a, b] = methods.map(|method| {
        let destructor = if g.one_in(2) { Signature::random(g).define(g) } else { FUNCTION_POINTER.value("null") };
        let contents = ty.composite(&[destructor, I64.value(g.below(100)), method.clone()]);
        g.global("constant", g.flavour.space(1), &contents, 8)
    });
    let vtable = g.select(&g.condition(), &a, &b);
    g.keep(&g.load(&I64, &g.offset(&vtable, 8), 8));
    g.load(&FUNCTION_POINTER, &g.offset(&vtable, 16), 8)
}

/// Functions of a depth, a value and a pointer into the caller's frame, which call one another.
pub fn recursive(g: &Generator) {
    let ty = if g.one_in(4) { g.awkward_type() } else { g.any_type() };
    let symbols: Vec<_> = (0..1 + g.below(2)).map(|_| g.symbol("r")).collect();
    for symbol in &symbols {
        g.function(symbol, &[I32, ty.clone(), Type::Pointer(0)], |parameters| recursive_body(g, &symbols, parameters));
    }
    let slot = g.alloca(&I64, 8);
    g.store(&g.operand(&I64), &slot, 8);
    g.keep(&g.call(&symbols[0], &ty, &[g.index(&I32, 4), g.operand(&ty), slot.clone()]));
    g.keep(&g.load(&I64, &slot, 8));
}

fn recursive_body(g: &Generator, symbols: &[String], parameters: &[Value]) -> Value {
    let [depth, value, callers] = parameters else { unreachable!("`recursive` declares three parameters") };
    let (deeper, done, origin) = (g.name("deeper"), g.name("done"), g.current_block());
    let own = g.alloca(&I64, 8);
    let inherited = g.load(&I64, callers, 8);
    g.store(&g.with_literal("mul", &inherited, 3), &own, 8);
    g.line(format!("br {}, label %{done}, label %{deeper}", g.compare("icmp eq", depth, &I32.value(0))));

    g.start_block(&deeper);
    let result = g.scoped(|| {
        g.remember(value);
        g.nested_fragment();
        (0..1 + g.below(2)).fold(g.operand(&value.ty), |argument, _| {
            let arguments = [g.with_literal("sub", depth, 1), argument, own.clone()];
            g.call(&recursive_callee(g, symbols).text, &value.ty, &arguments)
        })
    });
    // These are live across the calls.
    g.observe(value);
    g.observe(&inherited);
    let last = g.current_block();
    g.line(format!("br label %{done}"));

    g.start_block(&done);
    let result = g.emit(&value.ty, format!("phi {} [{}, %{origin}], [{}, %{last}]", value.ty, value.text, result.text));
    g.store(&g.with_literal("add", &g.load(&I64, &own, 8), 1), callers, 8);
    result
}

fn recursive_callee(g: &Generator, symbols: &[String]) -> Value {
    let any = || FUNCTION_POINTER.value(g.pick(symbols));
    if g.has(Kind::Indirect) && g.one_in(2) { g.select(&g.condition(), &any(), &any()) } else { any() }
}
