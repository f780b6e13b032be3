//! Three ways to survive a crash in code that is not ours. docs/embedding.md says what each means for a caller.
//!
//! [`guarded`] stays in the process, which is cheap, but leaks what the work owned. [`child::run`] forks, and so also
//! survives an `exit` or a hang. [`helper::call`] starts another program, and changes nothing in this one.

pub mod child;
pub mod helper;
mod in_process;

pub use in_process::{contained, guarded, unguarded};
