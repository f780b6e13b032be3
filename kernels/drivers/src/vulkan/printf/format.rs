//! Expands a format of OpenCL C's `printf`. The C library converts each number.

use std::ffi::{CString, c_int, c_longlong};
use std::{ptr, slice};

use half::f16;

use super::Formats;

/// A conversion that makes no sense, or lacks its argument, is printed as it was written.
pub fn expand(mut format: &[u8], arguments: &[&[u8]], strings: &Formats) -> Vec<u8> {
    let (mut text, mut arguments) = (Vec::new(), arguments.iter());
    while let Some(&byte) = format.split_off_first() {
        if byte != b'%' || take(&mut format, b"%") {
            text.push(byte);
            continue;
        }
        let mut rest = format;
        let conversion = Conversion::parse(&mut rest, &mut arguments);
        match conversion.and_then(|conversion| conversion.apply(arguments.next()?, strings)) {
            Some(converted) => {
                text.extend(converted);
                format = rest;
            }
            None => text.push(byte),
        }
    }
    text
}

fn take(format: &mut &[u8], prefix: &[u8]) -> bool {
    format.strip_prefix(prefix).map(|rest| *format = rest).is_some()
}

fn take_while<'a>(format: &mut &'a [u8], wanted: impl Fn(&u8) -> bool) -> &'a str {
    let taken;
    (taken, *format) = format.split_at(format.iter().take_while(|byte| wanted(byte)).count());
    str::from_utf8(taken).unwrap_or_default()
}

struct Conversion<'a> {
    flags: &'a str,
    width: c_int,
    /// Negative if there is none.
    precision: c_int,
    lanes: Option<usize>,
    /// What the length modifier names.
    bytes: Option<usize>,
    letter: char,
}

impl<'a> Conversion<'a> {
    /// Reads what follows a `%`. Each `*` takes an argument.
    fn parse(format: &mut &'a [u8], arguments: &mut slice::Iter<&[u8]>) -> Option<Self> {
        let mut number = |format: &mut &[u8]| {
            if take(format, b"*") {
                return Some(c_int::from_le_bytes(*arguments.next()?.first_chunk()?));
            }
            Some(take_while(format, u8::is_ascii_digit).parse().unwrap_or(0))
        };
        let flags = take_while(format, |byte| b"-+ #0".contains(byte));
        let width = number(format)?;
        let precision = if take(format, b".") { number(format)? } else { -1 };
        let lanes = if take(format, b"v") { Some(take_while(format, u8::is_ascii_digit).parse().ok()?) } else { None };
        let bytes = match take_while(format, |byte| b"hljzt".contains(byte)) {
            "" => None,
            "hh" => Some(1),
            "h" => Some(2),
            "hl" => Some(4),
            _ => Some(8),
        };
        Some(Self { flags, width, precision, lanes, bytes, letter: char::from(*format.split_off_first()?) })
    }

    fn apply(&self, argument: &[u8], strings: &Formats) -> Option<Vec<u8>> {
        let Some(count) = self.lanes else {
            // A narrow integer was widened, and the modifier narrows it again. A float's size says what it is.
            let bytes = self.bytes.filter(|_| "diouxX".contains(self.letter)).unwrap_or(argument.len());
            return self.convert(&argument[..bytes.min(argument.len())], strings);
        };
        let bytes = self.bytes.unwrap_or(4);
        let lanes = argument.get(..count.checked_mul(bytes)?)?.chunks(bytes);
        Some(lanes.map(|lane| self.convert(lane, strings)).collect::<Option<Vec<_>>>()?.join(&b','))
    }

