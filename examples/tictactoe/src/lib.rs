//! Tic-tac-toe as a fourth game. `tests/` takes it through the gateway and the arena.

mod grpc;
mod picture;
mod rules;
mod wire;

pub use grpc::routes;
pub use rules::{Board, TicTacToe};
