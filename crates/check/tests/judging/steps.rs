use serde_json::{Value, json};
use toolhoist_check::report::StepStatus;
use toolhoist_check::run::Run;

use crate::support::{Browser, SITE, first_message, merged, options};

#[test]
fn an_answer_is_matched_inside_json_text_to_the_last_digit_and_an_http_error_must_be_expected() {
    let response = |status: u16, text: &str| json!({ "httpStatusCode": status, "text": text });
    let refused = r#"The site answered with HTTP status 401. To expect that, add "result": { "httpStatusCode": 401 }."#;
    for (wanted, result, message) in [
        (json!({ "result": { "text": [{ "id": 5 }] } }), response(200, r#"[{"id":5,"b":1}]"#), None),
        (
            json!({ "result": { "text": { "id": 5 } } }),
            response(200, r#"{"id":6}"#),
            Some("result.text.id should be 5, but is 6."),
        ),
        (
            json!({ "result": { "text": {} } }),
            response(200, "<p>"),
            Some(r#"result.text should be an object, but is "<p>"."#),
        ),
        (
            json!({ "result": 9007199254740992_u64 }),
            json!("9007199254740993"),
            Some("result should be 9007199254740992, but is 9007199254740993."),
        ),
        (
            json!({ "result": [9007199254740993_u64, 0.1, 100, 0] }),
            json!("[9007199254740993, 0.10000000000000001, 1e2, -0]"),
            None,
        ),
        (
            json!({ "input": { "id": 9007199254740993_u64 } }),
            json!(1),
            Some("The input has a whole number that a browser would round. Give it as text."),
        ),
        (json!({}), response(401, ""), Some(refused)),
        (json!({ "result": {} }), response(401, ""), Some(refused)),
        (json!({ "result": { "httpStatusCode": 401 } }), response(401, ""), None),
        (json!({ "result": { "text": { "code": "no" } } }), response(401, r#"{"code":"no"}"#), None),
    ] {
        let step = merged(json!({ "call": "playground_request" }), wanted);
        let report = Browser::with(&[]).answering("call", json!({ "result": result })).scenario(json!([step]));
        assert_eq!(first_message(&report), message, "{step} against {result}");
    }
}

#[test]
fn a_saved_value_keeps_its_type_and_stays_out_of_titles() {
    let result = json!({ "text": r#"{"items":[{"id":7}]}"#, "link": format!("{SITE}seven/") });
    let mut browser = Browser::with(&["a"]).answering("call", json!({ "result": result }));
    let report = browser.scenario(json!([
        { "call": "a", "save": { "id": "result.text.items[0].id", "link": "result.link" } },
        { "call": "a", "input": { "ids": ["${id}"], "text": "No. ${id}" } },
        { "goto": "${link}" },
        { "name": "Type it", "fill": "#n-${id}", "value": "${id}" },
        { "call": "a", "save": { "id": "result.gone" } },
    ]));
    assert_eq!(browser.commands[2]["input"], json!({ "ids": [7], "text": "No. 7" }));
    assert_eq!(browser.commands[3]["url"], format!("{SITE}seven/"));
    assert_eq!(browser.commands[4], json!({ "do": "fill", "selector": "#n-7", "value": "7" }));
    assert_eq!([&report.steps[3].title, &report.steps[4].title], ["goto ${link}", "Type it"]);
    assert_eq!(first_message(&report), Some("There is no result.gone to save."));
}

#[test]
fn an_old_scenario_keeps_its_meaning() {
    let mut browser = Browser::with(&["a"]);
    browser.scenario(json!([{ "goto": "/blog/" }, { "call": "a", "input": { "template": "${name}" } }]));
    assert_eq!(browser.commands[0]["url"], format!("{SITE}blog/"));
    assert_eq!(browser.commands[1]["input"], json!({ "template": "${name}" }));
}

#[test]
fn the_exact_list_and_the_text_are_held_to_a_page_that_has_settled() {
    for (expectation, message) in [
        (json!({ "exactly": ["a", "l*"], "text": "It's two words", "noText": ["three"] }), None),
        (json!({ "exactly": ["a"] }), Some("The page also offers late.")),
        (json!({ "exactly": [] }), Some("The page also offers a, late.")),
        (json!({ "text": ["two", "three"] }), Some(r#"The page does not show "three"."#)),
        (json!({ "noText": "two" }), Some(r#"The page shows "two"."#)),
    ] {
        let mut browser =
            Browser::with(&["a", "late"]).answering(r#""readText":true"#, json!({ "result": "It’s two\n words" }));
        browser.tools[1].0 = 1000.0;
        assert_eq!(first_message(&browser.scenario(json!([{ "expect": expectation }]))), message, "{expectation}");
    }
}

#[test]
fn each_of_several_scenarios_starts_afresh_whatever_became_of_the_last() {
    let mut run = Run::new(options());
    for (file, steps) in [
        ("a.json", json!([{ "login": true }, { "call": "gone" }, { "back": true }])),
        ("b.json", json!([{ "goto": "/" }])),
    ] {
        run.read_scenario(file, &json!({ "steps": steps }).to_string()).unwrap();
    }
    run.begin_in_sandbox(SITE.parse().unwrap(), 0.0).unwrap();
    let mut browser = Browser::with(&["a"]);
    let report = browser.drive(run);
    let commands: Vec<&Value> = browser.commands.iter().map(|command| &command["do"]).collect();
    assert_eq!(commands, ["login", "open", "reset", "open"]);
    let last = report.steps.last().unwrap();
    assert_eq!((last.scenario.as_deref(), last.status, report.exit_code()), (Some("b.json"), StepStatus::Passed, 1));
    assert_eq!(report.junit().unwrap().matches("<testsuite ").count(), 2);
}
