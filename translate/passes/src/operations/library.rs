//! The functions of C's library that compilers call unasked. A device has no library to link them from.

use common::Result;
use llvm::{
    AddressSpace,
    IntPredicate::{Eq, Ne, Ult},
    Module, Opcode, Place, Spir, Type, TypeKind, Value,
};
use spirv::OpenclStd100Op as Std;

use super::{
    Emitter, Helpers,
    floats::fraction_and_exponent,
    integers::abs,
    locate,
    maths::fraction_and_whole,
    memory::{self, Transfer},
    table::{Rule, Rule::*, find},
};
use crate::Route;

/// A function's result and parameters, a letter each: `f`loat, `i`nteger, `p`ointer or `v`oid.
type Shape = &'static str;

const STRINGS: &[(&str, Shape, Rule)] = &[
    ("memcpy", "pppi", General(|e, _, a| transfer(e, a, a[1], memory::copy))),
    ("memmove", "pppi", General(|e, _, a| transfer(e, a, a[1], memory::copy_overlapping))),
    ("memset", "ppii", General(|e, _, a| transfer(e, a, to_byte(e, a[1]), memory::fill))),
    ("memcmp", "ippi", General(|e, ty, a| Ok(compare(e, ty, [a[0], a[1]], a[2], false)))),
    ("bcmp", "ippi", General(|e, ty, a| Ok(compare(e, ty, [a[0], a[1]], a[2], false)))),
    ("strncmp", "ippi", General(|e, ty, a| Ok(compare(e, ty, [a[0], a[1]], a[2], true)))),
    ("strcmp", "ipp", General(|e, ty, a| Ok(compare(e, ty, [a[0], a[1]], unlimited(e), true)))),
    ("memchr", "ppii", General(find_byte)),
    ("strlen", "ip", General(|e, ty, a| Ok(e.resize(string_length(e, a[0], unlimited(e)), ty, false)))),
    ("strnlen", "ipi", General(|e, ty, a| Ok(e.resize(string_length(e, a[0], a[1]), ty, false)))),
    ("abs", "ii", General(|e, ty, a| Ok(e.resize(abs(e, a[0]), ty, false)))),
    ("labs", "ii", General(|e, ty, a| Ok(e.resize(abs(e, a[0]), ty, false)))),
    ("llabs", "ii", General(|e, ty, a| Ok(e.resize(abs(e, a[0]), ty, false)))),
];

/// The maths functions that are intrinsics of the same name. Like those below, each has a twin that ends in `f`.
const SAME_AS_INTRINSICS: &[(Shape, &str)] = &[
    ("ff", "acos asin atan ceil cos cosh exp exp10 exp2 fabs floor log log10 log2"),
    ("ff", "nearbyint rint round roundeven sin sinh sqrt tan tanh trunc"),
    ("fff", "atan2 copysign pow"),
    ("ffff", "fma"),
    ("ffi", "ldexp"),
    ("if", "llrint llround lrint lround"),
];

const RENAMED_INTRINSICS: &[(&str, Shape, &str)] = &[
    ("fmax", "fff", "maxnum"),
    ("fmin", "fff", "minnum"),
    ("fmaximum", "fff", "maximum"),
    ("fminimum", "fff", "minimum"),
    ("fmaximum_num", "fff", "maximumnum"),
    ("fminimum_num", "fff", "minimumnum"),
    ("scalbn", "ffi", "ldexp"),
];

