//! Versions of the PTX ISA, and the drivers that read them.

use std::fmt;

/// The number in a `.version` directive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
}

/// The releases of CUDA, as `cuDriverGetVersion` numbers them, whose PTX does not follow the usual rule.
const IRREGULAR: &[(u32, Version)] = &[
    (10_000, Version::new(6, 3)),
    (10_010, Version::new(6, 4)),
    (10_020, Version::new(6, 5)),
    (12_060, Version::new(8, 5)),
    (12_070, Version::new(8, 6)),
    (12_080, Version::new(8, 7)),
    (12_090, Version::new(8, 8)),
];

impl Version {
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }

    /// Reads a number such as `8.3`.
    pub fn parse(text: &str) -> Option<Self> {
        let (major, minor) = text.split_once('.')?;
        Some(Self::new(major.parse().ok()?, minor.parse().ok()?))
    }

    /// The newest version that a release of CUDA reads. As a rule, CUDA 11.4 reads PTX 7.4.
    pub fn of_cuda(release: u32) -> Self {
        let usual = Self::new((release / 1000).saturating_sub(4), release % 1000 / 10);
        IRREGULAR.iter().find(|row| row.0 == release).map_or(usual, |row| row.1)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}
