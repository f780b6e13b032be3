//! What `cargo kernels` and the host learn of a kernel.

use core::marker::PhantomData;

use super::{Shape, VERSION, Words};
use crate::Kernel;

pub const MOST_PARAMETERS: usize = 12;
/// The `release` of a kernel that is in no library, and so in no bundle under its own path.
pub const IN_PROGRAM: u64 = 0;

/// What a kernel allows the compiler to do with floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum Maths {
    Exact,
    Contracted,
    Fast,
}

/// A string that a constant cannot hold as one word, or at all. `cargo kernels` finds it in the function's body.
type Text = fn() -> &'static str;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Signature {
    pub version: u64,
    /// Zeros if any size will do.
    pub block: [usize; 3],
    pub count: usize,
    pub shapes: [Shape; MOST_PARAMETERS],
    pub maths: Maths,
    /// A hash of the package's name and the kernel's tokens.
    pub source: u64,
    /// A hash of the package's version, or [`IN_PROGRAM`].
    pub release: u64,
    /// The function's own name.
    pub name: Text,
    /// With its crate, its modules and its generic arguments.
    pub path: Text,
    /// Its file and line.
    pub place: Text,
    /// Only a device has it.
    pub entry: Option<unsafe extern "C" fn(Words)>,
}

impl Signature {
    /// A signature whose other fields are still to be set.
    pub const fn new(block: Option<[usize; 3]>, parameters: &[Shape]) -> Self {
        let mut shapes = [Shape::NONE; MOST_PARAMETERS];
        shapes.split_at_mut(parameters.len()).0.copy_from_slice(parameters);
        let block = match block {
            Some([x, y, z]) => {
                assert!(matches!(x * y * z, 1..=1024) && z <= 64, "a block has 1 to 1024 threads, and at most 64 in z");
                [x, y, z]
            }
            None => [0; 3],
        };
        let (count, maths, none): (_, _, Text) = (parameters.len(), Maths::Exact, || "");
        let (name, path, place) = (none, none, none);
        Self { version: VERSION, block, count, shapes, maths, source: 0, release: 0, name, path, place, entry: None }
    }
}

/// The signature of a kernel that takes the tuple `P`.
pub struct Name<P>(Signature, PhantomData<fn(P)>);

impl<P> Name<P> {
    /// # Safety
    /// The shapes are those of `P`, and the entry reads them.
    pub const unsafe fn new(signature: Signature) -> Self {
        Self(signature, PhantomData)
    }

    pub const fn signature(self) -> Signature {
        self.0
    }
}

pub fn signature_of<P>(kernel: Kernel<P>) -> Signature {
    kernel(&()).0
}

/// Compiles generic kernels for the device: `instances!(softmax::<f32>, softmax::<f16>, other_crate::sum::<u32, 8>);`.
/// The host can launch only the instances that some crate of the bundle names like this.
#[macro_export]
macro_rules! instances {
    ($($kernel:expr),* $(,)?) => {$(
        const _: () = {
            #[cfg_attr(target_arch = "nvptx64", used, unsafe(link_section = ".kernels.signatures"))]
            #[allow(dead_code)]
            static __KERNELS_SIGNATURE: $crate::abi::Signature = $kernel(&()).signature();
        };
    )*};
}
