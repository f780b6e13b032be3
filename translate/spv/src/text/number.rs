//! Literals whose width and meaning depend on a type.

use spirv::FPEncoding;

/// The format of a scalar type's literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Integer { width: u16, signed: bool },
    Float(Float),
}

/// The widths of a binary floating-point format's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Float {
    exponent: u8,
    fraction: u8,
}

const HALF: Float = Float { exponent: 5, fraction: 10 };
const BFLOAT: Float = Float { exponent: 8, fraction: 7 };
const SINGLE: Float = Float { exponent: 8, fraction: 23 };
const DOUBLE: Float = Float { exponent: 11, fraction: 52 };

impl Number {
    pub const WORD: Self = Self::Integer { width: 32, signed: false };
    pub const SINGLE: Self = Self::Float(SINGLE);

    pub fn integer(width: u32, signed: bool) -> Option<Self> {
        Some(Self::Integer { width: u16::try_from(width).ok().filter(|&width| width > 0)?, signed })
    }

    pub fn float(width: u32, encoding: Option<FPEncoding>) -> Option<Self> {
        Some(Self::Float(match (width, encoding) {
            (16, None) => HALF,
            (32, None) => SINGLE,
            (64, None) => DOUBLE,
            (16, Some(FPEncoding::BFloat16KHR)) => BFLOAT,
            (8, Some(FPEncoding::Float8E4M3EXT)) => Float { exponent: 4, fraction: 3 },
            (8, Some(FPEncoding::Float8E5M2EXT)) => Float { exponent: 5, fraction: 2 },
            _ => return None,
        }))
    }

    pub fn words(self) -> usize {
        match self {
            Self::Integer { width, .. } => usize::from(width).div_ceil(32),
            Self::Float(float) => 1 + usize::from(float == DOUBLE),
        }
    }

    /// The literal's words, lowest first.
    pub fn parse(self, text: &str) -> Option<Vec<u32>> {
        match self {
            Self::Integer { width, signed } => parse_integer(text, width.into(), signed),
            Self::Float(float) => {
                float.parse(text).map(|bits| [bits as u32, (bits >> 32) as u32][..self.words()].into())
            }
        }
    }

    pub fn print(self, words: &[u32]) -> String {
        let bits = words.iter().rev().fold(0, |bits: u64, &word| bits << 32 | u64::from(word));
        match self {
            Self::Float(float) => float.print(bits),
            Self::Integer { width: 65.., .. } => {
                words.iter().rev().fold("0x".to_owned(), |text, word| text + &format!("{word:08x}"))
            }
            Self::Integer { width: ..=32, signed: true } => (bits as i32).to_string(),
            Self::Integer { signed: true, .. } => (bits as i64).to_string(),
            Self::Integer { .. } => bits.to_string(),
        }
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    text.strip_prefix('-').map_or((false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest))
}

fn strip_hex(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or(text.strip_prefix("0X"))
}

/// Lowest first, without leading zeros.
fn hexadecimal_words(digits: &str) -> Option<Vec<u32>> {
    let word =
        |digits: &[u8]| digits.iter().try_fold(0, |word, &digit| Some(word << 4 | char::from(digit).to_digit(16)?));
    digits.trim_start_matches('0').as_bytes().rchunks(8).map(word).collect()
}

/// The same. It takes quadratic time, and so stops once the number is wider than `width`.
fn decimal_words(digits: &str, width: usize) -> Option<Vec<u32>> {
    let mut words = Vec::<u32>::new();
    for digits in digits.as_bytes().chunks(9) {
        let low = digits.iter().try_fold(0, |low, &digit| Some(low * 10 + char::from(digit).to_digit(10)?))?;
        let carry = words.iter_mut().fold(u64::from(low), |carry, word| {
            let sum = u64::from(*word) * 10_u64.pow(digits.len() as u32) + carry;
            *word = sum as u32;
            sum >> 32
        });
        words.extend((carry != 0).then_some(carry as u32));
        (words.len() <= width.div_ceil(32)).then_some(())?;
    }
    Some(words)
}

/// Hexadecimal gives a bit pattern, which a signed type extends; decimal must be in the type's range.
fn parse_integer(text: &str, width: usize, signed: bool) -> Option<Vec<u32>> {
    let (negative, text) = split_sign(text);
    let (radix, digits) = strip_hex(text).map_or((10, text), |digits| (16, digits));
    let mut words = if radix == 16 { hexadecimal_words(digits) } else { decimal_words(digits, width) }?;
    (words.len() <= width.div_ceil(32)).then_some(())?;
    words.resize(width.div_ceil(32), 0);
    let spare = (words.len() * 32 - width) as u32;
    (!digits.is_empty() && words.last()?.leading_zeros() >= spare && (signed || !negative)).then_some(())?;
    let negative = negative && words.iter().any(|&word| word != 0);
    if negative {
        let mut carry = true;
        words.iter_mut().for_each(|word| (*word, carry) = (!*word).overflowing_add(carry.into()));
    }
    if signed {
        let top = words.last_mut()?;
        *top = ((*top << spare) as i32 >> spare) as u32;
        (((*top as i32) < 0) == negative || (radix == 16 && !negative)).then_some(())?;
    }
    Some(words)
}

impl Float {
    fn bias(self) -> i64 {
        (1 << (self.exponent - 1)) - 1
    }

