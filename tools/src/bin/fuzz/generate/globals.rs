//! Global variables whose initialisers hold aggregates, pointers and constant expressions.

use super::types::{I8, I32, I64, Type, Value};
use super::{Generator, initialisers};

/// More elements than one SPIR-V instruction can list.
const HUGE: u32 = 66_000;

pub fn fragment(g: &Generator) {
    use initialisers::{addresses, numbers};
    if g.one_in(180) {
        huge(g)
    } else {
        g.pick(&[data, numbers, numbers, numbers, addresses, addresses, pointer_table, ring, expression])(g)
    }
}

impl Generator {
    /// Defines a `global` or a `constant`.
    pub fn global(&self, kind: &str, space: u32, contents: &Value, align: u32) -> Value {
        let kind = self.allowed(kind, space);
        let symbol = self.symbol("g");
        self.define(format!("{symbol} = internal addrspace({space}) {kind} {contents}, align {align}"));
        Type::Pointer(space).value(symbol)
    }

    /// The kind of variable that the limits leave of `kind`.
    fn allowed<'a>(&self, kind: &'a str, space: u32) -> &'a str {
        if self.limits.no_writable_variables && space != 3 { "constant" } else { kind }
    }

    /// Read-only data, in a space that a generic pointer can reach.
    pub fn table(&self, contents: &Value) -> Value {
        self.global(self.pick(&["global", "constant"]), self.pick(&[1, self.flavour.space(1)]), contents, 8)
    }
}

fn data(g: &Generator) {
    let ty = Some(g.nested_type(g.below(3))).filter(|ty| !ty.has_pointers()).unwrap_or(I32.array(3));
    let (kind, space) = g.pick(&[("constant", 0), ("constant", 1), ("constant", 2), ("global", 1), ("global", 1)]);
    let global = g.global(kind, g.flavour.space(space), &g.constant(&ty), g.pick(&[1, 8, 64]));
    let (part, address) = g.descend(&ty, &global);
    g.keep(&g.load(&part, &address, 1));
    if g.allowed(kind, space) == "global" {
        // The next launch sees this.
        g.store(&g.operand(&part), &address, 1);
    }
    g.keep(&g.load(&ty, &global, 1));
}

/// A constant generic pointer to one of the first 3 of 4 random words.
pub fn pointer_constant(g: &Generator) -> Value {
    let ty = I32.array(4);
    let words = g.table(&ty.composite(&[(); 4].map(|()| I32.value(g.below(1 << 30)))));
    let (flags, index) = (g.pick(&["", "inbounds ", "inbounds nuw "]), g.below(3));
    let word = words.ty.value(match g.below(4) {
        0 => words.text.clone(),
        1 => format!("getelementptr {flags}(i8, {words}, i64 {})", 4 * index),
        2 => format!("getelementptr {flags}({ty}, {words}, i64 0, i64 {index})"),
        _ => format!("inttoptr (i64 add (i64 ptrtoint ({words} to i64), i64 {}) to {})", 4 * index, words.ty),
    });
    let generic = Type::Pointer(g.flavour.space(4));
    if word.ty == generic { word } else { generic.value(format!("addrspacecast ({word} to {generic})")) }
}

fn pointer_table(g: &Generator) {
    let pointer = Type::Pointer(g.flavour.space(4));
    let tag = g.integer_type();
    let row = Type::Struct { packed: g.one_in(2), fields: vec![tag.clone(), pointer.clone()] };
    let count = 1 + g.below(3);
    let rows: Vec<_> = (0..count).map(|_| row.composite(&[g.constant(&tag), pointer_constant(g)])).collect();
    let table = g.table(&row.clone().array(count).composite(&rows));
    let chosen = g.load(&row, &g.step(&row, &table, &g.small(count)), 1);
    g.keep(&g.member(&chosen, 0));
    g.keep(&g.load(&I32, &g.member(&chosen, 1), 4));
}

/// Nodes that point to one another, or one that points to itself.
fn ring(g: &Generator) {
    let space = g.flavour.space(1);
    let pointer = Type::Pointer(space);
    let node = Type::record([pointer.clone(), I64]);
    let symbols: Vec<_> = (0..1 + g.below(3)).map(|_| g.symbol("node")).collect();
    for (symbol, next) in symbols.iter().zip(symbols.iter().cycle().skip(1)) {
        let contents = node.composite(&[pointer.value(next), I64.value(g.below(1 << 30))]);
        let kind = g.allowed(g.pick(&["global", "constant"]), space);
        g.define(format!("{symbol} = internal addrspace({space}) {kind} {contents}"));
    }
    let start = g.select(&g.condition(), &pointer.value(g.pick(&symbols)), &pointer.value(g.pick(&symbols)));
    let reached = (0..1 + g.below(3)).fold(start, |node, _| g.load(&pointer, &node, 8));
    g.keep(&g.load(&I64, &g.offset(&reached, 8), 8));
}

/// A constant expression as an operand, or an address as an integer in an initialiser.
fn expression(g: &Generator) {
    let pointer = pointer_constant(g);
    if g.one_in(2) {
        return g.keep(&g.load(&I32, &g.select(&g.condition(), &pointer, &pointer_constant(g)), 4));
    }
    let address = I64.value(format!("ptrtoint ({pointer} to i64)"));
    let stored = g.load(&I64, &g.table(&I64.value(format!("add ({address}, i64 4)"))), 8);
    g.observe(&g.binary("sub", &stored, &address));
    g.keep(&g.load(&I32, &g.cast("inttoptr", &stored, &pointer.ty), 4));
}

fn huge(g: &Generator) {
    let letters: String = (0..HUGE).map(|_| char::from(b'a' + g.below(26) as u8)).collect();
    let table = g.table(&I8.array(HUGE).value(format!("c\"{letters}\"")));
    let index = g.with_literal("mul", &g.index(&I64, 256), (HUGE - 8) / 255);
    g.keep(&g.load(&I64, &g.step(&I8, &table, &index), 1));
}
