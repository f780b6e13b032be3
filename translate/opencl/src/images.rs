//! Reading and writing images, and samplers.

use common::Features;
use intrinsics::{
    friendly::{Instruction, Name},
    mangle::{Type as CType, base_name},
    opaque::Opaque,
};
use llvm::{Module, Type, Value};
use spirv::{ImageOperands as Mask, Op};

use crate::{
    Rewrite,
    call::Call,
    declaration::{Declaration, describe, is_float, is_int, is_number},
    rewrite,
};

pub(crate) const SAMPLER_INITIALIZER: &str = "__translate_sampler_initializer";

/// What follows `read_image` or `write_image`, the texel's element, and the operand that gives its sign.
const TEXELS: [(&str, CType, Mask); 4] = [
    ("f", CType::Float, Mask::empty()),
    ("h", CType::Half, Mask::empty()),
    ("ui", CType::uint(32), Mask::ZERO_EXTEND),
    ("i", CType::int(32), Mask::SIGN_EXTEND),
];

/// The operands of an image type that builtins care about.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub dim: u32,
    pub is_depth: bool,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
}

/// The shape and the OpenCL C type of an image.
pub(crate) fn image(ty: &CType) -> Option<(Shape, CType)> {
    let image = Opaque::of_parameter(ty).filter(|opaque| opaque.op == Op::TypeImage)?;
    let &[dim, depth, arrayed, multisampled] = image.literals.first_chunk()?;
    let shape = Shape { dim, is_depth: depth == 1, is_arrayed: arrayed == 1, is_multisampled: multisampled == 1 };
    Some((shape, image.opencl_type()?))
}

fn is_sampler(ty: &CType) -> bool {
    Opaque::of_parameter(ty).is_some_and(|opaque| opaque.op == Op::TypeSampler)
}

pub(crate) fn forward<'c>(name: &str, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    if name == SAMPLER_INITIALIZER && matches!(callee.parameters[..], [CType::Int { .. }]) {
        return rewrite(constant_sampler).filter(|_| is_sampler(&callee.result));
    }
    let (suffix, reads) = name
        .strip_prefix("read_image")
        .map(|at| (at, true))
        .or(name.strip_prefix("write_image").map(|at| (at, false)))?;
    let (.., sign) = TEXELS.into_iter().find(|row| row.0 == suffix)?;
    // Before SPIR-V 1.4 only the image's format gives the sign.
    let sign = if callee.may_use(Features::SIGNED_TEXELS) { sign } else { Mask::empty() };
    let (picture, rest) = callee.parameters.split_first()?;
    let (shape, _) = image(picture)?;
    let is_sampled = reads && rest.first().is_some_and(is_sampler);
    let rest = &rest[usize::from(is_sampled)..];
    let texel = if reads { &callee.result } else { rest.last().filter(|_| callee.result == CType::Void)? };
    (rest.iter().all(is_number) && is_number(texel) && matches!(texel.lanes(), 1 | 4)).then_some(())?;

    match (reads, is_sampled, rest.len()) {
        (true, true, 1..=3) if rest[1..].iter().all(is_float) => rewrite(move |call| sample(call, sign)),
        (true, false, 1 | 2) => rewrite(move |call| {
            let mask = if shape.is_multisampled { Mask::SAMPLE } else { Mask::LOD };
            Some(access(call, Op::ImageRead, call.ty(), &call.arguments[..2], (mask, &call.arguments[2..]), sign))
        }),
        (false, _, 2 | 3) => rewrite(move |call| {
            let &[image, coordinate, ref level @ .., texel] = &call.arguments[..] else { return None };
            Some(access(call, Op::ImageWrite, call.ty(), &[image, coordinate, texel], (Mask::LOD, level), sign))
        }),
        _ => None,
    }
}

