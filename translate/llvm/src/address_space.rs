//! Address spaces, and the two numberings that modules for GPUs follow.
//!
//! The numberings clash: 4 is SPIR's generic memory and NVPTX's constant memory. So a space is always named with its
//! numbering, as in `Spir::GENERIC`, and is a plain number only where it is read or written.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddressSpace(u32);

impl AddressSpace {
    /// That of a plain `ptr` and of an `alloca`, whatever the numbering.
    pub const DEFAULT: Self = Self(0);

    pub const fn numbered(number: u32) -> Self {
        Self(number)
    }

    pub const fn number(self) -> u32 {
        self.0
    }
}

impl fmt::Display for AddressSpace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// SPIR's numbering, of OpenCL's address spaces.
pub enum Spir {}

impl Spir {
    pub const PRIVATE: AddressSpace = AddressSpace(0);
    pub const GLOBAL: AddressSpace = AddressSpace(1);
    pub const CONSTANT: AddressSpace = AddressSpace(2);
    /// A work-group's memory, which NVPTX calls shared.
    pub const LOCAL: AddressSpace = AddressSpace(3);
    pub const GENERIC: AddressSpace = AddressSpace(4);
    /// The part of global memory that lives on the device.
    pub const GLOBAL_DEVICE: AddressSpace = AddressSpace(5);
    /// The part of global memory that lives on the host.
    pub const GLOBAL_HOST: AddressSpace = AddressSpace(6);
    /// Builtin variables.
    pub const INPUT: AddressSpace = AddressSpace(7);
    /// Functions whose addresses are taken.
    pub const CODE: AddressSpace = AddressSpace(9);
}

/// NVPTX's numbering, of PTX's state spaces.
pub enum Nvptx {}

impl Nvptx {
    pub const GENERIC: AddressSpace = AddressSpace(0);
    pub const GLOBAL: AddressSpace = AddressSpace(1);
    pub const SHARED: AddressSpace = AddressSpace(3);
    pub const CONSTANT: AddressSpace = AddressSpace(4);
    /// A thread's memory, which SPIR calls private.
    pub const LOCAL: AddressSpace = AddressSpace(5);
}
