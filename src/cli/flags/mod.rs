//! The flags, and the kinds of value, that several commands share.

mod explicit;
mod page;
mod programs;
mod referee;
mod sandbox;
mod values;
mod xml;

pub(super) use explicit::{ExplicitFlags, ON_UNTIMED_PROGRAM};
pub(super) use page::PageFlags;
pub(super) use programs::ProgramFlags;
pub(super) use referee::RefereeFlags;
pub(super) use sandbox::{SandboxFlags, run_of_players};
pub(super) use values::{DEFAULT_STORE, TimeLimit, game_parser, parse_server_address};
pub(super) use xml::XmlFlag;
