//! What the development tools share.

pub mod launch;
