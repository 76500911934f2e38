//! The command line: options and help.

mod arguments;
mod help;
mod solution;

use crate::commands::files::{Input, expand_directory};
use crate::commands::{self, Outcome, Stdout, write_and_flush};
use crate::commands::{check, explain, generate, shrink, submissions, validate};
use crate::judge::{Limits, Purpose, Solution};
use crate::maze::Format;
use crate::platform;
use crate::problem_list::{find_format, find_problem, list_formats};
use crate::util::{Error, Result, print_message, quote_path};
use arguments::{Arguments, Command, find_closest_match, quote_argument};
use std::ffi::OsString;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Duration;

const VERSION: &str = concat!("mazejudge ", env!("CARGO_PKG_VERSION"), "\n");
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(2);
const DEFAULT_SUITE_MEMORY_MB: u64 = 256;
const DEFAULT_FILE_MEMORY_MB: u64 = 1024;
const DEFAULT_CASE_COUNT: u64 = 1000;
const DEFAULT_SUITE_SEED: u64 = 0;
/// The output limit of a solution. The judge adds a multiple of the expected output's length.
const BASE_OUTPUT_LIMIT_BYTES: usize = 1 << 20;
const MAX_CASE_COUNT: u64 = 10_u64.pow(15);

/// Runs the command in `argv`, which excludes the program's name. Only this function converts
/// errors to exit statuses.
pub fn run(argv: impl Iterator<Item = OsString>) -> ExitCode {
    let status = match dispatch_command(argv) {
        Ok(Outcome::Done) | Err(Error::ClosedPipe) => 0,
        Ok(Outcome::Negative) => 1,
        Ok(Outcome::Error) => 2,
        Err(error) => {
            print_message(&error);
            2
        }
    };
    if platform::is_interrupted() {
        platform::raise_interrupt();
    }
    ExitCode::from(status)
}

fn dispatch_command(argv: impl Iterator<Item = OsString>) -> Result<Outcome> {
    let arguments = &mut Arguments::from_argv(argv);
    let output = &mut *platform::open_standard_output().map_err(Error::from_output_write)?;
    let has_help_flag = arguments.take_flag("--help")?;
    let has_version_flag = arguments.take_flag("--version")?;
    match arguments.command {
        command if has_help_flag => write_and_flush(output, help::format_help(command).as_bytes())?,
        _ if has_version_flag => write_and_flush(output, VERSION.as_bytes())?,
        None => handle_solve(arguments, output)?,
        Some(Command::Explain) => handle_explain(arguments, output)?,
        Some(Command::Gen) => handle_generate(arguments, output)?,
        Some(Command::Check) => return handle_check(arguments, output),
        Some(Command::Shrink) => return handle_shrink(arguments, output),
        Some(Command::Validate) => {
            return validate::run_validate(&parse_inputs(arguments)?, output);
        }
    }
    Ok(Outcome::Done)
}

fn handle_solve(arguments: &mut Arguments, output: &mut Stdout) -> Result<()> {
    reject_mistyped_operand(arguments, "a command", |operand| match operand {
        "solve" => Some("solving needs no command word".into()),
        "help" | "version" => Some(format!("did you mean `--{operand}`?")),
        _ if let Some(format) = find_format(operand) => {
            Some(format!("did you mean `--problem {}`?", format.name))
        }
        _ => find_closest_match(operand, &Command::ALL.map(Command::name))
            .map(|name| format!("did you mean `{name}`?")),
    })?;
    let time_limit = parse_time_limit(arguments)?;
    let input = parse_input(arguments)?;
    input.read_cases(input.open_source()?, |reader| commands::run_solve(reader, time_limit, output))
}

fn handle_explain(arguments: &mut Arguments, output: &mut Stdout) -> Result<()> {
    let requested_case = parse_number_option(arguments, "--case", 1..=MAX_CASE_COUNT)?;
    let parse_route = |name: &str| explain::ROUTE_NAMES.into_iter().find(|&route| route == name);
    let route = arguments.parse_option("--steps", "left, right, shortest or path", parse_route)?;
    let output_format = match (route, parse_path_option(arguments, "--svg")?) {
        (None, None) => explain::OutputFormat::Text,
        (Some(route), None) => explain::OutputFormat::Steps(route),
        (None, Some(path)) => explain::OutputFormat::Svg(filter_standard_stream(path)),
        _ => return Err(arguments.make_usage_error("--steps and --svg exclude each other")),
    };
    let time_limit = parse_time_limit(arguments)?;
    let request = explain::Request { requested_case, output_format, time_limit };
    explain::run_explain(&parse_input(arguments)?, &request, output)
}

