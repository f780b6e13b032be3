//! Reads a format string, by the grammar in `std::fmt`'s manual. rustc reports the mistakes in one that is refused.

/// An argument's position or name.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Position(usize),
    Name(String),
}

#[derive(Debug, PartialEq)]
pub enum Count {
    Fixed(u16),
    From(Argument),
}

#[derive(Debug, PartialEq)]
pub struct Placeholder {
    pub argument: Argument,
    pub fill: char,
    pub align: Option<char>,
    pub plus: bool,
    pub alternate: bool,
    pub zeros: bool,
    pub width: Option<Count>,
    pub precision: Option<Count>,
    /// The text before the width.
    pub flags: String,
    /// The text after the precision, such as `?` or `x`.
    pub form: String,
}

#[derive(Debug, PartialEq)]
pub enum Piece {
    Literal(String),
    Placeholder(Placeholder),
}

pub fn parse(mut text: &str) -> Option<Vec<Piece>> {
    let (mut pieces, mut literal, mut positions) = (Vec::new(), String::new(), 0..);
    while let Some(next) = text.chars().next() {
        if eat(&mut text, "{{") || eat(&mut text, "}}") {
            literal.push(next);
        } else if eat(&mut text, "{") {
            pieces.extend((!literal.is_empty()).then(|| Piece::Literal(std::mem::take(&mut literal))));
            pieces.push(Piece::Placeholder(placeholder(&mut text, &mut positions)?));
        } else {
            literal.push(next);
            text = &text[next.len_utf8()..];
        }
    }
    if !literal.is_empty() || pieces.is_empty() {
        pieces.push(Piece::Literal(literal));
    }
    Some(pieces)
}

fn eat(text: &mut &str, start: &str) -> bool {
    text.strip_prefix(start).inspect(|rest| *text = rest).is_some()
}

fn take_while<'t>(text: &mut &'t str, belongs: impl Fn(char) -> bool) -> &'t str {
    let (taken, rest) = text.split_at(text.find(|letter| !belongs(letter)).unwrap_or(text.len()));
    *text = rest;
    taken
}

fn argument(text: &mut &str) -> Option<Argument> {
    match take_while(text, |letter| letter.is_ascii_digit()) {
        "" => match take_while(text, |letter| letter.is_alphanumeric() || letter == '_') {
            "" => None,
            name => Some(Argument::Name(name.into())),
        },
        digits => digits.parse().ok().map(Argument::Position),
    }
}

fn count(text: &mut &str) -> Option<Count> {
    let mut rest = *text;
    let count = match argument(&mut rest)? {
        argument if eat(&mut rest, "$") => Count::From(argument),
        Argument::Position(number) => Count::Fixed(number.try_into().ok()?),
        Argument::Name(_) => return None,
    };
    *text = rest;
    Some(count)
}

/// Reads from after the opening brace to after the closing one.
fn placeholder(text: &mut &str, positions: &mut impl Iterator<Item = usize>) -> Option<Placeholder> {
    let named = argument(text);
    *text = text.trim_start();
    let (has_style, start) = (eat(text, ":"), *text);
    let is_align = |letter: &char| has_style && "<^>".contains(*letter);
    let (fill, align) = match (text.chars().next().filter(is_align), text.chars().nth(1).filter(is_align)) {
        (_, Some(align)) => (text.chars().next(), Some(align)),
        (align, None) => (None, align),
    };
    *text = &text[fill.iter().chain(&align).map(|letter| letter.len_utf8()).sum()..];
    let plus = !eat(text, "-") && eat(text, "+");
    let (alternate, zeros) = (eat(text, "#"), !text.starts_with("0$") && eat(text, "0"));
    let flags = start[..start.len() - text.len()].to_owned();
    let width = count(text);
    let precision = match eat(text, ".") {
        true if eat(text, "*") => Some(Count::From(Argument::Position(positions.next()?))),
        true => Some(count(text)?),
        false => None,
    };
    let form = take_while(text, |letter| letter.is_ascii_alphabetic() || letter == '?').to_owned();
    *text = text.trim_start();
    let argument = named.or_else(|| positions.next().map(Argument::Position))?;
    let fill = fill.unwrap_or(' ');
    eat(text, "}").then_some(Placeholder {
        argument,
        fill,
        align,
        plus,
        alternate,
        zeros,
        width,
        precision,
        flags,
        form,
    })
}