const MATHS: &[(&str, Shape, Rule)] = &[
    ("acosh", "ff", Library(Std::acosh)),
    ("asinh", "ff", Library(Std::asinh)),
    ("atanh", "ff", Library(Std::atanh)),
    ("cbrt", "ff", Library(Std::cbrt)),
    ("erf", "ff", Library(Std::erf)),
    ("erfc", "ff", Library(Std::erfc)),
    ("expm1", "ff", Library(Std::expm1)),
    ("lgamma", "ff", Library(Std::lgamma)),
    ("log1p", "ff", Library(Std::log1p)),
    ("logb", "ff", Library(Std::logb)),
    ("tgamma", "ff", Library(Std::tgamma)),
    ("fdim", "fff", Library(Std::fdim)),
    ("fmod", "fff", Library(Std::fmod)),
    ("hypot", "fff", Library(Std::hypot)),
    ("nextafter", "fff", Library(Std::nextafter)),
    ("remainder", "fff", Library(Std::remainder)),
    ("ilogb", "if", General(|e, ty, a| Ok(e.resize(e.maths(Std::ilogb, e.context().int(32), &a[..1])?, ty, true)))),
    ("frexp", "ffp", General(|e, _, a| Ok(store_second(e, fraction_and_exponent(e, a[0], e.context().int(32)), a[1])))),
    ("modf", "ffp", General(|e, _, a| Ok(store_second(e, fraction_and_whole(e, a[0])?, a[1])))),
    ("sincos", "vfpp", Effect(sine_and_cosine)),
];

/// Defines the calls of C's functions that the module only declares.
pub fn lower_library_calls(module: &Module<'_>, route: &Route) -> Result<()> {
    let helpers = Helpers::new(module, route);
    let is_candidate = |name: &[u8]| name.first().is_some_and(u8::is_ascii_lowercase) && !name.starts_with(b"llvm.");
    for declaration in module.functions().filter(|it| is_candidate(it.name_bytes()) && it.is_declaration()) {
        let Some((shape, float, rule)) = describe(&declaration.name()) else { continue };
        // A call need not have the declaration's type, as when its pointers are in other address spaces.
        let callers =
            declaration.uses().filter(|at| at.user.is(Opcode::Call) && at.index + 1 == at.user.operand_count());
        let calls: Vec<_> = callers.map(|at| at.user).filter(|call| has_shape(*call, shape, float)).collect();
        if calls.is_empty() || declaration.has_attribute(Place::Function, "nobuiltin") {
            continue;
        }
        for call in calls.into_iter().rev() {
            let (e, arguments) = (Emitter::replacing(&helpers, call), call.arguments().collect::<Vec<_>>());
            e.finish(rule.apply(&e, call.ty(), &arguments).map_err(|error| locate(error, call))?);
        }
        if !declaration.has_uses() {
            declaration.erase();
        }
    }
    Ok(())
}

/// The function's shape, its kind of float, and its rule.
fn describe(name: &str) -> Option<(Shape, TypeKind, Rule)> {
    let in_table = |table: &[(&str, Shape, Rule)], name: &str| {
        table.iter().find(|row| row.0 == name).map(|&(_, shape, rule)| (shape, rule))
    };
    let maths = |name: &str| {
        let same = SAME_AS_INTRINSICS.iter().find(|row| row.1.split(' ').any(|known| known == name));
        let renamed = || RENAMED_INTRINSICS.iter().find(|row| row.0 == name).map(|row| (row.1, find(row.2)));
        same.map(|row| (row.0, find(name))).or_else(renamed).or_else(|| in_table(MATHS, name))
    };
    match in_table(STRINGS, name).or_else(|| maths(name)) {
        Some((shape, rule)) => Some((shape, TypeKind::Double, rule)),
        None => maths(name.strip_suffix('f')?).map(|(shape, rule)| (shape, TypeKind::Float, rule)),
    }
}

fn has_shape(call: Value<'_>, shape: Shape, float: TypeKind) -> bool {
    let letter = |value: Value<'_>| match value.ty().kind() {
        TypeKind::Integer => 'i',
        TypeKind::Pointer => 'p',
        TypeKind::Void => 'v',
        kind if kind == float => 'f',
        _ => '?',
    };
    // A pointer that is returned is the first argument's.
    [call].into_iter().chain(call.arguments()).map(letter).eq(shape.chars())
        && (!call.ty().is_pointer() || call.ty() == call.operand(0).ty())
}

fn to_byte<'c>(e: &Emitter<'_, 'c>, value: Value<'c>) -> Value<'c> {
    e.resize(value, e.context().int(8), false)
}

