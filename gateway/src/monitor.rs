use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::Metrics;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Serves `/metrics`, and `/healthz`, which is well until `drain`: with no strategy up, a gateway
/// still answers.
pub fn serve_monitor(listener: TcpListener, metrics: Metrics, drain: CancellationToken) {
    let health = move || async move {
        if drain.is_cancelled() {
            (StatusCode::SERVICE_UNAVAILABLE, "draining\n")
        } else {
            (StatusCode::OK, "ok\n")
        }
    };
    let routes = Router::new()
        .route(
            "/metrics",
            get(move || async move { ([(CONTENT_TYPE, OPEN_METRICS)], metrics.render()) }),
        )
        .route("/healthz", get(health));
    tokio::spawn(axum::serve(listener, routes).into_future());
}
