//! From a mangled name to types.

use super::types::{Pointer, SCALARS, Type};

/// The deepest nesting of a type that is read.
const MAX_DEPTH: u32 = 32;
/// The most nodes in one type. Back references could otherwise double its size at each step.
const MAX_NODES: usize = 128;

/// The most nodes in all the types of one name, each counted in every type that it is part of.
const MAX_TOTAL_NODES: usize = 1 << 14;

/// The address spaces that clang writes by name on targets other than SPIR.
const NAMED_SPACES: &[(&str, u32)] =
    &[("CLprivate", 0), ("CLglobal", 1), ("CLconstant", 2), ("CLlocal", 3), ("CLgeneric", 4)];

/// What a mangled name says of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature<'s> {
    /// The same as [`base_name`].
    pub name: &'s str,
    /// The parameters in the source, so without an `sret` pointer.
    pub parameters: Vec<Type>,
}

/// Reads the symbol of a function that is in the global namespace or in `cl::__spirv`.
pub fn demangle(symbol: &str) -> Option<Signature<'_>> {
    signature(Reader::new(symbol)).or_else(|| signature(Reader { counts_private: true, ..Reader::new(symbol) }))
}

fn signature(mut reader: Reader<'_>) -> Option<Signature<'_>> {
    let (name, nested) = reader.function_name()?;
    if nested {
        reader.seen.extend(["cl", "__spirv"].map(|namespace| plain(Type::Named(namespace.into()))));
    }
    let is_template = reader.rest.starts_with('I');
    if is_template {
        reader.seen.push(plain(Type::Named(name.into())));
        reader.template_arguments = reader.arguments()?;
    }
    if nested {
        reader.expect("E")?;
    }
    if is_template {
        // A template's name also holds its result type.
        reader.ty()?;
    }
    let mut parameters = vec![reader.ty()?];
    while !reader.rest.is_empty() {
        parameters.push(reader.ty()?);
    }
    if parameters == [Type::Void] {
        parameters.clear();
    }
    Some(Signature { name, parameters })
}

/// The name of a function without mangling, template arguments, `cl::__spirv::` or a suffix such as `.1`.
///
/// A function in any other namespace keeps its mangled name, so it is never taken for a builtin.
pub fn base_name(symbol: &str) -> &str {
    Reader::new(symbol).function_name().map_or_else(|| without_counter(symbol), |(name, _)| name)
}

/// Drops the `.N` by which LLVM makes a name unique.
fn without_counter(symbol: &str) -> &str {
    match symbol.rsplit_once('.') {
        Some((name, counter)) if counter.bytes().all(|byte| byte.is_ascii_digit()) => name,
        _ => symbol,
    }
}

/// A type with its own qualifiers, which is what a pointer holds.
type Qualified = Pointer;

fn plain(pointee: Type) -> Qualified {
    Qualified { pointee, address_space: 0, is_const: false, is_volatile: false }
}

fn nodes(ty: &Type) -> usize {
    1 + match ty {
        Type::Vector(_, inner) | Type::Array(_, inner) | Type::Atomic(inner) | Type::Block(inner) => nodes(inner),
        Type::Pointer(pointer) => nodes(&pointer.pointee),
        Type::Function(types) => types.iter().map(nodes).sum(),
        Type::Named(name) => name.len() / 64,
        _ => 0,
    }
}

struct Reader<'s> {
    rest: &'s str,
    /// The components that `S_`, `S0_`, ... refer to.
    seen: Vec<Qualified>,
    /// The arguments that `T_`, `T0_`, ... refer to.
    template_arguments: Vec<Qualified>,
    depth: u32,
    nodes: usize,
    /// For OpenCL C, clang writes nothing for `private` but counts the qualified type as a component.
    counts_private: bool,
}

impl<'s> Reader<'s> {
    fn new(symbol: &'s str) -> Self {
        Self {
            rest: without_counter(symbol),
            seen: Vec::new(),
            template_arguments: Vec::new(),
            depth: 0,
            nodes: 0,
            counts_private: false,
        }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.expect(prefix).is_some()
    }

    fn expect(&mut self, prefix: &str) -> Option<()> {
        self.rest = self.rest.strip_prefix(prefix)?;
        Some(())
    }

