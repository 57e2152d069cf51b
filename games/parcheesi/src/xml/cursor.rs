use std::borrow::Cow;
use std::fmt::Display;
use std::io::BufRead;

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesEnd, BytesRef, BytesStart, Event};
use turnwire_core::{ProtocolError, excerpt};

pub(super) type Result<T> = std::result::Result<T, ProtocolError>;

/// Walks one message's elements, and says at which byte it goes wrong.
pub(super) struct Cursor<'a> {
    reader: Reader<&'a [u8]>,
    /// Where the latest event began.
    offset: u64,
    /// After `<a/>` comes a closing tag that is not in the bytes.
    is_in_empty_element: bool,
}

/// An element that has been opened.
pub(super) struct Tag<'a>(BytesStart<'a>);

impl Tag<'_> {
    /// The protocol has no attributes, so one makes the name unknown.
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

    pub fn error(&self, cause: impl Display) -> ProtocolError {
        ProtocolError(format!("{}, at byte {}", ProtocolError::new(cause), self.offset))
    }

    pub fn unexpected(&self, expected: &str, found: Option<&Tag<'_>>) -> ProtocolError {
        let found = found.map_or_else(|| "a closing tag".to_owned(), |tag| excerpt(tag.name()));
        self.error(format_args!("expected {expected}, found {found}"))
    }

    fn event(&mut self) -> Result<Event<'a>> {
        if std::mem::take(&mut self.is_in_empty_element) {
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

    /// Lets `read` take something from the bytes that come next, and return those that it leaves.
    /// It must take whole elements, or none.
    pub fn shortcut<T>(
        &mut self,
        read: impl FnOnce(&'a [u8]) -> Option<(T, &'a [u8])>,
    ) -> Option<T> {
        let unread: &'a [u8] = self.reader.get_ref();
        let (value, rest) = read(unread).filter(|_| !self.is_in_empty_element)?;
        self.reader.stream().consume(unread.len() - rest.len());
        Some(value)
    }

    /// Opens the next child of the current element, or closes the element if it has no more.
    pub fn child(&mut self) -> Result<Option<Tag<'a>>> {
        loop {
            self.shortcut(|rest| Some(((), rest.trim_ascii_start())));
            match self.event()? {
                Event::Start(tag) => return Ok(Some(Tag(tag))),
                Event::End(_) => return Ok(None),
                Event::Comment(_) | Event::Decl(_) => {}
                Event::Text(text) => {
                    return Err(self.error(format_args!(
                        "expected a tag, found {}",
                        excerpt(text.trim_ascii())
                    )));
                }
                _ => return Err(self.error("expected a tag")),
            }
        }
    }

    /// Like [`Self::child`], where only `name` may come.
    pub fn more(&mut self, name: &str) -> Result<bool> {
        match self.child()? {
            Some(tag) if tag.name() != name => Err(self.unexpected(name, Some(&tag))),
            child => Ok(child.is_some()),
        }
    }

    pub fn open(&mut self, name: &str) -> Result<()> {
        if self.more(name)? { Ok(()) } else { Err(self.unexpected(name, None)) }
    }

    pub fn close(&mut self, name: &str) -> Result<()> {
        match self.child()? {
            Some(tag) => Err(self.unexpected(&format!("the end of {name}"), Some(&tag))),
            None => Ok(()),
        }
    }

    /// The current element's text, untrimmed, through its closing tag.
    pub fn text(&mut self) -> Result<Cow<'a, str>> {
        let (mut text, began) = (Cow::Borrowed(""), self.offset);
        loop {
            // The text comes in pieces, split at each entity.
            let piece = match self.event()? {
                Event::Text(piece) => piece.into_inner(),
                Event::CData(piece) => piece.into_inner(),
                Event::GeneralRef(entity) => self.resolve(&entity)?,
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
        self.offset = began;
        Ok(text)
    }

    fn resolve(&self, entity: &BytesRef<'_>) -> Result<Cow<'a, str>> {
        match (entity.resolve_char_ref(), resolve_xml_entity(entity)) {
            (Ok(Some(character)), _) => Ok(character.to_string().into()),
            (_, Some(text)) => Ok(text.into()),
            _ if self.reader.config().allow_dangling_amp => Ok(format!("&{};", &**entity).into()),
            _ => Err(self.error(format_args!("unknown entity {}", excerpt(&**entity)))),
        }
    }
}

/// The first place, before its end, where `text` is not XML.
pub(super) fn first_syntax_error(text: &[u8]) -> Option<ProtocolError> {
    let mut cursor = Cursor::new(text).ok()?;
    loop {
        match cursor.event() {
            Ok(Event::Eof) => return None,
            Ok(_) => {}
            Err(error) => return Some(error),
        }
    }
}
