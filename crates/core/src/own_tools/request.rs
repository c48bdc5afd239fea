//! `playground_request`: makes an HTTP request from the site's open page.

use serde::Serialize;

use super::definition::{Impact, OwnTool, Parameter, Purpose, Type};
use super::opening::open_first;
use super::site_page::{Destination, destination, locate, path_reported, serve, site};
use crate::scene::Scene;
use crate::step::{Call, Progress, to_json};
use crate::wire::Service;
use crate::{CallError, Caller, PageValue, limits};

pub(super) fn tool<V: PageValue>() -> OwnTool<V> {
    OwnTool {
        name: "playground_request",
        description: "Send an HTTP request to the site as its current user. REST requests (/wp-json/ or ?rest_route=) get the nonce. A response that is not text comes as base64.",
        parameters: const {
            &[
                Parameter::required(
                    "url",
                    Type::Text,
                    "A path within the site, such as /wp-json/wp/v2/posts?_fields=id,title",
                ),
                Parameter::optional("method", Type::Text, "GET by default"),
                Parameter::optional(
                    "headers",
                    Type::TextMap,
                    "To upload a file, set Content-Type and Content-Disposition",
                ),
                Parameter::optional("body", Type::TextOrObject, "An object is sent as JSON"),
                Parameter::optional("bodyEncoding", Type::Text, "base64 to send the body as bytes"),
                Parameter::optional("maxLength", Type::Count, "Where the response is cut. 50000 by default"),
            ]
        },
        purpose: Purpose::Builtin,
        impact: Impact::Acts,
        begin,
    }
}

/// Only what is known here is passed on. The page checks `headers` and the body.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Request<V> {
    url: String,
    method: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    headers: Option<V>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<V>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body_encoding: Option<V>,
    #[serde(skip_serializing_if = "Option::is_none")]
    site_url: Option<String>,
}

fn begin<V: PageValue>(call: &mut Call<V>, scene: &Scene<V>) -> Progress<V> {
    let Destination { url, path } = destination(call, "url", scene)?;
    let method = call.argument("method").map_or(Some("GET".into()), |method| method.excerpt(limits::EXCERPT));
    let method =
        method.ok_or_else(|| CallError::bad_input("\"method\" must be text, such as POST."))?.to_ascii_uppercase();
    let max_length = match call.argument("maxLength") {
        Some(given) => {
            Some(given.as_u32().ok_or_else(|| CallError::bad_input("\"maxLength\" must be a whole number from 0."))?)
        }
        None => (call.caller == Caller::Agent).then_some(limits::AGENTS_LENGTH),
    };
    let [headers, body, body_encoding] = ["headers", "body", "bodyEncoding"].map(|key| call.argument(key));
    let request = Request { url: path, method, headers, body, body_encoding, site_url: None };
    call.restate(&request)?;
    let site = site(scene)?;
    let for_page = to_json(&Request { url, site_url: Some(site.url().into()), ..request })?;
    let send = move |call: &mut Call<V>, scene: &Scene<V>| {
        serve(
            Service::Request,
            for_page,
            Box::new(move |response, scene| finish(&response, max_length, scene)),
            call,
            scene,
        )
    };
    // Only a page can send a request, so after a JSON or image URL the site goes back to its home page.
    match scene.documents.dead_end().and(locate("/", site)) {
        Some(home) => open_first(home, false, Box::new(|_, call, scene| send(call, scene)), call, scene),
        None => send(call, scene),
    }
}

fn finish<V: PageValue>(response: &V, max_length: Option<u32>, scene: &Scene<V>) -> Result<V, CallError<V>> {
    path_reported(response.get("url"), scene)?;
    let mut result = response.pick(&["text", "base64", "httpStatusCode", "headers"]);
    let length = response.get("text").or_else(|| response.get("base64")).map_or(0, |body| body.length());
    let Some(max_length) = max_length.map(|max| max as usize).filter(|max| length > *max) else { return Ok(result) };
    let advice = match response.get("text") {
        Some(text) => {
            result.set("text", text.cut(max_length));
            "The text was cut. Ask for less, as with ?_fields= or ?per_page=, or raise maxLength. A write has been done: do not repeat it."
        }
        None => {
            // Part of a file is of no use.
            result = response.pick(&["httpStatusCode", "headers"]);
            "The response is not text, and was left out for its length. Raise maxLength to get it as base64."
        }
    };
    result.set("truncated", V::of(&true));
    result.set("length", V::of(&(length as u32)));
    result.set("note", V::of(advice));
    Ok(result)
}
