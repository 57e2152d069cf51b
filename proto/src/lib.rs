//! Turnwire's gRPC contract: the generated code, its conversions to and from the games' own types,
//! and each game's client as a [`Player`](turnwire_core::Player).
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod channel;
mod client;
mod connection;
mod field;
pub mod parcheesi;
mod proto_file;
mod rpc;
pub mod santorini;
pub mod tablut;
pub mod watch;

pub use channel::Channel;
pub use client::GrpcPlayer;
pub use field::{BadField, read_turn_count};
pub use proto_file::ProtoFile;
pub use rpc::{RequestOptions, Rpc, RpcAnswer, RpcError, RpcResult, request_for};
