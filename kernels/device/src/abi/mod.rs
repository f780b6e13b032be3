//! How arguments reach a kernel: as a list of 64-bit words. docs/bundles.md specifies it.

mod parameter;
mod routes;
mod signature;

pub use parameter::{Kind, Parameter, Parameters, Shape, Words, read, shape};
pub use routes::{AsPlain, AsPod, AsPodSlice, Element, FieldProbe, OrPod, OrPodSlice, ParameterProbe};
pub use signature::{IN_PROGRAM, MOST_PARAMETERS, Maths, Name, Signature, signature_of};

pub use crate::plain::{Cursor, Parts, field_layout, field_parts};
pub use crate::runtime::shared_array;

/// Changes with the words, [`Signature`], the functions of `runtime`, or the records of `report`.
pub const VERSION: u64 = 2;

/// A hash of a type's size and alignment, a name, and numbers that describe its parts.
pub const fn layout<T>(name: &str, parts: &[u64]) -> u64 {
    const fn mix(hash: u64, word: u64) -> u64 {
        (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    }
    let (mut hash, mut at) = (mix(mix(1, size_of::<T>() as u64), align_of::<T>() as u64), 0);
    while at < name.len() + parts.len() {
        hash = mix(hash, if at < name.len() { name.as_bytes()[at] as u64 } else { parts[at - name.len()] });
        at += 1;
    }
    hash
}
