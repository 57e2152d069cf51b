//! Who may call a gRPC listener, and whether its connections are encrypted.

use axum::http::Request;
use axum::http::header::AUTHORIZATION;
use tokio::net::TcpListener;
use turnwire_wire::Token;

use crate::ServerTls;

/// Kubernetes' probes cannot present a token, so this call needs none.
const HEALTH_CHECK_PATH: &str = "/grpc.health.v1.Health/Check";

/// By default anyone may call, and nothing is encrypted.
#[derive(Clone, Default)]
pub struct Security {
    /// What each call must present.
    pub token: Option<Token>,
    /// The certificate and the key, if connections use TLS.
    pub tls: Option<ServerTls>,
}

/// A bound socket, and its security.
pub struct Listener {
    /// Where connections arrive.
    pub socket: TcpListener,
    /// What they must pass.
    pub security: Security,
}

impl From<TcpListener> for Listener {
    fn from(socket: TcpListener) -> Self {
        Self { socket, security: Security::default() }
    }
}

/// Why a caller is refused.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unauthenticated {
    #[error("this service needs a token. In Turnwire, add ?token-file=FILE to its address")]
    Missing,
    #[error("the token is wrong")]
    Wrong,
}

/// Checks that `request` presents `token`. A wrong one fails a health check too, so that a gateway
/// learns of it before any game.
pub(crate) fn check_token<Body>(
    request: &Request<Body>,
    token: &Token,
) -> Result<(), Unauthenticated> {
    match request.headers().get(AUTHORIZATION) {
        None if request.uri().path() == HEALTH_CHECK_PATH => Ok(()),
        None => Err(Unauthenticated::Missing),
        Some(header) if token.is_in_header(header.to_str().unwrap_or_default()) => Ok(()),
        Some(_) => Err(Unauthenticated::Wrong),
    }
}
