//! The page's files, built in.

use axum::extract::Path;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse};
use include_dir::{Dir, include_dir};

use super::{Refusal, missing};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets");

pub(super) fn text(name: &str) -> Option<&'static str> {
    FILES.get_file(name)?.contents_utf8()
}

pub(super) async fn index() -> Html<&'static str> {
    Html(include_str!("../assets/index.html"))
}

pub(super) async fn file(Path(name): Path<String>) -> Result<impl IntoResponse, Refusal> {
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    Ok(([(CONTENT_TYPE, kind)], text(&name).ok_or_else(|| missing("such file"))?))
}
