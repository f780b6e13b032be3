use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Error, Fields, Ident, Result, ext::IdentExt, parse_quote};

pub fn expand(mut item: DeriveInput) -> Result<TokenStream> {
    let arms: Vec<_> = match &item.data {
        Data::Struct(data) => vec![arm(quote!(Self), &item.ident, &data.fields)],
        Data::Enum(data) => {
            let of_variant = |syn::Variant { ident, fields, .. }: &_| arm(quote!(Self::#ident), ident, fields);
            data.variants.iter().map(of_variant).collect()
        }
        Data::Union(data) => return Err(Error::new_spanned(data.union_token, "a union cannot be printed")),
    };
    for parameter in item.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::kernels_device::Print));
    }
    let (name, (generics, arguments, conditions)) = (&item.ident, item.generics.split_for_impl());
    Ok(quote! {
        impl #generics ::kernels_device::Print for #name #arguments #conditions {
            #[inline(always)]
            fn print(&self, __sink: &mut ::kernels_device::report::Sink) {
                match *self { #(#arms)* }
            }
        }
    })
}

fn arm(path: TokenStream, name: &Ident, fields: &Fields) -> TokenStream {
    let tag = |name| quote!(::kernels_device::report::events::Tag::#name);
    let start = tag(if matches!(fields, Fields::Named(_)) { quote!(Struct) } else { quote!(Tuple) });
    let (name, members, literal) = (name.unraw().to_string(), fields.members(), tag(quote!(Literal)));
    let values: Vec<_> = (0..fields.len()).map(|index| format_ident!("__field{index}")).collect();
    let labels = fields.iter().map(|field| {
        let label = field.ident.as_ref().map(|label| label.unraw().to_string());
        label.map(|label| quote!(__sink.named(#literal, #label);))
    });
    quote! {
        #path { #(#members: ref #values),* } => {
            __sink.named(#start, #name);
            #(#labels ::kernels_device::Print::print(#values, __sink);)*
            __sink.end();
        }
    }
}
