//! The web page: live and stored games, standings, play by a person, an analysis board, and a reader
//! of messages.
//!
//! It runs on a thread of its own, with its own connection to the store, so that no viewer can
//! delay a game. The routes under `/api` serve the page alone, and may change with it.
//!
//! A request passes through `server` and `guard` to a function in `routes`. Whatever depends on the
//! game is behind `handlers`. The JSON that goes back is in `responses`, and the browser's side is
//! in the `assets` folder.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod analysis;
mod assets;
mod board;
mod bundle;
mod error;
mod export;
mod feed;
mod frames;
mod gateways;
mod guard;
mod handlers;
mod page;
mod paste;
mod responses;
mod review;
mod routes;
mod seat;
mod server;
mod standings_cache;
mod store_reader;

pub use export::{ReplayPacker, export_site, feedback_page};
pub use handlers::GameHandlers;
pub use page::Page;
