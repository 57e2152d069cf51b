use std::time::{Duration, Instant};

use futures_util::FutureExt;
use tokio::sync::MutexGuard;
use tokio::time::{sleep, timeout};
use turnwire_core::{
    Answer, Call, Dialler, Effort, Engine, Fault, Interrupt, Player, Question, Wire,
};
use turnwire_gateway::{Proxy, accept, dial};
use turnwire_proto::{GrpcPlayer, Rpc};

use super::{Desk, Entrant, Line, Process, Remote, Source};
use crate::{ArenaError, Venue};

/// A person may have to start a program by hand before it first dials us.
const FIRST_DIAL: Duration = Duration::from_secs(120);
/// A player that did not come last time is hardly waited for, so that a match is not all waiting.
const GLANCE: Duration = Duration::from_millis(100);

/// An entrant in one game.
pub struct Seated<'a, G: Wire> {
    venue: &'a Venue,
    who: Who<'a, G>,
}

enum Who<'a, G: Wire> {
    Engine(&'a dyn Engine<G>),
    Grpc(GrpcPlayer<G>),
    Remote { remote: &'a Remote, line: MutexGuard<'a, Line<G>>, is_reused: bool, is_broken: bool },
    Program(Box<(Proxy<G>, Process)>),
    Person(&'a Desk<G>),
    Absent(Fault),
}

impl<G: Wire + Rpc> Entrant<G> {
    /// Starts, dials or waits for the player. One that does not come is seated all the same, and
    /// forfeits its first question.
    pub async fn sit<'a>(
        &'a self,
        seat: usize,
        venue: &'a Venue,
    ) -> Result<Seated<'a, G>, ArenaError> {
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
                let started = program.start::<G>(&self.name, self.move_time, seat, venue).await?;
                started
                    .map(|(stream, process)| Who::Program(Box::new((Proxy::new(stream), process))))
            }
        };
        Ok(Seated { venue, who: who.unwrap_or_else(Who::Absent) })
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
        let result = match (&self.who, self.venue.terms.reply_limit) {
            (Who::Engine(engine), _) => return Ok(think(*engine, &call, self.venue)),
            (Who::Person(desk), _) => return desk.ask(call.question).await,
            (_, Some(limit)) => {
                timeout(limit, Box::pin(self.ask(call))).await.unwrap_or(Err(Fault::Late(limit)))
            }
            (_, None) => Box::pin(self.ask(call)).await,
        };
        match (&mut self.who, result) {
            (Who::Remote { is_broken, .. }, result) => {
                *is_broken |= result.is_err();
                result
            }
            (Who::Program(running), Err(Fault::Disconnected(how))) => {
                Err(Fault::Disconnected(running.1.explain(how).await))
            }
            (_, result) => result,
        }
    }

    /// Why it never came, if it did not.
    pub(crate) fn absence(&self) -> Option<&Fault> {
        if let Who::Absent(fault) = &self.who { Some(fault) } else { None }
    }

    /// Its end of the wire, if it is a legacy program.
    pub(crate) fn proxy(&mut self) -> Option<&mut Proxy<G>> {
        match &mut self.who {
            Who::Remote { line, .. } => line.proxy.as_mut(),
            Who::Program(running) => Some(&mut running.0),
            _ => None,
        }
    }

    /// Makes sure that its connection is not used again.
    pub(crate) fn distrust(&mut self) {
        if let Who::Remote { is_broken, .. } = &mut self.who {
            *is_broken = true;
        }
    }

    /// Ends its game. A program that we started is ended too, with all that it started.
    pub(crate) async fn leave(self) {
        match self.who {
            Who::Remote { remote, mut line, is_broken, .. } => {
                let dialler = if matches!(remote, Remote::Listens(_)) {
                    Dialler::Administrator
                } else {
                    Dialler::Player
                };
                line.proxy.take_if(|_| is_broken || !G::keeps_connection(dialler));
            }
            Who::Program(running) => {
                let (proxy, process) = *running;
                drop(proxy);
                process.end().await;
            }
            _ => {}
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

impl<G: Wire + Rpc> Player<G> for Seated<'_, G> {
    async fn ask(&mut self, call: Call<G>) -> Result<Answer<G>, Fault> {
        match &mut self.who {
            Who::Engine(engine) => Ok(think(*engine, &call, self.venue)),
            Who::Grpc(player) => player.ask(call).await,
            Who::Program(running) => running.0.ask(call).await,
            Who::Person(desk) => desk.ask(call.question).await,
            Who::Absent(fault) => Err(fault.clone()),
            Who::Remote { remote, line, is_reused, .. } => loop {
                let proxy = line
                    .proxy
                    .as_mut()
                    .ok_or_else(|| Fault::Disconnected("it has left".to_owned()))?;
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
