//! What each connection of a listener holds, and which to close when there is too little.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use slab::Slab;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::Limits;

/// How long a new connection keeps its place at least. A real client has made its call by then.
const NEW_PEER_GRACE: Duration = Duration::from_millis(100);
/// The same after each call. A gateway pings more often than this, and so always keeps its place.
const ACTIVE_PEER_GRACE: Duration = Duration::from_secs(1);

/// The connections of one listener.
pub(crate) struct Peers {
    pub limits: Limits,
    table: Mutex<Table>,
}

#[derive(Default)]
struct Table {
    peers: Slab<PeerState>,
    /// The sum over the peers that have not been told to close.
    buffered_bytes: usize,
}

struct PeerState {
    close: CancellationToken,
    /// When it connected, or last finished sending a request or reading part of a response.
    last_active: Instant,
    has_called: bool,
    calls_at_work: usize,
    buffered_bytes: usize,
    /// For each of its [`Buffer`]s, by when the peer must let us free that.
    deadlines: Slab<Option<Instant>>,
}

/// How much a connection would be missed. The first is closed first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    NeverCalled,
    Idle,
    HasOpenCalls,
}

/// One connection. Its calls share it, and it leaves the table when the last of them is gone.
pub(crate) struct Peer {
    peers: Arc<Peers>,
    key: usize,
    /// Cancelled when the connection must close.
    pub close: CancellationToken,
}

/// Memory that is held while we wait for a peer, until this is dropped.
pub(crate) struct Buffer {
    peer: Arc<Peer>,
    key: usize,
    bytes: usize,
}

/// Counts a call as at work, until this is dropped.
pub(crate) struct Work<'a> {
    peer: &'a Peer,
}

impl Peers {
    pub fn new(limits: Limits) -> Arc<Self> {
        Arc::new(Self { limits, table: Mutex::default() })
    }

    pub fn add(self: &Arc<Self>) -> Arc<Peer> {
        let close = CancellationToken::new();
        let key = self.table.lock().peers.insert(PeerState {
            close: close.clone(),
            last_active: Instant::now(),
            has_called: false,
            calls_at_work: 0,
            buffered_bytes: 0,
            deadlines: Slab::new(),
        });
        Arc::new(Peer { peers: Arc::clone(self), key, close })
    }

    /// Closes each connection whose peer has kept us waiting for too long.
    pub fn close_overdue(&self) {
        let now = Instant::now();
        let mut table = self.table.lock();
        let is_overdue = |peer: &PeerState| peer.deadline(&self.limits).is_some_and(|at| at <= now);
        let overdue = table.open_peers().filter(|(_, peer)| is_overdue(peer));
        let keys: Vec<usize> = overdue.map(|(key, _)| key).collect();
        for key in keys {
            table.close(key);
        }
    }

    /// Closes the connection that would be missed least, if any has had its time of grace.
    pub fn make_room_for_connection(&self) {
        let mut table = self.table.lock();
        let may_go = |peer: &PeerState| {
            let is_quiet = peer.last_active.elapsed() >= ACTIVE_PEER_GRACE;
            peer.calls_at_work == 0 && (is_quiet || !peer.has_called)
        };
        let candidates = table.open_peers().filter(|(_, peer)| may_go(peer));
        let least_missed = candidates.min_by_key(|(_, peer)| (peer.usage(), peer.last_active));

        // A peer that is too new is waited for, so that a flood of them closes no other.
        if let Some((key, peer)) = least_missed
            && peer.last_active.elapsed() >= NEW_PEER_GRACE
        {
            table.close(key);
        }
    }
}

impl Table {
    fn open_peers(&self) -> impl Iterator<Item = (usize, &PeerState)> {
        self.peers.iter().filter(|(_, peer)| !peer.close.is_cancelled())
    }

    /// Its memory counts as free at once, so that no other peer is closed for the same shortage.
    fn close(&mut self, key: usize) {
        let peer = &mut self.peers[key];
        self.buffered_bytes -= std::mem::take(&mut peer.buffered_bytes);
        peer.close.cancel();
    }

    /// Counts `bytes` more for a peer. Over the `limit`, those that hold the most are closed.
    fn add_bytes(&mut self, key: usize, bytes: usize, limit: usize) {
        let peer = &mut self.peers[key];
        if peer.close.is_cancelled() {
            return;
        }
        peer.buffered_bytes += bytes;
        self.buffered_bytes += bytes;

        while self.buffered_bytes > limit
            && let Some((largest, _)) =
                self.open_peers().max_by_key(|(_, peer)| peer.buffered_bytes)
        {
            self.close(largest);
        }
    }

    fn remove_bytes(&mut self, key: usize, bytes: usize) {
        let peer = &mut self.peers[key];
        // A peer that was told to close has none left.
        let counted = bytes.min(peer.buffered_bytes);
        peer.buffered_bytes -= counted;
        self.buffered_bytes -= counted;
    }
}

impl PeerState {
    fn usage(&self) -> Usage {
        if !self.has_called {
            Usage::NeverCalled
        } else if self.deadlines.is_empty() {
            Usage::Idle
        } else {
            Usage::HasOpenCalls
        }
    }

