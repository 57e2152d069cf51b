//! Chooses and opens the ports of a program, before it starts.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

use tracing::warn;
use turnwire_sandbox::{Owner, SeatPorts, Socket, TreeId, find_owner, kill_rival};
use turnwire_wire::{LocalPort, SocketError};

use super::port_locks::PortGuard;

/// How long a port may stay in use after the program that had it was killed.
const RELEASE_TIMEOUT: Duration = Duration::from_secs(2);
/// How long we wait for a port that some other program has had since before our first game.
const STRANGER_TIMEOUT: Duration = Duration::from_secs(15);
/// How often to ask the system for a free port whose next ports are free too.
const MAX_ATTEMPTS_FOR_CONSECUTIVE_PORTS: usize = 20;

/// The ports on which one start of a program will dial us, or will listen.
pub(super) struct Ports {
    /// For each seat, the ports that the program may use. The first seat has at least one.
    numbers_by_seat: Vec<Vec<u16>>,
    /// Our listeners on those ports, if it dials us.
    pub listeners: Vec<LocalPort>,
    /// For each seat, the addresses at which it may be found, if it listens.
    pub addresses_by_seat: Vec<Vec<SocketAddr>>,
}

/// What a program needs of its ports.
#[derive(Clone, Copy)]
pub(super) struct PortNeeds {
    /// Each seat after the first gets the port after that of the seat before it, if that is free.
    pub seat_count: usize,
    pub dials_us: bool,
    /// Whether to wait for as long as a busy port is likely to become free.
    pub waits: bool,
}

impl Ports {
    /// Opens the `fixed` ports for the first seat, or any free port if there are none. For a
    /// program that listens they are closed again, and are then known to be free.
    pub async fn open(fixed: &mut [PortGuard], needs: PortNeeds) -> Result<Self, SocketError> {
        let mut by_seat = open_for_all_seats(fixed, needs).await?;
        for _ in 1..MAX_ATTEMPTS_FOR_CONSECUTIVE_PORTS {
            if !fixed.is_empty() || by_seat.iter().all(|ports| !ports.is_empty()) {
                break;
            }
            by_seat = open_for_all_seats(fixed, needs).await?;
        }

        let numbers = |ports: &Vec<LocalPort>| ports.iter().map(LocalPort::number).collect();
        let mut ports = Self::new(by_seat.iter().map(numbers).collect());
        for seat_ports in by_seat {
            if needs.dials_us {
                ports.listeners.extend(seat_ports);
            } else {
                let addresses = seat_ports.into_iter().flat_map(LocalPort::release);
                ports.addresses_by_seat.push(addresses.collect());
            }
        }
        Ok(ports)
    }

    /// The ports in a private network, where all are free. The sandbox opens them.
    pub fn private(first_seat_numbers: Vec<u16>, needs: PortNeeds) -> Self {
        let first = first_seat_numbers[0];
        let mut ports = Self::new(vec![first_seat_numbers]);
        for seat in 1..needs.seat_count {
            ports.numbers_by_seat.push(vec![first.saturating_add(seat as u16)]);
        }

        if !needs.dials_us {
            let address = |&number: &u16| SocketAddr::from((Ipv4Addr::LOCALHOST, number));
            for numbers in &ports.numbers_by_seat {
                ports.addresses_by_seat.push(numbers.iter().map(address).collect());
            }
        }
        ports
    }

    fn new(numbers_by_seat: Vec<Vec<u16>>) -> Self {
        Self { numbers_by_seat, listeners: Vec::new(), addresses_by_seat: Vec::new() }
    }

    /// The port that the program is told to use.
    pub fn first_number(&self) -> u16 {
        self.numbers_by_seat[0][0]
    }

    /// What a sandbox must allow.
    pub fn to_seat_ports(&self) -> SeatPorts {
        let mut numbers = self.numbers_by_seat.concat();
        numbers.sort_unstable();
        numbers.dedup();
        if self.addresses_by_seat.is_empty() {
            SeatPorts::Dials(numbers)
        } else {
            SeatPorts::Listens(numbers)
        }
    }
}

async fn open_for_all_seats(
    fixed: &mut [PortGuard],
    needs: PortNeeds,
) -> Result<Vec<Vec<LocalPort>>, SocketError> {
    let first_seat_ports = open_for_first_seat(fixed, needs.waits).await?;
    let first = first_seat_ports[0].number();

    let mut by_seat = vec![first_seat_ports];
    for seat in 1..needs.seat_count {
        let opened = LocalPort::open(first.saturating_add(seat as u16)).await;
        by_seat.push(Vec::from_iter(opened.ok()));
    }
    Ok(by_seat)
}

/// Opens at least one of the `fixed` ports, or any free port if there are none. If there are two,
/// the first is from the program's address file, and the second is the course's.
async fn open_for_first_seat(
    fixed: &mut [PortGuard],
    waits: bool,
) -> Result<Vec<LocalPort>, SocketError> {
    let usual = match fixed {
        [] => return Ok(vec![LocalPort::open(0).await?]),
        [only] => only,
        [configured, .., usual] => match open_soon(configured).await {
            Ok(port) => {
                let usual = LocalPort::open(usual.number).await;
                return Ok([port].into_iter().chain(usual.ok()).collect());
            }
            Err(error) => {
                warn!("{error}. The course's port is assumed");
                usual
            }
        },
    };
    let port = if waits { open_when_free(usual).await? } else { open_soon(usual).await? };
    Ok(vec![port])
}

/// Opens a port, and waits a little if the program of an earlier game still has it.
async fn open_soon(port: &mut PortGuard) -> Result<LocalPort, SocketError> {
    let began = Instant::now();
    loop {
        match LocalPort::open(port.number).await {
            Err(error) if error.is_port_in_use() && began.elapsed() < RELEASE_TIMEOUT => {
                port.history.pause_before_retry(port.number, "another program", began).await;
            }
            result => return result,
        }
    }
}

/// Opens a port that an entrant is entitled to. It fails only if that is unlikely ever to be free.
async fn open_when_free(port: &mut PortGuard) -> Result<LocalPort, SocketError> {
    let began = Instant::now();
    loop {
        let holders = [IpAddr::from(Ipv4Addr::LOCALHOST), IpAddr::from(Ipv6Addr::LOCALHOST)]
            .map(|address| find_owner(Socket::Listener((address, port.number).into()), None));
        for holder in holders {
            if let Owner::Rival(rival) = holder {
                evict(rival, port.number);
            }
        }

        let error = match LocalPort::open(port.number).await {
            Err(error) if error.is_port_in_use() => error,
            result => {
                port.history.has_been_open = true;
                return result;
            }
        };
        let is_held_by_stranger = matches!(holders[0], Owner::Unknown | Owner::Unchecked);
        if is_held_by_stranger && !port.history.has_been_open && began.elapsed() > STRANGER_TIMEOUT
        {
            return Err(error);
        }
        port.history.pause_before_retry(port.number, "another program", began).await;
    }
}

/// Kills an entrant that listens on a fixed port whose lock another entrant has.
pub(super) fn evict(rival: TreeId, port: u16) {
    warn!("a program listens on port {port}, which is another entrant's, and is killed for it");
    kill_rival(rival);
}
