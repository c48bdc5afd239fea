//! `playground_request`: makes an HTTP request from the site's open page.

use serde_json::json;

use super::definition::{Impact, OwnTool, Parameter, Purpose, text};
use super::site_page::{destination, path_reported, serve, site};
use crate::scene::Scene;
use crate::step::{Call, Progress};
use crate::wire::Service;
use crate::{CallError, PageValue};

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

fn begin<V: PageValue>(call: &mut Call<V>, scene: &Scene<V>) -> Progress<V> {
    let mut request = call.input.parse().unwrap_or_else(V::empty_object);
    request.set("url", V::of(&destination(call, "url", scene)?));
    request.set("siteUrl", V::of(site(scene)?.url()));
    let request = request.stringify().ok_or_else(|| CallError::bad_input("The input is nested too deeply."))?;
    serve(Service::Request, request, finish, call, scene)
}

fn finish<V: PageValue>(response: V, scene: &Scene<V>) -> Result<V, CallError<V>> {
    path_reported(response.get("url"), scene)?;
    Ok(response.pick(&["text", "httpStatusCode", "headers"]))
}
