//! An outcome in the JSON that `docs/commands.md` describes.

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::runs::{Outcome, Run};
use crate::engine::count::Job;
use crate::json::{Decimal, extend};

impl<A> Outcome<A> {
    /// The answer, the rules and the runs, as `cardtally --format json` prints them.
    pub fn to_json<J: Job<Answer = A>>(&self, job: &J) -> Value {
        let mut json = job.json(&self.answer, self.share.is_none());
        extend(&mut json, json!(self.summary()));
        json["rules"] = job.rules();
        if self.runs.len() > 1 {
            json["runs"] = json!(self.runs);
        }
        if !self.left_out.is_empty() {
            json["left_out"] = json!(self.left_out);
        }
        if let Some(share) = &self.share {
            extend(&mut json, json!({ "shard": share.shard().to_string(), "share": share }));
        }
        if self.is_merged {
            json["backend"] = self.runs.iter().map(|run| run.backend).unique().join(",").into();
            json["shards"] = self.runs.len().into();
        }
        json
    }
}

impl Serialize for Run {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut json = json!({ "backend": self.backend, "device": self.device, "seconds": self.time.as_secs_f64() });
        if let Some(visited) = self.visited {
            json["visited"] = json!(Decimal(visited));
        }
        extend(
            &mut json,
            json!({ "method": self.method, "devices": self.devices, "retries": self.retries }),
        );
        json.serialize(to)
    }
}
