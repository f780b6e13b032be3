//! The function that is being built.

use std::{cell::Cell, iter::once};

use llvm::{Block, Builder, Function, Type};

use super::{Int, Real, Values};
use crate::{Library, Operation, format::Format};

pub struct Body<'a> {
    pub library: Library<'a, 'a>,
    pub format: Format,
    pub(super) function: Function<'a>,
    /// Where the next instruction goes.
    pub(super) block: Cell<Block<'a>>,
}

impl<'a> Body<'a> {
    pub fn new(library: Library<'a, 'a>, format: Format, function: Function<'a>) -> Self {
        Self { library, format, function, block: Cell::new(function.append_block()) }
    }

    pub(super) fn builder(&self) -> Builder<'a> {
        Builder::at_end(self.block.get())
    }

    pub(super) fn real_type(&self) -> Type<'a> {
        self.function.context().float(self.format.width() as u32).expect("a format's width")
    }

    pub(super) fn int_type(&self, width: i64) -> Type<'a> {
        self.function.context().int(width as u32)
    }

    pub fn parameter<T: Values<'a>>(&'a self, index: usize) -> T {
        T::gather(self, &mut self.function.parameters().skip(index))
    }

    pub fn finish(&self, result: impl Values<'a>) {
        self.builder().ret(result.flatten().pop());
    }

    /// The nearest number of the function's format.
    pub fn real(&'a self, value: f64) -> Real<'a> {
        Real::gather(self, &mut once(self.real_type().const_float(value)))
    }

    /// An `i32`.
    pub fn int(&'a self, value: i64) -> Int<'a> {
        Int::gather(self, &mut once(self.int_type(32).const_signed(value)))
    }

    /// An integer as wide as the function's format.
    pub fn word(&'a self, value: i64) -> Int<'a> {
        self.int(0).to_word().constant(value)
    }

    /// Calls another function of the library.
    pub fn call(&'a self, operation: Operation, arguments: impl Values<'a>) -> Real<'a> {
        let function = self.library.function(operation, self.real_type()).expect("an operation of the library");
        Real { body: self, value: self.builder().call(function, &arguments.flatten()) }
    }
}
