//! What every Turnwire game has in common.
//!
//! A protocol is a list of [`Question`]s and [`Answer`]s, and a [`Player`] is anything that
//! answers them. A [`Game`] gives their rules and their form on the wire. Nothing here does I/O.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod catalog;
mod config;
mod engine;
mod exam;
mod exchange;
mod form;
mod game;
mod lines;
mod picture;
mod player;
mod seed;
mod shadow;
mod table;
#[cfg(feature = "testing")]
pub mod testing;
mod text;
mod turns;
mod wire;

pub use catalog::{Catalog, Entry};
pub use config::read_config;
pub use engine::{Budget, Effort, Engine, Interrupt};
pub use exam::{Audit, Exam, Script, ShowsRule};
pub use exchange::{Answer, Call, DEFAULT_NAME, GameId, Question};
pub use form::{Form, FormSetting};
pub use game::{Game, Illegal, Verdict};
pub use lines::Lines;
pub use picture::{Draft, Picture, Point, Scene, Spot, Sprite};
pub use player::{Fault, Player};
pub use seed::{Random, derive_seed, seeded};
pub use shadow::Shadow;
pub use table::{Opening, Outcome, Table};
pub use text::{BYTE_ORDER_MARK, excerpt, explain_syntax, printable, read_text};
pub use turns::{Position, Turns};
pub use wire::{Dialler, Framer, Phase, ProtocolError, Scan, Session, Wire, as_kept, unframed};
