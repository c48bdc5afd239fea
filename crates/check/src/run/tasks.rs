//! Takes one task from its first command to its outcome.

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use url::Url;

use super::plan::{Task, Work};
use super::settling::PATIENCE_MS;
use super::{Command, Observation, Run};
use crate::answer;
use crate::expect::{self, Unmet};
use crate::map::Place;
use crate::report::Page;
use crate::scenario::{Action, Call, Expectation, Saved, Wanted, Who};
use crate::site::{Site, page_name, within};
use crate::text::visible;
use crate::tool::Tool;
use crate::tour::{Area, Stop};

/// A page's text changes with no word to anyone.
const TEXT_INTERVAL_MS: f64 = 100.0;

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
    has_looked_ahead: bool,
    pub has_reopened: bool,
    pub has_seen_new_page: bool,
    pub status: Option<u16>,
    pub failure: Option<String>,
    result: Option<Box<RawValue>>,
    /// The tool as it was when called, since the call may withdraw it.
    called: Option<Tool>,
}

impl Progress {
    pub fn starting(now: f64) -> Self {
        Self { began: now, acted: now, ..Self::default() }
    }

    /// The result of a command that asks the site something.
    pub fn answer<T: DeserializeOwned>(&mut self) -> Result<T, String> {
        let text = self.result.as_deref().map_or("null", RawValue::get);
        let read = || serde_json::from_str(text).map_err(|error| format!("The site's answer cannot be read: {error}."));
        self.failure.take().map_or_else(read, Err)
    }
}

/// In a scenario, `/blog/` on the site `/blog/` is a page of that name, and not the front page.
fn destination(path: &str, site: &Site) -> Option<Url> {
    site.resolve(&if path.starts_with('/') { format!(".{path}") } else { path.into() })
}

impl Run {
    pub(super) fn observe(&mut self, mut seen: Observation, site: &Site) {
        self.now = seen.now;
        let answers_action = std::mem::take(&mut self.progress.is_acting);
        let is_new_page = self.evidence.is_new_page(&seen);
        self.progress.has_seen_new_page |= is_new_page;
        let stop = match self.tasks.front().map(|task| &task.work) {
            Some(Work::Visit { stop, .. }) => Some(stop.clone()),
            _ => None,
        };
        // The scenario followed WordPress's own link.
        if is_new_page && seen.url.contains("wp-login.php?loggedout=true") {
            self.login = Who::VISITOR;
        }
        self.evidence.user = seen.user.take();
        // A stop of the tour is one page, wherever it redirects.
        if if stop.is_some() { answers_action } else { is_new_page } {
            self.begin_page(&seen.url, stop, site);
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
            self.progress.failure = failure.map(|text| self.evidence.secrets.clean(&text));
        }
        self.progress.result = result;
        let path = page_name(&self.evidence.url, Some(&site.home));
        if let Some(status @ 400..) = status.filter(|status| !self.is_closed_to_user(*status)) {
            self.evidence.findings.review_status(status, &path);
        }
    }

    fn begin_page(&mut self, url: &str, stop: Option<Stop>, site: &Site) {
        let path = visible(&page_name(url, Some(&site.home))).into_owned();
        let place = match &stop {
            // A page that sends this user to log in does not offer what the login page does.
            Some(Stop { url: Ok(asked), place, .. })
                if Area::of(&path) != Area::Login || Area::of(asked.path()) == Area::Login =>
            {
                place.clone()
            }
            _ => Place::Path(path.clone()),
        };
        self.evidence.guessed_pages.extend(stop.as_ref().is_some_and(|stop| stop.is_guessed).then(|| path.clone()));
        let page = Page::new(stop.map(|stop| stop.name), path, self.evidence.user.as_ref());
        self.evidence
            .pages
            .push(Page { place: (self.is_mapping() && !site.is_left_for(url)).then_some(place), ..page });
    }