fn handle_check(arguments: &mut Arguments, output: &mut Stdout) -> Result<Outcome> {
    let (solution, paths) = solution::take_solution(arguments, "check hdu1010")?;
    let output_directory = parse_path_option(arguments, "--out")?;
    let one_case_per_run = arguments.take_flag("--each")?;
    let purpose = if arguments.take_flag("--brief")? { Purpose::Rows } else { Purpose::Report };
    let seed = parse_seed(arguments)?;
    let time_limit = parse_time_limit(arguments)?;
    let first_operand = arguments.operands.first();
    let is_suite = first_operand.is_none_or(|name| name.to_str().and_then(find_format).is_some());
    let default_memory_mb = if is_suite { DEFAULT_SUITE_MEMORY_MB } else { DEFAULT_FILE_MEMORY_MB };
    let limits = parse_limits(arguments, default_memory_mb)?;
    let test_source = if is_suite {
        let format = parse_problem(arguments, "check needs files, or one problem")?;
        arguments.take_operands(1)?;
        let seed = seed.unwrap_or(DEFAULT_SUITE_SEED);
        check::TestSource::Suite { problem: find_problem(format), seed }
    } else if seed.is_some() {
        let message = format!("--seed varies the suite of {}, not a file", format_problem_names());
        return Err(arguments.make_usage_error(message));
    } else {
        reject_mistyped_operand(arguments, "a problem", |operand| {
            let names = list_formats().map(|format| [format.name, format.alias]);
            find_closest_match(operand, names.as_flattened())
                .map(|name| format!("did you mean `{name}`?"))
        })?;
        check::TestSource::Files { inputs: parse_inputs(arguments)?, time_limit }
    };
    let request = &check::Request { test_source, limits, one_case_per_run, purpose };
    match (solution, output_directory.as_deref()) {
        (Some(solution), None) => check::run_check(request, &solution, output),
        (Some(Solution::Command(_)), _) => {
            Err(arguments.make_usage_error("--out needs sources, not a command"))
        }
        (_, directory) => submissions::check_submissions(request, &paths, directory, output),
    }
}

fn handle_shrink(arguments: &mut Arguments, output: &mut Stdout) -> Result<Outcome> {
    let (Some(solution), _) = solution::take_solution(arguments, "shrink")? else {
        return Err(
            arguments.make_usage_error("shrink takes one source file; `check` takes several")
        );
    };
    let request = shrink::Request {
        solution,
        limits: parse_limits(arguments, DEFAULT_FILE_MEMORY_MB)?,
        one_case_per_run: arguments.take_flag("--each")?,
        time_limit: parse_time_limit(arguments)?,
        output_path: parse_path_option(arguments, "--out")?,
    };
    shrink::run_shrink(&parse_input(arguments)?, &request, output)
}

fn handle_generate(arguments: &mut Arguments, output: &mut Stdout) -> Result<()> {
    let seed = parse_seed(arguments)?;
    let format = parse_problem(arguments, "gen needs one problem")?;
    let suite_directory = parse_path_option(arguments, "--suite")?;
    let output_path = parse_path_option(arguments, "--out")?;
    let case_count = parse_number_option(arguments, "--cases", 1..=MAX_CASE_COUNT)?;
    let contest_sides = &format.side_bounds.contest;
    let side_range = *contest_sides.start()..=format.max_generated_side;
    let max_side = parse_number_option(arguments, "--size", side_range)?;
    arguments.take_operands(1)?;
    let problem = find_problem(format);
    match suite_directory {
        None => {
            let case_count = case_count.unwrap_or(DEFAULT_CASE_COUNT);
            let max_side = max_side.unwrap_or(*contest_sides.end());
            let request = generate::Request { problem, case_count, max_side, seed, output_path };
            generate::run_generate(&request, output)
        }
        Some(directory) if case_count.is_none() && max_side.is_none() && output_path.is_none() => {
            generate::write_suite(problem, seed.unwrap_or(DEFAULT_SUITE_SEED), &directory)
        }
        Some(_) => Err(arguments.make_usage_error("--suite takes no other option than --seed")),
    }
}

/// Formats the list of problem names, as in `poj3083 or hdu1010`.
fn format_problem_names() -> impl Display {
    fmt::from_fn(|f| f.write_str(&list_formats().map(|format| format.name).join(" or ")))
}

