//! The intrinsics for tensor cores, as inline PTX. libNVVM refuses most of them, and leaves `.aligned` out of the rest.
//!
//! An intrinsic's name has the words of its instruction, in another order and without the types that follow from others.

use common::Result;
use llvm::{Builder, Module, Nvptx, Opcode, Place, Type, Value};
use passes::{Route, edit::redeclare};

use super::intrinsics::assembly;

const TYPES: &[&str] =
    &["f16", "f32", "f64", "bf16", "tf32", "s32", "s8", "u8", "s4", "u4", "b1", "b16", "e4m3", "e5m2"];
const MODIFIERS: &[&str] = &["satfinite", "rn", "rz", "rm", "rp", "trans", "x1", "x2", "x4"];
const OPERATORS: &[&str] = &["xor", "and", "popc"];
const OTHERS: &[&str] =
    &["wmma", "mma", "ldmatrix", "stmatrix", "sync", "aligned", "load", "store", "stride", "a", "b", "c", "d"];
const LAYOUTS: &[&str] = &["row", "col"];

/// The words of a name.
struct Name<'a> {
    words: Vec<&'a str>,
    shape: &'a str,
    rows: usize,
    columns: usize,
}

impl<'a> Name<'a> {
    /// `None` if it has a word whose place is not known here.
    fn parse(name: &'a str) -> Option<Self> {
        let is_known = |word| [TYPES, MODIFIERS, OPERATORS, OTHERS, LAYOUTS].iter().any(|list| list.contains(word));
        let words: Vec<_> = name.split('.').collect();
        let [shape] = words.iter().filter(|word| !is_known(word)).copied().collect::<Vec<_>>()[..] else { return None };
        let mut sizes = shape.strip_prefix('m')?.split(['n', 'k']).map(|size| size.parse().ok());
        Some(Self { shape, rows: sizes.next()??, columns: sizes.next()??, words })
    }

    fn among(&self, list: &[&str]) -> Vec<&'a str> {
        self.words.iter().copied().filter(|word| list.contains(word)).collect()
    }

    fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    /// Those of D, A, B and C in `D = A * B + C`.
    fn product_types(&self) -> Option<[&'a str; 4]> {
        Some(match self.among(TYPES)[..] {
            [d, a, b, c] => [d, a, b, c],
            [d @ ("f16" | "f32"), c] => [d, "f16", "f16", c],
            ["f64"] => ["f64"; 4],
            [a @ ("bf16" | "tf32")] => ["f32", a, a, "f32"],
            [a] => ["s32", a, a, "s32"],
            [a, b] => ["s32", a, b, "s32"],
            _ => return None,
        })
    }
}

/// States the space of each `wmma` access that plainly is to shared memory. No generator infers it, and `ptxas` uses
/// its faster loads of whole matrices only there.
pub(super) fn find_shared(module: &Module<'_>, _: &Route) -> Result<()> {
    let is_in = |value: Value<'_>, space| value.ty().address_space() == Some(space);
    let declarations =
        module.functions().filter(|at| at.intrinsic_name().is_some_and(|name| name.starts_with("llvm.nvvm.wmma.")));
    for declaration in declarations.collect::<Vec<_>>() {
        for call in declaration.calls() {
            let address = call.operand(0);
            if is_in(address, Nvptx::GENERIC) && analysis::origins(address).any(|at| is_in(at, Nvptx::SHARED)) {
                let shared = module.context().pointer(Nvptx::SHARED);
                call.set_operand(0, Builder::before(call).cast(Opcode::AddrSpaceCast, address, shared));
                redeclare(call, declaration);
            }
        }
    }
    Ok(())
}

