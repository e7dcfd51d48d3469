//! The library's mends, in terms of flags.

use cardtally::{Mend, Problem};

/// The problem's message, with the flags that would mend it.
pub fn with_flags(problem: &Problem) -> String {
    problem.worded(|mend| match mend {
        Mend::Raise(setting) => format!("raise --{}", setting.as_ref()),
        Mend::Lower(setting) => format!("lower --{}", setting.as_ref()),
        Mend::Change(setting) => format!("change --{}", setting.as_ref()),
        Mend::LeaveOut(setting) => format!("leave out --{}", setting.as_ref()),
        Mend::UseBackend(backend) => format!("use --backend {backend}"),
        Mend::UseMethod(method) => format!("use --method {method}"),
        Mend::Shard => "split it with --shard K/N".to_owned(),
        Mend::Force => "run it anyway with --force".to_owned(),
        Mend::Estimate => "estimate it with --estimate".to_owned(),
        Mend::Verify => "run `cardtally verify`".to_owned(),
        _ => mend.to_string(),
    })
}
