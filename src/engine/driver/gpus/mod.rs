//! Drives a count on one or more GPUs, alike on every platform.
//!
//! A `worker` feeds each GPU, and their `group` says what follows a fault. Only the way to run them
//! differs: `threads` gives each worker a thread, and `browser` awaits the one that it has.

#[cfg(target_family = "wasm")]
mod browser;
mod group;
#[cfg(not(target_family = "wasm"))]
mod threads;
pub(crate) mod waiting;
mod worker;

use std::sync::{Arc, Mutex};

use itertools::Itertools;

#[cfg(target_family = "wasm")]
pub(super) use browser::Gpus;
#[cfg(not(target_family = "wasm"))]
pub(super) use threads::Gpus;

use super::hardware::Hardware;
use super::journal::Journal;
use super::options::Options;
use crate::backend::Backend;
use crate::engine::count::{Count, Method};
use crate::engine::device::{Adapter, Fault, Peak, Phases};
use crate::engine::outcome::{DevicePart, Run};
use crate::error::Problem;
use crate::watch::Stage;
use group::{Group, Member};
use waiting::{CALL_TIMEOUT, WORK_TIMEOUT, wait};

/// Why the GPUs did not finish a count.
pub(super) struct Failure {
    pub(super) problem: Problem,
    /// Whether none of them could even be opened and given its shaders.
    pub(super) never_began: bool,
}

impl Gpus {
    /// Call it outside the pool, which the workers need.
    pub(super) async fn run(
        &mut self,
        adapters: &[Adapter],
        count: &Arc<Mutex<Count>>,
        method: Method,
        journal: &mut Journal<'_>,
        options: &Options,
    ) -> Result<Run, Failure> {
        let group = Arc::new(Group::new(Arc::clone(count), adapters));
        options.watch().begin(Stage::Starting);
        let ended = self.drive(&group, journal, options).await;
        let state = group.state();
        let ended =
            ended.map_err(|problem| Failure { problem, never_began: state.began.is_none() })?;
        let part = |member: &Member| DevicePart {
            device: member.adapter.to_string(),
            adapter: Some(member.adapter.clone()),
            visited: Some(member.visited),
        };
        let phases = state.members.iter().map(|member| member.phases);
        Ok(Run {
            adapter: adapters.first().cloned(),
            devices: state.members.iter().map(part).collect(),
            time: ended - state.began.unwrap_or(ended),
            retries: state.retries,
            phases: phases.fold(Phases::with_timestamps(), Phases::beside),
            ..Run::on(Backend::Gpu, method.name, adapters.iter().join("; "), None)
        })
    }
}

pub(super) async fn peak(hardware: &dyn Hardware, adapter: &Adapter) -> Result<Peak, Fault> {
    let mut gpu = wait(hardware.open(adapter), |_| Ok(false), CALL_TIMEOUT).await?;
    let poller = gpu.poller();
    let trial = async |operation, size| {
        wait(gpu.peak_trial(operation, size), |limit| poller.poll(limit), WORK_TIMEOUT).await
    };
    Peak::measure(trial).await
}
