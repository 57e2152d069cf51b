//! `turnwire.watch.v1`.

use std::error::Error;
use std::time::Duration;

use tonic::Streaming;
use tonic::transport::Endpoint;

crate::include_proto!("watch");

/// How many games a gateway reports at a time.
pub const MOST_GAMES: usize = 64;
/// How often a quiet gateway is pinged, and how long it has to answer that or a dial.
const PATIENCE: Duration = Duration::from_secs(5);

/// The events of the gateway at `HOST:PORT`.
pub async fn dial(
    address: &str,
) -> Result<Streaming<v1::WatchResponse>, Box<dyn Error + Send + Sync>> {
    let endpoint = Endpoint::from_shared(format!("http://{address}"))?
        .connect_timeout(PATIENCE)
        .http2_keep_alive_interval(PATIENCE)
        .keep_alive_timeout(PATIENCE);
    let mut client = v1::gateway_client::GatewayClient::new(endpoint.connect().await?);
    Ok(client.watch(v1::WatchRequest {}).await?.into_inner())
}
