//! Source positions.

use llvm::{SourceLocation, Value};
use spirv::Op;

use crate::{output::is_text, writer::Writer};

pub type Line<'c> = SourceLocation<'c>;

impl<'c> Writer<'_, 'c> {
    /// An `OpLine` holds until the next, or the end of its block.
    pub(super) fn line(&mut self, instruction: Value<'c>) {
        let line = instruction.location().filter(|line| is_text(line.directory) && is_text(line.file));
        if line == self.body.line {
            return;
        }
        self.body.line = line;
        let Some(SourceLocation { directory, file, line, column }) = line else {
            return self.out.code.push(Op::NoLine, &[]);
        };
        let is_whole = directory.is_empty() || file.starts_with(b"/");
        let file = if is_whole { self.string(file) } else { self.string(&[directory, b"/", file].concat()) };
        self.out.code.push(Op::Line, &[file, line, column]);
    }
}
