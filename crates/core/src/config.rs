//! The options of `attach`, checked and with their defaults.

use crate::names::{self, NamePolicy};
use crate::options::{BudgetOptions, Options, must_be, wrong};
use crate::site::{Site, origin_of};
use crate::{Budget, ContextKind, Kind, Millis, PageValue};

/// The `format` of a tool map.
pub const MAP_FORMAT: &str = "toolhoist-map";

/// Browsers fire a longer timer at once.
const LONGEST_TIMEOUT: Millis = i32::MAX as Millis;
/// Leaves room for the names of the proxy's own tools.
const LONGEST_PREFIX: usize = 64;

/// How one proxy behaves.
#[derive(Clone, Debug)]
pub struct Config {
    pub(crate) origins: Vec<String>,
    pub(crate) names: NamePolicy,
    pub(crate) timeout: Millis,
    pub(crate) budget: Budget,
    pub(crate) has_own_changes: bool,
    pub(crate) context: ContextKind,
    pub(crate) trusted: bool,
    pub(crate) asks_consent: bool,
    pub(crate) site: Option<Site>,
    pub(crate) records_payloads: bool,
}

impl Config {
    /// Reads an options object, or says which option is wrong.
    ///
    /// `frame_origin` is the default for `origins`. Without it there is no frame, and no option that needs one.
    pub fn read<V: PageValue>(given: &V, frame_origin: Option<&str>) -> Result<Self, String> {
        let options = Options::read(given)?;
        if let Some(option) =
            ["origins", "builtins"].iter().find(|key| frame_origin.is_none() && given.get(key).is_some())
        {
            return Err(must_be(option, "left out: it needs an iframe"));
        }
        let origins = match options.origins {
            Some(origins) => each(&origins, exact_origin::<V>).filter(|origins| !origins.is_empty()),
            None => Some(frame_origin.map(String::from).into_iter().collect()),
        };
        let origins = origins.ok_or_else(|| wrong("origins"))?;
        let reserved = each(&options.reserved.unwrap_or_default(), names::pattern).ok_or_else(|| wrong("reserved"))?;
        let prefix = options.prefix.unwrap_or_default();
        require("prefix", prefix.len() <= LONGEST_PREFIX && names::has_valid_characters(&prefix))?;
        let timeout = options.timeout_ms.unwrap_or(60_000.0);
        require("timeoutMs", timeout > 0.0 && timeout <= LONGEST_TIMEOUT)?;
        require("authorize", given.get("authorize").is_none_or(|authorize| authorize.kind() == Kind::Function))?;
        require("signal", given.get("signal").is_none_or(|signal| signal.get_bool("aborted").is_some()))?;
        require("map", given.get("map").is_none_or(|map| is_tool_map(&map)))?;
        if options.map.is_some() && options.builtins.is_none() {
            return Err(must_be("map", "left out without builtins, since no agent could open its pages"));
        }
        Ok(Self {
            site: options.builtins.map(|builtins| site::<V>(&builtins.site_url, &origins)).transpose()?,
            origins,
            names: NamePolicy::new(prefix, reserved),
            timeout,
            has_own_changes: options.budget.as_ref().is_some_and(|budget| budget.changes.is_some()),
            context: ContextKind::default(),
            budget: budget(options.budget.unwrap_or_default())?,
            trusted: options.trusted.unwrap_or(false),
            asks_consent: options.authorize.is_some(),
            records_payloads: options.record_payloads.unwrap_or(false),
        })
    }

    /// Says what the top page has as the proxy starts.
    pub fn in_context(self, context: ContextKind) -> Self {
        Self { context, ..self }
    }

    /// Has every call wait for [`Input::Consent`](crate::Input::Consent), as the `authorize` option does.
    pub fn asking_consent(self) -> Self {
        Self { asks_consent: true, ..self }
    }
}

fn require(option: &str, is_right: bool) -> Result<(), String> {
    if is_right { Ok(()) } else { Err(wrong(option)) }
}

fn is_tool_map(map: &impl PageValue) -> bool {
    map.get_text("format", 16).as_deref() == Some(MAP_FORMAT)
        && map.get_u32("version") == Some(1)
        && map.get("tools").is_some_and(|tools| tools.kind() == Kind::List)
}

fn each(list: &[String], read: fn(&str) -> Option<String>) -> Option<Vec<String>> {
    list.iter().map(|item| read(item)).collect()
}

fn exact_origin<V: PageValue>(given: &str) -> Option<String> {
    let url = V::resolve_url(given, given)?;
    let origin = origin_of(&url);
    (url.strip_prefix(origin) == Some("/") && !origin.ends_with('/') && !given.contains(['*', '@']))
        .then(|| origin.into())
}

fn budget(given: BudgetOptions) -> Result<Budget, String> {
    let limit = |option, given: Option<f64>, default| {
        let limit = given.unwrap_or(default);
        require(option, limit >= 0.0 && limit == limit.trunc()).map(|()| limit)
    };
    let default = Budget::default();
    Ok(Budget {
        tools: limit("budget.tools", given.tools, default.tools)?,
        bytes: limit("budget.bytes", given.bytes, default.bytes)?,
        changes: limit("budget.changes", given.changes, default.changes)?,
    })
}

fn site<V: PageValue>(url: &str, origins: &[String]) -> Result<Site, String> {
    let site = Site::new(url, V::resolve_url).ok_or_else(|| wrong("builtins.siteUrl"))?;
    let is_admitted = origins.iter().any(|origin| origin == origin_of(site.url()));
    if is_admitted { Ok(site) } else { Err(must_be("builtins.siteUrl", "on one of the origins")) }
}
