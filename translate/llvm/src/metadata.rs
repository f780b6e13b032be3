//! Metadata, and its attachment to values and modules.

use std::{borrow::Cow, ptr};

use crate::{
    Context, Module, Value, ValueKind,
    shim::{array, borrowed, borrowed_short, handle, terminated},
};

handle! {
    /// A node, a string or a value.
    Metadata: LLVMOpaqueMetadata
}

/// Where in the source an instruction comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceLocation<'c> {
    pub directory: &'c [u8],
    pub file: &'c [u8],
    pub line: u32,
    pub column: u32,
}

impl Context {
    pub fn md_string(&self, text: impl AsRef<[u8]>) -> Metadata<'_> {
        let text = text.as_ref();
        Metadata::new(ffi!(LLVMMDStringInContext2(self.raw(), text.as_ptr().cast(), text.len())))
    }

    pub fn md_i32(&self, value: u32) -> Metadata<'_> {
        self.const_i32(value).to_metadata()
    }

    pub fn md_node<'c>(&'c self, operands: &[Metadata<'c>]) -> Metadata<'c> {
        Metadata::new(ffi!(LLVMMDNodeInContext2(self.raw(), array(operands), operands.len())))
    }

    /// A distinct node that holds itself and then `operands`, as loops and alias scopes are named.
    pub fn md_self_node<'c>(&'c self, operands: &[Metadata<'c>]) -> Metadata<'c> {
        let mut all: Vec<_> = [ptr::null_mut()].into_iter().chain(operands.iter().map(|node| node.raw())).collect();
        Metadata::new(ffi!(ShimDistinctSelfNode(self.raw(), all.as_mut_ptr(), all.len())))
    }

    fn metadata_kind(&self, name: &str) -> u32 {
        ffi!(LLVMGetMDKindIDInContext(self.raw(), name.as_ptr().cast(), name.len() as u32))
    }
}

impl<'c> Metadata<'c> {
    pub fn is_node(self) -> bool {
        ffi!(ShimIsNode(self.raw()))
    }

    /// 0 for what is not a node.
    pub fn operand_count(self) -> usize {
        if self.is_node() { ffi!(ShimNodeSize(self.raw())) as usize } else { 0 }
    }

    /// `None` past the end, and for a `null` operand.
    pub fn operand(self, index: usize) -> Option<Self> {
        (index < self.operand_count()).then_some(())?;
        Self::nullable(ffi!(ShimNodeOperand(self.raw(), index as u32)))
    }

    /// The operands that are not `null`.
    pub fn operands(self) -> impl Iterator<Item = Self> + Clone {
        (0..self.operand_count()).filter_map(move |index| self.operand(index))
    }

    pub fn bytes(self) -> Option<&'c [u8]> {
        let is_string = !ffi!(ShimMetadataString(self.raw(), &mut 0)).is_null();
        is_string.then(|| borrowed(|length| ffi!(ShimMetadataString(self.raw(), length))))
    }

    pub fn text(self) -> Option<Cow<'c, str>> {
        self.bytes().map(String::from_utf8_lossy)
    }

    pub fn value(self) -> Option<Value<'c>> {
        Value::nullable(ffi!(ShimMetadataValue(self.raw())))
    }

    pub fn as_u32(self) -> Option<u32> {
        self.value()?.as_u32()
    }

    /// This metadata as an argument of a call.
    pub fn to_argument(self, context: &'c Context) -> Value<'c> {
        Value::new(ffi!(LLVMMetadataAsValue(context.raw(), self.raw())))
    }
}

