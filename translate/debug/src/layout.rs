//! The instructions of the debug sets, and the field of an LLVM node that each operand holds.

use common::DebugSet;
use llvm::{DebugFields, Metadata};
use mapping::Table;

pub const SET_NAMES: Table<DebugSet, &[u8]> = Table(&[
    (DebugSet::Legacy, b"SPIRV.debug"),
    (DebugSet::OpenCl100, b"OpenCL.DebugInfo.100"),
    (DebugSet::Shader100, b"NonSemantic.Shader.DebugInfo.100"),
    (DebugSet::Shader200, b"NonSemantic.Shader.DebugInfo.200"),
]);

/// Non-semantic sets have no literal operands and no forward references.
pub fn is_non_semantic(set: DebugSet) -> bool {
    matches!(set, DebugSet::Shader100 | DebugSet::Shader200)
}

macro_rules! instructions {
    ($($name:ident = $number:literal),* $(,)?) => {
        /// An instruction of the debug sets, without its `Debug`.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Code { $($name = $number),* }

        impl Code {
            pub fn from_u32(number: u32) -> Option<Self> {
                match number { $($number => Some(Self::$name),)* _ => None }
            }
        }
    };
}

instructions! {
    InfoNone = 0, CompilationUnit = 1, TypeBasic = 2, TypePointer = 3, TypeQualifier = 4, TypeArray = 5, TypeVector = 6,
    Typedef = 7, TypeFunction = 8, TypeEnum = 9, TypeComposite = 10, TypeMember = 11, TypeInheritance = 12,
    TypePtrToMember = 13, TypeTemplate = 14, TemplateParameter = 15, TemplateTemplateParameter = 16,
    TemplateParameterPack = 17, GlobalVariable = 18, FunctionDeclaration = 19, Function = 20, LexicalBlock = 21,
    LexicalBlockDiscriminator = 22, Scope = 23, NoScope = 24, InlinedAt = 25, LocalVariable = 26, Declare = 28,
    Value = 29, Operation = 30, Expression = 31, ImportedEntity = 34, Source = 35, ModuleIntel = 36,
    FunctionDefinition = 101, SourceContinued = 102, Line = 103, NoLine = 104, BuildIdentifier = 105, StoragePath = 106,
    EntryPoint = 107, Module = 200, TypeSubrange = 201, TypeArrayDynamic = 202, TypeString = 203,
}

#[derive(Clone, Copy)]
pub enum Number {
    Tag,
    Line,
    Column,
    Size,
    Offset,
    Encoding,
    Index,
}

