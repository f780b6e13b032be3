use proc_macro::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Field, Fields, Result, parse_quote};

pub fn expand(mut item: DeriveInput) -> Result<TokenStream> {
    let (fields, places): (Vec<&Field>, Vec<_>) = match &item.data {
        Data::Struct(data) => {
            let offsets = data.fields.members().map(|member| quote!(::core::mem::offset_of!(Self, #member) as u64));
            (data.fields.iter().collect(), offsets.collect())
        }
        // Stable Rust gives no offsets within a variant.
        Data::Enum(data) => {
            let counts = data.variants.iter().map(|variant| variant.fields.len() as u64).map(|count| quote!(#count));
            (data.variants.iter().flat_map(|variant| &variant.fields).collect(), counts.collect())
        }
        Data::Union(data) => return Err(Error::new_spanned(data.union_token, "a union cannot be `Plain`")),
    };
    let spelling = spelling(&item);
    let types = fields.iter().map(|field| &field.ty);
    for parameter in item.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::kernels_device::Plain));
    }
    let (name, (generics, arguments, conditions)) = (&item.ident, item.generics.split_for_impl());
    Ok(quote! {
        // SAFETY: every field is `Plain`, and the layout covers each.
        unsafe impl #generics ::kernels_device::Plain for #name #arguments #conditions {
            const LAYOUT: u64 = ::kernels_device::abi::layout::<Self>(
                #spelling,
                &[#(#places,)* #(<#types as ::kernels_device::Plain>::LAYOUT),*],
            );
        }
    }
    .into())
}

/// What gives bytes their meaning besides their types: `repr`, and the names and numbers of variants and fields.
fn spelling(item: &DeriveInput) -> String {
    let names = |fields: &Fields| fields.members().map(|member| quote!(#member)).collect::<Vec<_>>();
    let reprs = item.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
    let mut parts: Vec<_> = reprs.map(|attribute| quote!(#attribute)).collect();
    match &item.data {
        Data::Struct(data) => parts.extend(names(&data.fields)),
        Data::Enum(data) => parts.extend(data.variants.iter().map(|variant| {
            let (name, fields) = (&variant.ident, names(&variant.fields));
            let number = variant.discriminant.as_ref().map(|(_, number)| number);
            quote!(#name(#(#fields),*) #number)
        })),
        Data::Union(_) => {}
    }
    // Compilers differ in the spaces that they put between tokens.
    quote!(#(#parts),*).to_string().split_whitespace().collect()
}
