//! The methods of `turnwire.State` and of its subclasses.

mod every_game;
mod parcheesi;
mod santorini;
mod tablut;
