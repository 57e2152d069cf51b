//! The course's file that tells a program where its administrator listens.

use std::io;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use turnwire_core::{ConfigSyntaxError, NotText, Wire, excerpt, read_config, read_text};
use turnwire_wire::Address;

/// An address file exists, but gives no address.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct AddressFileError {
    path: PathBuf,
    problem: Problem,
}

/// What is wrong with an address file.
#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    NotText(#[from] NotText),
    #[error(transparent)]
    Syntax(#[from] ConfigSyntaxError),
    #[error(r#""{0}" is missing; the keys are "IP" and "port""#)]
    MissingKey(&'static str),
    #[error(r#""port" must be a number from 1 to 65535, not {}"#, excerpt(.0))]
    InvalidPort(String),
    #[error(r#""IP" must be a host, not {}"#, excerpt(.0))]
    InvalidHost(String),
}

/// The address in `G`'s file in `folder`, if there is such a file. An empty `"IP"` means this
/// machine, and an empty `"port"` means the course's port.
pub fn configured_address<G: Wire>(folder: &Path) -> Result<Option<Address>, AddressFileError> {
    match G::ADDRESS_FILE {
        Some(name) => read_address_file(&folder.join(name), G::PORTS[0]),
        None => Ok(None),
    }
}

/// The address in the file at `path`, or `None` if there is no such file.
pub(crate) fn read_address_file(
    path: &Path,
    course_port: u16,
) -> Result<Option<Address>, AddressFileError> {
    if !path.exists() {
        return Ok(None);
    }
    match read_and_parse(path, course_port) {
        Ok(address) => Ok(Some(address)),
        Err(problem) => Err(AddressFileError { path: path.to_owned(), problem }),
    }
}

fn read_and_parse(path: &Path, course_port: u16) -> Result<Address, Problem> {
    let bytes = std::fs::read(path)?;
    let text = read_text(&bytes)?;
    parse(&text, course_port)
}

fn parse(text: &str, course_port: u16) -> Result<Address, Problem> {
    let values = read_config(text)?;
    // Both keys are required, so that a misspelt one cannot send a player to the wrong place.
    let required = |key: &'static str| match values.get(&key.to_lowercase()) {
        Some(value) => Ok(value.as_str()),
        None => Err(Problem::MissingKey(key)),
    };

    let port = match required("port")? {
        "" => course_port,
        port => parse_port(port)?,
    };
    match required("IP")? {
        "" | "0.0.0.0" => Ok(Address::port(port)),
        host => format!("{host}:{port}").parse().map_err(|_| Problem::InvalidHost(host.to_owned())),
    }
}

fn parse_port(text: &str) -> Result<u16, Problem> {
    match text.parse::<NonZeroU16>() {
        Ok(port) => Ok(port.get()),
        Err(_) => Err(Problem::InvalidPort(text.to_owned())),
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
            let problem = parse(text, 8001).unwrap_err();
            assert!(problem.to_string().contains(cause), "{text}");
        }
    }
}
