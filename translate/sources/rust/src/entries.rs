//! Makes an entry point for each `#[kernel]`. Each word of the arguments is a parameter of its own, so that no driver
//! lays out a struct. The entry point puts them in an array, from which the Rust code reads its values.

use std::mem::offset_of;

use analysis::closure;
use common::{Error, ErrorKind, Result};
use kernels_device::abi::{self, Kind, Maths, Shape, Signature};
use kernels_host::bundle::{ABIS, Entry, FIRST_ABI};
use llvm::{AddressSpace, Builder, CallingConvention, Function, Module, Place, Value};
use passes::edit::{append_parameter, at_start};

use crate::{constants::Address, edit::rust_name, is_ptx_kernel};

/// With a word for dynamic shared memory, the 1,024 bytes that OpenCL promises. The parameters that follow the arguments
/// can take a kernel past that, which only a driver that has no more room refuses.
const MOST_WORDS: usize = 127;

/// The kernels that fetch the first ABI's reports. They come with its device crate.
pub const COLLECTORS: [&str; 2] = ["kernels_take_panic", "kernels_take_text"];

#[derive(Clone)]
pub struct Program {
    pub abi: u64,
    pub kernels: Vec<Kernel>,
}

#[derive(Clone)]
pub struct Kernel {
    pub entry: Entry,
    /// For messages: its name, and where it is if that is known.
    pub description: String,
    /// The parameters that hold its arguments. After the first ABI, a report's buffer and a launch's number follow.
    pub words: Vec<Word>,
    pub maths: Maths,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Word {
    Value,
    Size,
    /// A buffer that nothing writes during the launch.
    Input,
    Buffer,
}

impl Kernel {
    /// Its general entry point and its narrow one, as far as the module has them.
    pub fn entry_points<'c>(&self, module: &Module<'c>) -> impl Iterator<Item = Function<'c>> + use<'c> {
        let general = module.function(&self.entry.name).filter(|at| is_ptx_kernel(*at));
        [general, self.narrow_entry_point(module)].into_iter().flatten()
    }

    pub fn narrow_entry_point<'c>(&self, module: &Module<'c>) -> Option<Function<'c>> {
        module.function(self.entry.narrow_name()).filter(|at| self.entry.narrow_axes > 0 && is_ptx_kernel(*at))
    }
}

/// A kernel and the function that takes its words.
struct Found<'c> {
    kernel: Kernel,
    body: Function<'c>,
    /// The crate that asked for it.
    named_by: String,
}

/// `None` if there is no kernel, not even a generic one.
pub fn define(module: &Module<'_>) -> Result<Option<Program>> {
    let is_first_abi = module.function(format!("__kernels_entry_{}", COLLECTORS[0])).is_some();
    let found = if is_first_abi { read_first_abi(module)? } else { read_signatures(module)? };
    let has_generic = module.globals().any(|variable| variable.section() == ".kernels.generic");
    if !has_generic && found.iter().all(|it| is_first_abi && COLLECTORS.contains(&&*it.kernel.entry.name)) {
        return Ok(None);
    }
    let abi = if is_first_abi { FIRST_ABI } else { abi::VERSION };
    let kernels = found.into_iter().map(|found| add_entry_point(module, found, abi)).collect::<Result<_>>()?;
    Ok(Some(Program { abi, kernels }))
}

fn damaged() -> Error {
    Error::invalid("the signature of a kernel is damaged")
}

/// Its signature was found by the kernel's name, and had only the first three words of each `Shape`.
fn read_first_abi<'c>(module: &Module<'c>) -> Result<Vec<Found<'c>>> {
    let mut found = Vec::new();
    for signature in module.globals() {
        let Some(name) = signature.name().strip_prefix("__kernels_signature_").map(str::to_owned) else { continue };
        let word = |index: usize| Address::of(module, *signature).plus(8 * index).number(module, 8).ok_or_else(damaged);
        let (mut layouts, mut words) = (Vec::new(), Vec::new());
        for shape in (0..word(4)? as usize).map(|index| 5 + 3 * index) {
            layouts.push(word(shape)?);
            words.extend((0..word(shape + 1)?).map(|_| Word::Buffer));
            words.extend((0..word(shape + 2)?).take(MOST_WORDS + 1).map(|_| Word::Value));
        }
        let body = module.function(format!("__kernels_entry_{name}")).ok_or_else(damaged)?;
        let description = format!("`{name}`");
        let entry = Entry { block: [word(1)?, word(2)?, word(3)?], name, layouts, ..Entry::default() };
        found.push(Found {
            kernel: Kernel { entry, description, words, maths: Maths::Exact },
            body,
            named_by: String::new(),
        });
    }
    found.sort_by(|left, right| left.kernel.entry.name.cmp(&right.kernel.entry.name));
    Ok(found)
}

