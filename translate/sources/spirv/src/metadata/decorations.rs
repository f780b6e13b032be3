//! Decorations as `!spirv.Decorations`, `!spirv.ParameterDecorations` and `llvm.global.annotations`.

use common::{Result, TargetEnv};
use llvm::{AddressSpace, Function, Linkage, Metadata, Opcode, Value};
use mapping::properties::MEMORY_ATTRIBUTES;
use spirv::Decoration;
use spv::grammar::{self, OperandKind};

use crate::{
    entities::Entity,
    reader::Reader,
    source::{self, Decorated, Decorations, Id},
};

impl<'c> Reader<'_, 'c> {
    /// The friendly form keeps all decorations. The others keep them only where one says what LLVM IR cannot.
    pub fn attach_decorations(&mut self, value: Value<'c>, id: Id) -> Result<()> {
        let decorations = self.source.decorations(id);
        let is_rounded = decorations.has(Decoration::FPRoundingMode) && !value.is(Opcode::Call);
        if is_rounded || self.options.target_env == TargetEnv::SpirvIr && !decorations.0.is_empty() {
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
        if let (Some(kind), &[id]) = (Decoration::from_u32(kind).and_then(mapping::literal_form), operands) {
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

    /// Lists the annotations of functions and global variables, as clang does for its `annotate` attribute.
    pub(super) fn list_annotations(&mut self) -> Result<()> {
        let (source, context) = (self.source, self.context);
        let pointer = context.pointer(AddressSpace::DEFAULT);
        let mut rows = Vec::new();
        for inst in source.globals.iter().chain(source.functions.iter().map(|function| &function.header)) {
            let symbol = match self.entities.peek(inst.id) {
                Entity::Function(function) => *function,
                Entity::Value(typed) if typed.value.as_global().is_some() => typed.value,
                _ => continue,
            };
            for mut text in annotations(source.decorations(inst.id)).map_err(|error| source.locate(error, inst.raw))? {
                text.push(0);
                let text = context.const_bytes(&text);
                let string = self.module.add_global("", text.ty(), AddressSpace::DEFAULT);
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

/// Each `UserSemantic` string, and one such as `{memory:MLAB}{bank_bits:2,3}` for all the memory attributes.
fn annotations(decorations: Decorations) -> Result<Vec<Vec<u8>>> {
    let mut memory = String::new();
    for (kind, name) in MEMORY_ATTRIBUTES {
        let Some(mut operands) = decorations.all(kind).next() else { continue };
        let mut fields = vec![name.to_owned()];
        while matches!(kind, Decoration::MemoryALTERA | Decoration::MergeALTERA) && !operands.is_empty() {
            let (text, rest) = spv::read_string(operands)?;
            fields.push(String::from_utf8_lossy(&text).into_owned());
            operands = rest;
        }
        fields.extend(operands.iter().map(u32::to_string).reduce(|list, number| list + "," + &number));
        memory += &format!("{{{}}}", fields.join(":"));
    }
    let semantics = decorations.all(Decoration::UserSemantic).map(|operands| Ok(spv::read_string(operands)?.0));
    semantics.chain((!memory.is_empty()).then(|| Ok(memory.into_bytes()))).collect()
}
