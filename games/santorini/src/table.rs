use std::fmt;

use rand::seq::SliceRandom;
use turnwire_core::{Answer, Illegal, Opening, Outcome, Question, Verdict, seeded};

use crate::{Board, Color, GameOver, Move, Santorini, Situation, Square};

/// The referee's state.
pub struct Table {
    names: [String; 2],
    placed: [Option<[Square; 2]>; 2],
    /// In a varied opening, the squares to which the placed workers are moved.
    scattered: Option<[Square; 4]>,
    board: Option<Board>,
    winner: Option<Color>,
    /// Who is asked next, until both have heard the result.
    asked: Option<Color>,
    stage: Stage,
}

#[derive(Clone, Copy)]
enum Stage {
    Register,
    Move(Situation),
    GameOver,
}

impl Table {
    fn ask(&mut self, color: Color, stage: Stage) {
        (self.asked, self.stage) = (Some(color), stage);
    }

    fn place(&mut self, color: Color, squares: [Square; 2]) {
        self.placed[color as usize] = Some(squares);
        if let [Some([a, b]), Some([c, d])] = self.placed {
            let board = Board::new([0; 25], self.scattered.unwrap_or([a, b, c, d]));
            self.hand_over(board.expect("the judge keeps workers apart"), Color::Blue);
        } else {
            self.ask(
                Color::White,
                Stage::Move(Situation::Place { color: Color::White, taken: Some(squares) }),
            );
        }
    }

    fn hand_over(&mut self, board: Board, color: Color) {
        self.board = Some(board);
        if board.can_play(color) {
            self.ask(color, Stage::Move(Situation::Play { color, board }));
        } else {
            self.end(color.opponent());
        }
    }

    fn end(&mut self, winner: Color) {
        self.winner = Some(winner);
        self.announce(&Color::ALL);
    }

    /// `Game Over` is in order only for a player that has placed.
    fn announce(&mut self, untold: &[Color]) {
        self.stage = Stage::GameOver;
        self.asked = untold.iter().copied().find(|&color| self.placed[color as usize].is_some());
    }
}

impl turnwire_core::Table<Santorini> for Table {
    fn new(seed: u64, opening: Opening) -> Self {
        let scattered = (opening == Opening::Varied).then(|| {
            let mut squares: [Square; 25] = std::array::from_fn(|index| Square(index as u8));
            squares.shuffle(&mut seeded(seed));
            std::array::from_fn(|worker| squares[worker])
        });
        let (names, placed) = Default::default();
        Self {
            names,
            placed,
            scattered,
            board: None,
            winner: None,
            asked: Some(Color::Blue),
            stage: Stage::Register,
        }
    }

    fn pending(&self) -> Option<(usize, Question<Santorini>)> {
        let question = match self.stage {
            Stage::Register => Question::Greet(()),
            Stage::Move(situation) => Question::Choose(situation),
            Stage::GameOver => {
                Question::Tell(GameOver { winner: self.names[self.winner? as usize].clone() })
            }
        };
        Some((self.asked? as usize, question))
    }

    fn accept(&mut self, answer: &Answer<Santorini>) -> Verdict {
        let color = self.asked.ok_or_else(Illegal::out_of_order)?;
        match (self.stage, answer) {
            (Stage::Register, Answer::Name(name)) => {
                self.names[color as usize].clone_from(name);
                match color {
                    Color::Blue => self.ask(Color::White, Stage::Register),
                    Color::White => self.ask(
                        Color::Blue,
                        Stage::Move(Situation::Place { color: Color::Blue, taken: None }),
                    ),
                }
            }
            (Stage::Move(Situation::Play { board, .. }), &Answer::Move(Move::Play(play))) => {
                let board = board.play(color, play).map_err(Illegal::new)?;
                self.hand_over(board, color.opponent());
                if play.build.is_none() {
                    self.end(color);
                }
            }
            (Stage::Move(situation), &Answer::Move(chosen)) => {
                situation.judge(chosen).map_err(Illegal::new)?;
                match chosen {
                    Move::Place(squares) => self.place(color, squares),
                    _ => self.end(color.opponent()),
                }
            }
            (Stage::GameOver, Answer::Noted) => self.eject(),
            _ => return Err(Illegal::out_of_order()),
        }
        Ok(None)
    }

    fn eject(&mut self) {
        match (self.asked, self.stage) {
            (Some(color), Stage::GameOver) => self.announce(&Color::ALL[color as usize + 1..]),
            (Some(color), _) => self.end(color.opponent()),
            (None, _) => {}
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.winner.map(|winner| Outcome::Won(winner as usize))
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.board {
            Some(board) => board.fmt(f),
            None => f.write_str("the workers are not all placed"),
        }
    }
}
