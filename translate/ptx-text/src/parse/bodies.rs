//! The statements of a function.

use common::Result;

use super::Parser;
use crate::{Linkage, Statement, tokens::Kind};

impl<'t> Parser<'t> {
    /// The statements up to a closing brace, or if `end` is empty, to the end of the text.
    pub(super) fn statements(&mut self, end: &str) -> Result<Vec<Statement<'t>>> {
        let (mut statements, mut depth) = (Vec::new(), 0);
        loop {
            match self.next.text {
                text if text == end && depth == 0 => {
                    self.take();
                    return Ok(statements);
                }
                "{" => {
                    self.take();
                    depth += 1;
                    self.check_depth(depth)?;
                    statements.push(Statement::Open);
                }
                "}" if depth > 0 => {
                    self.take();
                    depth -= 1;
                    statements.push(Statement::Close);
                }
                ";" => _ = self.take(),
                ".loc" | ".file" => self.skip_line(),
                ".pragma" => self.skip_past(";")?,
                _ if self.next.kind == Kind::Dotted => {
                    statements.extend(self.variables(Linkage::Internal)?.into_iter().map(Statement::Variable));
                }
                _ if self.next.kind == Kind::Name && self.second().text == ":" => statements.push(self.labelled()?),
                _ => statements.push(Statement::Instruction(self.instruction()?)),
            }
        }
    }

    fn labelled(&mut self) -> Result<Statement<'t>> {
        let (line, name) = (self.next.line, self.name()?);
        self.expect(":")?;
        if self.accept(".branchtargets") {
            return Ok(Statement::BranchTargets { name, labels: self.list(";", Self::name)? });
        }
        if self.accept(".calltargets") {
            return Ok(Statement::CallTargets { name, functions: self.list(";", Self::name)? });
        }
        if self.accept(".callprototype") {
            let (_, signature) = self.named_signature()?;
            self.skip_past(";")?;
            return Ok(Statement::Prototype { line, name, signature });
        }
        Ok(Statement::Label { line, name })
    }
}
