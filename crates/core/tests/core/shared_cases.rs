//! Rules that the WordPress plugin also has, because it must work with no host. Its tests read the same tables.

use serde_json::{Value, json};
use toolhoist_core::{Site, resolve_url};

use crate::page::*;

fn list(table: &Value) -> &[Value] {
    table.as_array().filter(|cases| !cases.is_empty()).expect("a table with no cases")
}

#[test]
fn a_url_is_within_the_site_or_outside_it() {
    let table: Value = serde_json::from_str(include_str!("../../../../fixtures/cases/site-urls.json")).unwrap();
    let site = Site::new(text(&table["site"]), resolve_url).unwrap();
    for (key, is_within) in [("within", true), ("outside", false)] {
        for url in list(&table[key]) {
            assert_eq!(site.resolve(text(url)).is_some(), is_within, "{url}");
        }
    }
}

#[test]
fn a_throw_becomes_a_failure_with_the_documented_members_and_no_others() {
    let table: Value = serde_json::from_str(include_str!("../../../../fixtures/cases/failures.json")).unwrap();
    for case in list(&table["cases"]) {
        let (mut page, document) = Page::offering(json!({}), &["a"]);
        let call = page.call("a", json!({}));
        page.reply(document, call, threw(case["thrown"].clone()));
        let content = json!([{ "type": "text", "text": case["text"] }]);
        assert_eq!(page.results[&call], json!({ "isError": true, "content": content, "error": case["error"] }));
    }
}
