//! Declarations of variables, parameters and functions.

use common::{Error, ErrorKind, Result};

use super::Parser;
use crate::{Data, Function, Linkage, Signature, Space, Type, Variable, tokens::Kind};

/// Far above any GPU's memory, and low enough that no sum of sizes overflows.
const MOST_BYTES: u64 = 1 << 48;

/// What the names of one declaration share.
#[derive(Clone, Copy)]
struct Head {
    linkage: Linkage,
    space: Space,
    ty: Type,
    alignment: Option<u32>,
    vector_length: Option<u64>,
    is_pointer: bool,
}

impl<'t> Parser<'t> {
    /// A declaration of one or more variables, with its semicolon.
    pub(super) fn variables(&mut self, linkage: Linkage) -> Result<Vec<Variable<'t>>> {
        let head = self.head(linkage)?;
        self.list(";", |parser| parser.declarator(head))
    }

    fn head(&mut self, linkage: Linkage) -> Result<Head> {
        let word = self.expect_kind(Kind::Dotted, "a declaration")?;
        let space = Space::parse(&word[1..]).ok_or_else(|| self.unsupported(&format!("the directive {word}")))?;
        let (mut ty, mut alignment, mut vector_length, mut is_pointer) = (None, None, None, false);
        while self.next.kind == Kind::Dotted {
            match self.take().text {
                ".align" => alignment = Some(self.alignment()?),
                ".v2" => vector_length = Some(2),
                ".v4" => vector_length = Some(4),
                ".attribute" => {
                    ["(", ".managed", ")"].into_iter().try_for_each(|text| self.expect(text))?;
                }
                // What follows describes the memory that the parameter points to.
                ".ptr" => {
                    is_pointer = true;
                    while self.next.kind == Kind::Dotted {
                        if self.take().text == ".align" {
                            self.alignment()?;
                        }
                    }
                }
                word => {
                    ty = Some(Type::parse(&word[1..]).ok_or_else(|| self.unsupported(&format!("the type {word}")))?)
                }
            }
        }
        Ok(Head {
            linkage,
            space,
            ty: ty.ok_or_else(|| self.expected("a type"))?,
            alignment,
            vector_length,
            is_pointer,
        })
    }

    fn alignment(&mut self) -> Result<u32> {
        let bytes = u32::try_from(self.lone_integer()?).ok().filter(|bytes| bytes.is_power_of_two());
        bytes.ok_or_else(|| self.invalid("an alignment must be a power of two"))
    }

    fn declarator(&mut self, head: Head) -> Result<Variable<'t>> {
        let Head { linkage, space, ty, alignment, vector_length, is_pointer } = head;
        let (line, name) = (self.next.line, self.name()?);
        let mut family = None;
        if self.accept("<") {
            family = Some(self.lone_integer()?);
            self.expect(">")?;
        }
        // A length of 0 is one that is not stated.
        let mut lengths = Vec::new();
        while self.accept("[") {
            lengths.push(if self.is_at("]") { 0 } else { self.integer()? });
            self.expect("]")?;
            self.check_depth(lengths.len())?;
        }
        lengths.extend(vector_length);
        let mut data = Data::default();
        if self.accept("=") {
            data = self.initialiser(ty, &mut lengths)?;
        }
        let element_size = ty.bits().div_ceil(8);
        let size = lengths.iter().fold(u64::from(element_size), |size, length| size.saturating_mul(*length));
        if size > MOST_BYTES {
            let error = Error::new(ErrorKind::Limit, format!("{name} is larger than the limit of {MOST_BYTES} bytes"));
            return Err(self.locate(error, self.last));
        }
        let alignment = alignment.unwrap_or(element_size * vector_length.unwrap_or(1) as u32);
        let is_array = !lengths.is_empty();
        Ok(Variable { line, name, linkage, space, ty, alignment, size, is_array, is_pointer, family, data })
    }

    fn parameters(&mut self) -> Result<Vec<Variable<'t>>> {
        if !self.accept("(") {
            return Ok(Vec::new());
        }
        self.list(")", |parser| {
            let head = parser.head(Linkage::Internal)?;
            parser.declarator(head)
        })
    }

    pub(super) fn named_signature(&mut self) -> Result<(&'t str, Signature<'t>)> {
        let results = self.parameters()?;
        Ok((self.name()?, Signature { results, parameters: self.parameters()? }))
    }

    pub(super) fn function(&mut self, linkage: Linkage) -> Result<Function<'t>> {
        let (line, is_kernel) = (self.next.line, self.take().text == ".entry");
        let (name, signature) = self.named_signature()?;
        let mut directives = Vec::new();
        while self.next.kind == Kind::Dotted {
            let directive = &self.take().text[1..];
            if directive == "pragma" {
                self.skip_past(";")?;
                continue;
            }
            let mut numbers = Vec::new();
            while self.next.kind == Kind::Number {
                numbers.push(self.lone_integer()?);
                self.accept(",");
            }
            directives.push((directive, numbers));
        }
        let mut body = None;
        if !self.accept(";") {
            self.expect("{")?;
            body = Some(self.statements("}").map_err(|error| error.in_function(name))?);
        }
        Ok(Function { line, name, linkage, is_kernel, signature, directives, body })
    }
}
