use std::time::{Duration, Instant};

use futures_util::FutureExt;
use tokio::sync::MutexGuard;
use tokio::time::{sleep, timeout};
use turnwire_core::{
    Answer, Call, Dialler, Effort, Engine, Fault, Form, GameId, Interrupt, Player, Question, Wire,
};
use turnwire_gateway::{Proxy, accept, dial};
use turnwire_proto::{GrpcPlayer, Rpc};

use super::{Desk, Entrant, Launch, Line, Process, Remote, Source, TIME_TO_FLUSH};
use crate::{ArenaError, Venue};

/// A person may have to start a program by hand before it first dials us.
const FIRST_DIAL: Duration = Duration::from_secs(120);
/// A player that did not come last time is hardly waited for, so that a match is not all waiting.
const GLANCE: Duration = Duration::from_millis(100);
/// How soon after its last reply a program hangs up, if it does so by itself.
const LAST_REPLY_TO_CLOSE: Duration = Duration::from_millis(20);

/// An entrant in one game.
pub struct Seated<'a, G: Wire> {
    entrant: &'a Entrant<G>,
    venue: &'a Venue,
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
    Program(Box<Proxy<G>>),
    Person(&'a Desk<G>),
    Absent(Fault),
}

impl<G: Wire + Rpc> Entrant<G> {
    /// Starts, dials or waits for the player. One that does not come is seated all the same, and
    /// forfeits its first question. `title` says in a program's log what it is started for.
    pub async fn sit<'a>(
        &'a self,
        seat: usize,
        title: &str,
        venue: &'a Venue,
    ) -> Result<Seated<'a, G>, ArenaError> {
        if self.is_started()
            && let Some(absent) = Box::pin(self.try_forms(venue)).await?
        {
            return Ok(absent);
        }
        let mut seated = self.sit_in_form(self.form(), seat, title, venue).await?;
        // The game that had its connection before may have changed its form.
        seated.form = self.form();
        Ok(seated)
    }

    pub(super) async fn sit_in_form<'a>(
        &'a self,
        form: Form,
        seat: usize,
        title: &str,
        venue: &'a Venue,
    ) -> Result<Seated<'a, G>, ArenaError> {
        let mut process = None;
        let who = match &self.source {
            Source::Engine(engine) => Ok(Who::Engine(&**engine)),
            Source::Person(desk) => Ok(Who::Person(desk)),
            Source::Grpc(player) => {
                self.line.lock().await.find(player, venue).await.map(|()| Who::Grpc(player.clone()))
            }
            Source::Remote(remote) => {
                let mut line = self.line.lock().await;
                line.proxy.take_if(|proxy| !self.is_guest() && has_hung_up(proxy));
                let is_reused = line.proxy.is_some() && !self.is_guest();
                let connected =
                    if line.proxy.is_some() { Ok(()) } else { line.connect(remote, venue).await };
                connected.map(|()| Who::Remote { remote, line, is_reused, is_broken: false })
            }
            Source::Program(program) => {
                let launch = Launch {
                    name: &self.name,
                    title,
                    role: G::SEATS[seat],
                    move_time: self.move_time,
                };
                let (stream, started) = program.start::<G>(&launch, seat, venue).await?;
                process = Some(Box::new(started));
                stream.map(|stream| Who::Program(Box::new(Proxy::new(stream))))
            }
        };
        Ok(Seated { entrant: self, venue, who: who.unwrap_or_else(Who::Absent), form, process })
    }
}

fn has_hung_up<G: Wire>(proxy: &mut Proxy<G>) -> bool {
    // Between games, any whole message is as bad as the end of the stream.
    proxy.connection().receive().now_or_never().is_some()
}

impl<G: Wire + Rpc> Line<G> {
    fn patience(&self, first_time: Duration, venue: &Venue) -> Duration {
        match self.came {
            None => venue.terms.startup.max(first_time),
            Some(true) => venue.terms.startup,
            Some(false) => GLANCE,
        }
    }

    async fn connect(&mut self, remote: &Remote, venue: &Venue) -> Result<(), Fault> {
        let stream = match remote {
            Remote::Listens(address) => {
                let dialled = dial(address, Some(self.patience(Duration::ZERO, venue))).await;
                dialled.map_err(|error| Fault::Unreachable(error.to_string()))
            }
            Remote::Dials(listener) => {
                let patience = self.patience(FIRST_DIAL, venue);
                let accepted = timeout(patience, accept(listener)).await;
                accepted
                    .map(|(stream, _)| stream)
                    .map_err(|_| Fault::NoShow(format!("nobody dialled within {patience:?}")))
            }
            Remote::Guest => Err(Fault::Disconnected("it has left".to_owned())),
        };
        self.came = Some(stream.is_ok());
        self.proxy = Some(Proxy::new(stream?));
        Ok(())
    }

    async fn find(&mut self, player: &GrpcPlayer<G>, venue: &Venue) -> Result<(), Fault> {
        let (began, patience) = (Instant::now(), self.patience(Duration::ZERO, venue));
        loop {
            // A strategy too busy for a ping is there, and the reply limit will judge it.
            let found = timeout(venue.terms.startup, player.ping()).await.unwrap_or(Ok(()));
            if found.is_ok() || began.elapsed() >= patience {
                self.came = Some(found.is_ok());
                return found;
            }
            sleep(GLANCE).await;
        }
    }
}

impl<G: Wire + Rpc> Seated<'_, G> {
    /// Asks within the reply limit.
    pub(crate) async fn ask_in_time(&mut self, call: Call<G>) -> Result<Answer<G>, Fault> {
        self.ask_within(call, self.venue.terms.reply_limit).await
    }

    /// Asks a question. An engine and a person keep their own time, whatever the `limit`.
    pub async fn ask_within(
        &mut self,
        call: Call<G>,
        limit: Option<Duration>,
    ) -> Result<Answer<G>, Fault> {
        match &self.who {
            Who::Engine(engine) => return Ok(think(*engine, &call, self.venue)),
            Who::Person(desk) => return desk.ask(call.question).await,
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
    pub(crate) async fn ask_outside_a_game(
        &mut self,
        question: &Question<G>,
        move_time: Duration,
    ) -> Result<Answer<G>, Fault> {
        let budget = self.venue.terms.budget(self.entrant.move_time.unwrap_or(move_time));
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
    pub(crate) fn proxy(&mut self) -> Option<&mut Proxy<G>> {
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
    pub(crate) async fn leave(self) {
        let is_logged = self.venue.terms.logs.is_some();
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
            Who::Engine(engine) => Ok(think(*engine, &call, self.venue)),
            Who::Grpc(player) => player.ask(call).await,
            Who::Program(proxy) => {
                proxy.form = self.form;
                proxy.ask(call).await
            }
            Who::Person(desk) => desk.ask(call.question).await,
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
                        line.connect(remote, self.venue).await.map_err(|_| fault)?;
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

/// An engine thinks on the calling thread, which is why each game has a thread of its own.
fn think<G: Wire>(engine: &dyn Engine<G>, call: &Call<G>, venue: &Venue) -> Answer<G> {
    let effort = || Effort {
        threads: venue.terms.threads,
        interrupt: Some(venue),
        ..Effort::new(call.budget)
    };
    call.question
        .answer_with(turnwire_core::DEFAULT_NAME, |situation| engine.choose(situation, &effort()))
}

impl Interrupt for Venue {
    fn must_hurry(&self) -> bool {
        false
    }

    fn is_cancelled(&self) -> bool {
        self.stop.is_cancelled()
    }
}
