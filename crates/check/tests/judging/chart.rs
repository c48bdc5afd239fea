use serde_json::{Value, json};
use toolhoist_check::chart::chart;
use toolhoist_check::export::{Snapshot, timeline_file};

use crate::support::{SITE, page, read, record, registered, tool};

#[test]
fn a_lane_follows_one_name_across_documents() {
    let timeline = json!([
        page(10.0, 1, "/"),
        registered(11.0, 1, "a"),
        record(12.0, "document", 2, json!({ "url": format!("{SITE}inner"), "depth": 2 })),
        record(13.0, "dropped", 2, json!({ "tool": "a", "reason": "name_taken", "message": "Held.", "remedy": "r" })),
        record(20.0, "call", 1, json!({ "tool": "a", "route": "api", "durationMs": 5, "error": "timeout" })),
        record(21.0, "removed", 1, json!({ "tool": "a", "reason": "withdrawn" })),
        record(21.0, "moved", 2, json!({ "tool": "a", "status": "gateway" })),
        record(30.0, "left", 2, json!({ "reason": "navigated" })),
        registered(31.0, 1, "b"),
    ]);
    let records: Vec<_> = read(&timeline);
    let expected = json!({
        "from": 10.0, "to": 40.0,
        "pages": [
            { "from": 10.0, "to": 40.0, "label": "/", "path": "/", "nested": false, "note": null, "failed": false },
            { "from": 12.0, "to": 30.0, "label": "/inner, inside the page", "path": "/inner", "nested": true, "note": null, "failed": false },
        ],
        "lanes": [
            {
                "tool": "a",
                "spans": [
                    { "from": 11.0, "to": 21.0, "label": "Mirrored on /", "status": "mirrored" },
                    { "from": 13.0, "to": 21.0, "label": "Dropped on /inner", "status": "dropped" },
                    { "from": 21.0, "to": 30.0, "label": "Behind the gateway on /inner", "status": "gateway" },
                ],
                "marks": [
                    { "from": 13.0, "to": 13.0, "label": "Dropped (name_taken): Held.", "kind": "dropped" },
                    { "from": 15.0, "to": 20.0, "label": "Call failed (timeout), 5 ms", "kind": "failed_call" },
                ],
            },
            { "tool": "b", "spans": [{ "from": 31.0, "to": 40.0, "label": "Mirrored on /", "status": "mirrored" }], "marks": [] },
        ],
    });
    assert_eq!(json!(chart(&records, SITE.parse().ok().as_ref(), Some(40.0))), expected);
}

#[test]
fn an_export_names_its_format_drops_secrets_and_reads_back() {
    let preview = r#"{"title":"Hi","password":"open sesame","link":"/x?_wpnonce=abc"}"#;
    let snapshot = json!({
        "timeline": [
            page(1.0, 1, "/wp-login.php?action=rp&key=SECRET"),
            record(2.0, "call", 1, json!({ "tool": "a", "route": "api", "durationMs": 1, "input": preview })),
        ],
        "tools": [tool("a", json!({ "url": format!("{SITE}?key=SECRET"), "inputSchema": { "type": "object" } }))],
    });
    let text = timeline_file(read(&snapshot)).unwrap();
    let file: Value = serde_json::from_str(&text).unwrap();
    assert_eq!((&file["format"], &file["version"]), (&json!("toolhoist-timeline"), &json!(1)));
    assert_eq!(file["timeline"][0]["url"], format!("{SITE}wp-login.php?action=rp&key="));
    assert_eq!(
        file["tools"][0],
        tool("a", json!({ "url": format!("{SITE}?key="), "inputSchema": { "type": "object" } }))
    );
    assert!(text.contains("Hi") && !text.contains("sesame") && !text.contains("=abc"), "{text}");
    assert_eq!(timeline_file(serde_json::from_str::<Snapshot>(&text).unwrap()).unwrap(), text);
}
