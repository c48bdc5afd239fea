//! The tasks of a run: a scenario's steps, or the tour's.

use url::Url;

use crate::scenario::{Action, Step};
use crate::site::{Site, page_name};
use crate::tour;

pub const HOW_TO_LOG_IN: &str = "Set TOOLHOIST_USER and TOOLHOIST_PASSWORD for WordPress, or pass --storage-state.";

#[derive(Clone)]
pub struct Task {
    pub title: String,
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
        name: String,
        url: Url,
        logged_in: bool,
    },
    /// Makes way for a visit to each page that a plugin added when it was activated.
    FindPages,
    Skip(String),
}

pub fn scenario(steps: Vec<Step>, site: &Site, can_log_in: bool) -> Result<Vec<Task>, String> {
    if let Some(step) = steps.iter().find(|step| step.action == Action::Login(true) && !can_log_in) {
        return Err(format!("Line {} of the scenario logs in, but there is no login. {HOW_TO_LOG_IN}", step.line));
    }
    let first_on_page = steps.iter().position(|step| !matches!(step.action, Action::Login(_)));
    let start = first_on_page.filter(|first| !matches!(steps[*first].action, Action::Goto(_)));
    let task = |Step { line, action }| Task { title: action.title(), line: Some(line), work: Work::Step(action) };
    let mut tasks: Vec<Task> = steps.into_iter().map(task).collect();
    if let Some(position) = start.or(first_on_page.is_none().then_some(0)) {
        let title = format!("goto {}", page_name(site.start.as_str(), Some(&site.home)));
        tasks.insert(position, Task { title, line: None, work: Work::Start });
    }
    Ok(tasks)
}

pub fn tour(site: &Site, can_log_in: bool) -> Vec<Task> {
    let task = |title: &str, work| Task { title: title.into(), line: None, work };
    let mut tasks = visits(tour::stops(site, false), false);
    if site.is_fresh {
        tasks.push(task("Find the plugins' own pages", Work::FindPages));
    }
    if can_log_in {
        tasks.extend(visits(tour::stops(site, true), true));
    } else if site.wordpress.is_some() {
        tasks.push(task("Logged-in pages", Work::Skip(HOW_TO_LOG_IN.into())));
    }
    tasks
}

pub fn visits(stops: Vec<tour::Stop>, logged_in: bool) -> Vec<Task> {
    let visit = |tour::Stop { name, url }| Task {
        title: format!("{name}, {}", if logged_in { "logged in" } else { "as a visitor" }),
        line: None,
        work: url.map_or_else(|reason| Work::Skip(reason.into()), |url| Work::Visit { name, url, logged_in }),
    };
    stops.into_iter().map(visit).collect()
}
