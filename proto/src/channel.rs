//! What tonic's generated clients send their calls through.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use tonic::body::Body;
use tonic::codegen::http::{Request, Response};
use tower::{BoxError, Service, ServiceExt};

use crate::connection::Connection;

/// The way to one strategy. Clones share its connection.
#[derive(Clone)]
pub struct Channel(Transport);

#[derive(Clone)]
enum Transport {
    Ours(Arc<Connection>),
    Tonic(tonic::transport::Channel),
}

impl From<Connection> for Channel {
    fn from(connection: Connection) -> Self {
        Self(Transport::Ours(Arc::new(connection)))
    }
}

impl From<tonic::transport::Channel> for Channel {
    fn from(channel: tonic::transport::Channel) -> Self {
        Self(Transport::Tonic(channel))
    }
}

impl Service<Request<Body>> for Channel {
    type Response = Response<Body>;
    type Error = BoxError;
    type Future = Pin<Box<dyn Future<Output = Result<Response<Body>, BoxError>> + Send>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        match self.0.clone() {
            Transport::Ours(connection) => Box::pin(async move { connection.call(request).await }),
            Transport::Tonic(channel) => Box::pin(async { Ok(channel.oneshot(request).await?) }),
        }
    }
}
