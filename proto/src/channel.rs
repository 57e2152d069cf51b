//! What tonic's generated clients send their calls through.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use tonic::body::Body;
use tonic::codegen::http::header::AUTHORIZATION;
use tonic::codegen::http::{HeaderValue, Request, Response};
use tower::{BoxError, Service, ServiceExt};

use crate::connection::Connection;

/// The way to one service. Clones share its connection.
#[derive(Clone)]
pub struct Channel {
    transport: Transport,
    /// The header that presents the service's token.
    authorization: Option<HeaderValue>,
}

#[derive(Clone)]
enum Transport {
    Ours(Arc<Connection>),
    Tonic(tonic::transport::Channel),
}

impl Channel {
    pub(crate) fn with_authorization(self, authorization: Option<HeaderValue>) -> Self {
        Self { authorization, ..self }
    }
}

impl From<Connection> for Channel {
    fn from(connection: Connection) -> Self {
        Self { transport: Transport::Ours(Arc::new(connection)), authorization: None }
    }
}

impl From<tonic::transport::Channel> for Channel {
    fn from(channel: tonic::transport::Channel) -> Self {
        Self { transport: Transport::Tonic(channel), authorization: None }
    }
}

impl Service<Request<Body>> for Channel {
    type Response = Response<Body>;
    type Error = BoxError;
    type Future = Pin<Box<dyn Future<Output = Result<Response<Body>, BoxError>> + Send>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, mut request: Request<Body>) -> Self::Future {
        if let Some(authorization) = &self.authorization {
            request.headers_mut().insert(AUTHORIZATION, authorization.clone());
        }
        match self.transport.clone() {
            Transport::Ours(connection) => Box::pin(async move { connection.call(request).await }),
            Transport::Tonic(channel) => Box::pin(async { Ok(channel.oneshot(request).await?) }),
        }
    }
}
