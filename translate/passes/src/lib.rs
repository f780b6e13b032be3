//! IR-to-IR passes that know no target by name, and their runner. docs/legaliser.md says what they do.
//!
//! Each is told a [`Route`]. A target lists those that it needs, and may use `edit` and `operations` for its own.

pub mod builtins;
pub mod calls;
pub mod control_flow;
pub mod edit;
pub mod input;
pub mod interface;
pub mod memory;
pub mod operations;
pub mod pointers;
mod route;
mod runner;
pub mod threads;
pub mod types;

pub use route::{Route, Source};
pub use runner::{ALL, Legal, Pass, Passes, Pipeline, Target, Watch, names, run, up_to, verify};
