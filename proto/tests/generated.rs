//! Checks that the code in `generated` matches the protos.
//!
//! That code is checked in, so that no user has to build a protobuf compiler. After a change to a
//! proto, this test writes it again, and fails once to say so.

use std::fs;
use std::path::Path;

/// Writes the Rust code and the descriptors of `turnwire/NAME/v1/NAME.proto` into `folder`.
fn generate(name: &str, folder: &Path) {
    let mut compiler = protox::Compiler::new(["."]).unwrap();
    // Source info carries the comments, which `grpcurl describe` shows.
    compiler.include_source_info(true);
    compiler.open_file(format!("turnwire/{name}/v1/{name}.proto")).unwrap();
    let descriptors = folder.join(format!("{name}.descriptors"));
    fs::write(descriptors, compiler.encode_file_descriptor_set()).unwrap();
    let generator = tonic_prost_build::configure().out_dir(folder);
    generator.compile_fds(compiler.file_descriptor_set()).unwrap();
}

#[test]
fn the_generated_code_matches_the_protos() {
    let fresh = tempfile::tempdir().unwrap();
    for entry in fs::read_dir("turnwire").unwrap() {
        let entry = entry.unwrap();
        if entry.path().is_dir() {
            generate(entry.file_name().to_str().unwrap(), fresh.path());
        }
    }

    let mut outdated = Vec::new();
    for entry in fs::read_dir(fresh.path()).unwrap() {
        let entry = entry.unwrap();
        let wanted = fs::read(entry.path()).unwrap();
        let checked_in = Path::new("generated").join(entry.file_name());
        if fs::read(&checked_in).ok().as_ref() != Some(&wanted) {
            fs::write(&checked_in, wanted).unwrap();
            outdated.push(checked_in);
        }
    }
    assert!(outdated.is_empty(), "{outdated:?} were out of date, and are now written; commit them");
}
