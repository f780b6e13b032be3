//! `println!`: on a device, a value for each piece of the line, which `report::print` sends to the host.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::{
    Expr, Ident, LitStr, Token,
    ext::IdentExt,
    parse::{Parse, ParseStream},
};

use crate::format_string::{self, Argument, Count, Piece, Placeholder};

/// What follows the precision, and the `events::Form` for it.
const FORMS: [(&str, &str); 10] = [
    ("", "Display"),
    ("?", "Debug"),
    ("x?", "DebugLowerHex"),
    ("X?", "DebugUpperHex"),
    ("x", "LowerHex"),
    ("X", "UpperHex"),
    ("o", "Octal"),
    ("b", "Binary"),
    ("e", "LowerExp"),
    ("E", "UpperExp"),
];

struct Call {
    format: LitStr,
    /// Each with its name, if it has one.
    arguments: Vec<(Option<Ident>, Expr)>,
}

impl Parse for Call {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (format, mut arguments) = (input.parse()?, Vec::new());
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let is_named = input.peek(Ident::peek_any) && input.peek2(Token![=]) && !input.peek2(Token![==]);
            let name = is_named.then(|| input.call(Ident::parse_any)).transpose()?;
            if is_named {
                input.parse::<Token![=]>()?;
            }
            arguments.push((name, input.parse()?));
        }
        Ok(Self { format, arguments })
    }
}

pub fn expand(arguments: TokenStream) -> TokenStream {
    // Another macro may make the string, as `concat!` does.
    let whole = || {
        quote! {
            match ::core::format_args!(#arguments) {
                __line => ::kernels_device::report::print(&::kernels_device::report::OnDevice::new(|__text| __text.write_fmt(__line))),
            }
        }
    };
    let on_device = syn::parse2::<Call>(arguments.clone()).ok().and_then(|call| call.expand()).unwrap_or_else(whole);
    quote!({
        #[cfg(target_arch = "nvptx64")]
        { #on_device }
        #[cfg(not(target_arch = "nvptx64"))]
        { ::kernels_device::report::print_on_host(::core::format_args!(#arguments)) }
    })
}

/// The reference to an argument.
fn binding(index: usize) -> Ident {
    format_ident!("__argument{index}", span = Span::mixed_site())
}

impl Call {
    fn expand(&self) -> Option<TokenStream> {
        let mut line = None;
        for piece in format_string::parse(&self.format.value())? {
            let piece = match piece {
                Piece::Literal(text) => quote!(::kernels_device::report::Literal::new(#text)),
                Piece::Placeholder(placeholder) => self.value(&placeholder)?,
            };
            line = Some(line.map_or(piece.clone(), |line| quote!(::kernels_device::report::Pair(#line, #piece))));
        }
        let (format, values) = (&self.format, self.arguments.iter().map(|(_, value)| value));
        let bindings: Vec<_> = (0..self.arguments.len()).map(binding).collect();
        let names = self.arguments.iter().map(|(name, _)| name.as_ref().map(|name| quote!(#name =)));
        Some(quote! {
            match (#(&(#values),)*) {
                (#(#bindings,)*) => {
                    #[allow(unused_imports)]
                    use ::kernels_device::report::{AsDebug as _, AsScalar as _};
                    // It is never called, and has rustc check the string and the traits.
                    let _ = || { let _ = ::core::format_args!(#format #(, #names *#bindings)*); };
                    ::kernels_device::report::print(&#line)
                }
            }
        })
    }

    /// A place that holds the argument.
    fn place(&self, argument: &Argument) -> Option<TokenStream> {
        let index = match argument {
            Argument::Position(index) => Some(*index).filter(|index| *index < self.arguments.len())?,
            Argument::Name(name) => {
                match self.arguments.iter().position(|(own, _)| own.as_ref().is_some_and(|own| own.unraw() == name)) {
                    Some(index) => index,
                    None => {
                        let mut captured = syn::parse::Parser::parse_str(Ident::parse_any, name).ok()?;
                        captured.set_span(self.format.span());
                        return Some(quote!(#captured));
                    }
                }
            }
        };
        let binding = binding(index);
        Some(quote!((*#binding)))
    }

    /// An `Option<usize>`.
    fn count(&self, count: &Option<Count>) -> Option<Option<TokenStream>> {
        Some(match count {
            None => None,
            Some(Count::Fixed(number)) => Some(quote!((#number as usize))),
            Some(Count::From(argument)) => Some(self.place(argument)?),
        })
    }

    fn value(&self, placeholder: &Placeholder) -> Option<TokenStream> {
        let Placeholder { fill, plus, alternate, zeros, flags, form, .. } = placeholder;
        let value = self.place(&placeholder.argument)?;
        let (width, precision) = (self.count(&placeholder.width)?, self.count(&placeholder.precision)?);
        let counts = [("width$", &width), (".precision$", &precision)];
        let counts: String = counts.iter().filter(|row| row.1.is_some()).map(|row| row.0).collect();
        let alone = format!("{{0:{flags}{counts}{form}}}");
        let (widths, precisions) = (width.iter(), precision.iter());
        let format = quote! {
            |__text| __text.write_fmt(::core::format_args!(#alone, #value #(, width = #widths)* #(, precision = #precisions)*))
        };
        let Some((_, form_name)) = FORMS.iter().find(|row| row.0 == form) else {
            return Some(quote!(::kernels_device::report::OnDevice::new(#format)));
        };
        let method = if form.ends_with('?') { quote!(debugged) } else { quote!(displayed) };
        let chosen = quote!(::kernels_device::report::Choose(&#value).#method(#format));
        if flags.is_empty() && counts.is_empty() && form.is_empty() {
            return Some(chosen);
        }
        let align = match placeholder.align {
            Some('<') => quote!(Left),
            Some('^') => quote!(Centre),
            Some(_) => quote!(Right),
            None => quote!(Usual),
        };
        let (form, width) = (format_ident!("{form_name}"), width.unwrap_or(quote!(0)));
        let precision = match precision {
            Some(precision) => quote!(::core::option::Option::Some(#precision as u16)),
            None => quote!(::core::option::Option::None),
        };
        Some(quote! {
            ::kernels_device::report::Styled(
                ::kernels_device::report::events::Style {
                    form: ::kernels_device::report::events::Form::#form,
                    align: ::kernels_device::report::events::Align::#align,
                    fill: #fill, plus: #plus, alternate: #alternate, zeros: #zeros,
                    width: #width as u16, precision: #precision,
                },
                #chosen,
            )
        })
    }
}
