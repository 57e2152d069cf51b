//! What `turnwire check` needs to test another program's player or administrator.

mod checkable;
mod illegal_turns;
mod positions;
mod scripts;

pub(crate) use scripts::form_trial;
