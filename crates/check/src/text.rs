//! Small pieces of wording that every report shares.

use std::borrow::Cow;

/// Whether a character would steer a terminal, reorder a line or break an XML file.
fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether a character takes no room on a screen. White space does.
pub fn is_hidden(c: char) -> bool {
    let is_format = matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{206f}' | '\u{feff}');
    let is_filler = matches!(c, '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}');
    let is_selector_or_tag = matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e0fff}');
    is_format || is_filler || is_selector_or_tag || steers(c) && !matches!(c, '\t' | '\n' | '\r')
}

pub fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the crate's own patterns are valid")
}

/// Puts `report_2` before `report_10`.
pub fn natural(left: &str, right: &str) -> std::cmp::Ordering {
    alphanumeric_sort::compare_str(left, right)
}

pub fn kibibytes(bytes: f64) -> String {
    format!("{:.1} KiB", bytes / 1024.0).replace(".0 ", " ")
}

/// JSON that is safe to print. `serde_json` escapes only the controls below U+0020.
pub fn printable_json(value: &impl serde::Serialize) -> serde_json::Result<String> {
    let mut text = String::new();
    for c in serde_json::to_string_pretty(value)?.chars() {
        if c != '\n' && steers(c) { text += &format!("\\u{:04x}", u32::from(c)) } else { text.push(c) }
    }
    Ok(text + "\n")
}

/// Spells out the characters that steer.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(steers) {
        return text.into();
    }
    text.chars().map(|c| if steers(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    text.char_indices().nth(limit).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = shorten(word, 128).trim().to_lowercase();
    let scored = candidates.into_iter().map(|candidate| {
        let shorter = word.len().min(candidate.len());
        let distance = strsim::osa_distance(&word, &candidate.to_lowercase());
        (distance <= (shorter / 3).max(1) || shorter >= 4 && distance <= 2).then_some((distance, candidate))
    });
    scored.flatten().min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}

/// The first `limit` items, and how many more there are.
pub fn some_of(items: &[impl AsRef<str>], limit: usize) -> String {
    let shown = items.iter().take(limit).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if items.len() > limit { format!("{shown} and {} more", items.len() - limit) } else { shown }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn duration(ms: f64) -> String {
    if ms < 999.5 { format!("{ms:.0} ms") } else { format!("{:.1} s", ms / 1000.0) }
}

/// The name that an enum's variant has in JSON.
pub fn wire_name(variant: &impl serde::Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
}
