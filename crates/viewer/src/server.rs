//! Serving the page, to this computer's browser and to no other site in it.

use std::net::TcpListener;
use std::sync::Arc;

use anyhow::Result;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::header::{CACHE_CONTROL, HOST, ORIGIN, X_FRAME_OPTIONS};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::json;
use tilewright_engine::search::StopHandle;

use crate::Host;
use crate::host::Question;
use crate::page::play_page;

/// Room for the games of a long match.
const BODY_LIMIT_BYTES: usize = 32 << 20;

/// Further questions wait their turn. Of these, only one can be a running search.
const QUESTIONS_AT_ONCE: usize = 4;

/// Serves the page until the process ends. `listener` must be on the loopback address.
pub fn serve(host: Host, listener: TcpListener) -> Result<()> {
    let page = Html(play_page(&host.introduction()));
    let headers = [(X_FRAME_OPTIONS, "DENY"), (CACHE_CONTROL, "no-store")];
    let router = Router::new()
        .route("/", get((headers, page)))
        .route("/ask", post(answer))
        .layer(DefaultBodyLimit::max(BODY_LIMIT_BYTES))
        .layer(middleware::from_fn_with_state(listener.local_addr()?.port(), guard))
        .with_state(Arc::new(host));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(QUESTIONS_AT_ONCE)
        .enable_all()
        .build()?;
    runtime.block_on(async {
        Ok(axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await?)
    })
}

async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    match objection(request.headers(), port) {
        Some(objection) => (StatusCode::FORBIDDEN, objection).into_response(),
        None => next.run(request).await,
    }
}

/// Another site can reach this port from the browser. It then shows as the origin or, by rebinding
/// its own name, as the host.
fn objection(headers: &HeaderMap, port: u16) -> Option<&'static str> {
    let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = header(HOST).unwrap_or_default();
    let (name, stated_port) = host.split_once(':').unwrap_or((host, "80"));
    if !matches!(name, "127.0.0.1" | "localhost") || stated_port.parse() != Ok(port) {
        return Some("this server answers only as 127.0.0.1");
    }
    let is_foreign = |origin: &str| origin.strip_prefix("http://") != Some(host);
    header(ORIGIN).is_some_and(is_foreign).then_some("this server answers only its own page")
}

/// Stops a search when its request is dropped, which happens when the page hangs up.
struct StopOnDrop(StopHandle);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

async fn answer(State(host): State<Arc<Host>>, Json(question): Json<Question>) -> Response {
    let stop = StopHandle::new();
    let _guard = StopOnDrop(stop.clone());
    let arguments = host.arguments();
    match tokio::task::spawn_blocking(move || host.answer(question, &stop)).await {
        Ok(Ok(answer)) => Json(json!({ "host": arguments, "answer": answer })).into_response(),
        Ok(Err(error)) => (StatusCode::BAD_REQUEST, format!("{error:#}")).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}
