//! Variables, aggregates, type punning and the mem* intrinsics.

use super::types::{I1, I8, I32, I64, Type, Value};
use super::{Generator, Kind};

pub const SCRATCH_BYTES: u32 = 48;

pub fn fragment(g: &Generator) {
    g.pick(&[variable, variable, aggregate, pun, transfer, transfer, mixed_pointers, repeated_alloca])(g);
}

impl Generator {
    /// In the entry block, or with [`Kind::Memory`] perhaps where the generator stands.
    pub fn alloca(&self, ty: &Type, align: u32) -> Value {
        let instruction = format!("alloca {ty}, align {align}");
        if self.has(Kind::Memory) && self.one_in(2) {
            return self.emit(&Type::Pointer(0), instruction);
        }
        let slot = self.register(&Type::Pointer(0));
        self.prepend("entry", &slot, instruction);
        slot
    }

    /// Room for a `ty` in private, global or local memory, with unspecified contents.
    pub fn place(&self, ty: &Type, align: u32) -> Value {
        let global = |space, contents| self.global("global", space, &ty.value(contents), align);
        let place = match self.below(6) {
            0 if !self.limits.no_writable_variables => {
                global(self.pick(&[1, self.flavour.space(1)]), "zeroinitializer")
            }
            1 => global(3, "undef"),
            _ => self.alloca(ty, align),
        };
        if self.one_in(3) { self.generic(&place) } else { place }
    }

    /// [`SCRATCH_BYTES`] of the input, in a place aligned to 8.
    pub fn scratch(&self) -> Value {
        let words = SCRATCH_BYTES / 8;
        let place = self.place(&self.pick(&[I8.array(SCRATCH_BYTES), I64.array(words), I32.array(2 * words)]), 8);
        let source = self.offset(&self.input(), self.below(128));
        self.void_intrinsic("memcpy", &[&place, &source, &I64.value(SCRATCH_BYTES), &I1.value(false)]);
        place
    }

    pub fn observe_scratch(&self, scratch: &Value) {
        self.observe(&self.load(&I64.array(SCRATCH_BYTES / 8), scratch, 8));
    }

    /// A random scalar or vector inside the `ty` at `pointer`, or an empty aggregate: its type and address.
    pub fn descend(&self, ty: &Type, pointer: &Value) -> (Type, Value) {
        let (mut inner, mut indices) = (ty.clone(), String::new());
        while let Some(members) = inner.members().filter(|members| !members.is_empty()) {
            let count = members.len() as u32;
            let field = self.below(count);
            let index = if matches!(inner, Type::Array(..)) { self.small(count) } else { I32.value(field) };
            indices += &format!(", {index}");
            inner = members[field as usize].clone();
        }
        (inner, self.emit(&pointer.ty, format!("getelementptr inbounds {ty}, {pointer}, i64 0{indices}")))
    }
}

/// Stores a whole value, then reads and changes parts of it, which shows any change of layout.
fn variable(g: &Generator) {
    let (ty, align) = (g.nested_type(g.below(3)), g.pick(&[1, 4, 8, 16, 64, 128]));
    let place = g.place(&ty, align);
    g.store(&g.operand(&ty), &place, align);
    let (part, address) = g.descend(&ty, &place);
    g.observe(&g.distance(&place, &address));
    g.keep(&g.emit(&part, format!("load {}{part}, {address}, align 1", g.pick(&["", "", "volatile "]))));
    let (part, address) = g.descend(&ty, &place);
    g.store(&g.operand(&part), &address, 1);
    g.keep(&g.load(&ty, &place, align));
    g.observe(&g.with_literal("and", &g.cast("ptrtoint", &place, &I64), align - 1));
}

fn aggregate(g: &Generator) {
    let ty = g.nested_type(1 + g.below(2));
    let chosen = g.select(&g.condition(), &g.operand(&ty), &g.operand(&ty));
    g.keep(&if g.one_in(3) { g.emit(&ty, format!("freeze {chosen}")) } else { chosen });
}

