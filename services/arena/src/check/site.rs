use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::select_all;
use tokio::net::{TcpListener, TcpStream};
use turnwire_core::{Dialler, Session, Wire};
use turnwire_gateway::{Address, Connection, Limits, WireError, accept, dial};

use crate::entrant::{Process, Program, bind_when_free};
use crate::{ArenaError, PlayerSpec, Venue};

/// An administrator, and our connections to it.
pub(super) struct Site<G: Wire> {
    /// By the order in which they were made. One that has closed is `None`.
    pub seats: Vec<Option<Seat<G>>>,
    listener: Option<Arc<TcpListener>>,
    process: Option<Process>,
}

pub(super) struct Seat<G: Wire> {
    pub connection: Connection<G>,
    pub session: G::Session,
}

/// What happens on the connection with this index.
pub(super) enum Event {
    Opened(usize),
    Message(usize, Result<Vec<u8>, WireError>),
    /// The last one has closed.
    Deserted,
}

impl<G: Wire> Site<G> {
    /// Starts the administrator if `spec` says how, and dials each of its seats if it listens.
    /// The inner error says why it could not be reached.
    pub async fn open(
        spec: &PlayerSpec,
        venue: &Venue,
    ) -> Result<Result<Self, String>, ArenaError> {
        let mut site = Self { seats: Vec::new(), listener: None, process: None };
        let mut address = None;
        match spec {
            PlayerSpec::Dial(theirs) => address = Some(theirs.clone()),
            PlayerSpec::Listen(ours) => site.listener = Some(venue.listener(ours).await?),
            PlayerSpec::Exec(command, dialler) => {
                let program = Program::new(command, *dialler);
                let listener = bind_when_free(program.fixed_port::<G>(0).unwrap_or(0)).await?;
                let port = listener.local_addr().map_err(ArenaError::Start)?.port();
                // In a player's spec, `exec:` is the kind that dials us.
                site.listener = Some(Arc::new(listener)).filter(|_| *dialler == Dialler::Player);
                address = site.listener.is_none().then(|| Address::port(port));
                site.process =
                    Some(program.spawn("administrator", port, "", G::REPLY_LIMIT, venue)?);
            }
            PlayerSpec::Engine(_) | PlayerSpec::Grpc(_) => {
                return Err(ArenaError::Usage(
                    "an administrator is tcp://, listen://, exec: or exec-listen:".to_owned(),
                ));
            }
        }
        for address in
            G::PORTS.iter().filter_map(|port| Some(address.clone()?.later(port - G::PORTS[0])))
        {
            match dial(&address, Some(venue.terms.startup)).await {
                Ok(stream) => _ = site.add(stream),
                Err(error) => return Ok(Err(site.explain(error.to_string()).await)),
            }
        }
        Ok(Ok(site))
    }

    fn add(&mut self, stream: TcpStream) -> usize {
        let session = G::Session::new(Dialler::Player, self.seats.len() % G::SEATS.len());
        self.seats
            .push(Some(Seat { connection: Connection::new(stream, Limits::UNTIMED), session }));
        self.seats.len() - 1
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Event {
        loop {
            let open = self
                .seats
                .iter_mut()
                .enumerate()
                .filter_map(|(index, seat)| Some((index, seat.as_mut()?)));
            let mut reads: Vec<_> = open
                .map(|(index, seat)| {
                    seat.connection
                        .receive()
                        .map(move |read| (index, read.map(|message| message.map(<[u8]>::to_vec))))
                        .boxed()
                })
                .collect();
            reads.push(std::future::pending().boxed());
            let arrival = async {
                match &self.listener {
                    Some(listener) => accept(listener).await.0,
                    None => std::future::pending().await,
                }
            };
            let read = tokio::select! {
                biased;
                read = select_all(reads).map(|(read, ..)| read) => Ok(read),
                stream = arrival => Err(stream),
            };
            match read {
                Err(stream) => return Event::Opened(self.add(stream)),
                Ok((index, Ok(Some(message)))) => return Event::Message(index, Ok(message)),
                Ok((index, Ok(None) | Err(WireError::Io(_)))) => self.seats[index] = None,
                Ok((index, Err(error))) => return Event::Message(index, Err(error)),
            }
            if self.seats.iter().all(Option::is_none) {
                return Event::Deserted;
            }
        }
    }

    /// Adds to `what` went wrong the last words of an administrator that we started.
    pub async fn explain(&mut self, what: String) -> String {
        match &mut self.process {
            Some(process) => process.explain(what).await,
            None => what,
        }
    }
}
