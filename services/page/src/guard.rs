//! Keeps other web sites from using the page through a visitor's browser.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tokio::time::timeout;
use turnwire_core::excerpt;

use super::Page;

/// How long a request may take to send its body and get the head of its response.
const LONGEST_REQUEST: Duration = Duration::from_secs(30);
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub(super) async fn guard(State(page): State<Arc<Page>>, request: Request, next: Next) -> Response {
    let is_api = request.uri().path().starts_with("/api/");
    let mut response = match check(request.headers(), is_api, &page.hosts) {
        Ok(()) => timeout(LONGEST_REQUEST, next.run(request))
            .await
            .unwrap_or_else(|_| StatusCode::REQUEST_TIMEOUT.into_response()),
        Err(cause) => (StatusCode::FORBIDDEN, cause).into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn check(headers: &HeaderMap, is_api: bool, hosts: &[String]) -> Result<(), String> {
    let header = |name| headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
    let host = header("host").unwrap_or_default();
    let authority = host.parse::<Authority>().ok().filter(|_| !host.contains('@'));
    let name = authority.as_ref().map_or("", Authority::host);
    // A site can point a name of its own at this machine, but not a bare address or `localhost`.
    let is_known = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || hosts
            .iter()
            .map(String::as_str)
            .chain(["localhost"])
            .any(|own| own.eq_ignore_ascii_case(name));
    if !is_known || name.is_empty() {
        return Err(format!(
            "the page does not answer to the host {}; name it with --web-hosts",
            excerpt(&*host)
        ));
    }
    let is_own = |origin: &str| {
        origin.split_once("://").is_some_and(|(_, from)| from.eq_ignore_ascii_case(&host))
    };
    let is_foreign = header("origin").is_some_and(|origin| !is_own(&origin))
        || is_api
            && header("sec-fetch-site")
                .is_some_and(|site| !["same-origin", "none"].contains(&&*site));
    if is_foreign { Err("the request comes from another site".to_owned()) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(headers: &[(&'static str, &'static str)]) -> bool {
        let headers =
            headers.iter().map(|&(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        check(&headers.collect(), true, &["arena.test".to_owned()]).is_ok()
    }

    #[test]
    fn only_known_hosts_are_answered() {
        for host in ["localhost:8080", "LOCALHOST", "127.0.0.1:1", "[::1]:8080", "Arena.test:80"] {
            assert!(passes(&[("host", host)]), "{host}");
        }
        for host in [
            "",
            "other.test",
            "localhost.other.test",
            "127.0.0.1.other.test",
            "other.test@localhost",
        ] {
            assert!(!passes(&[("host", host)]), "{host}");
        }
        assert!(!passes(&[]));
    }

    #[test]
    fn only_the_pages_own_origin_may_call() {
        let host = ("host", "localhost:8080");
        assert!(passes(&[
            host,
            ("origin", "http://localhost:8080"),
            ("sec-fetch-site", "same-origin")
        ]));
        for origin in ["null", "http://localhost:8081", "http://other.test"] {
            assert!(!passes(&[host, ("origin", origin)]), "{origin}");
        }
        assert!(!passes(&[host, ("sec-fetch-site", "cross-site")]));
    }
}
