//! JSON as the official server reads it, with Gson 2.2.2 in its lenient mode: strings may have
//! single quotes or none, and `=` and `;` may stand for `:` and `,`. A JSON5 reader would not do,
//! since `check` must also refuse what Gson refuses. Gson's comments are left out.

/// Deeper than any real move, and shallow enough for the stack.
const DEEPEST: usize = 32;
/// The characters that end a string with no quotes.
const DELIMITERS: &str = "{}[]:,/\\;#= \t\x0c\r\n";

enum Value {
    Null,
    /// Gson reads one as a name, but not as a move's turn.
    Boolean(String),
    /// A string or a number.
    Text(String),
    Array,
    Object(Vec<(String, Value)>),
}

/// The name that the server reads, or `None` if it crashes.
pub(crate) fn name(message: &[u8]) -> Option<String> {
    match parse(message)? {
        Value::Text(name) | Value::Boolean(name) => Some(name),
        _ => None,
    }
}

/// The `from` and `to` that the server reads, or `None` if it crashes or lacks one.
pub(crate) fn squares(message: &[u8]) -> Option<[String; 2]> {
    let Value::Object(members) = parse(message)? else { return None };
    let mut from = None;
    let mut to = None;
    for (key, value) in members {
        match (key.as_str(), value) {
            ("from", Value::Text(square)) => from = Some(square),
            ("to", Value::Text(square)) => to = Some(square),
            ("turn", Value::Text(_) | Value::Null) => {}
            ("from" | "to" | "turn", _) => return None,
            _ => {}
        }
    }
    Some([from?, to?])
}

fn parse(message: &[u8]) -> Option<Value> {
    let text = String::from_utf8_lossy(message);
    let mut reader = Reader(text.strip_prefix('\u{feff}').unwrap_or(&text));
    let value = reader.value(0)?;
    reader.skip_space();
    reader.0.is_empty().then_some(value)
}

/// The text that is still to be read.
struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn skip_space(&mut self) {
        self.0 = self.0.trim_start_matches([' ', '\t', '\r', '\n']);
    }

    /// Takes the first of `tokens` that comes next, if any does.
    fn take(&mut self, tokens: &[&str]) -> bool {
        self.skip_space();
        let rest = tokens.iter().find_map(|token| self.0.strip_prefix(token));
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth > DEEPEST {
            return None;
        }
        if self.take(&["{"]) {
            return self.object(depth);
        }
        if self.take(&["["]) {
            return self.array(depth);
        }
        let is_quoted = self.0.starts_with(['"', '\'']);
        let text = self.string()?;
        Some(match text.to_ascii_lowercase().as_str() {
            "null" if !is_quoted => Value::Null,
            "true" | "false" if !is_quoted => Value::Boolean(text),
            _ => Value::Text(text),
        })
    }

    fn object(&mut self, depth: usize) -> Option<Value> {
        let mut members = Vec::new();
        while !self.take(&["}"]) {
            if !members.is_empty() && !self.take(&[",", ";"]) {
                return None;
            }
            let key = self.string()?;
            if !self.take(&[":", "=>", "="]) {
                return None;
            }
            members.push((key, self.value(depth + 1)?));
        }
        Some(Value::Object(members))
    }

    /// An element that is missing between two commas counts as null.
    fn array(&mut self, depth: usize) -> Option<Value> {
        let mut may_have_element = true;
        while !self.take(&["]"]) {
            if self.take(&[",", ";"]) {
                may_have_element = true;
            } else if may_have_element {
                self.value(depth + 1)?;
                may_have_element = false;
            } else {
                return None;
            }
        }
        Some(Value::Array)
    }

    fn string(&mut self) -> Option<String> {
        self.skip_space();
        let mut characters = self.0.chars();
        let quote = characters.next()?;
        if !matches!(quote, '"' | '\'') {
            let end = self.0.find(|next| DELIMITERS.contains(next)).unwrap_or(self.0.len());
            let (word, rest) = self.0.split_at(end);
            self.0 = rest;
            return (!word.is_empty()).then(|| word.to_owned());
        }
        let mut text = String::new();
        loop {
            match characters.next()? {
                '\\' => text.push(escaped(&mut characters)?),
                next if next == quote => break,
                next => text.push(next),
            }
        }
        self.0 = characters.as_str();
        Some(text)
    }
}

/// The character that a backslash and what follows it stand for.
fn escaped(characters: &mut std::str::Chars<'_>) -> Option<char> {
    Some(match characters.next()? {
        'u' => {
            let code =
                (0..4).try_fold(0, |code, _| Some(16 * code + characters.next()?.to_digit(16)?))?;
            char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        other => other,
    })
}
