//! The macros that `kernels_device` exports.

mod format_string;
mod kernel;
mod plain;
mod print;
mod print_line;

use proc_macro::TokenStream;
use syn::{Error, parse_macro_input};

fn finish(expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expansion.unwrap_or_else(Error::into_compile_error).into()
}

/// Makes a function a kernel. The host launches it by its path, and nothing else can call it. A generic kernel is
/// compiled for the arguments that `instances!` names.
///
/// | Option | Effect |
/// |---|---|
/// | `block = 256`, `block = [16, 16]` | fixes the size of a block. The host then refuses any other, and the compiler drops the bounds checks that this size makes needless |
/// | `contract` | lets a multiplication and an addition be fused, in the kernel and all that it calls |
/// | `fast_math` | also lets float arithmetic be reordered, subnormal `f32`s be flushed, and division, roots and functions be approximate |
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, function: TokenStream) -> TokenStream {
    let mut chosen = kernel::Options::default();
    let parser = syn::meta::parser(|option| chosen.parse(&option));
    parse_macro_input!(options with parser);
    finish(kernel::expand(parse_macro_input!(function), chosen))
}

/// Lets a `Copy` struct or enum pass between host and device. Each field must be `Plain` or `bytemuck::Pod`.
#[proc_macro_derive(Plain)]
pub fn plain(item: TokenStream) -> TokenStream {
    finish(plain::expand(parse_macro_input!(item)))
}

/// Lets `println!` send a struct or an enum to the host, which shows it as a derived `Debug` would.
#[proc_macro_derive(Print)]
pub fn print(item: TokenStream) -> TokenStream {
    finish(print::expand(parse_macro_input!(item)))
}

#[doc(hidden)]
#[proc_macro]
pub fn print_line(arguments: TokenStream) -> TokenStream {
    print_line::expand(arguments.into()).into()
}
