//! Takes the place of `tls.rs` in a build without the feature `tls`.

use std::io;
use std::path::Path;

use tokio::net::TcpStream;

/// No value of this can be made.
#[derive(Clone)]
pub enum ServerTls {}

/// TLS is not built in.
#[derive(Debug, thiserror::Error)]
#[error("TLS needs a build with Turnwire's feature `tls`")]
pub struct TlsError;

impl ServerTls {
    /// Always fails.
    pub fn read(_certificate_file: &Path, _key_file: &Path) -> Result<Self, TlsError> {
        Err(TlsError)
    }

    pub(crate) async fn accept(&self, _stream: TcpStream) -> io::Result<TcpStream> {
        match *self {}
    }
}
