//! Records, tools, and a browser that is only a script on a fake clock.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use toolhoist_check::report::Report;
use toolhoist_check::run::{Command, Options, Run};

pub const SITE: &str = "http://localhost/blog/";

/// Through text, as from the browser.
pub fn read<T: DeserializeOwned>(value: &Value) -> T {
    serde_json::from_str(&value.to_string()).unwrap()
}

pub fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

pub fn record(at: f64, kind: &str, document: u32, more: Value) -> Value {
    merged(json!({ "seq": 1, "at": at, "type": kind, "document": document }), more)
}

pub fn page(at: f64, document: u32, path: &str) -> Value {
    record(at, "document", document, json!({ "url": format!("{SITE}{}", &path[1..]), "depth": 1 }))
}

pub fn loaded(at: f64, document: u32) -> Value {
    record(at, "loaded", document, json!({}))
}

pub fn registered(at: f64, document: u32, tool: &str) -> Value {
    record(at, "registered", document, json!({ "tool": tool, "status": "mirrored" }))
}

pub fn tool(name: &str, more: Value) -> Value {
    merged(json!({ "name": name, "description": "A tool.", "url": SITE, "status": "mirrored" }), more)
}

/// Something that nothing caught, thrown on line 7 of `url`.
pub fn thrown(message: &str, url: &str) -> Value {
    json!({ "page": SITE, "type": "error", "message": message, "url": url, "line": 7, "stack": format!("{message}\n    at {url}:7:1") })
}

pub fn first_message(report: &Report) -> Option<&str> {
    report.steps.iter().find_map(|step| step.message.as_deref())
}

pub fn options() -> Options {
    Options { target: SITE.into(), timeout_ms: 5000.0, max_pages: 40, ..Options::default() }
}

/// A site whose every page has the same tools.
#[derive(Default)]
pub struct Browser {
    /// Each with the delay after which it registers.
    pub tools: Vec<(f64, Value)>,
    /// Merged into the answer to each command whose JSON holds the text.
    pub answers: Vec<(&'static str, Value)>,
    pub password: Option<&'static str>,
    /// Merged into the run's options.
    pub settings: Option<Value>,
    pub map: Option<String>,
    /// All but the waits, and the question that ends each run.
    pub commands: Vec<Value>,
    /// The paths that were rendered ahead.
    pub ahead: Vec<String>,
}

impl Browser {
    pub fn with(names: &[&str]) -> Self {
        Self { tools: names.iter().map(|name| (0.0, tool(name, json!({})))).collect(), ..Self::default() }
    }

    pub fn answering(mut self, command: &'static str, answer: Value) -> Self {
        self.answers.push((command, answer));
        self
    }

    pub fn scenario(&mut self, steps: Value) -> Report {
        self.check(Some(steps))
    }

    pub fn tour(&mut self) -> Report {
        self.check(None)
    }

    fn check(&mut self, steps: Option<Value>) -> Report {
        let usual = json!({ "target": SITE, "timeoutMs": 5000, "maxPages": 40, "password": self.password });
        let mut run = Run::new(read(&merged(usual, self.settings.clone().unwrap_or(json!({})))));
        if let Some(map) = &self.map {
            run.read_map("tools.json", map).unwrap();
        }
        if let Some(steps) = steps {
            run.read_scenario("scenario.json", &json!({ "steps": steps }).to_string()).unwrap();
        }
        run.begin_in_sandbox(SITE.parse().unwrap(), 0.0).unwrap();
        self.drive(run)
    }

    pub fn drive(&mut self, mut run: Run) -> Report {
        let (mut now, mut opened, mut document, mut url, mut offered) = (0.0, 0.0, 0, String::new(), 0);
        let mut user = Value::Null;
        let mut next = run.advance(None);
        while let Some(command) = next {
            now += 50.0;
            assert!(now < 600_000.0, "the run never ends");
            let mut records = Vec::new();
            if let Command::Open { url: address, .. } = &command {
                (url, opened, offered, document) = (address.to_string(), now, 0, document + 1);
                records.push(record(now, "left", document - 1, json!({ "reason": "navigated" })));
                records.extend([page(now, document, &url[SITE.len() - 1..]), loaded(now, document)]);
            }
            let due = self.tools.iter().filter(|(delay, _)| document > 0 && opened + delay <= now).count();
            records.extend(
                self.tools[offered..due].iter().map(|(_, t)| registered(now, document, t["name"].as_str().unwrap())),
            );
            offered = due;
            let tools: Vec<&Value> = self.tools[..due].iter().map(|(_, tool)| tool).collect();
            let timer = self.tools.get(due).map(|(delay, _)| opened + delay - now);
            let seen = json!({ "now": now, "timelineNow": now, "url": url, "records": records, "tools": tools, "nextTimer": timer });
            // To the page, that is only a wait.
            let command = match command {
                Command::RenderAhead { url } => {
                    self.ahead.push(url.as_str()[SITE.len() - 1..].into());
                    Command::Watch { ms: 0, read_text: false }
                }
                other => other,
            };
            let text = serde_json::to_string(&command).unwrap();
            user = match (&command, &json!(command)["user"]) {
                (Command::Reset, _) | (_, Value::Bool(false)) => Value::Null,
                (_, Value::Bool(true)) => json!({ "name": "admin", "roles": ["administrator"] }),
                (_, Value::String(name)) => json!({ "name": name, "roles": [name] }),
                _ => user,
            };
            let result = match command {
                Command::FindPages => json!([]),
                Command::ReadAccount => json!({}),
                _ => Value::Null,
            };
            let seen = merged(seen, json!({ "user": user, "result": result }));
            let answers = self.answers.iter().filter(|(command, _)| text.contains(command));
            let seen = answers.fold(seen, |seen, (_, answer)| merged(seen, answer.clone()));
            if !matches!(command, Command::Watch { .. } | Command::ReadAccount) {
                self.commands.push(serde_json::from_str(&text).unwrap());
            }
            url = seen["url"].as_str().unwrap().into();
            next = run.advance(Some(read(&seen)));
        }
        run.report()
    }
}

pub fn name_of(variant: impl serde::Serialize) -> String {
    serde_json::to_value(variant).unwrap().as_str().unwrap().into()
}

pub fn codes(report: &Report) -> Vec<String> {
    report.findings.iter().map(|finding| name_of(finding.code)).collect()
}
