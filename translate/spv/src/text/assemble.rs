//! Assembly to words.

use common::{Error, ErrorKind, Result, Version};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use super::tokens::{Token, Tokens, is_opcode, unquote};
use super::{Number, debug_enumerants};
use crate::grammar::{self, OperandKind};
use crate::layout::Layout;
use crate::module::{Module, UNIVERSAL_BOUND, push_string};

/// One digit may stand for 2,048 words. All else gives fewer words than it has bytes.
const MOST_WORDS_BEYOND_TEXT: usize = 1 << 20;

impl Module {
    /// Reads assembly as `spirv-dis` prints it. Numeric ids keep their numbers. Without a `; Version:` comment the
    /// module has the latest version.
    pub fn assemble(text: &str) -> Result<Self> {
        let tokens: Vec<Token> = Tokens::new(text.as_bytes()).collect();
        let ids = Ids::number(&tokens);
        let version = header_field(text, "Version").map_or(Ok(Version::LATEST), str::parse);
        let version = version.map_err(|error| Error::unsupported(error.cause()))?;
        let words = vec![spirv::MAGIC_NUMBER, version.word(), 0, ids.bound, 0];
        let mut assembler =
            Assembler { layout: Layout::new(ids.bound), ids, words, most_words: text.len() + MOST_WORDS_BEYOND_TEXT };
        let mut rest = tokens.as_slice();
        while let Some(first) = rest.first() {
            let head = if assigns(rest) { 3 } else { 1 };
            let starts = |&at: &usize| is_opcode(rest[at].text) || assigns(&rest[at..]);
            let (statement, after) = rest.split_at((head..rest.len()).find(starts).unwrap_or(rest.len()));
            assembler.statement(statement).map_err(|error| error.at_line(first.line))?;
            rest = after;
        }
        Self::from_words(assembler.words)
    }
}

fn assigns(tokens: &[Token]) -> bool {
    matches!(tokens, [Token { text: [b'%', ..], .. }, Token { text: b"=", .. }, ..])
}

/// The value of a `; Name: value` comment before the first instruction.
fn header_field<'t>(text: &'t str, name: &str) -> Option<&'t str> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
    let mut comments = lines.map_while(|line| line.strip_prefix(';'));
    comments.find_map(|comment| Some(comment.trim_start().strip_prefix(name)?.strip_prefix(':')?.trim()))
}

/// The number of every `%name`.
struct Ids<'t> {
    numbers: FxHashMap<&'t [u8], u32>,
    bound: u32,
}

impl<'t> Ids<'t> {
    fn number(tokens: &[Token<'t>]) -> Self {
        let names = || tokens.iter().map(|token| token.text).filter(|text| matches!(text, [b'%', _, ..]));
        let own_number = |name: &[u8]| match name {
            [_, b'1'..=b'9', ..] => str::from_utf8(&name[1..]).ok()?.parse().ok().filter(|&id| id < UNIVERSAL_BOUND),
            _ => None,
        };
        let taken: FxHashSet<u32> = names().filter_map(own_number).collect();
        let mut free = (1..).filter(|id| !taken.contains(id));
        let mut numbers = FxHashMap::default();
        for name in names() {
            numbers.entry(name).or_insert_with(|| own_number(name).or_else(|| free.next()).unwrap_or_default());
        }
        Self { bound: numbers.values().max().map_or(1, |last| last + 1), numbers }
    }
}

struct Assembler<'t> {
    ids: Ids<'t>,
    layout: Layout,
    words: Vec<u32>,
    most_words: usize,
}

