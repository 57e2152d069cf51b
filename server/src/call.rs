//! Takes one call from its request to its response, within the listener's limits.

use std::sync::Arc;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::http::{HeaderMap, Request, Response, StatusCode};
use axum::response::IntoResponse;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use tokio::sync::Semaphore;
use tonic::{Code, Status};
use tower::ServiceExt;
use turnwire_wire::Token;

use crate::peers::Peer;
use crate::response::CountedBody;
use crate::security::{Unauthenticated, check_token};
use crate::{Limits, Protocol};

/// About the memory of an open call, without its headers and its body.
const CALL_BYTES: usize = 16 * 1024;
/// The only requests that are streams, and so cannot be read whole. Their service limits their size.
const STREAMED_PATH_PREFIX: &str = "/grpc.reflection.";

/// Answers the calls of one listener.
pub(crate) struct Calls {
    router: Router,
    limits: Limits,
    token: Option<Token>,
    /// A call at work holds a permit for each byte of its request, and at least its equal share. So
    /// this limits both their number and their memory.
    work_permits: Semaphore,
}

/// Why a request does not reach its service.
enum Refusal {
    Unauthenticated(Unauthenticated),
    TooLarge,
    Broken,
    Overloaded,
}

impl Calls {
    pub fn new(router: Router, limits: Limits, token: Option<Token>) -> Self {
        // Without this step, axum would build the routes again for each call.
        let router = router.with_state(());
        Self { router, limits, token, work_permits: Semaphore::new(limits.buffered_bytes) }
    }

    pub async fn answer(
        &self,
        request: Request<Incoming>,
        peer: Arc<Peer>,
    ) -> Response<CountedBody> {
        let call_bytes = CALL_BYTES + header_bytes(request.headers());
        let response = match self.read_and_route(request, call_bytes, &peer).await {
            Ok(response) => response,
            Err(refusal) => refusal.to_response(&self.limits),
        };

        let call = peer.buffer(call_bytes, None);
        response.map(|body| CountedBody::new(body, peer, call))
    }

    async fn read_and_route(
        &self,
        request: Request<Incoming>,
        call_bytes: usize,
        peer: &Arc<Peer>,
    ) -> Result<Response<Body>, Refusal> {
        // This comes first, so that a stranger cannot make us read a large body.
        if let Some(token) = &self.token {
            check_token(&request, token).map_err(Refusal::Unauthenticated)?;
        }

        let (head, body) = request.into_parts();
        let is_streamed = self.limits.protocol == Protocol::Grpc
            && head.uri.path().starts_with(STREAMED_PATH_PREFIX);
        let body = if is_streamed { Body::new(body) } else { read(body, call_bytes, peer).await? };

        let equal_share = self.limits.buffered_bytes / self.limits.calls;
        let request_bytes = header_bytes(&head.headers) + body.size_hint().lower() as usize;
        let permits = self.work_permits.try_acquire_many(request_bytes.max(equal_share) as u32);
        let _permits = permits.map_err(|_| Refusal::Overloaded)?;

        let _work = peer.begin_work();
        let Ok(response) = self.router.clone().oneshot(Request::from_parts(head, body)).await;
        Ok(response)
    }
}

/// Reads a whole body. If that takes too long or too much memory, the connection is closed.
async fn read(mut body: Incoming, call_bytes: usize, peer: &Arc<Peer>) -> Result<Body, Refusal> {
    let limits = peer.limits();
    let mut buffer = peer.buffer(call_bytes, Some(limits.read_time));
    let mut bytes = Vec::new();
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|_| Refusal::Broken)?;
        let Some(data) = frame.data_ref() else { continue };
        if bytes.len() + data.len() > limits.request_bytes {
            return Err(Refusal::TooLarge);
        }
        buffer.grow(data.len());
        bytes.extend_from_slice(data);
    }
    Ok(bytes.into())
}

fn header_bytes(headers: &HeaderMap) -> usize {
    headers.iter().map(|(name, value)| name.as_str().len() + value.len()).sum()
}

impl Refusal {
    fn to_response(&self, limits: &Limits) -> Response<Body> {
        let (status, code, message) = match self {
            Self::Unauthenticated(cause) => {
                (StatusCode::UNAUTHORIZED, Code::Unauthenticated, cause.to_string())
            }
            Self::TooLarge => (
                StatusCode::PAYLOAD_TOO_LARGE,
                Code::OutOfRange,
                format!("the request is larger than the limit of {} bytes", limits.request_bytes),
            ),
            Self::Broken => (
                StatusCode::BAD_REQUEST,
                Code::Internal,
                "the request broke off before its end".to_owned(),
            ),
            Self::Overloaded => (
                StatusCode::SERVICE_UNAVAILABLE,
                Code::ResourceExhausted,
                "too many calls are in progress; try again in a moment".to_owned(),
            ),
        };
        match limits.protocol {
            Protocol::Http => (status, message).into_response(),
            Protocol::Grpc => Status::new(code, message).into_http(),
        }
    }
}
