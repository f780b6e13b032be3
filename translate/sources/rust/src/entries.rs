//! Makes an entry point for each `#[kernel]`. Each word of the arguments is a parameter of its own, so that no driver
//! lays out a struct. The entry point puts them in an array, from which the Rust code reads its values.

use common::{Error, ErrorKind, Result};
use kernels_device::abi;
use kernels_host::bundle::Entry;
use llvm::{AddressSpace, Builder, CallingConvention, Function, Global, Module, Place};

/// OpenCL promises room for 1,024 bytes, and dynamic shared memory takes a word.
const MOST_WORDS: usize = 127;

pub fn define(module: &Module<'_>) -> Result<Vec<Entry>> {
    let name = |variable: Global<'_>| Some(variable.name().strip_prefix("__kernels_signature_")?.to_owned());
    let mut signatures: Vec<_> = module.globals().filter_map(|variable| Some((name(variable)?, variable))).collect();
    signatures.sort_by(|left, right| left.0.cmp(&right.0));
    signatures.into_iter().map(|(name, signature)| define_one(module, name, signature)).collect()
}

/// `signature` holds an `abi::Signature`.
fn define_one<'c>(module: &Module<'c>, name: String, signature: Global<'c>) -> Result<Entry> {
    let context = module.context();
    let word = |index: u64| {
        let value = signature.initializer().and_then(|all| module.layout().fold_load(all, context.int(64), index * 8));
        value
            .and_then(|value| value.as_u64())
            .ok_or_else(|| Error::invalid(format!("the signature of `{name}` is damaged")))
    };
    let version = word(0)?;
    if version != abi::VERSION {
        let cause =
            format!("the project's kernels-device has ABI {version}, but this cargo-kernels has {}", abi::VERSION);
        return Err(Error::unsupported(cause)
            .with_help("replace the kernels-sdk folder with that of a fresh `cargo kernels new`"));
    }
    let (mut layouts, mut types) = (Vec::new(), Vec::new());
    for shape in (0..word(4)?).map(|index| 5 + 3 * index) {
        layouts.push(word(shape)?);
        types.extend((0..word(shape + 1)?).map(|_| context.pointer(AddressSpace::DEFAULT)));
        types.extend((0..word(shape + 2)?).take(MOST_WORDS + 1).map(|_| context.int(64)));
    }
    if types.len() > MOST_WORDS {
        let cause = format!("the arguments of `{name}` take more than {} bytes", MOST_WORDS * 8);
        return Err(Error::new(ErrorKind::Limit, cause).with_help("pass large values in a buffer"));
    }
    let body = module.function(format!("__kernels_entry_{name}"));
    let body = body.ok_or_else(|| Error::invalid(format!("`{name}` has no body")))?;
    let kernel = module.add_function(&name, context.void().function(&types, false));
    if kernel.name() != name {
        let cause = format!("the kernel `{name}` has the name of an exported or external symbol: rename it");
        return Err(Error::invalid(cause));
    }
    kernel.set_calling_convention(CallingConvention::PTX_KERNEL);
    forward(kernel, body);
    Ok(Entry { block: [word(1)?, word(2)?, word(3)?], name, flags: 0, layouts })
}

fn forward<'c>(kernel: Function<'c>, body: Function<'c>) {
    let (builder, word) = (Builder::at_end(kernel.append_block()), kernel.context().int(64));
    let words = builder.alloca(word.array(kernel.parameters().len() as u64), None);
    for (parameter, index) in kernel.parameters().zip(0..) {
        builder.store(parameter, builder.offset(words, word.const_int(8 * index)), 8);
        if parameter.ty().is_pointer() {
            kernel.add_attribute(Place::Parameter(index as usize), kernel.context().attribute("nonnull", 0));
        }
    }
    builder.call(body, &[words]);
    builder.ret(None);
    super::always_inline(body);
}
