//! Hashes a text with each of many nonces, using the `sha2` crate as it is published.

#![no_std]

use kernels_device::prelude::*;
use sha2::{Digest, Sha256};

/// An ordinary function, which the host calls too.
pub fn digest(text: &[u8], nonce: usize) -> [u8; 32] {
    Sha256::new().chain_update(text).chain_update(nonce.to_le_bytes()).finalize().into()
}

#[kernel]
pub fn hash(text: &[u8], mut digests: Output<[u8; 32]>) {
    if let Some(own) = digests.own() {
        *own = digest(text, grid::thread().x);
    }
}
