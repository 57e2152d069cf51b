//! An entrant during one game: asking it questions, and letting it go afterwards.

use std::time::Duration;

use tokio::time::timeout;
use turnwire_core::{Answer, Call, Comment, Engine, Fault, Form, GameId, Question, Wire};
use turnwire_proto::Rpc;
use turnwire_wire::ProxyPlayer;

use super::channel::Channel;
use super::definition::Entrant;
use super::interactive::InteractivePlayer;
use crate::RunContext;
use crate::program::{FLUSH_TIMEOUT, Process};

/// How soon after its last reply a program hangs up, if it does so by itself.
const HANG_UP_TIMEOUT: Duration = Duration::from_millis(20);

/// An entrant in one game.
pub struct SeatedPlayer<'a, G: Wire> {
    pub(super) entrant: &'a Entrant<G>,
    pub(super) context: &'a RunContext,
    pub(super) handle: PlayerHandle<'a, G>,
    /// The form in which it is asked.
    pub(crate) form: Form,
    /// The program that we started for it, even if that never connected.
    pub(super) process: Option<Box<Process>>,
}

/// What a seated player's questions are put to.
pub(super) enum PlayerHandle<'a, G: Wire> {
    Engine(&'a dyn Engine<G>),
    Interactive(&'a dyn InteractivePlayer<G>),
    /// A player in another process. The reply limit applies only to these.
    External(Channel<'a, G>),
}

impl<G: Wire + Rpc> SeatedPlayer<'_, G> {
    /// Asks a question, within the run's reply limit.
    pub(crate) async fn ask(&mut self, call: Call<G>) -> Result<Answer<G>, Fault> {
        self.ask_within(call, self.context.settings.reply_limit).await
    }

    /// Asks a question. The `limit` does not apply to an engine, which stops by its budget, nor to
    /// an interactive player.
    pub async fn ask_within(
        &mut self,
        call: Call<G>,
        limit: Option<Duration>,
    ) -> Result<Answer<G>, Fault> {
        self.resume();
        let is_form_in_doubt = self.is_form_in_doubt();
        let channel = match &mut self.handle {
            PlayerHandle::Engine(engine) => return ask_engine(*engine, &call, self.context).await,
            PlayerHandle::Interactive(player) => return player.ask(call.question).await,
            PlayerHandle::External(channel) => channel,
        };
        let question_to_observe = is_form_in_doubt.then(|| call.question.clone());

        // This future is large. Boxing it keeps the future of an engine's move small.
        let asking = Box::pin(channel.ask(call, self.form, self.context.settings.startup));
        let reply = match limit {
            Some(limit) => timeout(limit, asking).await.unwrap_or(Err(Fault::Late(limit))),
            None => asking.await,
        };

        if let Some(question) = question_to_observe
            && let Some(proxy) = channel.proxy()
        {
            let mut form_search = self.entrant.form_search.lock();
            form_search.observe(&self.entrant.name, &question, &reply, proxy.received());
        }

        match reply {
            Ok(answer) => Ok(answer),
            Err(fault) => {
                self.mark_connection_broken();
                Err(self.explain(fault).await)
            }
        }
    }

    /// Asks a question that is no part of a game. `move_time` is used if the entrant has none.
    pub async fn ask_outside_a_game(
        &mut self,
        question: &Question<G>,
        move_time: Duration,
    ) -> Result<Answer<G>, Fault> {
        let call = self.call_outside_a_game(question, move_time);
        self.ask(call).await
    }

    /// The call that [`Self::ask_outside_a_game`] makes.
    pub(super) fn call_outside_a_game(
        &self,
        question: &Question<G>,
        move_time: Duration,
    ) -> Call<G> {
        let move_time = self.entrant.move_time.unwrap_or(move_time);
        let budget = self.context.settings.budget(move_time, self.entrant.nodes);
        Call { game_id: GameId(0), question: question.clone(), budget, deadline: None }
    }

    /// Whether its replies are watched to learn which form it reads. That is done only for a remote
    /// program, since one that we start has a trial instead.
    fn is_form_in_doubt(&self) -> bool {
        if !self.entrant.is_remote() {
            return false;
        }
        let search = self.entrant.form_search.lock();
        !search.is_settled && search.form == self.form
    }

    /// Adds to the fault of a program that we started how it ended, and what it printed.
    async fn explain(&mut self, fault: Fault) -> Fault {
        let Some(process) = &self.process else { return fault };
        let fault = match fault {
            Fault::Disconnected(problem) => Fault::Disconnected(process.explain(problem).await),
            other => other,
        };
        process.limit_fault().unwrap_or(fault)
    }

    /// Lets a sandbox give its cores to another program, until it is asked again.
    pub(crate) fn pause(&mut self) {
        if let Some(process) = &mut self.process {
            process.tree.pause();
        }
    }

    pub(crate) fn resume(&mut self) {
        if let Some(process) = &mut self.process {
            process.tree.resume();
        }
    }

    /// Why it could not be reached, if it could not.
    pub fn absence(&self) -> Option<&Fault> {
        match &self.handle {
            PlayerHandle::External(Channel::Absent(fault)) => Some(fault),
            _ => None,
        }
    }

    /// Our end of the wire, if it is a legacy program.
    pub(crate) fn proxy(&mut self) -> Option<&mut ProxyPlayer<G>> {
        match &mut self.handle {
            PlayerHandle::External(channel) => channel.proxy(),
            PlayerHandle::Engine(_) | PlayerHandle::Interactive(_) => None,
        }
    }

    /// What it said about its latest move, if it is a strategy service.
    pub(crate) fn take_comment(&mut self) -> Comment {
        match &mut self.handle {
            PlayerHandle::External(Channel::Grpc(service) | Channel::StartedGrpc(service)) => {
                service.take_comment()
            }
            _ => Comment::default(),
        }
    }

    /// The program that we started for it.
    pub(crate) fn process(&self) -> Option<&Process> {
        self.process.as_deref()
    }

    /// Makes sure that its connection is not kept for another game.
    pub(crate) fn mark_connection_broken(&mut self) {
        if let PlayerHandle::External(Channel::Remote(connection)) = &mut self.handle {
            connection.mark_broken();
        }
    }

    /// Ends a whole game. A program that we started gets time to exit, and is then killed.
    pub async fn leave_game(self) {
        let entrant = self.entrant;
        // A strategy service never exits by itself.
        if !entrant.is_legacy() {
            return self.leave().await;
        }
        let process = self.hang_up().await;
        if let Some(process) = process
            && let Some(program) = entrant.program()
        {
            program.end_after_game(*process).await;
        }
    }

    /// Ends a short conversation. A program has nothing to save, so we wait only for its output.
    pub async fn leave(self) {
        let is_logged = self.context.settings.logs.is_some();
        let process = self.hang_up().await;
        if is_logged && let Some(process) = process {
            process.wait_for_exit(FLUSH_TIMEOUT).await;
        }
    }

    /// Closes its connection, unless that is kept for its next game. Returns the process of a
    /// program that we started, if that connected. One that did not is killed at once.
    async fn hang_up(mut self) -> Option<Box<Process>> {
        self.resume();
        match self.handle {
            PlayerHandle::External(Channel::Remote(connection)) => {
                connection.release();
                None
            }
            PlayerHandle::External(Channel::Program(proxy)) => {
                // A program with a fixed port must be able to listen on it again in its next game.
                if self.entrant.listening_port(0, self.context).is_some() {
                    proxy.into_connection().hang_up_on_listener(HANG_UP_TIMEOUT).await;
                }
                self.process
            }
            PlayerHandle::External(Channel::StartedGrpc(_)) => self.process,
            _ => None,
        }
    }
}

/// An engine only chooses moves. Every other question gets its fallback answer.
async fn ask_engine<G: Wire>(
    engine: &dyn Engine<G>,
    call: &Call<G>,
    context: &RunContext,
) -> Result<Answer<G>, Fault> {
    let Question::Choose(situation) = &call.question else { return Ok(call.question.fallback()) };
    let chosen = context.run_engine(engine, situation, call.budget).await?;
    Ok(Answer::Move(chosen))
}
