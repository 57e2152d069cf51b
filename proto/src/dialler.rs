//! Makes the channels to a gRPC service, with its token and its TLS.

use std::time::Duration;

use hyper_util::client::legacy::connect::HttpConnector;
use tonic::codegen::http::HeaderValue;
use tonic::transport::Endpoint;
use turnwire_wire::{Address, CONNECT_TIMEOUT, SHARES_OUTGOING_PORTS, Token, TokenError};

use crate::connection::{Connection, MAX_HEADER_BYTES};
use crate::tls::{ClientTls, TlsError};
use crate::{Channel, GrpcAddress};

/// Makes channels to the servers of one [`GrpcAddress`]. It has read that address's files.
#[derive(Clone)]
pub struct GrpcDialler {
    name: Address,
    authorization: Option<HeaderValue>,
    tls: Option<ClientTls>,
}

/// Why a [`GrpcAddress`] cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum UnusableAddress {
    /// Its token cannot be read.
    #[error(transparent)]
    Token(#[from] TokenError),
    /// Its TLS cannot be set up.
    #[error(transparent)]
    Tls(#[from] TlsError),
}

impl GrpcDialler {
    /// Reads the files that `address` names. Nothing is dialled yet.
    pub fn new(address: &GrpcAddress) -> Result<Self, UnusableAddress> {
        let token = address.token_file.as_deref().map(Token::read).transpose()?;
        let tls = address.is_tls.then(|| ClientTls::new(address)).transpose()?;
        let authorization = token.as_ref().map(authorization_header);
        Ok(Self { name: address.address.clone(), authorization, tls })
    }

    /// For a service that has no token and no TLS.
    pub fn plain(name: Address) -> Self {
        Self { name, authorization: None, tls: None }
    }

    /// The service's host name and port. The name may stand for several servers.
    pub fn name(&self) -> &Address {
        &self.name
    }

    /// A channel for a strategy's calls to `server`, which is the name or one of its addresses. It
    /// is dialled when first used, and again after a failure.
    pub fn channel_to(&self, server: &Address) -> Channel {
        if self.tls.is_some() {
            return self.tonic_channel(&self.endpoint(server));
        }
        let authority = server.to_string().parse().expect("an address is a URI's authority");
        Channel::from(Connection::to(authority)).with_authorization(self.authorization.clone())
    }

    /// A channel for messages of any size. A call fails if the server answers no ping for about
    /// `silence_limit`.
    pub fn watched_channel(&self, silence_limit: Duration) -> Channel {
        let endpoint = self
            .endpoint(&self.name)
            .http2_keep_alive_interval(silence_limit / 2)
            .keep_alive_timeout(silence_limit / 2);
        self.tonic_channel(&endpoint)
    }

    fn endpoint(&self, server: &Address) -> Endpoint {
        let endpoint = match &self.tls {
            Some(tls) => tls.endpoint(server),
            None => Endpoint::from_shared(format!("http://{server}")).expect("this is a URI"),
        };
        endpoint.http2_max_header_list_size(MAX_HEADER_BYTES)
    }

    fn tonic_channel(&self, endpoint: &Endpoint) -> Channel {
        let channel = endpoint.connect_with_connector_lazy(tcp_connector());
        Channel::from(channel).with_authorization(self.authorization.clone())
    }
}

/// Opens the sockets of a tonic channel. An [`Endpoint`] has no setting for `SO_REUSEADDR`.
pub(crate) fn tcp_connector() -> HttpConnector {
    let mut connector = HttpConnector::new();
    // tonic adds the TLS of an `https` address.
    connector.enforce_http(false);
    connector.set_nodelay(true);
    connector.set_connect_timeout(Some(CONNECT_TIMEOUT));
    connector.set_reuse_address(SHARES_OUTGOING_PORTS);
    connector
}

fn authorization_header(token: &Token) -> HeaderValue {
    let mut header = HeaderValue::try_from(token.to_header()).expect("a token is visible ASCII");
    header.set_sensitive(true);
    header
}
