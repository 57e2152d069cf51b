//! Steps through the elements of one message.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::BufRead;

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesEnd, BytesRef, BytesStart, Event};
use turnwire_core::{ProtocolError, excerpt};

pub(super) type Result<T> = std::result::Result<T, ProtocolError>;

/// A position in a message. Its errors give the byte at which the message goes wrong.
pub(super) struct Cursor<'a> {
    reader: Reader<&'a [u8]>,
    /// Where the latest event began.
    offset: u64,
    /// Whether the latest event opened `<a/>`, so that the next must close it without reading.
    is_in_empty_element: bool,
}

/// An element that has been opened.
pub(super) struct Tag<'a>(BytesStart<'a>);

impl Tag<'_> {
    /// All the text in the tag. The protocol has no attributes, so a tag with one matches no name.
    pub fn name(&self) -> &str {
        self.0.trim_ascii_end()
    }
}

impl<'a> Cursor<'a> {
    pub fn new(message: &'a [u8]) -> Result<Self> {
        let text = str::from_utf8(message).map_err(|error| {
            ProtocolError(format!("the message is not UTF-8, at byte {}", error.valid_up_to()))
        })?;
        Ok(Self { reader: Reader::from_str(text), offset: 0, is_in_empty_element: false })
    }

    /// From here on, an `&` that begins no known entity stands for itself.
    pub fn allow_bare_ampersands(&mut self) {
        self.reader.config_mut().allow_dangling_amp = true;
    }

    /// An error at the latest event.
    pub fn error(&self, cause: impl Display) -> ProtocolError {
        ProtocolError(format!("{}, at byte {}", ProtocolError::new(cause), self.offset))
    }

    /// An error that says what was `expected`. `found` is `None` for a closing tag.
    pub fn unexpected(&self, expected: &str, found: Option<&Tag<'_>>) -> ProtocolError {
        let found = found.map_or_else(|| "a closing tag".to_owned(), |tag| excerpt(tag.name()));
        self.error(format_args!("expected {expected}, found {found}"))
    }

    /// The next piece of XML. An empty element, `<a/>`, is given as an opening and a closing tag.
    fn next_event(&mut self) -> Result<Event<'a>> {
        if self.is_in_empty_element {
            self.is_in_empty_element = false;
            return Ok(Event::End(BytesEnd::new("")));
        }
        self.offset = self.reader.buffer_position();
        match self.reader.read_event() {
            Ok(Event::Empty(tag)) => {
                self.is_in_empty_element = true;
                Ok(Event::Start(tag))
            }
            event => event.map_err(|error| self.error(format_args!("malformed XML: {error}"))),
        }
    }

    /// Lets `read` parse the next bytes itself, which is faster than going through events. It
    /// returns its value and the bytes that it has left, and must not stop inside an element.
    pub fn read_raw<T>(
        &mut self,
        read: impl FnOnce(&'a [u8]) -> Option<(T, &'a [u8])>,
    ) -> Option<T> {
        if self.is_in_empty_element {
            return None;
        }
        let unread: &'a [u8] = self.reader.get_ref();
        let (value, rest) = read(unread)?;
        self.reader.stream().consume(unread.len() - rest.len());
        Some(value)
    }

    fn skip_whitespace(&mut self) {
        self.read_raw(|unread| Some(((), unread.trim_ascii_start())));
    }

    /// Opens the next child of the current element, or closes the element if it has no more.
    pub fn next_child(&mut self) -> Result<Option<Tag<'a>>> {
        loop {
            self.skip_whitespace();
            match self.next_event()? {
                Event::Start(tag) => return Ok(Some(Tag(tag))),
                Event::End(_) => return Ok(None),
                Event::Comment(_) | Event::Decl(_) => {}
                Event::Text(text) => {
                    let found = excerpt(text.trim_ascii());
                    return Err(self.error(format_args!("expected a tag, found {found}")));
                }
                _ => return Err(self.error("expected a tag")),
            }
        }
    }

    /// Like [`Self::next_child`], but a child must be called `name`. Returns whether there is one.
    pub fn open_next(&mut self, name: &str) -> Result<bool> {
        match self.next_child()? {
            Some(tag) if tag.name() != name => Err(self.unexpected(name, Some(&tag))),
            child => Ok(child.is_some()),
        }
    }

    /// Opens the next child, which must exist and be called `name`.
    pub fn open(&mut self, name: &str) -> Result<()> {
        if self.open_next(name)? { Ok(()) } else { Err(self.unexpected(name, None)) }
    }

    /// Closes the current element, `name`, which must have no more children.
    pub fn close(&mut self, name: &str) -> Result<()> {
        match self.next_child()? {
            Some(tag) => Err(self.unexpected(&format!("the end of {name}"), Some(&tag))),
            None => Ok(()),
        }
    }

    /// Reads the current element's text, without trimming it, and closes the element.
    pub fn text(&mut self) -> Result<Cow<'a, str>> {
        let element_offset = self.offset;
        let mut text = Cow::Borrowed("");
        loop {
            // The text comes in pieces, split at each entity.
            let piece = match self.next_event()? {
                Event::Text(piece) => piece.into_inner(),
                Event::CData(piece) => piece.into_inner(),
                Event::GeneralRef(entity) => self.resolve_entity(&entity)?,
                Event::Comment(_) => continue,
                Event::End(_) => break,
                _ => return Err(self.error("expected text and a closing tag")),
            };
            if text.is_empty() {
                text = piece;
            } else {
                text.to_mut().push_str(&piece);
            }
        }

        // An error about the text should point at its element, and not at the closing tag.
        self.offset = element_offset;
        Ok(text)
    }

    fn resolve_entity(&self, entity: &BytesRef<'_>) -> Result<Cow<'a, str>> {
        let name: &str = entity;
        if let Ok(Some(character)) = entity.resolve_char_ref() {
            Ok(character.to_string().into())
        } else if let Some(text) = resolve_xml_entity(name) {
            Ok(text.into())
        } else if self.reader.config().allow_dangling_amp {
            Ok(format!("&{name};").into())
        } else {
            Err(self.error(format_args!("unknown entity {}", excerpt(name))))
        }
    }
}

/// The first syntax error in `text`. Elements that are still open at its end are not an error.
pub(super) fn first_syntax_error(text: &[u8]) -> Option<ProtocolError> {
    let mut cursor = Cursor::new(text).ok()?;
    loop {
        match cursor.next_event() {
            Ok(Event::Eof) => return None,
            Ok(_) => {}
            Err(error) => return Some(error),
        }
    }
}
