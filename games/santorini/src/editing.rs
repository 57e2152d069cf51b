//! Sets up a position of Santorini: a tool sets a square's height, or moves a worker there.

use turnwire_core::{Editable, InvalidPosition, Setting, Stepwise, Tool};

use crate::board::DOME_HEIGHT;
use crate::{Board, Color, Santorini, Situation, Square, Squares, Worker};

/// The tools before this are the heights, from 0.
const FIRST_WORKER_TOOL: usize = DOME_HEIGHT as usize + 1;

impl Editable for Santorini {
    fn tools() -> Vec<Tool> {
        let mut tools = vec![Tool::clearing("ground")];
        for height in 1..=DOME_HEIGHT {
            let name =
                if height == DOME_HEIGHT { "dome".into() } else { format!("level {height}") };
            tools.push(Tool::new(name, format!("level-{height}")));
        }
        tools.extend(Worker::ALL.map(|worker| Tool::new(worker, worker)));
        tools
    }

    fn use_tool(
        situation: &Situation,
        tool: usize,
        spot: usize,
    ) -> Result<Situation, InvalidPosition> {
        let board = board_to_edit(situation);
        let mut workers = Worker::ALL.map(|worker| board.square(worker));
        let mut heights = [0; 25];
        for square in Squares::ALL.iter() {
            heights[square.index()] = board.height(square);
        }

        match tool.checked_sub(FIRST_WORKER_TOOL) {
            Some(worker) => workers[worker] = Square(spot as u8),
            None => heights[spot] = tool as u8,
        }
        let board = Board::new(heights, workers).map_err(InvalidPosition::new)?;
        to_play(situation.color(), board)
    }

    fn settings(situation: &Situation) -> Vec<Setting> {
        vec![Setting::mover::<Self>(situation)]
    }

    fn with_settings(
        situation: &Situation,
        choices: &[usize],
    ) -> Result<Situation, InvalidPosition> {
        to_play(Color::ALL[choices[0]], board_to_edit(situation))
    }
}

/// A board needs all four workers, so any that are not yet placed go to the corners.
fn board_to_edit(situation: &Situation) -> Board {
    match *situation {
        Situation::Play { board, .. } => board,
        Situation::Place { .. } => {
            let mut next = *situation;
            Santorini::play(&mut next, &situation.first_move()).expect("the first move is legal");
            board_to_edit(&next)
        }
    }
}

fn to_play(color: Color, board: Board) -> Result<Situation, InvalidPosition> {
    Santorini::position_of(&Situation::Play { color, board }, 0)
        .ok_or_else(|| InvalidPosition::new(format!("{color} would have no move")))
}
