use std::time::{Duration, Instant};

use futures_util::FutureExt;
use tokio::sync::MutexGuard;
use tokio::time::{sleep, timeout};
use turnwire_core::{Answer, Call, Dialler, Engine, Fault, Form, GameId, Player, Question, Wire};
use turnwire_proto::{GrpcPlayer, Rpc};
use turnwire_wire::{ProxyPlayer, accept, dial};

use super::{Entrant, InteractivePlayer, Launch, Line, Process, Remote, Source, TIME_TO_FLUSH};
use crate::{ArenaError, RunContext};

/// A person may have to start a program by hand before it first dials us.
const FIRST_DIAL: Duration = Duration::from_secs(120);
/// A player that did not come last time is hardly waited for, so that a match is not all waiting.
const GLANCE: Duration = Duration::from_millis(100);
/// How soon after its last reply a program hangs up, if it does so by itself.
const LAST_REPLY_TO_CLOSE: Duration = Duration::from_millis(20);

/// An entrant in one game.
pub struct SeatedPlayer<'a, G: Wire> {
    entrant: &'a Entrant<G>,
    context: &'a RunContext,
    who: Who<'a, G>,
    /// The form in which it is asked.
    pub(crate) form: Form,
    /// The program that we started for it, even if that never connected.
    process: Option<Box<Process>>,
}

enum Who<'a, G: Wire> {
    Engine(&'a dyn Engine<G>),
    Grpc(GrpcPlayer<G>),
    Remote { remote: &'a Remote, line: MutexGuard<'a, Line<G>>, is_reused: bool, is_broken: bool },
    Program(Box<ProxyPlayer<G>>),
    Person(&'a dyn InteractivePlayer<G>),
    Absent(Fault),
}

impl<G: Wire + Rpc> Entrant<G> {
    /// Starts, dials or waits for the player. One that does not come is seated all the same, and
    /// forfeits its first question. `title` says in a program's log what it is started for.
    pub async fn take_seat<'a>(
        &'a self,
        seat: usize,
        title: &str,
        context: &'a RunContext,
    ) -> Result<SeatedPlayer<'a, G>, ArenaError> {
        if self.is_started()
            && let Some(absent) = Box::pin(self.try_forms(context)).await?
        {
            return Ok(absent);
        }
        let mut seated = self.sit_in_form(self.form(), seat, title, context).await?;
        // The game that had its connection before may have changed its form.
        seated.form = self.form();
        Ok(seated)
    }

    pub(super) async fn sit_in_form<'a>(
        &'a self,
        form: Form,
        seat: usize,
        title: &str,
        context: &'a RunContext,
    ) -> Result<SeatedPlayer<'a, G>, ArenaError> {
        let mut process = None;
        let who = match &self.source {
            Source::Engine(engine) => Ok(Who::Engine(&**engine)),
            Source::Person(human) => Ok(Who::Person(&**human)),
            Source::Grpc(player) => self
                .line
                .lock()
                .await
                .find(player, context)
                .await
                .map(|()| Who::Grpc(player.clone())),
            Source::Remote(remote) => {
                let mut line = self.line.lock().await;
                line.proxy.take_if(|proxy| !self.is_guest() && has_hung_up(proxy));
                let is_reused = line.proxy.is_some() && !self.is_guest();
                let connected =
                    if line.proxy.is_some() { Ok(()) } else { line.connect(remote, context).await };
                connected.map(|()| Who::Remote { remote, line, is_reused, is_broken: false })
            }
            Source::Program(program) => {
                let launch = Launch {
                    name: &self.name,
                    title,
                    role: G::SEATS[seat],
                    move_time: self.move_time,
                };
                let (stream, started) = program.start::<G>(&launch, seat, context).await?;
                process = Some(Box::new(started));
                stream.map(|stream| Who::Program(Box::new(ProxyPlayer::new(stream))))
            }
        };
        Ok(SeatedPlayer {
            entrant: self,
            context,
            who: who.unwrap_or_else(Who::Absent),
            form,
            process,
        })
    }
}

