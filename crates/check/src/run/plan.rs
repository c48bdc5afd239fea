//! The tasks of a run: the steps of its scenarios, or the tour's.

use crate::scenario::{Action, Scenario, Who};
use crate::site::{Site, page_name};
use crate::tour::{self, Area, Found, Stop};

pub const HOW_TO_LOG_IN: &str = "Set TOOLHOIST_USER and TOOLHOIST_PASSWORD for WordPress, or pass --storage-state.";

#[derive(Clone)]
pub struct Task {
    pub title: String,
    pub scenario: Option<String>,
    pub line: Option<usize>,
    pub work: Work,
}

#[derive(Clone)]
pub enum Work {
    Step(Action),
    /// The page that a scenario is on until it goes elsewhere.
    Start,
    /// A stop of the tour, which is watched until it has settled.
    Visit {
        stop: Stop,
        user: Who,
    },
    Skip(String),
    // These four are no steps of the report, unless they fail.
    FindPages,
    MakeSamples(Vec<Found>),
    ReadAccount,
    Reset,
}

impl Task {
    pub fn new(title: &str, work: Work) -> Self {
        Self { title: title.into(), scenario: None, line: None, work }
    }
}

/// It comes last, since WordPress learns of some mistakes only on the page that makes them.
fn account(site: &Site) -> Option<Task> {
    site.wordpress.as_ref().map(|_| Task::new("Ask WordPress about its Abilities", Work::ReadAccount))
}

pub fn scenarios(scenarios: Vec<Scenario>, site: &Site, can_log_in: bool) -> Result<Vec<Task>, String> {
    let mut tasks = Vec::new();
    let is_alone = scenarios.len() == 1;
    for (position, Scenario { file, steps }) in scenarios.into_iter().enumerate() {
        let mut own: Vec<Task> = (position > 0).then(|| Task::new("Start afresh", Work::Reset)).into_iter().collect();
        let first_on_page =
            steps.iter().position(|step| !matches!(step.action, Action::Login(_) | Action::Plugin { .. }));
        let start =
            first_on_page.map_or(Some(0), |first| (!matches!(steps[first].action, Action::Goto(_))).then_some(first));
        for (position, step) in steps.into_iter().enumerate() {
            let place = format!("Line {} of {}", step.line, if is_alone { "the scenario" } else { &file });
            match &step.action {
                Action::Login(who) if who.is_logged_in() && !can_log_in => {
                    return Err(format!("{place} logs in, but there is no login. {HOW_TO_LOG_IN}"));
                }
                Action::Plugin { .. } if !site.is_fresh => {
                    return Err(format!(
                        "{place} changes which plugins are active, which is done only in the sandbox."
                    ));
                }
                // Afterwards WordPress knows nothing of its Abilities.
                Action::Plugin { active: false, .. } => own.extend(account(site)),
                _ => {}
            }
            if start == Some(position) {
                own.push(Task::new(&format!("goto {}", page_name(site.start.as_str(), Some(&site.home))), Work::Start));
            }
            let title = step.name.unwrap_or_else(|| step.action.title());
            own.push(Task { line: Some(step.line), ..Task::new(&title, Work::Step(step.action)) });
        }
        tasks.extend(own.into_iter().chain(account(site)).map(|task| Task { scenario: Some(file.clone()), ..task }));
    }
    Ok(tasks)
}

/// A visitor's usual pages come before the search for others, so that they are seen with no sample on them.
pub fn tour(site: &Site) -> Vec<Task> {
    let next = if site.wordpress.is_some() { Work::FindPages } else { Work::MakeSamples(Vec::new()) };
    visits(&tour::stops(site, false), &Who::VISITOR).chain([Task::new("Find the plugins' own pages", next)]).collect()
}

pub fn rest_of_tour(site: &Site, added: &[Stop], users: &[Who]) -> Vec<Task> {
    let without = |usual: &[Stop]| -> Vec<Stop> {
        added.iter().filter(|stop| usual.iter().all(|usual| usual.place != stop.place)).cloned().collect()
    };
    let mut public = without(&tour::stops(site, false));
    public.retain(|stop| !stop.url.as_ref().is_ok_and(|url| Area::of(url.path()) == Area::Admin));
    let mut tasks: Vec<Task> = visits(&public, &Who::VISITOR).collect();
    let usual = tour::stops(site, true);
    for user in users {
        tasks.extend(visits(&usual, user).chain(visits(&without(&usual), user)));
    }
    if users.is_empty() && site.wordpress.is_some() {
        tasks.push(Task::new("Logged-in pages", Work::Skip(HOW_TO_LOG_IN.into())));
    }
    tasks.extend(account(site));
    tasks
}

fn visits<'a>(stops: &'a [Stop], user: &'a Who) -> impl Iterator<Item = Task> + 'a {
    stops.iter().map(move |stop| {
        let who = match user {
            Who::LoggedIn(false) => "as a visitor".into(),
            Who::LoggedIn(true) => "logged in".into(),
            Who::Named(name) => format!("as {name}"),
        };
        Task::new(&format!("{}, {who}", stop.name), Work::Visit { stop: stop.clone(), user: user.clone() })
    })
}
