//! An HTTP/2 connection for calls of one request and one response.
//!
//! tonic's own channel can carry streams too. For that it passes each call through four more tasks,
//! and sends it in two packets, which costs a tenth of a turn's time.

use bytes::Bytes;
use h2::client::{Builder, SendRequest};
use h2::{Reason, RecvStream};
use http_body_util::{BodyExt, Full};
use tokio::net::TcpStream;
use tokio::sync::Mutex;
use tonic::ConnectError;
use tonic::body::Body;
use tonic::codegen::http::uri::{Authority, Scheme};
use tonic::codegen::http::{Request, Response, Uri};
use tower::BoxError;
use turnwire_wire::connect_once;

/// An error's text comes as a header. With HTTP/2's usual limit, a long traceback would be lost.
pub(crate) const MAX_HEADER_BYTES: u32 = 4 << 20;
/// We stop reading after this. tonic then refuses the message, as being over its 4 MiB.
const MAX_RESPONSE_BYTES: usize = 5 << 20;
/// How many calls are sent before the server has said how many it takes. HTTP/2 recommends this.
const FIRST_MAX_CALLS: usize = 100;
/// How much the server may send before we have read it.
const WINDOW_BYTES: u32 = 1 << 20;

/// A connection that is opened by the first call, and again by the first call after it has ended.
pub(crate) struct Connection {
    authority: Authority,
    state: Mutex<State>,
}

struct State {
    source: Source,
    sender: Option<SendRequest<Bytes>>,
}

/// Where the next socket comes from.
enum Source {
    Dial,
    /// There is only this one.
    Given(Option<TcpStream>),
}

impl Connection {
    pub fn to(authority: Authority) -> Self {
        Self { authority, state: Mutex::new(State { source: Source::Dial, sender: None }) }
    }

    pub fn on_stream(stream: TcpStream) -> Self {
        let state = State { source: Source::Given(Some(stream)), sender: None };
        Self { authority: Authority::from_static("localhost"), state: Mutex::new(state) }
    }

    /// Makes one call. Dropping the future cancels it at the server too.
    pub async fn call(&self, request: Request<Body>) -> Result<Response<Body>, BoxError> {
        let (mut head, body) = request.into_parts();
        let body = body.collect().await?.to_bytes();
        let mut uri = head.uri.into_parts();
        uri.scheme = Some(Scheme::HTTP);
        uri.authority = Some(self.authority.clone());
        head.uri = Uri::from_parts(uri)?;

        let mut sender = self.sender().await.map_err(ConnectError)?;
        let (response, mut stream) = sender.send_request(Request::from_parts(head, ()), false)?;
        // This fails if the server has already ended the call. The response then says how.
        _ = stream.send_data(body, true);

        let (head, body) = response.await?.into_parts();
        // An error has its status among the first headers, and nothing follows them.
        let is_complete = head.headers.contains_key("grpc-status");
        let body = if is_complete { Body::empty() } else { read_body(body).await? };
        Ok(Response::from_parts(head, body))
    }

    async fn sender(&self) -> Result<SendRequest<Bytes>, BoxError> {
        let mut state = self.state.lock().await;
        // This fails at once if the connection has ended, or if the server takes no more calls.
        if let Some(sender) = state.sender.clone()
            && let Ok(sender) = sender.ready().await
        {
            return Ok(sender);
        }

        // The box keeps this rarely used future out of the memory of every call.
        let sender = Box::pin(self.open(&mut state.source)).await?;
        state.sender = Some(sender.clone());
        Ok(sender)
    }

    async fn open(&self, source: &mut Source) -> Result<SendRequest<Bytes>, BoxError> {
        let stream = match source {
            Source::Dial => connect_once(self.authority.as_str()).await?,
            Source::Given(stream) => stream.take().ok_or("it has closed its connection")?,
        };
        stream.set_nodelay(true)?;

        let (sender, connection) = Builder::new()
            .enable_push(false)
            .max_header_list_size(MAX_HEADER_BYTES)
            .initial_max_send_streams(FIRST_MAX_CALLS)
            .initial_window_size(WINDOW_BYTES)
            .initial_connection_window_size(WINDOW_BYTES)
            .handshake(stream)
            .await?;
        // It ends with its last call or sender. The calls in progress are told of any error.
        tokio::spawn(connection);
        Ok(sender)
    }
}

async fn read_body(mut stream: RecvStream) -> Result<Body, h2::Error> {
    let mut bytes = Vec::new();
    let mut trailers = None;
    while bytes.len() <= MAX_RESPONSE_BYTES {
        let Some(data) = stream.data().await.transpose().or_else(ignore_early_end)? else {
            trailers = stream.trailers().await.or_else(ignore_early_end)?;
            break;
        };
        stream.flow_control().release_capacity(data.len())?;
        bytes.extend_from_slice(&data);
    }
    let trailers = std::future::ready(trailers.map(Ok));
    Ok(Body::new(Full::new(Bytes::from(bytes)).with_trailers(trailers)))
}

/// A server that has answered before it has read the whole request resets the call in this way.
fn ignore_early_end<T>(error: h2::Error) -> Result<Option<T>, h2::Error> {
    let is_early_end = error.is_reset() && error.reason() == Some(Reason::NO_ERROR);
    if is_early_end { Ok(None) } else { Err(error) }
}

#[cfg(test)]
mod tests {
    use tokio::net::TcpListener;

    use super::*;

    /// Answers each call at its headers, as Python's server does for a call that it lacks. Each
    /// connection is ended after `calls_per_connection`.
    async fn serve_without_reading(listener: TcpListener, calls_per_connection: usize) {
        loop {
            let (stream, _) = listener.accept().await.unwrap();
            stream.set_nodelay(true).unwrap();
            let mut connection = h2::server::handshake(stream).await.unwrap();
            let mut calls = 0;
            while let Some(Ok((_, mut respond))) = connection.accept().await {
                let response = Response::builder().header("grpc-status", "12").body(()).unwrap();
                respond.send_response(response, true).unwrap();
                calls += 1;
                if calls == calls_per_connection {
                    connection.graceful_shutdown();
                }
            }
        }
    }

    async fn assert_calls_are_answered(calls: usize, calls_per_connection: usize) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let connection =
            Connection::to(listener.local_addr().unwrap().to_string().parse().unwrap());
        tokio::spawn(serve_without_reading(listener, calls_per_connection));

        for _ in 0..calls {
            let request =
                Request::post("/call").body(Body::new(Full::new(Bytes::from("x")))).unwrap();
            let response = connection.call(request).await.unwrap();
            assert_eq!(response.headers()["grpc-status"], "12");
        }
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn an_answer_that_overtakes_the_request_is_read() {
        assert_calls_are_answered(5000, usize::MAX).await;
    }

    #[tokio::test]
    async fn no_call_is_lost_when_the_server_ends_a_connection() {
        assert_calls_are_answered(20, 3).await;
    }
}
