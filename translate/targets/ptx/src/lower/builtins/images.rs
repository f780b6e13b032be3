//! An image that is only read is a texture object, and any other a surface object. A sampler is OpenCL C's bits.

use intrinsics::friendly::Name;
use llvm::{Function, Metadata, Module, Opcode, Type, Value};
use passes::builtins::{Site, core, resized, widened};
use spirv::{AccessQualifier, Dim, ImageOperands, Op};

use super::sampling::{Sampler, sample};
use crate::lower::intrinsics::assembly;

/// The metadata in which a call keeps the parameters of its image's type.
const TYPE: &str = "ptx.image";

pub(in crate::lower) fn handle_type(ty: Type<'_>) -> Option<Type<'_>> {
    let (image, sampler) = (ty.context().int(64), ty.context().int(32));
    Some(match &*ty.name()? {
        "spirv.Image" => image,
        "spirv.Sampler" => sampler,
        "spirv.SampledImage" => ty.context().structure(&[image, sampler], false),
        _ => return None,
    })
}

/// To be called before the handles lose their types.
pub(in crate::lower) fn note_types(module: &Module<'_>) {
    let context = module.context();
    for call in module.functions().filter(|function| analysis::is_builtin(*function)).flat_map(Function::calls) {
        if let Some((_, numbers)) = call.arguments().next().and_then(|image| image.ty().target_parameters()) {
            call.set_metadata(
                TYPE,
                context.md_node(&numbers.into_iter().map(|it| context.md_i32(it)).collect::<Vec<_>>()),
            );
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Image {
    pub axes: u32,
    pub is_array: bool,
    is_texture: bool,
}

impl Image {
    fn of(call: Value<'_>) -> Option<Self> {
        let numbers: Vec<_> = call.metadata(TYPE)?.operands().filter_map(Metadata::as_u32).collect();
        let [dimensions, _depth, is_array, 0, _sampled, _format, access] = numbers[..] else { return None };
        let axes = match Dim::from_u32(dimensions)? {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim2D => 2,
            Dim::Dim3D if is_array == 0 => 3,
            _ => return None,
        };
        Some(Self { axes, is_array: is_array != 0, is_texture: access == AccessQualifier::ReadOnly as u32 })
    }

    fn geometry(self) -> String {
        format!("{}{}d", if self.is_array { "a" } else { "" }, self.axes)
    }

    /// OpenCL's coordinates, in which the layer is last.
    pub fn coordinates<'c>(self, e: &Site<'_, 'c>, vector: Value<'c>) -> Option<Vec<Value<'c>>> {
        let all = if vector.ty().is_vector() { e.lanes_of(vector) } else { vec![vector] };
        all.get(..(self.axes + u32::from(self.is_array)) as usize)
            .filter(|_| vector.ty().scalar().width() == Some(32))
            .map(<[_]>::to_vec)
    }

    /// The handle, and then PTX's coordinates: the layer is first, and there are 1, 2 or 4.
    fn address<'c>(self, e: &Site<'_, 'c>, handle: Value<'c>, place: &[Value<'c>]) -> Vec<Value<'c>> {
        let mut coordinates = place.to_vec();
        coordinates.rotate_right(self.is_array.into());
        coordinates.resize(place.len().next_power_of_two(), e.context().const_i32(0));
        [vec![handle], coordinates].concat()
    }

    /// The size along an axis. After the last comes the number of layers.
    pub fn size<'c>(self, e: &Site<'_, 'c>, handle: Value<'c>, axis: u32) -> Value<'c> {
        let query = if axis == self.axes { "array_size" } else { ["width", "height", "depth"][axis as usize] };
        let opcode = if self.is_texture { "txq" } else { "suq" };
        assembly(e, &format!("{opcode}.{query}.b32 $0, [$1];"), e.context().int(32), &[handle])
    }

    /// The four channels of one texel, as `float`s or as integers of 32 bits.
    pub fn fetch<'c>(self, e: &Site<'_, 'c>, handle: Value<'c>, place: &[Value<'c>], channel: Type<'c>) -> Value<'c> {
        let (address, class) = (self.address(e, handle, place), if channel.is_int() { "u32" } else { "f32" });
        let text =
            format!("tex.{}.v4.{class}.s32 {}, [$4, {}];", self.geometry(), list(0, 4), list(5, address.len() - 1));
        let texel = assembly(e, &text, e.context().structure(&[channel; 4], false), &address);
        e.composite(channel.vector(4), &[0, 1, 2, 3].map(|index| e.extract(texel, index)))
    }

    fn write<'c>(
        self,
        e: &Site<'_, 'c>,
        handle: Value<'c>,
        place: &[Value<'c>],
        texel: Value<'c>,
    ) -> Option<Value<'c>> {
        let given = if texel.ty().is_vector() { e.lanes_of(texel) } else { vec![texel] };
        let bits = |channel: Value<'c>| {
            let wide = if channel.ty().is_int() { channel } else { widened(e, channel) };
            (wide.ty().width() == Some(32)).then(|| e.bitcast(wide, e.context().int(32)))
        };
        let channels = given.into_iter().cycle().take(4).map(bits).collect::<Option<Vec<_>>>()?;
        let address = self.address(e, handle, place);
        let text = format!(
            "sust.p.{}.v4.b32.trap [$0, {}], {};",
            self.geometry(),
            list(1, address.len() - 1),
            list(address.len(), 4)
        );
        Some(assembly(e, &text, e.context().void(), &[address, channels].concat()))
    }
}

