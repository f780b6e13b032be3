//! Large stacks, kept from one call to the next. A new thread, or even a new mapping, costs more than a small kernel.

use std::sync::{Mutex, MutexGuard, PoisonError};

use corosensei::stack::{DefaultStack, Stack};

/// LLVM recurses over nested types and constants. The pages are touched only as they are needed, so the smaller sizes
/// are for a process whose address space is capped.
const SIZES: [usize; 3] = [256 << 20, 32 << 20, 4 << 20];
/// How much of a spare stack stays in memory. It is a whole number of pages.
const RESIDENT_BYTES: usize = 256 << 10;
const MOST_SPARES: usize = 16;

fn spares() -> MutexGuard<'static, Vec<DefaultStack>> {
    static SPARES: Mutex<Vec<DefaultStack>> = Mutex::new(Vec::new());
    SPARES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on this thread, but on a large stack, whose lowest address it is given. `None` if there is no memory.
///
/// `work` must not panic.
pub fn on_large_stack<T>(work: impl FnOnce(usize) -> T) -> Option<T> {
    let spare = spares().pop();
    let mut stack = spare.or_else(|| SIZES.into_iter().find_map(|bytes| DefaultStack::new(bytes).ok()))?;
    let (lowest, bytes) = (stack.limit().get(), stack.base().get() - stack.limit().get());
    let result = corosensei::on_stack(&mut stack, || work(lowest));
    // SAFETY: these are the stack's own pages, and nothing is on it now.
    unsafe { libc::madvise(lowest as *mut _, bytes - RESIDENT_BYTES, libc::MADV_DONTNEED) };
    let mut spares = spares();
    if spares.len() < MOST_SPARES && bytes >= SIZES[0] {
        spares.push(stack);
    }
    Some(result)
}