fn has_hung_up<G: Wire>(proxy: &mut ProxyPlayer<G>) -> bool {
    // Between games, any whole message is as bad as the end of the stream.
    proxy.connection().receive().now_or_never().is_some()
}

impl<G: Wire + Rpc> Line<G> {
    fn patience(&self, first_time: Duration, context: &RunContext) -> Duration {
        match self.came {
            None => context.settings.startup.max(first_time),
            Some(true) => context.settings.startup,
            Some(false) => GLANCE,
        }
    }

    async fn connect(&mut self, remote: &Remote, context: &RunContext) -> Result<(), Fault> {
        let stream = match remote {
            Remote::Listens(address) => {
                let dialled = dial(address, Some(self.patience(Duration::ZERO, context))).await;
                dialled.map_err(|error| Fault::Unreachable(error.to_string()))
            }
            Remote::Dials(listener) => {
                let patience = self.patience(FIRST_DIAL, context);
                let accepted = timeout(patience, accept(listener)).await;
                accepted
                    .map(|(stream, _)| stream)
                    .map_err(|_| Fault::NoShow(format!("nobody dialled within {patience:?}")))
            }
            Remote::Guest => Err(Fault::Disconnected("it has left".to_owned())),
        };
        self.came = Some(stream.is_ok());
        self.proxy = Some(ProxyPlayer::new(stream?));
        Ok(())
    }

    async fn find(&mut self, player: &GrpcPlayer<G>, context: &RunContext) -> Result<(), Fault> {
        let (began, patience) = (Instant::now(), self.patience(Duration::ZERO, context));
        loop {
            // A strategy too busy for a ping is there, and the reply limit will judge it.
            let found = timeout(context.settings.startup, player.ping()).await.unwrap_or(Ok(()));
            if found.is_ok() || began.elapsed() >= patience {
                self.came = Some(found.is_ok());
                return found;
            }
            sleep(GLANCE).await;
        }
    }
}

