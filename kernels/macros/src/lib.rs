//! The macros that `kernels_device` exports.

mod kernel;
mod plain;

use proc_macro::TokenStream;
use syn::{Error, parse_macro_input};

/// Makes a function a kernel. The host launches it by its name, and nothing else can call it.
///
/// `#[kernel(block = 256)]` or `#[kernel(block = [16, 16])]` fixes the size of a block. The host then refuses any
/// other, and the compiler drops the bounds checks that this size makes needless.
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, function: TokenStream) -> TokenStream {
    let mut block = None;
    let parser = syn::meta::parser(|option| {
        if !option.path.is_ident("block") {
            return Err(option.error("the only option is `block = SIZE`"));
        }
        block = Some(option.value()?.parse()?);
        Ok(())
    });
    parse_macro_input!(options with parser);
    kernel::expand(parse_macro_input!(function), block).unwrap_or_else(|error| error.into_compile_error().into())
}

/// Lets a `Copy` struct or enum pass between host and device. All its fields must be `Plain`.
#[proc_macro_derive(Plain)]
pub fn plain(item: TokenStream) -> TokenStream {
    plain::expand(parse_macro_input!(item)).unwrap_or_else(|error| Error::into_compile_error(error).into())
}