impl<'c> Value<'c> {
    /// This value as metadata, or the metadata that an argument of kind [`ValueKind::Metadata`] holds.
    pub fn to_metadata(self) -> Metadata<'c> {
        Metadata::new(ffi!(LLVMValueAsMetadata(self.raw())))
    }

    /// The node attached to an instruction, a function or a variable.
    pub fn metadata(self, kind: &str) -> Option<Metadata<'c>> {
        self.has_metadata().then_some(())?;
        Metadata::nullable(ffi!(ShimGetMetadata(self.raw(), self.context().metadata_kind(kind))))
    }

    /// Attaches a node, or removes it. Values that take no metadata, such as folded constants, are left alone.
    #[track_caller]
    pub fn set_metadata(self, kind: &str, node: impl Into<Option<Metadata<'c>>>) {
        let node = node.into();
        assert!(node.is_none_or(Metadata::is_node));
        if self.kind() == ValueKind::Instruction || self.is_global_object() {
            let node = node.map_or(ptr::null_mut(), Metadata::raw);
            ffi!(ShimSetMetadata(self.raw(), self.context().metadata_kind(kind), node));
        }
    }

    pub fn location(self) -> Option<SourceLocation<'c>> {
        let raw = self.is_instruction().then_some(self.raw())?;
        Metadata::nullable(ffi!(LLVMInstructionGetDebugLoc(raw)))?;
        Some(SourceLocation {
            directory: borrowed_short(|length| ffi!(LLVMGetDebugLocDirectory(raw, length))),
            file: borrowed_short(|length| ffi!(LLVMGetDebugLocFilename(raw, length))),
            line: ffi!(LLVMGetDebugLocLine(raw)),
            column: ffi!(LLVMGetDebugLocColumn(raw)),
        })
    }

    /// The place, as `file:line:column`, in the function that this instruction was last inlined into.
    pub fn outermost_source(self) -> Option<String> {
        let calls = std::iter::successors(self.debug_location(), |location| location.debug_fields().extra);
        let crate::DebugFields { scope, line, column, .. } = calls.take(MOST_INLINED).last()?.debug_fields();
        let file = scope?.debug_fields().file?.operand(0)?.text()?;
        (line != 0).then(|| format!("{file}:{line}:{column}"))
    }

    /// Gives this instruction the source location of another.
    pub fn copy_location_from(self, from: Self) {
        if self.is_instruction() && from.is_instruction() {
            let location = ffi!(LLVMInstructionGetDebugLoc(from.raw()));
            ffi!(LLVMInstructionSetDebugLoc(self.raw(), location));
        }
    }
}

impl common::Culprit for Value<'_> {
    fn source(&self) -> Option<String> {
        let SourceLocation { file, line, column, .. } = self.location().filter(|location| location.line != 0)?;
        Some(format!("{}:{line}:{column}", String::from_utf8_lossy(file)))
    }
}

impl<'c> Module<'c> {
    pub fn has_named_metadata(&self, name: &str) -> bool {
        !ffi!(LLVMGetNamedMetadata(self.raw(), name.as_ptr().cast(), name.len())).is_null()
    }

    pub fn named_metadata(&self, name: &str) -> Vec<Metadata<'c>> {
        let name = terminated(name);
        let mut nodes =
            vec![ptr::null_mut(); ffi!(LLVMGetNamedMetadataNumOperands(self.raw(), name.as_ptr())) as usize];
        ffi!(LLVMGetNamedMetadataOperands(self.raw(), name.as_ptr(), nodes.as_mut_ptr()));
        nodes.into_iter().map(|node| Value::new(node).to_metadata()).collect()
    }

    /// Appends nodes to the list of this name, which is made even if there are none.
    #[track_caller]
    pub fn add_named_metadata(&self, name: &str, nodes: &[Metadata<'c>]) {
        ffi!(LLVMGetOrInsertNamedMetadata(self.raw(), name.as_ptr().cast(), name.len()));
        let name = terminated(name);
        for node in nodes {
            assert!(node.is_node());
            ffi!(LLVMAddNamedMetadataOperand(self.raw(), name.as_ptr(), node.to_argument(self.context()).raw()));
        }
    }
}

/// The verifier lets a location be inlined into itself.
const MOST_INLINED: usize = 1 << 12;
