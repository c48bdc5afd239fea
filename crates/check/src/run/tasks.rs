//! Takes one task from its first command to its outcome.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;
use url::Url;

use super::plan::{self, Task, Work};
use super::{Command, Observation, Run};
use crate::expect::{self, Unmet};
use crate::findings::Code;
use crate::report::Page;
use crate::scenario::{Action, Call, Expectation, Wanted};
use crate::site::{Site, page_name, within};
use crate::text::visible;
use crate::tool::Tool;
use crate::tour::{self, Area};

/// Past its own timeout, the longest that a task waits for a page that keeps reloading to settle.
const PATIENCE_MS: f64 = 10_000.0;

pub enum Turn {
    Do(Command),
    /// These tasks take its place.
    Replaced(Vec<Task>),
    Passed,
    Skipped(String),
    /// The later tasks still mean what they say.
    Failed(String),
    /// The later tasks would act on a page or a state that they were not written for.
    Stopped(String),
    CannotRun(String),
}

/// How far the current task has come.
#[derive(Default)]
pub struct Progress {
    pub began: f64,
    pub has_acted: bool,
    /// Whether the next observation answers a command that acts on the page.
    is_acting: bool,
    acted: f64,
    status: Option<u16>,
    failure: Option<String>,
    result: Option<Box<RawValue>>,
    /// The tool as it was when called, since the call may withdraw it.
    called: Option<Tool>,
}

impl Progress {
    pub fn starting(now: f64) -> Self {
        Self { began: now, acted: now, ..Self::default() }
    }
}

impl Run {
    pub(super) fn observe(&mut self, mut seen: Observation, site: &Site) {
        self.now = seen.now;
        let answers_action = std::mem::take(&mut self.progress.is_acting);
        let is_new_page = self.evidence.is_new_page(&seen);
        let name = match self.tasks.front().map(|task| &task.work) {
            Some(Work::Visit { name, .. }) => Some(name.clone()),
            _ => None,
        };
        // The scenario followed WordPress's own link.
        self.logged_in &= !(is_new_page && seen.url.contains("wp-login.php?loggedout=true"));
        // A stop of the tour is one page, wherever it redirects.
        let begins_page = if name.is_some() { answers_action } else { is_new_page };
        if begins_page {
            let path = visible(&page_name(&seen.url, Some(&site.home))).into_owned();
            self.evidence.pages.push(Page { name, path, logged_in: self.logged_in, tools: BTreeMap::new() });
        }
        if answers_action || is_new_page {
            self.settling.restart(seen.now);
        }
        self.settling.observe(&seen);
        let (failure, result, status) = (seen.failure.take(), seen.result.take(), seen.status);
        self.evidence.take(seen, site);
        self.progress.status = status.or(self.progress.status);
        if answers_action {
            self.progress.acted = self.now;
            self.progress.result = result;
            self.progress.failure = failure.map(|text| self.evidence.secrets.clean(&text));
        }
        let path = page_name(&self.evidence.url, Some(&site.home));
        if let Some(status @ 400..) = status {
            let code = if status >= 500 { Code::PageFailed } else { Code::HttpError };
            self.evidence.findings.add(code, &format!("The page answered with HTTP status {status}.")).page(&path);
        }
    }

    pub(super) fn work_on(&mut self, work: &Work, site: &Site) -> Turn {
        let open = |url: Url| Command::Open { url, log_in: false };
        let command = match work {
            Work::Skip(reason) => return Turn::Skipped(reason.clone()),
            Work::FindPages if self.progress.has_acted => {
                let list = self.progress.result.as_ref().map_or("", |list| list.get());
                return Turn::Replaced(plan::visits(tour::added_pages(site, list), false));
            }
            Work::FindPages => Command::Fetch { url: tour::page_list(site) },
            Work::Step(Action::Expect(expectation)) => return self.expect(expectation),
            Work::Step(Action::Call(call)) => return self.call(call, site),
            Work::Visit { url, .. } if self.progress.has_acted => return self.visit(url.as_str(), site),
            _ if self.progress.has_acted => return self.arrival(site),
            Work::Visit { url, logged_in, .. } => {
                let was_logged_in = std::mem::replace(&mut self.logged_in, *logged_in);
                Command::Open { url: url.clone(), log_in: *logged_in && !was_logged_in }
            }
            Work::Start => open(site.start.clone()),
            // In a scenario, `/blog/` on the site `/blog/` is a page of that name, and not the front page.
            Work::Step(Action::Goto(path)) => match site.resolve(&format!(".{path}")) {
                Some(url) => open(url),
                None => return Turn::Stopped("The path leads out of the site.".into()),
            },
            Work::Step(Action::Login(logged_in)) => {
                self.logged_in = *logged_in;
                // Reloading the login page could log the user out again.
                match site.wordpress.as_ref().filter(|_| *logged_in && self.is_on_login_page(site)) {
                    Some(folder) => Command::Open { url: within(folder, "wp-admin/"), log_in: true },
                    None => Command::Login { logged_in: *logged_in },
                }
            }
            Work::Step(Action::Back) => Command::Back,
            Work::Step(Action::Reload) => Command::Reload,
            Work::Step(Action::Click(selector)) => {
                self.evidence.clicks.push(self.evidence.timeline_now);
                Command::Click { selector: selector.clone() }
            }
        };
        self.act(command)
    }

    fn act(&mut self, command: Command) -> Turn {
        self.progress.has_acted = true;
        self.progress.is_acting = true;
        Turn::Do(command)
    }

