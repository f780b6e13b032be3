use kernels_host::{Device, Grid, Result};
use sha256::{digest, hash};

const NONCES: usize = 4096;

fn main() -> Result<()> {
    let text = b"One module, compiled once by stable rustc, feeds both back ends, crates and all.";

    let kernels = kernels_host::kernels!();
    let device = Device::best_for(&kernels)?;
    let module = device.module(kernels)?;
    let mut digests = device.buffer(&vec![[0; 32]; NONCES])?;
    module.launch(hash, Grid::covering(NONCES, 64), (&device.buffer(text)?, &mut digests))?;

    for (nonce, found) in digests.to_vec()?.into_iter().enumerate() {
        assert_eq!(found, digest(text, nonce));
    }
    println!("{NONCES} digests are right on {device}");
    Ok(())
}
