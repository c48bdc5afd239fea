//! One connected document, and what it has said of itself.

use std::rc::Rc;

use crate::site::origin_of;
use crate::{DocumentId, Millis, PageValue, RegistrationId};

/// Where a document is, as the browser vouches for it.
pub(crate) struct Home<V> {
    pub frame: V,
    /// 0 for the iframe's own window.
    pub depth: u32,
    pub origin: String,
}

impl<V: PageValue> Home<V> {
    /// A document's own word for its address counts only within its origin.
    pub fn vouch_for(&self, claimed: &str) -> Rc<str> {
        let is_believable =
            |url: &String| origin_of(url) == self.origin || matches!(url.as_str(), "about:blank" | "about:srcdoc");
        V::resolve_url(claimed, claimed).filter(is_believable).unwrap_or_else(|| format!("{}/", self.origin)).into()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Life {
    Live,
    /// It answers no ping. It may only be busy, so its port and its running calls are kept.
    Silent,
    /// It has left. Its port is still read for the results of its calls.
    Draining,
}

pub(crate) struct Document<V> {
    pub id: DocumentId,
    /// `None` for a site that only sends lists.
    pub home: Option<Home<V>>,
    /// The address that it last reported.
    pub url: Rc<str>,
    /// The HTTP status that it came with, where the browser tells.
    pub status: Option<u32>,
    pub(super) last_heard: Millis,
    pub(super) life: Life,
    pub(super) is_loading: bool,
    pub has_loaded: bool,
    pub is_leaving: bool,
    /// Whether it was given more time for its pong, which happens once.
    pub(super) has_had_grace: bool,
    /// The newest ping that it has answered.
    pub(super) ponged: u32,
    pub(super) last_registration: RegistrationId,
}

impl<V: PartialEq> Document<V> {
    pub(super) fn new(
        id: DocumentId,
        home: Option<Home<V>>,
        url: Rc<str>,
        status: Option<u32>,
        ponged: u32,
        now: Millis,
    ) -> Self {
        Self {
            id,
            home,
            url,
            status,
            last_heard: now,
            life: Life::Live,
            is_loading: true,
            has_loaded: false,
            is_leaving: false,
            has_had_grace: false,
            ponged,
            last_registration: RegistrationId::default(),
        }
    }

    pub fn is_live(&self) -> bool {
        self.life == Life::Live
    }

    pub fn is_in(&self, frame: &V) -> bool {
        self.home.as_ref().is_some_and(|home| home.frame == *frame)
    }

    pub fn depth(&self) -> u32 {
        self.home.as_ref().map_or(0, |home| home.depth)
    }
}
