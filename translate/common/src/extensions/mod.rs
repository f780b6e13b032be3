//! The set of SPIR-V extensions that a translation may use.

mod table;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Result};

/// The extensions that the output may use. The default allows none.
///
/// # Examples
///
/// ```
/// use llvm_spirv_rs::Options;
///
/// let mut options = Options::default();
/// options.extensions.apply("+all,-SPV_KHR_untyped_pointers")?;
/// assert!(options.extensions.allows("SPV_KHR_linkonce_odr"));
/// assert!(!options.extensions.allows("SPV_KHR_untyped_pointers"));
/// # Ok::<(), llvm_spirv_rs::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extensions {
    all: bool,
    /// The names whose state is the opposite of `all`.
    exceptions: BTreeSet<String>,
}

impl Extensions {
    /// Applies a list such as `+all,-SPV_KHR_untyped_pointers`, from left to right.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidOption`] for an item with no sign, or with a name that `llvm-spirv-rs --list-extensions`
    /// does not show. The items before it stay applied.
    pub fn apply(&mut self, list: &str) -> Result<()> {
        for item in list.split(',').filter(|item| !item.is_empty()) {
            match item.split_at_checked(1) {
                Some((sign @ ("+" | "-"), "all")) => *self = Self { all: sign == "+", exceptions: BTreeSet::new() },
                Some((sign @ ("+" | "-"), name)) => {
                    if table::is_translated(name).is_none() {
                        return Err(Error::new(ErrorKind::InvalidOption, format!("the extension {name} is unknown"))
                            .with_help("--list-extensions shows the names"));
                    }
                    // What is forbidden must not come back under its other name.
                    let other = table::other_name(name).filter(|_| sign == "-");
                    for name in other.into_iter().chain([name.to_owned()]) {
                        if (sign == "+") == self.all {
                            self.exceptions.remove(&name);
                        } else {
                            self.exceptions.insert(name);
                        }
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
        self.all != self.exceptions.contains(name) && Self::translates(name)
    }

    /// Whether allowing the extension of this name lets the output use it.
    pub(crate) fn translates(name: &str) -> bool {
        table::is_translated(name) == Some(true)
    }

    /// Every name that [`Self::apply`] takes, with what it carries, as a Markdown table.
    #[doc(hidden)]
    pub fn table() -> String {
        table::markdown()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_items_win() {
        let mut set = Extensions::default();
        set.apply("-SPV_KHR_fma,+all,-SPV_EXT_float8,-SPV_INTEL_int4,+SPV_INTEL_int4").unwrap();
        assert_eq!(
            ["SPV_KHR_fma", "SPV_EXT_float8", "SPV_INTEL_int4"].map(|name| set.allows(name)),
            [true, false, true]
        );
        assert!(set.apply("SPV_KHR_fma").is_err());
    }

    #[test]
    fn both_names_are_forbidden_together() {
        let mut set = Extensions::default();
        set.apply("+all,-SPV_INTEL_loop_fuse").unwrap();
        assert!(!set.allows("SPV_ALTERA_loop_fuse") && set.allows("SPV_ALTERA_io_pipes"));
    }

    #[test]
    fn only_known_names_are_taken() {
        let mut set = Extensions::default();
        set.apply("+SPV_INTEL_joint_matrix,+SPV_ALTERA_loop_fuse").unwrap();
        assert!(!set.allows("SPV_INTEL_joint_matrix") && set.allows("SPV_ALTERA_loop_fuse"));
        assert!(set.apply("+SPV_KHR_fmaa").is_err() && set.apply("-SPV_ALTERA_subgroups").is_err());
    }
}
