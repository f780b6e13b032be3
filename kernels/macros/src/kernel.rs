use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{
    Error, Expr, FnArg, ItemFn, Result, ReturnType, Signature, Type, Visibility, ext::IdentExt, meta::ParseNestedMeta,
};

const MOST_PARAMETERS: usize = 12;

#[derive(Default)]
pub struct Options {
    block: Option<Expr>,
    contract: bool,
    fast_math: bool,
}

impl Options {
    pub fn parse(&mut self, option: &ParseNestedMeta) -> Result<()> {
        match option.path.get_ident().map(ToString::to_string).as_deref() {
            Some("block") => self.block = Some(option.value()?.parse()?),
            Some("contract") => self.contract = true,
            Some("fast_math") => self.fast_math = true,
            _ => return Err(option.error("the options are `block = SIZE`, `contract` and `fast_math`")),
        }
        Ok(())
    }

    fn block(&self) -> Result<TokenStream> {
        Ok(match &self.block {
            None => quote!(::core::option::Option::None),
            Some(Expr::Array(sizes)) if !(1..=3).contains(&sizes.elems.len()) => {
                return refuse(sizes, "have blocks of other than 1 to 3 dimensions");
            }
            Some(Expr::Array(sizes)) => {
                let sizes = sizes.elems.iter().map(|size| quote!(#size)).chain([quote!(1), quote!(1)]).take(3);
                quote!(::core::option::Option::Some([#(#sizes),*]))
            }
            Some(size) => quote!(::core::option::Option::Some([#size, 1, 1])),
        })
    }

    fn maths(&self) -> TokenStream {
        match self {
            Self { fast_math: true, .. } => quote!(Fast),
            Self { contract: true, .. } => quote!(Contracted),
            _ => quote!(Exact),
        }
    }
}

fn refuse<T>(part: &dyn ToTokens, what: &str) -> Result<T> {
    Err(Error::new_spanned(part, format!("a kernel cannot {what}")))
}

fn parameter_types(signature: &Signature) -> Result<Vec<Type>> {
    if let Some(lifetime) = signature.generics.lifetimes().next() {
        return refuse(lifetime, "name a lifetime; leave it out");
    } else if signature.asyncness.is_some() {
        return refuse(&signature.asyncness, "be `async`");
    } else if signature.unsafety.is_some() {
        return refuse(&signature.unsafety, "be `unsafe`, since launching it is safe; use an `unsafe` block");
    } else if let ReturnType::Type(_, result) = &signature.output {
        return refuse(result, "return a value; write it to an `Output`");
    } else if !signature.ident.to_string().is_ascii() {
        return refuse(&signature.ident, "have a name outside ASCII");
    } else if signature.inputs.len() > MOST_PARAMETERS {
        return refuse(&signature.inputs, "have more than 12 parameters; gather values in a `Plain` struct");
    }
    let type_of = |parameter: &FnArg| match parameter {
        FnArg::Typed(parameter) if matches!(*parameter.ty, Type::ImplTrait(_)) => {
            refuse(&parameter.ty, "take `impl Trait`; name a type parameter")
        }
        FnArg::Typed(parameter) => Ok((*parameter.ty).clone()),
        FnArg::Receiver(receiver) => refuse(receiver, "take `self`"),
    };
    signature.inputs.iter().map(type_of).collect()
}

/// The value that says how a type passes: see `abi::routes` in the device crate.
fn route(ty: &Type) -> TokenStream {
    let fallback = match ty {
        Type::Group(inner) => return route(&inner.elem),
        Type::Reference(_) => quote!(OrPodSlice),
        _ => quote!(OrPod),
    };
    quote!({
        #[allow(unused_imports)]
        use ::kernels_device::abi::#fallback as _;
        <::kernels_device::abi::ParameterProbe<#ty>>::ROUTE
    })
}

/// FNV-1a, which no release of Rust changes.
fn hash(text: &str) -> u64 {
    let bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

pub fn expand(mut function: ItemFn, options: Options) -> Result<TokenStream> {
    let types = parameter_types(&function.sig)?;
    let routes: Vec<_> = types.iter().map(route).collect();
    let (block, maths) = (options.block()?, options.maths());
    let (ident, generics) = (function.sig.ident.clone(), function.sig.generics.clone());
    let (declared, arguments, conditions) = generics.split_for_impl();
    let (name, arguments) = (ident.unraw().to_string(), arguments.as_turbofish());
    let visibility = std::mem::replace(&mut function.vis, Visibility::Inherited);
    let docs: Vec<_> = function.attrs.extract_if(.., |attribute| attribute.path().is_ident("doc")).collect();
    let of_package = |name| std::env::var(name).unwrap_or_default();
    let source = hash(&format!("{} {}", of_package("CARGO_PKG_NAME"), function.to_token_stream()));
    // Cargo sets the first for a binary or an example, and the second for an integration test or a benchmark.
    let is_in_program = ["CARGO_BIN_NAME", "CARGO_TARGET_TMPDIR"].iter().any(|name| !of_package(name).is_empty());
    let release = match is_in_program {
        true => quote!(::kernels_device::abi::IN_PROGRAM),
        false => hash(&of_package("CARGO_PKG_VERSION")).to_token_stream(),
    };
    let registration = match generics.params.is_empty() {
        true => quote!(::kernels_device::instances!(#ident);),
        // It tells a library whose kernels are all generic from one that has none.
        false => quote! {
            const _: () = {
                #[cfg(target_arch = "nvptx64")]
                #[used]
                #[unsafe(link_section = ".kernels.generic")]
                static __KERNELS_GENERIC: u8 = 0;
            };
        },
    };
    Ok(quote! {
        #(#docs)*
        #[allow(clippy::type_complexity)]
        #visibility const fn #ident #declared(_: &()) -> ::kernels_device::abi::Name<(#(#types,)*)> #conditions {
            let mut __signature = const {
                ::kernels_device::abi::Signature::new(#block, &[#(::kernels_device::abi::shape::<#types, _>(#routes)),*])
            };
            __signature.maths = ::kernels_device::abi::Maths::#maths;
            (__signature.source, __signature.release) = (#source, #release);
            __signature.name = || #name;
            __signature.path = || ::core::any::type_name_of_val(&#ident #arguments);
            __signature.place = || ::core::concat!(::core::file!(), ":", ::core::line!());
            {
                #[inline(always)]
                #function

                #[allow(dead_code, unused_mut)]
                unsafe extern "C" fn __kernels_entry #declared(mut __words: ::kernels_device::abi::Words) #conditions {
                    // A slice borrows from this, so that no kernel can keep one for a later launch.
                    let __launch = ();
                    // SAFETY: the host launches only with the arguments that the signature describes.
                    #ident #arguments(
                        #(unsafe { ::kernels_device::abi::read::<#types, _>(#routes, &mut __words, &__launch) }),*
                    )
                }

                #[cfg(target_arch = "nvptx64")]
                {
                    __signature.entry = ::core::option::Option::Some(__kernels_entry #arguments);
                }
            }
            // SAFETY: the shapes and the entry were made from these types.
            unsafe { ::kernels_device::abi::Name::new(__signature) }
        }

        #registration
    })
}