    /// When it is closed, unless something happens first.
    fn deadline(&self, limits: &Limits) -> Option<Instant> {
        let has_open_calls = self.calls_at_work > 0 || !self.deadlines.is_empty();
        if has_open_calls {
            return self.deadlines.iter().filter_map(|(_, &deadline)| deadline).min();
        }
        let allowed = if self.has_called { limits.idle_time } else { limits.read_time };
        Some(self.last_active + allowed)
    }
}

impl Peer {
    pub fn limits(&self) -> &Limits {
        &self.peers.limits
    }

    /// Counts `bytes` as held for this peer. If they are held for longer than `timeout`, or if
    /// memory is short, the connection is closed.
    pub fn buffer(self: &Arc<Self>, bytes: usize, timeout: Option<Duration>) -> Buffer {
        let deadline = timeout.map(|timeout| Instant::now() + timeout);
        let mut table = self.peers.table.lock();
        let key = table.peers[self.key].deadlines.insert(deadline);
        table.add_bytes(self.key, bytes, self.limits().buffered_bytes);
        Buffer { peer: Arc::clone(self), key, bytes }
    }

    pub fn begin_work(&self) -> Work<'_> {
        let state = &mut self.peers.table.lock().peers[self.key];
        state.has_called = true;
        state.calls_at_work += 1;
        Work { peer: self }
    }

    pub fn is_at_work(&self) -> bool {
        self.peers.table.lock().peers[self.key].calls_at_work > 0
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.peers.table.lock().peers.remove(self.key);
    }
}

impl Buffer {
    pub fn grow(&mut self, bytes: usize) {
        self.bytes += bytes;
        let limit = self.peer.limits().buffered_bytes;
        self.peer.peers.table.lock().add_bytes(self.peer.key, bytes, limit);
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let mut table = self.peer.peers.table.lock();
        table.remove_bytes(self.peer.key, self.bytes);
        let state = &mut table.peers[self.peer.key];
        state.deadlines.remove(self.key);
        state.last_active = Instant::now();
    }
}

impl Drop for Work<'_> {
    fn drop(&mut self) {
        let state = &mut self.peer.peers.table.lock().peers[self.peer.key];
        state.calls_at_work -= 1;
        state.last_active = Instant::now();
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;

    const LIMITS: Limits = Limits { buffered_bytes: 100, ..Limits::STRATEGY };

    fn closed<const COUNT: usize>(peers: [&Arc<Peer>; COUNT]) -> [bool; COUNT] {
        peers.map(|peer| peer.close.is_cancelled())
    }

    fn peer_that_has_called(peers: &Arc<Peers>) -> Arc<Peer> {
        let peer = peers.add();
        drop(peer.begin_work());
        peer
    }

    #[tokio::test(start_paused = true)]
    async fn each_kind_of_waiting_has_its_timeout_and_work_and_streams_have_none() {
        let peers = Peers::new(LIMITS);
        let silent = peers.add();
        let [not_reading, idle, streaming, working] =
            [(); 4].map(|()| peer_that_has_called(&peers));
        let _unread = not_reading.buffer(1, Some(LIMITS.write_time));
        let _stream = streaming.buffer(1, None);
        let _work = working.begin_work();

        for (time, expected) in [
            (LIMITS.read_time / 2, [false, false, false, false, false]),
            (LIMITS.read_time / 2, [true, false, false, false, false]),
            (LIMITS.write_time, [true, true, false, false, false]),
            (LIMITS.idle_time, [true, true, true, false, false]),
        ] {
            advance(time).await;
            peers.close_overdue();
            assert_eq!(closed([&silent, &not_reading, &idle, &streaming, &working]), expected);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn room_is_made_by_closing_those_that_are_missed_least() {
        let peers = Peers::new(LIMITS);
        let [working, streaming, idle] = [(); 3].map(|()| peer_that_has_called(&peers));
        let _work = working.begin_work();
        let _stream = streaming.buffer(1, None);
        advance(ACTIVE_PEER_GRACE).await;
        let gateway = peer_that_has_called(&peers);
        let silent = peers.add();

        peers.make_room_for_connection();
        assert_eq!(closed([&silent, &idle]), [false, false], "the new one may still call");

        advance(NEW_PEER_GRACE).await;
        for expected in [[true, false, false], [true, true, false], [true; 3], [true; 3]] {
            peers.make_room_for_connection();
            assert_eq!(closed([&silent, &idle, &streaming]), expected);
        }
        assert_eq!(closed([&working, &gateway]), [false, false]);
    }

    #[tokio::test]
    async fn when_memory_is_short_only_the_peer_that_holds_the_most_is_closed() {
        let peers = Peers::new(LIMITS);
        let [greedy, modest] = [(); 2].map(|()| peers.add());
        let mut large = greedy.buffer(90, None);
        let small = modest.buffer(10, None);
        assert_eq!(closed([&greedy, &modest]), [false, false]);

        let another = modest.buffer(10, None);
        large.grow(90);
        assert_eq!(closed([&greedy, &modest]), [true, false]);

        drop((large, small, another, greedy, modest));
        let table = peers.table.lock();
        assert_eq!((table.buffered_bytes, table.peers.len()), (0, 0));
    }
}
