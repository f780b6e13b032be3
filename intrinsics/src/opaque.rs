//! SPIR-V's opaque types, and the names that OpenCL C, clang and the friendly form give them.

use spirv::{Dim, Op};

use crate::{
    friendly::{op_name, op_named},
    mangle::Type,
};

/// An opaque type with the operands of its `OpType*`, which `target("spirv.*", ...)` has too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    /// Such as `Op::TypeImage`. A sampled image has the operands of its image.
    pub op: Op,
    /// The sampled type of an image, or the component type of a matrix.
    pub element: Option<Type>,
    /// For an image: dim, depth, arrayed, multisampled, sampled, format and access. For a pipe: access.
    pub literals: Vec<u32>,
}

/// The types without operands: opcode, mangled name, name in OpenCL C.
const SIMPLE: &[(Op, &str, &str)] = &[
    (Op::TypeSampler, "ocl_sampler", "sampler_t"),
    (Op::TypeEvent, "ocl_event", "event_t"),
    (Op::TypeDeviceEvent, "ocl_clkevent", "clk_event_t"),
    (Op::TypeQueue, "ocl_queue", "queue_t"),
    (Op::TypeReserveId, "ocl_reserveid", "reserve_id_t"),
];

/// The types of motion estimation, whose names in OpenCL C are `intel_sub_group_avc_<name>_t`.
const MOTION: &[(Op, &str)] = &[
    (Op::TypeAvcMcePayloadINTEL, "mce_payload"),
    (Op::TypeAvcImePayloadINTEL, "ime_payload"),
    (Op::TypeAvcRefPayloadINTEL, "ref_payload"),
    (Op::TypeAvcSicPayloadINTEL, "sic_payload"),
    (Op::TypeAvcMceResultINTEL, "mce_result"),
    (Op::TypeAvcImeResultINTEL, "ime_result"),
    (Op::TypeAvcRefResultINTEL, "ref_result"),
    (Op::TypeAvcSicResultINTEL, "sic_result"),
    (Op::TypeAvcImeResultSingleReferenceStreamoutINTEL, "ime_result_single_reference_streamout"),
    (Op::TypeAvcImeResultDualReferenceStreamoutINTEL, "ime_result_dual_reference_streamout"),
    (Op::TypeAvcImeSingleReferenceStreaminINTEL, "ime_single_reference_streamin"),
    (Op::TypeAvcImeDualReferenceStreaminINTEL, "ime_dual_reference_streamin"),
];

/// OpenCL C's images: name, dimensionality, then depth, arrayed and multisampled.
const IMAGES: &[(&str, Dim, [u32; 3])] = &[
    ("image1d", Dim::Dim1D, [0, 0, 0]),
    ("image1d_array", Dim::Dim1D, [0, 1, 0]),
    ("image1d_buffer", Dim::DimBuffer, [0, 0, 0]),
    ("image2d", Dim::Dim2D, [0, 0, 0]),
    ("image2d_array", Dim::Dim2D, [0, 1, 0]),
    ("image2d_depth", Dim::Dim2D, [1, 0, 0]),
    ("image2d_array_depth", Dim::Dim2D, [1, 1, 0]),
    ("image2d_msaa", Dim::Dim2D, [0, 0, 1]),
    ("image2d_array_msaa", Dim::Dim2D, [0, 1, 1]),
    ("image2d_msaa_depth", Dim::Dim2D, [1, 0, 1]),
    ("image2d_array_msaa_depth", Dim::Dim2D, [1, 1, 1]),
    ("image3d", Dim::Dim3D, [0, 0, 0]),
];

/// By the value of `AccessQualifier`.
const ACCESS: [&str; 3] = ["_ro", "_wo", "_rw"];

impl Opaque {
    /// A type that has no operands.
    pub fn simple(op: Op) -> Self {
        Self { op, element: None, literals: Vec::new() }
    }

    /// Reads any name of an opaque type:
    ///
    /// - in a mangling: `ocl_image2d_ro`, `ocl_event`, `__spirv_Image__void_1_0_0_0_0_0_0`, `__spirv_Event`;
    /// - of a struct: `opencl.image2d_ro_t`, `opencl.pipe_wo_t`, `spirv.Image._void_1_0_0_0_0_0_0`;
    /// - of a target extension type, whose operands the caller then adds: `spirv.Image`;
    /// - in OpenCL C and `kernel_arg_type`: `image2d_t`, `sampler_t`.
    ///
    /// An image or a pipe whose name gives no access is read-only.
    pub fn parse(name: &str) -> Option<Self> {
        if let Some(name) = name.strip_prefix("__spirv_") {
            return Self::parse_spirv(name, "__");
        }
        if let Some(name) = name.strip_prefix("spirv.") {
            return Self::parse_spirv(name, "._");
        }
        let name = name.strip_prefix("opencl.").unwrap_or(name);
        if let Some(row) = SIMPLE.iter().find(|row| row.1 == name || row.2 == name) {
            return Some(Self::simple(row.0));
        }
        if let Some(name) = name.trim_start_matches("ocl_").strip_prefix("intel_sub_group_avc_") {
            return MOTION.iter().find(|row| Some(row.1) == name.strip_suffix("_t")).map(|row| Self::simple(row.0));
        }
        let name = name.strip_prefix("ocl_").or_else(|| name.strip_suffix("_t"))?;
        let access = ACCESS.iter().zip(0..).find_map(|(suffix, access)| Some((name.strip_suffix(suffix)?, access)));
        let (name, access) = access.unwrap_or((name, 0));
        if name == "pipe" {
            return Some(Self { op: Op::TypePipe, element: None, literals: vec![access] });
        }
        // SPIR 1.2 manglings have no underscores, as in `ocl_image2darray`.
        let &(_, dim, [depth, arrayed, multisampled]) =
            IMAGES.iter().find(|row| row.0 == name || row.0.bytes().filter(|c| *c != b'_').eq(name.bytes()))?;
        let literals = vec![dim as u32, depth, arrayed, multisampled, 0, 0, access];
        Some(Self { op: Op::TypeImage, element: Some(Type::Void), literals })
    }

