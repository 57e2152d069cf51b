//! A ready-made referee, for a protocol that only asks two players their names and their moves.

use std::fmt;

use crate::{Answer, Game, GameState, Illegal, Opening, Outcome, Question, Verdict};

/// The whole state of a game for two, with no dice. The default is the opening.
pub trait Position: Default {
    /// A player's turn.
    type Move;

    /// The seat that moves.
    fn mover(&self) -> usize;

    /// The position after `chosen`, or the rule that it breaks.
    fn after(&self, chosen: &Self::Move) -> Result<Self, Illegal>;

    /// The result, if the game is over.
    fn outcome(&self) -> Option<Outcome>;
}

/// The [`GameState`] of a game whose situation is a [`Position`].
pub struct AlternatingTurns<G: Game> {
    position: G::Situation,
    /// How many players have given their names.
    greeted: usize,
    /// The result, if the referee has decided it, as after a forfeit.
    ruling: Option<Outcome>,
}

impl<G: Game<Greeting = (), Situation: Position<Move = G::Move>>> GameState<G>
    for AlternatingTurns<G>
{
    fn new(_: u64, _: Opening) -> Self {
        Self { position: G::Situation::default(), greeted: 0, ruling: None }
    }

    fn pending(&self) -> Option<(usize, Question<G>)> {
        if self.outcome().is_some() {
            None
        } else if self.greeted < 2 {
            Some((self.greeted, Question::Greet(())))
        } else {
            Some((self.position.mover(), Question::Choose(self.position.clone())))
        }
    }

    fn accept(&mut self, answer: &Answer<G>) -> Verdict {
        match (self.pending(), answer) {
            (Some((_, Question::Greet(()))), Answer::Name(_)) => self.greeted += 1,
            (Some((_, Question::Choose(position))), Answer::Move(chosen)) => {
                self.position = position.after(chosen)?
            }
            _ => return Err(Illegal::out_of_order()),
        }
        Ok(None)
    }

    fn eject(&mut self) {
        if let Some((seat, _)) = self.pending() {
            self.ruling = Some(Outcome::Won(1 - seat));
        }
    }

    fn declare_draw(&mut self) {
        self.ruling = Some(Outcome::Drawn);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.ruling.or(self.position.outcome())
    }
}

impl<G: Game> fmt::Display for AlternatingTurns<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position.fmt(f)
    }
}
