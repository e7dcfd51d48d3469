//! `devices` and `verify`, which are about the machine.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::context::{Context, Request};
use crate::backend::Backend;
use crate::engine::device::{Adapter, AdapterKind, find_adapters, gpu};
use crate::engine::driver::{Choice, Counter, Event, Options};
use crate::error::Result;
use crate::verify::Verification;

/// Which adapters are there, and which would [`Options::adapter`] pick?
#[derive(Default, Deserialize, TS)]
#[non_exhaustive]
pub struct Devices {}

/// The answer to [`Devices`].
#[derive(Serialize, TS)]
#[non_exhaustive]
pub struct DeviceList {
    /// Best first.
    pub adapters: Vec<Adapter>,
    /// The first of `all_selected`.
    pub selected: Option<usize>,
    /// The numbers of those that `gpu` would use.
    pub all_selected: Vec<usize>,
    /// What `auto` would visit layouts on.
    pub auto: Backend,
}

impl Request for Devices {
    type Answer = DeviceList;

    async fn answer(self, context: &Context) -> Result<DeviceList> {
        let (adapters, wanted) = (context.adapters().await, context.options.adapter.clone());
        let picked = match Adapter::pick_several(&adapters, wanted.as_deref()) {
            Err(problem) if adapters.is_empty() && wanted.is_none() => {
                context.note(problem.cause());
                Vec::new()
            }
            picked => picked?,
        };
        let is_taken = |first: &&Adapter| first.kind != AdapterKind::Software || wanted.is_some();
        let auto = if picked.first().is_some_and(is_taken) { Backend::Gpu } else { Backend::Cpu };
        let all_selected = Vec::from_iter(picked.iter().map(|adapter| adapter.number));
        Ok(DeviceList { adapters, selected: all_selected.first().copied(), all_selected, auto })
    }
}

/// Does every backend and adapter here give the published figures?
#[derive(Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Verify {
    /// The backends to try. Unless it names some, all are tried.
    pub backend: Choice,
    /// Leave out `reference`, which takes most of the time.
    pub skip_reference: bool,
}

impl Request for Verify {
    /// A wrong figure is no error here: see [`Verification::verdict`].
    type Answer = Verification;

    async fn answer(self, context: &Context) -> Result<Verification> {
        let ((adapters, others), options) =
            (self.contenders(context).await?, context.quiet_options());
        let on_gpu = |adapter: Adapter| {
            (Backend::Gpu, Options { adapter: Some(adapter.number.to_string()), ..options.clone() })
        };
        let others = others.into_iter().map(|backend| (backend, options.clone()));
        let mut counters = Vec::new();
        for (backend, options) in adapters.into_iter().map(on_gpu).chain(others) {
            counters.push((backend, Counter::new(options)?));
        }
        let report = |done| context.options.tell(Event::Step(done, "recounting".to_owned()));
        Verification::run_async(&mut counters, report).await
    }
}

impl Verify {
    /// The adapters, which are every one here unless some are named, and the backends other than `gpu`.
    pub(super) async fn contenders(
        &self,
        context: &Context,
    ) -> Result<(Vec<Adapter>, Vec<Backend>)> {
        let named = if let Choice::These(these) = &self.backend { Some(&these[..]) } else { None };
        let mut others = named.unwrap_or(Backend::ALL).to_vec();
        others.retain(|&backend| !self.skip_reference || backend != Backend::Reference);
        if others.extract_if(.., |backend| *backend == Backend::Gpu).count() == 0 {
            return Ok((Vec::new(), others));
        }
        let (adapters, wanted) = (context.adapters().await, context.options.adapter.clone());
        let is_named = wanted.is_some() || std::env::var_os("WGPU_ADAPTER_NAME").is_some();
        let picked = match Adapter::pick_several(&adapters, wanted.as_deref()) {
            Err(problem) if adapters.is_empty() && named.is_none() && wanted.is_none() => {
                context.note(format!("gpu was left out: {}", problem.cause()));
                Vec::new()
            }
            Ok(_) if !is_named => adapters.iter().collect(),
            picked => picked?,
        };
        Ok((picked.into_iter().cloned().collect(), others))
    }
}

impl Context {
    async fn adapters(&self) -> Vec<Adapter> {
        let adapters = find_adapters().await;
        gpu::found().note.iter().for_each(|note| self.note(note));
        adapters
    }

    /// For a request that makes many counts. They report their faults, but no progress.
    pub(super) fn quiet_options(&self) -> Options {
        let own = self.options.clone();
        let tell = move |event| {
            if matches!(event, Event::Fault { .. }) {
                own.tell(event);
            }
        };
        Options { progress: None, events: Some(Arc::new(tell)), ..self.options.clone() }
    }
}
