//! Authorises each request by the access token, given in the query string or in a cookie.

use axum::extract::{Query, Request};
use axum::http::{Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use serde::Deserialize;

use super::api::ApiError;
use super::token::AccessToken;

/// The longest lifetime that browsers accept. Each page load renews the cookie.
const COOKIE_LIFETIME: Duration = Duration::days(400);
/// How many characters of the token are part of the cookie's name.
const COOKIE_ID_LENGTH: usize = 8;
const ACCESS_DENIED_PAGE: &str = include_str!("access-denied.html");
const ACCESS_DENIED_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

/// Who may use a site.
#[derive(Clone)]
pub struct AccessPolicy {
    /// Every request must carry it.
    pub token: AccessToken,
    /// Whether the site is served over HTTPS, to which its cookie is then restricted.
    pub is_https: bool,
    /// Sentences that tell a visitor without the token how to get it. Inserted as HTML.
    pub sign_in_instructions: &'static str,
}

#[derive(Deserialize)]
struct TokenQuery {
    token: String,
}

impl AccessPolicy {
    /// Returns the response that replaces the route's: a refusal, or the redirect that completes a
    /// sign-in. Returns `None` if the request may proceed.
    pub(super) fn intercept_request(&self, request: &Request) -> Option<Response> {
        let query = Query::<TokenQuery>::try_from_uri(request.uri()).ok();
        let has_valid_query = query.as_ref().is_some_and(|query| {
            self.token.is_secret(&query.token) || self.token.redeem_single_use_token(&query.token)
        });
        if !has_valid_query && !self.has_valid_cookie(request) {
            return Some(self.create_refusal(request));
        }
        // The redirect removes the token from the address bar. Browsers keep the fragment.
        (query.is_some() && is_page_load(request))
            .then(|| self.set_cookie(Redirect::to("/").into_response()))
    }

    /// Adds the cookie to the response to an authorised request.
    pub(super) fn set_cookie(&self, response: Response) -> Response {
        let cookie = Cookie::build((self.format_cookie_name(), self.token.secret()))
            .path("/")
            .http_only(true)
            .secure(self.is_https)
            // `Strict` would withhold the cookie from a link that another application opens.
            .same_site(SameSite::Lax)
            .max_age(COOKIE_LIFETIME);
        ([(header::SET_COOKIE, cookie.to_string())], response).into_response()
    }

    /// All ports of a host share their cookies, so the name identifies the token: two pages never
    /// overwrite each other's cookie, and a page keeps its cookie when its port changes. HTTPS has
    /// a separate name, since plain HTTP cannot replace a `Secure` cookie.
    fn format_cookie_name(&self) -> String {
        let prefix = if self.is_https { "__Host-" } else { "" };
        format!("{prefix}railbird-{:.COOKIE_ID_LENGTH$}", self.token.secret())
    }

    fn has_valid_cookie(&self, request: &Request) -> bool {
        let name = self.format_cookie_name();
        // Another program on this host may have set a cookie that is not ASCII.
        (request.headers().get_all(header::COOKIE).iter())
            .flat_map(|header| Cookie::split_parse(String::from_utf8_lossy(header.as_bytes())))
            .flatten()
            .any(|cookie| cookie.name() == name && self.token.is_secret(cookie.value()))
    }

    fn create_refusal(&self, request: &Request) -> Response {
        if !is_page_load(request) {
            let message = format!("this browser is not signed in. {}", self.sign_in_instructions);
            return ApiError::new(StatusCode::FORBIDDEN, message).into_response();
        }
        let page = ACCESS_DENIED_PAGE.replace("%INSTRUCTIONS%", self.sign_in_instructions);
        let headers = [(header::CONTENT_SECURITY_POLICY, ACCESS_DENIED_POLICY)];
        (StatusCode::FORBIDDEN, headers, Html(page)).into_response()
    }
}

pub(super) fn is_page_load(request: &Request) -> bool {
    request.method() == Method::GET && request.uri().path() == "/"
}
