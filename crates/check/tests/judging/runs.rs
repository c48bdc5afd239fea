use serde_json::{Value, json};
use toolhoist_check::report::StepStatus;
use toolhoist_check::run::{Command, Run};

use crate::support::{Browser, SITE, codes, first_message, options, read, thrown, tool};

fn late_browser() -> Browser {
    let dropped = tool("playground_x", json!({ "status": "dropped", "reason": "reserved_name" }));
    let gateway = tool("cart_far", json!({ "status": "gateway", "reason": "over_budget" }));
    let tools =
        vec![(0.0, tool("cart_add", json!({}))), (0.0, dropped), (0.0, gateway), (2000.0, tool("late", json!({})))];
    Browser { tools, ..Browser::default() }
}

#[test]
fn the_tour_waits_for_a_pending_timer_but_not_for_ever() {
    assert!(late_browser().tour().pages.iter().all(|page| page.tools.contains_key("late")));
    let polling = Browser::with(&["a"]).answering("do", json!({ "requests": 1 })).tour();
    assert!(polling.steps.iter().all(|step| (5000.0..5200.0).contains(&step.duration_ms)));
    assert!(Browser::with(&["a"]).tour().steps.iter().all(|step| step.duration_ms <= 200.0));
}

#[test]
fn a_check_that_observed_nothing_does_not_pass() {
    let no_tools = Browser::with(&[]).tour();
    assert_eq!((no_tools.exit_code(), codes(&no_tools)), (1, vec!["no_tools".into()]));
    let blind = || Browser::with(&[]).answering("open", json!({ "records": [] }));
    assert_eq!(blind().tour().exit_code(), 2);
    assert_eq!(blind().scenario(json!([{ "expect": { "absent": ["*"] } }])).exit_code(), 2);
    assert_eq!(Browser::with(&[]).scenario(json!([{ "expect": { "absent": ["*"] } }])).exit_code(), 0);
}

#[test]
fn a_page_that_breaks_is_a_finding_and_the_tour_goes_on() {
    for (answer, code, exit_code) in [
        (json!({ "status": 500 }), "page_failed", 1),
        (json!({ "failure": "No answer." }), "page_failed", 1),
        (
            json!({ "clues": [{ "page": SITE, "type": "php", "level": "fatal", "message": "Uncaught Error\nStack trace:" }] }),
            "page_failed",
            1,
        ),
        (json!({ "listed": [] }), "not_listed", 1),
        (json!({ "status": 403 }), "http_error", 0),
        (json!({ "url": "https://sso.example/?ticket=1", "failure": "Blocked." }), "left_site", 0),
        (json!({ "clues": [thrown("Error: x", "")] }), "page_error", 0),
    ] {
        let report = Browser::with(&["a"]).answering("wp-login.php", answer).tour();
        assert_eq!((codes(&report), report.exit_code(), report.pages.len()), (vec![code.into()], exit_code, 9));
    }
}

#[test]
fn a_login_that_does_not_hold_ends_the_run_unless_the_scenario_logged_out() {
    let browser = || {
        Browser::with(&["a"])
            .answering("wp-admin", json!({ "url": format!("{SITE}wp-login.php?reauth=1") }))
            .answering("click", json!({ "url": format!("{SITE}wp-login.php?loggedout=true"), "status": 200 }))
    };
    assert_eq!(browser().tour().exit_code(), 2);
    assert_eq!(
        browser().scenario(json!([{ "login": true }, { "click": "a" }, { "goto": "/wp-admin/" }])).exit_code(),
        0
    );
}

#[test]
fn expectations_wait_and_say_why_they_fail() {
    for (expectation, message) in [
        (
            json!({ "present": ["cart_*", "cart_far", "late"], "absent": ["cart", "playground_x"], "dropped": ["*_x"] }),
            None,
        ),
        (json!({ "absent": ["late"] }), Some("late should be absent, but an agent can call it.")),
        (json!({ "present": ["cart_ad"] }), Some("cart_ad is missing: nothing registered it. Did you mean cart_add?")),
        (json!({ "present": ["x"] }), Some("x is missing: the page offers cart_add, cart_far, late.")),
        (
            json!({ "present": ["playground_x"] }),
            Some("playground_x is missing: the proxy dropped it (reserved_name)."),
        ),
        (json!({ "dropped": ["cart_add"] }), Some("cart_add was not dropped: an agent can call it.")),
    ] {
        let report = late_browser().scenario(json!([{ "expect": expectation }, { "reload": true }]));
        assert_eq!((first_message(&report), report.exit_code()), (message, u8::from(message.is_some())));
        assert_eq!(report.steps.last().unwrap().status, StepStatus::Passed);
    }
}

#[test]
fn nothing_is_called_after_a_step_that_changes_state_has_failed() {
    let mut browser = Browser::with(&["pay"]).answering("click", json!({ "failure": "No element matches." }));
    let report = browser.scenario(json!([{ "click": "#cheap" }, { "call": "pay" }]));
    let statuses: Vec<_> = report.steps.iter().map(|step| step.status).collect();
    assert_eq!(statuses, [StepStatus::Passed, StepStatus::Failed, StepStatus::Skipped]);
    assert!(browser.commands.iter().all(|command| command["do"] != "call"));
}

