//! Turns a choice of backends and methods into runs that are estimated and within the limits.

use std::time::Duration;

use itertools::Itertools;
use web_time::Instant;

use super::choice::Choice;
use super::hardware::Hardware;
use super::options::{Event, Options};
use crate::backend::Backend;
use crate::engine::count::{CORE_STEPS_PER_SECOND, Cost, Costs, MAX_SECONDS, Method};
use crate::engine::device::{Adapter, AdapterKind};
use crate::engine::outcome::LeftOut;
use crate::error::{Error, Mend, Result, Setting, fail};
use crate::text::excerpt;

/// `auto` visits the layouts if that takes no longer than this, and takes a GPU unless that costs
/// this much more than the processor.
const AUTO_SECONDS: f64 = 1.0;
/// `all` leaves out what takes longer than this.
const ALL_SECONDS: f64 = 60.0;

/// Guesses for opening a GPU with its first shader, and for compiling each op of a script.
const START_UP_SECONDS: f64 = 0.3;
const SECONDS_PER_OP: f64 = 0.006;

/// A run that is to be made.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pick {
    pub(super) backend: Backend,
    pub(super) method: Method,
    /// Whether to count on `cpu` instead if no adapter can be opened.
    pub(super) may_fall_back: bool,
}

pub(super) struct Selector<'a> {
    pub(super) costs: Costs<'a>,
    pub(super) left_out: Vec<LeftOut>,
    /// The time taken to load the drivers and find the adapters.
    pub(super) search_time: Duration,
    options: &'a Options,
    hardware: &'a dyn Hardware,
    adapters: Option<Result<Vec<Adapter>>>,
    /// The job's methods that the options and the checkpoint allow.
    methods: Vec<Method>,
}

impl<'a> Selector<'a> {
    /// `saved` is the method of a checkpoint that is to be resumed.
    pub(super) fn new(
        costs: Costs<'a>,
        options: &'a Options,
        hardware: &'a dyn Hardware,
        saved: Option<Method>,
    ) -> Result<Self> {
        let wanted = options.method.as_ref().map(|name| name.to_lowercase());
        let mut methods =
            costs.job.methods().iter().copied().unique_by(|method| method.name).collect_vec();
        if let Some(name) = wanted.filter(|name| !options.compares_methods() && name != "auto") {
            let others = methods.extract_if(.., |method| method.name != name).collect_vec();
            if methods.is_empty() {
                let mends = others.iter().map(|method| Mend::UseMethod(method.name));
                fail!(Input, mends, "this job has no method \"{}\"", excerpt(&name));
            }
            if let Some(saved) = saved.filter(|saved| saved.name != name) {
                fail!(
                    Input,
                    [Mend::LeaveOut(Setting::Method)],
                    "the checkpoint was begun by the method {}",
                    saved.name
                );
            }
        }
        if let Some(saved) = saved {
            methods.retain(|method| !method.is_planned());
            methods.push(saved);
        }
        let (left_out, search_time) = (Vec::new(), Duration::ZERO);
        Ok(Self { costs, left_out, search_time, options, hardware, adapters: None, methods })
    }

    /// Never empty.
    pub(super) fn select(&mut self, choice: &Choice) -> Result<Vec<Pick>> {
        let unless_forced = |seconds| if self.options.force { f64::INFINITY } else { seconds };
        let (limit, limit_for_all) = (unless_forced(MAX_SECONDS), unless_forced(ALL_SECONDS));
        let mut picks = Vec::new();
        match choice {
            Choice::These(backends) if backends.is_empty() => {
                fail!(Input, [], "no backend was named; name at least one")
            }
            Choice::These(backends) => {
                for &backend in backends {
                    picks.push(self.pick(backend, limit)?);
                }
            }
            Choice::Auto => picks.push(self.pick_best(limit)?),
            Choice::All => {
                for &backend in Backend::ALL {
                    let pick = self.pick(backend, limit_for_all);
                    picks.extend(self.unless_left_out(backend, pick)?);
                }
                if picks.is_empty() {
                    picks.push(self.pick_best(limit)?);
                    self.left_out.retain(|left| left.backend != picks[0].backend);
                }
            }
        }
        if self.options.compares_methods() {
            self.add_other_methods(&mut picks, *choice == Choice::Auto, limit_for_all)?;
        }
        Ok(picks)
    }

