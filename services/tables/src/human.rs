//! A person as a player: the referee leaves a question here, and the web page answers it.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use turnwire_core::{Answer, Fault, Game, Question};
use turnwire_referee::InteractivePlayer;

use crate::live::LiveGame;

/// How long a person may think, or wait for a program to dial in.
pub(crate) const PERSON_PATIENCE: Duration = Duration::from_secs(30 * 60);

pub struct HumanPlayer<G: Game> {
    pub name: String,
    pub live_game: Arc<LiveGame>,
    pub resigned: CancellationToken,
    asked: Mutex<Option<Asked<G>>>,
}

struct Asked<G: Game> {
    turn: u64,
    situation: G::Situation,
    reply: oneshot::Sender<G::Move>,
}

impl<G: Game> HumanPlayer<G> {
    pub fn new(name: String, live_game: Arc<LiveGame>) -> Self {
        Self { name, live_game, resigned: CancellationToken::new(), asked: Mutex::default() }
    }

    async fn wait_for_answer(&self, question: Question<G>) -> Result<Answer<G>, Fault> {
        let Question::Choose(situation) = question else {
            return Ok(question.answer_with(&self.name, G::fallback));
        };
        let ((reply, replied), turn) = (oneshot::channel(), rand::random::<u32>().into());
        *self.asked.lock() = Some(Asked { turn, situation, reply });
        self.live_game.update(|progress| progress.turn = Some(turn));
        let answer = tokio::select! {
            Ok(chosen) = replied => Ok(Answer::Move(chosen)),
            () = self.resigned.cancelled() => Err(Fault::Resigned),
            () = sleep(PERSON_PATIENCE) => Err(Fault::Late(PERSON_PATIENCE)),
        };
        *self.asked.lock() = None;
        self.live_game.update(|progress| progress.turn = None);
        answer
    }

    /// What the person is asked, if it is still this `turn`.
    pub fn situation(&self, turn: u64) -> Option<G::Situation> {
        self.asked
            .lock()
            .as_ref()
            .filter(|asked| asked.turn == turn)
            .map(|asked| asked.situation.clone())
    }

    /// Makes the move, if it is still this `turn`.
    pub fn answer(&self, turn: u64, chosen: G::Move) {
        if let Some(asked) = self.asked.lock().take_if(|asked| asked.turn == turn) {
            _ = asked.reply.send(chosen);
        }
    }
}

impl<G: Game> InteractivePlayer<G> for HumanPlayer<G> {
    fn ask(&self, question: Question<G>) -> BoxFuture<'_, Result<Answer<G>, Fault>> {
        Box::pin(self.wait_for_answer(question))
    }
}
