use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use turnwire_proto::{Rpc, watch};

use crate::games::each_game;
use crate::process::print;

#[derive(Args)]
pub struct Proto {
    /// The folder to write into. Each file is turnwire/NAME/v1/NAME.proto below it
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
}

impl Proto {
    pub fn run(&self) -> Result<()> {
        let mut contracts = Vec::new();
        each_game!(G => contracts.push(G::PROTO_FILE));
        contracts.push(watch::PROTO_FILE);
        let paths: Vec<_> = contracts.iter().map(|contract| self.out.join(contract.path)).collect();
        for (path, contract) in paths.iter().zip(contracts) {
            fs::create_dir_all(path.parent().unwrap_or(&self.out))
                .and_then(|()| fs::write(path, contract.source))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        // Only now, since a reader that stops early ends the command.
        paths.iter().try_for_each(|path| print(path.display()))
    }
}
