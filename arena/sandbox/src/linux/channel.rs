//! A connection between two of our processes, for messages that may carry file descriptors.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::process::Stdio;

use rustix::io::retry_on_intr;
use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, Shutdown, SocketFlags, SocketType,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::Interest;

const MAX_MESSAGE_LENGTH: usize = 16 * 1024;
const MAX_DESCRIPTORS: usize = 8;
const DESCRIPTOR_SPACE: usize = rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS));

/// One end of a pair of sockets that keep their messages apart. Each message is JSON.
pub struct Channel(OwnedFd);

pub struct Message<T> {
    pub content: T,
    pub descriptors: Vec<OwnedFd>,
}

impl Channel {
    pub fn pair() -> io::Result<(Self, Self)> {
        let kind = SocketType::SEQPACKET;
        let (first, second) =
            rustix::net::socketpair(AddressFamily::UNIX, kind, SocketFlags::CLOEXEC, None)?;
        Ok((Self(first), Self(second)))
    }

    /// A helper's channel to the process that started it.
    pub fn from_stdin() -> io::Result<Self> {
        io::stdin().as_fd().try_clone_to_owned().map(Self)
    }

    pub fn send(&self, content: &impl Serialize, descriptors: &[BorrowedFd<'_>]) -> io::Result<()> {
        send(self.as_fd(), content, descriptors)
    }

    /// The next message, or `None` once the other end has closed.
    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<Option<Message<T>>> {
        receive(self.as_fd())
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

impl From<OwnedFd> for Channel {
    fn from(descriptor: OwnedFd) -> Self {
        Self(descriptor)
    }
}

impl From<Channel> for Stdio {
    fn from(channel: Channel) -> Self {
        channel.0.into()
    }
}

/// The referee's end of a channel, which never blocks its thread.
///
/// Tokio has no type for this kind of socket. We use its stream only to learn when to read.
pub struct AsyncChannel(tokio::net::UnixStream);

impl AsyncChannel {
    pub fn new(channel: Channel) -> io::Result<Self> {
        let socket = std::os::unix::net::UnixStream::from(channel.0);
        socket.set_nonblocking(true)?;
        tokio::net::UnixStream::from_std(socket).map(Self)
    }

    pub fn send(&self, content: &impl Serialize, descriptors: &[BorrowedFd<'_>]) -> io::Result<()> {
        send(self.0.as_fd(), content, descriptors)
    }

    /// The next message, or `None` once the other end has gone. Safe to cancel.
    pub async fn receive<T: DeserializeOwned>(&self) -> Option<Message<T>> {
        self.0.async_io(Interest::READABLE, || receive(self.0.as_fd())).await.ok()?
    }

    /// Tells the other end that no more messages will come.
    pub fn stop_sending(&self) {
        _ = rustix::net::shutdown(&self.0, Shutdown::Write);
    }
}

fn send(
    socket: BorrowedFd<'_>,
    content: &impl Serialize,
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let json = serde_json::to_vec(content)?;
    let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        ancillary.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    rustix::net::sendmsg(socket, &[IoSlice::new(&json)], &mut ancillary, SendFlags::NOSIGNAL)?;
    Ok(())
}

fn receive<T: DeserializeOwned>(socket: BorrowedFd<'_>) -> io::Result<Option<Message<T>>> {
    let mut json = vec![0; MAX_MESSAGE_LENGTH];
    let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        let buffers = &mut [IoSliceMut::new(&mut json)];
        rustix::net::recvmsg(socket, buffers, &mut ancillary, RecvFlags::CMSG_CLOEXEC)
    })?;
    if received.bytes == 0 {
        return Ok(None);
    }

    let mut descriptors = Vec::new();
    for message in ancillary.drain() {
        if let RecvAncillaryMessage::ScmRights(passed) = message {
            descriptors.extend(passed);
        }
    }
    let content = serde_json::from_slice(&json[..received.bytes])?;
    Ok(Some(Message { content, descriptors }))
}
