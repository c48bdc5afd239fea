use quick_xml::events::Event;
use serde_json::{Value, json};
use toolhoist_check::report::{Report, Terminal};
use toolhoist_check::run::{Options, Run};

use crate::support::{Browser, SITE, loaded, options, page, record, registered, thrown};

const PLAIN: Terminal = Terminal { columns: 100, color: false };

fn renderings(report: &Report) -> [String; 4] {
    let steps: String = report.steps.iter().map(|step| PLAIN.step(step)).collect();
    [steps + &PLAIN.report(report), report.json().unwrap(), report.junit().unwrap(), report.html()]
}

/// The names of its elements, in order.
fn elements(xml: &str) -> Vec<String> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let events = std::iter::from_fn(|| Some(reader.read_event().unwrap()).filter(|event| *event != Event::Eof));
    let name = |event| match event {
        Event::Start(tag) | Event::Empty(tag) => Some(tag.name().into_inner().to_owned()),
        _ => None,
    };
    events.filter_map(name).collect()
}

#[test]
fn the_terminal_shows_the_table_the_findings_and_the_verdict() {
    let form = record(0.0, "form", 1, json!({ "tool": "signup", "remedy": "Register it." }));
    let records = [page(0.0, 1, "/"), registered(0.0, 1, "cart_add"), form, loaded(0.0, 1)];
    let report = Browser::with(&["cart_add"])
        .answering(r#"blog/","#, json!({ "records": records, "listed": ["cart_add"] }))
        .scenario(
            json!([{ "goto": "/" }, { "login": true }, { "goto": "/shop/" }, { "expect": { "absent": ["cart_*"] } }]),
        );
    let expected = "  ✓ goto / (50 ms)
  ✓ log in (50 ms)
  ✓ goto /shop/ (50 ms)
  ✗ expect cart_* absent (line 1, 5.0 s)
    cart_add should be absent, but an agent can call it.

           Visitor   admin (administrator)
Tool       1         2
cart_add   ●         ●
signup     □         ·

1 /
2 /shop/
● reached the agent   □ form that is no tool

error form_tool: signup
  A <form toolname> did not become a tool.
  On:  /
  Fix: Register it.

Failed: 1 failed step, 1 error. 2 tools on 2 pages in 5.2 s.
";
    assert_eq!(renderings(&report)[0], expected);
}

#[test]
fn the_table_fits_a_narrow_terminal_and_colour_moves_nothing() {
    let report = Browser::with(&["a_tool_with_a_rather_long_name"]).tour();
    let [plain, coloured] = [false, true].map(|color| Terminal { columns: 80, color }.report(&report));
    assert!(plain.lines().all(|line| line.chars().count() <= 80), "{plain}");
    assert_eq!(plain.matches('●').count(), 9 + 1);
    assert_ne!(coloured, plain);
    assert_eq!(regex::Regex::new("\x1b\\[[0-9;]*m").unwrap().replace_all(&coloured, ""), plain);
}

#[test]
fn a_long_table_is_cut_but_keeps_what_went_wrong() {
    let names: Vec<String> = (0..300).map(|number| format!("tool_{number}")).collect();
    let form = record(0.0, "form", 1, json!({ "tool": "zz_form", "remedy": "r" }));
    let mut browser = Browser::with(&names.iter().map(String::as_str).collect::<Vec<_>>());
    browser.answers.push(("click", json!({ "records": [form] })));
    let [terminal, _, _, html] = renderings(&browser.scenario(json!([{ "click": "a" }])));
    assert!(terminal.contains("\nzz_form ") && terminal.contains("And 201 more tools."), "{terminal}");
    assert!(names.iter().all(|name| html.contains(&format!("<code>{name}</code>"))));
}

#[test]
fn numbers_in_names_sort_by_value() {
    let [terminal, _, _, html] = renderings(&Browser::with(&["report_10", "report_2"]).tour());
    for output in [terminal, html] {
        assert!(output.find("report_2").unwrap() < output.find("report_10").unwrap(), "{output}");
    }
}

#[test]
fn site_text_stays_text_in_every_format() {
    let text = "\u{1b}[2J\u{9b}1m\u{202e}\0\r\nPassed</failure>]]><script>&\"'\u{ffff}";
    let rejected = record(0.0, "rejected", 1, json!({ "tool": text, "error": text, "message": text, "remedy": text }));
    let records = json!([
        rejected,
        record(0.0, "form", 1, json!({ "tool": text, "remedy": "r" })),
        record(0.0, "repaired", 1, json!({ "tool": "a", "message": text })),
    ]);
    let answer = json!({ "records": records, "clues": [thrown(text, text)], "result": { text: text } });
    let report =
        Browser::with(&["a"]).answering("call", answer).scenario(json!([{ "call": "a", "result": { "b": 1 } }]));
    let [terminal, json, junit, html] = renderings(&report);
    for output in [&terminal, &json, &junit, &html] {
        assert!(!output.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\0', '\r', '\u{ffff}']), "{output}");
        assert!(!output.contains("\nPassed"));
    }
    assert!(terminal.contains(r"\u{1b}[2J"));
    assert!(!html.contains("<script") && html.contains("&lt;script&gt;"));
    assert!(!elements(&junit).contains(&"script".into()));
    assert_eq!(elements(&junit).iter().filter(|name| *name == "failure").count(), 3);
}

#[test]
fn no_credential_cookie_or_nonce_reaches_a_report() {
    let cookie = "admin%7C1799000000%7CSessionTokenOfWordPress%7CSignatureOfTheCookie";
    let leaks = [
        ("logged in with open sesame", "sesame"),
        ("body: pwd2=open+sesame", "sesame"),
        (cookie, "SessionToken"),
        ("admin|1799000000|SessionTokenOfWordPress|SignatureOfTheCookie", "SignatureOf"),
        ("GET /wp-admin/post.php?post=1&k=ResetKey failed", "ResetKey"),
        ("stale 5fa0ea98ab given", "5fa0ea98ab"),
        (r#"{"apiKey":"two words"}"#, "words"),
        ("Authorization: Bearer JsonWebToken", "JsonWebToken"),
        ("https://me:BasicSecret@a.example/", "BasicSecret"),
    ];
    for (text, secret) in leaks {
        let preview =
            record(0.0, "call", 1, json!({ "tool": "a", "route": "api", "durationMs": 1, "input": "TypedInput" }));
        let answer = json!({
            "secrets": [cookie], "records": [preview, page(0.0, 2, "/?_wpnonce=InAddress")],
            "clues": [thrown(text, &format!("{SITE}a.js?key=InAddress"))],
            "result": { "text": text, "restNonce": "UnderItsName" },
        });
        let mut browser = Browser { password: Some("open sesame"), ..Browser::with(&["a"]) }.answering("call", answer);
        let call = json!({ "call": "a", "input": { "pin": "TypedInput" }, "result": { "text": 1, "restNonce": 1 } });
        let report = browser.scenario(json!([{ "goto": "/?key=InAddress" }, call]));
        assert_eq!(report.exit_code(), 1);
        for output in renderings(&report) {
            for secret in [secret, "InAddress", "UnderItsName", "TypedInput"] {
                assert!(!output.contains(secret), "{secret} in {output}");
            }
        }
    }
}

#[test]
fn an_ordinary_error_is_left_readable() {
    for message in ["SyntaxError: Unexpected token '<'", "ReferenceError: nonce is not defined", "Error: a?b:c"] {
        let errors = json!({ "clues": [thrown(message, &format!("{SITE}a.js?ver=1"))] });
        let report = Browser::with(&["a"]).answering("open", errors).tour();
        assert_eq!(report.findings[0].message, format!("Uncaught {message}"));
        assert_eq!(report.findings[0].sources[0].to_string(), "/a.js:7");
    }
}

#[test]
fn a_check_that_could_not_run_says_so_in_every_format() {
    let mut run = Run::new(Options { target: "https://me:BasicSecret@a.example/".into(), ..options() });
    run.abandon("No browser.", 1.0);
    let report = run.report();
    let [terminal, json, junit, html] = renderings(&report);
    let json: Value = serde_json::from_str(&json).unwrap();
    assert_eq!((report.exit_code(), terminal.as_str()), (2, "Could not run:\nNo browser.\n"));
    assert_eq!((&json["verdict"], &json["target"]), (&json!("could_not_run"), &json!("https://a.example/")));
    assert_eq!(elements(&junit), ["testsuites", "testsuite", "testcase", "error"]);
    assert!(junit.contains(r#"tests="1" failures="0" errors="1""#));
    assert!(html.contains("<h1>Could not run</h1><pre>No browser.</pre>"));
}
