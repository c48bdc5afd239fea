//! Compares a page's tools and text with what a scenario expects. Each function gives what is wrong, or nothing.

use wildmatch::WildMatch;

use crate::scenario::Expectation;
use crate::text::{nearest, shorten, some_of, wire_name};
use crate::tool::Tool;

pub enum Unmet<'a> {
    Missing(&'a str),
    Unwanted(Vec<&'a str>),
    NotDropped(&'a str),
    Unlisted(Vec<&'a str>),
    TextMissing(&'a str),
    TextPresent(&'a str),
}

pub fn unmet<'a>(expectation: &'a Expectation, tools: &'a [Tool], text: &str) -> Vec<Unmet<'a>> {
    let wanted = expectation.present.iter().chain(expectation.exactly.iter().flatten());
    let missing = wanted.filter(|name| !matching(name, tools).any(Tool::is_reachable));
    let unwanted = expectation.absent.iter().filter_map(|name| {
        let found: Vec<&str> = matching(name, tools).filter(|t| t.is_reachable()).map(|t| t.name.as_str()).collect();
        (!found.is_empty()).then_some(Unmet::Unwanted(found))
    });
    let kept = expectation.dropped.iter().filter(|name| matching(name, tools).all(Tool::is_reachable));
    let mut found: Vec<Unmet> = missing.map(|name| Unmet::Missing(name)).chain(unwanted).collect();
    found.extend(kept.map(|name| Unmet::NotDropped(name)));
    if let Some(names) = &expectation.exactly {
        let listed: Vec<WildMatch> = names.iter().map(|name| WildMatch::new(name)).collect();
        let others =
            tools.iter().filter(|tool| tool.is_reachable() && !listed.iter().any(|name| name.matches(&tool.name)));
        let others: Vec<&str> = others.map(|tool| tool.name.as_str()).collect();
        found.extend((!others.is_empty()).then_some(Unmet::Unlisted(others)));
    }
    // Lines break where the window's width has them, and WordPress curls the quotes of a post.
    let plain = |text: &str| {
        text.split_whitespace().collect::<Vec<_>>().join(" ").replace(['‘', '’'], "'").replace(['“', '”'], "\"")
    };
    let text = plain(text);
    found.extend(
        expectation.text.iter().filter(|part| !text.contains(&plain(part))).map(|part| Unmet::TextMissing(part)),
    );
    found.extend(
        expectation.no_text.iter().filter(|part| text.contains(&plain(part))).map(|part| Unmet::TextPresent(part)),
    );
    found
}

fn matching<'a>(pattern: &str, tools: &'a [Tool]) -> impl Iterator<Item = &'a Tool> + use<'a> {
    let pattern = WildMatch::new(pattern);
    tools.iter().filter(move |tool| pattern.matches(&tool.name))
}

impl Unmet<'_> {
    /// `history` says what became of a name that is not on offer now.
    pub fn explain(&self, tools: &[Tool], history: impl Fn(&WildMatch) -> Option<String>) -> String {
        let why_not_offered = |name: &str| {
            let names = || tools.iter().filter(|tool| tool.is_reachable()).map(|tool| tool.name.as_str());
            history(&WildMatch::new(name)).unwrap_or_else(|| match nearest(name, names()) {
                Some(near) => format!("nothing registered it. Did you mean {near}?"),
                None if names().next().is_none() => "the page offers no tools.".into(),
                None => format!("the page offers {}.", some_of(&names().collect::<Vec<_>>(), 8)),
            })
        };
        match *self {
            Self::Missing(name) => match matching(name, tools).find_map(|tool| tool.reason.as_ref()) {
                Some(reason) => format!("{name} is missing: the proxy dropped it ({}).", wire_name(reason)),
                None => format!("{name} is missing: {}", why_not_offered(name)),
            },
            Self::Unwanted(ref found) => format!("{} should be absent, but an agent can call it.", some_of(found, 8)),
            Self::NotDropped(name) if matching(name, tools).next().is_some() => {
                format!("{name} was not dropped: an agent can call it.")
            }
            Self::NotDropped(name) => format!("{name} was not dropped: {}", why_not_offered(name)),
            Self::Unlisted(ref found) => format!("The page also offers {}.", some_of(found, 8)),
            Self::TextMissing(part) => format!("The page does not show \"{}\".", shorten(part, 120)),
            Self::TextPresent(part) => format!("The page shows \"{}\".", shorten(part, 120)),
        }
    }
}
