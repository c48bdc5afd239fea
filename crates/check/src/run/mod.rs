//! One `toolhoist check`. The driver carries out each [`Command`] and answers with an [`Observation`].

mod evidence;
mod plan;
mod protocol;
mod settling;
mod tasks;
mod touring;
mod wait;

use std::collections::{HashSet, VecDeque};

use toolhoist_core::timeline::redact_url;
use url::Url;

pub use protocol::{Command, Observation, Options, User};
pub use wait::{Wait, Waited};

use crate::findings::{Code, Context};
use crate::map::{Place, ToolMap};
use crate::report::{Report, StepReport, StepStatus, ToolReport};
use crate::scenario::{self, Action, Saved, Scenario, Who};
use crate::site::{Site, Survey, is_loopback, without_credentials};
use crate::text::{natural, visible};
use evidence::Evidence;
use plan::{Task, Work};
use settling::Settling;
use tasks::{Progress, Turn};

pub struct Run {
    options: Options,
    files: Vec<String>,
    scenarios: Vec<Scenario>,
    /// The map that the run is held to.
    map: Option<ToolMap>,
    site: Option<Site>,
    tasks: VecDeque<Task>,
    progress: Progress,
    settling: Settling,
    evidence: Evidence,
    steps: Vec<StepReport>,
    /// Those whom the tour logs in as.
    users: Vec<Who>,
    /// Who should be logged in.
    login: Who,
    saved: Saved,
    /// Whether the tour left out no page for want of room.
    is_tour_whole: bool,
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
            files: Vec::new(),
            scenarios: Vec::new(),
            map: None,
            site: None,
            tasks: VecDeque::new(),
            progress: Progress::default(),
            settling: Settling::default(),
            evidence,
            steps: Vec::new(),
            users: Vec::new(),
            login: Who::VISITOR,
            saved: Saved::default(),
            is_tour_whole: false,
            now: 0.0,
            error: None,
        }
    }

    /// Without this, the run is the tour.
    pub fn read_scenario(&mut self, file: &str, text: &str) -> Result<(), String> {
        self.files.push(visible(file).into_owned());
        let steps = scenario::parse(text).map_err(|mistakes| scenario::describe_mistakes(file, &mistakes))?;
        self.scenarios.push(Scenario { file: visible(file).into_owned(), steps });
        Ok(())
    }

    pub fn read_map(&mut self, file: &str, text: &str) -> Result<(), String> {
        self.map = Some(ToolMap::read(text).map_err(|fault| format!("{file} {fault}"))?);
        Ok(())
    }

    fn is_mapping(&self) -> bool {
        self.options.writes_map || self.map.is_some()
    }

    pub fn begin_in_sandbox(&mut self, home: Url, now: f64) -> Result<(), String> {
        self.begin(Site::sandbox(home), true, now)
    }

    /// Gives the site, and the page where the password may be typed if the run needs it.
    pub fn begin_on_site(&mut self, survey: &Survey, now: f64) -> Result<(Site, Option<Url>), String> {
        let site = Site::surveyed(survey)?;
        let mut steps = self.scenarios.iter().flat_map(|scenario| &scenario.steps);
        let logs_in =
            self.files.is_empty() || steps.any(|step| matches!(&step.action, Action::Login(who) if who.is_logged_in()));
        let needs_password = !self.options.has_session && logs_in;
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
        self.tasks = match std::mem::take(&mut self.scenarios) {
            scenarios if scenarios.is_empty() => plan::tour(&site).into(),
            scenarios => plan::scenarios(scenarios, &site, can_log_in)?.into(),
        };
        // The sandbox has a user for each role of a map.
        let mapped = self.map.iter().flat_map(ToolMap::offers).map(|(_, role)| role);
        let roles = self
            .options
            .roles
            .iter()
            .map(String::as_str)
            .chain(mapped.filter(|role| site.is_fresh && *role != "logged-in"));
        let usual = self.options.user.as_deref().unwrap_or("administrator");
        for user in [Who::LoggedIn(true)].into_iter().chain(roles.filter(|role| *role != usual).map(Who::named)) {
            if can_log_in && user.is_logged_in() && !self.users.contains(&user) {
                self.users.push(user);
            }
        }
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
                    self.skip_scenario();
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

    pub fn has_several_files(&self) -> bool {
        self.files.len() > 1
    }

    /// Ends the run with no verdict on the site.
    pub fn abandon(&mut self, reason: &str, now: f64) {
        self.now = now;
        let lines = self.error.iter().flat_map(|earlier| earlier.lines()).chain(reason.lines());
        self.error = Some(lines.map(visible).collect::<Vec<_>>().join("\n"));
        if self.progress.has_acted {
            self.finish_task(StepStatus::Failed, None);
        }
        while !self.tasks.is_empty() {
            self.finish_task(StepStatus::Skipped, None);
        }
    }

    /// As [`Self::abandon`], for text from a browser or a site.
    pub fn abandon_on_error(&mut self, error: &str, now: f64) {
        let lines: Vec<String> = error.lines().take(20).map(|line| self.evidence.secrets.clean(line)).collect();
        self.abandon(&lines.join("\n"), now);
    }

    fn finish_task(&mut self, status: StepStatus, message: Option<String>) {
        let Some(Task { title, scenario, line, work }) = self.tasks.pop_front() else { return };
        if status == StepStatus::Skipped
            && matches!(work, Work::FindPages | Work::MakeSamples(_) | Work::ReadAccount | Work::Reset)
        {
            return;
        }
        let duration_ms = if status == StepStatus::Skipped { 0.0 } else { (self.now - self.progress.began).round() };
        self.steps.push(StepReport {
            title: visible(&title).into_owned(),
            scenario,
            line,
            status,
            message,
            duration_ms,
        });
        self.progress = Progress::starting(self.now);
    }

    /// WordPress is still asked about its Abilities, which may well be why a step failed.
    fn skip_scenario(&mut self) {
        let is_its_own = |task: &Task| !matches!(task.work, Work::Reset);
        let length = self.tasks.iter().take_while(|task| is_its_own(task)).count();
        let account = length
            .checked_sub(1)
            .map(|last| self.tasks[last].clone())
            .filter(|task| matches!(task.work, Work::ReadAccount));
        for _ in 0..length {
            self.finish_task(StepStatus::Skipped, None);
        }
        if let Some(account) = account {
            self.tasks.push_front(account);
        }
    }

    pub fn report(mut self) -> Report {
        if self.error.is_none() && !self.evidence.saw_any_page() {
            let cause = self.steps.iter().find_map(|step| step.message.as_deref()).unwrap_or_default();
            self.error = Some(format!("No page could be observed, so nothing was checked. {cause}").trim_end().into());
        }
        let is_mapping = self.is_mapping();
        let Evidence {
            mut findings,
            records,
            pages,
            clicks,
            clues,
            secrets,
            guessed_pages,
            has_native_webmcp,
            timeline_now,
            ..
        } = self.evidence;
        let home = self.site.as_ref().map(|site| &site.home);
        let context =
            Context { home, secrets: &secrets, clues: &clues, clicks: &clicks, guessed_pages: &guessed_pages };
        findings.review(&records, &context);
        let names: HashSet<&str> = pages.iter().flat_map(|page| page.tools.keys()).map(String::as_str).collect();
        let is_tour = self.error.is_none() && self.files.is_empty();
        if is_tour {
            findings.review_unseen(&names, pages.iter().any(|page| page.role() == "administrator"), &context);
            findings.review_unregistered(&names, &context);
            if names.is_empty() && !findings.explain_absence() {
                findings.add(Code::NoTools, "No page tried to register a tool.");
            }
        }
        let map = (is_mapping && self.error.is_none()).then(|| ToolMap::of(&pages, &clues, home));
        if let Some((old, new)) = self.map.as_ref().zip(map.as_ref()) {
            // A whole tour of the sandbox makes every sample that there is to make.
            let has_every_sample =
                is_tour && self.is_tour_whole && self.site.as_ref().is_some_and(|site| site.is_fresh);
            let was_checked = |place: &Place, role: &str| {
                let is_covered = has_every_sample && matches!(place, Place::Sample(_));
                pages.iter().any(|page| page.role() == role && (is_covered || page.place.as_ref() == Some(place)))
            };
            old.compare(new, was_checked, &secrets, &mut findings);
        }
        let mut tools: Vec<ToolReport> =
            names.iter().map(|name| ToolReport { name: (*name).into(), sources: clues.sources_of(name) }).collect();
        tools.sort_by(|left, right| natural(&left.name, &right.name));
        Report {
            target: visible(&self.options.target).into_owned(),
            scenario: (!self.files.is_empty()).then(|| self.files.join(", ")),
            error: self.error,
            duration_ms: self.now.round(),
            native_webmcp: has_native_webmcp,
            steps: self.steps,
            findings: findings.sorted(&clues),
            site_url: home.cloned(),
            pages,
            tools,
            timeline: records,
            timeline_end: timeline_now,
            map,
        }
    }
}