/// An image instruction. The optional operands bring their bit of the mask only if there are some.
fn access<'c>(
    call: &Call<'_, 'c>,
    op: Op,
    result: Type<'c>,
    required: &[Value<'c>],
    (bit, optional): (Mask, &[Value<'c>]),
    sign: Mask,
) -> Value<'c> {
    let mask = if optional.is_empty() { sign } else { sign | bit };
    let mask = (!mask.is_empty()).then(|| call.literal(mask.bits()));
    call.spirv(op, result, &[required, mask.as_slice(), optional].concat())
}

fn sample<'c>(call: &Call<'_, 'c>, sign: Mask) -> Option<Value<'c>> {
    let &[image, sampler, coordinate, ref detail @ ..] = &call.arguments[..] else { return None };
    let context = call.context();
    let pair = pair(call, Op::SampledImage, image, sampler)?;
    let base_level = [context.float(32)?.zero()];
    // OpenCL C pads the gradients in three dimensions to four lanes, and SPIR-V does not.
    let unpadded =
        |value: &Value<'c>| if value.ty().lanes() == Some(4) { first_lanes(call, *value, 3) } else { *value };
    let detail = &detail.iter().map(unpadded).collect::<Vec<_>>()[..];
    let optional = match detail {
        [] => (Mask::LOD, &base_level[..]),
        [_] => (Mask::LOD, detail),
        _ => (Mask::GRAD, detail),
    };
    // Sampling gives four components, even from a depth image.
    let texel =
        access(call, Op::ImageSampleExplicitLod, call.ty().scalar().vector(4), &[pair, coordinate], optional, sign);
    Some(if call.ty().is_vector() { texel } else { call.extract(texel, 0) })
}

/// A vector cut short, or padded with zeros.
pub(crate) fn first_lanes<'c>(call: &Call<'_, 'c>, vector: Value<'c>, lanes: u32) -> Value<'c> {
    match vector.ty().lanes() {
        Some(length) if length != lanes => {
            call.shuffle(vector, vector.ty().zero(), &(0..lanes).map(|lane| Some(lane.min(length))).collect::<Vec<_>>())
        }
        _ => vector,
    }
}

/// The sampler for OpenCL C's bits: normalised coordinates at 0, addressing from 1, and the filter plus one from 4.
fn constant_sampler<'c>(call: &Call<'_, 'c>) -> Option<Value<'c>> {
    let bits = call.arguments[0].as_u32()?;
    let operands = [bits >> 1 & 7, bits & 1, bits >> 5 & 1].map(|field| call.literal(field));
    Some(call.spirv(Op::ConstantSampler, call.ty(), &operands))
}

pub(crate) fn reverse<'c>(name: &Name, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let Instruction::Core(op) = name.instruction else { return None };
    match (op, &callee.parameters[..]) {
        (Op::ConstantSampler, [_, _, _]) if is_sampler(&callee.result) => rewrite(|call| {
            let field = |index: usize, limit| call.arguments[index].as_u32().filter(|value| *value <= limit);
            let bits = field(0, 4)? << 1 | field(1, 1)? | (field(2, 1)? + 1) << 4;
            call.opencl_symbol(SAMPLER_INITIALIZER, call.ty(), &[call.literal(bits)], &[])
        }),
        (Op::Image, [_]) => rewrite(|call| Some(unpair(call.arguments[0])?.0).filter(|image| image.ty() == call.ty())),
        (Op::ImageRead | Op::ImageSampleExplicitLod, [_, rest @ ..])
            if !rest.is_empty() && rest.iter().chain([&callee.result]).all(is_number) && callee.result.lanes() <= 4 =>
        {
            rewrite(move |call| read(call, op))
        }
        (Op::ImageWrite, [_, rest @ ..])
            if rest.len() > 1 && rest.iter().all(is_number) && callee.result == CType::Void =>
        {
            rewrite(write)
        }
        _ => None,
    }
}

/// An image with a sampler, from an instruction that has the name of its type.
pub(crate) fn pair<'c>(call: &Call<'_, 'c>, op: Op, image: Value<'c>, sampler: Value<'c>) -> Option<Value<'c>> {
    let (types, literals) = image.ty().target_parameters()?;
    Some(call.spirv(op, call.context().target_type(&format!("spirv.{op:?}"), &types, &literals), &[image, sampler]))
}

fn is_pair(function: llvm::Function<'_>) -> bool {
    function.is_declaration() && matches!(base_name(&function.name()), "__spirv_SampledImage" | "__spirv_VmeImageINTEL")
}

/// The image and the sampler of a sampled image, which OpenCL C does not have.
pub(crate) fn unpair(pair: Value<'_>) -> Option<(Value<'_>, Value<'_>)> {
    (pair.called_function().is_some_and(is_pair) && pair.arguments().len() == 2)
        .then(|| (pair.operand(0), pair.operand(1)))
}

