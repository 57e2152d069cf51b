//! The address of a gRPC service, as users write it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use turnwire_core::{UnexpectedValue, expand_home, normalize_keyword};
use turnwire_wire::Address;

/// `grpc://HOST:PORT`, or `grpcs://HOST:PORT` for TLS, with `?token-file=FILE&ca-file=FILE` if the
/// service needs them. Each address has its own token, so that no service is sent another's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GrpcAddress {
    /// Where the service listens.
    pub address: Address,
    /// Whether the connection is encrypted.
    pub is_tls: bool,
    /// The file of the token that the service wants.
    pub token_file: Option<PathBuf>,
    /// The certificates to trust, in place of the public authorities'.
    pub ca_file: Option<PathBuf>,
}

impl GrpcAddress {
    /// Whether `text` begins as a gRPC address does.
    pub fn has_prefix(text: &str) -> bool {
        split_scheme(text).is_some()
    }

    /// The paths of the files that it names.
    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.token_file.iter_mut().chain(&mut self.ca_file)
    }

    fn set_option(&mut self, option: &str) -> Result<(), UnexpectedValue> {
        let wrong = |expected| UnexpectedValue::new(expected, option);
        let (key, value) = option.split_once('=').unwrap_or((option, ""));
        let file = match normalize_keyword(key).as_str() {
            "token-file" => &mut self.token_file,
            "ca-file" if self.is_tls => &mut self.ca_file,
            "ca-file" => return Err(wrong("grpcs:// in an address with a ca-file")),
            // The value may be a secret that was meant for a file, so it is not shown.
            _ => return Err(UnexpectedValue::new("token-file=FILE or ca-file=FILE", key)),
        };
        if value.trim().is_empty() || file.is_some() {
            return Err(wrong("one file for each option"));
        }

        let path = expand_home(Path::new(value.trim()), std::env::home_dir());
        *file = Some(path.map_err(|_| wrong("a path with no ~, since there is no home folder"))?);
        Ok(())
    }
}

/// Whether the scheme is that of TLS, and what follows it.
fn split_scheme(text: &str) -> Option<(bool, &str)> {
    let (scheme, rest) = text.split_once(':')?;
    match scheme.trim().to_lowercase().as_str() {
        "grpc" => Some((false, rest)),
        "grpcs" => Some((true, rest)),
        _ => None,
    }
}

impl From<Address> for GrpcAddress {
    fn from(address: Address) -> Self {
        Self { address, is_tls: false, token_file: None, ca_file: None }
    }
}

impl FromStr for GrpcAddress {
    type Err = UnexpectedValue;

    /// `grpc://` may be left out.
    fn from_str(text: &str) -> Result<Self, UnexpectedValue> {
        let (url, options) = text.split_once('?').unwrap_or((text, ""));
        let (is_tls, place) = split_scheme(url).unwrap_or((false, url));
        let address: Address = place.trim().trim_matches('/').parse()?;

        let mut parsed = Self { is_tls, ..address.into() };
        for option in options.split('&').filter(|option| !option.trim().is_empty()) {
            parsed.set_option(option)?;
        }
        Ok(parsed)
    }
}

/// The files are left out, since they do not tell one service from another.
impl fmt::Display for GrpcAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.is_tls { "grpcs" } else { "grpc" };
        write!(f, "{scheme}://{}", self.address)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_keeps_the_letter_case_of_its_files() {
        let parsed: GrpcAddress =
            " GRPCS://bot.test:443/?Token_File=My Token&ca-file=CA.pem ".parse().unwrap();
        assert_eq!(parsed.to_string(), "grpcs://bot.test:443");
        assert_eq!(parsed.token_file.unwrap(), Path::new("My Token"));
        assert_eq!(parsed.ca_file.unwrap(), Path::new("CA.pem"));
    }

    #[test]
    fn the_plain_scheme_and_the_host_may_be_left_out() {
        for text in ["grpc://127.0.0.1:7", "grpc:7", "127.0.0.1:7", "7"] {
            assert_eq!(text.parse::<GrpcAddress>().unwrap().to_string(), "grpc://127.0.0.1:7");
        }
    }

    #[test]
    fn a_wrong_option_is_named_and_its_value_is_not() {
        let error = |text: &str| text.parse::<GrpcAddress>().unwrap_err().to_string();
        let secret_in_address = error("grpcs://a:1?token=hunter");
        assert!(secret_in_address.contains("token-file=FILE"));
        assert!(!secret_in_address.contains("hunter"));
        assert!(error("grpc://a:1?ca-file=ca.pem").contains("grpcs://"));
        assert!(error("grpc://a:1?token-file=").contains("one file"));
        assert!(error("grpc://a:1?token-file=a&token-file=b").contains("one file"));
    }
}
