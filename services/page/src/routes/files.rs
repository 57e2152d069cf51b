//! Serves the page's HTML, scripts, style sheet and icon.

use axum::extract::Path;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse, Response};

use crate::assets;
use crate::error::{NotFound, RequestError};

pub(crate) async fn index() -> Html<&'static str> {
    Html(include_str!("../../assets/index.html"))
}

pub(crate) async fn asset(Path(name): Path<String>) -> Result<Response, RequestError> {
    let content_type = content_type(&name).ok_or(NotFound::File)?;
    let text = assets::text(&name).ok_or(NotFound::File)?;
    Ok(([(CONTENT_TYPE, content_type)], text).into_response())
}

/// `None` for a kind of file that is not served by its name, such as an HTML template.
fn content_type(name: &str) -> Option<&'static str> {
    let (_stem, extension) = name.rsplit_once('.')?;
    match extension {
        "js" => Some("text/javascript; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use axum::http::StatusCode;

    use super::*;

    async fn get(name: &str) -> Response {
        asset(Path(name.to_owned())).await.into_response()
    }

    #[tokio::test]
    async fn an_asset_is_served_with_its_content_type() {
        for (name, expected) in [
            ("main.js", "text/javascript; charset=utf-8"),
            ("style.css", "text/css; charset=utf-8"),
            ("icon.svg", "image/svg+xml"),
        ] {
            assert_eq!(get(name).await.headers()[CONTENT_TYPE], expected);
        }
    }

    #[tokio::test]
    async fn templates_and_unknown_files_are_not_served() {
        for name in ["index.html", "exported.html", "absent.js", "js"] {
            assert_eq!(get(name).await.status(), StatusCode::NOT_FOUND, "{name}");
        }
    }
}
