//! One `toolhoist check`. The driver carries out each [`Command`] and answers with an [`Observation`].

mod evidence;
mod plan;
mod protocol;
mod settling;
mod tasks;

use std::collections::VecDeque;

use toolhoist_core::timeline::redact_url;
use url::Url;

pub use protocol::{Command, Observation, Options, PageError};

use crate::findings::Code;
use crate::report::{Report, StepReport, StepStatus};
use crate::scenario::{self, Step};
use crate::site::{Site, Survey, is_loopback, without_credentials};
use crate::text::visible;
use evidence::Evidence;
use plan::Task;
use settling::Settling;
use tasks::{Progress, Turn};

pub struct Run {
    options: Options,
    scenario_file: Option<String>,
    scenario: Option<Vec<Step>>,
    site: Option<Site>,
    tasks: VecDeque<Task>,
    progress: Progress,
    settling: Settling,
    evidence: Evidence,
    steps: Vec<StepReport>,
    logged_in: bool,
    now: f64,
    /// Why the check could not run.
    error: Option<String>,
}

impl Run {
    pub fn new(options: Options) -> Self {
        let mut evidence = Evidence::default();
        let address = Url::parse(&options.target).ok().filter(Url::has_host);
        for password in [options.password.as_deref(), address.as_ref().and_then(Url::password)].into_iter().flatten() {
            evidence.secrets.add_password(password);
        }
        let target =
            address.map_or_else(|| options.target.clone(), |url| redact_url(without_credentials(&url).as_str()));
        Self {
            options: Options { target, ..options },
            scenario_file: None,
            scenario: None,
            site: None,
            tasks: VecDeque::new(),
            progress: Progress::default(),
            settling: Settling::default(),
            evidence,
            steps: Vec::new(),
            logged_in: false,
            now: 0.0,
            error: None,
        }
    }

    /// Without this, the run is the tour.
    pub fn read_scenario(&mut self, file: &str, text: &str) -> Result<(), String> {
        self.scenario_file = Some(file.into());
        self.scenario = Some(scenario::parse(text).map_err(|mistakes| scenario::describe_mistakes(file, &mistakes))?);
        Ok(())
    }

    pub fn begin_in_sandbox(&mut self, home: Url, now: f64) -> Result<(), String> {
        self.begin(Site::sandbox(home), true, now)
    }

    /// Gives the site, and the page where the password may be typed if the run needs it.
    pub fn begin_on_site(&mut self, survey: &Survey, now: f64) -> Result<(Site, Option<Url>), String> {
        let site = Site::surveyed(survey)?;
        let logs_in = |steps: &Vec<Step>| steps.iter().any(|step| step.action == scenario::Action::Login(true));
        let needs_password = !self.options.has_session && self.scenario.as_ref().is_none_or(logs_in);
        let types_password = needs_password && self.options.password.is_some() && site.wordpress.is_some();
        let login_page = types_password.then(|| survey.locate()?.login_page).transpose()?;
        if site.home.scheme() != "https" && !is_loopback(&site.home) {
            let message = "The site is not a secure context, so browsers give its pages no WebMCP of their own.";
            self.evidence.findings.add(Code::InsecureContext, message);
        }
        self.begin(site.clone(), self.options.has_session || login_page.is_some(), now)?;
        Ok((site, login_page))
    }

    fn begin(&mut self, site: Site, can_log_in: bool, now: f64) -> Result<(), String> {
        self.tasks = match self.scenario.take() {
            Some(steps) => plan::scenario(steps, &site, can_log_in)?.into(),
            None => plan::tour(&site, can_log_in).into(),
        };
        self.site = Some(site);
        self.now = now;
        self.progress = Progress::starting(now);
        Ok(())
    }

    /// The next command, or none when the run is over. `seen` answers the previous one.
    pub fn advance(&mut self, seen: Option<Observation>) -> Option<Command> {
        let site = self.site.clone()?;
        if let Some(seen) = seen {
            self.observe(seen, &site);
        }
        while let Some(task) = self.tasks.front().cloned() {
            match self.work_on(&task.work, &site) {
                Turn::Do(command) => return Some(command),
                Turn::Replaced(tasks) => {
                    self.tasks = tasks.into_iter().chain(self.tasks.drain(1..)).collect();
                    self.progress = Progress::starting(self.now);
                }
                Turn::Passed => self.finish_task(StepStatus::Passed, None),
                Turn::Skipped(reason) => self.finish_task(StepStatus::Skipped, Some(reason)),
                Turn::Failed(reason) => self.finish_task(StepStatus::Failed, Some(reason)),
                Turn::Stopped(reason) => {
                    self.finish_task(StepStatus::Failed, Some(reason));
                    self.skip_the_rest();
                }
                Turn::CannotRun(reason) => self.abandon(&reason, self.now),
            }
        }
        None
    }

    /// The steps that have ended, in order.
    pub fn steps(&self) -> &[StepReport] {
        &self.steps
    }

    /// Ends the run with no verdict on the site.
    pub fn abandon(&mut self, reason: &str, now: f64) {
        self.now = now;
        self.error = Some(reason.lines().map(visible).collect::<Vec<_>>().join("\n"));
        if self.progress.has_acted {
            self.finish_task(StepStatus::Failed, None);
        }
        self.skip_the_rest();
    }

    /// As [`Self::abandon`], for text from a browser or a site.
    pub fn abandon_on_error(&mut self, error: &str, now: f64) {
        let lines: Vec<String> = error.lines().take(20).map(|line| self.evidence.secrets.clean(line)).collect();
        self.abandon(&lines.join("\n"), now);
    }

    fn finish_task(&mut self, status: StepStatus, message: Option<String>) {
        let Some(Task { title, line, .. }) = self.tasks.pop_front() else { return };
        let duration_ms = if status == StepStatus::Skipped { 0.0 } else { (self.now - self.progress.began).round() };
        self.steps.push(StepReport { title: visible(&title).into_owned(), line, status, message, duration_ms });
        self.progress = Progress::starting(self.now);
    }

    fn skip_the_rest(&mut self) {
        while !self.tasks.is_empty() {
            self.finish_task(StepStatus::Skipped, None);
        }
    }

    pub fn report(mut self) -> Report {
        if self.error.is_none() && !self.evidence.saw_any_page() {
            let cause = self.steps.iter().find_map(|step| step.message.as_deref()).unwrap_or_default();
            self.error = Some(format!("No page could be observed, so nothing was checked. {cause}").trim_end().into());
        }
        let Evidence { mut findings, records, pages, clicks, has_native_webmcp, timeline_now, .. } = self.evidence;
        let home = self.site.map(|site| site.home);
        findings.review_timeline(&records, &clicks, home.as_ref());
        let is_whole_tour = self.error.is_none() && self.scenario_file.is_none();
        if is_whole_tour && pages.iter().all(|page| page.tools.is_empty()) {
            findings.add(Code::NoTools, "No page tried to register a tool.");
        }
        Report {
            target: visible(&self.options.target).into_owned(),
            scenario: self.scenario_file.map(|file| visible(&file).into_owned()),
            error: self.error,
            duration_ms: self.now.round(),
            native_webmcp: has_native_webmcp,
            steps: self.steps,
            pages,
            findings: findings.sorted(),
            site_url: home,
            timeline: records,
            timeline_end: timeline_now,
        }
    }
}
