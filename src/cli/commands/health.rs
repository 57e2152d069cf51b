//! `turnwire health` asks whether a strategy, a gateway or an arena is serving.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::timeout;
use turnwire_core::UnexpectedValue;
use turnwire_parcheesi::Parcheesi;
use turnwire_proto::{GrpcAddress, GrpcPlayer};
use turnwire_wire::dial;

use crate::cli::output::print;

const PROBE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Args)]
pub(crate) struct HealthCommand {
    /// A strategy's gRPC address, or the address of a gateway's or an arena's /healthz
    #[arg(value_parser = parse_address_or_url)]
    address: GrpcAddress,
}

fn parse_address_or_url(text: &str) -> Result<GrpcAddress, UnexpectedValue> {
    if GrpcAddress::has_prefix(text) {
        return text.parse();
    }
    text.trim().to_lowercase().trim_start_matches("http://").trim_end_matches("/healthz").parse()
}

impl HealthCommand {
    pub async fn run(&self) -> Result<()> {
        let result = match timeout(PROBE_TIMEOUT, self.probe()).await {
            Ok(result) => result,
            Err(_) => Err(anyhow!("no answer within {PROBE_TIMEOUT:?}")),
        };
        result.with_context(|| format!("{} does not serve", self.address.address))?;
        print("serving")
    }

    /// Asks by HTTP, and then by gRPC if the port does not speak HTTP/1.
    async fn probe(&self) -> Result<()> {
        let healthz_status = if self.address.is_tls { None } else { self.healthz_status().await? };
        match healthz_status {
            Some(status) => ensure!(status == "200", "/healthz answers {status}"),
            // Any game will do, since the health service is the same for all.
            None => GrpcPlayer::<Parcheesi>::at(&self.address)?.ping().await?,
        }
        Ok(())
    }

    /// The status code of `/healthz`, if the port speaks HTTP/1.
    async fn healthz_status(&self) -> Result<Option<String>> {
        let address = &self.address.address;
        let mut stream = dial(address, Some(Duration::ZERO)).await?;
        let request = format!("GET /healthz HTTP/1.0\r\nHost: {address}\r\n\r\n");
        stream.write_all(request.as_bytes()).await?;

        let mut response_start = [0; "HTTP/1.0 200".len()];
        let was_read = stream.read_exact(&mut response_start).await.is_ok();
        if !was_read || !response_start.starts_with(b"HTTP/1.") {
            return Ok(None);
        }
        let status = &response_start["HTTP/1.0 ".len()..];
        Ok(Some(String::from_utf8_lossy(status).into_owned()))
    }
}
