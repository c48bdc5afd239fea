//! The tour's own tasks: finding the plugins' pages, and judging a visit.

use url::Url;

use super::evidence::Evidence;
use super::plan::{self, Task, Work};
use super::tasks::Turn;
use super::{Command, Run};
use crate::findings::Code;
use crate::map::Place;
use crate::site::{Site, page_name};
use crate::tour::{self, Found, Stop};

impl Run {
    pub(super) fn choose_pages(&mut self, site: &Site) -> Turn {
        let found = match self.progress.answer() {
            Ok(found) => found,
            Err(failure) => {
                // The usual pages are still worth seeing, and will show a fault that every page has.
                self.tasks.extend(self.visits(Vec::new(), site));
                return Turn::Failed(failure);
            }
        };
        let choice = tour::choose(found, site, self.options.max_pages as usize);
        self.is_tour_whole = choice.past_the_bound.is_empty();
        let bound = format!(
            "The tour opens {} of the pages that plugins add, and these are past that.",
            self.options.max_pages
        );
        let may_act = "Opening these links of the admin menu might do something, so the tour left them alone.";
        for (pages, message, remedy) in [
            (choice.past_the_bound, &*bound, None),
            (choice.may_act, may_act, Some("If they only show a page, open them in a scenario.")),
        ] {
            for page in pages {
                self.evidence
                    .findings
                    .add_with_remedy(Code::NotVisited, message, remedy.unwrap_or(Code::NotVisited.remedy()))
                    .page(&page);
            }
        }
        Turn::Replaced(vec![Task::new("Make sample pages", Work::MakeSamples(choice.chosen))])
    }

    /// `samples` has an entry for each of `chosen` that had no address.
    pub(super) fn plan_visits(&mut self, chosen: &[Found], samples: Vec<Option<Url>>, site: &Site) -> Vec<Task> {
        let mut samples = samples.into_iter();
        let stops =
            chosen.iter().map(|page| page.stop(page.url.is_none().then(|| samples.next().flatten()).flatten(), site));
        self.visits(stops.collect(), site)
    }

    /// A map's pages are visited too, so that one which has left the menu is still held to it.
    fn visits(&self, mut added: Vec<Stop>, site: &Site) -> Vec<Task> {
        let usual = [false, true].map(|logged_in| tour::stops(site, logged_in)).concat();
        for (place, _) in self.map.iter().flat_map(|map| map.offers()) {
            let Place::Path(path) = place else { continue };
            let url = site.resolve(path).filter(|url| site.is_fresh || tour::is_harmless(url));
            if let Some(url) = url.filter(|_| usual.iter().chain(&added).all(|stop| stop.place != *place)) {
                added.push(Stop::at(path, url, site));
            }
        }
        plan::rest_of_tour(site, &added, &self.users)
    }

    pub(super) fn visit(&mut self, url: &Url, site: &Site) -> Turn {
        let (asked, reached) =
            (page_name(url.as_str(), Some(&site.home)), page_name(&self.evidence.url, Some(&site.home)));
        let failure = match (self.progress.failure.take(), self.progress.status) {
            (None, None) if !self.progress.has_seen_new_page => {
                self.evidence.forget_open_page();
                return Turn::Skipped("It is a download, or has no content.".into());
            }
            _ if site.is_left_for(&self.evidence.url) => {
                let message = format!("It leads to {reached}, on another origin, whose tools were not checked.");
                self.evidence.findings.add(Code::LeftSite, &message).page(&asked);
                return Turn::Skipped("It leads off the site.".into());
            }
            (Some(failure), _) => failure,
            _ if !self.progress.has_reopened && self.was_diverted_from(url) => return self.reopen(url),
            (None, Some(status)) if self.is_closed_to_user(status) => {
                return Turn::Skipped("This user may not open it.".into());
            }
            _ if !self.is_settled() => return self.await_settling(false),
            (None, Some(status @ 500..)) => return Turn::Failed(format!("It answered with HTTP status {status}.")),
            (None, Some(status @ 400..)) => return Turn::Skipped(format!("It answered with HTTP status {status}.")),
            _ if self.evidence.is_connected() => return self.lost_login(site).unwrap_or(Turn::Passed),
            _ if tour::admin_screen(url).is_some_and(|(_, page)| page.is_some()) => {
                return self.admin_page_without_guest(&reached);
            }
            _ => "The page never connected to the proxy.".into(),
        };
        self.evidence.findings.add(Code::PageFailed, &failure).page(&asked);
        Turn::Failed(failure)
    }

    /// A plugin's setup wizard may print a whole document with none of wp-admin's hooks. That harms only its own tools.
    fn admin_page_without_guest(&mut self, page: &str) -> Turn {
        let Evidence { clues, findings, .. } = &mut self.evidence;
        let message = "The page has no guest, so no tool of it can reach an agent.";
        let remedy = "Its head must run do_action( 'admin_print_scripts' ) before any script, and a Content Security \
                      Policy must allow the guest.";
        let tools: Vec<&str> = clues.registered_on(page).collect();
        if tools.is_empty() {
            findings.add_with_remedy(Code::NotVisited, message, remedy).page(page);
            return Turn::Skipped("It has no guest.".into());
        }
        for tool in tools {
            findings.add_with_remedy(Code::PageFailed, message, remedy).tool(tool).page(page);
        }
        Turn::Failed("It has no guest.".into())
    }

    fn was_diverted_from(&self, asked: &Url) -> bool {
        let reached = Url::parse(&self.evidence.url).ok().and_then(|url| tour::admin_screen(&url));
        tour::admin_screen(asked).zip(reached).is_some_and(|(asked, reached)| asked != reached)
    }

    /// Many a new plugin sends the next visit of wp-admin to its welcome page, and only that one.
    fn reopen(&mut self, url: &Url) -> Turn {
        self.progress.has_reopened = true;
        self.evidence.forget_open_page();
        self.act(Command::Open { url: url.clone(), user: None })
    }

    /// The tour takes every user to every page of wp-admin, which is no fault of a page that turns some away.
    pub(super) fn is_closed_to_user(&self, status: u16) -> bool {
        let is_visit = matches!(self.tasks.front().map(|task| &task.work), Some(Work::Visit { .. }));
        is_visit && status == 403 && self.evidence.user.as_ref().is_some_and(|user| !user.is_administrator())
    }
}