    fn convert(&self, value: &[u8], strings: &Formats) -> Option<Vec<u8>> {
        let Self { flags, width, precision, letter, .. } = *self;
        let unused = [1, 2, 4, 8].contains(&value.len()).then(|| 64 - 8 * value.len())?;
        let bits = value.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        macro_rules! print_as {
            ($conversion:literal, $value:expr) => {{
                let (format, value) = (CString::new(format!($conversion)).ok()?, $value);
                // SAFETY: the format takes two `int`s and a value of this type, and the first call measures the text.
                unsafe {
                    let length = libc::snprintf(ptr::null_mut(), 0, format.as_ptr(), width, precision, value);
                    let mut text = vec![0u8; usize::try_from(length).ok()? + 1];
                    libc::snprintf(text.as_mut_ptr().cast(), text.len(), format.as_ptr(), width, precision, value);
                    text.pop();
                    Some(text)
                }
            }};
        }
        match letter {
            'd' | 'i' => print_as!("%{flags}*.*lld", (bits << unused) as c_longlong >> unused),
            'o' | 'u' | 'x' | 'X' => print_as!("%{flags}*.*ll{letter}", bits),
            'p' => print_as!("%#{flags}*.*llx", bits),
            'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' => {
                let float = match value.len() {
                    2 => f16::from_bits(bits as u16).to_f64(),
                    4 => f32::from_bits(bits as u32).into(),
                    8 => f64::from_bits(bits),
                    _ => return None,
                };
                print_as!("%{flags}*.*{letter}", float)
            }
            'c' => Some(self.padded(&value[..1])),
            's' => {
                let text = strings.get(&(bits as u32)).map_or(&b"(null)"[..], |string| &string.text);
                Some(self.padded(usize::try_from(precision).ok().and_then(|most| text.get(..most)).unwrap_or(text)))
            }
            _ => None,
        }
    }

    fn padded(&self, text: &[u8]) -> Vec<u8> {
        let spaces = vec![b' '; (self.width.unsigned_abs() as usize).saturating_sub(text.len())];
        if self.width < 0 || self.flags.contains('-') { [text, &spaces].concat() } else { [&spaces, text].concat() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vulkan::reflection::Format;

    fn printed(format: &str, arguments: &[&[u8]]) -> String {
        let strings = [(2, Format { text: b"100%d".into(), argument_bytes: Vec::new() })].into();
        String::from_utf8(expand(format.as_bytes(), arguments, &strings)).unwrap()
    }

    #[test]
    fn integers_have_the_size_of_their_modifier() {
        let minus_two = &(-2i32).to_le_bytes()[..];
        assert_eq!(printed("%d %u %hhu %#hx %+05i%%", &[minus_two; 5]), "-2 4294967294 254 0xfffe -0002%");
        assert_eq!(printed("%ld %llx %p", &[&i64::MIN.to_le_bytes()[..]; 3]), format!("{} {0:x} {0:#x}", i64::MIN));
    }

    #[test]
    fn a_float_is_known_by_its_size() {
        let (float, double) = (&1.5f32.to_le_bytes()[..], &0.1f64.to_le_bytes()[..]);
        assert_eq!(
            printed("%f %lf %a %.17g", &[float, float, float, double]),
            "1.500000 1.500000 0x1.8p+0 0.10000000000000001"
        );
        assert_eq!(printed("%*.*f|", &[&(-5i32).to_le_bytes(), &[1, 0, 0, 0], float]), "1.5  |");
    }

    #[test]
    fn vectors_are_lanes_with_commas() {
        let floats = [1f32, 2.5].map(f32::to_le_bytes).concat();
        assert_eq!(
            printed("%v3hhd %.1v2hlf %v2hg", &[&[1, 255, 3, 0], &floats, &[0, 0x3c, 0, 0xc0]]),
            "1,-1,3 1.0,2.5 1,-2"
        );
    }

    #[test]
    fn strings_are_not_formats() {
        let (id, letter) = (&[2, 0, 0, 0][..], &b"x\0\0\0"[..]);
        assert_eq!(printed("%s|%-4.2s|%2c", &[id, id, letter]), "100%d|10  | x");
    }

    #[test]
    fn nonsense_is_printed_as_written() {
        assert_eq!(printed("%n %v4hld %d %", &[&[0; 8], &[0; 4]]), "%n %v4hld %d %");
    }
}
