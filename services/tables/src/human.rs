//! A person as a player: the referee leaves a question here, and the web page answers it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use turnwire_core::{Answer, Fault, Game, Question};
use turnwire_referee::InteractivePlayer;

use crate::live::LiveGame;

/// How long a person may think about a move, or wait for a program to dial in.
pub(crate) const PERSON_TIMEOUT: Duration = Duration::from_secs(30 * 60);

/// A player whose moves come from the web page.
///
/// Each turn gets a random id, which the page sends back with the move. A request that arrives
/// late or twice therefore cannot make a move in a later turn.
pub struct HumanPlayer<G: Game> {
    name: String,
    live_game: Arc<LiveGame>,
    resigned: CancellationToken,
    has_taken_back: AtomicBool,
    pending_turn: Mutex<Option<PendingTurn<G>>>,
}

/// A turn for which the referee is waiting.
struct PendingTurn<G: Game> {
    id: u64,
    situation: G::Situation,
    move_sender: oneshot::Sender<G::Move>,
}

impl<G: Game> HumanPlayer<G> {
    /// A player whose turns are announced in `live_game`.
    pub fn new(name: String, live_game: Arc<LiveGame>) -> Self {
        Self {
            name,
            live_game,
            resigned: CancellationToken::new(),
            has_taken_back: AtomicBool::new(false),
            pending_turn: Mutex::default(),
        }
    }

    /// The situation in which the person must move, or `None` if that turn is over.
    pub fn situation(&self, turn_id: u64) -> Option<G::Situation> {
        match &*self.pending_turn.lock() {
            Some(turn) if turn.id == turn_id => Some(turn.situation.clone()),
            _ => None,
        }
    }

    /// Makes a move. Does nothing if that turn is over.
    pub fn play(&self, turn_id: u64, chosen: G::Move) {
        if let Some(turn) = self.pending_turn.lock().take_if(|turn| turn.id == turn_id) {
            _ = turn.move_sender.send(chosen);
        }
    }

    /// Gives up the game, or stops waiting for one.
    pub fn resign(&self) {
        self.resigned.cancel();
    }

    /// Leaves the game for one that goes on from an earlier move. This one is then not stored.
    pub fn take_back(&self) {
        self.has_taken_back.store(true, SeqCst);
        self.resign();
    }

    /// The game that the person plays.
    pub fn live_game(&self) -> &Arc<LiveGame> {
        &self.live_game
    }

    pub(crate) fn has_taken_back(&self) -> bool {
        self.has_taken_back.load(SeqCst)
    }

    /// The name under which the person plays.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn has_resigned(&self) -> bool {
        self.resigned.is_cancelled()
    }

    pub(crate) async fn wait_for_resignation(&self) {
        self.resigned.cancelled().await;
    }

    async fn wait_for_answer(&self, question: Question<G>) -> Result<Answer<G>, Fault> {
        // Only a move needs the person.
        let Question::Choose(situation) = question else {
            return Ok(question.answer_with(&self.name, G::fallback));
        };

        // The id has 32 bits, so that a JavaScript number holds it exactly.
        let id = u64::from(rand::random::<u32>());
        let (move_sender, move_receiver) = oneshot::channel();
        *self.pending_turn.lock() = Some(PendingTurn { id, situation, move_sender });
        self.live_game.set_turn_id(Some(id));

        let answer = tokio::select! {
            Ok(chosen) = move_receiver => Ok(Answer::Move(chosen)),
            () = self.wait_for_resignation() => Err(Fault::Resigned),
            () = sleep(PERSON_TIMEOUT) => Err(Fault::Late(PERSON_TIMEOUT)),
        };

        *self.pending_turn.lock() = None;
        self.live_game.set_turn_id(None);
        answer
    }
}

impl<G: Game> InteractivePlayer<G> for HumanPlayer<G> {
    fn ask(&self, question: Question<G>) -> BoxFuture<'_, Result<Answer<G>, Fault>> {
        Box::pin(self.wait_for_answer(question))
    }
}
