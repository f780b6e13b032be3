//! Keeps what a pass builds in proportion to what it replaces.

use std::cell::Cell;

use common::{Error, ErrorKind, Result};
use llvm::Builder;

const AT_FIRST: u64 = 1 << 20;
const FOR_EACH_REPLACED: u64 = 256;
/// A SPIR-V module has no more ids than this.
const AT_MOST: u64 = 1 << 22;

pub struct Growth {
    work_before: u64,
    replaced: Cell<u64>,
}

impl Growth {
    pub fn begin() -> Self {
        Self { work_before: Builder::work_so_far(), replaced: Cell::new(0) }
    }

    /// Call this before each replacement.
    pub fn admit_replacement(&self) -> Result<()> {
        self.replaced.update(|count| count + 1);
        let limit = AT_MOST.min(AT_FIRST + FOR_EACH_REPLACED * self.replaced.get());
        if Builder::work_so_far() - self.work_before <= limit {
            return Ok(());
        }
        let cause = format!("wide integers or long vectors expand past the limit of {limit} instructions");
        Err(Error::new(ErrorKind::Limit, cause).with_help("keep the data in memory, and work on it in a loop"))
    }
}
