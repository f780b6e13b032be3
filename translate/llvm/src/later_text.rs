//! The text of LLVM 23 in the words of earlier majors, where they have words with the same meaning.
//!
//! JITs such as Triton bring an LLVM of their own, and give out text only.

use half::{bf16, f16};

const DELIMITERS: [char; 10] = [' ', '\t', '\r', ',', '(', ')', '[', ']', '<', '>'];

/// Attributes that only permit or tune an optimisation. Each may have a list in parentheses.
const HINTS: [&str; 5] = ["denormal_fpenv", "dead_on_return", "flatten", "nooutline", "noipa"];

const FAST_MATH: [&str; 8] = ["nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", "fast"];

/// Lines keep their numbers.
pub fn respell_later_text(text: &str) -> String {
    let mut respelt = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let mut speller = Speller { float_type: "double", is_in_conversion: false };
        let (line, end) = line.split_at(line.trim_end().len());
        // A string has no quote inside, and a comment does not matter.
        for (index, part) in line.split('"').enumerate() {
            if index > 0 {
                respelt.push('"');
            }
            if index % 2 == 0 { speller.words(part, &mut respelt) } else { respelt.push_str(part) }
        }
        respelt.push_str(end);
    }
    respelt
}

/// What a line has said so far.
struct Speller<'a> {
    /// A literal has the floating-point type that was last named.
    float_type: &'a str,
    is_in_conversion: bool,
}

impl<'a> Speller<'a> {
    fn words(&mut self, mut rest: &'a str, respelt: &mut String) {
        while let Some(first) = rest.chars().next() {
            let (word, after) = rest.split_at(rest.find(DELIMITERS).unwrap_or(rest.len()).max(first.len_utf8()));
            rest = after;
            match word {
                _ if HINTS.contains(&word) => {
                    // A group of attributes may not be empty.
                    respelt.push_str("\"later-hint\"");
                    if let Some(list) = after.strip_prefix('(') {
                        rest = list.split_once(')').map_or("", |(_, after)| after);
                    }
                }
                _ if self.is_in_conversion && FAST_MATH.contains(&word) => {}
                "target_mem:" => {
                    let access = after.split([',', ')']).next().unwrap_or_default();
                    respelt.push_str(&format!("target_mem0:{access}, target_mem1:"));
                }
                _ => respelt.push_str(self.literal(word).as_deref().unwrap_or(word)),
            }
            match word {
                "half" | "bfloat" | "float" | "double" => self.float_type = word,
                "sitofp" | "uitofp" => self.is_in_conversion = true,
                _ => {}
            }
        }
    }

    /// Earlier majors take a `float` only as the bits of the same `double`.
    fn literal(&self, word: &str) -> Option<String> {
        if let Some(digits) = word.strip_prefix("f0x") {
            let bits = u64::from_str_radix(digits, 16).ok()?;
            return Some(match (digits.len(), self.float_type) {
                (4, "bfloat") => format!("0xR{digits}"),
                (4, _) => format!("0xH{digits}"),
                (8, _) => format!("0x{:016X}", widened(bits as u32)),
                _ => format!("0x{digits}"),
            });
        }
        let is_decimal =
            word.trim_start_matches(['+', '-']).starts_with(|first: char| first.is_ascii_digit()) && word.contains('.');
        let text = match word {
            "+qnan" => "NaN",
            "-qnan" => "-NaN",
            _ if is_decimal || matches!(word, "+inf" | "-inf") => word,
            _ => return None,
        };
        Some(match self.float_type {
            "half" => format!("0xH{:04X}", f16::from_f64(text.parse().ok()?).to_bits()),
            "bfloat" => format!("0xR{:04X}", bf16::from_f64(text.parse().ok()?).to_bits()),
            "float" => format!("0x{:016X}", widened(text.parse::<f32>().ok()?.to_bits())),
            _ => format!("0x{:016X}", text.parse::<f64>().ok()?.to_bits()),
        })
    }
}

/// A conversion would make a signalling NaN quiet.
fn widened(bits: u32) -> u64 {
    let (number, sign_and_payload) = (f32::from_bits(bits), u64::from(bits >> 31) << 63 | u64::from(bits << 9) << 20);
    if number.is_nan() { f64::INFINITY.to_bits() | sign_and_payload } else { f64::from(number).to_bits() }
}
