//! Sets up a position of Parcheesi: a tool moves one pawn, and the dice are settings.

use turnwire_core::{Editable, InvalidPosition, Setting, Stepwise, Tool};

use super::layout::places;
use crate::before_roll::MAX_DOUBLES;
use crate::{AfterRoll, BeforeRoll, Board, Color, Parcheesi, Pawn, Place, Roll};

const FACES: usize = 6;

impl Editable for Parcheesi {
    fn tools() -> Vec<Tool> {
        let tool = |pawn: Pawn| Tool::new(pawn, format!("{}-{}", pawn.color(), pawn.id()));
        Pawn::all().map(tool).collect()
    }

    fn use_tool(roll: &Roll, tool: usize, spot: usize) -> Result<Roll, InvalidPosition> {
        let moved = Pawn::all().nth(tool).expect("the tool is in range");
        let (owner, target) = places().nth(spot).expect("the spot is in range");
        if owner != moved.color() && !matches!(target, Place::Ring(_)) {
            return Err(InvalidPosition::new(format!("only {owner}'s pawns can be there")));
        }

        let board = roll.situation.board;
        let others = Pawn::all().filter(|&pawn| pawn != moved);
        let places = others.map(|pawn| (pawn, board.place(pawn))).chain([(moved, target)]);
        let board = Board::new(places).map_err(InvalidPosition::new)?;
        let choices: Vec<usize> =
            Self::settings(roll).iter().map(|setting| setting.chosen).collect();
        roll_with(board, &choices)
    }

    fn settings(roll: &Roll) -> Vec<Setting> {
        let faces = roll.situation.dice.faces();
        let die = |name, index: usize| {
            let face = faces.get(index).unwrap_or(&faces[0]);
            Setting::new(name, 1..=FACES, usize::from(face - 1))
        };
        let doubles = roll.situation.earlier_doubles.into();
        vec![
            Setting::mover::<Self>(roll),
            die("First die", 0),
            die("Second die", 1),
            Setting::new("Doubles before", 0..=MAX_DOUBLES, doubles),
        ]
    }

    fn with_settings(roll: &Roll, choices: &[usize]) -> Result<Roll, InvalidPosition> {
        roll_with(roll.situation.board, choices)
    }
}

/// The dice are rolled again, since the board decides whether a double's undersides count.
fn roll_with(board: Board, choices: &[usize]) -> Result<Roll, InvalidPosition> {
    let &[seat, first_die, second_die, doubles] = choices else {
        unreachable!("there is a choice for each setting")
    };
    let color = Color::ALL[seat];
    let game = BeforeRoll { board, color, earlier_doubles: doubles as u8, absent: [false; 4] };
    let AfterRoll::Choose(situation) = game.roll((FACES * first_die + second_die) as u8) else {
        return Err(InvalidPosition::new("a third double is not played, but punished"));
    };
    Parcheesi::position_of(&situation, 0).ok_or_else(InvalidPosition::game_over)
}
