//! What every Turnwire game has in common.
//!
//! A protocol is a list of [`Question`]s and [`Answer`]s, and a [`Player`] is anything that
//! answers them. A [`Game`] gives their rules and their form on the wire. Nothing here does I/O.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod alternating_turns;
mod catalog;
mod checkable;
mod comment;
mod config;
mod decoder;
mod editable;
mod engine;
mod engine_spec;
mod exchange;
mod form;
mod game;
mod game_state;
mod input;
mod limited_read;
mod line;
mod line_after;
mod line_framer;
mod logged_game;
mod notation;
mod pasted;
mod picture;
mod player;
mod replay_audit;
mod seed;
mod stepwise;
#[cfg(feature = "testing")]
pub mod testing;
mod text;
mod wire;

pub use alternating_turns::{AlternatingTurns, Position};
pub use catalog::{Catalog, CatalogEntry, EngineError, NamedEngine};
pub use checkable::{Audit, AuditError, Checkable, Script, ShowsRule};
pub use comment::Comment;
pub use config::{ConfigSyntaxError, read_config};
pub use decoder::{MessageDecoder, answer_text, opening_questions, question_text};
pub use editable::{Editable, Setting, Tool};
pub use engine::{Budget, Engine, Interrupt, SearchLimits, StrategyError};
pub use engine_spec::{EngineOptions, EngineSpec, EngineSpecError, Margin};
pub use exchange::{Answer, Call, DEFAULT_NAME, GameId, Question};
pub use form::{Form, FormSetting};
pub use game::{Game, Illegal, Verdict};
pub use game_state::{GameState, Opening, Outcome, Refereed};
pub use input::{
    NoHomeFolder, UnexpectedValue, expand_home, normalize_keyword, parse_duration, parse_limit,
};
pub use limited_read::read_at_most;
pub use line::Line;
pub use line_framer::LineFramer;
pub use logged_game::{LogError, LoggedExchange, LoggedGame};
pub use notation::{InvalidPosition, parse_mover};
pub use pasted::{last_question, position_of_messages, split_messages};
pub use picture::{NotatedMove, PartialMove, Picture, Point, Scene, Spot, Sprite};
pub use player::{Fault, FaultKind, Player};
pub use replay_audit::ReplayAudit;
pub use seed::{Random, derive_seed, seeded};
pub use stepwise::{Ending, GamePhase, Next, Stepwise};
pub use text::{BYTE_ORDER_MARK, NotText, excerpt, explain_syntax, printable, read_text};
pub use wire::{
    Dialler, Framer, Phase, ProtocolError, Scan, Session, Wire, message_text, unframed,
};
