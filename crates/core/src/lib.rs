//! Every decision of the Toolhoist proxy, with no browser and no clock.
//!
//! [`Input`]s and the time go into a [`Proxy`], and [`Effect`]s come out for the embedder to carry out. Values of the
//! page, such as a call's input, stay behind [`PageValue`]: the proxy routes them without copying them.
//!
//! ```
//! use serde_json::{Value, json};
//! use toolhoist_core::{Config, Effect, Input, Proxy, TopPageNames};
//!
//! let config = Config::read(&json!({ "prefix": "site_" }), Some("https://site.example"))?;
//! let mut proxy = Proxy::<Value>::new(config, 1, 0.0);
//! proxy.handle(0.0, Input::TopPageRead(TopPageNames::default()));
//! proxy.handle(1.0, Input::List(json!([{ "name": "greet", "description": "Says hello." }])));
//!
//! let published: Vec<Value> = std::iter::from_fn(|| proxy.next_effect())
//!     .filter_map(|effect| match effect {
//!         Effect::Publish { descriptor, .. } => Some(descriptor["name"].clone()),
//!         _ => None,
//!     })
//!     .collect();
//! assert_eq!(published, ["site_greet"]);
//! # Ok::<(), String>(())
//! ```
#![warn(missing_docs)]

mod arrival;
mod budget;
mod calls;
mod catalogue;
mod config;
mod descriptor;
mod documents;
mod elsewhere;
mod failure;
mod handshake;
mod hints;
mod ids;
mod io;
mod journal;
#[cfg(feature = "json")]
mod json;
pub mod limits;
mod lists;
mod mirror;
mod names;
mod notes;
mod options;
mod own_tools;
mod proxy;
mod reader;
mod redact;
mod replies;
mod scene;
mod schema;
mod site;
mod site_tools;
mod status;
mod step;
pub mod timeline;
mod timers;
mod top_names;
mod value;
mod waits;
pub mod wire;

pub use budget::{Budget, Usage};
pub use catalogue::ListedTool;
pub use config::{Config, MAP_FORMAT};
pub use descriptor::Descriptor;
pub use failure::{CallError, Details, FailedCall, FailureCode, Outcome, TextBlock};
pub use ids::{CallId, DocumentId, RegistrationId, SlotId, WaitId};
pub use io::{CallRequest, Caller, ContextKind, Effect, Input, Leaf, Rejection, TopPageNames, Verdict, WindowMessage};
pub use names::fold as fold_name;
pub use options::{BudgetOptions, BuiltinOptions, Options};
pub use own_tools::UNSAVED_CHANGES;
pub use proxy::Proxy;
#[cfg(feature = "url")]
pub use site::resolve_url;
pub use site::{ResolveUrl, Site};
pub use status::{Reason, Status};
pub use value::{Kind, PageValue};

/// Milliseconds on a clock that never goes back.
pub type Millis = f64;
