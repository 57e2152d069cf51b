//! Locks, opens and dials the ports of the programs that we start.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::select_all;
use tokio::net::TcpStream;
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::time::sleep;
use tracing::warn;
use turnwire_wire::{Address, LocalPort, SocketError, dial};

/// How long a port may stay in use after the program that had it was killed.
const PORT_RELEASE_TIMEOUT: Duration = Duration::from_secs(2);
/// The pause between attempts to open or to dial a port.
const RETRY_INTERVAL: Duration = Duration::from_millis(10);
/// How often to ask the system for a free port whose next ports are free too.
const MAX_ATTEMPTS_FOR_CONSECUTIVE_PORTS: usize = 20;

/// The sole use of one port. Dropping it lets the next game have the port.
pub(super) type PortGuard = OwnedMutexGuard<()>;

/// A lock for each fixed port, so that the games of a run take turns to use it.
#[derive(Default)]
pub(super) struct PortLocks {
    by_port: parking_lot::Mutex<HashMap<u16, Arc<Mutex<()>>>>,
}

impl PortLocks {
    /// Waits for the sole use of all these `ports`.
    pub async fn lock(&self, ports: &[u16]) -> Vec<PortGuard> {
        // Every game locks in ascending order, so that two games never wait for each other.
        let ascending: BTreeSet<u16> = ports.iter().copied().collect();
        let mut guards = Vec::new();
        for port in ascending {
            let lock = Arc::clone(self.by_port.lock().entry(port).or_default());
            guards.push(lock.lock_owned().await);
        }
        guards
    }
}

/// The ports that we have opened for a program before it starts.
///
/// If the program dials us, we [`accept`](Self::accept) on them. If it listens, we
/// [`release`](Self::release) them, and know that they are free for it.
pub(crate) struct OpenPorts {
    /// For each seat, the ports that the program may use. The first seat has at least one.
    by_seat: Vec<Vec<LocalPort>>,
}

impl OpenPorts {
    /// Opens the `fixed` ports for the first seat, or any free port if there are none. Each later
    /// seat gets the port after that of the seat before it, if that is free.
    pub async fn open(fixed: &[u16], seat_count: usize) -> Result<Self, SocketError> {
        let mut attempts = 1;
        loop {
            let ports = Self::open_once(fixed, seat_count).await?;
            let is_complete = ports.by_seat.iter().all(|seat_ports| !seat_ports.is_empty());
            let may_retry = fixed.is_empty() && attempts < MAX_ATTEMPTS_FOR_CONSECUTIVE_PORTS;
            if is_complete || !may_retry {
                return Ok(ports);
            }
            attempts += 1;
        }
    }

    async fn open_once(fixed: &[u16], seat_count: usize) -> Result<Self, SocketError> {
        let mut ports = Self { by_seat: vec![open_for_first_seat(fixed).await?] };
        for seat in 1..seat_count {
            let number = ports.first_number().saturating_add(seat as u16);
            match LocalPort::open(number).await {
                Ok(port) => ports.by_seat.push(vec![port]),
                Err(_) => ports.by_seat.push(Vec::new()),
            }
        }
        Ok(ports)
    }

    /// The port that the program is told to use.
    pub fn first_number(&self) -> u16 {
        self.by_seat[0][0].number()
    }

    /// The next connection to any of the ports.
    pub async fn accept(&self) -> TcpStream {
        let accepts = self.by_seat.iter().flatten().map(|port| port.accept().boxed());
        let (stream, _index, _others) = select_all(accepts).await;
        stream
    }

    /// Frees the ports. Returns, for each seat, the addresses at which the program may listen.
    pub fn release(self) -> Vec<Vec<Address>> {
        let mut addresses_by_seat = Vec::new();
        for seat_ports in self.by_seat {
            addresses_by_seat.push(seat_ports.into_iter().flat_map(LocalPort::release).collect());
        }
        addresses_by_seat
    }
}

/// Opens those of the `fixed` ports that are free, and fails if none is. The first of them is the
/// one that the program most likely uses. If `fixed` is empty, any free port is opened.
async fn open_for_first_seat(fixed: &[u16]) -> Result<Vec<LocalPort>, SocketError> {
    let preferred = open_when_free(fixed.first().copied().unwrap_or(0)).await;

    let mut ports = Vec::new();
    for &number in fixed.iter().skip(1) {
        if let Ok(port) = LocalPort::open(number).await {
            ports.push(port);
        }
    }

    match preferred {
        Ok(port) => ports.insert(0, port),
        Err(error) if ports.is_empty() => return Err(error),
        Err(error) => warn!("{error}. The course's port is assumed"),
    }
    Ok(ports)
}

/// Opens a port, and waits a little if the program of an earlier game still has it.
async fn open_when_free(number: u16) -> Result<LocalPort, SocketError> {
    let began = Instant::now();
    loop {
        match LocalPort::open(number).await {
            Err(error) if error.is_port_in_use() && began.elapsed() < PORT_RELEASE_TIMEOUT => {
                sleep(RETRY_INTERVAL).await;
            }
            result => return result,
        }
    }
}

/// Dials each of `addresses` in turn, again and again, until one answers.
pub(crate) async fn dial_until_connected(addresses: Vec<Address>) -> TcpStream {
    loop {
        for address in &addresses {
            if let Ok(stream) = dial(address, Some(Duration::ZERO)).await {
                return stream;
            }
        }
        sleep(RETRY_INTERVAL).await;
    }
}
