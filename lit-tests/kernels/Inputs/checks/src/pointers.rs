use kernels_device::prelude::*;

/// Twelve bytes.
pub type Triple = [u32; 3];
pub const RESULTS: usize = 14;

/// How far, in bytes, each kind of arithmetic moves a pointer. `n` and `-n` elements from `middle` are in bounds.
pub fn distances(middle: *const Triple, n: isize, far: isize) -> [isize; RESULTS] {
    let moved = |to: *const Triple| to.addr().wrapping_sub(middle.addr()) as isize;
    let back = middle.wrapping_offset(far).wrapping_offset(n.wrapping_sub(far));
    // SAFETY: the caller's promise. Any offset of a zero-sized type is none.
    unsafe {
        [
            moved(middle.offset(-n)),
            moved(middle.add(n as usize)),
            moved(middle.sub(n as usize)),
            moved(middle.byte_offset(-n)),
            moved(middle.cast::<()>().offset(far).cast()),
            moved(middle.cast::<[u64; 0]>().wrapping_sub(far as usize).cast()),
            moved(middle.wrapping_offset(far)),
            moved(middle.wrapping_add(far as usize)),
            moved(middle.wrapping_sub(far as usize)),
            moved(middle.wrapping_byte_add(far as usize)),
            moved(middle.wrapping_byte_offset(far).wrapping_byte_sub(3)),
            middle.offset(-n).offset_from(middle.add(1)),
            moved(back),
            (*back)[1] as isize,
        ]
    }
}

#[kernel]
pub fn in_buffer(triples: &[Triple], n: isize, far: isize, mut out: Output<[isize; RESULTS]>) {
    let middle = triples.as_ptr().wrapping_add(triples.len() / 2);
    out.own().into_iter().for_each(|out| *out = distances(middle, n, far));
}

#[kernel(block = 1)]
pub fn in_shared(_first: Shared<u8>, words: Shared<u32>, n: isize, far: isize, mut out: Output<[isize; RESULTS]>) {
    (0..words.len()).for_each(|i| words.set(i, i as u32));
    let middle = words.as_mut_ptr().cast::<Triple>().wrapping_add(words.len() / 6);
    out.own().into_iter().for_each(|out| *out = distances(middle, n, far));
}

/// For each, a kernel whose first pointer arithmetic is that method's.
macro_rules! one_step {
    ($($name:ident: $method:ident($ty:ty);)*) => {$(
        #[kernel]
        pub fn $name(triples: &[Triple], n: $ty, mut out: Output<u32>) {
            // SAFETY: it is never launched.
            unsafe { *out.as_mut_ptr() = (*triples.as_ptr().$method(n))[0] }
        }
    )*};
}

one_step! {
    step_add: add(usize);
    step_byte_add: byte_add(usize);
    step_offset: offset(isize);
    step_sub: sub(usize);
    step_wrapping_add: wrapping_add(usize);
    step_wrapping_byte_offset: wrapping_byte_offset(isize);
    step_wrapping_offset: wrapping_offset(isize);
    step_wrapping_sub: wrapping_sub(usize);
}
