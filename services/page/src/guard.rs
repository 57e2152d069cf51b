//! Keeps other web sites from using the page through a visitor's browser.

use std::borrow::Cow;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tokio::time::timeout;

use crate::error::{Forbidden, RequestError};
use crate::page::Page;

/// How long a request may take to get the head of its response.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

/// The names and values of the headers that every response has.
const SECURITY_HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// The middleware that every request passes through.
pub(crate) async fn guard(State(page): State<Arc<Page>>, request: Request, next: Next) -> Response {
    let is_api = request.uri().path().starts_with("/api/");
    let mut response = match check_headers(request.headers(), is_api, &page.hosts) {
        Ok(()) => timeout(REQUEST_TIMEOUT, next.run(request))
            .await
            .unwrap_or_else(|_| StatusCode::REQUEST_TIMEOUT.into_response()),
        Err(forbidden) => RequestError::from(forbidden).into_response(),
    };
    for (name, value) in SECURITY_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn check_headers(
    headers: &HeaderMap,
    is_api: bool,
    allowed_hosts: &[String],
) -> Result<(), Forbidden> {
    let host = header_text(headers, "host").unwrap_or_default();
    if !is_allowed_host(&host, allowed_hosts) {
        return Err(Forbidden::UnknownHost(host.into_owned()));
    }

    if let Some(origin) = header_text(headers, "origin")
        && !is_origin_of(&origin, &host)
    {
        return Err(Forbidden::OtherSite);
    }

    // Another site may link to the page, but not call its API. `none` means a typed address.
    if is_api
        && let Some(site) = header_text(headers, "sec-fetch-site")
        && site != "same-origin"
        && site != "none"
    {
        return Err(Forbidden::OtherSite);
    }
    Ok(())
}

fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<Cow<'a, str>> {
    Some(String::from_utf8_lossy(headers.get(name)?.as_bytes()))
}

/// Another site can point a name of its own at this machine (DNS rebinding), so a name must be
/// listed. It cannot do that with a bare address or with `localhost`.
fn is_allowed_host(host: &str, allowed_hosts: &[String]) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host();
    if name.is_empty() || host.contains('@') {
        return false;
    }

    let is_address = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    is_address
        || name.eq_ignore_ascii_case("localhost")
        || allowed_hosts.iter().any(|allowed| allowed.eq_ignore_ascii_case(name))
}

fn is_origin_of(origin: &str, host: &str) -> bool {
    match origin.split_once("://") {
        Some((_scheme, origin_host)) => origin_host.eq_ignore_ascii_case(host),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a call of the API with these headers is let through.
    fn is_allowed(headers: &[(&'static str, &'static str)]) -> bool {
        let mut map = HeaderMap::new();
        for &(name, value) in headers {
            map.insert(name, HeaderValue::from_static(value));
        }
        check_headers(&map, true, &["arena.test".to_owned()]).is_ok()
    }

    #[test]
    fn only_known_hosts_are_answered() {
        for host in ["localhost:8080", "LOCALHOST", "127.0.0.1:1", "[::1]:8080", "Arena.test:80"] {
            assert!(is_allowed(&[("host", host)]), "{host}");
        }
        for host in [
            "",
            "other.test",
            "localhost.other.test",
            "127.0.0.1.other.test",
            "other.test@localhost",
        ] {
            assert!(!is_allowed(&[("host", host)]), "{host}");
        }
        assert!(!is_allowed(&[]));
    }

    #[test]
    fn only_the_pages_own_origin_may_call() {
        let host = ("host", "localhost:8080");
        let own_origin = ("origin", "http://localhost:8080");
        assert!(is_allowed(&[host, own_origin, ("sec-fetch-site", "same-origin")]));

        for origin in ["null", "http://localhost:8081", "http://other.test"] {
            assert!(!is_allowed(&[host, ("origin", origin)]), "{origin}");
        }
        assert!(!is_allowed(&[host, ("sec-fetch-site", "cross-site")]));
    }
}
