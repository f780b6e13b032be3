//! The `kernel_arg_*` metadata, from which runtimes answer `clGetKernelArgInfo` and learn how to pass arguments.

use common::Result;
use llvm::{AddressSpace, Function, Metadata, Spir, TypeKind};
use spirv::{Decoration, FunctionParameterAttribute as Attribute, Op};

use crate::{
    globals::{Shape, Ty},
    reader::Reader,
    source::{self, Id, Inst},
};

/// How far a type's name follows pointers, which may form a cycle.
const MOST_INDIRECTIONS: usize = 16;

struct Argument {
    address_space: AddressSpace,
    access: &'static str,
    type_name: String,
    qualifiers: String,
}

impl<'c> Reader<'_, 'c> {
    pub(super) fn describe_arguments(&mut self, kernel: Function<'c>, function: &source::Function) -> Result<()> {
        let arguments =
            function.parameters.iter().map(|&inst| self.describe_argument(inst)).collect::<Result<Vec<_>>>()?;
        let context = self.context;
        let strings = |field: fn(&Argument) -> &str| {
            context.md_node(&arguments.iter().map(|argument| context.md_string(field(argument))).collect::<Vec<_>>())
        };
        let spaces: Vec<_> = arguments.iter().map(|argument| argument.address_space.number()).collect();
        kernel.set_metadata("kernel_arg_addr_space", self.numbers(&spaces));
        kernel.set_metadata("kernel_arg_access_qual", strings(|argument| argument.access));
        let types = strings(|argument| &argument.type_name);
        for (key, derived) in
            [("kernel_arg_type", types), ("kernel_arg_type_qual", strings(|argument| &argument.qualifiers))]
        {
            kernel.set_metadata(key, self.preserved_strings(key, kernel).unwrap_or(derived));
        }
        kernel.set_metadata("kernel_arg_base_type", types);
        if self.options.kernel_arg_names {
            let name = |parameter: &Inst| context.md_string(self.source.name(parameter.id).unwrap_or_default());
            kernel.set_metadata(
                "kernel_arg_name",
                context.md_node(&function.parameters.iter().map(name).collect::<Vec<_>>()),
            );
        }
        Ok(())
    }

    fn describe_argument(&mut self, inst: Inst) -> Result<Argument> {
        let (ty, opaque, decorations) = (self.ty(inst.ty)?, self.opaque(inst.ty)?, self.source.decorations(inst.id));
        let memory_object = opaque.filter(|opaque| matches!(opaque.op, Op::TypeImage | Op::TypePipe));
        let access = memory_object
            .as_ref()
            .and_then(|object| ["read_only", "write_only", "read_write"].get(object.access() as usize));
        let qualifiers = [
            (decorations.has(Decoration::Volatile), "volatile"),
            (decorations.has_attribute(Attribute::NoAlias), "restrict"),
            (memory_object.as_ref().is_some_and(|object| object.op == Op::TypePipe), "pipe"),
        ];
        let qualifiers: Vec<_> = qualifiers.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word).collect();
        let named_type = match ty.shape {
            Shape::Pointer(pointee) if decorations.has_attribute(Attribute::ByVal) => pointee,
            _ => inst.ty,
        };
        Ok(Argument {
            address_space: if memory_object.is_some() {
                Spir::GLOBAL
            } else {
                ty.llvm.address_space().unwrap_or_default()
            },
            access: access.unwrap_or(&"none"),
            type_name: self.type_name(named_type, decorations.has_attribute(Attribute::Zext))?,
            qualifiers: qualifiers.join(" "),
        })
    }

    /// The type's name in OpenCL C, as far as SPIR-V tells it.
    fn type_name(&mut self, mut id: Id, is_unsigned: bool) -> Result<String> {
        let mut suffix = String::new();
        let mut ty = self.ty(id)?;
        for _ in 0..MOST_INDIRECTIONS {
            (id, suffix) = match ty.shape {
                Shape::Pointer(pointee) => (pointee, format!("*{suffix}")),
                Shape::Sequence(inner) | Shape::Matrix(inner)
                    if ty.llvm.is_vector() || ty.shape == Shape::Matrix(inner) =>
                {
                    (inner, format!("{}{suffix}", ty.llvm.member_count()))
                }
                _ => break,
            };
            ty = self.ty(id)?;
        }
        Ok(self.innermost_name(id, ty, is_unsigned)? + &suffix)
    }

    fn innermost_name(&mut self, id: Id, ty: Ty<'c>, is_unsigned: bool) -> Result<String> {
        if let Some(opaque) = self.opaque(id)? {
            let fallback = || if opaque.op == Op::TypePipe { "pipe".to_owned() } else { opaque.target_name() };
            return Ok(opaque.opencl_name().unwrap_or_else(fallback));
        }
        Ok(match ty.llvm.kind() {
            TypeKind::Pointer => "int*".to_owned(),
            TypeKind::Array => "array".to_owned(),
            TypeKind::Struct => {
                // LLVM's own name may have gained a suffix.
                let stated = self.source.name(id).map(|name| String::from_utf8_lossy(&name).into_owned());
                let name = if ty.llvm.is_opaque_struct() { ty.llvm.name() } else { stated }.unwrap_or_default();
                match name.split_once('.') {
                    Some((tag @ ("struct" | "union"), name)) => format!("{tag} {name}"),
                    _ => name,
                }
            }
            _ => match (self.mangled(id)?.with_unsigned(is_unsigned).opencl_name(), ty.llvm.int_width()) {
                (Some(name), _) => name,
                (None, Some(width)) => format!("{}int{width}_t", if is_unsigned { "u" } else { "" }),
                (None, None) => ty.llvm.to_string(),
            },
        })
    }

    /// The list that a writer kept in an `OpString` such as `kernel_arg_type.NAME.int*,pair<a, b>,`.
    fn preserved_strings(&self, key: &str, kernel: Function<'c>) -> Option<Metadata<'c>> {
        let strings = Some(&self.source.argument_strings).filter(|_| self.options.kernel_arg_type_strings)?;
        let prefix = [key.as_bytes(), b".", kernel.name_bytes(), b"."].concat();
        let list = strings.get(strings.partition_point(|string| *string < prefix))?.strip_prefix(&prefix[..])?;
        let mut depth = 0_i32;
        let items = list.split_inclusive(|&byte| {
            depth += i32::from(matches!(byte, b'<' | b'(')) - i32::from(matches!(byte, b'>' | b')'));
            byte == b',' && depth == 0
        });
        let items: Vec<_> = items.map(|item| self.context.md_string(item.strip_suffix(b",").unwrap_or(item))).collect();
        Some(self.context.md_node(&items))
    }
}
