//! Keeps what a pass builds in proportion to what it replaces.

use std::cell::Cell;

use common::{Error, ErrorKind, Result};
use llvm::Builder;

const AT_FIRST: u64 = 1 << 20;
const FOR_EACH_REPLACED: u64 = 256;

/// The count of [`Builder::work_so_far`] at which the pass gives up.
pub(crate) struct Growth(Cell<u64>);

impl Growth {
    pub(crate) fn begin() -> Self {
        Self(Cell::new(Builder::work_so_far() + AT_FIRST))
    }

    /// Call this before each replacement.
    pub(crate) fn admit_replacement(&self) -> Result<()> {
        self.0.set(self.0.get() + FOR_EACH_REPLACED);
        if Builder::work_so_far() <= self.0.get() {
            return Ok(());
        }
        let cause = format!(
            "wide integers or long vectors expand past the limit of {AT_FIRST} instructions, \
             and {FOR_EACH_REPLACED} for each one replaced"
        );
        Err(Error::new(ErrorKind::Limit, cause).with_help("keep the data in memory, and work on it in a loop"))
    }
}
