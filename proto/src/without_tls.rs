//! Takes the place of `tls.rs` in a build without the feature `tls`.

use tonic::transport::Endpoint;
use turnwire_wire::Address;

use crate::GrpcAddress;

/// No value of this can be made.
#[derive(Clone)]
pub(crate) enum ClientTls {}

/// TLS is not built in.
#[derive(Debug, thiserror::Error)]
#[error("grpcs:// needs a build with Turnwire's feature `tls`")]
pub struct TlsError;

impl ClientTls {
    pub fn new(_address: &GrpcAddress) -> Result<Self, TlsError> {
        Err(TlsError)
    }

    pub fn endpoint(&self, _server: &Address) -> Endpoint {
        match *self {}
    }
}