/// Erases the sampled images whose uses were all rewritten.
pub(crate) fn erase_unused_pairs(module: &Module<'_>) {
    for function in module.functions().filter(|function| is_pair(*function)) {
        function.calls().into_iter().filter(|pair| !pair.has_uses()).for_each(Value::erase);
        if !function.has_uses() {
            function.erase();
        }
    }
}

/// The suffix and the element for a texel, and the operands after the mask, if OpenCL C can say all that it does.
fn decode<'a, 'c>(
    texel: Type<'c>,
    optional: &'a [Value<'c>],
    known: &[Mask],
) -> Option<(&'static str, CType, &'a [Value<'c>])> {
    let (mask, operands) = match optional {
        [] => (Mask::empty(), optional),
        [mask, operands @ ..] => (Mask::from_bits(mask.as_u32()?)?, operands),
    };
    let element = describe(texel.scalar()).with_unsigned(mask.contains(Mask::ZERO_EXTEND));
    let (suffix, element, _) = TEXELS.into_iter().find(|row| row.1 == element)?;
    // `Nontemporal` is only a hint.
    let rest = mask - Mask::SIGN_EXTEND - Mask::ZERO_EXTEND - Mask::NONTEMPORAL;
    let count = if rest == Mask::GRAD { 2 } else { usize::from(!rest.is_empty()) };
    ((rest.is_empty() || known.contains(&rest)) && operands.len() == count).then_some((suffix, element, operands))
}

/// A coordinate, a level or a gradient. In OpenCL C integers are `int`s, and three lanes are padded to four.
fn number<'c>(call: &Call<'_, 'c>, value: Value<'c>) -> (Value<'c>, CType) {
    let value = match is_int(describe(value.ty()).innermost()) {
        true => call.resize(value, value.ty().with_scalar(call.int()), true),
        false => value,
    };
    let value = if value.ty().lanes() == Some(3) { first_lanes(call, value, 4) } else { value };
    (value, describe(value.ty()))
}

fn read<'c>(call: &Call<'_, 'c>, op: Op) -> Option<Value<'c>> {
    let &[source, coordinate, ref optional @ ..] = &call.arguments[..] else { return None };
    let (picture, sampler) =
        if op == Op::ImageRead { (source, None) } else { unpair(source).map(|at| (at.0, Some(at.1)))? };
    let (shape, ty) = image(&describe(picture.ty()))?;
    let known = match sampler {
        Some(_) => &[Mask::LOD, Mask::GRAD][..],
        None if shape.is_multisampled => &[Mask::SAMPLE],
        None => &[Mask::LOD],
    };
    let (suffix, _, mut detail) = decode(call.ty(), optional, known)?;
    if matches!(detail, [level] if level.is_zero() && sampler.is_some()) {
        detail = &[];
    }
    let mut arguments = vec![(picture, ty)];
    arguments.extend(sampler.zip(Opaque::simple(Op::TypeSampler).opencl_type()));
    arguments.extend([coordinate].iter().chain(detail).map(|value| number(call, *value)));

    let element = call.ty().scalar();
    let texel = call.opencl(
        &format!("read_image{suffix}"),
        if shape.is_depth { element } else { element.vector(4) },
        &arguments,
    )?;
    Some(match call.ty().lanes() {
        _ if texel.ty() == call.ty() => texel,
        None => call.extract(texel, 0),
        Some(lanes) if shape.is_depth => call.splat(texel, lanes),
        Some(lanes) => first_lanes(call, texel, lanes),
    })
}

fn write<'c>(call: &Call<'_, 'c>) -> Option<Value<'c>> {
    let &[picture, coordinate, texel, ref optional @ ..] = &call.arguments[..] else { return None };
    let (suffix, element, level) = decode(texel.ty(), optional, &[Mask::LOD])?;
    let mut arguments = vec![(picture, image(&call.callee.parameters[0])?.1)];
    arguments.extend([coordinate].iter().chain(level).map(|value| number(call, *value)));
    arguments.push((texel, CType::vector(element, texel.ty().lanes().unwrap_or(1))));
    call.opencl(&format!("write_image{suffix}"), call.ty(), &arguments)
}
