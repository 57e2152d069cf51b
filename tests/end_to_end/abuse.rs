//! Clients that take all they can from a listener of ours, whatever it speaks.

use std::time::Duration;

use bytes::Bytes;
use h2::client::{Builder, SendRequest};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpSocket, TcpStream};
use tokio::task::JoinSet;
use tokio::time::timeout;
use tonic::codegen::http::Request;

/// More than a strategy's limit on connections.
const SILENT_CONNECTIONS: usize = 300;
const STALLED_READERS: usize = 100;
/// Together they are several times a strategy's limit on memory.
const UNFINISHED_CALLS: usize = 40;
const LARGEST_MESSAGE: usize = 4 << 20;
/// How long a listener gets to take what is sent to it.
const SEND_TIME: Duration = Duration::from_secs(2);

/// Connections that are held open until this is dropped.
#[derive(Default)]
pub struct Abuse {
    sockets: Vec<TcpStream>,
    grpc_connections: JoinSet<()>,
    grpc_calls: Vec<(h2::client::ResponseFuture, h2::SendStream<Bytes>)>,
}

impl Abuse {
    /// Begins every kind of abuse at `address`.
    pub async fn of(address: String) -> Self {
        let mut abuse = Self::default();
        let endless_head = format!("GET / HTTP/1.1\r\ncookie: {}", "x".repeat(16_000));
        let endless_body =
            "POST /api/paste HTTP/1.1\r\nhost: localhost\r\ncontent-length: 9\r\n\r\n{";
        let unread_replies = ["/viewer.js", "/metrics"]
            .map(|path| format!("GET {path} HTTP/1.1\r\nhost: localhost\r\n\r\n"))
            .concat()
            .repeat(100);
        for (bytes, count) in [
            (endless_head.as_str(), 10),
            (endless_body, 10),
            ("<do-move> <board>", 10),
            ("\u{0}\u{ff}\u{7f} nonsense\n", 10),
            (&unread_replies, STALLED_READERS),
        ] {
            for _ in 0..count {
                abuse.send_and_never_read(&address, bytes).await;
            }
        }

        abuse
            .open_calls(
                &address,
                "/grpc.health.v1.Health/Watch",
                50,
                Bytes::from_static(&[0; 5]),
                true,
            )
            .await;
        abuse
            .open_calls(
                &address,
                "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
                50,
                Bytes::new(),
                false,
            )
            .await;
        let mut all_but_a_byte = vec![0; 4 + LARGEST_MESSAGE];
        all_but_a_byte[1..5].copy_from_slice(&(LARGEST_MESSAGE as u32).to_be_bytes());
        let all_but_a_byte = Bytes::from(all_but_a_byte);
        for _ in 0..UNFINISHED_CALLS / 2 {
            abuse
                .open_calls(
                    &address,
                    "/grpc.health.v1.Health/Check",
                    2,
                    all_but_a_byte.clone(),
                    false,
                )
                .await;
        }

        for _ in 0..SILENT_CONNECTIONS {
            abuse.send_and_never_read(&address, "").await;
        }
        abuse
    }

    async fn send_and_never_read(&mut self, address: &str, bytes: &str) {
        let mut socket = connect(address).await;
        _ = timeout(SEND_TIME, socket.write_all(bytes.as_bytes())).await;
        self.sockets.push(socket);
    }

    /// Makes `count` calls on a new connection, which lets no byte of a response be sent to it.
    async fn open_calls(
        &mut self,
        address: &str,
        path: &str,
        count: usize,
        body: Bytes,
        is_whole: bool,
    ) {
        let mut builder = Builder::new();
        let handshake = builder.initial_window_size(0).handshake(connect(address).await);
        let Ok((mut client, connection)): Result<(SendRequest<Bytes>, _), _> = handshake.await
        else {
            return;
        };
        self.grpc_connections.spawn(async { _ = connection.await });

        for _ in 0..count {
            let request = Request::post(format!("http://localhost{path}"))
                .header("content-type", "application/grpc");
            let Ok((response, mut stream)) = client.send_request(request.body(()).unwrap(), false)
            else {
                return;
            };
            _ = stream.send_data(body.clone(), is_whole);
            self.grpc_calls.push((response, stream));
        }
    }
}

/// A socket with so small a buffer that what is written to it soon stalls.
async fn connect(address: &str) -> TcpStream {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(2048).unwrap();
    socket.connect(address.parse().unwrap()).await.unwrap()
}
