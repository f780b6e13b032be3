//! Formats a primitive in a style that is known only at run time.

use std::fmt::{self, Binary, Debug, Display, Formatter, LowerExp, LowerHex, Octal, UpperExp, UpperHex};

use kernels_device::report::events::{Align, Form, Style};

pub enum Scalar {
    Unsigned(u128),
    Signed { bits: u128, width: u32 },
    F32(f32),
    F64(f64),
    Bool(bool),
    Char(char),
    Text(String),
}

/// Hands the formatter's options to the trait that the form names.
struct InForm<'a>(&'a Scalar, Form);

impl Display for InForm<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        fn any(value: &(impl Display + Debug), form: Form, f: &mut Formatter<'_>) -> fmt::Result {
            if form == Form::Display { Display::fmt(value, f) } else { Debug::fmt(value, f) }
        }
        fn number(value: impl Display + Debug + LowerExp + UpperExp, form: Form, f: &mut Formatter<'_>) -> fmt::Result {
            match form {
                Form::LowerExp => LowerExp::fmt(&value, f),
                Form::UpperExp => UpperExp::fmt(&value, f),
                _ => any(&value, form, f),
            }
        }
        match *self {
            Self(Scalar::Unsigned(bits) | Scalar::Signed { bits, .. }, Form::LowerHex | Form::DebugLowerHex) => {
                LowerHex::fmt(bits, f)
            }
            Self(Scalar::Unsigned(bits) | Scalar::Signed { bits, .. }, Form::UpperHex | Form::DebugUpperHex) => {
                UpperHex::fmt(bits, f)
            }
            Self(Scalar::Unsigned(bits) | Scalar::Signed { bits, .. }, Form::Octal) => Octal::fmt(bits, f),
            Self(Scalar::Unsigned(bits) | Scalar::Signed { bits, .. }, Form::Binary) => Binary::fmt(bits, f),
            Self(&Scalar::Unsigned(value), form) => number(value, form, f),
            Self(&Scalar::Signed { bits, width }, form) => {
                number((bits << (128 - width)) as i128 >> (128 - width), form, f)
            }
            Self(&Scalar::F32(value), form) => number(value, form, f),
            Self(&Scalar::F64(value), form) => number(value, form, f),
            Self(Scalar::Bool(value), form) => any(value, form, f),
            Self(Scalar::Char(value), form) => any(value, form, f),
            Self(Scalar::Text(value), form) => any(value, form, f),
        }
    }
}

impl Scalar {
    pub fn format(&self, style: Style) -> String {
        let is_number = matches!(self, Self::Unsigned(_) | Self::Signed { .. } | Self::F32(_) | Self::F64(_));
        let (value, width) = (InForm(self, style.form), usize::from(style.width));
        let zeros = if style.zeros && is_number { width } else { 0 };
        macro_rules! with_flags {
            ($flags:literal) => {
                match style.precision.map(usize::from) {
                    Some(precision) => format!(concat!("{0:", $flags, "01$.2$}"), value, zeros, precision),
                    None => format!(concat!("{0:", $flags, "01$}"), value, zeros),
                }
            };
        }
        let text = match (style.plus, style.alternate) {
            (false, false) => with_flags!(""),
            (false, true) => with_flags!("#"),
            (true, false) => with_flags!("+"),
            (true, true) => with_flags!("+#"),
        };
        // `std` never pads what it has put in quotes.
        let is_quoted = matches!(self, Self::Char(_) | Self::Text(_)) && style.form != Form::Display;
        let spare = if is_quoted { 0 } else { width.saturating_sub(text.chars().count()) };
        let before = match style.align {
            Align::Right => spare,
            Align::Usual if is_number => spare,
            Align::Centre => spare / 2,
            Align::Left | Align::Usual => 0,
        };
        let fill = style.fill.to_string();
        [fill.repeat(before), text, fill.repeat(spare - before)].concat()
    }
}
