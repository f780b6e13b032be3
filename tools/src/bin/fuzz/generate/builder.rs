//! The generator's state, and the writing of instructions, blocks and functions.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::fmt::{Display, Write};

use fastrand::Rng;

use super::types::{I1, I32, Type, Value, list};
use super::{Flavour, Kind, Limits, Program};

/// Its state is in cells so that calls can nest as the expressions that they build do.
pub struct Generator {
    pub flavour: Flavour,
    pub kinds: Vec<Kind>,
    pub limits: Limits,
    /// Whether functions may hold barriers and warp operations.
    pub is_convergent: bool,
    /// How many more fragments the program may have.
    pub fuel: Cell<u32>,
    pub nesting: Cell<u32>,
    seed: u64,
    rng: RefCell<Rng>,
    names: Cell<u32>,
    function: RefCell<Function>,
    program: RefCell<Program>,
}

/// The body being written. Instructions go to the last block.
struct Function {
    blocks: Vec<Block>,
    scope: Vec<Value>,
}

struct Block {
    label: String,
    lines: Vec<String>,
}

impl Function {
    fn new() -> Self {
        Self { blocks: vec![Block { label: "entry".into(), lines: Vec::new() }], scope: Vec::new() }
    }
}

impl Generator {
    pub fn new(seed: u64, rng: Rng, flavour: Flavour, kinds: Vec<Kind>, fuel: u32) -> Self {
        Self {
            flavour,
            kinds,
            limits: Limits::default(),
            is_convergent: false,
            fuel: fuel.into(),
            nesting: 0.into(),
            seed,
            rng: rng.into(),
            names: 0.into(),
            function: Function::new().into(),
            program: Program { definitions: String::new(), declarations: BTreeSet::new() }.into(),
        }
    }

    /// Ends the kernel.
    pub fn finish(self) -> Program {
        self.finish_as("", "")
    }

    /// Ends the kernel, with this at the end of its name and these attributes.
    pub fn finish_as(self, suffix: &str, attributes: &str) -> Program {
        self.line("ret void");
        let convention = if self.flavour == Flavour::Spir64 { "spir_kernel" } else { "ptx_kernel" };
        let header =
            format!("{convention} void @test_{}{suffix}({}, {}){attributes}", self.seed, self.input(), self.output());
        self.write_function(&header, self.function.replace(Function::new()));
        self.program.into_inner()
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }

    pub fn below(&self, limit: u32) -> u32 {
        self.rng.borrow_mut().u32(..limit)
    }