/// A number or vector that is whole bytes and fits the scratch area.
fn plain_type(g: &Generator) -> Type {
    let fits = |ty: &Type| ty.bits().is_multiple_of(8) && ty.bits() <= 8 * SCRATCH_BYTES;
    Some(g.maybe_vector(g.number_type())).filter(fits).unwrap_or(I32)
}

fn somewhere_in(g: &Generator, scratch: &Value, ty: &Type) -> Value {
    g.step(&I8, scratch, &g.small(SCRATCH_BYTES + 1 - ty.bits().div_ceil(8)))
}

fn pun(g: &Generator) {
    let (scratch, stored, loaded) = (g.scratch(), plain_type(g), plain_type(g));
    g.store(&g.operand(&stored), &somewhere_in(g, &scratch, &stored), 1);
    g.keep(&g.load(&loaded, &somewhere_in(g, &scratch, &loaded), 1));
    g.observe_scratch(&scratch);
}

/// Checks that storing a number or vector writes its own bytes and no others.
pub fn store_size(g: &Generator, ty: &Type) {
    let ty = if ty.bits() > 8 * SCRATCH_BYTES { ty.scalar() } else { ty };
    let scratch = g.scratch();
    let address = somewhere_in(g, &scratch, ty);
    g.store(&g.operand(ty), &address, 1);
    g.keep(&g.load(ty, &address, 1));
    if !ty.bits().is_multiple_of(8) {
        // The bits that fill the last byte are unspecified.
        g.store(&I8.value(0), &g.offset(&address, ty.bits() / 8), 1);
    }
    g.observe_scratch(&scratch);
}

fn transfer(g: &Generator) {
    let half = SCRATCH_BYTES / 2;
    let scratch = g.scratch();
    let within = || g.step(&I8, &scratch, &g.small(half));
    let (to, volatile) = (within(), I1.value(g.one_in(6)));
    let length = if g.one_in(8) { I64.value(0) } else { g.small(half + 1) };
    let inline = if !length.text.starts_with('%') && g.one_in(3) { ".inline" } else { "" };
    let (name, source) = match g.below(4) {
        0 => (format!("memset{inline}"), g.operand(&I8)),
        1 => (format!("memcpy{inline}"), g.operand(&g.input().ty)),
        2 => ("memmove".to_owned(), g.generic(&within())),
        _ => ("memmove".to_owned(), within()),
    };
    g.void_intrinsic(&name, &[&to, &source, &length, &volatile]);
    g.observe_scratch(&scratch);
}

/// A pointer whose address space is known only at run time, passed through memory or an integer.
fn mixed_pointers(g: &Generator) {
    let (a, b) = (g.scratch(), g.scratch());
    let chosen = g.select(&g.condition(), &g.generic(&a), &g.generic(&b));
    let passed = match g.below(3) {
        0 => chosen,
        1 => g.cast("inttoptr", &g.with_literal("add", &g.cast("ptrtoint", &chosen, &I64), 8), &chosen.ty),
        _ => {
            let slot = g.place(&g.pick(&[chosen.ty.clone(), I64, I8.array(8)]), 8);
            g.store(&chosen, &slot, 8);
            g.load(&chosen.ty, &slot, 8)
        }
    };
    g.store(&g.operand(&I32), &passed, 4);
    g.observe(&g.compare("icmp eq", &passed, &g.pick(&[g.generic(&a), passed.ty.value("null")])));
    g.observe(&g.load(&I64.array(2), &a, 8));
    g.observe(&g.load(&I64.array(2), &b, 8));
}

/// An alloca with a count of elements, which may be zero.
fn repeated_alloca(g: &Generator) {
    let (ty, count) = (g.any_type(), g.below(4));
    let first = g.emit(&Type::Pointer(0), format!("alloca {ty}, {}", g.pick(&[I32, I64]).value(count)));
    for index in 0..count {
        g.store(&g.operand(&ty), &g.step(&ty, &first, &I64.value(index)), 1);
    }
    if count > 0 {
        g.keep(&g.load(&ty, &g.step(&ty, &first, &g.small(count)), 1));
    }
}