    /// The adapters that a run on `gpu` shares its count among.
    pub(super) fn adapters(&mut self) -> Result<Vec<Adapter>> {
        let search = || {
            let (started, found) = (Instant::now(), self.hardware.adapters());
            self.search_time = started.elapsed();
            found.note.iter().for_each(|note| self.options.tell(Event::Note(note.clone())));
            Ok(Adapter::pick_several(&found.list, self.options.adapter.as_deref())?
                .into_iter()
                .cloned()
                .collect())
        };
        self.adapters.get_or_insert_with(search).clone()
    }

    /// Adds each method that has no run yet on a backend that has one. If `anywhere`, it also adds
    /// those that need another backend.
    fn add_other_methods(
        &mut self,
        picks: &mut Vec<Pick>,
        anywhere: bool,
        limit: f64,
    ) -> Result<()> {
        let named = picks.iter().map(|pick| pick.backend).collect_vec();
        for method in self.methods.clone() {
            let mut backends =
                named.iter().copied().filter(|&backend| method.runs_on(backend)).collect_vec();
            if anywhere && backends.is_empty() {
                backends.push(method.backend.unwrap_or(Backend::Cpu));
            }
            backends.retain(|&backend| {
                !picks.iter().any(|pick| (pick.backend, pick.method) == (backend, method))
            });
            for backend in backends {
                let pick = self.pick_within(backend, method, limit).map_err(|problem| {
                    problem.reworded(|cause| format!("by {}, {cause}", method.name))
                });
                let may_fall_back = picks[0].may_fall_back;
                picks.extend(
                    self.unless_left_out(backend, pick)?.map(|pick| Pick { may_fall_back, ..pick }),
                );
            }
        }
        Ok(())
    }

    fn unless_left_out(&mut self, backend: Backend, pick: Result<Pick>) -> Result<Option<Pick>> {
        let Err(problem) = pick else { return pick.map(Some) };
        match problem.cause() {
            Error::Interrupted(_) => return Err(problem),
            Error::Device(_) if self.options.adapter.is_some() => return Err(problem),
            cause => self.left_out.push(LeftOut { backend, reason: cause.to_string() }),
        }
        Ok(None)
    }

    fn pick_best(&mut self, limit: f64) -> Result<Pick> {
        if let [Method { backend: Some(only), .. }] = self.methods[..]
            && (self.options.adapter.is_none() || self.options.method.is_some())
        {
            return self.pick(only, limit);
        }
        if self.options.adapter.is_some() {
            return self.pick(Backend::Gpu, limit);
        }
        let on_cpu = self.pick(Backend::Cpu, limit);
        let cpu_seconds = self.best_seconds(Backend::Cpu);
        let formula_seconds = self.best_seconds(Backend::Formula);
        // If every backend is past a limit, the user should hear of the one that comes nearest.
        let mut nearest = None;
        if self.method_for(Backend::Formula).is_ok()
            && (cpu_seconds.is_infinite() || cpu_seconds > formula_seconds.max(AUTO_SECONDS))
        {
            match self.pick(Backend::Formula, limit) {
                Ok(formula) => return Ok(formula),
                Err(problem) => nearest = Some(problem),
            }
        }
        let has_hardware =
            self.adapters().is_ok_and(|found| found[0].kind != AdapterKind::Software);
        let on_gpu = has_hardware.then(|| self.pick(Backend::Gpu, limit));
        let is_gpu_slower =
            has_hardware && self.best_seconds(Backend::Gpu) > cpu_seconds + AUTO_SECONDS;
        let visit = match (on_gpu, on_cpu) {
            (Some(Ok(gpu)), cpu) if cpu.is_err() || !is_gpu_slower => {
                Ok(Pick { may_fall_back: cpu.is_ok(), ..gpu })
            }
            (Some(Err(problem)), Err(_)) if !is_gpu_slower => Err(problem),
            (_, cpu) => cpu,
        };
        visit.map_err(|problem| nearest.unwrap_or(problem))
    }

