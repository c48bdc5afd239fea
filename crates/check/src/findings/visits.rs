//! Findings from how pages were answered.

use url::Url;

use super::{Code, Findings};
use crate::site::page_name;
use crate::visit::{Ending, Visit};

impl Findings {
    pub(super) fn review_visits(&mut self, visits: &[Visit], home: Option<&Url>) {
        for visit in visits {
            let page = &page_name(&visit.url, home);
            match (visit.ending, visit.status) {
                (Ending::Stopped, _) => {
                    let remedy = "Look for a loop with no end, or a wait for something that the sandbox lacks.";
                    self.add_with_remedy(Code::PageFailed, "PHP did not finish, and was stopped.", remedy).page(page);
                }
                (_, Some(status @ 400..)) => self.review_status(status, page),
                (Ending::NoGuest, _) if visit.is_html() => {
                    let remedy =
                        "Keep the Toolhoist plugin active, and look for PHP that exits before the page's head.";
                    self.add_with_remedy(Code::PageFailed, "The page never connected to the proxy.", remedy).page(page);
                }
                _ => {}
            }
        }
    }

    /// `status` is 400 or more.
    pub(crate) fn review_status(&mut self, status: u16, page: &str) {
        let code = if status >= 500 { Code::PageFailed } else { Code::HttpError };
        self.add(code, &format!("The page answered with HTTP status {status}.")).page(page);
    }
}
