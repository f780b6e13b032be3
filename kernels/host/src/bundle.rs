//! The file that `cargo kernels` writes and the host loads. docs/bundles.md specifies it.

use std::ops::RangeInclusive;

use kernels_device::abi;

use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"KERNELS\0";
const FORMAT: u64 = 1;
/// The kernel ABI of the first release, whose kernels keep their reports in variables.
pub const FIRST_ABI: u64 = 1;
pub const ABIS: RangeInclusive<u64> = FIRST_ABI..=abi::VERSION;

/// A kernel's flags. After the first ABI, this one stands for any report, and [`PRINTS`] is not used.
pub const MAY_PANIC: u64 = 1;
pub const PRINTS: u64 = 2;
pub const USES_WARPS: u64 = 4;
/// Its PTX recurses by real calls.
pub const RECURSES: u64 = 8;

/// The variable in such PTX that holds the bytes of stack which a thread may use for recursion.
pub const STACK_ROOM: &str = "kernels_stack_room";

/// A narrow entry point takes only launches in which each size, each buffer's bytes and the number of threads are below this.
pub const NARROW_LIMIT: usize = 1 << 31;
/// One for several axes also takes at most this many blocks along x, as any kernel does along y and z.
pub const NARROW_BLOCKS: usize = 65_535;

#[derive(Debug, Default, PartialEq)]
pub struct Bundle<'a> {
    pub abi: u64,
    pub kernels: Vec<Entry>,
    /// For OpenCL. A device takes the first that it can.
    pub spirv: Vec<&'a [u8]>,
    /// The same, for Vulkan.
    pub vulkan: Vec<&'a [u8]>,
    /// Each with the number of its architecture, such as 75.
    pub ptx: Vec<(u64, &'a [u8])>,
    /// The bytes of stack that a kernel which [`RECURSES`] may use beyond that room and its own frame.
    pub stack_margin: Option<u64>,
    /// Reports name them by their positions, counted from 1.
    pub texts: Vec<Text>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// That of its entry point.
    pub name: String,
    pub flags: u64,
    /// Zeros if any size will do.
    pub block: [u64; 3],
    pub layouts: Vec<u64>,
    /// The rest is absent in the first ABI. These three are as in its `Signature`.
    pub path: String,
    pub source: u64,
    pub release: u64,
    /// If it is not 0, PTX and Vulkan have a narrow entry point too, for launches that extend along this many axes.
    pub narrow_axes: u64,
}

