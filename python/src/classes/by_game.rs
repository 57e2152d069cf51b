//! Holds a value whose type depends on the game, and runs generic code on it.

use pyo3::PyResult;
use turnwire_core::{Game, excerpt};
use turnwire_parcheesi::Parcheesi;
use turnwire_santorini::Santorini;
use turnwire_tablut::Tablut;

use super::errors::value_error;
use crate::encoding::Encoded;
use crate::engines::WithEngines;
use crate::state::State;

#[derive(Clone, PartialEq, Hash)]
pub enum ByGame<P, S, T> {
    Parcheesi(P),
    Santorini(S),
    Tablut(T),
}

/// The type that holds a `$generic<G>` for any game `G`.
macro_rules! any_game {
    ($generic:ident) => {
        $crate::classes::by_game::ByGame<
            $generic<turnwire_parcheesi::Parcheesi>,
            $generic<turnwire_santorini::Santorini>,
            $generic<turnwire_tablut::Tablut>,
        >
    };
}

/// Evaluates `$body` with `$inner` as what `$value` holds, and `$G` as its game.
macro_rules! with_inner {
    ($value:expr, $G:ident, $inner:pat => $body:expr) => {
        $crate::classes::by_game::with_inner!($value, $G, $inner => $body;
            Parcheesi in turnwire_parcheesi, Santorini in turnwire_santorini, Tablut in turnwire_tablut)
    };
    ($value:expr, $G:ident, $inner:pat => $body:expr; $($game:ident in $rules:ident),+) => {
        match $value {
            $($crate::classes::by_game::ByGame::$game($inner) => {
                #[allow(unused)]
                type $G = $rules::$game;
                $body
            })+
        }
    };
}

/// Makes a value for `$game`, which is a [`WhichGame`], by evaluating `$body` with `$G` as its type.
macro_rules! make_for {
    ($game:expr, $G:ident => $body:expr) => {
        $crate::classes::by_game::make_for!($game, $G => $body;
            Parcheesi in turnwire_parcheesi, Santorini in turnwire_santorini, Tablut in turnwire_tablut)
    };
    ($which:expr, $G:ident => $body:expr; $($game:ident in $rules:ident),+) => {
        match $which {
            $($crate::classes::by_game::ByGame::$game(()) => {
                type $G = $rules::$game;
                $crate::classes::by_game::ByGame::$game($body)
            })+
        }
    };
}

pub(super) use {any_game, make_for, with_inner};

pub type WhichGame = ByGame<(), (), ()>;
pub type AnyState = any_game!(State);

pub fn game_named(name: &str) -> PyResult<WhichGame> {
    match name {
        Parcheesi::NAME => Ok(ByGame::Parcheesi(())),
        Santorini::NAME => Ok(ByGame::Santorini(())),
        Tablut::NAME => Ok(ByGame::Tablut(())),
        _ => Err(value_error(format!("there is no game called {}", excerpt(name)))),
    }
}

/// The seat of the player with this `name`.
pub fn seat_named<G: Game>(name: &str) -> PyResult<usize> {
    let players = G::SEATS.join(", ");
    G::seat(name)
        .ok_or_else(|| value_error(format!("the players are {players}, not {}", excerpt(name))))
}

/// One of the three games.
pub trait Packaged: Encoded + WithEngines {
    fn wrap(state: State<Self>) -> AnyState;

    /// The state in `any`, if it is of this game.
    fn unwrap(any: &AnyState) -> Option<&State<Self>>;
}

macro_rules! impl_packaged {
    ($($game:ident),+) => {$(
        impl Packaged for $game {
            fn wrap(state: State<Self>) -> AnyState {
                ByGame::$game(state)
            }

            fn unwrap(any: &AnyState) -> Option<&State<Self>> {
                if let ByGame::$game(state) = any { Some(state) } else { None }
            }
        }
    )+};
}

impl_packaged!(Parcheesi, Santorini, Tablut);
