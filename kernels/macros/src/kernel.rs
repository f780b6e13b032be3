use proc_macro::TokenStream;
use quote::quote;
use syn::{Error, Expr, FnArg, ItemFn, Result, ReturnType, Visibility, ext::IdentExt};

pub fn expand(mut function: ItemFn, block: Option<Expr>) -> Result<TokenStream> {
    let signature = &function.sig;
    let refuse = |part: &dyn quote::ToTokens, what| Err(Error::new_spanned(part, format!("a kernel cannot {what}")));
    if !signature.generics.params.is_empty() {
        return refuse(&signature.generics, "be generic; call a generic function from it");
    } else if signature.asyncness.is_some() {
        return refuse(&signature.asyncness, "be `async`");
    } else if signature.unsafety.is_some() {
        return refuse(&signature.unsafety, "be `unsafe`, since launching it is safe; use an `unsafe` block");
    } else if let ReturnType::Type(_, result) = &signature.output {
        return refuse(result, "return a value; write it to an `Output`");
    } else if !signature.ident.to_string().is_ascii() {
        return refuse(&signature.ident, "have a name outside ASCII");
    }
    let mut types = Vec::new();
    for parameter in &signature.inputs {
        match parameter {
            FnArg::Typed(parameter) => types.push(parameter.ty.clone()),
            FnArg::Receiver(receiver) => return refuse(receiver, "take `self`"),
        }
    }
    let block = match block {
        None => quote!(None),
        Some(Expr::Array(sizes)) if !(1..=3).contains(&sizes.elems.len()) => {
            return refuse(&sizes, "have blocks of other than 1 to 3 dimensions");
        }
        Some(Expr::Array(sizes)) => {
            let sizes = sizes.elems.iter().map(|size| quote!(#size)).chain([quote!(1), quote!(1)]).take(3);
            quote!(Some([#(#sizes),*]))
        }
        Some(size) => quote!(Some([#size, 1, 1])),
    };

    let ident = signature.ident.clone();
    let name = ident.unraw().to_string();
    let (entry_symbol, signature_symbol) = (format!("__kernels_entry_{name}"), format!("__kernels_signature_{name}"));
    let visibility = std::mem::replace(&mut function.vis, Visibility::Inherited);
    let docs: Vec<_> = function.attrs.extract_if(.., |attribute| attribute.path().is_ident("doc")).collect();
    Ok(quote! {
        #(#docs)*
        #[allow(clippy::type_complexity)]
        #visibility fn #ident(_: &()) -> ::kernels_device::abi::Name<(#(#types,)*)> {
            ::kernels_device::abi::Name(#name, ::core::marker::PhantomData)
        }

        const _: () = {
            #[inline(always)]
            #function

            #[cfg_attr(target_arch = "nvptx64", unsafe(export_name = #entry_symbol))]
            #[allow(dead_code, unused_mut)]
            unsafe extern "C" fn __kernels_entry(mut __words: ::kernels_device::abi::Words) {
                // A slice borrows from this, so that no kernel can keep one for a later launch.
                let __launch = ();
                // SAFETY: the host launches only with the arguments that the signature describes.
                #ident(#(unsafe { <#types as ::kernels_device::Parameter>::read(&mut __words, &__launch) }),*)
            }

            #[cfg(target_arch = "nvptx64")]
            #[unsafe(export_name = #signature_symbol)]
            static __KERNELS_SIGNATURE: ::kernels_device::abi::Signature =
                ::kernels_device::abi::Signature::new::<(#(#types,)*)>(#block);
        };
    }
    .into())
}
