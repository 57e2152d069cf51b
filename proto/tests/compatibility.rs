//! `released.txt` lists all that a client of a released proto may rely on, a fact on each line.
//! Lines are only ever added to it.

use std::collections::BTreeSet;

use protox::prost_reflect::{DescriptorPool, FieldDescriptor, Kind};
use turnwire_proto::{ProtoFile, parcheesi, santorini, tablut, watch};

const PROTO_FILES: [ProtoFile; 4] =
    [parcheesi::PROTO_FILE, santorini::PROTO_FILE, tablut::PROTO_FILE, watch::PROTO_FILE];

fn released() -> BTreeSet<String> {
    include_str!("released.txt").lines().map(str::to_owned).collect()
}

/// Names count as well as numbers, since grpcurl and generated code use them.
fn describe(field: &FieldDescriptor) -> String {
    let kind = match field.kind() {
        Kind::Message(message) => message.full_name().to_owned(),
        Kind::Enum(values) => values.full_name().to_owned(),
        scalar => format!("{scalar:?}"),
    };
    let label = match field.containing_oneof() {
        _ if field.is_list() => "repeated ".to_owned(),
        Some(oneof) if oneof.is_synthetic() => "optional ".to_owned(),
        Some(oneof) => format!("oneof {} ", oneof.name()),
        None => String::new(),
    };
    format!(
        "field {} = {}: {label}{kind}, as {}",
        field.full_name(),
        field.number(),
        field.json_name()
    )
}

fn facts(descriptors: &[u8]) -> Vec<String> {
    let pool = DescriptorPool::decode(descriptors).unwrap();
    let mut facts: Vec<_> =
        pool.files().map(|file| format!("file {}: {}", file.name(), file.package_name())).collect();
    for message in pool.all_messages() {
        facts.push(format!("message {}", message.full_name()));
        facts.extend(message.fields().map(|field| describe(&field)));
    }
    for values in pool.all_enums() {
        let name = values.full_name();
        facts.extend(
            values
                .values()
                .map(|value| format!("value {name}.{} = {}", value.name(), value.number())),
        );
    }
    for service in pool.services() {
        let stream = |is_stream| if is_stream { "stream " } else { "" };
        facts.extend(service.methods().map(|method| {
            format!(
                "call {}: {}{} -> {}{}",
                method.full_name(),
                stream(method.is_client_streaming()),
                method.input().full_name(),
                stream(method.is_server_streaming()),
                method.output().full_name()
            )
        }));
    }
    facts
}

fn current() -> BTreeSet<String> {
    PROTO_FILES.iter().flat_map(|contract| facts(contract.descriptors)).collect()
}

fn lines(facts: BTreeSet<String>) -> String {
    Vec::from_iter(facts).join("\n")
}

#[test]
fn no_released_client_breaks() {
    let broken = lines(&released() - &current());
    assert!(broken.is_empty(), "released clients rely on these, which no longer hold:\n{broken}");
}

#[test]
#[ignore = "a proto may grow in a working copy; .ci/run asks for the record before it lands"]
fn every_addition_is_recorded() {
    let added = lines(&current() - &released());
    assert!(added.is_empty(), "add these to proto/tests/released.txt:\n{added}");
}

/// What no longer holds once `old` is `new` in a proto's text.
fn broken_by(contract: ProtoFile, old: &str, new: &str) -> BTreeSet<String> {
    assert!(contract.source.contains(old), "{old}");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(contract.path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, contract.source.replace(old, new)).unwrap();
    let mut compiler = protox::Compiler::new([folder.path()]).unwrap();
    let edited = facts(&compiler.open_file(contract.path).unwrap().encode_file_descriptor_set());
    let is_lost = |fact: &String| released().contains(fact) && !edited.contains(fact);
    facts(contract.descriptors).into_iter().filter(is_lost).collect()
}

#[test]
fn each_kind_of_break_is_found_and_an_addition_is_none() {
    for (old, new) in [
        ("string king = 3;", ""),
        ("string king = 3;", "string king = 9;"),
        ("string king = 3;", "string monarch = 3;"),
        ("string king = 3;", "bytes king = 3;"),
        ("string king = 3;", "repeated string king = 3;"),
        ("string king = 3;", "oneof piece { string king = 3; }"),
        ("string king = 3;", r#"string king = 3 [json_name = "K"];"#),
        ("optional uint32 think_ms", "uint32 think_ms"),
        ("DRAW = 3", "DRAW = 4"),
        ("DRAW = 3", "TIE = 3"),
        ("rpc ChooseMove", "rpc Choose"),
        ("returns (NameResponse)", "returns (stream NameResponse)"),
        ("service Rules", "service Laws"),
        ("package turnwire.tablut.v1", "package turnwire.tablut.v2"),
    ] {
        assert!(!broken_by(tablut::PROTO_FILE, old, new).is_empty(), "{old} to {new}");
    }
    for (old, new) in [
        ("string king = 3;", "string king = 3; uint32 ply = 99;"),
        ("DRAW = 3;", "DRAW = 3; ADJOURNED = 99;"),
        ("// Who moves.", "// The side to move."),
    ] {
        assert_eq!(lines(broken_by(tablut::PROTO_FILE, old, new)), "", "{old} to {new}");
    }
}