    fn parse(self, text: &str) -> Option<u64> {
        let (negative, magnitude) = split_sign(text);
        if let Some(hex) = strip_hex(magnitude) {
            return Some(u64::from(negative) << (self.exponent + self.fraction) | self.parse_hex(hex)?);
        }
        let value = text.parse::<f64>().ok().filter(|value| value.is_finite())?;
        match self {
            DOUBLE => Some(value.to_bits()),
            SINGLE => text.parse::<f32>().ok().filter(|value| value.is_finite()).map(|value| value.to_bits().into()),
            HALF => {
                Some(half::f16::from_f64(value)).filter(|value| value.is_finite()).map(|value| value.to_bits().into())
            }
            _ => self.parse(&DOUBLE.print_hex(value.to_bits())),
        }
    }

    /// Rounds towards zero, as `spirv-as` does. The exponent one above the largest spells infinities and NaNs.
    fn parse_hex(self, text: &str) -> Option<u64> {
        let (digits, exponent) = text.split_once(['p', 'P'])?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
        let mut significand = 0_u64;
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = digit.to_digit(16)?;
            if significand >> 60 == 0 {
                significand = significand << 4 | u64::from(digit);
            } else {
                exponent += 4;
            }
        }
        let Some(top) = significand.checked_ilog2() else { return Some(0) };
        let biased = exponent + i64::from(top) + self.bias();
        (biased < 1 << self.exponent).then_some(())?;
        let dropped = i64::from(63 - self.fraction) + (1 - biased).max(0);
        let significand = (significand << (63 - top)).checked_shr(dropped.min(64) as u32).unwrap_or(0);
        // A normal significand's leading one adds the last unit to the exponent.
        Some((((biased - 1).max(0) as u64) << self.fraction) + significand)
    }

    fn print(self, bits: u64) -> String {
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        let decimal = match self {
            SINGLE if single.is_normal() || single == 0.0 => format!("{single:?}"),
            DOUBLE if double.is_normal() || double == 0.0 => format!("{double:?}"),
            _ => return self.print_hex(bits),
        };
        decimal.trim_end_matches(".0").to_owned()
    }

    fn print_hex(self, bits: u64) -> String {
        let sign = if bits >> (self.exponent + self.fraction) & 1 == 1 { "-" } else { "" };
        let biased = (bits >> self.fraction & ((1 << self.exponent) - 1)) as i64;
        let fraction = bits << (64 - self.fraction);
        let (fraction, exponent) = match (biased, fraction.leading_zeros()) {
            (0, 64) => return format!("{sign}0x0p+0"),
            (0, zeros) => (fraction << (zeros + 1), -self.bias() - i64::from(zeros)),
            _ => (fraction, biased - self.bias()),
        };
        let digits = format!(".{fraction:016x}");
        format!("{sign}0x1{}p{exponent:+}", digits.trim_end_matches(['0', '.']))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_and_a_spread_of_wider_floats_come_back() {
        for step in 0..=u64::from(u16::MAX) {
            let spread = step.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            for (float, bits) in [(HALF, step), (SINGLE, spread >> 32), (DOUBLE, spread), (DOUBLE, step)] {
                assert_eq!(float.parse(&float.print(bits)), Some(bits), "{}", float.print(bits));
            }
        }
    }

    #[test]
    fn hex_floats_mean_what_spirv_dis_means() {
        let cases =
            [("0x1p+128", 0x7f80_0000), ("-0x1.8p+128", 0xffc0_0000), ("0x1p-149", 1), ("0x1.8p+1", 0x4040_0000)];
        for (text, bits) in cases {
            assert_eq!(SINGLE.parse(text), Some(bits));
        }
    }

    #[test]
    fn integers_keep_to_their_range() {
        assert_eq!(parse_integer("-128", 8, true), Some(vec![0xffff_ff80]));
        assert_eq!(parse_integer("0x80", 8, true), Some(vec![0xffff_ff80]));
        assert_eq!(parse_integer("18446744073709551616", 96, false), Some(vec![0, 0, 1]));
        for (text, signed) in [("128", true), ("-129", true), ("256", false), ("-1", false), ("", false)] {
            assert_eq!(parse_integer(text, 8, signed), None, "{text}");
        }
    }
}
