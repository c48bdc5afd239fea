//! The two tools through which an agent reaches those that have no room on the top page.

use alloc::string::ToString;
use alloc::vec::Vec;

use crate::calls::Call;
use crate::failure::Failure;
use crate::ids::ToolId;
use crate::timeline::Route;
use crate::{Kind, PageValue, Proxy, limits};

/// A page of the list must fit an agent's context, but always holds at least one tool.
const PAGE_TOOLS: usize = 50;
const PAGE_BYTES: usize = 32 * 1024;

impl<V: PageValue> Proxy<V> {
    /// Turns a call of the gateway into a call of the tool that it names, so that one set of rules serves both.
    pub(crate) fn unwrap_gateway_call(&self, call: &mut Call<V>) -> Result<(), Failure<V>> {
        let input = call.input.parse();
        let name = argument(input.as_ref(), "tool").and_then(|name| name.excerpt(limits::EXCERPT));
        let name = name.ok_or_else(|| Failure::bad_input("\"tool\" must be the name of a tool."))?;
        let arguments = argument(input.as_ref(), "arguments").unwrap_or_else(|| V::object(&[]));
        let text = matches!(arguments.kind(), Kind::Object | Kind::List).then(|| arguments.stringify()).flatten();
        call.input = text.ok_or_else(|| Failure::bad_input("\"arguments\" must be an object."))?;
        call.name = name.into();
        call.route = Route::Gateway;
        Ok(())
    }

    pub(crate) fn list_site_tools(&self, input: &V) -> Result<V, Failure<V>> {
        let input = input.parse();
        let query = match argument(input.as_ref(), "query") {
            Some(query) if query.kind() != Kind::Text || query.is_longer_than(limits::EXCERPT) => {
                return Err(Failure::bad_input("\"query\" must be text of at most 300 bytes."));
            }
            query => query.and_then(|query| query.excerpt(limits::EXCERPT)).unwrap_or_default(),
        };
        // A cursor is the id of the last tool given, so tools that come or go shift no page.
        let after = match argument(input.as_ref(), "cursor").map(|cursor| cursor.excerpt(16)) {
            None => ToolId(0),
            Some(Some(cursor)) if cursor.is_empty() => ToolId(0),
            Some(cursor) => ToolId(
                cursor
                    .and_then(|cursor| cursor.parse().ok())
                    .ok_or_else(|| Failure::bad_input("\"cursor\" must be the nextCursor of an earlier result."))?,
            ),
        };
        let (mut page, mut bytes, mut last, mut total, mut has_more) = (Vec::new(), 0, after, 0_u32, false);
        for (&id, tool) in self.catalogue.tools.iter().filter(|(_, tool)| tool.is_callable()) {
            let Some(descriptor) = &tool.descriptor else { continue };
            let listed = || descriptor.for_agents(&tool.name, &self.config.names, self.config.trusted);
            if !query.is_empty() && !matches(&listed(), &query) {
                continue;
            }
            total += 1;
            if id <= after {
                continue;
            }
            has_more |= page.len() == PAGE_TOOLS || (!page.is_empty() && bytes + descriptor.bytes > PAGE_BYTES);
            if !has_more {
                page.push(listed());
                (bytes, last) = (bytes + descriptor.bytes, id);
            }
        }
        let mut result = V::object(&[("tools", V::list(page)), ("total", V::of(&total))]);
        if has_more {
            result.set("nextCursor", V::of(&last.0.to_string()));
        }
        Ok(result)
    }
}

/// A member of a tool's input. Models often send `null` for one that they mean to leave out.
pub(crate) fn argument<V: PageValue>(input: Option<&V>, key: &'static str) -> Option<V> {
    input?.get(key).filter(|value| value.kind() != Kind::Null)
}

fn matches<V: PageValue>(descriptor: &V, query: &str) -> bool {
    let texts = ["name", "title", "description"].map(|key| descriptor.get(key));
    query.split_ascii_whitespace().all(|word| texts.iter().flatten().any(|text| text.mentions(word)))
}
