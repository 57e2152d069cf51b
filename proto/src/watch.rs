//! The generated code and the client of `turnwire.watch.v1`, which streams a gateway's games.

use std::error::Error;
use std::time::Duration;

use tonic::Streaming;
use tonic::transport::Endpoint;

use crate::dialler::tcp_connector;

crate::include_proto!("watch");

/// How many games a gateway reports at a time.
pub const MAX_WATCHED_GAMES: usize = 64;
/// How often a gateway that sends nothing is pinged.
const PING_INTERVAL: Duration = Duration::from_secs(5);
const PING_TIMEOUT: Duration = Duration::from_secs(5);

/// Connects to the gateway at `HOST:PORT`, and returns the stream of its events.
pub async fn dial(
    address: &str,
) -> Result<Streaming<v1::WatchResponse>, Box<dyn Error + Send + Sync>> {
    let endpoint = Endpoint::from_shared(format!("http://{address}"))?
        .http2_keep_alive_interval(PING_INTERVAL)
        .keep_alive_timeout(PING_TIMEOUT);
    let channel = endpoint.connect_with_connector(tcp_connector()).await?;
    let mut client = v1::gateway_client::GatewayClient::new(channel);
    Ok(client.watch(v1::WatchRequest {}).await?.into_inner())
}
