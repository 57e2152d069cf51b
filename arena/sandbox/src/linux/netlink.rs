//! Two requests to the kernel's network code. `netlink(7)` and `sock_diag(7)` give their layout.

use std::io;
use std::net::{IpAddr, SocketAddr};

use nix::libc;
use rustix::net::netlink::SOCK_DIAG;
use rustix::net::{AddressFamily, Protocol, RecvFlags, SendFlags, SocketFlags, SocketType};

const HEADER_LENGTH: usize = 16;
const MAX_REPLY_LENGTH: usize = 4096;
const SOCK_DIAG_BY_FAMILY: u16 = 20;
/// The loopback interface is the first one in every network namespace.
const LOOPBACK_INDEX: u32 = 1;

// The places of the fields that we read, in the kernel's `inet_diag_msg`.
const STATE_OFFSET: usize = 1;
const USER_OFFSET: usize = 64;
const INODE_OFFSET: usize = 68;
const STATE_LISTENING: u8 = 10;

/// What the kernel knows of one TCP socket.
pub struct SocketFacts {
    pub is_listening: bool,
    /// The user that made it.
    pub user: u32,
    /// It is 0 if no process holds the socket.
    pub inode: u32,
}

/// The socket at `local` that is connected to `remote` or, if there is none, the listener there.
pub fn find_socket(local: SocketAddr, remote: SocketAddr) -> io::Result<SocketFacts> {
    // An IPv6 socket with an IPv4 connection is found by the IPv4 addresses.
    let is_ipv4 = local.ip().to_canonical().is_ipv4();
    let family = if is_ipv4 { libc::AF_INET } else { libc::AF_INET6 };

    // This is an `inet_diag_req_v2`.
    let mut request = vec![family as u8, libc::IPPROTO_TCP as u8, 0, 0];
    request.extend(u32::MAX.to_ne_bytes()); // In any state.
    request.extend(local.port().to_be_bytes());
    request.extend(remote.port().to_be_bytes());
    request.extend(padded_address(local.ip()));
    request.extend(padded_address(remote.ip()));
    request.extend(0u32.to_ne_bytes()); // On any interface.
    request.extend(u64::MAX.to_ne_bytes()); // With any cookie.

    let reply = ask(Some(SOCK_DIAG), SOCK_DIAG_BY_FAMILY, 0, &request)?;
    Ok(SocketFacts {
        is_listening: reply.get(STATE_OFFSET) == Some(&STATE_LISTENING),
        user: u32::from_ne_bytes(bytes_at(&reply, USER_OFFSET)?),
        inode: u32::from_ne_bytes(bytes_at(&reply, INODE_OFFSET)?),
    })
}

/// Switches on the loopback interface, which is off in a new network namespace.
pub fn enable_loopback() -> io::Result<()> {
    // This is an `ifinfomsg`.
    let mut request = vec![0; 4];
    request.extend(LOOPBACK_INDEX.to_ne_bytes());
    request.extend(libc::IFF_UP.to_ne_bytes()); // The new flags.
    request.extend(libc::IFF_UP.to_ne_bytes()); // Which flags to change.

    // With no protocol named, a netlink socket is for routing.
    ask(None, libc::RTM_NEWLINK, libc::NLM_F_ACK, &request)?;
    Ok(())
}

/// Sends one request, and returns the body of the reply.
fn ask(protocol: Option<Protocol>, kind: u16, flags: i32, body: &[u8]) -> io::Result<Vec<u8>> {
    let mut message = Vec::new();
    message.extend(((HEADER_LENGTH + body.len()) as u32).to_ne_bytes());
    message.extend(kind.to_ne_bytes());
    message.extend(((libc::NLM_F_REQUEST | flags) as u16).to_ne_bytes());
    message.resize(HEADER_LENGTH, 0);
    message.extend(body);

    let family = AddressFamily::NETLINK;
    let socket = rustix::net::socket_with(family, SocketType::RAW, SocketFlags::CLOEXEC, protocol)?;
    rustix::net::send(&socket, &message, SendFlags::empty())?;
    let mut reply = vec![0; MAX_REPLY_LENGTH];
    let (length, _) = rustix::net::recv(&socket, &mut reply[..], RecvFlags::empty())?;
    reply.truncate(length);

    let reply_kind = u16::from_ne_bytes(bytes_at(&reply, size_of::<u32>())?);
    let negated_error = i32::from_ne_bytes(bytes_at(&reply, HEADER_LENGTH)?);
    // An acknowledgement is an error whose number is 0.
    if reply_kind == libc::NLMSG_ERROR as u16 && negated_error != 0 {
        return Err(io::Error::from_raw_os_error(-negated_error));
    }
    Ok(reply.split_off(HEADER_LENGTH))
}

fn padded_address(address: IpAddr) -> [u8; 16] {
    let mut padded = [0; 16];
    match address.to_canonical() {
        IpAddr::V4(address) => padded[..4].copy_from_slice(&address.octets()),
        IpAddr::V6(address) => padded = address.octets(),
    }
    padded
}

fn bytes_at<const N: usize>(bytes: &[u8], offset: usize) -> io::Result<[u8; N]> {
    let found = bytes.get(offset..).and_then(<[u8]>::first_chunk);
    found.copied().ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
}