impl Number {
    pub fn of<'f>(self, fields: &'f mut DebugFields<'_>) -> &'f mut u64 {
        match self {
            Self::Tag => &mut fields.tag,
            Self::Line => &mut fields.line,
            Self::Column => &mut fields.column,
            Self::Size => &mut fields.size,
            Self::Offset => &mut fields.offset,
            Self::Encoding => &mut fields.encoding,
            Self::Index => &mut fields.index,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Link {
    Name,
    LinkageName,
    Base,
    Extra,
    Detail(usize),
}

impl Link {
    pub fn of<'f, 'c>(self, fields: &'f mut DebugFields<'c>) -> &'f mut Option<Metadata<'c>> {
        match self {
            Self::Name => &mut fields.name,
            Self::LinkageName => &mut fields.linkage_name,
            Self::Base => &mut fields.ty,
            Self::Extra => &mut fields.extra,
            Self::Detail(index) => &mut fields.details[index],
        }
    }
}

/// What an operand is.
#[derive(Clone, Copy)]
pub enum Slot {
    Text(Link),
    /// A literal, or in a non-semantic set a constant.
    Word(Number),
    Constant(Number),
    Flags,
    Source,
    Parent,
    Type(Link),
    /// A constant, a variable or an expression.
    Computed(Link),
    /// An id that the code for the instruction supplies and interprets.
    Special,
}

/// The operands that every such instruction has. Optional ones and lists follow them.
pub fn slots(code: Code, set: DebugSet) -> &'static [Slot] {
    use Link::*;
    use Number::*;
    use Slot::*;
    const NAME: Slot = Text(Name);
    const SYMBOL: Slot = Text(LinkageName);
    const TYPE: Slot = Type(Base);
    const LINE: Slot = Word(Line);
    const COLUMN: Slot = Word(Column);
    const SIZE: Slot = Constant(Size);
    const OFFSET: Slot = Constant(Offset);
    let is_new = is_non_semantic(set);
    match code {
        Code::CompilationUnit => &[Word(Tag), Word(Size), Source, Word(Encoding)],
        Code::TypeBasic => &[NAME, SIZE, Word(Encoding)],
        Code::TypePointer => &[TYPE, Word(Index), Flags],
        Code::TypeQualifier => &[TYPE, Word(Tag)],
        Code::TypeArray => &[TYPE],
        Code::TypeVector => &[TYPE, Word(Index)],
        Code::Typedef => &[NAME, TYPE, Source, LINE, COLUMN, Parent],
        Code::TypeFunction => &[Flags],
        Code::TypeEnum => &[NAME, TYPE, Source, LINE, COLUMN, Parent, SIZE, Flags],
        Code::TypeComposite => &[NAME, Word(Tag), Source, LINE, COLUMN, Parent, SYMBOL, SIZE, Flags],
        Code::TypeMember if is_new => &[NAME, TYPE, Source, LINE, COLUMN, OFFSET, SIZE, Flags],
        Code::TypeMember => &[NAME, TYPE, Source, LINE, COLUMN, Parent, OFFSET, SIZE, Flags],
        Code::TypeInheritance if is_new => &[TYPE, OFFSET, SIZE, Flags],
        Code::TypeInheritance => &[Parent, TYPE, OFFSET, SIZE, Flags],
        Code::TypePtrToMember => &[TYPE, Type(Extra)],
        Code::TemplateParameter => &[NAME, TYPE, Special, Source, LINE, COLUMN],
        Code::TemplateTemplateParameter => &[NAME, Text(Extra), Source, LINE, COLUMN],
        Code::TemplateParameterPack => &[NAME, Source, LINE, COLUMN],
        Code::GlobalVariable => &[NAME, TYPE, Source, LINE, COLUMN, Parent, SYMBOL, Special, Flags],
        Code::FunctionDeclaration => &[NAME, TYPE, Source, LINE, COLUMN, Parent, SYMBOL, Flags],
        Code::Function if is_new => &[NAME, TYPE, Source, LINE, COLUMN, Parent, SYMBOL, Flags, Word(Index)],
        Code::Function => &[NAME, TYPE, Source, LINE, COLUMN, Parent, SYMBOL, Flags, Word(Index), Special],
        Code::LexicalBlock => &[Source, LINE, COLUMN, Parent],
        Code::LexicalBlockDiscriminator => &[Source, Word(Index), Parent],
        Code::InlinedAt if set == DebugSet::Shader200 => &[LINE, COLUMN, Parent],
        Code::InlinedAt => &[LINE, Parent],
        Code::LocalVariable => &[NAME, TYPE, Source, LINE, COLUMN, Parent, Flags],
        Code::ImportedEntity if is_new => &[NAME, Word(Tag), Source, Special, LINE, COLUMN, Parent],
        // llvm-spirv has one operand more than the specification.
        Code::ImportedEntity => &[NAME, Word(Tag), Word(Index), Source, Special, LINE, COLUMN, Parent],
        Code::Module | Code::ModuleIntel => {
            &[NAME, Source, LINE, Parent, Text(Detail(0)), Text(Detail(1)), Text(Detail(2)), Word(Index)]
        }
        Code::TypeSubrange => &[Computed(Detail(0)), Computed(Detail(1)), Computed(Detail(2))],
        Code::TypeArrayDynamic => {
            &[TYPE, Computed(Detail(0)), Computed(Detail(1)), Computed(Detail(2)), Computed(Detail(3))]
        }
        Code::TypeString => &[NAME, TYPE, Computed(Detail(0)), SIZE, Computed(Detail(1))],
        _ => &[],
    }
}
