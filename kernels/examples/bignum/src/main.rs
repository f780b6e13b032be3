use bignum::{U256, multiply_add};
use kernels_host::{Device, Grid, Result};
use num_bigint::BigUint;

fn big(number: U256) -> BigUint {
    BigUint::from_bytes_le(number.0.map(u64::to_le_bytes).as_flattened())
}

fn main() -> Result<()> {
    // Limbs near the top of their range make carries ripple.
    let number = |i: u64| U256([!i, u64::MAX - i % 2, i.wrapping_mul(0x9e37_79b9_7f4a_7c15), i << 40]);
    let numbers: Vec<U256> = (0..10_000).map(number).collect();
    let (factor, term) = (number(123_456_789), U256([u64::MAX; 4]));

    let kernels = kernels_host::kernels!();
    let device = Device::best_for(&kernels)?;
    let module = device.module(kernels)?;
    let mut buffer = device.buffer(&numbers)?;
    module.launch(multiply_add, Grid::covering(numbers.len(), 64), (&mut buffer, factor, term))?;

    let modulus = BigUint::from(1u8) << 256;
    for (&x, found) in numbers.iter().zip(buffer.to_vec()?) {
        assert_eq!(big(found), (big(x) * big(factor) + big(term)) % &modulus);
    }
    println!("{} products are right on {device}", numbers.len());
    Ok(())
}
