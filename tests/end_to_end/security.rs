//! A strategy that is hosted elsewhere, behind TLS and a token.

use std::fs;

use crate::support::*;

pub const CERTIFICATE_FLAGS: &str = "--tls-cert cert.pem --tls-key key.pem";

/// Writes a certificate for `localhost` and its key, and a stranger's pair too.
pub fn write_certificate(folder: &Folder) {
    for prefix in ["", "other-"] {
        let pair = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
        let path = |name: &str| folder.0.path().join(format!("{prefix}{name}"));
        // As Windows would save it.
        let certificate = format!("\u{feff}{}", pair.cert.pem().replace('\n', "\r\n"));
        fs::write(path("cert.pem"), certificate).unwrap();
        fs::write(path("key.pem"), pair.signing_key.serialize_pem()).unwrap();
    }
}

/// A folder with the secrets, and a strategy that runs in it, and its port.
fn hosted_strategy(flags: &str) -> (Folder, Server, u16) {
    let folder = Folder::with(&[("Token", "right\n"), ("wrong", "wrong")]);
    write_certificate(&folder);
    let port = free_port();
    let line =
        format!("strategy parcheesi --engine random --listen {port} --token-file Token {flags}");
    let mut strategy = Server::spawn(folder.command(&line), tempfile::tempdir().unwrap());
    strategy.logged(&["listening"]);
    (folder, strategy, port)
}

fn play(folder: &Folder, player: &str) -> RunResult {
    let flags = "--games 1 --max-moves 12 --startup 2s --json";
    folder.run(&format!("match parcheesi {player} random random random {flags}"))
}

#[test]
fn only_a_caller_with_the_token_and_the_certificate_is_served() {
    let (folder, _strategy, port) = hosted_strategy(CERTIFICATE_FLAGS);
    let right = format!("grpcs://localhost:{port}?token-file=Token&ca-file=cert.pem");
    assert_eq!(play(&folder, &right).column("forfeits")[0], 0);

    for (from, to, cause) in [
        ("=Token", "=wrong", "the token is wrong"),
        ("token-file=Token&", "", "needs a token"),
        ("=cert.pem", "=other-cert.pem", "certificate"),
        ("&ca-file=cert.pem", "", "certificate"),
        ("localhost", "127.0.0.1", "certificate"),
    ] {
        let result = play(&folder, &right.replace(from, to));
        assert!(result.log.contains(cause), "{from}: {}", result.log);
        assert_eq!(result.column("forfeits")[0], 1);
    }
}

#[test]
fn a_gateway_is_ready_once_its_strategy_takes_its_token() {
    for (flags, scheme, ca) in [("", "grpc", ""), (CERTIFICATE_FLAGS, "grpcs", "&ca-file=cert.pem")]
    {
        let (folder, strategy, port) = hosted_strategy(flags);
        let gateway_with = |token: &str| {
            let line = format!(
                "gateway --parcheesi-listen 0 --santorini-listen off --metrics-listen 0 --no-fallback \
                 --parcheesi-strategy {scheme}://localhost:{port}?token-file={token}{ca}"
            );
            Server::spawn(folder.command(&line), tempfile::tempdir().unwrap())
        };

        let mut refused = gateway_with("wrong");
        refused.logged(&["no replica is up", "the token is wrong"]);
        assert!(refused.get("/readyz").contains("no strategy has been up for parcheesi"));
        assert!(refused.get("/healthz").contains("200 OK"));

        let mut gateway = gateway_with("Token");
        eventually(|| gateway.get("/readyz").contains("200 OK"));
        let player = format!("tcp://{}", gateway.address("gateway", "parcheesi"));
        assert_eq!(play(&folder, &player).column("forfeits")[0], 0);

        drop(strategy);
        eventually(|| gateway.metric("live_replicas") == 0);
        assert!(gateway.get("/readyz").contains("200 OK"));
    }
}

#[test]
fn a_health_check_needs_no_token() {
    let (folder, _strategy, port) = hosted_strategy(CERTIFICATE_FLAGS);
    folder.run(&format!("health grpcs://localhost:{port}?ca-file=cert.pem")).expect_status(0);
    folder.run(&format!("health localhost:{port}")).expect_status(1);
}

#[test]
fn an_unusable_file_is_named_before_anything_listens_or_plays() {
    let folder = Folder::with(&[("empty", "")]);
    write_certificate(&folder);
    for (line, cause) in [
        ("strategy tablut --listen 0 --token-file missing", "missing: the token cannot be read"),
        ("TURNWIRE_TOKEN_FILE=missing strategy tablut --listen 0", "missing: the token"),
        ("strategy tablut --listen 0 --token-file empty", "empty: a token is one word"),
        ("strategy tablut --listen 0 --tls-cert cert.pem", "--tls-key"),
        ("strategy tablut --listen 0 --tls-cert key.pem --tls-key key.pem", "of certificates"),
        ("strategy tablut --listen 0 --tls-cert cert.pem --tls-key cert.pem", "a private key"),
        ("strategy tablut --listen 0 --tls-cert cert.pem --tls-key other-key.pem", "with this key"),
        (
            "match tablut random grpcs://localhost:1?ca-file=key.pem",
            "key.pem: it is not a PEM file",
        ),
        ("match tablut random grpcs://..:1", "no name that a certificate can have"),
    ] {
        let result = folder.run(line);
        assert!(result.log.contains(cause) && !result.log.contains("listening"), "{}", result.log);
        assert!(matches!(result.status, Some(1 | 2)));
    }
}