    pub(super) fn work_on(&mut self, work: &Work, site: &Site) -> Turn {
        let has_acted = self.progress.has_acted;
        let command = match work {
            Work::Skip(reason) => return Turn::Skipped(reason.clone()),
            Work::Step(action) => return self.step(&self.saved.put_into(action), site),
            Work::Start if has_acted => return self.arrival(site),
            Work::Start => Command::Open { url: site.start.clone(), user: None },
            Work::Visit { stop: Stop { url: Err(reason), .. }, .. } => return Turn::Skipped((*reason).into()),
            Work::Visit { stop: Stop { url: Ok(url), .. }, .. } if has_acted => return self.visit(url, site),
            Work::Visit { stop: Stop { url: Ok(url), .. }, user } => {
                let user = (self.login != *user).then(|| self.become_user(user));
                Command::Open { url: url.clone(), user }
            }
            Work::FindPages if has_acted => return self.choose_pages(site),
            Work::FindPages => Command::FindPages,
            Work::MakeSamples(chosen) => {
                let pages: Vec<_> = chosen.iter().filter(|page| page.url.is_none()).cloned().collect();
                if has_acted || pages.is_empty() {
                    let samples = self.progress.answer().unwrap_or_default();
                    return Turn::Replaced(self.plan_visits(chosen, samples, site));
                }
                Command::MakeSamples { pages }
            }
            Work::ReadAccount if has_acted => {
                let read = self.progress.answer().map(|account| self.evidence.clues.add_account(account));
                return read.map_or_else(Turn::Failed, |()| Turn::Replaced(Vec::new()));
            }
            Work::ReadAccount => Command::ReadAccount,
            Work::Reset if has_acted => {
                return self.progress.failure.take().map_or(Turn::Replaced(Vec::new()), Turn::CannotRun);
            }
            Work::Reset => {
                (self.login, self.saved) = (Who::VISITOR, Saved::default());
                Command::Reset
            }
        };
        self.act(command)
    }

    /// Gives the user to ask the driver for.
    fn become_user(&mut self, who: &Who) -> Who {
        self.login = who.clone();
        self.options.user.as_deref().filter(|_| *who == Who::LoggedIn(true)).map_or_else(|| who.clone(), Who::named)
    }

    fn step(&mut self, action: &Action, site: &Site) -> Turn {
        let open = |url: Url| Command::Open { url, user: None };
        let command = match action.clone() {
            Action::Expect(expectation) => return self.expect(&expectation),
            Action::Call(call) => return self.call(&call, site),
            _ if self.progress.has_acted => return self.arrival(site),
            Action::Goto(path) => match destination(&path, site) {
                Some(url) => open(url),
                None => return Turn::Stopped("The path leads out of the site.".into()),
            },
            Action::Login(who) => {
                let user = self.become_user(&who);
                // Reloading the login page could log the user out again.
                match site.wordpress.as_ref().filter(|_| who.is_logged_in() && self.is_on_login_page(site)) {
                    Some(folder) => Command::Open { url: within(folder, "wp-admin/"), user: Some(user) },
                    None => Command::Login { user },
                }
            }
            Action::Back => Command::Back,
            Action::Reload => Command::Reload,
            Action::Plugin { slug, active } => Command::Plugin { slug, active },
            Action::Click(selector) => Command::Click { selector },
            Action::Fill(selector, value) => Command::Fill { selector, value },
        };
        if matches!(command, Command::Click { .. } | Command::Fill { .. }) {
            self.evidence.clicks.push(self.evidence.timeline_now);
        }
        self.act(command)
    }

    pub(super) fn act(&mut self, command: Command) -> Turn {
        self.progress.has_acted = true;
        self.progress.is_acting = true;
        Turn::Do(command)
    }

    /// Waits for a change, or until the page or the task is next due to be judged.
    fn watch(&self, read_text: bool) -> Turn {
        let deadlines =
            [self.options.timeout_ms, self.options.timeout_ms + PATIENCE_MS].map(|ms| self.progress.acted + ms);
        let due = deadlines
            .into_iter()
            .chain(self.settling.due())
            .chain(read_text.then_some(self.now + TEXT_INTERVAL_MS))
            .filter(|at| *at >= self.now)
            .reduce(f64::min);
        Turn::Do(Command::Watch { ms: due.map_or(0.0, |at| at - self.now).ceil() as u32, read_text })
    }

    /// Watches a page that only has to settle for the task to pass. The sandbox's PHP would be idle meanwhile.
    pub(super) fn await_settling(&mut self, read_text: bool) -> Turn {
        let is_idle = self.settling.is_quiet() && !self.progress.has_looked_ahead;
        let Some(url) = self.next_page().filter(|_| is_idle) else { return self.watch(read_text) };
        self.progress.has_looked_ahead = true;
        Turn::Do(Command::RenderAhead { url })
    }

