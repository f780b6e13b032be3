//! The attributes that a reader knows.

use llvm::{MemoryAccess, Place, Value};

use super::{Printer, Syntax};

const OF_FUNCTIONS: &[&str] =
    &["alwaysinline", "inlinehint", "noinline", "cold", "convergent", "noduplicate", "noreturn", "nounwind"];
const OF_VALUES: &[&str] = &["zeroext", "signext", "noalias", "nonnull", "readonly", "readnone", "writeonly"];

impl<'c> Printer<'c> {
    /// Those of a function or a call, each after a space.
    pub fn attributes(&self, owner: Value<'c>, place: Place) -> String {
        let is_typed = self.syntax == Syntax::Typed;
        let words = owner.attributes(place).into_iter().filter_map(|attribute| {
            let name = attribute.name();
            Some(match (place, &*name) {
                (Place::Function, "memory") if attribute.int() == Some(0) => {
                    if is_typed { "readnone" } else { "memory(none)" }.into()
                }
                (Place::Function, "memory") => match (owner.as_function()?.memory_access(), is_typed) {
                    (MemoryAccess::Read, true) => "readonly".into(),
                    (MemoryAccess::Read, false) => "memory(read)".into(),
                    _ => return None,
                },
                (Place::Function, _) => OF_FUNCTIONS.contains(&&*name).then(|| name.to_string())?,
                (_, "byval") if is_typed => name.to_string(),
                (_, "byval") => format!("{name}({})", self.types.plain(attribute.ty()?)),
                (_, "align") => format!("align {}", attribute.int()?.min(1 << 29)),
                (_, "dereferenceable" | "dereferenceable_or_null") => format!("{name}({})", attribute.int()?),
                (_, "captures") if attribute.int() == Some(0) => "nocapture".into(),
                (_, "noundef") if !is_typed => name.to_string(),
                _ => OF_VALUES.contains(&&*name).then(|| name.to_string())?,
            })
        });
        // libNVVM would copy a panic handler into every check.
        let has = |name| owner.has_attribute(place, name);
        let is_kept_apart = owner.as_function().is_some() && has("cold") && !has("alwaysinline") && !has("noinline");
        words.chain(is_kept_apart.then(|| "noinline".into())).flat_map(|word| [" ".into(), word]).collect()
    }
}
