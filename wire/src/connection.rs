use std::io;
use std::time::Duration;

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout, timeout_at};
use turnwire_core::{Framer, ProtocolError, Scan, Wire};

use crate::ConnectionLimits;

/// Holds any real message of any game, and is most of what an open game costs.
const BUFFER_SIZE: usize = 2048;
/// How long a peer that we hang up on gets to read our last words.
const LINGER: Duration = Duration::from_secs(1);

/// Why a connection is of no more use.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum WireError {
    #[error(transparent)]
    Protocol(#[from] ProtocolError),
    #[error("the message is longer than the limit of {0} bytes")]
    TooLong(usize),
    #[error("the connection closed in the middle of a message, at byte {0}")]
    CutShort(usize),
    #[error("the message was not finished within {0:?}")]
    Unfinished(Duration),
    #[error("no message came for {0:?}")]
    Idle(Duration),
    #[error("the peer read nothing for {0:?}")]
    Unread(Duration),
    #[error("the connection failed: {0}")]
    Io(#[from] io::Error),
}

/// A stream of bytes, as a game's messages.
pub struct Connection<G: Wire, S = TcpStream> {
    stream: S,
    limits: ConnectionLimits,
    framer: G::Framer,
    buffer: Vec<u8>,
    /// How much of the buffer has been handed out or skipped.
    used: usize,
    /// When we began to wait for the rest of a message.
    partial_since: Option<Instant>,
}

impl<G: Wire, S: AsyncRead + AsyncWrite + Unpin> Connection<G, S> {
    /// Wraps a stream that nothing has been read from.
    pub fn new(stream: S, limits: ConnectionLimits) -> Self {
        Self {
            stream,
            limits,
            framer: G::Framer::default(),
            buffer: Vec::new(),
            used: 0,
            partial_since: None,
        }
    }

    /// The next message, or `None` if the peer hung up between messages. Safe to cancel.
    pub async fn receive(&mut self) -> Result<Option<&[u8]>, WireError> {
        let (waiting_since, limit) = (Instant::now(), self.limits.message_size);
        loop {
            match self.framer.scan(&self.buffer[self.used..])? {
                Scan::Partial(length) if length > limit => return Err(WireError::TooLong(limit)),
                Scan::Message(range) if range.len() > limit => {
                    return Err(WireError::TooLong(limit));
                }
                Scan::Message(range) => {
                    let start = self.consume(range.end);
                    return Ok(Some(&self.buffer[start..][range]));
                }
                Scan::Skip(length) => _ = self.consume(length),
                Scan::Partial(_) if self.fill(waiting_since).await? > 0 => {}
                Scan::Partial(_) if self.is_between_messages() => return Ok(None),
                Scan::Partial(_) => return Err(WireError::CutShort(self.unread().len())),
            }
        }
    }

    /// What has arrived beyond the last message.
    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.used..]
    }

    /// Waits until [`Self::unread`] has something, or the peer hangs up. Safe to cancel.
    pub async fn peek(&mut self) -> Result<&[u8], WireError> {
        if self.unread().is_empty() {
            self.fill(Instant::now()).await?;
        }
        Ok(self.unread())
    }

    /// Sends `bytes` in one write, since some peers read a message with one `recv`.
    pub async fn send(&mut self, bytes: &[u8]) -> Result<(), WireError> {
        let writing = self.stream.write_all(bytes);
        match self.limits.write_time {
            Some(limit) => {
                Ok(timeout(limit, writing).await.map_err(|_| WireError::Unread(limit))??)
            }
            None => Ok(writing.await?),
        }
    }

    /// Says `last_words` and hangs up. Closing a socket that has unread bytes resets it, which can
    /// destroy those words on their way, so this reads on for a moment.
    pub async fn close(&mut self, last_words: &[u8]) {
        let parting = async {
            self.stream.write_all(last_words).await?;
            self.stream.shutdown().await?;
            tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await
        };
        _ = timeout(LINGER, Box::pin(parting)).await;
    }

    fn consume(&mut self, length: usize) -> usize {
        (self.framer, self.partial_since) = Default::default();
        self.used += length;
        self.used - length
    }

    fn is_between_messages(&self) -> bool {
        self.unread().trim_ascii_start().is_empty()
    }

    async fn fill(&mut self, waiting_since: Instant) -> Result<usize, WireError> {
        self.buffer.drain(..std::mem::take(&mut self.used));
        if self.buffer.is_empty() {
            self.buffer.shrink_to(BUFFER_SIZE);
        }
        if self.buffer.len() == self.buffer.capacity() {
            self.buffer.reserve(BUFFER_SIZE);
        }
        let (since, limit, overrun): (_, _, fn(_) -> _) = if self.is_between_messages() {
            (waiting_since, self.limits.idle_time, WireError::Idle)
        } else {
            (
                *self.partial_since.get_or_insert_with(Instant::now),
                self.limits.message_time,
                WireError::Unfinished,
            )
        };
        let reading = self.stream.read_buf(&mut self.buffer);
        Ok(match limit {
            Some(limit) => {
                timeout_at(since + limit, reading).await.map_err(|_| overrun(limit))??
            }
            None => reading.await?,
        })
    }
}

impl<G: Wire> Connection<G> {
    /// Hangs up on a peer that listens, so that it can open its port again at once. Whichever end
    /// closes first keeps its port for a minute, and many programs do not ask to reuse theirs. So
    /// if the peer closes within `patience`, we answer with a reset, which frees its port.
    pub async fn hang_up_on_listener(mut self, patience: Duration) {
        let mut sink = tokio::io::sink();
        if timeout(patience, tokio::io::copy(&mut self.stream, &mut sink)).await.is_ok() {
            self.reset();
        }
    }

    /// Hangs up with a reset, for the same reason, on a peer that has closed already.
    pub fn reset(self) {
        _ = SockRef::from(&self.stream).set_linger(Some(Duration::ZERO));
    }
}
