//! Lets the macros take a type that is `bytemuck::Pod` where it is not [`Plain`].
//!
//! No blanket implementation can do that, since many types are both. A *probe* has an inherent constant `ROUTE` only if
//! its type qualifies as it is. Otherwise the name finds a trait's constant, which names another route.

use core::marker::PhantomData;

use crate::{Parameter, Plain, Pod};

pub struct AsPlain;
pub struct AsPod;
/// Apart from [`AsPod`], since bytemuck is free to make references `Pod`.
pub struct AsPodSlice;

pub struct FieldProbe<T>(PhantomData<T>);

impl<T: Plain> FieldProbe<T> {
    pub const ROUTE: AsPlain = AsPlain;
}

pub struct ParameterProbe<T>(PhantomData<T>);

impl<T: Parameter> ParameterProbe<T> {
    pub const ROUTE: AsPlain = AsPlain;
}

pub trait OrPod {
    const ROUTE: AsPod = AsPod;
}

impl<T> OrPod for FieldProbe<T> {}
impl<T> OrPod for ParameterProbe<T> {}

pub trait OrPodSlice {
    const ROUTE: AsPodSlice = AsPodSlice;
}

impl<T> OrPodSlice for ParameterProbe<T> {}

/// A type that can pass between host and device by this route.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot pass between host and device",
    note = "add `#[derive(Clone, Copy, Plain)]` to a type of your own; references and pointers cannot pass",
    note = "another crate's type must be `bytemuck::Pod`, which is often a feature of that crate"
)]
pub trait Element<Route>: Copy + 'static {
    /// A type with the same bytes.
    type Plain: Plain;

    fn wrap(self) -> Self::Plain;
    fn unwrap(plain: Self::Plain) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Plain> Element<AsPlain> for T {
    type Plain = T;

    #[inline(always)]
    fn wrap(self) -> T {
        self
    }

    #[inline(always)]
    fn unwrap(plain: T) -> T {
        plain
    }
}

#[diagnostic::do_not_recommend]
impl<T: bytemuck::Pod> Element<AsPod> for T {
    type Plain = Pod<T>;

    #[inline(always)]
    fn wrap(self) -> Pod<T> {
        Pod(self)
    }

    #[inline(always)]
    fn unwrap(plain: Pod<T>) -> T {
        plain.0
    }
}
