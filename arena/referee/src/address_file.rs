//! The course's file that tells a program where its administrator listens.

use std::path::Path;

use turnwire_core::{Wire, excerpt, read_config, read_text};
use turnwire_wire::Address;

/// The address in `G`'s file in `folder`, if there is such a file. An empty `"IP"` is this machine,
/// and an empty `"port"` is the course's.
pub fn configured_address<G: Wire>(folder: &Path) -> Result<Option<Address>, String> {
    let Some(path) = G::ADDRESS_FILE.map(|name| folder.join(name)).filter(|path| path.exists())
    else {
        return Ok(None);
    };
    let bytes = std::fs::read(&path).map_err(|error| error.to_string());
    let address = bytes.and_then(|bytes| {
        parse(&read_text(&bytes).map_err(|error| error.to_string())?, G::PORTS[0])
    });
    address.map(Some).map_err(|problem| format!("{}: {problem}", path.display()))
}

fn parse(text: &str, course_port: u16) -> Result<Address, String> {
    let keys = read_config(text).map_err(|error| error.to_string())?;
    // A misspelt key must not silently send a player to the wrong place.
    let value = |key: &str| match keys.get(&key.to_lowercase()) {
        Some(value) => Ok(value.as_str()),
        None => Err(format!(r#""{key}" is missing; the keys are "IP" and "port""#)),
    };
    let port = match value("port")? {
        "" => course_port,
        port => port.parse().ok().filter(|&port| port != 0).ok_or_else(|| {
            format!(r#""port" must be a number from 1 to 65535, not {}"#, excerpt(port))
        })?,
    };
    match value("IP")? {
        "" | "0.0.0.0" => Ok(Address::port(port)),
        host => format!("{host}:{port}")
            .parse()
            .map_err(|_| format!(r#""IP" must be a host, not {}"#, excerpt(host))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_may_be_padded_quoted_or_empty() {
        for (text, address) in [
            (r#"{"IP": "example", "port": 9}"#, "example:9"),
            (r#"{"ip": " example ", "Port": " 9", "default-player": "x"}"#, "example:9"),
            (r#"{"IP": "", "port": 9}"#, "127.0.0.1:9"),
            (r#"{"IP": "0.0.0.0", "port": ""}"#, "127.0.0.1:8001"),
            (r#"{"IP": "::1", "port": 9.0}"#, "[::1]:9"),
        ] {
            assert_eq!(parse(text, 8001).unwrap().to_string(), address);
        }
    }

    #[test]
    fn a_wrong_value_is_named() {
        for (text, cause) in [
            (r#"{"IP": "a", "port": 70000}"#, "from 1 to 65535, not '70000'"),
            (r#"{"IP": "http://a", "port": 9}"#, "must be a host, not 'http://a'"),
            (r#"{"host": "a", "port": 9}"#, r#""IP" is missing"#),
        ] {
            assert!(parse(text, 8001).unwrap_err().contains(cause), "{text}");
        }
    }
}
