use std::path::Path;

use anyhow::Result;
use clap::Args;
use tracing::info;
use turnwire_page::Page;
use turnwire_wire::Address;

use crate::serving::ports::{Listen, Ports};

pub(super) const WEB_PORT: u16 = 8080;

#[derive(Args)]
pub(in crate::commands) struct PageFlags {
    /// Where the web page is served, or `off` [default: 8080; off for a tournament]
    #[arg(long, value_name = "ADDRESS")]
    web_listen: Option<Listen>,
    /// The host names that the page answers to, besides localhost and bare addresses
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    web_hosts: Vec<String>,
}

impl PageFlags {
    pub fn page(&self, store: &Path) -> Result<Page> {
        let mut page = Page::new(store)?;
        page.hosts = self.web_hosts.iter().map(|host| host.trim().to_owned()).collect();
        Ok(page)
    }

    pub fn is_asked_for(&self) -> bool {
        self.web_listen.as_ref().is_some_and(|listen| listen.0.is_some())
    }

    /// Serves `page` on `host`. Many programs want its default port, so that gives way.
    pub async fn serve(&self, page: Page, host: &str) -> Result<()> {
        let (ports, chosen) = (Ports { host, gives_way: true }, self.web_listen.clone());
        if let Some(listener) =
            ports.open("web", None, "web-listen", chosen, Some(WEB_PORT)).await?
        {
            info!("the page is at http://{}/", Address::of_listener(listener.local_addr()?));
            page.serve(listener)?;
        }
        Ok(())
    }
}
