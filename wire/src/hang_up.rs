//! Notices that a peer has gone, at a time when we do not read from it.

use std::io::{self, ErrorKind};
use std::time::Duration;

use futures_util::FutureExt;
use socket2::SockRef;
use tokio::io::Interest;
use tokio::net::TcpStream;
use tokio::time::sleep;

/// A socket is checked this often, so a quicker turn costs no system call.
const CHECK_INTERVAL: Duration = Duration::from_millis(250);

/// Tells a peer that has gone from one that has only half-closed its connection, as `nc -N` does.
///
/// The two look the same until we send something, which a closed socket answers with a reset. So we
/// send one byte of TCP's urgent data, which is no part of the stream that a program reads.
#[derive(Default)]
pub(crate) struct HangUpProbe {
    /// A second urgent byte could push the first into the stream.
    was_sent: bool,
}

impl HangUpProbe {
    /// Waits until the peer can read no more from `stream`, and returns the socket's error.
    pub async fn wait_until_gone(&mut self, stream: &TcpStream) -> io::Error {
        loop {
            sleep(CHECK_INTERVAL).await;
            if let Ok(Some(error)) = stream.take_error() {
                return error;
            }

            if !self.was_sent && has_stopped_sending(stream) {
                self.was_sent = true;
                // If a proxy does put the byte into the stream, a space does the least harm.
                _ = SockRef::from(stream).send_out_of_band(b" ");
            }
        }
    }
}

fn has_stopped_sending(stream: &TcpStream) -> bool {
    let readiness = stream.ready(Interest::READABLE).now_or_never();
    matches!(readiness, Some(Ok(ready)) if ready.is_read_closed())
}

/// A second handle on a connection, by which any thread can see that no more will come from it.
pub struct PeerWatch(std::net::TcpStream);

impl PeerWatch {
    pub(crate) fn new(stream: &TcpStream) -> io::Result<Self> {
        let socket = SockRef::from(stream).try_clone()?;
        socket.set_nonblocking(true)?;
        Ok(Self(socket.into()))
    }

    /// Whether the peer has closed the connection, and all that it sent has been read.
    pub fn has_ended(&self) -> bool {
        match self.0.peek(&mut [0]) {
            Ok(length) => length == 0,
            Err(error) => !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted),
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::time::timeout;

    use super::*;
    use crate::{Address, accept, bind, dial};

    /// Our end of a connection, and the peer's.
    async fn connected() -> (TcpStream, TcpStream) {
        let listener = bind(&Address::port(0)).await.unwrap();
        let theirs = dial(&listener.local_addr().unwrap().into(), None).await.unwrap();
        (accept(&listener).await.0, theirs)
    }

    #[tokio::test]
    async fn a_peer_that_closes_or_resets_is_gone() {
        for resets in [false, true] {
            let (ours, theirs) = connected().await;
            let watch = PeerWatch::new(&ours).unwrap();
            assert!(!watch.has_ended());

            SockRef::from(&theirs).set_linger(resets.then_some(Duration::ZERO)).unwrap();
            drop(theirs);

            let mut probe = HangUpProbe::default();
            timeout(100 * CHECK_INTERVAL, probe.wait_until_gone(&ours)).await.unwrap();
            assert!(watch.has_ended());
        }
    }

    #[tokio::test]
    async fn a_peer_that_half_closes_is_not_gone_and_reads_only_the_answer() {
        let (mut ours, mut theirs) = connected().await;
        theirs.shutdown().await.unwrap();

        let mut probe = HangUpProbe::default();
        assert!(timeout(3 * CHECK_INTERVAL, probe.wait_until_gone(&ours)).await.is_err());
        assert!(probe.was_sent);
        ours.write_all(b"answer").await.unwrap();

        let mut received = [0; 16];
        let length = theirs.read(&mut received).await.unwrap();
        assert_eq!(&received[..length], b"answer");
    }
}
