//! SPIR-V versions.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind};

/// A version of SPIR-V.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::Version;
///
/// let version: Version = "1.4".parse()?;
/// assert!(Version::V1_2 < version && version <= Version::LATEST);
/// assert_eq!(version.to_string(), "1.4");
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Version {
    /// SPIR-V 1.0.
    V1_0,
    /// SPIR-V 1.1.
    V1_1,
    /// SPIR-V 1.2.
    V1_2,
    /// SPIR-V 1.3.
    V1_3,
    /// SPIR-V 1.4.
    V1_4,
    /// SPIR-V 1.5.
    V1_5,
    /// SPIR-V 1.6.
    V1_6,
}

impl Version {
    const ALL: [Self; 7] = [Self::V1_0, Self::V1_1, Self::V1_2, Self::V1_3, Self::V1_4, Self::V1_5, Self::V1_6];

    /// The latest version that the translator knows.
    pub const LATEST: Self = Self::V1_6;

    /// The version as the second word of a module's header holds it.
    #[doc(hidden)]
    pub fn word(self) -> u32 {
        0x1_0000 | (self as u32) << 8
    }

    /// The version that a header word names.
    #[doc(hidden)]
    pub fn from_word(word: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|version| version.word() == word)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", *self as u32)
    }
}

impl FromStr for Version {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|version| version.to_string() == text).ok_or_else(|| {
            Error::new(
                ErrorKind::InvalidOption,
                format!("'{text}' is not a SPIR-V version from 1.0 to {}", Self::LATEST),
            )
        })
    }
}
