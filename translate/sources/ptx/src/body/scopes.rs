//! What the names in a function stand for.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use common::Result;
use llvm::{Block, Function, Type, Value};
use ptx_text::Statement;
use rustc_hash::FxHashMap;

use crate::{invalid, signature::Convention};

/// Registers, parameters and local variables are each the address of an `alloca`.
#[derive(Clone)]
pub enum Name<'t, 'c> {
    Register(Value<'c>),
    Parameter {
        address: Value<'c>,
        size: u64,
    },
    Local(Value<'c>),
    /// A variable in global, constant or shared memory, or a function.
    Variable(Value<'c>),
    Prototype(Rc<Convention>),
    Labels(Rc<[&'t str]>),
}

/// The registers of `%r<N>`.
struct Family<'c> {
    count: u64,
    ty: Type<'c>,
}

#[derive(Default)]
struct Scope<'t, 'c> {
    /// A member of a family enters at its first use.
    names: RefCell<FxHashMap<&'t str, Name<'t, 'c>>>,
    families: FxHashMap<&'t str, Family<'c>>,
    labels: FxHashMap<&'t str, Block<'c>>,
}

pub struct Scopes<'t, 'c> {
    /// The innermost is last.
    open: Vec<Scope<'t, 'c>>,
    /// Those still to come, which already know their labels, since a branch may go forwards.
    coming: VecDeque<Scope<'t, 'c>>,
}

impl<'t, 'c> Scopes<'t, 'c> {
    pub fn new() -> Self {
        Self { open: vec![Scope::default()], coming: VecDeque::new() }
    }

    /// Opens the scope of these statements.
    pub fn enter(&mut self, function: Function<'c>, statements: &[Statement<'t>]) -> Result<()> {
        let (mut all, mut nesting) = (VecDeque::from([Scope::default()]), vec![0]);
        for statement in statements {
            match statement {
                Statement::Open => {
                    nesting.push(all.len());
                    all.push_back(Scope::default());
                }
                Statement::Close => _ = nesting.pop(),
                Statement::Label { line, name } => {
                    let (block, innermost) = (function.append_block(), nesting[nesting.len() - 1]);
                    block.as_value().set_name(name);
                    if all[innermost].labels.insert(name, block).is_some() {
                        return Err(invalid(format!("the label {name} is defined twice")).at_line(*line));
                    }
                }
                _ => {}
            }
        }
        self.coming = all;
        self.open();
        Ok(())
    }

    /// Closes that scope. What one `asm` statement declares outside braces, later ones may use.
    pub fn leave(&mut self) {
        if let Some(scope) = self.open.pop() {
            self.innermost().names.get_mut().extend(scope.names.into_inner());
            self.innermost().families.extend(scope.families);
        }
    }

    pub fn open(&mut self) {
        self.open.extend(self.coming.pop_front());
    }

    pub fn close(&mut self) {
        self.open.pop();
    }

    fn innermost(&mut self) -> &mut Scope<'t, 'c> {
        self.open.last_mut().expect("the function's own scope stays open")
    }

    pub fn declare(&mut self, name: &'t str, meaning: Name<'t, 'c>) {
        self.innermost().names.get_mut().insert(name, meaning);
    }

    pub fn declare_family(&mut self, prefix: &'t str, count: u64, ty: Type<'c>) {
        self.innermost().families.insert(prefix, Family { count, ty });
    }

    pub fn label(&self, name: &str) -> Result<Block<'c>> {
        let found = self.open.iter().rev().find_map(|scope| scope.labels.get(name).copied());
        found.ok_or_else(|| invalid(format!("there is no label {name}")))
    }

    /// `allocate` makes the place of a register that is used for the first time.
    pub fn find(&self, name: &'t str, allocate: impl FnOnce(Type<'c>) -> Value<'c>) -> Option<Name<'t, 'c>> {
        const MOST_DIGITS: usize = 20;
        let digits = name.bytes().rev().take(MOST_DIGITS).take_while(u8::is_ascii_digit).count();
        for scope in self.open.iter().rev() {
            if let Some(meaning) = scope.names.borrow().get(name) {
                return Some(meaning.clone());
            }
            for (prefix, number) in (1..=digits).map(|length| name.split_at(name.len() - length)) {
                if let Some(family) = scope.families.get(prefix)
                    && number.parse().is_ok_and(|number: u64| number < family.count)
                {
                    let register = Name::Register(allocate(family.ty));
                    scope.names.borrow_mut().insert(name, register.clone());
                    return Some(register);
                }
            }
        }
        None
    }
}