    fn until(&mut self, end: char) -> Option<&'s str> {
        let text;
        (text, self.rest) = self.rest.split_once(end)?;
        Some(text)
    }

    fn identifier(&mut self) -> Option<&'s str> {
        let (length, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        let name;
        (name, self.rest) = rest.split_at_checked(length.parse().ok()?)?;
        Some(name)
    }

    /// The name, and whether it is inside `cl::__spirv`.
    fn function_name(&mut self) -> Option<(&'s str, bool)> {
        self.expect("_Z")?;
        let nested = self.eat("N2cl7__spirv");
        self.eat("L");
        let name = self.identifier()?;
        (!nested || self.rest.starts_with(['E', 'I'])).then_some((name, nested))
    }

    /// The index that a back reference gives after its first letter.
    fn index(&mut self, radix: u32) -> Option<usize> {
        match self.until('_')? {
            "" => Some(0),
            digits => usize::from_str_radix(digits, radix).ok()?.checked_add(1),
        }
    }

    fn substitution(&mut self) -> Option<Qualified> {
        let index = self.index(36)?;
        self.seen.get(index).cloned()
    }

    /// Reads `I...E`. An argument that is a value stands as `void`.
    fn arguments(&mut self) -> Option<Vec<Qualified>> {
        self.expect("I")?;
        let mut arguments = Vec::new();
        while !self.eat("E") {
            arguments.push(if self.eat("L") {
                self.ty()?;
                self.until('E').map(|_| plain(Type::Void))?
            } else if self.eat("XT") {
                self.until('E').map(|_| plain(Type::Void))?
            } else {
                self.qualified()?
            });
        }
        Some(arguments)
    }

    fn ty(&mut self) -> Option<Type> {
        Some(self.qualified()?.pointee)
    }

    fn boxed(&mut self) -> Option<Box<Type>> {
        self.ty().map(Box::new)
    }

    fn qualified(&mut self) -> Option<Qualified> {
        if let Some(row) = SCALARS.iter().find(|row| self.rest.starts_with(row.1)) {
            self.expect(row.1)?;
            return Some(plain(row.0.clone()));
        }
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let ty = if self.rest.starts_with(|c: char| c.is_ascii_digit() || matches!(c, 'N' | 'S')) {
            self.name()?
        } else {
            let ty = self.compound().filter(|ty| nodes(&ty.pointee) <= MAX_NODES)?;
            self.seen.push(ty.clone());
            ty
        };
        self.depth -= 1;
        self.nodes += nodes(&ty.pointee);
        (self.nodes <= MAX_TOTAL_NODES).then_some(ty)
    }

    /// A name or a back reference. Each prefix of it is a component of its own.
    fn name(&mut self) -> Option<Qualified> {
        let nested = self.eat("N");
        let mut ty = if self.eat("S") { self.substitution()? } else { self.name_part()? };
        loop {
            if self.rest.starts_with('I') {
                self.arguments()?;
                self.seen.push(ty.clone());
            }
            if !nested || self.eat("E") {
                return Some(ty);
            }
            ty = self.name_part()?;
        }
    }

    fn name_part(&mut self) -> Option<Qualified> {
        let ty = Some(plain(Type::Named(self.identifier()?.into()))).filter(|ty| nodes(&ty.pointee) <= MAX_NODES)?;
        self.seen.push(ty.clone());
        Some(ty)
    }

    fn compound(&mut self) -> Option<Qualified> {
        Some(plain(if self.eat("P") || self.eat("R") || self.eat("O") {
            let pointer = self.qualified()?;
            if self.counts_private && pointer.address_space == 0 && !pointer.is_const && !pointer.is_volatile {
                self.seen.push(pointer.clone());
            }
            Type::Pointer(Box::new(pointer))
        } else if self.eat("Dv") {
            Type::Vector(self.until('_')?.parse().ok()?, self.boxed()?)
        } else if self.eat("A") {
            Type::Array(self.until('_')?.parse().ok()?, self.boxed()?)
        } else if self.eat("DB") {
            Type::int(self.until('_')?.parse().ok()?)
        } else if self.eat("DU") {
            Type::uint(self.until('_')?.parse().ok()?)
        } else if self.eat("U7_Atomic") {
            Type::Atomic(self.boxed()?)
        } else if self.eat("U13block_pointer") {
            Type::Block(self.boxed()?)
        } else if self.eat("F") {
            let mut types = vec![self.ty()?];
            while !self.eat("E") {
                types.push(self.ty()?);
            }
            if types.get(1) == Some(&Type::Void) {
                types.truncate(1);
            }
            Type::Function(types)
        } else if self.eat("T") {
            let index = self.index(10)?;
            return self.template_arguments.get(index).cloned();
        } else {
            return self.qualifiers();
        }))
    }

    /// One or more qualifiers, and the type that they apply to.
    fn qualifiers(&mut self) -> Option<Qualified> {
        let before = self.rest.len();
        let mut address_space = None;
        if self.eat("U") {
            let name = self.identifier()?;
            let named = NAMED_SPACES.iter().find(|row| row.0 == name).map(|row| row.1);
            address_space = Some(named.or_else(|| name.strip_prefix("AS")?.parse().ok())?);
        }
        let [_restrict, is_volatile, is_const] = ["r", "V", "K"].map(|letter| self.eat(letter));
        if self.rest.len() == before {
            return None;
        }
        let inner = self.qualified()?;
        Some(Qualified {
            address_space: address_space.unwrap_or(inner.address_space),
            is_const: is_const || inner.is_const,
            is_volatile: is_volatile || inner.is_volatile,
            pointee: inner.pointee,
        })
    }
}
