//! Rewrites that repair an input for a solution that misreads it. If the solution passes a rewritten
//! file, the rewrite shows what it misreads.

use crate::judge::TestFile;

/// A change to the text of an input that keeps its cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewrite {
    NoLineEndAfterHeader,
    NoLineEndBetweenRows,
    NoLineEndInCase,
    SidesExchanged,
    NoCaseCount,
}

use Rewrite::{
    NoCaseCount, NoLineEndAfterHeader, NoLineEndBetweenRows, NoLineEndInCase, SidesExchanged,
};

impl Rewrite {
    pub const ALL: [Self; 5] =
        [NoLineEndAfterHeader, NoLineEndBetweenRows, NoLineEndInCase, SidesExchanged, NoCaseCount];

    /// Returns a file with the same cases and answers as `file`, and rewritten bytes.
    pub fn apply_to(self, file: &TestFile) -> TestFile {
        let format = file.problem.format();
        let mut bytes = Vec::new();
        if self != NoCaseCount {
            format.write_case_count(file.cases.len() as u64, &mut bytes);
        }
        for solved in &file.cases {
            let mut text = Vec::new();
            format.write_case(solved.case.as_view(), &mut text);
            let text = String::from_utf8_lossy(&text);
            let (header, rows) = text.trim_end().split_once('\n').expect("a case has rows");
            let rewritten = match self {
                NoLineEndAfterHeader => format!("{header}{rows}\n"),
                NoLineEndBetweenRows => format!("{header}\n{}\n", rows.replace('\n', "")),
                NoLineEndInCase => format!("{header}{}\n", rows.replace('\n', "")),
                NoCaseCount => format!("{header}\n{rows}\n"),
                SidesExchanged => {
                    let mut numbers: Vec<_> = header.split(' ').collect();
                    numbers.swap(0, 1);
                    format!("{}\n{rows}\n", numbers.join(" "))
                }
            };
            bytes.extend(rewritten.bytes());
        }
        format.write_terminator(&mut bytes);
        TestFile { problem: file.problem, cases: file.cases.clone(), bytes }
    }
}
