//! Writes the TypeScript for what crosses into script: `api.ts` for the package, `wire.ts` for the guest, and
//! `builtins.ts` for the MCP server, which lists them before it has a proxy.

use std::path::Path;

use serde_json::{Value, json};
use toolhoist_core::timeline::{Departure, Event, Record, Refusal, Removal, Route};
use toolhoist_core::wire::{self, Batch, Command, GuestMessage, Handshake, Note, Reply, Service};
use toolhoist_core::*;
use ts_rs::TS;

macro_rules! declarations {
    ($($type:ty),* $(,)?) => {
        [$(declaration::<$type>()),*].concat()
    };
}

fn declaration<T: TS>() -> String {
    format!("{}export {}\n\n", T::docs().unwrap_or_default(), T::decl(&ts_rs::Config::new()))
}

fn constant(name: &str, value: impl Into<Value>) -> String {
    format!("export const {name} = {};\n", value.into())
}

fn builtins() -> Vec<Value> {
    let options = json!({ "builtins": { "siteUrl": "https://site.example/" } });
    let mut proxy = Proxy::<Value>::new(
        Config::read(&options, Some("https://site.example")).expect("the options are sound"),
        1,
        0.0,
    );
    proxy.handle(0.0, Input::TopPageRead(TopPageNames::default()));
    let published = std::iter::from_fn(|| proxy.next_effect()).filter_map(|effect| match effect {
        Effect::Publish { descriptor, .. } => Some(descriptor),
        _ => None,
    });
    published.collect()
}

fn main() -> std::io::Result<()> {
    let folder = std::env::args().nth(1).expect("name the folder to write to");
    let api = declarations![
        Options,
        BudgetOptions,
        BuiltinOptions,
        Budget,
        Usage,
        Descriptor<String>,
        ListedTool<String>,
        Status,
        Reason,
        FailedCall<()>,
        TextBlock,
        CallError<()>,
        Details<()>,
        FailureCode,
        Outcome,
        Record,
        Event,
        DocumentId,
        Departure,
        Removal,
        Refusal,
        Route,
    ];
    let wire = declarations![
        Handshake,
        GuestMessage<String>,
        Reply<String>,
        Note,
        Batch<String>,
        Command<String>,
        Service,
        CallId,
        RegistrationId,
    ] + &constant("VERSION", wire::VERSION)
        + &constant("HANDSHAKE_START", wire::HANDSHAKE_START)
        + &constant("DESCRIPTOR_CUT", limits::DESCRIPTOR_CUT)
        + &constant("PAYLOAD_BYTES", limits::PAYLOAD_BYTES)
        + &constant("LONG_TEXT", limits::LONG_TEXT)
        + &constant("EXCERPT", limits::EXCERPT);
    let builtins = constant("BUILTINS", builtins())
        + &constant("AGENTS_LENGTH", limits::AGENTS_LENGTH)
        + &constant("MAP_FORMAT", toolhoist_core::MAP_FORMAT)
        + &constant("UNSAVED_CHANGES", UNSAVED_CHANGES);
    std::fs::create_dir_all(&folder)?;
    for (file, text) in [("api.ts", api), ("wire.ts", wire), ("builtins.ts", builtins)] {
        std::fs::write(
            Path::new(&folder).join(file),
            format!("// Generated from crates/core by `cargo xtask build`.\n\n{text}"),
        )?;
    }
    Ok(())
}