fn to_size<'c>(e: &Emitter<'_, 'c>, value: Value<'c>) -> Value<'c> {
    e.resize(value, e.address_type(e.context().pointer(AddressSpace::DEFAULT)), false)
}

fn unlimited<'c>(e: &Emitter<'_, 'c>) -> Value<'c> {
    e.address_type(e.context().pointer(AddressSpace::DEFAULT)).all_ones()
}

/// The pointer before it was made generic to suit the declaration.
fn specific(pointer: Value<'_>) -> Value<'_> {
    let is_cast = pointer.is(Opcode::AddrSpaceCast) && pointer.ty().address_space() == Some(Spir::GENERIC);
    if is_cast { pointer.operand(0) } else { pointer }
}

fn byte_at<'c>(e: &Emitter<'_, 'c>, base: Value<'c>, index: Value<'c>) -> Value<'c> {
    e.load(e.context().int(8), e.offset(base, index), 1)
}

fn transfer<'c>(
    e: &Emitter<'_, 'c>,
    arguments: &[Value<'c>],
    source: Value<'c>,
    expand: fn(&Emitter<'_, 'c>, Transfer<'c>),
) -> Result<Value<'c>> {
    memory::transfer(e, &[specific(arguments[0]), specific(source), arguments[2]], expand)?;
    Ok(arguments[0])
}

/// The difference between the first bytes that differ.
fn compare<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, at: [Value<'c>; 2], limit: Value<'c>, is_text: bool) -> Value<'c> {
    let (int, arguments) = (e.context().int(32), [specific(at[0]), specific(at[1]), to_size(e, limit)]);
    let difference = e.helper(if is_text { "strncmp" } else { "memcmp" }, int, &arguments, |e, a| {
        e.for_each(a[2].ty().zero(), a[2], |index| {
            let [left, right] = [a[0], a[1]].map(|base| e.resize(byte_at(e, base, index), int, false));
            let is_equal = e.icmp(Eq, left, right);
            let goes_on = if is_text { e.and(is_equal, e.is(left, Ne, 0)) } else { is_equal };
            e.return_unless(goes_on, Some(e.sub(left, right)));
        });
        Some(int.zero())
    });
    e.resize(difference, ty, true)
}

/// The index of the first such byte, or else the limit.
fn position<'c>(e: &Emitter<'_, 'c>, base: Value<'c>, byte: Value<'c>, limit: Value<'c>) -> Value<'c> {
    e.helper("find_byte", limit.ty(), &[specific(base), byte, limit], |e, a| {
        e.for_each(a[2].ty().zero(), a[2], |at| e.return_unless(e.icmp(Ne, byte_at(e, a[0], at), a[1]), Some(at)));
        Some(a[2])
    })
}

fn string_length<'c>(e: &Emitter<'_, 'c>, text: Value<'c>, limit: Value<'c>) -> Value<'c> {
    position(e, text, e.context().int(8).zero(), to_size(e, limit))
}

fn find_byte<'c>(e: &Emitter<'_, 'c>, ty: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
    let limit = to_size(e, arguments[2]);
    let index = position(e, arguments[0], to_byte(e, arguments[1]), limit);
    Ok(e.select(e.icmp(Ult, index, limit), e.offset(arguments[0], index), ty.zero()))
}

fn store<'c>(e: &Emitter<'_, 'c>, value: Value<'c>, address: Value<'c>) {
    e.store(value, specific(address), e.layout().alignment(value.ty()));
}

fn store_second<'c>(e: &Emitter<'_, 'c>, [first, second]: [Value<'c>; 2], address: Value<'c>) -> Value<'c> {
    store(e, second, address);
    first
}

fn sine_and_cosine<'c>(e: &Emitter<'_, 'c>, arguments: &[Value<'c>]) -> Result<()> {
    for (op, address) in [(Std::sin, arguments[1]), (Std::cos, arguments[2])] {
        store(e, e.maths(op, arguments[0].ty(), &arguments[..1])?, address);
    }
    Ok(())
}
