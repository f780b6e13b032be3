//! The sizes and the format of an image.

use intrinsics::{
    friendly::{Instruction, Name},
    mangle::Type as CType,
};
use llvm::Value;
use spirv::{Dim, Op};

use crate::{
    Rewrite,
    call::Call,
    declaration::{Declaration, is_float, is_int, is_number},
    images::{Shape, first_lanes, image},
    rewrite,
};

/// Name, instruction, and OpenCL C's value for SPIR-V's first enumerant.
const FORMATS: [(&str, Op, u32); 2] = [
    ("get_image_channel_order", Op::ImageQueryOrder, 0x10B0),
    ("get_image_channel_data_type", Op::ImageQueryFormat, 0x10D0),
];

const EXTENTS: [&str; 3] = ["get_image_width", "get_image_height", "get_image_depth"];
const ALL_EXTENTS: &str = "get_image_dim";
const ARRAY_SIZE: &str = "get_image_array_size";

impl Shape {
    fn extents(self) -> u32 {
        match Dim::from_u32(self.dim) {
            Some(Dim::Dim2D) => 2,
            Some(Dim::Dim3D) => 3,
            _ => 1,
        }
    }

    /// The length of SPIR-V's size: the extents, then the number of layers.
    fn sizes(self) -> u32 {
        self.extents() + u32::from(self.is_arrayed)
    }
}

pub(crate) fn forward<'c>(name: &str, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let ([picture], true) = (&callee.parameters[..], name.starts_with("get_image_")) else { return None };
    let (shape, _) = image(picture)?;
    let extents = shape.extents();
    if name == ALL_EXTENTS && extents > 1 && callee.result == CType::vector(CType::int(32), extents.next_power_of_two())
    {
        return rewrite(move |call| Some(first_lanes(call, sizes(call, shape), extents.next_power_of_two())));
    }
    is_int(&callee.result).then_some(())?;
    if let Some(&(_, op, first)) = FORMATS.iter().find(|row| row.0 == name) {
        return rewrite(move |call| {
            Some(call.add(call.spirv(op, call.ty(), &call.arguments), call.ty().const_int(first.into())))
        });
    }
    let lane = match name {
        ARRAY_SIZE if shape.is_arrayed => extents,
        _ => (0..extents).find(|lane| EXTENTS[*lane as usize] == name)?,
    };
    rewrite(move |call| {
        let sizes = sizes(call, shape);
        Some(call.resize(if shape.sizes() > 1 { call.extract(sizes, lane) } else { sizes }, call.ty(), false))
    })
}

/// Buffers and multisampled images have no levels to ask about.
fn sizes<'c>(call: &Call<'_, 'c>, shape: Shape) -> Value<'c> {
    let ty = if shape.sizes() > 1 { call.int().vector(shape.sizes()) } else { call.int() };
    if shape.is_multisampled || shape.dim == Dim::DimBuffer as u32 {
        return call.spirv(Op::ImageQuerySize, ty, &call.arguments);
    }
    call.spirv(Op::ImageQuerySizeLod, ty, &[call.arguments[0], call.literal(0)])
}

pub(crate) fn reverse<'c>(name: &Name, callee: &Declaration<'_, 'c>) -> Option<Rewrite<'c>> {
    let Instruction::Core(op) = name.instruction else { return None };
    let (shape, ty) = image(callee.parameters.first()?)?;
    let result = Some(&callee.result).filter(|result| is_number(result) && !is_float(result))?;
    if let Some(&(name, _, first)) = FORMATS.iter().find(|row| row.1 == op && is_int(result)) {
        return rewrite(move |call| {
            let value = call.opencl(name, call.int(), &[(call.arguments[0], ty.clone())])?;
            Some(call.resize(call.sub(value, call.literal(first)), call.ty(), false))
        });
    }
    (matches!(op, Op::ImageQuerySize | Op::ImageQuerySizeLod) && result.lanes() == shape.sizes()).then_some(())?;
    rewrite(move |call| {
        // OpenCL C can only ask about the first level.
        call.arguments[1..].iter().all(|level| level.is_zero()).then_some(())?;
        let query = |name, result| call.opencl(name, result, &[(call.arguments[0], ty.clone())]);
        let mut sizes = match shape.extents() {
            1 => vec![query(EXTENTS[0], call.int())?],
            count => {
                let extents = query(ALL_EXTENTS, call.int().vector(count.next_power_of_two()))?;
                if extents.ty() == call.ty() {
                    return Some(extents);
                }
                (0..count).map(|lane| call.extract(extents, lane)).collect()
            }
        };
        if shape.is_arrayed {
            sizes.push(query(ARRAY_SIZE, call.callee.size_type())?);
        }
        sizes.iter_mut().for_each(|size| *size = call.resize(*size, call.ty().scalar(), false));
        Some(if call.ty().is_vector() { call.composite(call.ty(), &sizes) } else { sizes[0] })
    })
}
