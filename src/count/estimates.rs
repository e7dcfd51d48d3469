//! The methods of one job, each estimated and planned at most once however many backends use it.

use std::sync::Arc;

use super::cost::{Cost, MAX_SECONDS};
use super::job::Countable;
use super::method::{Method, Tally, Work};
use super::plan::Plan;
use crate::problem::Result;
use crate::watch::{Stage, Watch};

pub(crate) struct Estimates<'a> {
    pub(crate) job: &'a dyn Countable,
    watch: &'a Watch,
    known: Vec<Known<'a>>,
}

struct Known<'a> {
    method: Method,
    cost: Result<Cost>,
    work: Option<Work<'a>>,
    plan: Option<Arc<Plan>>,
}

impl<'a> Estimates<'a> {
    pub(crate) fn new(job: &'a dyn Countable, watch: &'a Watch) -> Self {
        Self { job, watch, known: Vec::new() }
    }

    pub(crate) fn cost(&mut self, method: Method) -> Result<Cost> {
        self.of(method).cost.clone()
    }

    /// The quickest of these methods, by figures that are the same on every machine.
    ///
    /// Shards keep to the first while it is within the limit on time. The shards of a count must use
    /// one method, and some may come from a release that knew only that one.
    pub(crate) fn cheapest(&mut self, methods: &[Method], shards: u64) -> Option<Method> {
        let mut seconds = |method| self.cost(method).map_or(f64::INFINITY, |cost| cost.rank());
        let (&usual, others) = methods.split_first()?;
        if others.is_empty() || shards > 1 && seconds(usual) / shards as f64 <= MAX_SECONDS {
            return Some(usual);
        }
        // Another must win clearly, or rounding could decide.
        let rivals = others.iter().map(|&method| (method, 2.0 * seconds(method)));
        let rival = rivals.min_by(|a, b| a.1.total_cmp(&b.1));
        Some(rival.filter(|rival| rival.1 < seconds(usual)).map_or(usual, |rival| rival.0))
    }

    pub(crate) fn plan(&mut self, method: Method) -> Result<Arc<Plan>> {
        let (watch, cost) = (self.watch, self.cost(method)?);
        let known = self.of(method);
        if let Some(Work::Planned(build)) = known.work.take() {
            let sections = build(&watch.begin(Stage::Tabulating))?;
            known.plan = Some(Arc::new(Plan::measure(
                sections,
                cost.joins,
                &watch.begin(Stage::Measuring),
            )?));
        }
        Ok(known.plan.clone().expect("a method without a backend of its own has a plan"))
    }

    /// Counts by a method that has no plan.
    pub(crate) fn count(&mut self, method: Method) -> Result<Tally> {
        match self.job.estimate(method, self.watch)?.work {
            Work::Direct(count) => count(&self.watch.begin(Stage::Counting)),
            Work::Planned(_) => unreachable!("a method with a backend of its own has no plan"),
        }
    }

    fn of(&mut self, method: Method) -> &mut Known<'a> {
        let place =
            self.known.iter().position(|known| known.method == method).unwrap_or_else(|| {
                let (cost, work) =
                    match self.job.estimate(method, &self.watch.begin(Stage::Estimating)) {
                        Ok(estimate) => (Ok(estimate.cost), Some(estimate.work)),
                        Err(problem) => (Err(problem), None),
                    };
                self.known.push(Known { method, cost, work, plan: None });
                self.known.len() - 1
            });
        &mut self.known[place]
    }
}
