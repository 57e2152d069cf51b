//! Compiles each `turnwire/NAME/v1/NAME.proto` with protox, so that building needs no protoc.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=turnwire");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for entry in fs::read_dir("turnwire")? {
        let entry = entry?;
        if !entry.file_type()?.is_dir() {
            continue;
        }
        let name = entry.file_name().display().to_string();
        let mut compiler = protox::Compiler::new(["."])?;
        // Source info carries the comments, which `grpcurl describe` shows.
        compiler.include_source_info(true).open_file(format!("turnwire/{name}/v1/{name}.proto"))?;
        fs::write(out.join(format!("{name}.descriptors")), compiler.encode_file_descriptor_set())?;
        tonic_prost_build::configure().compile_fds(compiler.file_descriptor_set())?;
    }
    Ok(())
}
