//! What a game supplies so that other people's programs can be checked.

use crate::{Answer, Game, Question, Wire};

/// A game whose players and administrators `turnwire check` can test.
pub trait Checkable: Wire {
    /// Each kind of illegal move, by name.
    const ILLEGAL_MOVE_KINDS: &'static [&'static str];
    /// A first message that is out of order, if the spec says how a player refuses one.
    const OUT_OF_ORDER: Option<&'static [u8]> = None;

    /// Follows an administrator's game, and finds where it breaks the rules.
    type Audit: Audit<Self>;

    /// Short conversations that between them cover each rule and each message.
    fn scripts() -> Vec<Script<Self>>;

    /// Whether `script` tests a rule of the game. If not, it tests a message.
    fn tests_a_rule(script: &Script<Self>) -> bool {
        script.shown_by.is_some()
    }

    /// A script for `seat` whose position is easy, but cannot follow from the game so far. A
    /// correct player fails it only if it keeps track of the game.
    fn history_probe(_seat: usize) -> Option<Script<Self>> {
        None
    }

    /// Why the course's own server would fail on a `reply` that our referee accepts.
    fn course_server_error(_question: &Question<Self>, _reply: &[u8]) -> Option<String> {
        None
    }

    /// How an accepted `reply`, and the bytes that came `after` it, depart from the spec's form.
    fn format_warning(_question: &Question<Self>, _reply: &[u8], _after: &[u8]) -> Option<String> {
        None
    }

    /// Illegal moves in `situation`, each with its name in [`Self::ILLEGAL_MOVE_KINDS`].
    fn illegal_moves(situation: &Self::Situation) -> Vec<(&'static str, Self::Move)>;
}

/// Questions for a player, from its greeting on.
pub struct Script<G: Game> {
    /// The rule or the message that it tests.
    pub name: &'static str,
    /// The player's seat.
    pub seat: usize,
    /// What it is asked, in order.
    pub questions: Vec<Question<G>>,
    /// Some players refuse a position that cannot follow from the game so far. For those, the check
    /// looks in real games for a move that passes this test. `None` if the script needs no such
    /// substitute, since its position does follow.
    pub shown_by: Option<ShowsRule<G>>,
}

/// Whether a legal move, in its situation, shows that the player knows a rule.
pub type ShowsRule<G> = fn(&<G as Game>::Situation, &<G as Game>::Move) -> bool;

/// Follows one game from every seat, and compares what an administrator sends with the rules.
///
/// `connection` tells the players apart. In a game whose messages name no seat, it is the seat.
pub trait Audit<G: Game>: Default + Send {
    /// Says what is wrong, if `question` does not follow from the game so far.
    fn check_question(
        &mut self,
        connection: usize,
        question: &Question<G>,
    ) -> Result<(), AuditError>;

    /// Applies the answer to the game. A player whose move is illegal forfeits.
    fn record_answer(&mut self, connection: usize, question: &Question<G>, answer: &Answer<G>);

    /// Whether the administrator has sent every message of this game.
    fn is_over(&self) -> bool;
}

/// How an administrator's message departs from the game so far, in a student's words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AuditError(pub String);
