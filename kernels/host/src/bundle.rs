//! The file that `cargo kernels` writes and the host loads. docs/rust-kernels.md specifies it.

use kernels_device::abi;

use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"KERNELS\0";
const FORMAT: u64 = 1;

/// A kernel's flags.
pub const MAY_PANIC: u64 = 1;
pub const PRINTS: u64 = 2;
pub const USES_WARPS: u64 = 4;
/// Its PTX recurses by real calls.
pub const RECURSES: u64 = 8;

/// The variable in such PTX that holds the bytes of stack which a thread may use for recursion.
pub const STACK_ROOM: &str = "kernels_stack_room";

#[derive(Debug, Default, PartialEq)]
pub struct Bundle<'a> {
    pub kernels: Vec<Entry>,
    pub spirv: Option<&'a [u8]>,
    /// Each with the number of its architecture, such as 75.
    pub ptx: Vec<(u64, &'a [u8])>,
    /// The bytes of stack that a kernel which [`RECURSES`] may use beyond that room and its own frame.
    pub stack_margin: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub name: String,
    pub flags: u64,
    /// Zeros if any size will do.
    pub block: [u64; 3],
    pub layouts: Vec<u64>,
}

fn words(numbers: impl IntoIterator<Item = u64>) -> Vec<u8> {
    numbers.into_iter().flat_map(u64::to_le_bytes).collect()
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: u64) -> Result<&'a [u8]> {
        self.0.split_off(..count as usize).ok_or_else(|| Error::Bundle("the kernel bundle is cut short".into()))
    }

    fn word(&mut self) -> Result<u64> {
        Ok(self.bytes(8)?.iter().rfold(0, |word, byte| word << 8 | u64::from(*byte)))
    }
}

impl<'a> Bundle<'a> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut sections = Vec::new();
        for Entry { name, flags, block: [x, y, z], layouts } in &self.kernels {
            let numbers = [*flags, *x, *y, *z, layouts.len() as u64].into_iter().chain(layouts.iter().copied());
            sections.push((b"KERN", words(numbers), name.as_bytes()));
        }
        sections.extend(self.spirv.map(|spirv| (b"SPIR", Vec::new(), spirv)));
        sections.extend(self.ptx.iter().map(|(architecture, text)| (b"PTX ", words([*architecture]), *text)));
        sections.extend(self.stack_margin.map(|bytes| (b"STAK", words([bytes]), &[][..])));
        let mut bytes = [MAGIC, &*words([FORMAT, abi::VERSION, sections.len() as u64])].concat();
        for (tag, head, tail) in sections {
            bytes.extend([tag, &*words([(head.len() + tail.len()) as u64]), &head, tail].concat());
        }
        bytes
    }

    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| Error::Bundle("this is not a kernel bundle".into()))?;
        let (mut reader, mut bundle) = (Reader(rest), Self::default());
        for (what, ours) in [("format", FORMAT), ("kernel ABI", abi::VERSION)] {
            let theirs = reader.word()?;
            if theirs != ours {
                return Err(Error::Bundle(format!(
                    "the bundle has {what} {theirs}, but this program reads {ours}: \
                     use a cargo-kernels and a kernels-host of one release"
                )));
            }
        }
        for _ in 0..reader.word()? {
            let (tag, length) = (reader.bytes(4)?, reader.word()?);
            let mut section = Reader(reader.bytes(length)?);
            match tag {
                b"KERN" => bundle.kernels.push(Entry {
                    flags: section.word()?,
                    block: [section.word()?, section.word()?, section.word()?],
                    layouts: (0..section.word()?).map(|_| section.word()).collect::<Result<_>>()?,
                    name: String::from_utf8_lossy(section.0).into_owned(),
                }),
                b"SPIR" => bundle.spirv = Some(section.0),
                b"PTX " => bundle.ptx.push((section.word()?, section.0)),
                b"STAK" => bundle.stack_margin = Some(section.word()?),
                _ => {}
            }
        }
        Ok(bundle)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Written from the specification. Bundles that users have stored look like this.
    const STORED: &[u8] = b"KERNELS\0\x01\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0\
        KERN\x33\0\0\0\0\0\0\0\x05\0\0\0\0\0\0\0\x40\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0\
        \x01\0\0\0\0\0\0\0\x07\0\0\0\0\0\0\0add\
        SPIR\x02\0\0\0\0\0\0\0ab\
        PTX \x09\0\0\0\0\0\0\0\x4b\0\0\0\0\0\0\0c";

    #[test]
    fn the_format_stays_as_specified() {
        let entry = Entry { name: "add".into(), flags: MAY_PANIC | USES_WARPS, block: [64, 1, 1], layouts: vec![7] };
        let bundle = Bundle { kernels: vec![entry], spirv: Some(b"ab"), ptx: vec![(75, b"c")], stack_margin: None };
        assert_eq!(bundle.to_bytes(), STORED);
        assert_eq!(Bundle::parse(STORED).unwrap(), bundle);
    }

    #[test]
    fn every_truncation_is_refused() {
        (0..STORED.len()).for_each(|length| assert!(Bundle::parse(&STORED[..length]).is_err(), "{length}"));
    }

    #[test]
    fn other_versions_are_refused_and_unknown_sections_skipped() {
        let changed = |at: usize| [&STORED[..at], b"\x02", &STORED[at + 1..]].concat();
        assert!(Bundle::parse(&changed(8)).unwrap_err().to_string().contains("format 2"));
        assert!(Bundle::parse(&changed(16)).unwrap_err().to_string().contains("kernel ABI 2"));
        assert_eq!(Bundle::parse(&changed(32)).unwrap().kernels, []);
    }
}
