//! The flags of the web page.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use tracing::info;
use turnwire_page::{GameHandlers, Page};
use turnwire_scheduler::Scheduler;
use turnwire_tables::LiveRun;
use turnwire_wire::Address;

use crate::cli::games::{Playable, each_game};
use crate::serving::port::{IfBusy, Listen, Port};

const WEB_PORT: u16 = 8080;

#[derive(Args)]
pub(crate) struct PageFlags {
    /// Where the web page is served, or `off` [default: 8080; off for a match or a tournament]
    #[arg(long, value_name = "ADDRESS")]
    web_listen: Option<Listen>,
    /// The host names that the page answers to, besides localhost and bare addresses
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    web_hosts: Vec<String>,
}

impl PageFlags {
    /// A page that shows the games in `store`. It has no game's handlers yet.
    pub fn new_page(&self, store: &Path, scheduler: Scheduler) -> Result<Page> {
        let mut page = Page::new(store, scheduler)?;
        page.hosts = self.web_hosts.iter().map(|host| host.trim().to_owned()).collect();
        Ok(page)
    }

    /// Whether `--web-listen` names an address.
    pub fn has_address(&self) -> bool {
        matches!(self.web_listen, Some(Listen::At(_)))
    }

    /// Serves a page for a match or a tournament called `title`, if an address is named. Returns
    /// the observer that shows its games there.
    pub async fn serve_run(
        &self,
        title: String,
        store: &Path,
        config: &Path,
    ) -> Result<Option<LiveRun>> {
        if !self.has_address() {
            return Ok(None);
        }

        // A run's games keep their cores to themselves, so that no viewer can change a result.
        let mut page = self.new_page(store, Scheduler::new(1, 1))?;
        each_game!(G => {
            let engines = G::catalog(config).available_engines();
            GameHandlers::new(engines).with_analysis(None).add_to(&mut page);
        });
        let live_run = LiveRun { games: page.live.clone(), place: title };
        self.serve(page, "127.0.0.1").await?;
        Ok(Some(live_run))
    }

    /// Serves `page` in the background, unless its port is off.
    pub async fn serve(&self, page: Page, default_host: &str) -> Result<()> {
        let port = Port {
            service: "web",
            game: None,
            flag: "web-listen",
            flag_value: self.web_listen.clone(),
            default_host,
            default_port: Some(WEB_PORT),
            // Many other programs have the same default port.
            if_default_is_busy: IfBusy::UseFreePort,
        };
        if let Some(listener) = port.open().await? {
            info!("the page is at http://{}/", Address::of_listener(listener.local_addr()?));
            page.serve(listener)?;
        }
        Ok(())
    }
}
