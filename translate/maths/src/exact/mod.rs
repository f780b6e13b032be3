//! The operations that IEEE 754 defines to the bit. All but `fdim` handle subnormal numbers as integers.

mod difference;
mod divide;
mod exponents;
mod fma;
mod remainders;
mod rounding;
mod sqrt;
mod unpacked;

pub use difference::fdim;
pub use divide::divide;
pub use exponents::{ilogb, ldexp, logb};
pub use fma::fma;
pub use remainders::{fmod, remainder};
pub use sqrt::sqrt;
pub use unpacked::Unpacked;
