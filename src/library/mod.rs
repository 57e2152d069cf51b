//! The stable Rust API, with one module for each game.

mod clock;
mod network;
mod strategy;

pub use clock::Clock;

/// Declares the `serve` function of a game's module.
macro_rules! declare_serve {
    ($game:ty, $move:ty) => {
        /// Runs the process as a strategy service whose moves come from `choose`, until a signal.
        ///
        /// It takes the flags of `turnwire strategy`, such as `--listen` and `--name`, and has its
        /// health, reflection and logs. Calls may come on several threads at once. A panic fails
        /// that call alone, and its text reaches the gateway's log.
        pub fn serve(
            choose: impl Fn(&Situation, &crate::Clock) -> $move + Send + Sync + 'static,
        ) -> std::process::ExitCode {
            super::strategy::main::<$game>(choose)
        }
    };
}

pub mod parcheesi {
    //! Parcheesi's rules, and a service around your strategy.

    pub use turnwire_parcheesi::{
        BadDice, Board, Choice, Color, Dice, Generator, IllegalTurn, ImpossibleBoard, Leniency,
        Move, Pawn, Place, Played, Situation, Turn,
    };

    declare_serve!(turnwire_parcheesi::Parcheesi, Turn);
}

pub mod santorini {
    //! Santorini's rules, and a service around your strategy.

    pub use turnwire_santorini::{
        Board, Color, Direction, IllegalMove, ImpossibleBoard, Move, Play, ProtocolError,
        Situation, Square, Squares, Worker,
    };

    declare_serve!(turnwire_santorini::Santorini, Move);
}

pub mod tablut {
    //! Tablut's rules, a service around your strategy, and the spec's client and converter.

    pub use turnwire_tablut::{
        BadSquare, Board, History, IllegalMove, ImpossibleBoard, Matrix, Move, Pawn, Position,
        ProtocolError, Side, Situation, Square, State, Turn, bits, json_to_matrix, matrix_to_json,
    };

    pub use super::network::{Network, Status};

    declare_serve!(turnwire_tablut::Tablut, Move);
}
