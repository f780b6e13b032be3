//! Recovers what pointers point to, for targets whose pointers are typed.
//!
//! This only chooses types. A writer casts wherever a use disagrees, so a poor choice costs a cast and never
//! correctness. The signature of a symbol that is linked depends on its declaration alone, so that modules that were
//! translated apart agree.

mod classes;
mod declared;

use classes::{Class, Classes, Fact};
pub use declared::is_builtin;
use llvm::{AddressSpace, Function, Module, Opcode, Type, Value};
use rustc_hash::FxHashMap;

/// How many pointers deep a type is followed. Cycles, as in a linked list, end here.
const DEEPEST: usize = 4;

/// A type whose outermost pointers are typed. Pointers inside a `Plain` type point to bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape<'c> {
    Plain(Type<'c>),
    Pointer { address_space: AddressSpace, pointee: Box<Shape<'c>> },
}

/// The chosen type of every pointer in a module.
pub struct Pointees<'c> {
    classes: Classes<'c>,
    of_value: FxHashMap<Value<'c>, Class>,
    of_result: FxHashMap<Function<'c>, Class>,
}

/// Evidence that is weaker than a definition, kept until all definitions are known.
#[derive(Default)]
struct Evidence<'c> {
    uses: Vec<(Class, Fact<'c>)>,
    /// An address, and a pointer that is loaded from it or stored to it.
    contents: Vec<(Class, Class, AddressSpace)>,
    copies: Vec<(Class, Class)>,
}

impl<'c> Pointees<'c> {
    pub fn of(module: &Module<'c>) -> Self {
        let mut this =
            Self { classes: Classes::default(), of_value: FxHashMap::default(), of_result: FxHashMap::default() };
        for global in module.globals() {
            let class = this.class(*global);
            this.classes.define(class, global.value_type());
            if !global.linkage().is_local() {
                this.classes.settle(class, global.context());
            }
        }
        module.functions().for_each(|function| this.declare(function));

        let mut evidence = Evidence::default();
        for function in module.definitions() {
            function.instructions().for_each(|instruction| this.visit(function, instruction, &mut evidence));
        }
        evidence.uses.into_iter().for_each(|(class, fact)| this.classes.suggest(class, fact));
        for (address, content, address_space) in evidence.contents {
            this.classes.suggest_content(address, content, address_space);
        }
        evidence.copies.into_iter().for_each(|(first, second)| this.classes.merge(first, second));
        this.classes.flatten();
        this
    }

