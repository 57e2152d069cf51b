//! Counts a response against its peer until the socket has taken it.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use hyper::body::{Frame, SizeHint};

use crate::peers::{Buffer, Peer};

/// A response's body. As a stream it may stay open for any time, but each part must be read soon.
pub(crate) struct CountedBody {
    body: Body,
    peer: Arc<Peer>,
    call: Arc<Buffer>,
}

/// Part of a body. hyper drops it once it is written.
struct UnsentBytes {
    bytes: Bytes,
    _buffer: Buffer,
    /// The bytes may be a small part of the call's own buffer, and keep all of that alive.
    _call: Arc<Buffer>,
}

impl CountedBody {
    /// `call` stands for the memory that the open call itself takes.
    pub fn new(body: Body, peer: Arc<Peer>, call: Buffer) -> Self {
        Self { body, peer, call: Arc::new(call) }
    }

    fn count(&self, bytes: Bytes) -> Bytes {
        let buffer = self.peer.buffer(bytes.len(), Some(self.peer.limits().write_time));
        Bytes::from_owner(UnsentBytes { bytes, _buffer: buffer, _call: Arc::clone(&self.call) })
    }
}

impl HttpBody for CountedBody {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        let next = Pin::new(&mut self.body).poll_frame(context);
        next.map_ok(|frame| frame.map_data(|bytes| self.count(bytes)))
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

impl AsRef<[u8]> for UnsentBytes {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
