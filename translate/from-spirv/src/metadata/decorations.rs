//! Decorations as `!spirv.Decorations`, `!spirv.ParameterDecorations` and `llvm.global.annotations`.

use common::{Result, TargetEnv};
use llvm::{Function, Linkage, Metadata, Opcode, Value};
use spirv::Decoration;
use spv::grammar::{self, OperandKind};

use crate::{
    reader::{Entity, Reader},
    source::{self, Decorated, Id},
};

impl<'c> Reader<'_, 'c> {
    /// The friendly form keeps all decorations. OpenCL C has no place for them.
    pub fn attach_decorations(&mut self, value: Value<'c>, id: Id) -> Result<()> {
        if self.options.target_env == TargetEnv::SpirvIr && !self.source.decorations(id).0.is_empty() {
            value.set_metadata("spirv.Decorations", self.decoration_list(id)?);
        }
        Ok(())
    }

    pub(super) fn attach_parameter_decorations(
        &mut self,
        llvm: Function<'c>,
        function: &source::Function,
    ) -> Result<()> {
        let lists = function.parameters.iter().map(|parameter| self.decoration_list(parameter.id));
        let lists = lists.collect::<Result<Vec<_>>>()?;
        llvm.set_metadata("spirv.ParameterDecorations", self.context.md_node(&lists));
        Ok(())
    }

    fn decoration_list(&mut self, id: Id) -> Result<Metadata<'c>> {
        let mut nodes = Vec::new();
        for &decorated in self.source.decorations(id).0 {
            nodes.extend(self.decoration(decorated)?);
        }
        Ok(self.context.md_node(&nodes))
    }

    /// The decoration's number, then its operands. `None` if it refers to ids, which LLVM IR does not keep.
    fn decoration(&mut self, Decorated { kind, mut operands }: Decorated) -> Result<Option<Metadata<'c>>> {
        let literal_form = match Decoration::from_u32(kind) {
            Some(Decoration::AlignmentId) => Some(Decoration::Alignment),
            Some(Decoration::MaxByteOffsetId) => Some(Decoration::MaxByteOffset),
            _ => None,
        };
        if let (Some(kind), &[id]) = (literal_form, operands) {
            return Ok(u32::try_from(self.integer(id)?).ok().map(|value| self.numbers(&[kind as u32, value])));
        }
        let context = self.context;
        let mut fields = vec![context.md_i32(kind)];
        let slots = grammar::enumerant(OperandKind::Decoration, kind).map(|known| known.additional_operands());
        for slot in slots.unwrap_or_default() {
            if grammar::is_id(slot.kind) {
                return Ok(None);
            } else if slot.kind == OperandKind::LiteralString {
                let (text, rest) = spv::read_string(operands)?;
                fields.push(context.md_string(text));
                operands = rest;
            } else {
                fields.extend(operands.split_off_first().map(|&word| context.md_i32(word)));
            }
        }
        fields.extend(operands.iter().map(|&word| context.md_i32(word)));
        Ok(Some(context.md_node(&fields)))
    }

    /// `UserSemantic` on a function or a global variable is what clang's `annotate` attribute gives.
    pub(super) fn list_annotations(&mut self) -> Result<()> {
        let (source, context) = (self.source, self.context);
        let pointer = context.pointer(0);
        let mut rows = Vec::new();
        for inst in source.globals.iter().chain(source.functions.iter().map(|function| &function.header)) {
            let symbol = match self.peek(inst.id) {
                Entity::Function(function) => *function,
                Entity::Value(typed) if typed.value.as_global().is_some() => typed.value,
                _ => continue,
            };
            for operands in source.decorations(inst.id).all(Decoration::UserSemantic) {
                let (mut text, _) = spv::read_string(operands)?;
                text.push(0);
                let text = context.const_bytes(&text);
                let string = self.module.add_global("", text.ty(), 0);
                string.set_linkage(Linkage::Private);
                string.set_initializer(text);
                string.set_read_only(true);
                string.set_unnamed_address();
                string.set_section("llvm.metadata");
                let address =
                    (symbol.ty() != pointer).then(|| symbol.const_cast(Opcode::AddrSpaceCast, pointer)).flatten();
                rows.push(vec![
                    address.unwrap_or(symbol),
                    *string,
                    pointer.zero(),
                    context.const_i32(0),
                    pointer.zero(),
                ]);
            }
        }
        self.add_list("llvm.global.annotations", &rows).into_iter().for_each(|list| list.set_section("llvm.metadata"));
        Ok(())
    }
}
