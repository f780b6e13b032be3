//! No target has aliases: uses go to what is named, and an exported alias becomes a symbol of its own.

use common::{Error, Result};
use llvm::Module;

use crate::{Route, edit::forwarder};

pub fn resolve_aliases(module: &Module<'_>, route: &Route) -> Result<()> {
    let aliases: Vec<_> = module.aliases().collect();
    aliases.iter().for_each(|alias| alias.replace_uses_with(alias.operand(0)));
    for alias in aliases {
        let target = alias.operand(0);
        let is_symbol = target.as_function().is_some() || target.as_global().is_some();
        let export = match target.as_function() {
            _ if alias.linkage().is_local() => None,
            _ if is_symbol && target.linkage().is_local() => Some(target),
            Some(function) => Some(*forwarder(module, function)),
            _ => {
                return Err(Error::unsupported(format!(
                    "{} cannot export a second name for a variable, or a part of one",
                    route.target.name
                ))
                .with_help("give the alias internal linkage, or use the variable's own name")
                .at(alias));
            }
        };
        if let Some(export) = export {
            export.take_name(alias);
            export.set_linkage(alias.linkage());
        }
        alias.erase();
    }
    Ok(())
}
