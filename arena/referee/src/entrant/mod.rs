//! The players of a run, from the text that names one to a connection in a game.
//!
//! A [`PlayerSpec`] is that text, parsed. It gives an [`Entrant`], which lasts for the whole run.
//! For each game, the entrant takes a seat and becomes a [`SeatedPlayer`], which can be asked.

mod channel;
mod connect;
mod definition;
mod form;
mod form_trial;
mod interactive;
mod remote;
mod seated;
mod seating;
mod spec;

pub use definition::Entrant;
pub use form::FormSearch;
pub use interactive::InteractivePlayer;
pub use seated::SeatedPlayer;
pub use seating::{NeedsRole, PortClash, check_ports};
pub use spec::{PlayerSpec, PlayerSpecError};