    pub fn one_in(&self, odds: u32) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize].clone()
    }

    pub fn input(&self) -> Value {
        Type::Pointer(self.flavour.space(1)).value("%in")
    }

    pub fn output(&self) -> Value {
        Type::Pointer(self.flavour.space(1)).value("%out")
    }

    /// A name that nothing else in the program has.
    pub fn name(&self, stem: &str) -> String {
        self.names.set(self.names.get() + 1);
        format!("{stem}{}", self.names.get())
    }

    pub fn symbol(&self, stem: &str) -> String {
        format!("@{}_{}", self.name(stem), self.seed)
    }

    pub fn define(&self, definition: String) {
        self.program.borrow_mut().definitions += &(definition + "\n");
    }

    pub fn declare(&self, declaration: String) {
        self.program.borrow_mut().declarations.insert(declaration + "\n");
    }

    /// Offers a value to later fragments.
    pub fn remember(&self, value: &Value) {
        self.function.borrow_mut().scope.push(value.clone());
    }

    pub fn in_scope(&self, wanted: impl Fn(&Type) -> bool) -> Option<Value> {
        let function = self.function.borrow();
        self.rng
            .borrow_mut()
            .choice(function.scope.iter().filter(|value| wanted(&value.ty)).collect::<Vec<_>>())
            .cloned()
    }

    /// Runs `body`, then forgets the values that it remembered.
    pub fn scoped<T>(&self, body: impl FnOnce() -> T) -> T {
        let length = self.function.borrow().scope.len();
        let result = body();
        self.function.borrow_mut().scope.truncate(length);
        result
    }

    pub fn start_block(&self, label: &str) {
        self.function.borrow_mut().blocks.push(Block { label: label.into(), lines: Vec::new() });
    }

    pub fn current_block(&self) -> String {
        self.function.borrow().blocks.last().expect("a function has an entry block").label.clone()
    }

    pub fn line(&self, line: impl Display) {
        self.function
            .borrow_mut()
            .blocks
            .last_mut()
            .expect("a function has an entry block")
            .lines
            .push(line.to_string());
    }

    /// Defines `value` at the top of an earlier block.
    pub fn prepend(&self, label: &str, value: &Value, instruction: String) {
        let mut function = self.function.borrow_mut();
        let block = function.blocks.iter_mut().find(|block| block.label == label).expect("the block was started");
        block.lines.insert(0, format!("{} = {instruction}", value.text));
    }

    /// A name for a value that is defined later.
    pub fn register(&self, ty: &Type) -> Value {
        ty.value(self.name("%v"))
    }

    pub fn emit(&self, ty: &Type, instruction: String) -> Value {
        let value = self.register(ty);
        self.line(format!("{} = {instruction}", value.text));
        value
    }

    fn convention(&self) -> &str {
        if self.flavour == Flavour::Spir64 { "spir_func " } else { "" }
    }

    /// Defines a function of the two buffers and of `parameters`, whose body and result `body` writes.
    pub fn function(&self, symbol: &str, parameters: &[Type], body: impl FnOnce(&[Value]) -> Value) {
        let caller = self.function.replace(Function::new());
        let parameters: Vec<_> = parameters.iter().map(|ty| self.register(ty)).collect();
        let result = body(&parameters);
        self.line(format!("ret {result}"));
        let parameters = list([self.input(), self.output()].iter().chain(&parameters));
        // An optimiser may change the signature of an internal function.
        let (linkage, attributes) = self.pick(&[("internal ", ""), ("internal ", " noinline"), ("", " noinline")]);
        let header = format!("{linkage}{}{} {symbol}({parameters}){attributes}", self.convention(), result.ty);
        self.write_function(&header, self.function.replace(caller));
    }

    fn write_function(&self, header: &str, mut function: Function) {
        if self.has(Kind::Control) {
            self.rng.borrow_mut().shuffle(&mut function.blocks[1..]);
        }
        let convergent = if self.is_convergent { " convergent" } else { "" };
        let mut text = format!("define {header}{convergent} {{\n");
        for Block { label, lines } in function.blocks {
            writeln!(text, "{label}:\n  {}", lines.join("\n  ")).expect("a string takes any text");
        }
        self.define(text + "}");
    }

    /// Calls what [`Self::function`] defined.
    pub fn call(&self, callee: &str, result: &Type, arguments: &[Value]) -> Value {
        let arguments = list([self.input(), self.output()].iter().chain(arguments));
        self.emit(result, format!("call {}{result} {callee}({arguments})", self.convention()))
    }

    /// LLVM's parser declares an intrinsic, and completes its name from the types.
    pub fn intrinsic(&self, name: &str, result: &Type, arguments: &[&Value]) -> Value {
        self.emit(result, format!("call {result} @llvm.{name}({})", list(arguments)))
    }

    pub fn void_intrinsic(&self, name: &str, arguments: &[&Value]) {
        self.line(format!("call void @llvm.{name}({})", list(arguments)));
    }

    pub fn binary(&self, operation: &str, a: &Value, b: &Value) -> Value {
        self.emit(&a.ty, format!("{operation} {a}, {}", b.text))
    }

    pub fn with_literal(&self, operation: &str, a: &Value, literal: impl Display) -> Value {
        self.binary(operation, a, &a.ty.splat(literal))
    }

    pub fn compare(&self, operation: &str, a: &Value, b: &Value) -> Value {
        self.emit(&a.ty.with_scalar(I1), format!("{operation} {a}, {}", b.text))
    }

    pub fn select(&self, condition: &Value, a: &Value, b: &Value) -> Value {
        self.emit(&a.ty, format!("select {condition}, {a}, {b}"))
    }

    pub fn cast(&self, operation: &str, value: &Value, to: &Type) -> Value {
        if value.ty == *to { value.clone() } else { self.emit(to, format!("{operation} {value} to {to}")) }
    }

    /// Truncates an integer, or widens it with `extension`.
    pub fn resize(&self, extension: &str, value: &Value, to: &Type) -> Value {
        self.cast(if to.width() < value.ty.width() { "trunc" } else { extension }, value, to)
    }

    pub fn lane(&self, vector: &Value, index: u32) -> Value {
        self.emit(vector.ty.scalar(), format!("extractelement {vector}, {}", I32.value(index)))
    }

    /// A member of an array or struct.
    pub fn member(&self, aggregate: &Value, index: usize) -> Value {
        let members = aggregate.ty.members().expect("it is an aggregate");
        self.emit(&members[index], format!("extractvalue {aggregate}, {index}"))
    }

    pub fn load(&self, ty: &Type, pointer: &Value, align: u32) -> Value {
        self.emit(ty, format!("load {ty}, {pointer}, align {align}"))
    }

    pub fn store(&self, value: &Value, pointer: &Value, align: u32) {
        self.line(format!("store {value}, {pointer}, align {align}"));
    }

    /// Steps over `count` of `element`, forwards and within the object.
    pub fn step(&self, element: &Type, pointer: &Value, count: &Value) -> Value {
        let flags = self.pick(&["", "inbounds ", "inbounds ", "nuw ", "nusw ", "inbounds nuw "]);
        let shape = if matches!(count.ty, Type::Vector(..)) { &count.ty } else { &pointer.ty };
        let ty = shape.with_scalar(pointer.ty.scalar().clone());
        self.emit(&ty, format!("getelementptr {flags}{element}, {pointer}, {count}"))
    }

    pub fn offset(&self, pointer: &Value, bytes: u32) -> Value {
        self.step(&Type::Int(8), pointer, &Type::Int(64).value(bytes))
    }

    /// The pointer in the address space that holds all others.
    pub fn generic(&self, pointer: &Value) -> Value {
        self.cast("addrspacecast", pointer, &Type::Pointer(self.flavour.space(4)))
    }
}
