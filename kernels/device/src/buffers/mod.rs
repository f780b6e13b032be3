//! The buffers that a kernel takes. Each element of an output has one owner, so no `&mut` is ever aliased.

mod input;
mod output;
mod plane;
mod rows;
mod scatter;
mod strided;
mod tiles;

pub use input::Input2d;
pub use output::{BlockOutput, Output, Output2d, WarpOutput};
pub use rows::{BlockRows, ThreadRows, WarpRows};
pub use scatter::Scatter;
pub use strided::Strided;
pub use tiles::{BlockTiles, ThreadTiles};

use crate::{
    Parameter, Plain, Pod,
    abi::{AsPlain, AsPod, Kind, Shape, Words},
};

/// Each type is a `repr(C)` struct of its words: an address, and then sizes.
macro_rules! parameters {
    ($([$($generics:tt)*] $ty:ty => $during:ty: $name:literal $kind:ident, axes $axes:literal;)*) => {$(
        parameters!(@one AsPlain, Plain, T, [$($generics)*] $ty => $during: $name $kind $axes);
        parameters!(@one AsPod, bytemuck::Pod, Pod<T>, [$($generics)*] $ty => $during: $name $kind $axes);
    )*};
    (@one $route:ty, $bound:path, $stored:ty, [$($generics:tt)*] $ty:ty => $during:ty:
        $name:literal $kind:ident $axes:literal
    ) => {
        #[diagnostic::do_not_recommend]
        impl<T: $bound, $($generics)*> Parameter<$route> for $ty {
            const SHAPE: Shape =
                Shape { axes: $axes, ..Shape::of::<$stored>($name, Kind::$kind, size_of::<Self>() as u64 / 8 - 1) };
            type During<'launch> = $during;

            #[inline(always)]
            unsafe fn read<'launch>(words: &mut Words, _: &'launch ()) -> Self::During<'launch> {
                // SAFETY: the caller's promise.
                unsafe { words.take() }
            }
        }
    };
}

parameters! {
    [] Input2d<'_, T> => Input2d<'launch, T>: "input rows" Input, axes 1;
    [] Output<T> => Self: "output" Output, axes 1;
    [] Output2d<T> => Self: "rows" Output, axes 2;
    [] BlockOutput<T> => Self: "blocks" Output, axes 1;
    [] WarpOutput<T> => Self: "warps" Output, axes 1;
    [] Scatter<T> => Self: "scatter" Output, axes 1;
    [] ThreadRows<T> => Self: "thread rows" Output, axes 1;
    [] WarpRows<T> => Self: "warp rows" Output, axes 1;
    [] BlockRows<T> => Self: "block rows" Output, axes 1;
    [const W: usize, const H: usize] ThreadTiles<T, W, H> => Self: "thread tiles" Output, axes 2;
    [const W: usize, const H: usize] BlockTiles<T, W, H> => Self: "block tiles" Output, axes 2;
}
