//! Scopes, orders and fence flags. Each row is OpenCL C's value, then SPIR-V's.

use spirv::{MemorySemantics, Scope};

/// `memory_scope`, from the narrowest to the widest.
pub const SCOPES: [(u32, u32); 5] = [
    (0, Scope::Invocation as u32),
    (4, Scope::Subgroup as u32),
    (1, Scope::Workgroup as u32),
    (2, Scope::Device as u32),
    (3, Scope::CrossDevice as u32),
];

/// `memory_order`, with the strongest last.
pub const ORDERS: [(u32, u32); 5] = [
    (0, 0),
    (2, MemorySemantics::ACQUIRE.bits()),
    (3, MemorySemantics::RELEASE.bits()),
    (4, MemorySemantics::ACQUIRE_RELEASE.bits()),
    (5, MemorySemantics::SEQUENTIALLY_CONSISTENT.bits()),
];

/// The bits of SPIR-V's memory semantics that give the order.
pub const ORDER_BITS: u32 = 0x1e;

/// The bits of `cl_mem_fence_flags`.
pub const FENCE_FLAGS: [(u32, u32); 3] = [
    (1, MemorySemantics::WORKGROUP_MEMORY.bits()),
    (2, MemorySemantics::CROSS_WORKGROUP_MEMORY.bits()),
    (4, MemorySemantics::IMAGE_MEMORY.bits()),
];
