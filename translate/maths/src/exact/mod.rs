//! The operations that IEEE 754 defines to the bit. No subnormal number meets a floating-point instruction that counts.

mod divide;
mod exponents;
mod fma;
mod remainders;
mod sqrt;
mod unpacked;

pub use divide::divide;
pub use exponents::{ilogb, ldexp, logb};
pub use fma::fma;
pub use remainders::{fmod, remainder};
pub use sqrt::sqrt;
