//! A person as a player: the referee leaves a question here, and the web page answers it.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use turnwire_core::{Answer, Fault, Game, Question};

use crate::live::Showing;

/// How long a person may think, or wait for a program to dial in.
pub(crate) const PERSON_PATIENCE: Duration = Duration::from_secs(30 * 60);

pub(crate) struct Desk<G: Game> {
    pub name: String,
    pub showing: Arc<Showing>,
    pub resigned: CancellationToken,
    asked: Mutex<Option<Asked<G>>>,
}

struct Asked<G: Game> {
    turn: u64,
    situation: G::Situation,
    reply: oneshot::Sender<G::Move>,
}

impl<G: Game> Desk<G> {
    pub fn new(name: String, showing: Arc<Showing>) -> Self {
        Self { name, showing, resigned: CancellationToken::new(), asked: Mutex::default() }
    }

    pub async fn ask(&self, question: Question<G>) -> Result<Answer<G>, Fault> {
        let Question::Choose(situation) = question else {
            return Ok(question.answer_with(&self.name, G::fallback));
        };
        let ((reply, replied), turn) = (oneshot::channel(), rand::random::<u32>().into());
        *self.asked.lock() = Some(Asked { turn, situation, reply });
        self.showing.update(|progress| progress.turn = Some(turn));
        let answer = tokio::select! {
            Ok(chosen) = replied => Ok(Answer::Move(chosen)),
            () = self.resigned.cancelled() => Err(Fault::Resigned),
            () = sleep(PERSON_PATIENCE) => Err(Fault::Late(PERSON_PATIENCE)),
        };
        *self.asked.lock() = None;
        self.showing.update(|progress| progress.turn = None);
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