    /// Waits for a change, or until the page or the task is next due to be judged.
    fn watch(&self) -> Turn {
        let deadlines =
            [self.options.timeout_ms, self.options.timeout_ms + PATIENCE_MS].map(|ms| self.progress.acted + ms);
        let due = deadlines.into_iter().chain(self.settling.due()).filter(|at| *at >= self.now).reduce(f64::min);
        Turn::Do(Command::Watch { ms: due.map_or(0.0, |at| at - self.now).ceil() as u32 })
    }

    fn waited(&self) -> f64 {
        self.now - self.progress.acted
    }

    fn is_settled(&self) -> bool {
        self.settling.is_settled || self.waited() >= self.options.timeout_ms + PATIENCE_MS
    }

    fn is_on_login_page(&self, site: &Site) -> bool {
        Area::of(&page_name(&self.evidence.url, Some(&site.home))) == Area::Login
    }

    /// Judges where a scenario's action has led.
    fn arrival(&mut self, site: &Site) -> Turn {
        let page = page_name(&self.evidence.url, Some(&site.home));
        match (self.progress.failure.take(), self.progress.status) {
            _ if site.is_left_for(&self.evidence.url) => Turn::Stopped(format!("It left the site, for {page}.")),
            (Some(failure), _) => Turn::Stopped(failure),
            (_, Some(status @ 500..)) => Turn::Stopped(format!("{page} answered with HTTP status {status}.")),
            _ => self.lost_login(site).unwrap_or(Turn::Passed),
        }
    }

    /// WordPress sends a user whose session has ended to the login page, with `reauth`.
    fn lost_login(&self, site: &Site) -> Option<Turn> {
        let is_lost = self.logged_in && self.is_on_login_page(site) && self.evidence.url.contains("reauth=1");
        is_lost.then(|| Turn::CannotRun("The site asks for the login again: it has expired or was not kept.".into()))
    }

    fn visit(&mut self, url: &str, site: &Site) -> Turn {
        let (asked, reached) = (page_name(url, Some(&site.home)), page_name(&self.evidence.url, Some(&site.home)));
        let failure = match self.progress.failure.take() {
            _ if site.is_left_for(&self.evidence.url) => {
                let message = format!("It leads to {reached}, on another origin, whose tools were not checked.");
                self.evidence.findings.add(Code::LeftSite, &message).page(&asked);
                return Turn::Skipped("It leads off the site.".into());
            }
            Some(failure) => failure,
            None if !self.is_settled() => return self.watch(),
            None => match self.progress.status {
                Some(status @ 500..) => return Turn::Failed(format!("It answered with HTTP status {status}.")),
                Some(status @ 400..) => return Turn::Skipped(format!("It answered with HTTP status {status}.")),
                _ if self.evidence.is_connected() => return self.lost_login(site).unwrap_or(Turn::Passed),
                _ => "The page never connected to the proxy.".into(),
            },
        };
        self.evidence.findings.add(Code::PageFailed, &failure).page(&asked);
        Turn::Failed(failure)
    }

    fn expect(&mut self, expectation: &Expectation) -> Turn {
        let unmet = expect::unmet(expectation, &self.evidence.tools);
        if unmet.is_empty() && (expectation.absent.is_empty() || self.is_settled()) {
            Turn::Passed
        } else if unmet.is_empty() || self.waited() < self.options.timeout_ms {
            self.watch()
        } else {
            Turn::Failed(self.explain(&unmet))
        }
    }

    fn explain(&self, unmet: &[Unmet]) -> String {
        let explain = |unmet: &Unmet| unmet.explain(&self.evidence.tools, |name| self.evidence.history(name));
        let mut lines: Vec<String> = unmet.iter().map(|unmet| visible(&explain(unmet)).into_owned()).collect();
        if !self.logged_in && self.site.as_ref().is_some_and(|site| self.is_on_login_page(site)) {
            lines.push(r#"The login page is open. For wp-admin, put { "login": true } first."#.into());
        }
        lines.join("\n")
    }

    fn call(&mut self, call: &Call, site: &Site) -> Turn {
        if self.progress.has_acted {
            return self.judge_answer(call, site);
        }
        let offered = self.evidence.tools.iter().find(|tool| tool.name == call.tool && tool.is_reachable());
        // The proxy's own tools are not among the site's.
        let is_ready = match &call.wanted {
            Wanted::Error(code) if code == "unknown_tool" => self.is_settled(),
            _ => offered.is_some() || call.tool.starts_with("playground_"),
        };
        if is_ready {
            self.progress.called = offered.cloned();
            self.act(Command::Call { tool: call.tool.clone(), input: call.input.clone() })
        } else if self.waited() < self.options.timeout_ms || !self.is_settled() {
            self.watch()
        } else {
            Turn::Stopped(self.explain(&[Unmet::Missing(&call.tool)]))
        }
    }

    fn judge_answer(&mut self, call: &Call, site: &Site) -> Turn {
        if let Some(failure) = self.progress.failure.take() {
            return Turn::Stopped(failure);
        }
        let Ok(result) = serde_json::from_str::<Value>(self.progress.result.as_ref().map_or("null", |raw| raw.get()))
        else {
            return Turn::Stopped("The result is nested too deeply to be compared.".into());
        };
        let evidence = &mut self.evidence;
        if let Some(tool) = &self.progress.called {
            evidence.findings.review_result(tool, &result, Some(&site.home), &evidence.secrets);
        }
        expect::wrong_answer(&call.wanted, &result, &evidence.secrets).map_or(Turn::Passed, Turn::Stopped)
    }
}
