//! The set of SPIR-V extensions that a translation may use.

use std::collections::BTreeSet;

use crate::{Error, ErrorKind, Result};

/// The extensions that the output may use. The default allows none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extensions {
    all: bool,
    /// The names whose state is the opposite of `all`.
    exceptions: BTreeSet<String>,
}

impl Extensions {
    /// Applies a list such as `+all,-SPV_KHR_untyped_pointers`, from left to right.
    pub fn apply(&mut self, list: &str) -> Result<()> {
        for item in list.split(',').filter(|item| !item.is_empty()) {
            match item.split_at_checked(1) {
                Some((sign @ ("+" | "-"), "all")) => *self = Self { all: sign == "+", exceptions: BTreeSet::new() },
                Some((sign @ ("+" | "-"), name)) if name.starts_with("SPV_") => {
                    if (sign == "+") == self.all {
                        self.exceptions.remove(name);
                    } else {
                        self.exceptions.insert(name.to_owned());
                    }
                }
                _ => {
                    return Err(Error::new(ErrorKind::InvalidOption, format!("'{item}' does not select an extension"))
                        .with_help("write +SPV_NAME, -SPV_NAME, +all or -all, separated by commas"));
                }
            }
        }
        Ok(())
    }

    /// Whether the extension of this name may be used.
    pub fn allows(&self, name: &str) -> bool {
        self.all != self.exceptions.contains(name)
    }

    /// The names that were singled out, whether to allow or to forbid them.
    #[doc(hidden)]
    pub fn named(&self) -> impl Iterator<Item = &str> {
        self.exceptions.iter().map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_items_win() {
        let mut set = Extensions::default();
        set.apply("-SPV_A,+all,-SPV_B,-SPV_C,+SPV_C").unwrap();
        assert_eq!(["SPV_A", "SPV_B", "SPV_C"].map(|name| set.allows(name)), [true, false, true]);
        assert!(set.apply("SPV_A").is_err());
    }
}