fn list(first: usize, count: usize) -> String {
    format!("{{{}}}", (first..first + count).map(|number| format!("${number}")).collect::<Vec<_>>().join(", "))
}

/// Whether the image operands ask for no more than level 0 and a way to extend integers.
fn is_plain(operands: &[Value<'_>]) -> bool {
    let Some((mask, rest)) = operands.split_first() else { return true };
    let known = ImageOperands::LOD | ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND;
    mask.as_u32().is_some_and(|mask| mask & !known.bits() == 0) && rest.iter().all(|level| level.is_zero())
}

pub(super) fn lower<'c>(e: &Site<'_, 'c>, name: &Name, arguments: &[Value<'c>]) -> Option<Value<'c>> {
    let (ty, image) = (e.site().ty(), || Image::of(e.site()));
    let channel = || if ty.scalar().is_int() { Some(e.context().int(32)) } else { e.context().float(32) };
    let as_result = |texel: Value<'c>| {
        let convert = |index| match e.extract(texel, index) {
            channel if channel.ty().is_int() => e.cast(Opcode::Trunc, channel, ty.scalar()),
            channel => resized(e, channel, ty.scalar()),
        };
        (ty.scalar().width()? <= 32).then_some(())?;
        match ty.lanes() {
            Some(4) => Some(e.composite(ty, &[0, 1, 2, 3].map(convert))),
            lanes => lanes.is_none().then(|| convert(0)),
        }
    };
    let texels = |image: Image, place| image.coordinates(e, place).filter(|place| place[0].ty().is_int());
    match (core(name)?, arguments) {
        (Op::ConstantSampler, &[addressing, is_normalised, filter]) => Some(e.context().const_i32(Sampler::bits(
            addressing.as_u32()?,
            !is_normalised.is_zero(),
            !filter.is_zero(),
        ))),
        (Op::SampledImage, [_, _]) => ty.is_struct().then(|| e.composite(ty, arguments)),
        (Op::Image, &[pair]) => pair.ty().is_struct().then(|| e.extract(pair, 0)),
        (Op::ImageRead, &[handle, place, ref rest @ ..]) if is_plain(rest) => {
            let image = image().filter(|image| image.is_texture)?;
            as_result(image.fetch(e, handle, &texels(image, place)?, channel()?))
        }
        (Op::ImageSampleExplicitLod, &[pair, place, ref rest @ ..]) if is_plain(rest) && pair.ty().is_struct() => {
            as_result(sample(e, image().filter(|image| image.is_texture)?, pair, place, channel()?)?)
        }
        (Op::ImageWrite, &[handle, place, texel, ref rest @ ..]) if is_plain(rest) => {
            let image = image().filter(|image| !image.is_texture)?;
            image.write(e, handle, &texels(image, place)?, texel)
        }
        (Op::ImageQuerySize | Op::ImageQuerySizeLod, &[handle, ref level @ ..])
            if level.iter().all(|it| it.is_zero()) =>
        {
            let image = image().filter(|image| {
                ty.scalar().is_int() && ty.lanes().unwrap_or(1) == image.axes + u32::from(image.is_array)
            })?;
            let size = |axis| e.resize(image.size(e, handle, axis), ty.scalar(), false);
            Some(ty.lanes().map_or_else(|| size(0), |lanes| e.composite(ty, &(0..lanes).map(size).collect::<Vec<_>>())))
        }
        _ => None,
    }
}
