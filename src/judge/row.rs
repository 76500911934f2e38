//! The rows of the result table.

use super::{Run, Verdict};
use crate::platform::process::{Memory, Usage};
use crate::util::Result;
use std::time::Duration;

/// One line of the table.
pub struct Row<'a> {
    pub name: &'a str,
    pub status: RowStatus,
    /// `None` if nothing was measured.
    pub score: Option<Score>,
    pub remark: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowStatus {
    Judged(Verdict),
    /// A behaviour that only some judges reject. It does not change the verdict.
    Warning,
    Skipped,
}

/// The answer counts of a row's runs, and the maximum usage of one run.
#[derive(Clone, Copy)]
pub struct Score {
    pub correct_count: usize,
    pub case_count: usize,
    pub cpu_time: Duration,
    pub memory: Memory,
}

/// A row that belongs to no test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExtraRow {
    Standard,
    MainClass,
    Layout,
    Memory,
    Sanitizers,
    Stress,
}

/// Receives each row as soon as it is known.
pub type RowCallback<'a> = &'a mut dyn FnMut(Row) -> Result<()>;

impl ExtraRow {
    pub const ALL: [Self; 6] = [
        Self::Standard,
        Self::MainClass,
        Self::Layout,
        Self::Memory,
        Self::Sanitizers,
        Self::Stress,
    ];

    /// The name in the table. Users' scripts match it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::MainClass => "main-class",
            Self::Layout => "untidy",
            Self::Memory => "memory",
            Self::Sanitizers => "sanitizers",
            Self::Stress => "stress",
        }
    }
}

impl Score {
    pub fn from_runs(runs: &[Run]) -> Self {
        let usages = runs.iter().map(|run| run.execution.usage);
        let max_usage = usages.reduce(Usage::max).unwrap_or_default();
        Self {
            correct_count: runs.iter().map(Run::count_correct_answers).sum(),
            case_count: runs.iter().map(|run| run.file.cases.len()).sum(),
            cpu_time: max_usage.cpu_time,
            memory: max_usage.memory,
        }
    }
}

impl<'a> Row<'a> {
    pub fn without_score(name: &'a str, status: RowStatus, remark: &str) -> Self {
        Self { name, status, score: None, remark: Some(remark.into()) }
    }
}