fn read_signatures<'c>(module: &Module<'c>) -> Result<Vec<Found<'c>>> {
    let mut found = Vec::new();
    for variable in module.globals().filter(|variable| variable.section() == ".kernels.signatures") {
        let signature = Address::of(module, *variable);
        if let Some(version) = signature.number(module, 8).filter(|version| !ABIS.contains(version)) {
            let cause =
                format!("the project's kernels-device has ABI {version}, but this cargo-kernels has {}", abi::VERSION);
            return Err(Error::unsupported(cause).with_help("install a later cargo-kernels"));
        }
        let named_by = rust_name(*variable).split("::").next().unwrap_or_default().to_owned();
        found.push(read_signature(module, signature, named_by).ok_or_else(damaged)?);
    }
    // Several crates may name one instance, and each then has a body. Two bodies in one crate are of two types.
    let key = |it: &Found<'_>| (it.kernel.entry.path.clone(), it.kernel.entry.release, it.kernel.entry.source);
    found.sort_by_key(key);
    found.dedup_by(|one, other| key(one) == key(other) && (one.body == other.body || one.named_by != other.named_by));
    if let Some([twin, _]) =
        found.array_windows().find(|[one, other]| (key(one).0, key(one).1) == (key(other).0, key(other).1))
    {
        let cause = format!("two kernels have the path `{}`", twin.kernel.entry.path);
        return Err(Error::invalid(cause).with_help("rename one, or the type that it is for"));
    }
    name_entry_points(module, &mut found);
    Ok(found)
}

fn read_signature<'c>(module: &Module<'c>, signature: Address<'c>, named_by: String) -> Option<Found<'c>> {
    let word = |offset: usize| signature.plus(offset).number(module, 8);
    let function = |offset: usize| signature.plus(offset).pointer(module)?.as_function();
    let text = |offset: usize| returned_string(function(offset)?);
    let block = [0, 1, 2].map(|axis| word(offset_of!(Signature, block) + 8 * axis).unwrap_or(0));
    let mut entry = Entry {
        name: text(offset_of!(Signature, name))?,
        path: text(offset_of!(Signature, path))?,
        source: word(offset_of!(Signature, source))?,
        release: word(offset_of!(Signature, release))?,
        narrow_axes: block.iter().rposition(|size| *size > 1).map_or(1, |axis| axis as u64 + 1),
        block,
        ..Entry::default()
    };
    let mut words = Vec::new();
    for index in 0..word(offset_of!(Signature, count))? as usize {
        let field = |offset: usize| word(offset_of!(Signature, shapes) + index * size_of::<Shape>() + offset);
        let kind = field(offset_of!(Shape, kind))?;
        let buffer = if kind == Kind::Input as u64 { Word::Input } else { Word::Buffer };
        let number = if kind == Kind::Value as u64 { Word::Value } else { Word::Size };
        entry.layouts.push(field(offset_of!(Shape, layout))?);
        entry.narrow_axes = entry.narrow_axes.max(field(offset_of!(Shape, axes))?);
        words.extend((0..field(offset_of!(Shape, pointers))?).map(|_| buffer));
        words.extend((0..field(offset_of!(Shape, words))?).take(MOST_WORDS + 1).map(|_| number));
    }
    let maths = *[Maths::Exact, Maths::Contracted, Maths::Fast].get(word(offset_of!(Signature, maths))? as usize)?;
    let description = format!("`{}` ({})", entry.name, text(offset_of!(Signature, place))?);
    Some(Found {
        kernel: Kernel { entry, description, words, maths },
        body: function(offset_of!(Signature, entry))?,
        named_by,
    })
}

