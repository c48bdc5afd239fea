//! Findings that the clues of scripts and of PHP show.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use toolhoist_core::timeline::{Event, Record};

use super::{Code, Context, Findings, Severity, Sighting};
use crate::clues::{Excerpt, Fact, FileLine, Level, Source};
use crate::site::page_name;
use crate::text::pattern;

const NOT_THE_PAGES_FAULT: [&str; 5] = [
    // A navigation cut short one of wp-admin's own view transitions.
    "Transition was aborted",
    "Transition was skipped",
    // A frame with no guest met the `allow="tools 'none'"` of the top page.
    r#"the feature "tools" is disallowed by permissions policy"#,
    // The check's own frame keeps a page from replacing the top page.
    "does not have permission to navigate the target frame",
    // All that a page learns of an error in a script of another origin, which comes by another way too.
    "Script error.",
];

static FRAME_TEST: LazyLock<Regex> = LazyLock::new(|| {
    let (outer, own) = (r"(?:[A-Za-z]+\.)?(?:top|parent)", r"(?:window\.)?(?:self|window|globalThis)");
    let compare = |left, right| format!(r"(?-u:\b){left}(?:\.location)? *[!=]==? *{right}(?-u:\b)");
    pattern(&format!(r"{}|{}|(?-u:\b)frameElement(?-u:\b)", compare(outer, own), compare(own, outer)))
});
/// A library that only passes tools on, as a polyfill does, names none.
static TOOL_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let name = r#"(?-u:\b)name["']? *: *["'`]([A-Za-z0-9_.-]+)["'`]"#;
    pattern(&format!(r"(?:registerTool|provideContext)\([^;]{{0,200}}?{name}|{name}[^;]{{0,200}}?description"))
});
static KIT_CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r#"register(?:Component|Ability)\)?\([ \n]*["'`]"#));
static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"</?(?:strong|code|a|em)(?: [^>]*)?>| Please see .*"));

fn tool_names(script: &str) -> impl Iterator<Item = &str> {
    TOOL_NAME.captures_iter(script).map(|found| found.extract::<1>().1[0])
}

impl Findings {
    pub(super) fn review_clues(&mut self, records: &[Record], context: &Context) {
        let rejections = records.iter().filter_map(|record| match &record.event {
            Event::Rejected { message, .. } => Some(message.as_str()),
            _ => None,
        });
        let rejections: HashSet<&str> = rejections.collect();
        let &Context { home, secrets, clues, .. } = context;
        for (address, fact) in clues.facts.iter().map(|entry| &**entry) {
            let page = &page_name(address, home);
            match fact {
                Fact::Error { message, url, line, stack } => {
                    // A rejection that nobody catches is also an uncaught error, and already has its finding.
                    let is_rejection =
                        message.split_once(": ").is_some_and(|(_, text)| rejections.contains(&*secrets.clean(text)));
                    if is_rejection || NOT_THE_PAGES_FAULT.iter().any(|noise| message.contains(noise)) {
                        continue;
                    }
                    let thrower = Source::of_stack(stack, address, home);
                    let never_ran = thrower.is_none()
                        && (message.starts_with("SyntaxError") || message.contains("resolve module specifier"));
                    let source = thrower
                        .or_else(|| (!url.is_empty()).then(|| Source::in_script(url, Some(*line), address, home)));
                    let message = secrets.clean(message);
                    if never_ran {
                        let script =
                            source.as_ref().filter(|source| !source.inline).map_or("A script", Source::short_file);
                        self.add(
                            Code::ScriptFailed,
                            &format!("{script} could not be parsed, so none of it ran. {message}"),
                        )
                    } else if context.guessed_pages.contains(page) {
                        continue;
                    } else {
                        self.add(Code::PageError, &format!("Uncaught {message}"))
                    }
                    .source(source)
                    .page(page);
                }
                Fact::MissingScript { url } => {
                    let source = Source::in_script(url, None, address, home);
                    // Another site's script may only be out of this machine's reach.
                    let is_own = source.plugin.is_some() || !source.file.contains("://");
                    let script = if source.inline { "An inline module" } else { source.short_file() };
                    let message = format!("{script} did not load, or a module that it imports did not.");
                    self.add(if is_own { Code::ScriptFailed } else { Code::PageError }, &message)
                        .source(Some(source))
                        .page(page);
                }
                Fact::Removal { tool, api, stack, by_other_script } => {
                    let Some(remover) = Source::of_stack(stack, address, home) else { continue };
                    let is_stranger = clues.registrars(tool, page).all(|source| source.owner() != remover.owner());
                    if !remover.is_platform() && (is_stranger || *by_other_script && api != "unregisterTool") {
                        let message = format!("Another script took it away, by calling {api}() at {remover}.");
                        self.add(Code::ToolRemoved, &message).tool(tool).page(page);
                    }
                }
                Fact::AbilityLeftOut { name, cause } => {
                    let tool = name.replace('/', "__");
                    if !clues.was_registered(&tool)
                        && clues.account.abilities.iter().all(|ability| ability.name != *name)
                    {
                        let message = format!("The Ability {name} is not a tool.");
                        self.add_with_remedy(Code::AbilityMissing, &message, &secrets.clean(cause))
                            .tool(&tool)
                            .page(page);
                    }
                }
                Fact::Legacy { api, stack } => {
                    // The finding is the timeline's, which cannot tell who called.
                    let message = super::timeline::legacy_message(api);
                    if let Some(position) = self.found.iter().position(|finding| finding.message == message) {
                        Sighting { findings: self, position }.source(Source::of_stack(stack, address, home));
                    }
                }
                Fact::LateGuest { tools } => {
                    let message =
                        "Registered before the page's guest had run, so no host that frames the site gets it.";
                    tools
                        .iter()
                        .fold(self.add(Code::LateGuest, message), |sighting, tool| sighting.tool(tool))
                        .page(page);
                }
                Fact::Script { url, excerpts } => {
                    for excerpt in excerpts {
                        self.review_excerpt(excerpt, Source::in_script(url, None, address, home), page, context);
                    }
                }
                Fact::Php { level, message, at, caller } => {
                    let places = [at, caller].into_iter().flatten().map(FileLine::source);
                    self.review_php(*level, message, places.collect(), page, context);
                }
                Fact::Registration { .. } | Fact::Component { .. } => {}
            }
        }
    }

