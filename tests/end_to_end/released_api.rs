//! What cargo-semver-checks cannot see of release 0495885: the names that `turnwire` exports from
//! other crates, and the types in its signatures. A break fails to compile.

use std::io;
use std::process::ExitCode;
use std::time::Duration;

use turnwire::{Clock, parcheesi, santorini, tablut};

/// Each name must still be the type that its game's own crate exports.
macro_rules! assert_exported {
    ($module:ident from $source:ident: $($name:ident)+) => {
        $(assert_eq!(std::any::type_name::<$module::$name>(), std::any::type_name::<$source::$name>());)+
    };
}

#[test]
fn each_released_name_is_exported() {
    assert_exported!(parcheesi from turnwire_parcheesi: BadDice Board Choice Color Dice Generator
        IllegalTurn ImpossibleBoard Leniency Move Pawn Place Played Situation Turn);
    assert_exported!(santorini from turnwire_santorini: Board Color Direction IllegalMove
        ImpossibleBoard Move Play ProtocolError Situation Square Squares Worker);
    assert_exported!(tablut from turnwire_tablut: BadSquare Board History IllegalMove ImpossibleBoard
        Matrix Move Pawn Position ProtocolError Side Situation Square State Turn);

    let board = tablut::Board::OPENING;
    let json: String = tablut::matrix_to_json(&board.matrix(), tablut::Turn::White);
    assert_eq!(tablut::json_to_matrix(&json), Ok((board.matrix(), tablut::Turn::White)));
    assert_eq!(tablut::bits::squares(board.occupied()).count(), 25);
}

type Serve<Situation, Move> = fn(fn(&Situation, &Clock) -> Move) -> ExitCode;

const _: Serve<parcheesi::Situation, parcheesi::Turn> = parcheesi::serve;
const _: Serve<santorini::Situation, santorini::Move> = santorini::serve;
const _: Serve<tablut::Situation, tablut::Move> = tablut::serve;
const _: fn(&Clock) -> (bool, Duration, u64) =
    |clock| (clock.is_up(), clock.time_left(), clock.seed());
const _: fn(String, tablut::Side, &str) -> io::Result<tablut::Network> = tablut::Network::connect;
const _: fn(&mut tablut::Network) -> io::Result<tablut::Status> = tablut::Network::get_state;
const _: fn(&mut tablut::Network, tablut::Move) -> io::Result<()> = tablut::Network::send_move;
