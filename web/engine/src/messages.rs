//! What the worker posts to the page. It can post while it is busy.

use std::{cell::Cell, sync::Arc, time::Duration};

use cardtally::{Event, Options, Progress, count::Stage, requests::Context};
use serde::Serialize;
use ts_rs::TS;
use wasm_bindgen::prelude::*;
use web_time::Instant;

use crate::{Answer, bridge::BoardsFound, failure::Failure};

const SHOW_EVERY: Duration = Duration::from_millis(100);

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub(crate) enum Message {
    Answered {
        reply: Box<Answer>,
        notes: Vec<String>,
    },
    Failure(Failure),
    /// `done` is from 0 to 1.
    Progress {
        done: f64,
        step: String,
    },
    Part(BoardsFound),
    Crash(String),
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(message: JsValue);

    #[wasm_bindgen(js_namespace = JSON)]
    fn parse(json: &str) -> JsValue;
}

impl Message {
    pub(crate) fn post(&self) {
        post_message(parse(&serde_json::json!(self).to_string()));
    }
}

/// Progress comes thousands of times a second, so it is posted only if it `is_urgent` or due.
pub fn show(done: f64, step: impl ToString, is_urgent: bool) {
    thread_local!(static SHOWN_AT: Cell<Option<Instant>> = const { Cell::new(None) });
    if is_urgent || SHOWN_AT.get().is_none_or(|shown| shown.elapsed() >= SHOW_EVERY) {
        SHOWN_AT.set(Some(Instant::now()));
        Message::Progress { done, step: step.to_string() }.post();
    }
}

/// Its work is never stopped: the page ends the worker instead.
pub fn context() -> Context {
    let mut options = Options::default();
    options.progress = Some(Arc::new(|Progress { done, total, .. }| {
        show(done as f64 / total.max(1) as f64, Stage::Counting, true)
    }));
    options.events = Some(Arc::new(|event| match event {
        Event::Stage(stage, done) => show(done, stage, stage == Stage::Starting),
        Event::Step(done, step) => show(done, step, true),
        _ => {}
    }));
    Context::new(options, "the ")
}