    /// The type of a value.
    pub fn shape(&self, value: Value<'c>) -> Shape<'c> {
        self.resolve(value.ty(), self.of_value.get(&value).copied(), 0)
    }

    /// The type that a function returns.
    pub fn result(&self, function: Function<'c>) -> Shape<'c> {
        self.resolve(function.signature().result(), self.of_result.get(&function).copied(), 0)
    }

    fn resolve(&self, ty: Type<'c>, class: Option<Class>, depth: usize) -> Shape<'c> {
        let Some(address_space) = ty.address_space() else { return Shape::Plain(ty) };
        let pointee = match class.and_then(|class| self.classes.fact(class)) {
            Some(Fact::PointsTo(pointee)) => Shape::Plain(pointee),
            Some(Fact::Holds(content, space)) => {
                self.resolve(ty.context().pointer(space), Some(content).filter(|_| depth < DEEPEST), depth + 1)
            }
            None => return Shape::Plain(ty),
        };
        Shape::Pointer { address_space, pointee: Box::new(pointee) }
    }

    fn class(&mut self, value: Value<'c>) -> Class {
        *self.of_value.entry(value).or_insert_with(|| self.classes.add())
    }

    /// `None` for what is no pointer, and for constants such as `null`, which take any type.
    fn pointer(&mut self, value: Value<'c>) -> Option<Class> {
        let is_typed = value.ty().is_pointer() && (!value.is_constant() || value.as_global().is_some());
        is_typed.then(|| self.class(value))
    }

    fn declare(&mut self, function: Function<'c>) {
        let is_linked = !function.linkage().is_local() && !function.is_kernel() || function.is_declaration();
        // A builtin's own operands decide its types, so its callers lose nothing by being told nothing.
        let is_settled = is_linked && !declared::is_builtin(function);
        if function.signature().result().is_pointer() {
            let class = self.classes.add();
            self.of_result.insert(function, class);
            if is_settled {
                self.classes.settle(class, function.context());
            }
        }
        if !function.parameters().any(|parameter| parameter.ty().is_pointer()) {
            return;
        }
        for (parameter, shape) in function.parameters().zip(declared::parameters(function)) {
            let Some(class) = self.pointer(parameter) else { continue };
            shape.iter().for_each(|shape| self.classes.assign(class, shape));
            if is_settled {
                self.classes.settle(class, function.context());
            }
        }
    }

    fn visit(&mut self, function: Function<'c>, instruction: Value<'c>, evidence: &mut Evidence<'c>) {
        let mut copy = |first: Option<Class>, second: Option<Class>| evidence.copies.extend(first.zip(second));
        match instruction.opcode() {
            Some(Opcode::Alloca) => {
                let class = self.class(instruction);
                self.classes.define(class, instruction.allocated_type());
            }
            Some(Opcode::GetElementPtr) if instruction.ty().is_pointer() => {
                let (class, source) = (self.class(instruction), instruction.gep_source_type());
                let base = self.pointer(instruction.operand(0));
                self.classes.define(class, instruction.gep_result_type());
                // Optimisers address everything in bytes, so that says nothing.
                match source.is_pointer() {
                    true => copy(base, Some(class)),
                    false if source.int_width() == Some(8) => {}
                    false => evidence.uses.extend(base.map(|base| (base, Fact::PointsTo(source)))),
                }
            }
            Some(Opcode::Load | Opcode::Store | Opcode::AtomicRmw | Opcode::CmpXchg) => {
                let address = instruction.address_index().and_then(|index| self.pointer(instruction.operand(index)));
                let (Some(address), Some(ty)) = (address, instruction.accessed_type()) else { return };
                let content = if instruction.is(Opcode::Store) { instruction.operand(0) } else { instruction };
                match (ty.address_space(), self.pointer(content)) {
                    (Some(space), Some(content)) => evidence.contents.push((address, content, space)),
                    (Some(_), None) => {}
                    (None, _) => evidence.uses.push((address, Fact::PointsTo(ty))),
                }
            }
            Some(Opcode::Phi | Opcode::Select | Opcode::AddrSpaceCast | Opcode::BitCast) => {
                if let Some(class) = self.pointer(instruction) {
                    instruction.operands().for_each(|operand| copy(Some(class), self.pointer(operand)));
                }
            }
            Some(Opcode::Ret) => {
                let value = instruction.operands().next().and_then(|value| self.pointer(value));
                copy(self.of_result.get(&function).copied(), value);
            }
            Some(Opcode::Call) => self.visit_call(instruction, evidence),
            _ => {}
        }
    }

    fn visit_call(&mut self, call: Value<'c>, evidence: &mut Evidence<'c>) {
        let Some(callee) = call.called_function().filter(|callee| callee.intrinsic_name().is_none()) else { return };
        let pairs = call.arguments().zip(callee.parameters());
        let classes: Vec<_> =
            pairs.filter_map(|(argument, own)| self.pointer(argument).zip(self.pointer(own))).collect();
        if callee.is_declaration() {
            evidence.uses.extend(classes.into_iter().filter_map(|(argument, own)| match self.classes.fact(own)? {
                Fact::PointsTo(ty) if ty.int_width() == Some(8) => None,
                fact => Some((argument, fact)),
            }));
        } else {
            evidence.copies.extend(classes);
            evidence.copies.extend(self.pointer(call).zip(self.of_result.get(&callee).copied()));
        }
    }
}
