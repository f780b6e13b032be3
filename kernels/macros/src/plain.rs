use proc_macro2::TokenStream;
use quote::{format_ident, quote};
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
    let layouts: Vec<_> = fields.into_iter().map(|field| ask(quote!(field_layout), field)).collect();
    let (spelling, parts) = (spelling(&item), parts(&item.data));
    for parameter in item.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::kernels_device::Plain));
    }
    let (name, (generics, arguments, conditions)) = (&item.ident, item.generics.split_for_impl());
    Ok(quote! {
        const _: () = {
            #[allow(unused_imports)]
            use ::kernels_device::abi::OrPod as _;

            // SAFETY: every field is `Plain` or `Pod`, and the layout covers each.
            unsafe impl #generics ::kernels_device::Plain for #name #arguments #conditions {
                const LAYOUT: u64 = ::kernels_device::abi::layout::<Self>(#spelling, &[#(#places,)* #(#layouts),*]);
                #parts
            }
        };
    })
}

/// The value that says how a field passes: see `abi::routes` in the device crate.
fn route(Field { ty, .. }: &Field) -> TokenStream {
    quote!(<::kernels_device::abi::FieldProbe<#ty>>::ROUTE)
}

/// Calls a function of `abi` about a field's type.
fn ask(function: TokenStream, field: &Field) -> TokenStream {
    let (ty, route) = (&field.ty, route(field));
    quote!(::kernels_device::abi::#function::<#ty, _>(#route))
}

/// The code for a struct, or for one variant, in shared memory.
struct Sequence {
    parts: TokenStream,
    /// An arm of a `match`.
    store: TokenStream,
    load: TokenStream,
}

impl Sequence {
    /// A variant's fields come after its number.
    fn new(path: TokenStream, fields: &Fields, number: Option<u32>) -> Self {
        let (members, routes): (Vec<_>, Vec<_>) = fields.members().zip(fields.iter().map(route)).unzip();
        let names: Vec<_> = (0..fields.len()).map(|index| format_ident!("__field{index}")).collect();
        let (types, parts) =
            (fields.iter().map(|field| &field.ty), fields.iter().map(|at| ask(quote!(field_parts), at)));
        let number_parts = number.map(|_| quote!(<u32 as ::kernels_device::Plain>::PARTS,));
        let store_number = number.map(|number| quote!(__cursor.store(::kernels_device::abi::AsPlain, #number);));
        Self {
            parts: quote!(::kernels_device::abi::Parts::sequence(&[#number_parts #(#parts),*])),
            store: quote!(#path { #(#members: #names),* } => { #store_number #(__cursor.store(#routes, #names);)* }),
            load: quote!(#path { #(#members: __cursor.load::<#types, _>(#routes)),* }),
        }
    }
}

/// The items that let the type be in shared memory.
fn parts(data: &Data) -> TokenStream {
    let Sequence { parts, store, load } = match data {
        Data::Struct(data) => Sequence::new(quote!(Self), &data.fields, None),
        Data::Enum(data) if !data.variants.is_empty() => {
            let sequence = |(variant, number): (&syn::Variant, u32)| {
                let name = &variant.ident;
                Sequence::new(quote!(Self::#name), &variant.fields, Some(number))
            };
            let all: Vec<_> = data.variants.iter().zip(0..).map(sequence).collect();
            let (parts, stores) = (all.iter().map(|it| &it.parts), all.iter().map(|it| &it.store));
            let (first, others, numbers) = (&all[0].load, all[1..].iter().map(|it| &it.load), 1u32..);
            Sequence {
                parts: quote!(::kernels_device::abi::Parts::choice(&[#(#parts),*])),
                store: quote!(#(#stores)*),
                load: quote! {
                    match __cursor.load::<u32, _>(::kernels_device::abi::AsPlain) { #(#numbers => #others,)* _ => #first }
                },
            }
        }
        _ => return TokenStream::new(),
    };
    quote! {
        const PARTS: ::kernels_device::abi::Parts = #parts;

        #[inline(always)]
        #[allow(unused_mut, unused_unsafe)]
        unsafe fn store_parts(self, __address: *mut u8) {
            let mut __cursor = ::kernels_device::abi::Cursor::new(__address);
            // SAFETY: the caller's promise, and the fields are in the order of `PARTS`.
            unsafe { match self { #store } }
        }

        #[inline(always)]
        #[allow(unused_mut, unused_unsafe)]
        unsafe fn load_parts(__address: *const u8) -> Self {
            let mut __cursor = ::kernels_device::abi::Cursor::new(__address);
            // SAFETY: the same.
            unsafe { #load }
        }
    }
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