    /// The page of the sandbox that the next task opens, if it does so as the same user.
    fn next_page(&self) -> Option<Url> {
        let site = self.site.as_ref().filter(|site| site.is_fresh)?;
        match &self.tasks.get(1)?.work {
            Work::Visit { stop, user } if *user == self.login => stop.url.clone().ok(),
            Work::Step(action) => match self.saved.put_into(action) {
                Action::Goto(path) => destination(&path, site),
                _ => None,
            },
            _ => None,
        }
    }

    fn waited(&self) -> f64 {
        self.now - self.progress.acted
    }

    pub(super) fn is_settled(&self) -> bool {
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
            // A map must have a page's late tools too.
            _ if self.is_mapping() && !self.is_settled() => self.await_settling(false),
            _ => self.lost_login(site).unwrap_or(Turn::Passed),
        }
    }

    /// WordPress sends a user whose session has ended to the login page, with `reauth`.
    pub(super) fn lost_login(&self, site: &Site) -> Option<Turn> {
        let is_lost =
            self.login.is_logged_in() && self.is_on_login_page(site) && self.evidence.url.contains("reauth=1");
        is_lost.then(|| Turn::CannotRun("The site asks for the login again: it has expired or was not kept.".into()))
    }

    fn expect(&mut self, expectation: &Expectation) -> Turn {
        let reads_text = expectation.reads_text();
        let text: Option<String> = self.progress.answer().ok();
        if reads_text && text.is_none() {
            let is_overdue = self.waited() >= self.options.timeout_ms + PATIENCE_MS;
            return if is_overdue {
                Turn::Failed("The page's text could not be read.".into())
            } else {
                Turn::Do(Command::Watch { ms: 0, read_text: true })
            };
        }
        let unmet = expect::unmet(expectation, &self.evidence.tools, &text.unwrap_or_default());
        if unmet.is_empty() && (!expectation.denies() || self.is_settled()) {
            Turn::Passed
        } else if unmet.is_empty() {
            self.await_settling(reads_text)
        } else if self.waited() < self.options.timeout_ms || self.settling.is_blocked && !self.is_settled() {
            self.watch(reads_text)
        } else {
            Turn::Failed(self.explain(&unmet))
        }
    }

    fn explain(&self, unmet: &[Unmet]) -> String {
        let explain = |unmet: &Unmet| unmet.explain(&self.evidence.tools, |name| self.evidence.history(name));
        let mut lines: Vec<String> = unmet.iter().map(|unmet| self.evidence.secrets.clean(&explain(unmet))).collect();
        if self.evidence.user.is_none() && self.site.as_ref().is_some_and(|site| self.is_on_login_page(site)) {
            lines.push(r#"The login page is open. For wp-admin, put { "login": true } first."#.into());
        }
        lines.join("\n")
    }

    fn call(&mut self, call: &Call, site: &Site) -> Turn {
        if self.progress.has_acted {
            return self.judge_answer(call, site);
        }
        if answer::would_be_rounded(&call.input) {
            return Turn::Stopped("The input has a whole number that a browser would round. Give it as text.".into());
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
            self.watch(false)
        } else {
            Turn::Stopped(self.explain(&[Unmet::Missing(&call.tool)]))
        }
    }

    fn judge_answer(&mut self, call: &Call, site: &Site) -> Turn {
        if let Some(failure) = self.progress.failure.take() {
            return Turn::Stopped(failure);
        }
        let raw = self.progress.result.take().unwrap_or_default();
        let Ok(result) = serde_json::from_str::<Value>(raw.get()) else {
            return Turn::Stopped("The result is nested too deeply to be compared.".into());
        };
        let evidence = &mut self.evidence;
        evidence.secrets.add_answer(&call.input.to_string(), raw.get());
        if let Some(tool) = &self.progress.called {
            evidence.findings.review_result(tool, &result, Some(&site.home), &evidence.secrets);
        }
        if let Some(wrong) = answer::wrong_answer(call, &result, &raw, &evidence.secrets) {
            return Turn::Stopped(wrong);
        }
        for (name, path) in &call.save {
            let Some(value) = answer::pick(&result, path) else {
                return Turn::Stopped(format!("There is no {path} to save."));
            };
            self.saved.0.insert(name.clone(), value);
        }
        Turn::Passed
    }
}
