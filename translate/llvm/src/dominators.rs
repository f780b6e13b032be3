//! Which blocks of a function dominate which.

use std::{ffi::c_void, marker::PhantomData};

use crate::{Block, Function};

/// The dominator tree of a function, as it stood when this was made.
pub struct Dominators<'c>(*mut c_void, PhantomData<Function<'c>>);

impl<'c> Dominators<'c> {
    #[track_caller]
    pub fn of(function: Function<'c>) -> Self {
        assert!(!function.is_declaration());
        Self(ffi!(ShimNewDominators(function.raw())), PhantomData)
    }

    /// Whether every path from the entry to `block` passes `dominator`. A block dominates itself.
    pub fn dominates(&self, dominator: Block<'c>, block: Block<'c>) -> bool {
        ffi!(ShimDominates(self.0, dominator.raw(), block.raw()))
    }
}

impl Drop for Dominators<'_> {
    fn drop(&mut self) {
        ffi!(ShimDisposeDominators(self.0));
    }
}
