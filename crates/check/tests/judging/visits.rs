//! What the inspector adds to a snapshot.

use serde_json::{Value, json};
use toolhoist_check::chart::live_chart;
use toolhoist_check::export::timeline_file;
use toolhoist_check::findings::{SchemaVerdicts, of_snapshot};
use toolhoist_check::links::links;

use crate::support::{SITE, page, read, record, thrown};

fn visit(at: f64, path: &str, status: u16, media: &str, ending: &str) -> Value {
    json!({ "at": at, "url": format!("{SITE}{path}"), "status": status, "contentType": media, "ending": ending })
}

fn visits() -> Value {
    json!([
        visit(5.0, "wp-json/?key=SECRET", 200, "application/json", "no_guest"),
        visit(12.0, "", 200, "text/html", "guest"),
        visit(21.0, "killed", 200, "text/html", "no_guest"),
        // The first has loaded before its guest is admitted, and the second after.
        visit(29.0, "fatal", 500, "text/html", "guest"),
        visit(42.0, "gone", 404, "text/html", "guest"),
        { "at": 51.0, "url": format!("{SITE}loop"), "ending": "stopped" },
    ])
}

fn findings(snapshot: &Value) -> Vec<String> {
    let found = of_snapshot(read(snapshot), &mut SchemaVerdicts::default());
    found.iter().map(|finding| format!("{:?} {} {}", finding.code, finding.pages.join(" "), finding.message)).collect()
}

#[test]
fn every_page_is_drawn_with_what_became_of_it_and_a_running_call_reaches_the_end() {
    let left = |at, document| record(at, "left", document, json!({ "reason": "navigated" }));
    let timeline = json!([
        page(10.0, 1, "/"),
        left(20.0, 1),
        page(30.0, 2, "/fatal"),
        left(39.0, 2),
        page(40.0, 3, "/gone"),
        left(45.0, 3),
        page(46.0, 4, "/next"),
        left(50.0, 4),
    ]);
    let (records, visits): (Vec<_>, Vec<_>) = (read(&timeline), read(&visits()));
    let running: Vec<_> = read(&json!([{ "tool": "a", "from": 55.0 }]));
    let chart = live_chart(&records, &visits, &running, SITE.parse().ok().as_ref(), Some(60.0));
    let pages: Vec<_> = chart.pages.iter().map(|page| (page.from, page.to, &*page.label, page.failed)).collect();
    let expected = [
        (5.0, 10.0, "/wp-json/?key= (JSON)", false),
        (10.0, 20.0, "/", false),
        (21.0, 29.0, "/killed (not connected)", false),
        (30.0, 39.0, "/fatal (HTTP 500)", true),
        (40.0, 45.0, "/gone (HTTP 404)", false),
        (46.0, 50.0, "/next", false),
        (51.0, 60.0, "/loop (PHP stopped)", true),
    ];
    assert_eq!(pages, expected);
    let mark = json!([{ "from": 55.0, "to": 60.0, "label": "Running", "kind": "running_call" }]);
    assert_eq!(json!(chart.lanes[0].marks), mark);
}

#[test]
fn a_page_that_failed_is_a_finding_and_json_is_not() {
    let expected = [
        "PageFailed /killed The page never connected to the proxy.",
        "PageFailed /fatal The page answered with HTTP status 500.",
        "PageFailed /loop PHP did not finish, and was stopped.",
        "HttpError /gone The page answered with HTTP status 404.",
    ];
    assert_eq!(findings(&json!({ "timeline": [], "siteUrl": SITE, "visits": visits() })), expected);
}

#[test]
fn nonsense_from_a_site_costs_no_other_finding() {
    let clues = json!([1, { "type": "error" }, thrown("Error: real", SITE)]);
    let snapshot = json!({ "timeline": [], "siteUrl": SITE, "clues": clues, "account": { "abilities": 0 } });
    assert_eq!(findings(&snapshot), ["PageError / Uncaught Error: real"]);
}

#[test]
fn an_export_blanks_the_addresses_of_visits_and_frames() {
    let frame = record(1.0, "unreached", 1, json!({ "frame": "https://a.example/?key=SECRET", "remedy": "r" }));
    let text = timeline_file(read(&json!({ "timeline": [frame], "visits": visits() }))).unwrap();
    assert!(text.contains("wp-json/?key=\"") && !text.contains("SECRET"), "{text}");
    assert_eq!(timeline_file(serde_json::from_str(&text).unwrap()).unwrap(), text);
}

#[test]
fn links_name_each_page_once_and_stay_in_the_site() {
    let found = |kind, subject, url: Value| json!({ "kind": kind, "subject": subject, "url": url, "isChecked": true });
    let pages = json!([
        found("admin", "loans", json!(format!("{SITE}wp-admin/admin.php?page=loans"))),
        found("admin", "upgrade", json!("https://shop.example/")),
        found("page", "shelf", json!(format!("{SITE}shelf/"))),
        found("block", "a/shelf", json!(format!("{SITE}shelf/"))),
        found("shortcode", "rsvp", Value::Null),
    ]);
    let names: Vec<_> = links(read(&pages), SITE.parse().unwrap()).into_iter().map(|link| link.name).collect();
    assert_eq!(names, ["loans screen", "/shelf/", "[rsvp]"]);
}
