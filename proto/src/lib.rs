//! Turnwire's gRPC contract: the generated code, its conversions to and from the games' own types,
//! and each game's client as a [`Player`](turnwire_core::Player).
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod address;
mod channel;
mod client;
mod connection;
mod dialler;
mod field;
pub mod parcheesi;
mod proto_file;
pub mod results;
mod rpc;
pub mod santorini;
pub mod tablut;
#[cfg_attr(not(feature = "tls"), path = "without_tls.rs")]
mod tls;
pub mod watch;

pub use address::GrpcAddress;
pub use channel::Channel;
pub use client::{GrpcPlayer, root_cause};
pub use dialler::{GrpcDialler, UnusableAddress};
pub use field::{BadField, read_turn_count};
pub use proto_file::ProtoFile;
pub use rpc::{RequestOptions, Rpc, RpcAnswer, RpcError, RpcResult, request_for};
