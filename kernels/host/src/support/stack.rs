//! The stack of a CUDA kernel that recurses. A GPU reserves one for every thread that it could run, launched or not.

/// As much as OpenCL gives.
const MOST_USUAL_BYTES: usize = 32 << 10;
const USUAL_TOTAL_BYTES: usize = 1 << 30;

/// The bytes that each thread has for recursion, unless the program asks for another size.
pub fn usual_room(resident_threads: usize) -> usize {
    (USUAL_TOTAL_BYTES / resident_threads.max(1)).min(MOST_USUAL_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_gpu_gives_each_thread_less() {
        assert_eq!([14 * 1024, 40 * 1024, 132 * 2048].map(usual_room), [32_768, 26_214, 3971]);
    }
}