impl Entry {
    pub fn narrow_name(&self) -> String {
        format!("{}__narrow", self.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Text {
    Plain(String),
    Place {
        file: String,
        line: u32,
        column: u32,
    },
    /// A panic's events, without the words of their values.
    Message(Vec<u32>),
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

impl Reader<'_> {
    fn rest(&self) -> String {
        String::from_utf8_lossy(self.0).into_owned()
    }

    fn text(&mut self) -> Result<Text> {
        Ok(match self.word()? {
            0 => Text::Plain(self.rest()),
            1 => Text::Place { line: self.word()? as u32, column: self.word()? as u32, file: self.rest() },
            _ => Text::Message(self.0.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()),
        })
    }

    fn version(&mut self, what: &str, known: RangeInclusive<u64>) -> Result<u64> {
        let theirs = self.word()?;
        if known.contains(&theirs) {
            return Ok(theirs);
        }
        Err(Error::Bundle(format!(
            "the bundle has {what} {theirs}, but this program reads up to {}: run `cargo kernels update` in its project",
            known.end()
        )))
    }
}

struct Section {
    tag: &'static [u8; 4],
    payload: Vec<u8>,
}

fn section(tag: &'static [u8; 4], numbers: impl IntoIterator<Item = u64>, rest: impl AsRef<[u8]>) -> Section {
    Section { tag, payload: [&words(numbers), rest.as_ref()].concat() }
}

impl<'a> Bundle<'a> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut sections, is_first_abi) = (Vec::new(), self.abi == FIRST_ABI);
        for Entry { name, flags, block: [x, y, z], layouts, path, source, release, narrow_axes } in &self.kernels {
            let numbers = [*flags, *x, *y, *z, layouts.len() as u64].into_iter().chain(layouts.iter().copied());
            sections.push(section(b"KERN", numbers, name));
            sections.extend((!is_first_abi).then(|| section(b"PATH", [*source, *release, *narrow_axes], path)));
        }
        sections.extend(self.spirv.iter().map(|spirv| section(b"SPIR", [], spirv)));
        sections.extend(self.vulkan.iter().map(|spirv| section(b"VULK", [], spirv)));
        sections.extend(self.ptx.iter().map(|(architecture, text)| section(b"PTX ", [*architecture], text)));
        sections.extend(self.stack_margin.map(|bytes| section(b"STAK", [bytes], [])));
        sections.extend(self.texts.iter().map(|text| match text {
            Text::Plain(text) => section(b"TEXT", [0], text),
            Text::Place { file, line, column } => section(b"TEXT", [1, (*line).into(), (*column).into()], file),
            Text::Message(events) => section(b"TEXT", [2], bytemuck::cast_slice(events)),
        }));
        let mut bytes = [MAGIC, &*words([FORMAT, self.abi, sections.len() as u64])].concat();
        for Section { tag, payload } in sections {
            bytes.extend([tag, &*words([payload.len() as u64]), &payload].concat());
        }
        if !is_first_abi {
            bytes.extend(words([crc32fast::hash(&bytes).into()]));
        }
        bytes
    }

    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| Error::Bundle("this is not a kernel bundle".into()))?;
        let (mut reader, mut bundle) = (Reader(rest), Self::default());
        reader.version("format", FORMAT..=FORMAT)?;
        bundle.abi = reader.version("kernel ABI", ABIS)?;
        for _ in 0..reader.word()? {
            let (tag, length) = (reader.bytes(4)?, reader.word()?);
            bundle.add(tag, Reader(reader.bytes(length)?))?;
        }
        let checked = &bytes[..bytes.len() - reader.0.len()];
        if bundle.abi != FIRST_ABI && reader.word()? != u64::from(crc32fast::hash(checked)) {
            return Err(Error::Bundle("the kernel bundle is damaged: its checksum is wrong".into()));
        }
        Ok(bundle)
    }

    fn add(&mut self, tag: &[u8], mut section: Reader<'a>) -> Result<()> {
        match (tag, self.kernels.last_mut()) {
            (b"KERN", _) => self.kernels.push(Entry {
                flags: section.word()?,
                block: [section.word()?, section.word()?, section.word()?],
                layouts: (0..section.word()?).map(|_| section.word()).collect::<Result<_>>()?,
                name: section.rest(),
                ..Entry::default()
            }),
            (b"PATH", Some(entry)) => {
                (entry.source, entry.release, entry.narrow_axes) = (section.word()?, section.word()?, section.word()?);
                entry.path = section.rest();
            }
            (b"SPIR", _) => self.spirv.push(section.0),
            (b"VULK", _) => self.vulkan.push(section.0),
            (b"PTX ", _) => self.ptx.push((section.word()?, section.0)),
            (b"STAK", _) => self.stack_margin = Some(section.word()?),
            (b"TEXT", _) => self.texts.push(section.text()?),
            _ => {}
        }
        Ok(())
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
        let (flags, block) = (MAY_PANIC | USES_WARPS, [64, 1, 1]);
        let kernels = vec![Entry { name: "add".into(), flags, block, layouts: vec![7], ..Entry::default() }];
        let bundle = Bundle { abi: 1, kernels, spirv: vec![b"ab"], ptx: vec![(75, b"c")], ..Bundle::default() };
        assert_eq!(bundle.to_bytes(), STORED);
        assert_eq!(Bundle::parse(STORED).unwrap(), bundle);
    }

    #[test]
    fn the_second_abi_keeps_paths_and_texts_and_finds_any_damaged_byte() {
        let entry = Entry {
            name: "k".into(),
            path: "a::k<u8>".into(),
            source: 1,
            release: 2,
            narrow_axes: 3,
            ..Entry::default()
        };
        let place = Text::Place { file: "lib.rs".into(), line: 4, column: 5 };
        let texts = vec![Text::Plain("é".into()), place, Text::Message(vec![6, 7])];
        let bundle = Bundle { abi: 2, kernels: vec![entry], vulkan: vec![b"v", b"w"], texts, ..Bundle::default() };
        let bytes = bundle.to_bytes();
        assert_eq!(Bundle::parse(&bytes).unwrap(), bundle);
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] ^= 4;
            assert!(Bundle::parse(&damaged).is_err(), "{at}");
        }
    }

    #[test]
    fn every_truncation_is_refused() {
        (0..STORED.len()).for_each(|length| assert!(Bundle::parse(&STORED[..length]).is_err(), "{length}"));
    }

    #[test]
    fn other_versions_are_refused_and_unknown_sections_skipped() {
        let changed = |at: usize| [&STORED[..at], b"\x63", &STORED[at + 1..]].concat();
        assert!(Bundle::parse(&changed(8)).unwrap_err().to_string().contains("format 99"));
        assert!(Bundle::parse(&changed(16)).unwrap_err().to_string().contains("kernel ABI 99"));
        assert_eq!(Bundle::parse(&changed(32)).unwrap().kernels, []);
    }
}
