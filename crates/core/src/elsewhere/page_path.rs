//! The path by which a page is remembered. It must lead back to the page, and opening it must repeat no action.

use crate::redact::{is_telling, rewrite_query};

/// Keys that choose what a page shows, besides those that the timeline keeps.
const VIEWING_KEYS: [&str; 9] = ["s", "tag", "author", "m", "name", "pagename", "attachment_id", "lang", "view"];
const VIEWING_ACTIONS: [&str; 8] = ["edit", "editcomment", "view", "list", "new", "add", "register", "lostpassword"];
/// A key with one of these in it carries a secret, or asks for something to be done.
const SUSPECT_WORDS: [&str; 19] = [
    "nonce", "key", "token", "secret", "pass", "sig", "hash", "code", "auth", "action", "delete", "remove", "activate",
    "reset", "updated", "message", "referer", "redirect", "return",
];

pub(crate) fn page_path(path: &str) -> String {
    // wp-admin acts only on a nonce, so there a plugin's own keys are safe to keep. Elsewhere `?add-to-cart=5` is enough.
    let is_admin = path.starts_with("/wp-admin/");
    let is_kept = |key: &str, value: &str| match key {
        "action" => VIEWING_ACTIONS.contains(&value),
        _ if is_telling(key, value) => true,
        _ if looks_random(value) => false,
        _ => VIEWING_KEYS.contains(&key) || (is_admin && !is_suspect(key)),
    };
    let mut kept = rewrite_query(path, &|pair, key, value| is_kept(key, value).then_some(pair));
    // An app in wp-admin often keeps its screen in the fragment.
    if let Some((_, route)) =
        path.split_once("#/").filter(|(_, route)| is_admin && !is_suspect(route) && !looks_random(route))
    {
        kept.extend(["#/", route]);
    }
    kept
}

fn is_suspect(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    SUSPECT_WORDS.iter().any(|word| text.contains(word))
}

/// A nonce has ten hexadecimal digits, and keys are longer.
fn looks_random(text: &str) -> bool {
    let is_random =
        |word: &str| word.len() >= 20 || (word.len() >= 10 && word.bytes().any(|byte| byte.is_ascii_digit()));
    text.split(|letter: char| !letter.is_ascii_alphanumeric()).any(is_random)
}
