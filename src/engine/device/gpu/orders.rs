//! The work of one lease, of either kind, as a queue takes it.

use std::ops::Range;

use bytemuck::cast_slice;

use super::schedule::{Schedule, Settings};
use super::table_schedule::TableSchedule;

pub(crate) enum Orders {
    Lists(Schedule),
    Tables(TableSchedule),
}

impl Orders {
    pub(crate) fn settings(&self) -> Settings {
        match self {
            Self::Lists(schedule) => schedule.settings,
            // Their shaders read only the salt.
            Self::Tables(schedule) => Settings { salt: schedule.salt, ..Settings::default() },
        }
    }

    /// What its workgroups refer to: blocks, or joins.
    pub(super) fn subjects(&self) -> &[u8] {
        match self {
            Self::Lists(schedule) => cast_slice(&schedule.blocks),
            Self::Tables(schedule) => cast_slice(&schedule.device_joins),
        }
    }

    pub(super) fn workgroups(&self, range: Range<usize>) -> &[u8] {
        match self {
            Self::Lists(schedule) => cast_slice(&schedule.workgroups[range]),
            Self::Tables(schedule) => cast_slice(&schedule.workgroups[range]),
        }
    }

    /// Whether these workgroups are its first, and whether they are its last.
    pub(crate) fn ends(&self, range: &Range<usize>) -> [bool; 2] {
        let len = match self {
            Self::Lists(schedule) => schedule.workgroups.len(),
            Self::Tables(schedule) => schedule.workgroups.len(),
        };
        [range.start == 0, range.end == len]
    }

    pub(crate) fn totals(&self) -> usize {
        match self {
            Self::Lists(schedule) => schedule.totals,
            Self::Tables(schedule) => schedule.totals(),
        }
    }

    /// The 64-bit cells that it works in.
    pub(super) fn cells(&self) -> usize {
        if let Self::Tables(schedule) = self { schedule.cells } else { 0 }
    }
}
