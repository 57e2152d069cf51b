//! The arena's port for the games of a tournament that other machines play.

use std::path::Path;

use anyhow::{Result, bail};
use clap::Args;
use tokio_util::sync::CancellationToken;
use tracing::{error, info};
use turnwire_competition::tournament::GameRules;
use turnwire_proto::results::PROTO_FILE;
use turnwire_server::{Limits, Listener};
use turnwire_store::Store;

use crate::cli::errors::UsageError;
use crate::cli::flags::ExplicitFlags;
use crate::cli::games::each_game;
use crate::serving::port::{IfBusy, Listen, Port};
use crate::serving::security::SecurityFlags;

const RESULTS_PORT: u16 = 50054;

#[derive(Args)]
#[command(next_help_heading = "Results from other machines")]
pub(super) struct ResultsFlags {
    /// Where `tournament --arena` sends its games, by gRPC, or `off` [default: 50054 with
    /// --token-file, else off]
    #[arg(long, value_name = "ADDRESS")]
    results_listen: Option<Listen>,
    #[command(flatten)]
    security: SecurityFlags,
}

impl ResultsFlags {
    /// Opens the port, if there is a token.
    pub async fn open(&self, host: &str, explicit: &ExplicitFlags<'_>) -> Result<Option<Listener>> {
        let Some(token_file) = &self.security.token_file else {
            if explicit.contains("results_listen")
                && matches!(self.results_listen, Some(Listen::At(_)))
            {
                bail!(UsageError::new(
                    "--results-listen needs --token-file, since results are marks"
                ));
            }
            explicit.warn_no_effect(&["tls_cert"], "without --token-file");
            return Ok(None);
        };
        // The Kubernetes manifests always set the variable, whether or not the Secret is there.
        if !explicit.contains("token_file") && !token_file.exists() {
            info!(?token_file, "there is no token, so no results are taken from other machines");
            return Ok(None);
        }

        let security = self.security.read()?;
        let port = Port {
            service: "results",
            game: None,
            flag: "results-listen",
            flag_value: self.results_listen.clone(),
            default_host: host,
            default_port: Some(RESULTS_PORT),
            if_default_is_busy: IfBusy::Fail,
        };
        Ok(port.open().await?.map(|socket| Listener { socket, security }))
    }
}

/// Takes games into the store at `store_path`. The returned future ends after `stop`, once the
/// games that had arrived are stored.
pub(super) fn serve_results(
    listener: Listener,
    store_path: &Path,
    stop: &CancellationToken,
) -> Result<impl Future + use<>> {
    let mut store = Store::open_for_writing(store_path)?;
    store.stop_waiting = stop.clone();
    let mut rules = Vec::new();
    each_game!(G => rules.push(GameRules::of::<G>()));

    let routes = turnwire_results::routes(store, rules);
    let serving =
        turnwire_strategy::serve(listener, routes, PROTO_FILE, Limits::RESULTS, stop.clone());
    Ok(tokio::spawn(async {
        if let Err(error) = serving.await {
            error!(%error, "results are no longer taken");
        }
    }))
}
