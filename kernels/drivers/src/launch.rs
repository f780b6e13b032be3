use std::{mem::MaybeUninit, slice};

use crate::{Context, Result};

pub trait Kernel {
    /// Queues a launch. [`crate::Context::finish`] waits for it.
    ///
    /// # Safety
    /// The arguments fit the kernel's parameters. The kernel and its buffers are of one context, and live until the
    /// launch is over. The kernel stays within its buffers, and leaves values of their types there.
    unsafe fn launch(&self, range: NdRange, arguments: &[Argument]) -> Result<()>;

    /// The default serves an API whose contexts all have the same queue.
    ///
    /// # Safety
    /// The same. The queue is from the kernel's context, by [`Context::with_new_queue`], or is that context.
    unsafe fn launch_in(&self, _queue: &dyn Context, range: NdRange, arguments: &[Argument]) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.launch(range, arguments) }
    }
}

/// The shape of a launch, in threads, with a size for each of one to three dimensions.
#[derive(Clone, Copy, Debug)]
pub struct NdRange<'a> {
    pub global: &'a [usize],
    /// That of a block, which must divide the global size. If it is empty, OpenCL and Vulkan choose; CUDA does not.
    pub local: &'a [usize],
}

#[derive(Clone, Debug)]
pub enum Argument {
    /// Padding may be uninitialised.
    Value(Vec<MaybeUninit<u8>>),
    /// From [`crate::Buffer::argument`].
    Buffer { handle: u64 },
    /// Dynamic shared memory. It fills a `local` pointer parameter in OpenCL and Vulkan, and no parameter in CUDA.
    Shared { bytes: usize },
}

impl Argument {
    /// One parameter that holds these values, end to end.
    pub fn value<T: Copy>(values: &[T]) -> Self {
        Self::Value(bytes_of(values).to_vec())
    }

    /// A value as parameters of 8 bytes each. Zeros fill the last.
    pub fn words<T: Copy>(value: &T) -> impl Iterator<Item = Self> {
        bytes_of(slice::from_ref(value)).chunks(8).map(|chunk| {
            let mut word = chunk.to_vec();
            word.resize(8, MaybeUninit::new(0));
            Self::Value(word)
        })
    }
}

fn bytes_of<T: Copy>(values: &[T]) -> &[MaybeUninit<u8>] {
    // SAFETY: the range is the slice's own, and any byte is a `MaybeUninit`.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}