/// The only string that an unoptimised function, or one that it calls, names.
fn returned_string(function: Function<'_>) -> Option<String> {
    fn parts(value: Value<'_>) -> impl Iterator<Item = Value<'_>> {
        let body = value.as_function().into_iter().flat_map(Function::instructions);
        body.chain([value]).flat_map(Value::operands).filter(|operand| operand.is_constant())
    }
    let all = closure(vec![*function], parts);
    let mut strings = all.into_iter().filter_map(Value::data);
    String::from_utf8(strings.next().filter(|_| strings.next().is_none())?.to_vec()).ok()
}

/// An entry point has its kernel's own name, unless something else has that too. It is then named after the path.
fn name_entry_points(module: &Module<'_>, found: &mut [Found<'_>]) {
    let mut taken: Vec<_> = found.iter().map(|it| it.kernel.entry.name.clone()).collect();
    let is_symbol = |name: &str| module.function(name).is_some() || module.global(name).is_some();
    for entry in found.iter_mut().map(|it| &mut it.kernel.entry) {
        let is_shared = taken.iter().filter(|name| **name == entry.name).count() > 1;
        if is_shared || is_symbol(&entry.name) || entry.path.ends_with('>') {
            let parts = entry.path.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
            entry.name = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
            while taken.contains(&entry.name) || is_symbol(&entry.name) {
                entry.name += "_2";
            }
            taken.push(entry.name.clone());
        }
    }
    for entry in found.iter_mut().map(|it| &mut it.kernel.entry) {
        if taken.contains(&entry.narrow_name()) || is_symbol(&entry.narrow_name()) {
            entry.narrow_axes = 0;
        }
    }
}

fn add_entry_point<'c>(module: &Module<'c>, Found { kernel, body, .. }: Found<'c>, abi: u64) -> Result<Kernel> {
    let (context, name) = (module.context(), &kernel.entry.name);
    if kernel.words.len() > MOST_WORDS {
        let cause = format!("the arguments of `{name}` take more than {} bytes", MOST_WORDS * 8);
        return Err(Error::new(ErrorKind::Limit, cause).with_help("pass large values in a buffer"));
    }
    let (pointer, word) = (context.pointer(AddressSpace::DEFAULT), context.int(64));
    let is_pointer = |kind: &Word| matches!(kind, Word::Input | Word::Buffer);
    let mut types: Vec<_> = kernel.words.iter().map(|kind| if is_pointer(kind) { pointer } else { word }).collect();
    if abi != FIRST_ABI {
        types.extend([pointer, context.int(32)]);
    }
    let function = module.add_function(name, context.void().function(&types, false));
    if function.name() != *name {
        let cause = format!("the kernel `{name}` has the name of an exported or external symbol: rename it");
        return Err(Error::invalid(cause));
    }
    function.set_calling_convention(CallingConvention::PTX_KERNEL);
    promise(function, &kernel.words);

    let builder = Builder::at_end(function.append_block());
    let words = builder.alloca(word.array(kernel.words.len() as u64), None);
    for (parameter, index) in function.parameters().take(kernel.words.len()).zip(0..) {
        builder.store(parameter, builder.offset(words, word.const_int(8 * index)), 8);
    }
    builder.call(body, &[words]);
    builder.ret(None);
    super::always_inline(body);
    Ok(kernel)
}

/// Says of an entry point's buffers what their Rust types do. An input can then be read through the read-only cache.
pub fn promise(function: Function<'_>, words: &[Word]) {
    for (index, word) in words.iter().enumerate() {
        let promises: &[&str] = match word {
            Word::Input => &["nonnull", "noalias", "readonly"],
            Word::Buffer => &["nonnull"],
            Word::Value | Word::Size => &[],
        };
        promises
            .iter()
            .for_each(|name| function.add_attribute(Place::Parameter(index), function.context().attribute(name, 0)));
    }
}

/// An OpenCL buffer is a handle, so each gets a further parameter for where the argument starts in it.
pub fn add_offsets(module: &Module<'_>, program: &Program) -> Result<()> {
    let kernels = program.kernels.iter().filter(|_| program.abi != FIRST_ABI);
    for mut function in kernels.filter_map(|kernel| module.function(&kernel.entry.name)) {
        let buffers = function.parameters().enumerate().filter(|(_, parameter)| parameter.ty().is_pointer());
        for index in buffers.map(|(index, _)| index).collect::<Vec<_>>() {
            function = append_parameter(module, function, module.context().int(64));
            let (Some(buffer), Some(offset)) = (function.parameter(index), function.parameters().next_back()) else {
                continue;
            };
            let start = at_start(function).offset(buffer, offset);
            buffer.replace_uses_with(start);
            start.set_operand(0, buffer);
        }
    }
    Ok(())
}