fn parse_limits(arguments: &mut Arguments, default_memory_mb: u64) -> Result<Limits> {
    let parse_timeout = |text: &str| parse_seconds(text).filter(|timeout| !timeout.is_zero());
    let timeout = arguments.parse_option("--timeout", "seconds above 0", parse_timeout)?;
    let memory_mb = parse_number_option(arguments, "--memory", 1..=1_000_000)?;
    Ok(Limits {
        timeout: timeout.unwrap_or(DEFAULT_TIMEOUT),
        memory_bytes: memory_mb.unwrap_or(default_memory_mb) << 20,
        output_bytes: BASE_OUTPUT_LIMIT_BYTES,
    })
}

/// Returns the problem that the first operand or `--problem` names. Fails with `error_message` if
/// there is none, or if the two differ.
fn parse_problem(arguments: &mut Arguments, error_message: &str) -> Result<&'static Format> {
    let from_option = parse_problem_option(arguments)?;
    let from_operand = arguments.operands.first().map(|name| name.to_str().and_then(find_format));
    from_operand
        .unwrap_or(from_option)
        .filter(|&format| from_option.is_none_or(|other| other == format))
        .ok_or_else(|| {
            arguments.make_usage_error(format!("{error_message}: {}", format_problem_names()))
        })
}

fn parse_problem_option(arguments: &mut Arguments) -> Result<Option<&'static Format>> {
    arguments.parse_option("--problem", format_problem_names(), find_format)
}

/// Takes `--problem` and FILE. Call it after taking the command's other options.
fn parse_input(arguments: &mut Arguments) -> Result<Input> {
    let format = parse_problem_option(arguments)?;
    let operand = arguments.take_operands(1)?.pop();
    Ok(Input { path: operand.map(PathBuf::from).and_then(filter_standard_stream), format })
}

/// Takes `--problem`, and any number of files and directories of `.in` files.
fn parse_inputs(arguments: &mut Arguments) -> Result<Vec<Input>> {
    let format = parse_problem_option(arguments)?;
    let mut paths = Vec::new();
    for operand in arguments.take_operands(usize::MAX)? {
        reject_unexpanded_wildcard(arguments, operand.as_ref())?;
        paths.extend(expand_directory(operand.as_ref())?.into_iter().map(filter_standard_stream));
    }
    if paths.is_empty() {
        paths.push(None);
    }
    Ok(paths.into_iter().map(|path| Input { path, format }).collect())
}

/// Returns `None` for the path `-`, which means standard input or standard output.
fn filter_standard_stream(path: PathBuf) -> Option<PathBuf> {
    (path != *"-").then_some(path)
}

fn parse_path_option(arguments: &mut Arguments, name: &'static str) -> Result<Option<PathBuf>> {
    Ok(arguments.take_value(name, "a path")?.map(PathBuf::from))
}

fn parse_seed(arguments: &mut Arguments) -> Result<Option<u64>> {
    parse_number_option(arguments, "--seed", 0..=u64::MAX)
}

fn parse_time_limit(arguments: &mut Arguments) -> Result<Option<Duration>> {
    let limit = arguments.parse_option("--time-limit", "seconds, or 0 for none", parse_seconds)?;
    Ok(Some(limit.unwrap_or(DEFAULT_TIME_LIMIT)).filter(|limit| !limit.is_zero()))
}

fn parse_number_option<T>(
    arguments: &mut Arguments,
    name: &'static str,
    range: RangeInclusive<T>,
) -> Result<Option<T>>
where
    T: FromStr + PartialOrd + Display,
{
    let expected = format!("a whole number from {} to {}", range.start(), range.end());
    arguments.parse_option(name, expected, |text| {
        text.parse().ok().filter(|value| range.contains(value))
    })
}

fn parse_seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}

/// Fails if `path` has a `*` that the shell has not expanded.
fn reject_unexpanded_wildcard(arguments: &Arguments, path: &Path) -> Result<()> {
    if path.to_string_lossy().contains('*') && !path.exists() {
        return Err(arguments.make_usage_error(format!(
            "{} is not found: either nothing matches, or the shell is cmd or PowerShell, which do \
             not expand `*`, so name the directory instead",
            quote_path(path)
        )));
    }
    Ok(())
}

/// Fails if the first operand is alphanumeric, names no file, and gets a hint from `find_hint`.
/// `expected` says what else the operand could be.
fn reject_mistyped_operand(
    arguments: &Arguments,
    expected: &str,
    find_hint: fn(&str) -> Option<String>,
) -> Result<()> {
    if let Some(operand) = arguments.operands.first()
        && let Some(text) = operand.to_str()
        && !text.is_empty()
        && text.chars().all(char::is_alphanumeric)
        && !Path::new(operand).exists()
        && let Some(hint) = find_hint(text)
    {
        let message =
            format!("{} is neither {expected} nor a file: {hint}", quote_argument(operand));
        return Err(arguments.make_usage_error(message));
    }
    Ok(())
}
