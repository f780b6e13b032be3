//! Reads the bytes in which rustc encodes a format string. `core::fmt::Arguments` describes them.
//!
//! They are no stable interface. If they change, a panic loses its message and nothing else.

use kernels_device::report::events::{Align, Form, Style};
use llvm::Module;

use crate::constants::Address;

pub enum Piece {
    Literal(String),
    /// The style's form is `Display`, or one of the two for hexadecimal `Debug`. The argument's formatter says the rest.
    Placeholder {
        argument: usize,
        style: Style,
    },
}

const LONG_LITERAL: u64 = 0x80;
const PLACEHOLDER: u64 = 0xc0;

struct Reader<'m, 'c> {
    module: &'m Module<'c>,
    next: Address<'c>,
}

impl Reader<'_, '_> {
    fn number(&mut self, bytes: usize) -> Option<u64> {
        let number = self.next.number(self.module, bytes);
        self.next = self.next.plus(bytes);
        number
    }

    fn literal(&mut self, len: u64) -> Option<Piece> {
        let text = self.next.string(self.module, len as usize)?;
        self.next = self.next.plus(text.len());
        Some(Piece::Literal(text))
    }

    /// The low bits of the first byte say which fields follow. A width or a precision that is an argument is left out.
    fn placeholder(&mut self, first: u64, next_argument: usize) -> Option<Piece> {
        let mut field = |bit: u32, bytes| if first >> bit & 1 == 1 { self.number(bytes).map(Some) } else { Some(None) };
        let (flags, width, precision, argument) = (field(0, 4)?, field(1, 2)?, field(2, 2)?, field(3, 2)?);
        let mut style = Style::USUAL;
        if let Some(flags) = flags {
            let has = |bit: u32| flags >> bit & 1 == 1;
            style = Style {
                form: if has(25) {
                    Form::DebugLowerHex
                } else if has(26) {
                    Form::DebugUpperHex
                } else {
                    Form::Display
                },
                fill: char::from_u32(flags as u32 & 0x1f_ffff)?,
                align: [Align::Left, Align::Right, Align::Centre, Align::Usual][flags as usize >> 29 & 3],
                plus: has(21),
                alternate: has(23),
                zeros: has(24),
                width: width.filter(|_| first >> 4 & 1 == 0).unwrap_or(0) as u16,
                precision: (has(28) && first >> 5 & 1 == 0).then_some(precision.unwrap_or(0) as u16),
            };
        }
        Some(Piece::Placeholder { argument: argument.map_or(next_argument, |index| index as usize), style })
    }
}

pub fn read<'c>(module: &Module<'c>, template: Address<'c>) -> Option<Vec<Piece>> {
    let (mut reader, mut pieces, mut next_argument) = (Reader { module, next: template }, Vec::new(), 0);
    loop {
        let piece = match reader.number(1)? {
            0 => return Some(pieces),
            len @ ..LONG_LITERAL => reader.literal(len)?,
            LONG_LITERAL => reader.number(2).and_then(|len| reader.literal(len))?,
            first @ PLACEHOLDER.. => reader.placeholder(first, next_argument)?,
            _ => return None,
        };
        if let Piece::Placeholder { argument, .. } = piece {
            next_argument = argument + 1;
        }
        pieces.push(piece);
    }
}