    /// `top` cannot be watched, so the sign is in the text: a test for frames, beside tools that never came.
    fn review_excerpt(&mut self, Excerpt { line, text }: &Excerpt, script: Source, page: &str, context: &Context) {
        let Some(test) = FRAME_TEST.find(text) else { return };
        let missing: Vec<&str> = tool_names(text).filter(|name| !context.clues.was_registered(name)).collect();
        if missing.is_empty() && (!KIT_CALL.is_match(text) || context.clues.has_registered(&script.file)) {
            return;
        }
        let line = (!script.inline).then(|| line + text[..test.start()].matches('\n').count() as u32);
        let message =
            format!("The script tests whether it is in a frame ({}), and its tools never came.", test.as_str());
        let sighting = self.add(Code::TopLevelOnly, &message).source(Some(Source { line, ..script })).page(page);
        missing.into_iter().fold(sighting, |sighting, tool| sighting.tool(tool));
    }

    /// After a whole tour: the tools that a loaded script names and never registered, unless a finding says why.
    pub fn review_unregistered(&mut self, seen: &HashSet<&str>, &Context { clues, home, .. }: &Context) {
        let errors = self.found.iter().filter(|finding| finding.severity == Severity::Error);
        let blamed: HashSet<String> = errors.flat_map(|finding| &finding.sources).map(|at| at.file.clone()).collect();
        for (address, fact) in clues.facts.iter().map(|entry| &**entry) {
            let Fact::Script { url, excerpts } = fact else { continue };
            let script = Source::in_script(url, None, address, home);
            if blamed.contains(&script.file) {
                continue;
            }
            // The kit makes up the names of its tools.
            let excerpts = excerpts.iter().filter(|excerpt| !KIT_CALL.is_match(&excerpt.text));
            for name in excerpts.flat_map(|excerpt| tool_names(&excerpt.text)) {
                // A script may put a prefix on it.
                if !clues.was_registered(name) && !seen.iter().any(|tool| tool.ends_with(name)) {
                    let message = "Its script is in a page, but never tried to register it.";
                    self.add(Code::NotRegistered, message).tool(name).source(Some(script.clone()));
                }
            }
        }
    }

    fn review_php(&mut self, level: Level, message: &str, places: Vec<Source>, page: &str, context: &Context) {
        let text = context.secrets.clean(&TAG.replace_all(message.lines().next().unwrap_or_default(), ""));
        let culprit = places.iter().find(|source| source.plugin.is_some() && !source.is_platform()).cloned();
        let is_about = |ability: &crate::clues::Ability| {
            ability.problem.is_some() && ability.origin.as_ref().map(FileLine::source) == culprit
        };
        let kind = match level {
            Level::Fatal => {
                let source = culprit.or(places.into_iter().next());
                self.add(Code::PageFailed, &format!("PHP fatal error: {text}")).source(source).page(page);
                return;
            }
            Level::Unsupported => {
                self.add(Code::SandboxLimit, &text).source(culprit).page(page);
                return;
            }
            Level::Warning => "warning",
            Level::Notice => "notice",
            Level::Deprecated => "deprecation",
        };
        // WordPress leaves such a script out of the page, and says so while it prints, when no plugin is on the stack.
        if let Some((_, cause)) = text
            .split_once("incorrectly. ")
            .filter(|(_, cause)| cause.starts_with("The script") && cause.contains("not registered"))
        {
            let remedy = "Correct the names of its dependencies, or register them. WordPress leaves the script out.";
            self.add_with_remedy(Code::ScriptFailed, cause, remedy).source(culprit).page(page);
        } else if culprit.is_some() && !context.clues.account.abilities.iter().any(is_about) {
            self.add(Code::PhpWarning, &format!("PHP {kind}: {text}")).source(culprit).page(page);
        }
    }
}
