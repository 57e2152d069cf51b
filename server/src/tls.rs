//! The server's side of TLS. It is the rustls that tonic uses, since tonic offers its own acceptor
//! only inside its server, which lacks our limits.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{self, ServerConfig, crypto};
use tokio_rustls::server::TlsStream;
use turnwire_core::read_text;

/// The name of HTTP/2 in a handshake. gRPC's clients insist on it.
const HTTP_2: &[u8] = b"h2";

/// A server's certificate and its key.
#[derive(Clone)]
pub struct ServerTls(TlsAcceptor);

/// Why a certificate and a key cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum TlsError {
    #[error("{0}: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("{0}: it is not a PEM file of certificates")]
    NoCertificate(PathBuf),
    #[error("{0}: it is not a PEM file with a private key, or the key has a password")]
    NoKey(PathBuf),
    #[error("the certificate cannot be used with this key: {0}")]
    Unusable(rustls::Error),
}

impl ServerTls {
    /// Reads two PEM files: the certificate with its chain, and the private key.
    pub fn read(certificate_file: &Path, key_file: &Path) -> Result<Self, TlsError> {
        let chain: Result<Vec<_>, _> =
            CertificateDer::pem_slice_iter(read_pem(certificate_file)?.as_bytes()).collect();
        let chain = chain.unwrap_or_default();
        if chain.is_empty() {
            return Err(TlsError::NoCertificate(certificate_file.to_owned()));
        }
        let key = PrivateKeyDer::from_pem_slice(read_pem(key_file)?.as_bytes());
        let key = key.map_err(|_| TlsError::NoKey(key_file.to_owned()))?;

        let mut config = server_config(chain, key).map_err(TlsError::Unusable)?;
        config.alpn_protocols = vec![HTTP_2.to_vec()];
        Ok(Self(Arc::new(config).into()))
    }

    pub(crate) async fn accept(&self, stream: TcpStream) -> io::Result<TlsStream<TcpStream>> {
        self.0.accept(stream).await
    }
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but aws-lc is slow to build")]
fn server_config(
    chain: Vec<CertificateDer<'static>>,
    key: PrivateKeyDer<'static>,
) -> Result<ServerConfig, rustls::Error> {
    ServerConfig::builder_with_provider(Arc::new(crypto::ring::default_provider()))
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, key)
}

/// A file that is not text reads as an empty one.
fn read_pem(path: &Path) -> Result<String, TlsError> {
    let bytes = std::fs::read(path).map_err(|error| TlsError::Unreadable(path.into(), error))?;
    Ok(read_text(&bytes).unwrap_or_default())
}
