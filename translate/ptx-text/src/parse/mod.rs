//! A recursive-descent parser. This file has its cursor and the module's own directives.

mod bodies;
mod declarations;
mod initialisers;
mod numbers;
mod operands;
#[cfg(test)]
mod tests;

use common::{Error, ErrorKind, Result};

use crate::{
    Item, Linkage, Module, Statement, Version,
    tokens::{Kind, Token, Tokens},
};

/// Of scopes, of parentheses and of an array's dimensions.
const DEEPEST: usize = 255;

const LINKAGES: [(&str, Linkage); 4] = [
    (".visible", Linkage::Visible),
    (".extern", Linkage::Extern),
    (".weak", Linkage::Weak),
    (".common", Linkage::Weak),
];

/// Reads a module. An error has the number and the text of its line.
pub fn parse(source: &str) -> Result<Module<'_>> {
    Parser::new(source).module()
}

/// Reads the text of inline assembly.
pub fn parse_statements(source: &str) -> Result<Vec<Statement<'_>>> {
    Parser::new(source).statements("")
}

/// Whether a text starts as every PTX module does.
pub fn is_ptx(text: &str) -> bool {
    Parser::new(text).is_at(".version")
}

struct Parser<'t> {
    source: &'t str,
    tokens: Tokens<'t>,
    next: Token<'t>,
    last: Token<'t>,
}

impl<'t> Parser<'t> {
    fn new(source: &'t str) -> Self {
        let mut tokens = Tokens::new(source);
        let next = tokens.next();
        Self { source, tokens, next, last: next }
    }

    fn take(&mut self) -> Token<'t> {
        self.last = std::mem::replace(&mut self.next, self.tokens.next());
        self.last
    }

    fn is_at(&self, text: &str) -> bool {
        self.next.text == text
    }

    /// The token after the next.
    fn second(&self) -> Token<'t> {
        self.tokens.clone().next()
    }

    fn accept(&mut self, text: &str) -> bool {
        let is_there = self.is_at(text);
        if is_there {
            self.take();
        }
        is_there
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<&'t str> {
        if self.next.kind == kind { Ok(self.take().text) } else { Err(self.expected(what)) }
    }

    fn name(&mut self) -> Result<&'t str> {
        self.expect_kind(Kind::Name, "a name")
    }

    /// Items with commas between them, and then `end`.
    fn list<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(end) {
            if !items.is_empty() && !self.accept(",") {
                return Err(self.expected(&format!("`,` or `{end}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// For the directives that end with their line, not with a semicolon.
    fn skip_line(&mut self) {
        let line = self.take().line;
        while self.next.line == line && self.next.kind != Kind::End {
            self.take();
        }
    }

    fn skip_past(&mut self, end: &str) -> Result<()> {
        while !self.is_at(end) && self.next.kind != Kind::End {
            self.take();
        }
        self.expect(end)
    }

    fn locate(&self, error: Error, token: Token<'t>) -> Error {
        let line_start = self.source[..token.start].rfind('\n').map_or(0, |newline| newline + 1);
        let text = self.source[line_start..].lines().next().unwrap_or_default();
        if text.trim().is_empty() { error } else { error.at(text) }.at_line(token.line)
    }

    fn expected(&self, what: &str) -> Error {
        let found = match self.next.kind {
            Kind::End => "the end of the text".to_owned(),
            _ => format!("`{}`", &self.next.text[..self.next.text.floor_char_boundary(40)]),
        };
        self.locate(Error::invalid(format!("cannot read the PTX: expected {what}, found {found}")), self.next)
    }

    /// An error about what was just read.
    fn invalid(&self, cause: &str) -> Error {
        self.locate(Error::invalid(format!("cannot read the PTX: {cause}")), self.last)
    }

    fn unsupported(&self, what: &str) -> Error {
        self.locate(Error::unsupported(format!("the PTX reader does not cover {what}")), self.last)
    }

    fn check_depth(&self, depth: usize) -> Result<()> {
        if depth <= DEEPEST {
            return Ok(());
        }
        let error = Error::new(ErrorKind::Limit, format!("the PTX nests deeper than the limit of {DEEPEST}"));
        Err(self.locate(error, self.last))
    }

    fn module(mut self) -> Result<Module<'t>> {
        self.expect(".version")?;
        let version = Version::parse(self.expect_kind(Kind::Number, "a version")?);
        let version = version.ok_or_else(|| self.invalid("a version is written as in 8.0"))?;
        self.expect(".target")?;
        let target = self.name()?;
        while self.accept(",") {
            if self.name()? == "map_f64_to_f32" {
                return Err(self.unsupported("map_f64_to_f32"));
            }
        }
        if !self.accept(".address_size") || !self.accept("64") {
            return Err(self.unsupported("32-bit addresses").with_help("write `.address_size 64` after `.target`"));
        }
        let mut items = Vec::new();
        while self.next.kind != Kind::End {
            self.item(&mut items)?;
        }
        Ok(Module { version, target, items })
    }

    fn item(&mut self, items: &mut Vec<Item<'t>>) -> Result<()> {
        let linkage = LINKAGES.iter().find(|row| self.accept(row.0)).map_or(Linkage::Internal, |row| row.1);
        match self.next.text {
            ".file" | ".loc" => self.skip_line(),
            ".section" => self.skip_past("}")?,
            ".pragma" => self.skip_past(";")?,
            ".alias" => {
                let line = self.take().line;
                let [name, original] = self.list(";", Self::name)?[..] else {
                    return Err(self.invalid("`.alias` takes two names"));
                };
                items.push(Item::Alias { line, name, original });
            }
            ".entry" | ".func" => items.push(Item::Function(self.function(linkage)?)),
            _ => items.extend(self.variables(linkage)?.into_iter().map(Item::Variable)),
        }
        Ok(())
    }
}