    fn pick(&mut self, backend: Backend, limit: f64) -> Result<Pick> {
        let method = self.method_for(backend)?;
        self.pick_within(backend, method, limit)
    }

    fn method_for(&mut self, backend: Backend) -> Result<Method> {
        let able =
            self.methods.iter().copied().filter(|method| method.runs_on(backend)).collect_vec();
        let Some(method) = self.costs.cheapest(&able, self.options.shard_or_whole().count) else {
            let others = Backend::ALL
                .iter()
                .copied()
                .filter(|&other| self.methods.iter().any(|m| m.runs_on(other)));
            let methods = self.methods.iter().map(|method| method.name).join(" or ");
            fail!(
                Input,
                others.map(Mend::UseBackend),
                "{backend} cannot count by the method {methods}"
            );
        };
        self.check_resumable(backend).map(|()| method)
    }

    fn check_resumable(&self, backend: Backend) -> Result<()> {
        let (shard, checkpoint) = (self.options.shard.is_some(), self.options.checkpoint.is_some());
        if (shard || checkpoint) && !backend.runs_plans() {
            let visit = self.methods.iter().any(|method| method.is_planned());
            let mends =
                [Backend::Gpu, Backend::Cpu].map(Mend::UseBackend).into_iter().filter(|_| visit);
            let without = Mend::LeaveOut(if shard { Setting::Shard } else { Setting::Checkpoint });
            fail!(Input, mends.chain([without]), "{backend} has no shards or checkpoints");
        }
        Ok(())
    }

    fn pick_within(&mut self, backend: Backend, method: Method, limit: f64) -> Result<Pick> {
        self.check_resumable(backend)?;
        let cost = self.costs.cost(method)?;
        let seconds = self.seconds(backend, &cost)?;
        cost.check(backend, seconds, limit)
            .map_err(|problem| problem.with_mends(self.mends(backend, &cost)))?;
        Ok(Pick { backend, method, may_fall_back: false })
    }

    /// Infinite if the backend cannot do the job at all.
    fn best_seconds(&mut self, backend: Backend) -> f64 {
        let cost = self.method_for(backend).and_then(|method| self.costs.cost(method)).ok();
        cost.filter(Cost::is_possible)
            .and_then(|cost| self.seconds(backend, &cost).ok())
            .unwrap_or(f64::INFINITY)
    }

    fn seconds(&mut self, backend: Backend, cost: &Cost) -> Result<f64> {
        let (threads, shards) = (rayon::current_num_threads(), self.options.shard_or_whole().count);
        if backend != Backend::Gpu {
            return Ok(cost.seconds(CORE_STEPS_PER_SECOND * threads as f64, threads, shards));
        }
        let rate =
            self.adapters()?.iter().map(|adapter| adapter.kind.steps_per_second(threads)).sum();
        Ok(START_UP_SECONDS + cost.ops * SECONDS_PER_OP + cost.seconds(rate, threads, shards))
    }

    /// What to do instead of a count that is past a limit.
    fn mends(&mut self, backend: Backend, cost: &Cost) -> Vec<Mend> {
        let formula_serves = backend != Backend::Formula
            && self.costs.job.methods().contains(&Method::FORMULA)
            && self.costs.cost(Method::FORMULA).is_ok_and(|cost| cost.rank() <= MAX_SECONDS);
        let visits = backend.runs_plans();
        let mends = [
            (formula_serves, Mend::UseBackend(Backend::Formula)),
            (backend == Backend::Reference, Mend::UseBackend(Backend::Cpu)),
            (visits && cost.is_possible() && cost.serial_seconds < MAX_SECONDS, Mend::Shard),
            (cost.is_possible(), Mend::Force),
            (true, Mend::Shrink),
        ];
        mends.into_iter().filter_map(|(applies, mend)| applies.then_some(mend)).collect()
    }
}