    fn parse_spirv(name: &str, separator: &str) -> Option<Self> {
        let (name, operands) = name.split_once(separator).unwrap_or((name, ""));
        let mut opaque = Self::simple(op_named(&format!("Type{name}"))?);
        let mut operands = operands.split('_').filter(|word| !word.is_empty()).peekable();
        if let Some(element) = operands.next_if(|word| !word.starts_with(|c: char| c.is_ascii_digit())) {
            opaque.element = Some(if element == "bfloat16" { Type::BFloat } else { Type::from_opencl_name(element)? });
        }
        opaque.literals = operands.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        Some(opaque)
    }

    /// The opaque type that a parameter has: `ocl_event` itself, or a pointer to `__spirv_Event`.
    pub fn of_parameter(ty: &Type) -> Option<Self> {
        match (ty, ty.pointee()) {
            (Type::Named(name), _) if name.starts_with("ocl_") => Self::parse(name),
            (_, Some(Type::Named(name))) if name.starts_with("__spirv_") => Self::parse(name),
            _ => None,
        }
    }

    /// The name of the target extension type, such as `spirv.Image`.
    pub fn target_name(&self) -> String {
        format!("spirv.{}", op_name(self.op).trim_start_matches("Type"))
    }

    /// The address space of the pointer that stands for this type in manglings and in older IR.
    pub fn address_space(&self) -> u32 {
        match self.op {
            Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeQueue | Op::TypeReserveId => 0,
            _ if self.is_for_motion() => 0,
            Op::TypeSampler => 2,
            _ => 1,
        }
    }

    /// The parameter type in a friendly call, such as a global pointer to `__spirv_Image__void_1_0_0_0_0_0_0`.
    pub fn friendly_type(&self) -> Type {
        let element = self.element.iter().map(|element| match element {
            Type::Int { bits: 32, .. } => "uint".to_owned(),
            Type::BFloat => "bfloat16".to_owned(),
            _ => element.opencl_name().unwrap_or_else(|| element.to_string()),
        });
        let operands: Vec<_> = element.chain(self.literals.iter().map(u32::to_string)).collect();
        let separator = if operands.is_empty() { "" } else { "__" };
        let name = format!("__spirv_{}{separator}{}", op_name(self.op).trim_start_matches("Type"), operands.join("_"));
        Type::pointer(Type::Named(name), self.address_space())
    }

    /// The parameter type in an OpenCL C call, such as `ocl_image2d_ro`, if OpenCL C has this type.
    pub fn opencl_type(&self) -> Option<Type> {
        Some(Type::Named(match self.op {
            Op::TypeImage => format!("ocl_{}{}", self.image_name()?, ACCESS.get(self.access() as usize)?),
            Op::TypePipe => "ocl_pipe".to_owned(),
            _ if self.is_for_motion() => format!("ocl_{}", self.opencl_name()?),
            op => SIMPLE.iter().find(|row| row.0 == op)?.1.to_owned(),
        }))
    }

    /// The name in OpenCL C source and in `kernel_arg_type`, such as `image2d_t`.
    pub fn opencl_name(&self) -> Option<String> {
        match self.op {
            Op::TypeImage => Some(format!("{}_t", self.image_name()?)),
            op => match MOTION.iter().find(|row| row.0 == op) {
                Some((_, name)) => Some(format!("intel_sub_group_avc_{name}_t")),
                None => Some(SIMPLE.iter().find(|row| row.0 == op)?.2.to_owned()),
            },
        }
    }

    /// Whether it is a payload, a result or a stream of motion estimation.
    pub fn is_for_motion(&self) -> bool {
        MOTION.iter().any(|row| row.0 == self.op)
    }

    /// The `AccessQualifier` of an image or a pipe; read-only if it has none.
    pub fn access(&self) -> u32 {
        self.literals.get(if self.op == Op::TypePipe { 0 } else { 6 }).copied().unwrap_or(0)
    }

    fn image_name(&self) -> Option<&'static str> {
        let &[dim, depth, arrayed, multisampled] = self.literals.first_chunk()?;
        let flags = [u32::from(depth == 1), arrayed, multisampled];
        IMAGES.iter().find(|row| row.1 as u32 == dim && row.2 == flags).map(|row| row.0)
    }
}

impl Type {
    /// The pointee of a real pointer: one that does not stand for an opaque type.
    pub fn addressed(&self) -> Option<&Self> {
        self.pointee().filter(|_| Opaque::of_parameter(self).is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_names_the_same_type() {
        let image = Opaque::parse("ocl_image2d_array_depth_wo").unwrap();
        assert_eq!(image.literals, [1, 1, 1, 0, 0, 0, 1]);
        assert_eq!(image.friendly_type().to_string(), "PU3AS133__spirv_Image__void_1_1_1_0_0_0_1");
        for name in ["opencl.image2d_array_depth_wo_t", "spirv.Image._void_1_1_1_0_0_0_1"] {
            assert_eq!(Opaque::parse(name).as_ref(), Some(&image));
        }
        for opaque in [image, Opaque::simple(Op::TypeDeviceEvent), Opaque::parse("opencl.pipe_ro_t").unwrap()] {
            assert_eq!(Opaque::of_parameter(&opaque.friendly_type()).as_ref(), Some(&opaque));
            assert_eq!(Opaque::of_parameter(&opaque.opencl_type().unwrap()), Some(opaque));
        }
    }
}
