//! Two ways to survive a crash in code that is not ours.
//!
//! [`guarded`] stays in the process, which is cheap, but leaks what the work owned. [`child::run`] forks, and so also
//! survives an `exit` or a hang. docs/limits.md says what each means for a caller.

pub mod child;
mod thread;

pub use thread::{contained, guarded};
