//! The sizes past which a module is refused. They bound recursion, and work that would outgrow the input.

use common::{Error, ErrorKind, Result};

pub struct Limit {
    pub most: u64,
    what: &'static str,
}

pub const NESTING: Limit = Limit { most: 255, what: "levels of nesting in a type or a constant" };
pub const INTEGER_WIDTH: Limit = Limit { most: 65535, what: "bits in an integer" };
pub const VECTOR_LENGTH: Limit = Limit { most: 4096, what: "components in a vector" };
pub const MATRIX_SIDE: Limit = Limit { most: 16, what: "rows or columns in a matrix" };
pub const TYPE_SIZE: Limit = Limit { most: 1 << 48, what: "bytes in a type" };
pub const DECORATIONS: Limit = Limit { most: 1024, what: "decorations of one id" };
pub const ENTRY_POINTS: Limit = Limit { most: 64, what: "entry points of one function" };
pub const BUILTIN_OPERANDS: Limit = Limit { most: 256, what: "operands of a builtin" };
pub const COPIES: Limit = Limit { most: 1 << 16, what: "members in a replicated composite" };
pub const LOGICAL_COPY: Limit = Limit { most: 1 << 16, what: "members converted by one OpCopyLogical" };

impl Limit {
    pub fn check(&self, amount: u64) -> Result<()> {
        if amount > self.most {
            return Err(Error::new(ErrorKind::Limit, format!("the limit of {} {} is passed", self.most, self.what)));
        }
        Ok(())
    }
}
