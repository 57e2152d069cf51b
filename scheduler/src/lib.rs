//! The one way in which an engine gets processor time, whoever asks it: a strategy service, the
//! referee or the web page.
//!
//! A [`Scheduler`] limits how many searches run at once, and turns a panic into an error. A
//! [`ScheduledEngine`] is an engine together with its scheduler.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod cores;
mod engine;
mod overrun;
mod scheduler;

pub use engine::ScheduledEngine;
pub use scheduler::{EngineCrash, Reservation, Scheduler};