impl Assembler<'_> {
    fn statement(&mut self, tokens: &[Token]) -> Result<()> {
        let (result, tokens) = if assigns(tokens) { (Some(tokens[0]), &tokens[2..]) } else { (None, tokens) };
        let (opcode, operands) =
            tokens.split_first().ok_or_else(|| Error::invalid("an opcode is missing after '='"))?;
        let name = String::from_utf8_lossy(opcode.text);
        let op = name.strip_prefix("Op").and_then(op_or_alias);
        let op = op.ok_or_else(|| Error::invalid(format!("'{name}' is not a SPIR-V opcode")))?;
        let (has_type, has_result) = grammar::results(op);
        if has_result != result.is_some() {
            return Err(Error::invalid(format!(
                "{name} {} a result id",
                if has_result { "needs" } else { "takes no" }
            )));
        }
        let (before_result, after_result) = operands.split_at(usize::from(has_type).min(operands.len()));
        let start = self.words.len() + 1;
        self.words.push(0);
        self.layout.begin(op);
        // After a raw `!word` the grammar no longer applies.
        let mut raw = false;
        for token in before_result.iter().chain(&result).chain(after_result) {
            raw |= token.text.starts_with(b"!");
            let kind = if raw { Some(kind_by_shape(token.text)) } else { self.layout.next() };
            let text = || String::from_utf8_lossy(token.text);
            let refuse = |what: String| Error::invalid(format!("'{}' is {what}", text())).at_line(token.line);
            let kind = kind.ok_or_else(|| refuse(format!("one operand too many for {name}")))?;
            self.operand(kind, token.text, start).ok_or_else(|| refuse(format!("not a valid {kind:?} of {name}")))?;
            self.layout.accept(kind, &self.words[start..]);
            if self.words.len() > self.most_words {
                let cause = format!("the limit of {} words for this much text is passed", self.most_words);
                return Err(Error::new(ErrorKind::Limit, cause));
            }
        }
        if !raw {
            self.layout.check_complete()?;
        }
        self.layout.end(&self.words[start..]);
        let length = u16::try_from(self.words.len() - start + 1);
        let length = length.map_err(|_| Error::new(ErrorKind::Limit, format!("{name} is longer than 65535 words")))?;
        self.words[start - 1] = u32::from(length) << 16 | op as u32;
        Ok(())
    }

    /// Appends one operand of the instruction whose operands begin at `start`.
    fn operand(&mut self, kind: OperandKind, token: &[u8], start: usize) -> Option<()> {
        let (earlier, text) = (&self.words[start..], str::from_utf8(token).ok()?);
        let word = || Some(Number::WORD.parse(text.trim_start_matches('!'))?[0]);
        let value = match kind {
            _ if grammar::is_id(kind) => *self.ids.numbers.get(token)?,
            OperandKind::LiteralString => return unquote(token).map(|text| push_string(&mut self.words, &text)),
            OperandKind::LiteralContextDependentNumber => {
                return self.layout.number(earlier)?.parse(text).map(|words| self.words.extend(words));
            }
            OperandKind::LiteralInteger => word()?,
            OperandKind::LiteralFloat => Number::SINGLE.parse(text)?[0],
            OperandKind::LiteralSpecConstantOpInteger => op_or_alias(text)? as u32,
            OperandKind::LiteralExtInstInteger => word()
                .or_else(|| Some(self.layout.set(earlier)?.iter().find(|entry| entry.opname == text)?.opcode.into()))?,
            _ => text.split('|').try_fold(0, |mask, name| {
                Some(mask | grammar::enumerant_named(kind, name).or_else(|| debug_enumerants::value(kind, name))?)
            })?,
        };
        self.words.push(value);
        Some(())
    }
}

fn kind_by_shape(token: &[u8]) -> OperandKind {
    match token.first() {
        Some(b'%') => OperandKind::IdRef,
        Some(b'"') => OperandKind::LiteralString,
        _ => OperandKind::LiteralInteger,
    }
}

/// Older tools print the names that instructions had before they changed vendor or joined the core.
fn op_or_alias(name: &str) -> Option<Op> {
    grammar::op_named(name).or_else(|| {
        let stem = ["KHR", "EXT", "INTEL", "GOOGLE", "NV"].iter().find_map(|vendor| name.strip_suffix(vendor))?;
        let later = if name.ends_with("INTEL") { &["ALTERA"][..] } else { &["", "KHR"] };
        later.iter().find_map(|vendor| grammar::op_named(&format!("{stem}{vendor}")))
    })
}
