//! The wasm interface. Everything crosses as JSON text, and `js/index.ts` gives it types.

use serde::Serialize;
use serde_json::{Value, from_str};
use wasm_bindgen::prelude::*;

use crate::clues::Clues;
use crate::export::{Snapshot, timeline_file};
use crate::findings::{self, Findings, SchemaVerdicts};
use crate::report::{Report, Terminal};
use crate::run::{Run, Wait};
use crate::secrets::Secrets;
use crate::site::Survey;

fn to_json(value: &impl Serialize) -> Result<String, JsError> {
    Ok(serde_json::to_string(value)?)
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Judge {
    verdicts: SchemaVerdicts,
}

#[wasm_bindgen]
impl Judge {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn findings(&mut self, snapshot: &str) -> Result<String, JsError> {
        to_json(&findings::of_snapshot(from_str(snapshot)?, &mut self.verdicts))
    }
}

#[wasm_bindgen(js_name = resultFindings)]
pub fn result_findings(tool: &str, result: &str) -> Result<String, JsError> {
    let mut findings = Findings::default();
    if let Ok(result) = from_str::<Value>(result) {
        findings.review_result(&from_str(tool)?, &result, None, &Secrets::default());
    }
    to_json(&findings.sorted(&Clues::default()))
}

#[wasm_bindgen]
pub fn origins(snapshot: &str) -> Result<String, JsError> {
    let mut snapshot: Snapshot = from_str(snapshot)?;
    let clues = snapshot.take_clues();
    to_json(&snapshot.tools.iter().map(|tool| (&tool.name, clues.origin_of(&tool.name))).collect::<Vec<_>>())
}

#[wasm_bindgen]
pub fn links(found: &str, site_url: &str) -> Result<String, JsError> {
    to_json(&crate::links::links(from_str(found)?, site_url.parse()?))
}

#[wasm_bindgen(js_name = portableNames)]
pub fn portable_names(tools: &str) -> Result<String, JsError> {
    to_json(&crate::listing::portable_names(&from_str::<Vec<_>>(tools)?))
}

#[wasm_bindgen(js_name = mapFault)]
pub fn map_fault(text: &str) -> Option<String> {
    crate::map::ToolMap::read(text).err()
}

#[wasm_bindgen(js_name = scenarioLimit)]
pub fn scenario_limit() -> usize {
    crate::scenario::MAX_BYTES
}

#[wasm_bindgen]
pub fn chart(snapshot: &str, now: Option<f64>) -> Result<String, JsError> {
    let Snapshot { timeline, site_url, visits, running, .. } = from_str(snapshot)?;
    let (visits, running) = (visits.unwrap_or_default(), running.unwrap_or_default());
    to_json(&crate::chart::live_chart(&timeline, &visits, &running, site_url.as_ref(), now))
}

#[wasm_bindgen(js_name = exportTimeline)]
pub fn export_timeline(snapshot: &str) -> Result<String, JsError> {
    Ok(timeline_file(from_str(snapshot)?)?)
}

#[wasm_bindgen(js_name = locateSite)]
pub fn locate_site(survey: &str) -> Result<String, JsError> {
    to_json(&from_str::<Survey>(survey)?.locate())
}

#[wasm_bindgen]
pub struct Waiter(Wait);

#[wasm_bindgen]
impl Waiter {
    #[wasm_bindgen(constructor)]
    pub fn new(expectation: &str, timeout_ms: f64, now: f64) -> Result<Self, JsError> {
        Ok(Self(Wait::new(from_str(expectation)?, timeout_ms, now)))
    }

    pub fn observe(&mut self, observation: &str) -> Result<String, JsError> {
        to_json(&self.0.observe(&from_str(observation)?))
    }
}

#[wasm_bindgen]
pub struct Runner {
    run: Run,
    steps_told: usize,
}

/// The methods that can find the run impossible answer `false`, and the report says why.
#[wasm_bindgen]
impl Runner {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Self, JsError> {
        Ok(Self { run: Run::new(from_str(options)?), steps_told: 0 })
    }

    #[wasm_bindgen(js_name = readScenario)]
    pub fn read_scenario(&mut self, file: &str, text: &str) -> bool {
        self.run.read_scenario(file, text).map_err(|reason| self.run.abandon(&reason, 0.0)).is_ok()
    }

    #[wasm_bindgen(js_name = readMap)]
    pub fn read_map(&mut self, file: &str, text: &str) -> bool {
        self.run.read_map(file, text).map_err(|reason| self.run.abandon(&reason, 0.0)).is_ok()
    }

    #[wasm_bindgen(js_name = beginInSandbox)]
    pub fn begin_in_sandbox(&mut self, site_url: &str, now: f64) -> Result<(), JsError> {
        self.run.begin_in_sandbox(site_url.parse()?, now).map_err(|reason| JsError::new(&reason))
    }

    /// Whether the run needs the password.
    #[wasm_bindgen(js_name = beginOnSite)]
    pub fn begin_on_site(&mut self, survey: &str, now: f64) -> Result<bool, JsError> {
        let begun = self.run.begin_on_site(&from_str(survey)?, now).map_err(|reason| self.run.abandon(&reason, now));
        Ok(begun.is_ok_and(|(_, login_page)| login_page.is_some()))
    }

    pub fn advance(&mut self, observation: Option<String>) -> Result<String, JsError> {
        to_json(&self.run.advance(observation.as_deref().map(from_str).transpose()?))
    }

    /// The lines for the steps that have ended since this was last asked.
    pub fn progress(&mut self, terminal: &str) -> Result<String, JsError> {
        let terminal: Terminal = from_str(terminal)?;
        let told = std::mem::replace(&mut self.steps_told, self.run.steps().len());
        Ok(terminal.steps(self.run.steps(), told, self.run.has_several_files()))
    }

    pub fn abandon(&mut self, reason: &str, is_own: bool, now: f64) {
        if is_own { self.run.abandon(reason, now) } else { self.run.abandon_on_error(reason, now) }
    }

    pub fn finish(self) -> Outcome {
        Outcome(self.run.report())
    }
}

#[wasm_bindgen]
pub struct Outcome(Report);

#[wasm_bindgen]
impl Outcome {
    #[wasm_bindgen(js_name = exitCode)]
    pub fn exit_code(&self) -> u8 {
        self.0.exit_code()
    }

    pub fn terminal(&self, terminal: &str) -> Result<String, JsError> {
        Ok(from_str::<Terminal>(terminal)?.report(&self.0))
    }

    pub fn json(&self) -> Result<String, JsError> {
        Ok(self.0.json()?)
    }

    pub fn junit(&self) -> Result<String, JsError> {
        Ok(self.0.junit()?)
    }

    pub fn map(&self) -> Result<Option<String>, JsError> {
        Ok(self.0.map_file().transpose()?)
    }

    pub fn html(&self) -> String {
        self.0.html()
    }
}
