//! `playground_request`: makes an HTTP request from the site's open page.

use serde::Serialize;
use serde_json::json;

use super::definition::{Impact, OwnTool, Parameter, Purpose, text};
use super::site_page::{Destination, destination, path_reported, serve, site};
use crate::scene::Scene;
use crate::step::{Call, Progress, to_json};
use crate::wire::Service;
use crate::{CallError, PageValue, limits};

pub(super) fn tool<V: PageValue>() -> OwnTool<V> {
    OwnTool {
        name: "playground_request",
        description: "Send an HTTP request to the site as its current user. REST requests (/wp-json/ or ?rest_route=) get the nonce.",
        parameters: &[
            Parameter {
                name: "url",
                is_required: true,
                schema: || text("A path within the site, such as /wp-json/wp/v2/posts"),
            },
            Parameter { name: "method", is_required: false, schema: || text("GET by default") },
            Parameter {
                name: "headers",
                is_required: false,
                schema: || json!({ "type": "object", "additionalProperties": { "type": "string" } }),
            },
            Parameter {
                name: "body",
                is_required: false,
                schema: || json!({ "anyOf": [{ "type": "string" }, { "type": "object" }], "description": "An object is sent as JSON" }),
            },
        ],
        purpose: Purpose::Builtin,
        impact: Impact::Acts,
        begin,
    }
}

/// Only what is known here is passed on. The page checks `headers` and `body`.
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
    site_url: Option<String>,
}

fn begin<V: PageValue>(call: &mut Call<V>, scene: &Scene<V>) -> Progress<V> {
    let Destination { url, path } = destination(call, "url", scene)?;
    let method = call.argument("method").map_or(Some("GET".into()), |method| method.excerpt(limits::EXCERPT));
    let method =
        method.ok_or_else(|| CallError::bad_input("\"method\" must be text, such as POST."))?.to_ascii_uppercase();
    let request =
        Request { url: path, method, headers: call.argument("headers"), body: call.argument("body"), site_url: None };
    call.restate(&request)?;
    let for_page = Request { url, site_url: Some(site(scene)?.url().into()), ..request };
    serve(Service::Request, to_json(&for_page)?, finish, call, scene)
}

fn finish<V: PageValue>(response: V, scene: &Scene<V>) -> Result<V, CallError<V>> {
    path_reported(response.get("url"), scene)?;
    Ok(response.pick(&["text", "httpStatusCode", "headers"]))
}
