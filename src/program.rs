//! Makes one module of the inputs, with only what is wanted of them.

use common::{Error, Keep, Options, Result};
use llvm::Module;
use passes::{Source, interface::keep_only};

/// `read` gives an input's verified module. It may leave out what [`Keep`] does not ask for.
pub fn assemble<'c>(
    input: &[u8],
    options: &Options,
    read: impl Fn(&[u8], &Keep) -> Result<Module<'c>>,
) -> Result<Module<'c>> {
    let linking = &options.linking;
    // One module may need what another does not keep for itself.
    let module = read(input, if linking.modules().is_empty() { &linking.keep } else { &Keep::All })?;
    for linked in linking.modules() {
        let linked_in = read(&linked.bytes, &Keep::All).and_then(|other| link(&module, other));
        linked_in.map_err(|error| error.in_input(&linked.name))?;
    }
    if options.verify && !linking.modules().is_empty() {
        module.verify().map_err(|problem| Error::invalid(format!("the linked modules are not valid: {problem}")))?;
    }
    keep_only(&module, &linking.keep)?;
    Ok(module)
}

fn link<'c>(module: &Module<'c>, other: Module<'c>) -> Result<()> {
    let says_nothing = |module: &Module<'c>| module.triple().is_empty();
    if Source::of(module)? != Source::of(&other)? && !says_nothing(module) && !says_nothing(&other) {
        let cause = format!("it is for '{}', and the first input for '{}'", other.triple(), module.triple());
        return Err(Error::invalid(cause).with_help("compile all inputs for one target"));
    }
    for function in
        other.functions().filter(|function| !function.linkage().is_local() && function.intrinsic_name().is_none())
    {
        let twin = module.function(function.name_bytes()).filter(|twin| !twin.linkage().is_local());
        if let Some(twin) =
            twin.filter(|twin| twin.signature() != function.signature() && !twin.signature().is_variadic())
        {
            let cause = format!(
                "{} is `{}` here, and `{}` in an earlier input",
                function.name(),
                function.signature(),
                twin.signature()
            );
            return Err(Error::invalid(cause).with_help("declare it alike in both"));
        }
    }
    module
        .link(other)
        .map_err(|problem| Error::invalid(format!("cannot link it: {problem}")).with_help("define each symbol once"))
}
