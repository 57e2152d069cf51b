//! Checks that no change to a proto breaks a client of a released version.
//!
//! `released.txt` lists all that such a client may rely on, with one fact on each line. Lines are
//! only ever added to it.

use std::collections::BTreeSet;

use protox::prost_reflect::{DescriptorPool, FieldDescriptor, Kind, MethodDescriptor};
use turnwire_proto::{ProtoFile, parcheesi, results, santorini, tablut, watch};

const PROTO_FILES: [ProtoFile; 5] = [
    parcheesi::PROTO_FILE,
    santorini::PROTO_FILE,
    tablut::PROTO_FILE,
    watch::PROTO_FILE,
    results::PROTO_FILE,
];

fn released_facts() -> BTreeSet<String> {
    include_str!("released.txt").lines().map(str::to_owned).collect()
}

/// A field's fact has its names as well as its number, since grpcurl and generated code use them.
fn describe_field(field: &FieldDescriptor) -> String {
    let kind = match field.kind() {
        Kind::Message(message) => message.full_name().to_owned(),
        Kind::Enum(enumeration) => enumeration.full_name().to_owned(),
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

fn describe_method(method: &MethodDescriptor) -> String {
    let stream_prefix = |is_stream| if is_stream { "stream " } else { "" };
    format!(
        "call {}: {}{} -> {}{}",
        method.full_name(),
        stream_prefix(method.is_client_streaming()),
        method.input().full_name(),
        stream_prefix(method.is_server_streaming()),
        method.output().full_name()
    )
}

/// One line for each file, message, field, enum value and call in `descriptors`.
fn list_facts(descriptors: &[u8]) -> Vec<String> {
    let pool = DescriptorPool::decode(descriptors).unwrap();
    let mut facts = Vec::new();
    for file in pool.files() {
        facts.push(format!("file {}: {}", file.name(), file.package_name()));
    }
    for message in pool.all_messages() {
        facts.push(format!("message {}", message.full_name()));
        facts.extend(message.fields().map(|field| describe_field(&field)));
    }
    for enumeration in pool.all_enums() {
        let name = enumeration.full_name();
        for value in enumeration.values() {
            facts.push(format!("value {name}.{} = {}", value.name(), value.number()));
        }
    }
    for service in pool.services() {
        facts.extend(service.methods().map(|method| describe_method(&method)));
    }
    facts
}

fn current_facts() -> BTreeSet<String> {
    PROTO_FILES.iter().flat_map(|proto| list_facts(proto.descriptors)).collect()
}

fn join_lines(facts: BTreeSet<String>) -> String {
    Vec::from_iter(facts).join("\n")
}

#[test]
fn no_released_client_breaks() {
    let broken = join_lines(&released_facts() - &current_facts());
    assert!(broken.is_empty(), "released clients rely on these, which no longer hold:\n{broken}");
}

#[test]
#[ignore = "a proto may grow in a working copy; .ci/run asks for the record before it lands"]
fn every_addition_is_recorded() {
    let added = join_lines(&current_facts() - &released_facts());
    assert!(added.is_empty(), "add these to proto/tests/released.txt:\n{added}");
}

/// The released facts that no longer hold once `old` is replaced by `new` in a proto's text.
fn facts_broken_by_edit(proto: ProtoFile, old: &str, new: &str) -> BTreeSet<String> {
    assert!(proto.source.contains(old), "{old}");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(proto.path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, proto.source.replace(old, new)).unwrap();

    let mut compiler = protox::Compiler::new([folder.path()]).unwrap();
    compiler.open_file(proto.path).unwrap();
    let edited = list_facts(&compiler.encode_file_descriptor_set());

    let released = released_facts();
    let is_lost = |fact: &String| released.contains(fact) && !edited.contains(fact);
    list_facts(proto.descriptors).into_iter().filter(is_lost).collect()
}

#[test]
fn each_kind_of_break_is_found_and_additions_are_allowed() {
    let breaking_edits = [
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
    ];
    for (old, new) in breaking_edits {
        assert!(!facts_broken_by_edit(tablut::PROTO_FILE, old, new).is_empty(), "{old} to {new}");
    }

    let harmless_edits = [
        ("string king = 3;", "string king = 3; uint32 ply = 99;"),
        ("DRAW = 3;", "DRAW = 3; ADJOURNED = 99;"),
        ("// Who moves.", "// The side to move."),
    ];
    for (old, new) in harmless_edits {
        assert_eq!(
            join_lines(facts_broken_by_edit(tablut::PROTO_FILE, old, new)),
            "",
            "{old} to {new}"
        );
    }
}
