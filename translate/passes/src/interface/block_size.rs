//! The size of a kernel's blocks, where its source fixes it.

use llvm::{Function, Metadata};

pub fn fixed_block_size(kernel: Function<'_>) -> Option<[u32; 3]> {
    let sizes = kernel.metadata("reqd_work_group_size")?;
    Some([0, 1, 2].map(|axis| sizes.operand(axis).and_then(Metadata::as_u32).unwrap_or(1)))
}
