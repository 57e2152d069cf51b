//! The client's side of TLS, which is tonic's.

use std::path::{Path, PathBuf};

use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};
use turnwire_core::read_text;
use turnwire_wire::{Address, CONNECT_TIMEOUT};

use crate::GrpcAddress;

/// Whom a client trusts, and which name a server's certificate must have.
#[derive(Clone)]
pub(crate) struct ClientTls {
    name: Address,
    config: ClientTlsConfig,
}

/// Why TLS cannot be set up for an address.
#[derive(Debug, thiserror::Error)]
pub enum TlsError {
    /// The file of trusted certificates is unusable, for this reason.
    #[error("{0}: {1}")]
    CaFile(PathBuf, String),
    /// No certificate can have the host's name.
    #[error("{0} is no name that a certificate can have")]
    HostName(String),
}

impl ClientTls {
    pub fn new(address: &GrpcAddress) -> Result<Self, TlsError> {
        let name = address.address.clone();
        let (host, _port) = name.parts();
        let config = ClientTlsConfig::new().domain_name(host).timeout(CONNECT_TIMEOUT);
        let config = match &address.ca_file {
            Some(path) => config.ca_certificate(read_certificates(path)?),
            None => config.with_webpki_roots(),
        };

        let checked = https_endpoint(&name).tls_config(config.clone());
        checked.map_err(|_| TlsError::HostName(host.to_owned()))?;
        Ok(Self { name, config })
    }

    /// Dials `server`, and still asks for the name, by which a proxy may choose the service.
    pub fn endpoint(&self, server: &Address) -> Endpoint {
        let origin = https_endpoint(&self.name).uri().clone();
        let endpoint = https_endpoint(server).origin(origin).tls_config(self.config.clone());
        endpoint.expect("the settings were checked when they were read")
    }
}

fn https_endpoint(address: &Address) -> Endpoint {
    Endpoint::from_shared(format!("https://{address}")).expect("this is a URI")
}

/// tonic would take a file with no certificate, and then trust nobody.
fn read_certificates(path: &Path) -> Result<Certificate, TlsError> {
    let unusable = |cause: String| TlsError::CaFile(path.to_owned(), cause);
    let bytes = std::fs::read(path).map_err(|error| unusable(error.to_string()))?;
    let text = read_text(&bytes).unwrap_or_default();

    let certificates: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(text.as_bytes()).collect();
    if certificates.unwrap_or_default().is_empty() {
        return Err(unusable("it is not a PEM file of certificates".to_owned()));
    }
    Ok(Certificate::from_pem(text))
}
