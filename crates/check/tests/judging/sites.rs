use serde_json::{Value, json};
use toolhoist_check::run::{Options, Run};
use toolhoist_check::site::{Site, Survey};

use crate::support::{Browser, SITE, codes, merged, options, read};

fn survey(url: &str, more: Value) -> Survey {
    read(&merged(json!({ "given": url, "url": url, "status": 200, "files": [] }), more))
}

#[test]
fn wordpress_is_found_wherever_it_lives() {
    for (signs, home, wordpress) in [
        (json!({}), "/", None),
        (json!({ "restRoot": "https://a.example/wp-json/" }), "/", Some("/")),
        (json!({ "restRoot": "https://a.example/blog/index.php?rest_route=/" }), "/blog/", Some("/blog/")),
        (json!({ "restRoot": "https://a.example/blog/index.php/wp-json/" }), "/blog/", Some("/blog/")),
        (
            json!({ "restRoot": "https://a.example/wp-json/", "files": ["https://a.example/wp/xmlrpc.php?rsd"] }),
            "/",
            Some("/wp/"),
        ),
        (json!({ "files": ["", "https://a.example/blog/wp-admin/css/login.css"] }), "/blog/", Some("/blog/")),
        (
            json!({ "restRoot": "https://b.example/wp-json/", "files": ["https://b.example/wp-includes/a.js"] }),
            "/",
            None,
        ),
    ] {
        let site = Site::surveyed(&survey("https://a.example/blog/post/", signs.clone())).unwrap();
        assert_eq!((site.home.path(), site.wordpress.as_ref().map(|url| url.path())), (home, wordpress), "{signs}");
    }
}

#[test]
fn a_path_stays_on_the_sites_origin() {
    let site = Site::sandbox(SITE.parse().unwrap());
    assert_eq!(site.resolve("/wp-admin/?page=a#b").unwrap().as_str(), "http://localhost/blog/wp-admin/?page=a#b");
    assert_eq!(site.resolve("./\\b.example/").unwrap().host_str(), Some("localhost"));
    assert_eq!(site.resolve("/\\b.example/"), None);
}

#[test]
fn a_password_goes_only_to_the_host_that_was_named() {
    for (given, reached, allowed) in [
        ("http://a.example/", "https://www.a.example/", true),
        ("https://a.example/", "https://b.example/", false),
        ("https://a.example/", "http://a.example/", false),
    ] {
        let mut run = Run::new(Options { password: Some("open sesame".into()), ..options() });
        let begun = run.begin_on_site(&survey(reached, json!({ "given": given, "restRoot": "/wp-json/" })), 0.0);
        assert_eq!(begun.is_ok_and(|(_, login_page)| login_page.is_some()), allowed, "{given} to {reached}");
    }
}

#[test]
fn an_address_that_answers_with_an_error_cannot_be_checked() {
    let refusal = Site::surveyed(&survey("https://me:pw@a.example/?key=1", json!({ "status": 404 })));
    assert_eq!(refusal.unwrap_err(), "https://a.example/?key= answered with HTTP status 404.");
}

#[test]
fn a_scenario_that_logs_in_needs_a_login() {
    let mut run = Run::new(options());
    run.read_scenario("s.json", "{ \"steps\": [\n{ \"login\": true }] }").unwrap();
    let refusal = run.begin_on_site(&survey(SITE, json!({})), 0.0).unwrap_err();
    assert!(refusal.starts_with("Line 2 of the scenario logs in, but there is no login."), "{refusal}");
}

#[test]
fn a_tour_without_a_login_says_what_it_left_out() {
    let mut run = Run::new(options());
    run.begin_on_site(&survey(&format!("{SITE}about/"), json!({ "restRoot": format!("{SITE}wp-json/") })), 0.0)
        .unwrap();
    let report = Browser::with(&["a"]).drive(run);
    let steps: Vec<String> = report.steps.iter().map(|step| format!("{} {:?}", step.title, step.status)).collect();
    let expected = [
        "Page, as a visitor Passed",
        "Front, as a visitor Passed",
        "Post, as a visitor Skipped",
        "Search, as a visitor Passed",
        "Login, as a visitor Passed",
        "Logged-in pages Skipped",
    ];
    assert_eq!(steps, expected);
}

#[test]
fn plain_http_is_insecure_except_on_loopback() {
    for (url, is_insecure) in [
        ("http://shop.test/", true),
        ("http://notlocalhost/", true),
        ("https://shop.test/", false),
        ("http://shop.localhost/", false),
        ("http://127.0.0.1:8/", false),
    ] {
        let mut run = Run::new(options());
        run.begin_on_site(&survey(url, json!({})), 0.0).unwrap();
        assert_eq!(codes(&run.report()) == ["insecure_context"], is_insecure, "{url}");
    }
}

#[test]
fn only_a_site_on_the_local_network_is_given_access_to_it() {
    for (url, server, needed) in [
        ("https://shop.test/", "127.0.0.1", true),
        ("http://shop.test/", "[::1]", true),
        ("http://shop.test/", "192.168.1.2", true),
        ("http://a.example/", "203.0.113.1", false),
    ] {
        assert_eq!(survey(url, json!({ "server": server })).is_local(), needed, "{url} at {server}");
    }
}