impl<G: Wire + Rpc> SeatedPlayer<'_, G> {
    /// Asks within the reply limit.
    pub(crate) async fn ask_in_time(&mut self, call: Call<G>) -> Result<Answer<G>, Fault> {
        self.ask_within(call, self.context.settings.reply_limit).await
    }

    /// Asks a question. An engine and a person keep their own time, whatever the `limit`.
    pub async fn ask_within(
        &mut self,
        call: Call<G>,
        limit: Option<Duration>,
    ) -> Result<Answer<G>, Fault> {
        match &self.who {
            Who::Engine(engine) => return ask_engine(*engine, &call, self.context).await,
            Who::Person(human) => return human.ask(call.question).await,
            _ => {}
        }
        let observed = self.is_form_in_doubt().then(|| call.question.clone());
        let asking = Box::pin(self.ask(call));
        let result = match limit {
            Some(limit) => timeout(limit, asking).await.unwrap_or(Err(Fault::Late(limit))),
            None => asking.await,
        };
        let entrant = self.entrant;
        if let (Some(question), Some(proxy)) = (observed, self.proxy()) {
            entrant.form_search.lock().observe(&entrant.name, &question, &result, proxy.received());
        }
        if result.is_err() {
            self.distrust();
        }
        match (&mut self.process, result) {
            (Some(process), Err(Fault::Disconnected(how))) => {
                Err(Fault::Disconnected(process.explain(how).await))
            }
            (_, result) => result,
        }
    }

    /// Asks a question that is no part of a game. `move_time` is for a player that has none of its own.
    pub async fn ask_outside_a_game(
        &mut self,
        question: &Question<G>,
        move_time: Duration,
    ) -> Result<Answer<G>, Fault> {
        let budget = self.context.settings.budget(self.entrant.move_time.unwrap_or(move_time));
        let call = Call { game_id: GameId(0), question: question.clone(), budget, deadline: None };
        self.ask_in_time(call).await
    }

    /// A program that we start has had its trial instead.
    fn is_form_in_doubt(&self) -> bool {
        let search = self.entrant.form_search.lock();
        self.entrant.is_remote() && !search.is_settled && search.form == self.form
    }

    /// Why it never came, if it did not.
    pub fn absence(&self) -> Option<&Fault> {
        if let Who::Absent(fault) = &self.who { Some(fault) } else { None }
    }

    /// Its end of the wire, if it is a legacy program.
    pub(crate) fn proxy(&mut self) -> Option<&mut ProxyPlayer<G>> {
        match &mut self.who {
            Who::Remote { line, .. } => line.proxy.as_mut(),
            Who::Program(proxy) => Some(proxy),
            _ => None,
        }
    }

    /// The program that we started for it.
    pub(crate) fn process(&self) -> Option<&Process> {
        self.process.as_deref()
    }

    /// Makes sure that its connection is not used again.
    pub(crate) fn distrust(&mut self) {
        if let Who::Remote { is_broken, .. } = &mut self.who {
            *is_broken = true;
        }
    }

    /// Ends a whole game. A program that we started may exit by itself, and is then ended.
    pub async fn leave_game(self) {
        let entrant = self.entrant;
        if let (Some(process), Source::Program(program)) = (self.hang_up().await, &entrant.source) {
            program.end(*process).await;
        }
    }

    /// Ends a short conversation, after which a program has nothing to save.
    pub async fn leave(self) {
        let is_logged = self.context.settings.logs.is_some();
        if let Some(mut process) = self.hang_up().await.filter(|_| is_logged) {
            process.wait(TIME_TO_FLUSH).await;
        }
    }

    /// Closes its connection, unless that is kept for its next game. Returns a program that played.
    async fn hang_up(self) -> Option<Box<Process>> {
        match self.who {
            Who::Remote { remote, mut line, is_broken, .. } => {
                let dialler = if matches!(remote, Remote::Listens(_)) {
                    Dialler::Administrator
                } else {
                    Dialler::Player
                };
                line.proxy.take_if(|_| is_broken || !G::keeps_connection(dialler));
                None
            }
            Who::Program(proxy) => {
                if self.entrant.held_port(0).is_some() {
                    proxy.into_connection().hang_up_on_listener(LAST_REPLY_TO_CLOSE).await;
                }
                self.process
            }
            _ => None,
        }
    }

    async fn ask(&mut self, call: Call<G>) -> Result<Answer<G>, Fault> {
        match &mut self.who {
            Who::Engine(engine) => ask_engine(*engine, &call, self.context).await,
            Who::Grpc(player) => player.ask(call).await,
            Who::Program(proxy) => {
                proxy.form = self.form;
                proxy.ask(call).await
            }
            Who::Person(human) => human.ask(call.question).await,
            Who::Absent(fault) => Err(fault.clone()),
            Who::Remote { remote, line, is_reused, .. } => loop {
                let proxy = line
                    .proxy
                    .as_mut()
                    .ok_or_else(|| Fault::Disconnected("it has left".to_owned()))?;
                proxy.form = self.form;
                match proxy.ask(call.clone()).await {
                    // It may be a program that plays one game on each connection.
                    Err(fault)
                        if std::mem::take(is_reused)
                            && matches!(call.question, Question::Greet(_)) =>
                    {
                        line.proxy = None;
                        line.connect(remote, self.context).await.map_err(|_| fault)?;
                    }
                    result => {
                        *is_reused = false;
                        return result;
                    }
                }
            },
        }
    }
}

/// The engine searches on the calling thread, which is why each game has a thread of its own.
async fn ask_engine<G: Wire>(
    engine: &dyn Engine<G>,
    call: &Call<G>,
    context: &RunContext,
) -> Result<Answer<G>, Fault> {
    let Question::Choose(situation) = &call.question else { return Ok(call.question.fallback()) };
    let reservation = context.scheduler.reserve(call.budget).await;
    let chosen = reservation.run_here(&context.stop, |limits| engine.choose(situation, limits))?;
    Ok(Answer::Move(chosen))
}
