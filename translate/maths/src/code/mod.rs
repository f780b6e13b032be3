//! Values whose operators append instructions to a function, so that an algorithm reads as arithmetic.

/// Declares a kind of scalar value.
macro_rules! scalar {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a> {
            pub body: &'a Body<'a>,
            pub(super) value: llvm::Value<'a>,
        }

        impl<'a> Values<'a> for $name<'a> {
            fn flatten(self) -> Vec<llvm::Value<'a>> {
                vec![self.value]
            }

            fn gather(body: &'a Body<'a>, values: &mut impl Iterator<Item = llvm::Value<'a>>) -> Self {
                Self { body, value: values.next().expect("a value for each scalar") }
            }
        }

        impl<'a> Like<$name<'a>> for $name<'a> {
            fn like(self, _: Self) -> Self {
                self
            }
        }

        impl<'a> $name<'a> {
            fn with(self, value: llvm::Value<'a>) -> Self {
                Self { body: self.body, value }
            }
        }
    };
}

/// Implements operators by the builder's methods.
macro_rules! operators {
    ($name:ident: $($operator:ident $method:ident = $build:ident),*) => {$(
        impl<'a, T: Like<Self>> std::ops::$operator<T> for $name<'a> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.with(self.body.builder().$build(self.value, other.like(self).value))
            }
        }
    )*};
}

/// Declares methods that compare with a predicate.
macro_rules! comparisons {
    ($build:ident, $predicates:ident: $($method:ident = $predicate:ident),*) => {$(
        pub fn $method(self, other: impl Like<Self>) -> Bool<'a> {
            let value = self.body.builder().$build(llvm::$predicates::$predicate, self.value, other.like(self).value);
            Bool { body: self.body, value }
        }
    )*};
}

mod body;
mod control;
mod int;
mod real;

pub use body::Body;
pub use control::{Bool, Values};
pub use int::Int;
pub use real::Real;

/// An operand: a value, or a Rust number, which becomes a constant of the other operand's type.
pub trait Like<T>: Copy {
    fn like(self, peer: T) -> T;
}
