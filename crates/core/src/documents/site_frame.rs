//! Which frame shows the site, as opposed to a frame around it or a preview inside it.

use crate::Site;
use crate::documents::document::Home;

enum Known<V> {
    Not,
    /// The site starts on a page with no guest, so only the iframe's `src` tells. Any hello overrules that.
    Guessed(V),
    Heard {
        frame: V,
        depth: u32,
    },
}

pub(super) struct SiteFrame<V> {
    site: Option<Site>,
    known: Known<V>,
}

impl<V: Clone> SiteFrame<V> {
    pub fn new(site: Option<Site>) -> Self {
        Self { site, known: Known::Not }
    }

    pub fn frame(&self) -> Option<&V> {
        match &self.known {
            Known::Not => None,
            Known::Guessed(frame) | Known::Heard { frame, .. } => Some(frame),
        }
    }

    pub fn guess(&mut self, frame: V, url: &str) {
        if self.is_in_site(url) && !matches!(self.known, Known::Heard { .. }) {
            self.known = Known::Guessed(frame);
        }
    }

    /// The outermost frame wins. One that no document is in gives way to another at its depth.
    pub fn hear(&mut self, home: &Home<V>, url: &str, is_vacant: bool) {
        let outranks_known = match self.known {
            Known::Not | Known::Guessed(_) => true,
            Known::Heard { depth, .. } => home.depth < depth || (home.depth == depth && is_vacant),
        };
        if outranks_known && self.is_in_site(url) {
            self.known = Known::Heard { frame: home.frame.clone(), depth: home.depth };
        }
    }

    fn is_in_site(&self, url: &str) -> bool {
        self.site.as_ref().is_some_and(|site| site.path_of(url).is_some())
    }
}
