//! Splits a command line into a command word, options and operands.

use crate::util::{Error, Result, quote_text};
use std::ffi::{OsStr, OsString};
use std::fmt::Display;

/// A reserved command word.
#[derive(Clone, Copy)]
pub enum Command {
    Check,
    Explain,
    Shrink,
    Gen,
    Validate,
}

impl Command {
    pub const ALL: [Self; 5] =
        [Self::Check, Self::Explain, Self::Shrink, Self::Gen, Self::Validate];

    pub fn name(self) -> &'static str {
        ["check", "explain", "shrink", "gen", "validate"][self as usize]
    }
}

/// The options that take no value.
const FLAGS: [&str; 4] = ["--help", "--version", "--brief", "--each"];

/// A command line. Each command removes the arguments that it knows, and any others are an error.
#[derive(Default)]
pub struct Arguments {
    /// `None` means the default command, which prints the answers.
    pub command: Option<Command>,
    /// The name and the value of each option that has not been taken yet.
    options: Vec<(String, Option<OsString>)>,
    /// The names of the options that the command has tried to take.
    known_options: Vec<&'static str>,
    pub operands: Vec<OsString>,
    /// The arguments after `--`.
    pub trailing: Vec<OsString>,
}

impl Arguments {
    pub fn from_argv(mut argv: impl Iterator<Item = OsString>) -> Self {
        let mut arguments = Self::default();
        while let Some(argument) = argv.next() {
            match &*argument.to_string_lossy() {
                "--" => arguments.trailing.extend(&mut argv),
                "-h" => arguments.options.push(("--help".into(), None)),
                "-V" => arguments.options.push(("--version".into(), None)),
                option if option.starts_with('-') && option != "-" => {
                    arguments.options.push(match option.split_once('=') {
                        Some((name, value)) => (name.into(), Some(value.into())),
                        None if FLAGS.contains(&option) => (option.into(), None),
                        None => (option.into(), argv.next()),
                    });
                }
                name if arguments.command.is_none()
                    && arguments.operands.is_empty()
                    && let Some(command) =
                        Command::ALL.into_iter().find(|command| command.name() == name) =>
                {
                    arguments.command = Some(command);
                }
                _ => arguments.operands.push(argument),
            }
        }
        arguments
    }

    /// Removes every occurrence of option `name`, and returns the last one with its value.
    fn take_option(&mut self, name: &'static str) -> Option<(String, Option<OsString>)> {
        self.known_options.push(name);
        self.options.extract_if(.., |(option, _)| option == name).last()
    }

    /// Removes one of the [`FLAGS`], and returns true if it was given.
    pub fn take_flag(&mut self, name: &'static str) -> Result<bool> {
        match self.take_option(name) {
            Some((_, Some(_))) => Err(self.make_usage_error(format!("{name} takes no value"))),
            option => Ok(option.is_some()),
        }
    }

    /// Removes option `name`, and returns its value. `expected` describes a valid value.
    pub fn take_value(
        &mut self,
        name: &'static str,
        expected: impl Display,
    ) -> Result<Option<OsString>> {
        match self.take_option(name) {
            Some((_, None)) => {
                Err(self.make_usage_error(format!("{name} needs a value: {expected}")))
            }
            option => Ok(option.and_then(|(_, value)| value)),
        }
    }

    /// Removes option `name`, and converts its value with `parse`. `expected` describes a valid
    /// value.
    pub fn parse_option<T>(
        &mut self,
        name: &'static str,
        expected: impl Display,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.take_value(name, &expected)? else { return Ok(None) };
        value.to_str().and_then(parse).map(Some).ok_or_else(|| {
            self.make_usage_error(format!(
                "{name} takes {expected}, not {}",
                quote_argument(&value)
            ))
        })
    }

    /// Removes up to `max_count` operands. Fails if there are more, or if an unknown option remains.
    pub fn take_operands(&mut self, max_count: usize) -> Result<Vec<OsString>> {
        if let Some((option, _)) = self.options.first() {
            let hint = find_closest_match(option, &self.known_options)
                .map_or_default(|known| format!(": did you mean `{known}`?"));
            let command = self.command.map_or("solving", Command::name);
            let option = quote_text(option.as_bytes());
            return Err(
                self.make_usage_error(format!("{option} is not an option of {command}{hint}"))
            );
        }
        self.operands.append(&mut self.trailing);
        match self.operands.get(max_count) {
            Some(extra) => {
                Err(self.make_usage_error(format!("unexpected argument {}", quote_argument(extra))))
            }
            None => Ok(std::mem::take(&mut self.operands)),
        }
    }

    /// Creates an error with `message` and a reference to the command's help.
    pub fn make_usage_error(&self, message: impl Display) -> Error {
        let command = self.command.map_or_default(|command| format!(" {}", command.name()));
        Error::Usage(format!("{message} (see `mazejudge{command} --help`)"))
    }
}

pub fn quote_argument(argument: &OsStr) -> String {
    quote_text(argument.as_encoded_bytes())
}

/// Returns the most similar of `candidates`, if `argument` looks like a typo for one of them.
pub fn find_closest_match<'a>(argument: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let argument = argument.trim_start_matches('-').to_lowercase();
    let score_candidate = |&candidate: &&'a str| {
        let name = candidate.trim_start_matches('-');
        let prefix_len =
            argument.chars().zip(name.chars()).take_while(|(left, right)| left == right).count();
        let distance = compute_edit_distance(argument.as_bytes(), name.as_bytes());
        (prefix_len >= 3 || prefix_len == argument.len() || distance <= name.len().div_ceil(3))
            .then_some((distance, candidate))
    };
    candidates.iter().filter_map(score_candidate).min().map(|(_, candidate)| candidate)
}

/// Computes the Levenshtein distance, with one row of the usual table.
fn compute_edit_distance(source: &[u8], target: &[u8]) -> usize {
    let mut row: Vec<_> = (0..=target.len()).collect();
    for source_byte in source {
        let mut diagonal = row[0];
        row[0] += 1;
        for (index, target_byte) in target.iter().enumerate() {
            let substitution_cost = diagonal + usize::from(source_byte != target_byte);
            diagonal = row[index + 1];
            row[index + 1] = substitution_cost.min(row[index] + 1).min(diagonal + 1);
        }
    }
    row[target.len()]
}
