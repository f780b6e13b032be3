//! Debug info. Every kind of node is read and built as the same flat [`DebugFields`].

use std::{ptr, slice};

use crate::{Block, Builder, Context, Metadata, Value, shim::array};

/// The class of a debug-info node, and what its less obvious fields hold. `shim/debug.cpp` has the same list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum DebugKind {
    #[default]
    Other,
    /// `extra`: directory. `encoding`: kind of checksum. `details`: checksum, text.
    File,
    /// `name`: producer. `extra`: flags. `encoding`: language. `index`: emission kind. `offset` and `linkage_name`:
    /// id and name of the split unit. `details`: enums, retained types, globals, imports.
    Unit,
    Basic,
    /// `details`: location, length.
    String,
    /// `index`: address space plus one. `extra`: a static member's value, or the class of a pointer to a member.
    Derived,
    /// `linkage_name`: identifier. `declaration`: discriminant. `details`: location, associated, allocated, rank.
    Composite,
    Signature,
    /// `details`: lower bound, upper bound, count, stride.
    Subrange,
    /// `offset`: value. `index`: whether it is unsigned.
    Enumerator,
    /// `index`: scope line. `elements`: retained nodes. `extra`: a trampoline's target.
    Subprogram,
    Block,
    /// `index`: discriminator.
    BlockFile,
    /// `index`: whether it is inline.
    Namespace,
    /// `index`: whether it is a declaration. `details`: macros, include path, API notes.
    Module,
    TypeParameter,
    /// `extra`: value.
    ValueParameter,
    Global,
    /// `declaration`: variable. `extra`: expression.
    GlobalExpression,
    /// `index`: argument number.
    Local,
    /// `declaration`: entity.
    Import,
    /// `extra`: where it was inlined. `index`: whether to build a distinct node.
    Location,
    Expression,
}

/// The fields of a debug-info node. Those that its kind lacks are zero.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct DebugFields<'c> {
    pub kind: DebugKind,
    pub tag: u64,
    pub line: u64,
    pub column: u64,
    pub size: u64,
    pub offset: u64,
    /// LLVM's `DIFlags`.
    pub flags: u64,
    pub encoding: u64,
    /// LLVM's `DISPFlags`, for variables too.
    pub properties: u64,
    pub index: u64,
    pub name: Option<Metadata<'c>>,
    pub linkage_name: Option<Metadata<'c>>,
    pub scope: Option<Metadata<'c>>,
    pub file: Option<Metadata<'c>>,
    pub ty: Option<Metadata<'c>>,
    pub elements: Option<Metadata<'c>>,
    pub templates: Option<Metadata<'c>>,
    pub declaration: Option<Metadata<'c>>,
    pub extra: Option<Metadata<'c>>,
    pub unit: Option<Metadata<'c>>,
    pub details: [Option<Metadata<'c>>; 4],
}

/// A `#dbg_declare` or a `#dbg_value`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DebugRecord<'c> {
    /// `None` if there is none, or there are several.
    pub value: Option<Value<'c>>,
    pub variable: Metadata<'c>,
    pub expression: Metadata<'c>,
    pub location: Metadata<'c>,
    pub is_address: bool,
}

impl Context {
    /// Units, composites, subprograms, blocks and variables are distinct. Each link must be of a kind that fits it.
    pub fn debug_node<'c>(&'c self, fields: &DebugFields<'c>) -> Metadata<'c> {
        Metadata::new(ffi!(ShimDebugNode(self.raw(), ptr::from_ref(fields).cast())))
    }

    /// `None` if LLVM does not take these operations.
    pub fn debug_expression(&self, words: &[u64]) -> Option<Metadata<'_>> {
        Metadata::nullable(ffi!(ShimExpression(self.raw(), words.as_ptr(), words.len())))
    }

    /// A node that may hold `null`.
    pub fn md_sparse_node<'c>(&'c self, operands: &[Option<Metadata<'c>>]) -> Metadata<'c> {
        Metadata::new(ffi!(LLVMMDNodeInContext2(self.raw(), array(operands), operands.len())))
    }

    /// Gives a distinct node new links, which may lead back to it.
    #[track_caller]
    pub fn relink_debug_node<'c>(&'c self, node: Metadata<'c>, fields: &DebugFields<'c>) {
        let can_change = matches!(fields.kind, DebugKind::Unit | DebugKind::Composite | DebugKind::Subprogram);
        assert!(can_change && node.debug_fields().kind == fields.kind);
        ffi!(ShimCopyOperands(node.raw(), self.debug_node(fields).raw()));
    }
}

impl<'c> Metadata<'c> {
    pub fn debug_fields(self) -> DebugFields<'c> {
        let mut fields = DebugFields::default();
        ffi!(ShimDebugFields(self.raw(), ptr::from_mut(&mut fields).cast()));
        fields
    }

    /// The operations of a `DIExpression`, each followed by its operands.
    pub fn expression_words(self) -> &'c [u64] {
        let mut count = 0;
        let start = ffi!(ShimExpressionWords(self.raw(), &mut count));
        // SAFETY: LLVM gave this pointer with this length, and the context keeps the expression.
        if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count) } }
    }
}

impl<'c> Value<'c> {
    /// An instruction's `DILocation`.
    pub fn debug_location(self) -> Option<Metadata<'c>> {
        self.is_instruction().then_some(())?;
        Metadata::nullable(ffi!(LLVMInstructionGetDebugLoc(self.raw())))
    }

    /// The records that stand before an instruction.
    #[track_caller]
    pub fn debug_records(self) -> Vec<DebugRecord<'c>> {
        assert!(self.is_instruction());
        let count = ffi!(ShimDebugRecords(self.raw(), ptr::null_mut(), 0));
        let mut records = Vec::<DebugRecord>::with_capacity(count);
        ffi!(ShimDebugRecords(self.raw(), records.as_mut_ptr().cast(), count));
        // SAFETY: the shim stored `count` records, and the verifier has seen that their nodes are not null.
        unsafe { records.set_len(count) };
        records
    }

    /// The `!dbg` attachments of a function or a variable.
    pub fn debug_attachments(self) -> impl Iterator<Item = Metadata<'c>> {
        let indices = (0..).take_while(move |_| self.is_global_object());
        indices.map_while(move |index| Metadata::nullable(ffi!(ShimDebugAttachment(self.raw(), index))))
    }

    #[track_caller]
    pub fn add_debug_attachment(self, node: Metadata<'c>) {
        assert!(self.is_global_object() && node.is_node());
        ffi!(ShimAddDebugAttachment(self.raw(), node.raw()));
    }
}

impl<'c> Block<'c> {
    /// Puts a record before the next instruction to be appended, which must be no phi.
    pub fn append_debug_record(self, record: &DebugRecord<'c>) {
        ffi!(ShimAppendDebugRecord(self.raw(), ptr::from_ref(record).cast()));
    }
}

impl<'c> Builder<'c> {
    /// Sets the `DILocation` of what is built from now on.
    pub fn set_debug_location(&self, location: Option<Metadata<'c>>) {
        ffi!(LLVMSetCurrentDebugLocation2(self.raw, location.map_or(ptr::null_mut(), Metadata::raw)));
    }
}
