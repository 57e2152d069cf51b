//! Reads and writes whole messages on a stream of bytes, within limits of size and time.

use std::io;
use std::time::Duration;

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout, timeout_at};
use turnwire_core::{Fault, Framer, ProtocolError, Scan, Wire};

use crate::ConnectionLimits;
use crate::hang_up::{HangUpProbe, PeerWatch};

/// Enough for any real message of any game. The buffer is most of an open game's memory.
const BUFFER_SIZE: usize = 2048;
/// How long a peer gets to read our final message when we close the connection.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// Why a connection can no longer be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum WireError {
    #[error(transparent)]
    Protocol(#[from] ProtocolError),
    #[error("the message is longer than the limit of {0} bytes")]
    TooLong(usize),
    #[error("the connection closed in the middle of a message, at byte {0}")]
    ClosedMidMessage(usize),
    #[error("the message was not finished within {0:?}")]
    MessageTimeout(Duration),
    #[error("no message came for {0:?}")]
    IdleTimeout(Duration),
    #[error("the peer read nothing for {0:?}")]
    WriteTimeout(Duration),
    #[error("the connection failed: {0}")]
    Io(#[from] io::Error),
}

impl From<WireError> for Fault {
    fn from(error: WireError) -> Self {
        match error {
            WireError::Protocol(error) => Self::Unreadable(error.0),
            WireError::TooLong(limit) => Self::Flood(limit),
            WireError::ClosedMidMessage(_) | WireError::Io(_) => {
                Self::Disconnected(error.to_string())
            }
            WireError::MessageTimeout(limit)
            | WireError::IdleTimeout(limit)
            | WireError::WriteTimeout(limit) => Self::Late(limit),
        }
    }
}

/// A stream of bytes, cut into one game's messages.
pub struct Connection<G: Wire, S = TcpStream> {
    stream: S,
    limits: ConnectionLimits,
    framer: G::Framer,
    buffer: Vec<u8>,
    /// How many bytes at the start of the buffer have been returned or skipped.
    consumed: usize,
    /// When we began to wait for the rest of a message.
    partial_since: Option<Instant>,
    hang_up_probe: HangUpProbe,
}

impl<G: Wire, S: AsyncRead + AsyncWrite + Unpin> Connection<G, S> {
    /// Wraps a stream that nothing has been read from.
    pub fn new(stream: S, limits: ConnectionLimits) -> Self {
        Self {
            stream,
            limits,
            framer: G::Framer::default(),
            buffer: Vec::new(),
            consumed: 0,
            partial_since: None,
            hang_up_probe: HangUpProbe::default(),
        }
    }

    /// The next message, or `None` if the peer hung up between messages. Safe to cancel.
    pub async fn receive(&mut self) -> Result<Option<&[u8]>, WireError> {
        let idle_since = Instant::now();
        loop {
            match self.framer.scan(&self.buffer[self.consumed..])? {
                Scan::Message(range) => {
                    self.check_size(range.len())?;
                    let start = self.consumed;
                    self.consume(range.end);
                    return Ok(Some(&self.buffer[start..][range]));
                }
                Scan::Skip(length) => {
                    self.consume(length);
                    continue;
                }
                Scan::Partial(min_length) => self.check_size(min_length)?,
            }

            let peer_has_closed = self.read_more(idle_since).await? == 0;
            if peer_has_closed {
                return if self.is_between_messages() {
                    Ok(None)
                } else {
                    Err(WireError::ClosedMidMessage(self.unread().len()))
                };
            }
        }
    }

    /// The bytes that have arrived after the last message.
    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.consumed..]
    }

    /// Waits until [`Self::unread`] has something, or the peer hangs up. Safe to cancel.
    pub async fn peek(&mut self) -> Result<&[u8], WireError> {
        if self.unread().is_empty() {
            self.read_more(Instant::now()).await?;
        }
        Ok(self.unread())
    }

    /// Sends `bytes` in one write, since some peers read a message with one `recv`.
    pub async fn send(&mut self, bytes: &[u8]) -> Result<(), WireError> {
        let writing = self.stream.write_all(bytes);
        let written = match self.limits.write_time {
            Some(limit) => {
                timeout(limit, writing).await.map_err(|_| WireError::WriteTimeout(limit))?
            }
            None => writing.await,
        };
        Ok(written?)
    }

    /// Sends `final_message` and hangs up.
    pub async fn close(&mut self, final_message: &[u8]) {
        let closing = async {
            self.stream.write_all(final_message).await?;
            self.stream.shutdown().await?;
            // Closing a socket that has unread bytes resets it, and the peer may then lose our
            // message. So read and discard whatever still arrives.
            tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await
        };
        // The box keeps this rarely used future out of the memory of every open game.
        _ = timeout(CLOSE_TIMEOUT, Box::pin(closing)).await;
    }

    fn check_size(&self, length: usize) -> Result<(), WireError> {
        let limit = self.limits.message_size;
        if length > limit { Err(WireError::TooLong(limit)) } else { Ok(()) }
    }

    /// Moves past `length` bytes, and gets ready for the next message.
    fn consume(&mut self, length: usize) {
        self.consumed += length;
        self.framer = G::Framer::default();
        self.partial_since = None;
    }

    fn is_between_messages(&self) -> bool {
        self.unread().trim_ascii_start().is_empty()
    }

    /// Reads once into the buffer. Returns the number of bytes, which is 0 if the peer has closed.
    async fn read_more(&mut self, idle_since: Instant) -> Result<usize, WireError> {
        self.make_space();

        // The idle limit applies between messages, and the message limit within one.
        let is_idle = self.is_between_messages();
        let limit = if is_idle { self.limits.idle_time } else { self.limits.message_time };
        let Some(limit) = limit else {
            return Ok(self.stream.read_buf(&mut self.buffer).await?);
        };
        let since =
            if is_idle { idle_since } else { *self.partial_since.get_or_insert_with(Instant::now) };

        match timeout_at(since + limit, self.stream.read_buf(&mut self.buffer)).await {
            Ok(read) => Ok(read?),
            Err(_) if is_idle => Err(WireError::IdleTimeout(limit)),
            Err(_) => Err(WireError::MessageTimeout(limit)),
        }
    }

    /// Drops the consumed bytes, and makes sure that the buffer has space for more.
    fn make_space(&mut self) {
        self.buffer.drain(..self.consumed);
        self.consumed = 0;

        if self.buffer.is_empty() {
            // Give back the memory that a long message needed.
            self.buffer.shrink_to(BUFFER_SIZE);
        }
        if self.buffer.len() == self.buffer.capacity() {
            self.buffer.reserve(BUFFER_SIZE);
        }
    }
}

