//! Turnwire's gRPC contract: the generated code, its conversions to and from the games' own types,
//! and each game's client as a [`Player`](turnwire_core::Player).

mod client;
mod field;
pub mod parcheesi;
pub mod santorini;
pub mod tablut;
pub mod watch;

pub use client::{GrpcPlayer, Rpc, RpcError, Terms};
pub use field::{BadField, read_turns};
