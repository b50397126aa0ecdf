//! The middleware in front of every route: it refuses cross-site and unauthorised requests, and
//! sets the security headers.

use std::future::poll_fn;
use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::access::{AccessPolicy, is_page_load};
use super::api::{ApiError, MAX_UPLOAD_BYTES};

const DEFAULT_RESPONSE_HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    // Blocks cross-site images over plain HTTP on a network, where browsers omit `Sec-Fetch-Site`.
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];
/// How long the body of a refused request is read and dropped.
const DISCARD_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) async fn guard_request(
    State(policy): State<Arc<AccessPolicy>>,
    request: Request,
    next: Next,
) -> Response {
    let refusal = validate_request(&request).err().map(IntoResponse::into_response);
    let mut response = match refusal.or_else(|| policy.intercept_request(&request)) {
        Some(response) => {
            tokio::spawn(tokio::time::timeout(DISCARD_TIMEOUT, discard_body(request.into_body())));
            response
        }
        None if is_page_load(&request) => policy.set_cookie(next.run(request).await),
        None => next.run(request).await,
    };
    for (name, value) in DEFAULT_RESPONSE_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Without this, a client that is still sending gets a connection reset instead of the refusal.
async fn discard_body(mut body: Body) {
    while let Some(Ok(_)) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await {}
}

fn validate_request(request: &Request) -> Result<(), ApiError> {
    let headers = request.headers();
    // HTTP/2 sends the host in the URI instead of a header.
    let uri_authority = request.uri().authority().map(Authority::as_str);
    let host = get_header(headers, "host").or(uri_authority).unwrap_or_default();
    if !is_local_name(host) {
        let cause = "open the page as localhost, by IP address or by a name that ends in .local";
        return Err(ApiError::new(StatusCode::FORBIDDEN, cause));
    }
    let is_own_origin = |origin: &str| {
        origin.split_once("://").is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(host))
    };
    let is_own_site = |site| matches!(site, "same-origin" | "none") || is_link_navigation(request);
    if !(get_header(headers, "origin").is_none_or(is_own_origin)
        && get_header(headers, "sec-fetch-site").is_none_or(is_own_site))
    {
        return Err(ApiError::new(
            StatusCode::FORBIDDEN,
            "requests from other origins are refused",
        ));
    }
    // A PUT body is streamed to a file, so it has no size limit.
    if request.method() != Method::PUT
        && request.body().size_hint().lower() > MAX_UPLOAD_BYTES as u64
    {
        return Err(ApiError::upload_too_large());
    }
    Ok(())
}

/// Returns an empty string, which no check accepts, for a value that is not ASCII.
fn get_header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Refuses names from public DNS, which another site could point at this machine (DNS rebinding).
fn is_local_name(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']).to_ascii_lowercase();
        name.parse::<IpAddr>().is_ok()
            || matches!(name.rsplit('.').next(), Some("localhost" | "local"))
    })
}

/// Another site may link to the page: a navigation lets it neither read nor control the page.
fn is_link_navigation(request: &Request) -> bool {
    is_page_load(request) && get_header(request.headers(), "sec-fetch-dest") == Some("document")
}
