use serde_json::json;
use toolhoist_core::Config;

use crate::page::SITE;

#[test]
fn a_wrong_option_is_named() {
    let cases = [
        (json!(5), "options"),
        (json!({ "origin": [SITE] }), "origin"),
        (json!({ "origins": SITE }), "origins"),
        (json!({ "origins": [] }), "origins"),
        (json!({ "origins": ["*"] }), "origins"),
        (json!({ "origins": ["https://*.example"] }), "origins"),
        (json!({ "origins": ["https://site.example/blog"] }), "origins"),
        (json!({ "origins": ["site.example"] }), "origins"),
        (json!({ "origins": ["null"] }), "origins"),
        (json!({ "origins": ["file:///"] }), "origins"),
        (json!({ "reserved": ["a*b"] }), "reserved"),
        (json!({ "reserved": [""] }), "reserved"),
        (json!({ "prefix": "a b" }), "prefix"),
        (json!({ "prefix": "a".repeat(65) }), "prefix"),
        (json!({ "timeoutMs": 0 }), "timeoutMs"),
        (json!({ "timeoutMs": "5" }), "timeoutMs"),
        (json!({ "budget": 80 }), "budget"),
        (json!({ "budget": { "tool": 1 } }), "budget.tool"),
        (json!({ "budget": { "bytes": -1 } }), "budget.bytes"),
        (json!({ "budget": { "changes": 1.5 } }), "budget.changes"),
        (json!({ "trusted": 1 }), "trusted"),
        (json!({ "recordPayloads": null }), "recordPayloads"),
        (json!({ "authorize": true }), "authorize"),
        (json!({ "signal": true }), "signal"),
        (json!({ "map": { "format": "toolhoist-map", "version": 1, "tools": [] } }), "map"),
        (
            json!({ "map": { "format": "toolhoist-map", "version": 2, "tools": [] }, "builtins": { "siteUrl": SITE } }),
            "map",
        ),
        (json!({ "builtins": true }), "builtins"),
        (json!({ "builtins": { "siteURL": SITE } }), "builtins.siteURL"),
        (json!({ "builtins": { "siteUrl": "/blog" } }), "builtins.siteUrl"),
        (json!({ "builtins": { "siteUrl": "https://other.example" } }), "builtins.siteUrl"),
    ];
    for (options, name) in cases {
        let message = Config::read(&options, Some(SITE)).expect_err(&options.to_string());
        assert!(message.contains(&format!("\"{name}\"")), "{options}: {message}");
    }
}

#[test]
fn an_origin_may_be_written_as_people_copy_it() {
    let options =
        json!({ "origins": ["HTTPS://Site.Example:443/"], "builtins": { "siteUrl": "https://site.example/blog" } });
    assert!(Config::read(&options, Some("https://other.example")).is_ok());
}

#[test]
fn options_that_need_an_iframe_are_refused_without_one() {
    assert!(Config::read(&json!({ "prefix": "a" }), None).is_ok());
    assert!(Config::read(&json!({ "origins": [SITE] }), None).unwrap_err().contains("needs an iframe"));
}
