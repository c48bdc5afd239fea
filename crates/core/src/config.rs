//! The options of `attach`, checked.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::names::{self, NamePolicy};
use crate::site::{Site, origin_of};
use crate::{Budget, Kind, Millis, PageValue, limits};

/// Browsers fire a longer timer at once.
const LONGEST_TIMEOUT: Millis = i32::MAX as Millis;
/// Leaves room for the names of the proxy's own tools.
const LONGEST_PREFIX: usize = 64;

const OPTIONS: [&str; 9] =
    ["origins", "reserved", "prefix", "timeoutMs", "budget", "trusted", "recordPayloads", "authorize", "builtins"];

/// How one proxy behaves.
#[derive(Clone, Debug)]
pub struct Config {
    pub(crate) origins: Vec<String>,
    pub(crate) names: NamePolicy,
    pub(crate) timeout: Millis,
    pub(crate) budget: Budget,
    pub(crate) trusted: bool,
    pub(crate) asks_consent: bool,
    pub(crate) site: Option<Site>,
    pub(crate) records_payloads: bool,
}

impl Config {
    /// Reads an options object, or says which option is wrong.
    ///
    /// `frame_origin` is the default for `origins`. Without it there is no frame, and no option that needs one.
    pub fn read<V: PageValue>(options: &V, frame_origin: Option<&str>) -> Result<Self, String> {
        let mut config = Self {
            origins: frame_origin.map(String::from).into_iter().collect(),
            names: NamePolicy::default(),
            timeout: 60_000.0,
            budget: Budget::default(),
            trusted: false,
            asks_consent: false,
            site: None,
            records_payloads: false,
        };
        for (name, value) in members("", options, &OPTIONS)? {
            let wrong = |expected| wrong(name, expected);
            match (name, value.kind()) {
                ("origins" | "builtins", _) if frame_origin.is_none() => {
                    return Err(wrong("left out: it needs an iframe"));
                }
                ("origins", _) => {
                    config.origins =
                        texts(&value, exact_origin::<V>).filter(|origins| !origins.is_empty()).ok_or_else(|| {
                            wrong("a list of exact origins such as https://site.example: no path, no wildcard")
                        })?;
                }
                ("reserved", _) => config.names.reserve(
                    texts(&value, names::pattern)
                        .ok_or_else(|| wrong("a list of tool names, each exact or ending in *"))?,
                ),
                ("prefix", _) => {
                    config.names.prefix = value
                        .excerpt(LONGEST_PREFIX + 1)
                        .filter(|prefix| prefix.len() <= LONGEST_PREFIX && names::has_valid_characters(prefix))
                        .ok_or_else(|| wrong("at most 64 letters, digits, _, . or -"))?;
                }
                ("timeoutMs", Kind::Number(timeout)) if timeout > 0.0 && timeout <= LONGEST_TIMEOUT => {
                    config.timeout = timeout
                }
                ("timeoutMs", _) => return Err(wrong("a number above 0 and below 2^31")),
                ("budget", _) => config.budget = budget(&value)?,
                ("trusted", Kind::Bool(flag)) => config.trusted = flag,
                ("recordPayloads", Kind::Bool(flag)) => config.records_payloads = flag,
                ("trusted" | "recordPayloads", _) => return Err(wrong("true or false")),
                ("authorize", Kind::Function) => config.asks_consent = true,
                ("authorize", _) => return Err(wrong("a function")),
                _ => config.site = Some(site(&value)?),
            }
        }
        match &config.site {
            Some(site) if !config.origins.iter().any(|origin| origin == origin_of(site.url())) => {
                Err(wrong("builtins.siteUrl", "on one of the origins"))
            }
            _ => Ok(config),
        }
    }

    /// Has every call wait for [`Input::Consent`](crate::Input::Consent), as the `authorize` option does.
    pub fn asking_consent(self) -> Self {
        Self { asks_consent: true, ..self }
    }
}

fn wrong(option: &str, expected: &str) -> String {
    format!("Toolhoist: \"{option}\" must be {expected}.")
}

/// The members of the options object at `path`. As in the web's own APIs, an inherited one counts and `undefined` does not.
fn members<V: PageValue>(path: &str, value: &V, known: &[&'static str]) -> Result<Vec<(&'static str, V)>, String> {
    if !matches!(value.kind(), Kind::Object | Kind::Undefined) {
        return Err(wrong(path.strip_suffix('.').unwrap_or("options"), "an object"));
    }
    for (key, _) in value.entries() {
        let key = key.excerpt(limits::EXCERPT).unwrap_or_default();
        if !known.contains(&key.as_str()) {
            return Err(format!("Toolhoist: \"{path}{key}\" is not an option."));
        }
    }
    Ok(known.iter().filter_map(|&key| Some((key, value.get(key)?))).collect())
}

fn texts<V: PageValue>(list: &V, read: fn(&str) -> Option<String>) -> Option<Vec<String>> {
    (list.kind() == Kind::List).then_some(())?;
    list.items().map(|item| read(&item.excerpt(limits::LONG_TEXT)?)).collect()
}

fn exact_origin<V: PageValue>(given: &str) -> Option<String> {
    let url = V::resolve_url(given, given)?;
    let origin = origin_of(&url);
    (url.strip_prefix(origin) == Some("/") && !origin.ends_with('/') && !given.contains(['*', '@']))
        .then(|| origin.into())
}

fn budget<V: PageValue>(value: &V) -> Result<Budget, String> {
    let mut budget = Budget::default();
    for (key, member) in members("budget.", value, &["tools", "bytes", "changes"])? {
        let limit = match key {
            "tools" => &mut budget.tools,
            "bytes" => &mut budget.bytes,
            _ => &mut budget.changes,
        };
        *limit = match member.kind() {
            Kind::Number(number) if number == f64::INFINITY || number == number as u64 as f64 => number,
            _ => return Err(wrong(&format!("budget.{key}"), "a whole number from 0, or Infinity")),
        };
    }
    Ok(budget)
}

fn site<V: PageValue>(value: &V) -> Result<Site, String> {
    members("builtins.", value, &["siteUrl"])?;
    let site = value.get_text("siteUrl", limits::LONG_TEXT).and_then(|url| Site::new(&url, V::resolve_url));
    site.ok_or_else(|| wrong("builtins.siteUrl", "an absolute http or https URL with no query"))
}
