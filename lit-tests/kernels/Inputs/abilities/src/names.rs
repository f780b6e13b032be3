use kernels_device::prelude::*;

#[kernel]
pub fn scale(mut values: Output<u32>) {
    values.strided().for_each(|(_, value)| *value *= 2);
}

macro_rules! modules {
    ($($name:ident: $value:literal),*) => {$(
        pub mod $name {
            const VALUE: u32 = $value;

            #[kernels_device::kernel]
            pub fn init(mut out: kernels_device::Output<u32>) {
                out.strided().for_each(|(_, own)| *own = VALUE);
            }
        }
    )*};
}

modules!(first: 1, second: 2);
