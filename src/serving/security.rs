//! The flags that protect a gRPC service which other machines can reach.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use turnwire_server::{Security, ServerTls};
use turnwire_wire::Token;

#[derive(Args)]
pub(crate) struct SecurityFlags {
    /// A file with the token that each gRPC call must present
    #[arg(long, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// Serve gRPC over TLS, with the certificate and its chain in this PEM file
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The PEM file with that certificate's private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
}

impl SecurityFlags {
    /// Reads the files that the flags name.
    pub fn read(&self) -> Result<Security> {
        let token = self.token_file.as_deref().map(Token::read).transpose()?;
        let tls = match (&self.tls_cert, &self.tls_key) {
            (Some(certificate), Some(key)) => Some(ServerTls::read(certificate, key)?),
            _ => None,
        };
        Ok(Security { token, tls })
    }
}