#[test]
fn a_call_waits_for_its_tool_and_runs_once() {
    let mut browser = late_browser();
    let report = browser.scenario(json!([{ "call": "late", "input": { "n": 1 } }, { "call": "never" }]));
    assert_eq!(browser.commands[1..], [json!({ "do": "call", "tool": "late", "input": { "n": 1 } })]);
    assert!(report.steps[1].duration_ms >= 2000.0);
    assert!(first_message(&report).unwrap().starts_with("never is missing"));
}

#[test]
fn an_answer_is_held_to_its_subset_or_its_code() {
    let thrown = json!({ "isError": true, "error": { "code": "tool_error", "message": "No.", "details": { "code": "rest_forbidden" } } });
    let own = json!({ "isError": true, "content": [{ "type": "text", "text": "No." }] });
    let cases: [(Value, &Value, Option<&str>); 14] = [
        (json!({ "result": { "a": [{ "b": 1.0 }] } }), &json!({ "a": [{ "b": 1, "c": 2 }], "d": 3 }), None),
        (json!({ "result": { "a": 1 } }), &json!(r#"{"a":1,"b":2}"#), None),
        (json!({ "result": null }), &Value::Null, None),
        (json!({ "result": "1" }), &json!("1"), None),
        (json!({ "result": null }), &json!(0), Some("result should be null, but is 0.")),
        (json!({ "result": { "a": 1 } }), &json!({ "a": "1" }), Some(r#"result.a should be 1, but is "1"."#)),
        (json!({ "result": { "a": null } }), &json!({ "b": 1 }), Some("result.a is missing. Its object has b.")),
        (json!({ "result": [] }), &json!([1]), Some("result should be a list of 0, but is a list of 1.")),
        (json!({ "result": {} }), &thrown, Some("It failed with tool_error (rest_forbidden): No.")),
        (json!({}), &own, Some("It failed with tool_error: No.")),
        (json!({ "error": "tool_error" }), &thrown, None),
        (json!({ "error": "rest_forbidden" }), &thrown, None),
        (json!({ "error": "denied" }), &own, Some("It should fail with denied, but failed with tool_error: No.")),
        (
            json!({ "error": "denied" }),
            &json!({ "error": { "code": "denied" } }),
            Some("It should fail with denied, but succeeded."),
        ),
    ];
    for (wanted, result, message) in cases {
        let step = crate::support::merged(json!({ "call": "a" }), wanted);
        let report = Browser::with(&["a"]).answering("call", json!({ "result": result })).scenario(json!([step]));
        assert_eq!(first_message(&report), message, "{step} against {result}");
    }
}

#[test]
fn a_result_is_held_to_the_output_schema_even_if_the_call_withdraws_the_tool() {
    let schema = json!({ "type": "object", "properties": { "n": { "type": "integer" } }, "required": ["n"] });
    for (result, breaks) in [
        (json!({ "n": 1 }), false),
        (json!(r#"{"n":1}"#), false),
        (json!({ "content": [], "structuredContent": { "n": 1 } }), false),
        (json!({ "isError": true }), false),
        (json!({ "n": "1" }), true),
        (json!([]), true),
    ] {
        let browser =
            Browser { tools: vec![(0.0, tool("a", json!({ "outputSchema": schema })))], ..Browser::default() };
        let report =
            browser.answering("call", json!({ "result": result, "tools": [] })).scenario(json!([{ "call": "a" }]));
        assert_eq!(codes(&report) == ["result_mismatch"], breaks, "{result}");
    }
}

#[test]
fn a_view_transition_that_was_cut_short_is_no_fault_of_the_page() {
    let message = "InvalidStateError: Transition was aborted because of invalid state. ViewTransition opt-in disabled";
    let errors = json!({ "clues": [thrown(message, "")] });
    assert!(Browser::with(&["a"]).answering("open", errors).tour().findings.is_empty());
}

#[test]
fn the_next_page_is_rendered_ahead_only_for_the_same_user_and_while_the_open_one_waits_for_nothing() {
    let mut touring = Browser::with(&["a"]);
    touring.tour();
    let logged_in = ["/?p=1", "/?s=hello", "/wp-admin/", "/wp-admin/post-new.php"];
    assert_eq!(touring.ahead, [&["/?p=1", "/?s=hello", "/wp-login.php"][..], &logged_in].concat());

    let absent = |name: &str| json!({ "expect": { "absent": [name] } });
    let steps =
        json!([absent("x"), { "goto": "/one" }, absent("a"), { "goto": "/two" }, absent("x"), { "reload": true }]);
    for (requests, expected) in [(0, vec!["/one"]), (1, vec![])] {
        let mut browser = Browser::with(&["a"]).answering("do", json!({ "requests": requests }));
        browser.scenario(steps.clone());
        assert_eq!(browser.ahead, expected);
    }
}

#[test]
fn one_slow_look_that_finds_nothing_is_not_quiet() {
    let mut run = Run::new(options());
    run.read_scenario("s.json", r#"{ "steps": [{ "expect": { "absent": ["a"] } }] }"#).unwrap();
    run.begin_in_sandbox(SITE.parse().unwrap(), 0.0).unwrap();
    run.advance(None);
    let mut goes_on = |now: f64, requests: u8| {
        let next = run.advance(Some(read(&json!({ "now": now, "url": SITE, "requests": requests }))));
        matches!(next, Some(Command::Watch { .. }))
    };
    assert_eq!([goes_on(0.0, 1), goes_on(900.0, 0), goes_on(1000.0, 0)], [true, true, false]);
}
