//! Reads JSON as the official server does, which uses Gson 2.2.2 in its lenient mode.
//!
//! Strings may have single quotes or none, and `=` and `;` may stand for `:` and `,`. A JSON5
//! library would not do, since `turnwire check` must also refuse what Gson refuses. Gson also reads
//! comments, and we do not.

use std::str::Chars;

/// How deep values may nest: deeper than any real move, and shallow enough for the stack.
const MAX_DEPTH: usize = 32;
/// The characters that end a string with no quotes.
const DELIMITERS: &str = "{}[]:,/\\;#= \t\x0c\r\n";

/// A JSON value, in only as much detail as names and moves need.
enum Value {
    Null,
    /// `true` or `false`, as it was spelled. Gson accepts one as a name, but not as a move's turn.
    Boolean(String),
    /// A string or a number.
    Text(String),
    Array,
    /// The keys and their values, in order.
    Object(Vec<(String, Value)>),
}

/// A move's two fields, which may or may not name squares.
pub(crate) struct MoveText {
    pub from: String,
    pub to: String,
}

/// The name that the server would read, or `None` if it would crash.
pub(crate) fn read_name(message: &[u8]) -> Option<String> {
    match parse(message)? {
        Value::Text(name) | Value::Boolean(name) => Some(name),
        _ => None,
    }
}

/// The move that the server would read, or `None` if it would crash or lack `from` or `to`.
pub(crate) fn read_move(message: &[u8]) -> Option<MoveText> {
    let Value::Object(members) = parse(message)? else { return None };

    // If a key is repeated, its last value counts.
    let mut from = None;
    let mut to = None;
    for (key, value) in members {
        match (key.as_str(), value) {
            ("from", Value::Text(square)) => from = Some(square),
            ("to", Value::Text(square)) => to = Some(square),
            ("turn", Value::Text(_) | Value::Null) => {}
            // A known key must have the right type of value. Other keys are ignored.
            ("from" | "to" | "turn", _) => return None,
            _ => {}
        }
    }
    Some(MoveText { from: from?, to: to? })
}

/// The one value that makes up all of `message`.
fn parse(message: &[u8]) -> Option<Value> {
    let text = String::from_utf8_lossy(message);
    let without_byte_order_mark = text.strip_prefix('\u{feff}').unwrap_or(&text);

    let mut parser = Parser { rest: without_byte_order_mark };
    let value = parser.read_value(0)?;
    parser.skip_whitespace();
    parser.rest.is_empty().then_some(value)
}

/// A recursive-descent parser. Each `read_` method returns `None` if the text is malformed.
struct Parser<'a> {
    /// The text that is still to be read.
    rest: &'a str,
}

impl Parser<'_> {
    fn skip_whitespace(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n']);
    }

    /// Skips whitespace, and then `token` if it comes next. Returns whether it did.
    fn take(&mut self, token: &str) -> bool {
        self.skip_whitespace();
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    /// Takes a comma, or what may stand for one.
    fn take_comma(&mut self) -> bool {
        self.take(",") || self.take(";")
    }

    /// Takes a colon, or what may stand for one.
    fn take_colon(&mut self) -> bool {
        self.take(":") || self.take("=>") || self.take("=")
    }

    fn is_at_quote(&self) -> bool {
        self.rest.starts_with(['"', '\''])
    }

    fn read_value(&mut self, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.take("{") {
            return self.read_object(depth);
        }
        if self.take("[") {
            return self.read_array(depth);
        }
        if self.is_at_quote() {
            return self.read_quoted_string().map(Value::Text);
        }

        let word = self.read_unquoted_string()?;
        match word.to_ascii_lowercase().as_str() {
            "null" => Some(Value::Null),
            "true" | "false" => Some(Value::Boolean(word)),
            _ => Some(Value::Text(word)),
        }
    }

    /// Reads what follows a `{`.
    fn read_object(&mut self, depth: usize) -> Option<Value> {
        let mut members = Vec::new();
        while !self.take("}") {
            if !members.is_empty() && !self.take_comma() {
                return None;
            }
            let key = self.read_key()?;
            if !self.take_colon() {
                return None;
            }
            let value = self.read_value(depth + 1)?;
            members.push((key, value));
        }
        Some(Value::Object(members))
    }

    /// Reads what follows a `[`. An element that is missing between two commas counts as null.
    fn read_array(&mut self, depth: usize) -> Option<Value> {
        let mut may_have_element = true;
        while !self.take("]") {
            if self.take_comma() {
                may_have_element = true;
            } else if may_have_element {
                self.read_value(depth + 1)?;
                may_have_element = false;
            } else {
                return None;
            }
        }
        Some(Value::Array)
    }

    fn read_key(&mut self) -> Option<String> {
        self.skip_whitespace();
        if self.is_at_quote() { self.read_quoted_string() } else { self.read_unquoted_string() }
    }

    fn read_unquoted_string(&mut self) -> Option<String> {
        let end = self.rest.find(|next| DELIMITERS.contains(next)).unwrap_or(self.rest.len());
        if end == 0 {
            return None;
        }
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        Some(word.to_owned())
    }

    fn read_quoted_string(&mut self) -> Option<String> {
        let mut characters = self.rest.chars();
        let quote = characters.next()?;

        let mut text = String::new();
        loop {
            match characters.next()? {
                '\\' => text.push(read_escape(&mut characters)?),
                next if next == quote => break,
                next => text.push(next),
            }
        }
        self.rest = characters.as_str();
        Some(text)
    }
}

/// Reads what follows a backslash, and returns the character that it stands for.
fn read_escape(characters: &mut Chars<'_>) -> Option<char> {
    let character = match characters.next()? {
        'u' => read_unicode_escape(characters)?,
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        other => other,
    };
    Some(character)
}

/// Reads the four hexadecimal digits that follow `\u`.
fn read_unicode_escape(characters: &mut Chars<'_>) -> Option<char> {
    let mut code = 0;
    for _ in 0..4 {
        let digit = characters.next()?.to_digit(16)?;
        code = 16 * code + digit;
    }
    Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
}
