use serde_json::json;
use toolhoist_check::secrets::Secrets;

const SECRET: &str = "Zq\"9! Hunter2";

#[test]
fn a_secret_is_hidden_by_its_key_however_it_is_wrapped_and_wherever_it_is_cut() {
    let bodies = [
        json!({ "password": SECRET }),
        json!({ "pass1": SECRET }),
        json!({ "user_pass": SECRET }),
        json!({ "userPass": SECRET }),
        json!({ "private_key": SECRET }),
        json!({ "tokens": { "access": SECRET } }),
        json!({ "api_keys": ["a", SECRET] }),
        json!({ "headers": [["X-Auth-Token", SECRET]] }),
        json!([{ "value": SECRET, "name": "pwd" }]),
        json!(format!("log=me&pwd={SECRET}&a=b")),
    ];
    for body in bodies {
        for input in [json!({ "a": 1, "body": body }), json!({ "a": 1, "body": body.to_string() })] {
            let whole = input.to_string();
            // The proxy keeps only the start of an input.
            for end in 1..=whole.len() {
                let cleaned = Secrets::default().clean_payload(&whole[..end]);
                assert!(!cleaned.contains("Zq") && !cleaned.contains("Hunter"), "{} became {cleaned}", &whole[..end]);
            }
            assert!(Secrets::default().clean_payload(&whole).starts_with(r#"{"a":1,"body":"#));
        }
    }
}

#[test]
fn what_is_no_secret_stays_and_a_long_payload_is_cut_after_it_is_cleaned() {
    let plain = json!({ "time": 1799000000, "isbn": "0141439548", "passengers": 2, "bypass": "yes", "author": "Eliot", "text": "[gallery] a=b" }).to_string();
    assert_eq!(Secrets::default().clean_payload(&plain), plain);
    let long = json!({ "token": "x".repeat(5000), "title": "Hi", "text": "y".repeat(5000) }).to_string();
    let cleaned = Secrets::default().clean_payload(&long);
    assert!(
        cleaned.starts_with(r#"{"token":"[hidden]","title":"Hi""#) && cleaned.ends_with('…') && cleaned.len() < 700
    );
}

#[test]
fn a_nonce_with_no_letter_is_known_by_the_call_that_asked_for_it() {
    let mut secrets = Secrets::default();
    secrets.add_answer(r#"{"url":"/wp-admin/admin-ajax.php?action=rest-nonce"}"#, r#"{"text":"0123456789"}"#);
    assert_eq!(secrets.clean("got 0123456789"), "got [hidden]");
}
