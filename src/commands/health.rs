use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::timeout;
use turnwire_core::UnexpectedValue;
use turnwire_parcheesi::Parcheesi;
use turnwire_proto::GrpcPlayer;
use turnwire_wire::{Address, dial};

use crate::process::print;

const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Args)]
pub struct Health {
    /// A strategy's gRPC address, or the address of a gateway's or an arena's /healthz
    #[arg(value_parser = address)]
    address: Address,
}

fn address(text: &str) -> Result<Address, UnexpectedValue> {
    text.trim()
        .to_lowercase()
        .trim_start_matches("grpc://")
        .trim_start_matches("http://")
        .trim_end_matches("/healthz")
        .parse()
}

impl Health {
    pub async fn run(&self) -> Result<()> {
        let check = async {
            match self.healthz().await? {
                Some(status) => ensure!(status == "200", "/healthz answers {status}"),
                // The health service is the same for every game.
                None => GrpcPlayer::<Parcheesi>::new(&self.address.to_string())?.ping().await?,
            }
            Ok(())
        };
        let result = timeout(PATIENCE, check)
            .await
            .unwrap_or_else(|_| Err(anyhow!("no answer within {PATIENCE:?}")));
        result.with_context(|| format!("{} does not serve", self.address))?;
        print("serving")
    }

    /// The status of `/healthz`, if the port speaks HTTP/1.
    async fn healthz(&self) -> Result<Option<String>> {
        let (mut stream, mut start) = (dial(&self.address, Some(Duration::ZERO)).await?, [0; 12]);
        stream
            .write_all(
                format!("GET /healthz HTTP/1.0\r\nHost: {}\r\n\r\n", self.address).as_bytes(),
            )
            .await?;
        let is_http = stream.read_exact(&mut start).await.is_ok() && start.starts_with(b"HTTP/1.");
        Ok(is_http.then(|| String::from_utf8_lossy(&start[9..]).into_owned()))
    }
}
