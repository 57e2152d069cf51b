//! The page's files, built in.

use axum::extract::Path;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse};

use super::{Refusal, missing};

macro_rules! files {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("page/", $name)))),+] };
}

const FILES: &[(&str, &str)] = files![
    "api.js",
    "board.js",
    "dom.js",
    "exported.js",
    "game.js",
    "home.js",
    "icon.svg",
    "lists.js",
    "main.js",
    "paste.js",
    "play.js",
    "review.js",
    "seat.js",
    "style.css",
    "tables.js",
    "viewer.js"
];

pub(super) fn text(name: &str) -> Option<&'static str> {
    FILES.iter().find(|(known, _)| *known == name).map(|&(_, text)| text)
}

pub(super) async fn index() -> Html<&'static str> {
    Html(include_str!("page/index.html"))
}

pub(super) async fn file(Path(name): Path<String>) -> Result<impl IntoResponse, Refusal> {
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    Ok(([(CONTENT_TYPE, kind)], text(&name).ok_or_else(|| missing("such file"))?))
}
