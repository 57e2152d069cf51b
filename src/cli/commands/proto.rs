//! `turnwire proto` writes the `.proto` files into a folder.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use turnwire_proto::{Rpc, results, watch};

use crate::cli::games::each_game;
use crate::cli::output::print;

#[derive(Args)]
pub(crate) struct ProtoCommand {
    /// The folder to write into. Each file is turnwire/NAME/v1/NAME.proto below it
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
}

impl ProtoCommand {
    pub fn run(&self) -> Result<()> {
        let mut files = Vec::new();
        each_game!(G => files.push(G::PROTO_FILE));
        files.extend([watch::PROTO_FILE, results::PROTO_FILE]);

        let mut written = Vec::new();
        for file in files {
            let path = self.out.join(file.path);
            let cannot_write = || format!("cannot write {}", path.display());
            fs::create_dir_all(path.parent().unwrap_or(&self.out)).with_context(cannot_write)?;
            fs::write(&path, file.source).with_context(cannot_write)?;
            written.push(path);
        }

        // Print only after every file is written, since a reader that leaves ends the command.
        for path in written {
            print(path.display())?;
        }
        Ok(())
    }
}
