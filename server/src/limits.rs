//! The limits of each kind of listener. `docs/operators.md` has them in a table.

use std::time::Duration;

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// What a listener speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// HTTP/1, which has one call at a time on each connection.
    Http,
    /// gRPC, over HTTP/2.
    Grpc,
}

/// How much one listener's peers may take, all together.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// What the listener speaks.
    pub protocol: Protocol,
    /// The open connections. A low limit on files allows fewer.
    pub connections: usize,
    /// The calls at work.
    pub calls: usize,
    /// The body of one request.
    pub request_bytes: usize,
    /// What is held for the calls that wait. The calls at work may hold as much again.
    pub buffered_bytes: usize,
    /// The time for a new connection to begin a request, and for a request to arrive whole.
    pub read_time: Duration,
    /// The time for the peer to read each part of a response.
    pub write_time: Duration,
    /// The time between two calls on one connection.
    pub idle_time: Duration,
}

impl Limits {
    /// A strategy takes a call for each of a gateway's games, of up to gRPC's usual size.
    pub const STRATEGY: Self = Self {
        protocol: Protocol::Grpc,
        connections: 256,
        calls: 16_384,
        request_bytes: 4 * MIB + GRPC_PREFIX_BYTES,
        buffered_bytes: 32 * MIB,
        read_time: Duration::from_secs(10),
        write_time: Duration::from_secs(30),
        idle_time: Duration::from_secs(30 * 60),
    };

    /// A gateway's `Watch`.
    pub const WATCH: Self = Self {
        connections: 32,
        calls: 64,
        request_bytes: 64 * KIB,
        buffered_bytes: 16 * MIB,
        ..Self::STRATEGY
    };

    /// An arena's `Results` takes a game at a time from each shard.
    pub const RESULTS: Self = Self {
        connections: 1024,
        calls: 1024,
        request_bytes: 16 * MIB + GRPC_PREFIX_BYTES,
        buffered_bytes: 64 * MIB,
        ..Self::STRATEGY
    };

    /// The page serves a class of 500, whose browsers open several connections each.
    pub const PAGE: Self = Self {
        protocol: Protocol::Http,
        connections: 2048,
        calls: 2048,
        request_bytes: 64 * KIB,
        buffered_bytes: 64 * MIB,
        idle_time: Duration::from_secs(10),
        ..Self::STRATEGY
    };

    /// `/metrics` and `/healthz`.
    pub const METRICS: Self =
        Self { connections: 64, calls: 64, buffered_bytes: 4 * MIB, ..Self::PAGE };
}

/// gRPC puts this many bytes before a message.
const GRPC_PREFIX_BYTES: usize = 5;
