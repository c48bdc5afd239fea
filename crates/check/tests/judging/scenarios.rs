use serde_json::{Value, json};
use toolhoist_check::scenario::{Action, Call, FAILURE_CODES, Step, Wanted, describe_mistakes, parse};
use toolhoist_core::FailureCode;

const SCHEMA: &str = include_str!("../../scenario.schema.json");

fn mistakes(text: &str) -> String {
    describe_mistakes("s.json", &parse(text).unwrap_err())
}

#[test]
fn a_step_keeps_its_line_and_a_null_result_is_a_result() {
    let steps = parse("{ \"steps\": [\n{ \"back\": true },\n\n{ \"call\": \"a\", \"result\": null }] }").unwrap();
    let call = Call { tool: "a".into(), input: json!({}), wanted: Wanted::Result(Value::Null), save: vec![] };
    assert_eq!(
        steps,
        [Step { line: 2, name: None, action: Action::Back }, Step { line: 4, name: None, action: Action::Call(call) }]
    );
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = parse("{ \"steps\": [\n{ \"goto\": \"/a//b\" }] }");
    for text in [
        "{ \"steps\": [\r\n{ \"goto\": \"/a//b\" }] }\r\n",
        "{ \"steps\": [ // the front page\n{ \"goto\": \"/a//b\", },], /* end */ }",
        "{ steps: [\n{ goto: '/a//b' }] }",
        "{\u{a0}\"steps\": [\n\t{ \"goto\": \"\\/a\\/\\/b\" }] }",
    ] {
        assert_eq!(parse(text), clean, "{text}");
    }
}

#[test]
fn every_mistake_is_reported_with_its_line_and_the_nearest_key() {
    let text = r#"{
  "steps": [
    { "gotto": "/" },
    { "expect": { "presnt": ["a"] } },
    { "call": "a", "inputs": {} },
    { "Reload": true }
  ]
}"#;
    let expected = r#"s.json:3:7: Unknown key "gotto". Did you mean "goto"?
s.json:4:19: Unknown key "presnt". Did you mean "present"?
s.json:5:20: Unknown key "inputs". Did you mean "input"?
s.json:6:7: Unknown key "Reload". Did you mean "reload"?"#;
    assert_eq!(mistakes(text), expected);
}

#[test]
fn a_mistake_names_its_cause() {
    for (text, cause) in [
        ("", "1:1: The file is empty"),
        ("[]", "This is not an object"),
        ("{\n\"steps\": [{ \"goto\": \"/\" }\n{ \"back\": true }] }", "2:26: This is not JSON"),
        (r#"{ "step": [] }"#, r#"Did you mean "steps"?"#),
        (r#"{ "steps": [{ "goto": "/a", "goto": "/b" }] }"#, r#""goto" is given twice"#),
        (r#"{ "steps": [{ "navigate": "/" }] }"#, "The keys here are: goto, login"),
        (r#"{ "steps": [{ "present": ["a"] }] }"#, r#"It belongs in { "expect""#),
        (r#"{ "steps": [{ "expect": { "absent": ["shop/buy"] } }] }"#, "ns__name"),
        (r#"{ "steps": [{ "call": "a", "error": "tool_eror" }] }"#, r#"Did you mean "tool_error"?"#),
        (r#"{ "steps": [{ "login": "true" }] }"#, "without quotes"),
        (r#"{ "steps": [{ "fill": "a" }] }"#, r#""fill" needs a "value""#),
        (r#"{ "steps": [{ "call": "a", "save": { "id": "id" } }] }"#, "result.items[0].id"),
        (
            r#"{ "steps": [{ "call": "a", "save": { "book": "result" } }, { "goto": "/${bok}" }] }"#,
            r#"No earlier step saves "bok". Did you mean "book"?"#,
        ),
        (&" ".repeat(2 << 20), "over 1 MiB"),
        (&"[".repeat(100_000), "This is not JSON"),
    ] {
        assert!(mistakes(text).contains(cause), "{}", mistakes(text));
    }
}

#[test]
fn a_flood_of_mistakes_is_cut_short() {
    let text = mistakes(&json!({ "steps": vec![1; 500] }).to_string());
    assert_eq!(text.lines().count(), 21);
    assert!(text.ends_with("s.json has 480 more mistakes."));
}

#[test]
fn the_published_schema_accepts_exactly_what_the_parser_does() {
    let mut compiler = boon::Compiler::new();
    let mut schemas = boon::Schemas::new();
    compiler.add_resource("https://scenario.invalid/", serde_json::from_str(SCHEMA).unwrap()).unwrap();
    let index = compiler.compile("https://scenario.invalid/", &mut schemas).unwrap();

    let scalars =
        json!([true, false, null, 1, "", " ", "/", "/a?b=c", "//a", "a", "a*", "a b", "http://a/", "timeout"]);
    let nested = json!([{}, [], ["a"], [""], ["a/b"], ["*"], [1], { "a": 1 }]);
    let mut values: Vec<Value> = [scalars, nested].iter().flat_map(|list| list.as_array().unwrap().clone()).collect();
    for list in ["present", "absent", "dropped", "exactly", "text", "noText", "other"] {
        let lists: Vec<Value> = values[..22].iter().map(|value| json!({ list: value })).collect();
        values.extend(lists);
    }
    values.push(json!({ "present": [], "absent": ["a"] }));
    values.extend([json!("true"), json!({ "a": "result.b[0]" }), json!({ "a": "b" }), json!({ "a b": "result" })]);
    let keys =
        "goto login click fill value back reload expect call input result error save activate deactivate name other";
    let bases = [
        json!({}),
        json!({ "call": "a" }),
        json!({ "call": "a", "result": 1 }),
        json!({ "back": true }),
        json!({ "fill": "a" }),
    ];

    let mut files = vec![json!({})];
    for value in &values {
        let step = json!({ "back": true });
        files.extend([value.clone(), json!({ "steps": value }), json!({ "steps": [value] })]);
        files.extend(["$schema", "other"].map(|key| json!({ "steps": [step], key: value })));
        for (base, key) in bases.iter().flat_map(|base| keys.split(' ').map(move |key| (base, key))) {
            files.push(json!({ "steps": [crate::support::merged(base.clone(), json!({ key: value }))] }));
        }
    }
    let mut accepted = 0;
    for file in &files {
        let parsed = parse(&file.to_string());
        assert_eq!(parsed.is_ok(), schemas.validate(file, index).is_ok(), "{file}: {parsed:?}");
        accepted += usize::from(parsed.is_ok());
    }
    assert!(accepted > 100 && accepted < files.len() / 2, "{accepted} of {}", files.len());
}

#[test]
fn the_failure_codes_are_the_proxys_and_the_schemas() {
    let schema: Value = serde_json::from_str(SCHEMA).unwrap();
    assert_eq!(schema["definitions"]["call"]["properties"]["error"]["examples"], json!(FAILURE_CODES));
    let refusal = serde_json::from_value::<FailureCode>(json!("")).unwrap_err().to_string();
    assert!(refusal.ends_with(&format!("one of `{}`", FAILURE_CODES.join("`, `"))), "{refusal}");
}
