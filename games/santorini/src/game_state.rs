//! One game as the referee sees it: whom to ask what, and who has won.

use std::fmt;

use rand::seq::SliceRandom;
use turnwire_core::{
    Answer, GameState, Illegal, InvalidPosition, Opening, Outcome, Question, Refereed, Verdict,
    seeded,
};

use crate::{Board, Color, GameOver, Move, Notation, Play, Santorini, Situation, Square, Squares};

/// The protocol has no draw, so `Game Over` then names this as the winner.
const NO_WINNER: &str = "nobody";

impl Refereed for Santorini {
    type GameState = SantoriniState;

    const BALANCED_OPENINGS: Option<&str> = Some(include_str!("balanced_openings.txt"));
}

/// The referee's state of one game.
#[derive(Default)]
pub struct SantoriniState {
    /// The players, by seat.
    players: [PlayerState; 2],
    /// If set, play starts from this position, wherever the workers were placed.
    start: Option<Position>,
    /// `None` until all four workers are placed.
    position: Option<Position>,
    outcome: Option<Outcome>,
}

#[derive(Default)]
struct PlayerState {
    name: String,
    next_message: NextMessage,
    placement: Option<[Square; 2]>,
}

/// The message that a player is to get next.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum NextMessage {
    #[default]
    Register,
    Place,
    PlayOrGameOver,
    Nothing,
}

#[derive(Clone, Copy)]
struct Position {
    board: Board,
    to_play: Color,
}

impl Position {
    fn after_placement(workers: [Square; 4]) -> Self {
        let board = Board::new([0; 25], workers).expect("the workers stand apart");
        Self { board, to_play: Color::Blue }
    }
}

impl SantoriniState {
    fn player(&self, color: Color) -> &PlayerState {
        &self.players[color.seat()]
    }

    fn player_mut(&mut self, color: Color) -> &mut PlayerState {
        &mut self.players[color.seat()]
    }

    /// The first colour whose next message is one of `messages`.
    fn first_waiting_for(&self, messages: &[NextMessage]) -> Option<Color> {
        Color::ALL.into_iter().find(|&color| messages.contains(&self.player(color).next_message))
    }

    /// The colour that gets the next question, if any is left.
    fn color_to_ask(&self) -> Option<Color> {
        if self.outcome.is_some() {
            // A player that has registered gets `Place` and `Game Over` even if its opponent has
            // forfeited, so that its connection is ready for another game.
            return self.first_waiting_for(&[NextMessage::Place, NextMessage::PlayOrGameOver]);
        }
        if let Some(position) = self.position {
            return Some(position.to_play);
        }
        self.first_waiting_for(&[NextMessage::Register])
            .or_else(|| self.first_waiting_for(&[NextMessage::Place]))
    }

    fn question_for(&self, color: Color) -> Option<Question<Santorini>> {
        match self.player(color).next_message {
            NextMessage::Register => Some(Question::Greet(())),
            NextMessage::Place => {
                let taken = self.player(color.opponent()).placement;
                Some(Question::Choose(Situation::Place { color, taken }))
            }
            NextMessage::PlayOrGameOver => match self.outcome {
                Some(outcome) => Some(Question::Notify(self.game_over(outcome))),
                None => {
                    let board = self.position?.board;
                    Some(Question::Choose(Situation::Play { color, board }))
                }
            },
            NextMessage::Nothing => None,
        }
    }

    fn game_over(&self, outcome: Outcome) -> GameOver {
        let winner = match outcome {
            Outcome::Won(seat) => &self.players[seat].name,
            Outcome::Drawn => NO_WINNER,
        };
        GameOver { winner: winner.to_owned() }
    }

    fn declare_winner(&mut self, winner: Color) {
        self.outcome = Some(Outcome::Won(winner.seat()));
    }

    fn register(&mut self, color: Color, name: &str) {
        let player = self.player_mut(color);
        player.name = name.to_owned();
        player.next_message = NextMessage::Place;
    }

    fn place(&mut self, color: Color, squares: [Square; 2]) {
        let player = self.player_mut(color);
        player.placement = Some(squares);
        player.next_message = NextMessage::PlayOrGameOver;

        if self.outcome.is_none()
            && let Some([blue1, blue2]) = self.player(Color::Blue).placement
            && let Some([white1, white2]) = self.player(Color::White).placement
        {
            let placed = Position::after_placement([blue1, blue2, white1, white2]);
            self.position = Some(self.start.unwrap_or(placed));
        }
    }

    fn play(&mut self, color: Color, play: Play) -> Result<(), Illegal> {
        let position = self.position.ok_or_else(Illegal::out_of_order)?;
        let board = position.board.play(color, play).map_err(Illegal::new)?;
        self.position = Some(Position { board, to_play: color.opponent() });

        let reached_level_3 = play.build.is_none();
        if reached_level_3 || !board.can_play(color.opponent()) {
            self.declare_winner(color);
        }
        Ok(())
    }
}

/// Four different squares, drawn at random.
fn random_squares(seed: u64) -> [Square; 4] {
    let mut squares: Vec<Square> = Squares::ALL.iter().collect();
    squares.shuffle(&mut seeded(seed));
    [squares[0], squares[1], squares[2], squares[3]]
}

impl GameState<Santorini> for SantoriniState {
    fn new(seed: u64, opening: Opening) -> Self {
        let start = match opening {
            Opening::Standard => None,
            Opening::Varied => Some(Position::after_placement(random_squares(seed))),
        };
        Self { start, ..Self::default() }
    }

    fn from_notation(notation: &str, _: u64) -> Result<Self, InvalidPosition> {
        let Notation { board, to_play } = notation.parse()?;
        Ok(Self { start: Some(Position { board, to_play }), ..Self::default() })
    }

    fn notation(&self) -> Option<String> {
        let Position { board, to_play } = self.position.filter(|_| self.outcome.is_none())?;
        Some(Notation { board, to_play }.to_string())
    }

    fn pending(&self) -> Option<(usize, Question<Santorini>)> {
        let color = self.color_to_ask()?;
        let question = self.question_for(color)?;
        Some((color.seat(), question))
    }

    fn ignores_answer(&self) -> bool {
        self.start.is_some() && self.position.is_none()
    }

    fn accept(&mut self, answer: &Answer<Santorini>) -> Verdict {
        let (seat, question) = self.pending().ok_or_else(Illegal::out_of_order)?;
        question.judge(answer)?;

        let color = Color::ALL[seat];
        match answer {
            Answer::Name(name) => self.register(color, name),
            Answer::Move(Move::Place(squares)) => self.place(color, *squares),
            Answer::Move(Move::Play(play)) => self.play(color, *play)?,
            Answer::Move(Move::Stuck) => self.declare_winner(color.opponent()),
            Answer::Acknowledged => self.player_mut(color).next_message = NextMessage::Nothing,
        }
        Ok(None)
    }

    fn eject(&mut self) {
        let Some(color) = self.color_to_ask() else { return };
        if self.outcome.is_some() {
            self.player_mut(color).next_message = NextMessage::Nothing;
            return;
        }

        self.declare_winner(color.opponent());

        // A player that forfeits still gets `Game Over`, unless it never registered.
        let player = self.player_mut(color);
        player.next_message = match player.next_message {
            NextMessage::Register => NextMessage::Nothing,
            _ => NextMessage::PlayOrGameOver,
        };
    }

    fn declare_draw(&mut self) {
        self.outcome = Some(Outcome::Drawn);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }
}

impl fmt::Display for SantoriniState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.position {
            Some(position) => position.board.fmt(f),
            None => f.write_str("the workers are not all placed"),
        }
    }
}
