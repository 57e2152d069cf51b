use std::fmt;

use rand::seq::SliceRandom;
use turnwire_core::{Answer, Illegal, Opening, Outcome, Question, Verdict, seeded};

use crate::{Board, Color, GameOver, Move, Santorini, Situation, Square};

/// The referee's state.
#[derive(Default)]
pub struct GameState {
    names: [String; 2],
    stages: [Stage; 2],
    placed: [Option<[Square; 2]>; 2],
    /// In a varied opening, the squares to which the placed workers are moved.
    scattered: Option<[Square; 4]>,
    /// The board, and who plays on it, once all the workers are placed.
    position: Option<(Board, Color)>,
    winner: Option<Color>,
}

/// The message that a player is due.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Register,
    Place,
    Play,
    Nothing,
}

impl GameState {
    /// Whom to ask. A player that has registered is taken through `Place` to `Game Over` even if
    /// its opponent has forfeited, so that its connection is in order for another game.
    fn check_question(&self) -> Option<Color> {
        let first = |due: &[Stage]| {
            Color::ALL.into_iter().find(|&color| due.contains(&self.stages[color as usize]))
        };
        match (self.winner, self.position) {
            (Some(_), _) => first(&[Stage::Place, Stage::Play]),
            (None, Some((_, color))) => Some(color),
            (None, None) => first(&[Stage::Register]).or(first(&[Stage::Place])),
        }
    }

    fn place(&mut self, color: Color, squares: [Square; 2]) {
        (self.placed[color as usize], self.stages[color as usize]) = (Some(squares), Stage::Play);
        if let ([Some([a, b]), Some([c, d])], None) = (self.placed, self.winner) {
            let board = Board::new([0; 25], self.scattered.unwrap_or([a, b, c, d]));
            self.position = Some((board.expect("the judge keeps workers apart"), Color::Blue));
        }
    }
}

impl turnwire_core::GameState<Santorini> for GameState {
    fn new(seed: u64, opening: Opening) -> Self {
        let scattered = (opening == Opening::Varied).then(|| {
            let mut squares: [Square; 25] = std::array::from_fn(|index| Square(index as u8));
            squares.shuffle(&mut seeded(seed));
            std::array::from_fn(|worker| squares[worker])
        });
        Self { scattered, ..Self::default() }
    }

    fn pending(&self) -> Option<(usize, Question<Santorini>)> {
        let color = self.check_question()?;
        let question = match (self.stages[color as usize], self.winner) {
            (Stage::Register, _) => Question::Greet(()),
            (Stage::Place, _) => Question::Choose(Situation::Place {
                color,
                taken: self.placed[color.opponent() as usize],
            }),
            (_, None) => Question::Choose(Situation::Play { color, board: self.position?.0 }),
            (_, Some(winner)) => {
                Question::Notify(GameOver { winner: self.names[winner as usize].clone() })
            }
        };
        Some((color as usize, question))
    }

    fn accept(&mut self, answer: &Answer<Santorini>) -> Verdict {
        let (seat, question) = self.pending().ok_or_else(Illegal::out_of_order)?;
        question.judge(answer)?;
        let color = Color::ALL[seat];
        match (answer, self.position) {
            (Answer::Name(name), _) => {
                (self.names[seat], self.stages[seat]) = (name.clone(), Stage::Place)
            }
            (&Answer::Move(Move::Place(squares)), _) => self.place(color, squares),
            (&Answer::Move(Move::Play(play)), Some((board, _))) => {
                let board = board.play(color, play).map_err(Illegal::new)?;
                self.position = Some((board, color.opponent()));
                self.winner =
                    (play.build.is_none() || !board.can_play(color.opponent())).then_some(color);
            }
            _ => self.eject(),
        }
        Ok(None)
    }

    fn eject(&mut self) {
        let Some(color) = self.check_question() else { return };
        let stage = &mut self.stages[color as usize];
        let is_in_the_game = self.winner.is_none() && *stage != Stage::Register;
        *stage = if is_in_the_game { Stage::Play } else { Stage::Nothing };
        self.winner.get_or_insert(color.opponent());
    }

    fn outcome(&self) -> Option<Outcome> {
        self.winner.map(|winner| Outcome::Won(winner as usize))
    }
}

impl fmt::Display for GameState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.position {
            Some((board, _)) => board.fmt(f),
            None => f.write_str("the workers are not all placed"),
        }
    }
}
