//! The proxy's own tools at work: navigation, the current address and HTTP requests, all within the site.

use alloc::format;
use alloc::string::String;

use crate::calls::{Call, Stage, Step, Target};
use crate::documents::Document;
use crate::failure::Failure;
use crate::gateway::argument;
use crate::own_tools::OwnTool;
use crate::readiness::NAVIGATION_WAIT;
use crate::site::Site;
use crate::wire::Command;
use crate::{Effect, FailureCode, Leaf, PageValue, Proxy, limits};

/// The frame that shows the site, as opposed to a frame around it or a preview inside it.
pub(crate) struct SiteFrame<V> {
    frame: V,
    depth: u32,
}

impl<V: PageValue> Proxy<V> {
    pub(crate) fn notice_site_frame(&mut self, frame: &V, depth: u32, url: &str) {
        let is_in_site = self.config.site.as_ref().is_some_and(|site| site.path_of(url).is_some());
        let is_vacant = self.site_document().is_none();
        if is_in_site
            && self.site_frame.as_ref().is_none_or(|known| depth < known.depth || (depth == known.depth && is_vacant))
        {
            self.site_frame = Some(SiteFrame { frame: frame.clone(), depth });
        }
    }

    /// A site that starts on a page with no guest is known only by the iframe's `src`. Any hello overrules that.
    pub(crate) fn notice_leaf(&mut self, leaf: &Leaf<V>) {
        self.notice_site_frame(&leaf.frame, u32::MAX, &leaf.url);
    }

    fn site_document(&self) -> Option<&Document<V>> {
        self.documents.live_in(&self.site_frame.as_ref()?.frame)
    }

    fn served_site(&self) -> Result<&Site, Failure<V>> {
        self.config.site.as_ref().ok_or_else(no_site_page)
    }

    /// Checks the input, so that nobody is asked to allow what would be refused. False means wait for the page.
    pub(crate) fn bind_own(&self, call: &mut Call<V>, tool: OwnTool) -> Result<bool, Failure<V>> {
        if matches!(tool, OwnTool::Navigate | OwnTool::Request) {
            self.destination(tool, call.input.parse().as_ref())?;
        }
        let is_there = match tool {
            OwnTool::ListSiteTools | OwnTool::CallSiteTool => true,
            OwnTool::Navigate => self.site_frame.is_some(),
            OwnTool::GetCurrentUrl | OwnTool::Request => {
                let site = self.served_site()?;
                let document = self.site_document().filter(|document| site.path_of(&document.current_url).is_some());
                call.document = document.map(|document| document.id);
                call.document.is_some()
            }
        };
        if is_there || self.is_loading() { Ok(is_there) } else { Err(no_site_page()) }
    }

    /// The URL that a navigation or request names, if it is within the site.
    fn destination(&self, tool: OwnTool, input: Option<&V>) -> Result<String, Failure<V>> {
        let key = if tool == OwnTool::Navigate { "path" } else { "url" };
        let given = argument(input, key).and_then(|given| given.excerpt(usize::MAX));
        let given =
            given.ok_or_else(|| Failure::bad_input(&format!("\"{key}\" must be a path such as /wp-admin/.")))?;
        let site = self.served_site()?;
        let outside =
            || Failure::not_run(FailureCode::Denied, &format!("\"{key}\" is outside the site at {}.", site.url()));
        site.resolve(&given).ok_or_else(outside)
    }

    pub(crate) fn start_own(&mut self, call: &mut Call<V>, tool: OwnTool) -> Step<V> {
        match tool {
            OwnTool::GetCurrentUrl => return self.run(call, Command::Locate(call.id)),
            OwnTool::Request => {
                let mut request = call.input.parse().unwrap_or_else(|| V::object(&[]));
                request.set("url", V::of(&self.destination(tool, Some(&request))?));
                request.set("siteUrl", V::of(self.served_site()?.url()));
                let request =
                    request.stringify().ok_or_else(|| Failure::bad_input("The input is nested too deeply."))?;
                return self.run(call, Command::Request { call: call.id, request });
            }
            OwnTool::Navigate => self.navigate(call)?,
            OwnTool::ListSiteTools | OwnTool::CallSiteTool => {}
        }
        call.stage = Stage::AwaitingQuiet;
        Ok(None)
    }

    fn navigate(&mut self, call: &mut Call<V>) -> Result<(), Failure<V>> {
        let url = self.destination(OwnTool::Navigate, call.input.parse().as_ref())?;
        let frame = self.site_frame.as_ref().ok_or_else(no_site_page)?.frame.clone();
        call.navigated_after = self.documents.last_id;
        match self.site_document().map(|document| document.id).and_then(|id| self.documents.get_mut(id)) {
            Some(document) => document.leaving_until = Some(self.journal.after(NAVIGATION_WAIT)),
            None => self.readiness.expect_navigated(frame.clone(), &mut self.journal),
        }
        self.journal.emit(Effect::Navigate { frame, url });
        Ok(())
    }

    /// The result of a tool that waited for the site to be quiet.
    pub(crate) fn answer_own(&self, call: &Call<V>) -> Result<V, Failure<V>> {
        if call.target != Target::Own(OwnTool::Navigate) {
            return self.list_site_tools(&call.input);
        }
        let asked = self.destination(OwnTool::Navigate, call.input.parse().as_ref())?;
        let (url, note) = match self.site_document() {
            Some(document) if document.id > call.navigated_after || document.current_url == asked => {
                (&document.current_url, None)
            }
            Some(document) => (
                &document.current_url,
                Some("The page has not changed. The path may be a download, or the site is slow."),
            ),
            None => (
                &asked,
                Some(
                    "No page answered, so this is the path as asked. It may not be an HTML page, or the site is slow.",
                ),
            ),
        };
        let callable = self.catalogue.tools.values().filter(|tool| tool.is_callable());
        let names = callable.map(|tool| V::of(&self.config.names.on_top_page(&tool.name))).collect();
        let mut result = V::object(&[("url", self.landed_at(url)?), ("tools", V::list(names))]);
        result.set_some("note", note.map(V::of));
        Ok(result)
    }

    /// The result of a tool that ran in the frame.
    pub(crate) fn finish_builtin(&self, tool: OwnTool, reply: &V) -> Result<V, Failure<V>> {
        let address = if tool == OwnTool::Request { reply.get("url") } else { Some(reply.clone()) };
        let address = address.and_then(|address| address.excerpt(limits::LONG_TEXT));
        let path = self.landed_at(&address.and_then(|url| V::resolve_url(&url, &url)).unwrap_or_default())?;
        if tool != OwnTool::Request {
            return Ok(V::object(&[("url", path)]));
        }
        Ok(reply.pick(&["text", "httpStatusCode", "headers"]))
    }

    /// Redirects are known only afterwards, when all that can be done is to withhold the result.
    fn landed_at(&self, url: &str) -> Result<V, Failure<V>> {
        let path = self.served_site()?.path_of(url);
        let path = path
            .ok_or_else(|| Failure::unknown(FailureCode::ToolError, "The site redirected to an address outside it."))?;
        Ok(V::of(&path))
    }
}

fn no_site_page<V: PageValue>() -> Failure<V> {
    Failure::not_run(
        FailureCode::Unavailable,
        "The frame shows no page of the site that has the guest. Navigate to one first.",
    )
}
