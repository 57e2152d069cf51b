//! A host and a port, as users write them.

use std::fmt;
use std::net::{Ipv6Addr, SocketAddr};
use std::str::FromStr;

use turnwire_core::UnexpectedValue;

/// `HOST:PORT`, where the host may be left out.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    host: Option<String>,
    /// The port.
    pub port: u16,
}

impl Address {
    /// A port with no host, which means loopback until [`Self::or_host`] gives one.
    pub fn port(port: u16) -> Self {
        Self { host: None, port }
    }

    /// This address, on `host` if it names none.
    #[must_use]
    pub fn or_host(mut self, host: &str) -> Self {
        self.host.get_or_insert_with(|| without_brackets(host).to_owned());
        self
    }

    /// This address with `offset` added to its port. Port 0, which asks for any free port, stays 0.
    #[must_use]
    pub fn offset_port(self, offset: u16) -> Self {
        if self.port == 0 {
            return self;
        }
        Self { port: self.port.saturating_add(offset), ..self }
    }

    /// Where this machine can dial one of its own listeners.
    pub fn of_listener(local: SocketAddr) -> Self {
        let loopback = if local.is_ipv4() { "127.0.0.1" } else { "::1" };
        if local.ip().is_unspecified() {
            Self::port(local.port()).or_host(loopback)
        } else {
            local.into()
        }
    }

    /// The host and the port, as tokio's sockets take them.
    pub fn parts(&self) -> (&str, u16) {
        (self.host.as_deref().unwrap_or("127.0.0.1"), self.port)
    }
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        Self::port(address.port()).or_host(&address.ip().to_string())
    }
}

impl FromStr for Address {
    type Err = UnexpectedValue;

    fn from_str(text: &str) -> Result<Self, UnexpectedValue> {
        let trimmed = text.trim();
        let (host, port) = trimmed.rsplit_once(':').unwrap_or(("", trimmed));
        match port.parse() {
            Ok(port) if host.is_empty() => Ok(Self::port(port)),
            Ok(port) if is_valid_host(host) => Ok(Self::port(port).or_host(host)),
            _ => Err(UnexpectedValue::new("HOST:PORT or PORT", text)),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (host, port) = self.parts();
        let is_ipv6 = host.contains(':');
        if is_ipv6 { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

/// Whether `host` is a name, an IPv4 address or an IPv6 address.
fn is_valid_host(host: &str) -> bool {
    let is_name_or_ipv4 =
        host.chars().all(|letter| letter.is_ascii_alphanumeric() || "-._".contains(letter));
    is_name_or_ipv4 || without_brackets(host).parse::<Ipv6Addr>().is_ok()
}

/// Removes the brackets in which an IPv6 address is written before a port.
fn without_brackets(host: &str) -> &str {
    host.trim_matches(['[', ']'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_leave_out_its_host() {
        let read =
            |text: &str| text.parse::<Address>().map(|address| address.or_host("::").to_string());
        assert_eq!(read("8000").unwrap(), "[::]:8000");
        assert_eq!(read(":8000").unwrap(), "[::]:8000");
        assert_eq!(read("[::1]:80").unwrap(), "[::1]:80");
        assert_eq!(read("my-host:80\r").unwrap(), "my-host:80");
        for wrong in ["localhost", "http://a:80", "a:65536", ""] {
            assert!(read(wrong).is_err(), "{wrong}");
        }
    }
}