/// Replaces a call of the intrinsic with this name after `llvm.nvvm.`, if it is one of these.
pub(super) fn respell(name: &str, call: Value<'_>) -> Option<()> {
    let name = Name::parse(name)?;
    let results: Vec<_> = match call.ty() {
        ty if ty.is_struct() => ty.fields().collect(),
        ty if ty.is_void() => Vec::new(),
        ty => vec![ty],
    };
    let text = match name.has("mma") {
        true => product(&name, results.len(), call.arguments().len())?,
        false => access(&name, results.len(), call)?,
    };

    let (builder, context) = (Builder::before(call), call.context());
    let arguments: Vec<_> = call.arguments().map(|value| to_register(&builder, value)).collect();
    let registers: Vec<_> = results.iter().map(|ty| register_type(*ty)).collect();
    let result = if call.ty().is_struct() { context.structure(&registers, false) } else { register_type(call.ty()) };
    let mut new = assembly(&builder, &text, result, &arguments);
    new.add_attribute(Place::Function, context.attribute("convergent", 0));
    if call.ty().is_struct() {
        let members = results.iter().zip(0..).map(|(ty, index)| builder.bitcast(builder.extract(new, index), *ty));
        new = builder.composite(call.ty(), &members.collect::<Vec<_>>());
    }
    call.replace_and_erase(builder.bitcast(new, call.ty()));
    Some(())
}

fn product(name: &Name<'_>, results: usize, arguments: usize) -> Option<String> {
    let types @ [d, a, _, c] = name.product_types()?;
    let is_warp_wide = name.has("wmma");
    // A register holds two `half`s.
    let per_register = |ty| if ty == "f16" { 2 } else { 1 };
    let factors = arguments.checked_sub(results * per_register(d) / per_register(c))?;
    let in_a = if is_warp_wide && a == "f16" { factors / 2 } else { factors * name.rows / (name.rows + name.columns) };
    let (layouts, modifiers, operators) = (name.among(LAYOUTS), name.among(MODIFIERS), name.among(OPERATORS));
    let words = if is_warp_wide {
        let types = if a == "f16" { vec![d, c] } else { types.to_vec() };
        let (saturation, rounding) = modifiers.into_iter().partition(|word| *word == "satfinite");
        [vec!["wmma.mma"], operators, vec!["sync.aligned"], layouts, vec![name.shape], rounding, types, saturation]
            .concat()
    } else {
        [vec!["mma.sync.aligned", name.shape], layouts, modifiers, types.to_vec(), operators].concat()
    };
    let bounds = [0, results, results + in_a, results + factors, results + arguments];
    let lists: Vec<_> = bounds.windows(2).map(|pair| list(pair[0]..pair[1])).collect();
    Some(format!("{} {};", words.join("."), lists.join(", ")))
}

fn access(name: &Name<'_>, results: usize, call: Value<'_>) -> Option<String> {
    let space = match call.arguments().next()?.ty().address_space()? {
        Nvptx::GLOBAL => vec!["global"],
        Nvptx::SHARED => vec!["shared"],
        _ => vec![],
    };
    let operation = name.among(&["wmma", "ldmatrix", "stmatrix", "load", "store", "a", "b", "c", "d"]);
    let place = [name.among(LAYOUTS), vec![name.shape], name.among(MODIFIERS), space].concat();
    let instruction = [operation, vec!["sync.aligned"], place, name.among(TYPES)].concat().join(".");
    let end = results + call.arguments().len() - usize::from(name.has("stride"));
    let stride = if name.has("stride") { format!(", ${end}") } else { String::new() };
    Some(match results {
        0 => format!("{instruction} [$0], {}{stride};", list(1..end)),
        _ => format!("{instruction} {}, [${results}]{stride};", list(0..results)),
    })
}

fn list(operands: std::ops::Range<usize>) -> String {
    format!("{{{}}}", operands.map(|index| format!("${index}")).collect::<Vec<_>>().join(", "))
}

fn register_type(ty: Type<'_>) -> Type<'_> {
    if ty.is_vector() { ty.context().int(32) } else { ty }
}

fn to_register<'c>(builder: &Builder<'c>, value: Value<'c>) -> Value<'c> {
    match value.ty().is_pointer() {
        true => builder.cast(Opcode::PtrToInt, value, value.context().int(64)),
        false => builder.bitcast(value, register_type(value.ty())),
    }
}
