//! Generates the code for this game's proto. For one in `proto/turnwire`, a test does that instead.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut compiler = protox::Compiler::new(["."])?;
    compiler.open_file("turnwire/tictactoe/v1/tictactoe.proto")?;
    let descriptors = std::env::var("OUT_DIR")? + "/tictactoe.descriptors";
    std::fs::write(descriptors, compiler.encode_file_descriptor_set())?;
    Ok(tonic_prost_build::configure().compile_fds(compiler.file_descriptor_set())?)
}