impl<G: Wire> Connection<G> {
    /// Waits until the peer could no longer read a reply. It reads nothing, and is safe to cancel.
    pub(crate) async fn wait_until_gone(&mut self) -> WireError {
        self.hang_up_probe.wait_until_gone(&self.stream).await.into()
    }

    /// Lets another thread see when the peer has closed. This takes a file descriptor.
    pub fn watch_peer(&self) -> io::Result<PeerWatch> {
        PeerWatch::new(&self.stream)
    }

    /// Hangs up on a peer that listens, so that it can open its port again at once.
    ///
    /// Whichever end closes first keeps its port for a minute, and many programs do not ask to
    /// reuse theirs. So if the peer closes within `max_wait`, we answer with a TCP reset, which
    /// frees its port.
    pub async fn hang_up_on_listener(mut self, max_wait: Duration) {
        let mut sink = tokio::io::sink();
        let reading_to_end = tokio::io::copy(&mut self.stream, &mut sink);
        let peer_has_closed = timeout(max_wait, reading_to_end).await.is_ok();
        if peer_has_closed {
            self.reset();
        }
    }

    /// Hangs up with a TCP reset, which frees the port of a peer that has already closed.
    pub fn reset(self) {
        _ = SockRef::from(&self.stream).set_linger(Some(Duration::ZERO));
    }
}
