//! The text of types, and which type each value has.

use std::{cell::RefCell, fmt::Write, rc::Rc};

use analysis::{Pointees, Shape};
use common::{Error, Result};
use llvm::{AddressSpace, Function, Module, Opcode, Place, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

use super::{Syntax, identifier, is_intrinsic, list};

pub type Text = Rc<str>;

pub struct Signature {
    pub result: Text,
    pub parameters: Vec<Text>,
    pub is_variadic: bool,
}

impl Signature {
    pub fn text(&self) -> String {
        let parameters = self.parameters.iter().map(|ty| &**ty).chain(self.is_variadic.then_some("..."));
        format!("{} ({})", self.result, list(parameters))
    }
}

pub struct Types<'c> {
    /// Only the typed dialect has them.
    pointees: Option<Pointees<'c>>,
    plain: RefCell<FxHashMap<Type<'c>, Text>>,
    signatures: RefCell<FxHashMap<Function<'c>, Rc<Signature>>>,
    definitions: RefCell<String>,
    first_unknown: RefCell<Option<Type<'c>>>,
}

impl<'c> Types<'c> {
    pub fn new(module: &Module<'c>, syntax: Syntax) -> Self {
        let (plain, signatures, definitions, first_unknown) = Default::default();
        let pointees = (syntax == Syntax::Typed).then(|| Pointees::of(module));
        Self { pointees, plain, signatures, definitions, first_unknown }
    }

    /// Those of the named structs met so far, each after its fields'.
    pub fn definitions(&self) -> Result<String> {
        match *self.first_unknown.borrow() {
            Some(ty) => Err(Error::unsupported(format!("NVVM IR has no type {ty}")).with_help("use another type")),
            None => Ok(self.definitions.take()),
        }
    }

    /// A type whose pointers point to bytes. The layout pass has bounded the depth of this recursion.
    pub fn plain(&self, ty: Type<'c>) -> Text {
        if let Some(text) = self.plain.borrow().get(&ty) {
            return text.clone();
        }
        let text: Text = match (ty.kind(), ty.element()) {
            (TypeKind::Array, Some(element)) => format!("[{} x {}]", ty.member_count(), self.plain(element)).into(),
            (TypeKind::Vector, Some(element)) => format!("<{} x {}>", ty.member_count(), self.plain(element)).into(),
            (TypeKind::Pointer, _) => self.pointer("i8", ty),
            (TypeKind::Struct, _) => self.structure(ty).into(),
            (TypeKind::Void | TypeKind::Integer | TypeKind::Half | TypeKind::Float | TypeKind::Double, _) => {
                ty.to_string().into()
            }
            _ => {
                self.first_unknown.borrow_mut().get_or_insert(ty);
                "i8".into()
            }
        };
        self.plain.borrow_mut().insert(ty, text.clone());
        text
    }

    fn structure(&self, ty: Type<'c>) -> String {
        let fields = list(ty.fields().map(|field| self.plain(field)));
        let body = if ty.is_packed() { format!("<{{ {fields} }}>") } else { format!("{{ {fields} }}") };
        let Some(name) = ty.name().map(|name| identifier('%', name.as_bytes())) else { return body };
        let body = if ty.is_opaque_struct() { "opaque" } else { &body };
        let _ = writeln!(self.definitions.borrow_mut(), "{name} = type {body}");
        name
    }

    /// A pointer to `pointee`, in the address space of the pointer type `like`.
    pub fn pointer(&self, pointee: &str, like: Type<'c>) -> Text {
        self.pointer_in(pointee, like.address_space().unwrap_or_default())
    }

    fn pointer_in(&self, pointee: &str, space: AddressSpace) -> Text {
        let space = if space == AddressSpace::DEFAULT { String::new() } else { format!(" addrspace({space})") };
        if self.pointees.is_some() { format!("{pointee}{space}*") } else { format!("ptr{space}") }.into()
    }

    fn shape(&self, shape: &Shape<'c>) -> Text {
        match shape {
            // The handle that a mangled name speaks of is a plain pointer here.
            Shape::Plain(ty) if ty.kind() == TypeKind::TargetExt => "i8".into(),
            Shape::Plain(ty) => self.plain(*ty),
            Shape::Pointer { address_space, pointee } => self.pointer_in(&self.shape(pointee), *address_space),
        }
    }

    /// The type that the analysis chooses, where nothing dictates one.
    fn chosen(&self, ty: Type<'c>, ask: impl FnOnce(&Pointees<'c>) -> Shape<'c>) -> Text {
        match self.pointees.as_ref().filter(|_| ty.is_pointer()).map(ask) {
            Some(Shape::Pointer { pointee, .. }) => self.pointer(&self.shape(&pointee), ty),
            _ => self.plain(ty),
        }
    }

    /// With typed pointers, `byval` takes its type from the pointer.
    fn carried(&self, owner: Value<'c>, index: usize, ty: Type<'c>) -> Option<Text> {
        ty.is_pointer().then_some(())?;
        let pointee = owner.attribute(Place::Parameter(index), "byval")?.ty()?;
        Some(self.pointer(&self.plain(pointee), ty))
    }

    pub fn signature(&self, function: Function<'c>) -> Rc<Signature> {
        let mut signatures = self.signatures.borrow_mut();
        let signature = signatures.entry(function).or_insert_with(|| {
            let (ty, is_fixed) = (function.signature(), is_intrinsic(function));
            let parameter = |(index, value): (usize, Value<'c>)| match self.carried(*function, index, value.ty()) {
                Some(carried) => carried,
                None if is_fixed => self.plain(value.ty()),
                None => self.chosen(value.ty(), |pointees| pointees.shape(value)),
            };
            Rc::new(Signature {
                result: if is_fixed {
                    self.plain(ty.result())
                } else {
                    self.chosen(ty.result(), |it| it.result(function))
                },
                parameters: function.parameters().enumerate().map(parameter).collect(),
                is_variadic: ty.is_variadic(),
            })
        });
        signature.clone()
    }

    /// The signature at which a call is made.
    pub fn of_call(&self, call: Value<'c>) -> Rc<Signature> {
        call.called_function().map(|callee| self.signature(callee)).unwrap_or_else(|| {
            let ty = call.call_signature();
            let parameters = ty.parameters().into_iter().enumerate();
            Rc::new(Signature {
                result: self.plain(ty.result()),
                parameters: parameters.map(|(at, ty)| self.carried(call, at, ty).unwrap_or(self.plain(ty))).collect(),
                is_variadic: ty.is_variadic(),
            })
        })
    }

    /// The type of anything but a parameter, whose type is in its function's signature.
    pub fn of(&self, value: Value<'c>) -> Text {
        let ty = value.ty();
        let to = |pointee| self.pointer(&self.plain(pointee), ty);
        match value.opcode() {
            _ if !ty.is_pointer() || self.pointees.is_none() => self.plain(ty),
            Some(Opcode::Alloca) => to(value.allocated_type()),
            Some(Opcode::GetElementPtr) => to(value.gep_result_type()),
            Some(Opcode::Call) => self.of_call(value).result.clone(),
            Some(Opcode::ExtractValue | Opcode::ExtractElement) => self.plain(ty),
            Some(_) if value.is_instruction() => self.chosen(ty, |pointees| pointees.shape(value)),
            _ => match (value.as_function(), value.as_global()) {
                (Some(function), _) => self.pointer(&self.signature(function).text(), ty),
                (_, Some(variable)) => to(variable.value_type()),
                _ => self.plain(ty),
            },
        }
    }
}
