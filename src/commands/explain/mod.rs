//! `explain`: prints each answer with its routes or its reason, as text, steps or an SVG image.

mod svg;
pub(super) mod terminal;

pub use svg::MAX_SVG_SIDE;
pub use terminal::MAX_TEXT_SIDE;

use super::files::{Input, check_output_path};
use super::{Stdout, workers, write_and_flush};
use crate::input::Reader;
use crate::maze::{Batch, write_number};
use crate::platform;
use crate::problem::Explanation;
use crate::problem_list::find_problem;
use crate::util::{Error, Result, TimerConfig, format_count, run_with_time_limit, write_file};
use std::path::PathBuf;
use std::time::Duration;
use std::{env, io};

/// The names of the routes in both problems, which are the values of `--steps`.
pub const ROUTE_NAMES: [&str; 4] = ["left", "right", "shortest", "path"];

/// The options of `explain`.
pub struct Request {
    /// The 1-based number of the case to explain, or `None` for all cases.
    pub requested_case: Option<u64>,
    pub output_format: OutputFormat,
    /// The time limit for one case.
    pub time_limit: Option<Duration>,
}

/// The output format. Only `Text` supports more than one case.
pub enum OutputFormat {
    Text,
    /// The coordinates of each square of a route. The value is one of [`ROUTE_NAMES`].
    Steps(&'static str),
    /// An SVG image. The value is the output path, or `None` for standard output.
    Svg(Option<PathBuf>),
}

/// Writes the explanations to `output`. Cases before `request.requested_case` are parsed, but not
/// solved.
pub fn run_explain(input: &Input, request: &Request, output: &mut Stdout) -> Result<()> {
    if let OutputFormat::Svg(Some(path)) = &request.output_format {
        check_output_path(path, input, &[])?;
    }
    input.read_cases(input.open_source()?, |reader| explain_cases(reader, request, output))
}

fn explain_cases(reader: &mut Reader, request: &Request, output: &mut Stdout) -> Result<()> {
    let use_colour = platform::supports_ansi(&io::stdout())
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let problem = find_problem(reader.format());
    let format = problem.format();
    let explain_case = |batch: &Batch, index, timer_config: TimerConfig, earlier_output: &[u8]| {
        let explanation = problem.explain_case(
            batch.get_case(index),
            &timer_config.create_timer(batch.get_case_number(index), earlier_output),
        );
        explanation.map_err(|unsolved| unsolved.into_error(batch.get_location(index)))
    };
    if request.requested_case.is_none() && matches!(request.output_format, OutputFormat::Text) {
        let job: workers::Job = &|batch, _, timer_config, text| {
            (0..batch.len()).try_for_each(|index| {
                let explanation = explain_case(batch, index, timer_config, text)?;
                text.extend((batch.get_case_number(index) > 1).then_some(b'\n'));
                terminal::write_case(format, batch, index, &explanation, use_colour, text);
                Ok(())
            })
        };
        return workers::write_all_batches(job, reader, request.time_limit, output);
    }
    let mut batch = Batch::default();
    let mut text = Vec::new();
    let index = find_case(reader, request.requested_case, &mut batch)?;
    let case = batch.get_case(index);
    let location = batch.get_location(index);
    if matches!(request.output_format, OutputFormat::Svg(_))
        && case.maze.size.longest_side() > MAX_SVG_SIDE
    {
        return Err(location.to_error(format!(
            "--svg draws sides up to {MAX_SVG_SIDE}; --steps lists a route of any size"
        )));
    }
    let explanation = run_with_time_limit(
        request.time_limit,
        |_| true,
        |timer_config| explain_case(&batch, index, timer_config, &[]),
    )?;
    match &request.output_format {
        OutputFormat::Text => {
            terminal::write_case(format, &batch, index, &explanation, use_colour, &mut text);
        }
        OutputFormat::Steps(route_name) => {
            write_steps(&batch, index, &explanation, route_name, &mut text)?;
        }
        OutputFormat::Svg(path) => {
            text = svg::render_case(format, batch.get_case_number(index), case, &explanation)
                .into_bytes();
            if let Some(path) = path {
                return write_file(path, text);
            }
        }
    }
    write_and_flush(output, &text)
}

/// Reads until `batch` contains `requested_case`, and returns the index of that case in `batch`. If
/// `requested_case` is `None`, the input must have exactly one case.
fn find_case(reader: &mut Reader, requested_case: Option<u64>, batch: &mut Batch) -> Result<usize> {
    let case_number = requested_case.unwrap_or(1);
    while reader.fill_batch(batch)? {
        if let Some(index) =
            (0..batch.len()).find(|&index| batch.get_case_number(index) == case_number)
        {
            if requested_case.is_none()
                && (batch.len() > 1 || reader.fill_batch(&mut Batch::default())?)
            {
                return Err(Error::Usage(
                    "the input has several cases: choose one with --case N".into(),
                ));
            }
            return Ok(index);
        }
    }
    let case_count_text = format_count(reader.parsed_count(), "case");
    Err(Error::Usage(format!("there is no case {case_number}: the input has {case_count_text}")))
}

fn write_steps(
    batch: &Batch,
    index: usize,
    explanation: &Explanation,
    route_name: &str,
    text: &mut Vec<u8>,
) -> Result<()> {
    let Some(route) = explanation.routes.iter().find(|route| route.name == route_name) else {
        let route_names: Vec<_> = explanation.routes.iter().map(|route| route.name).collect();
        let available_routes =
            if route_names.is_empty() { "none".into() } else { route_names.join(", ") };
        let message = format!(
            "--steps {route_name}: this case has no such route \
             (answer: {}; available routes: {available_routes})",
            explanation.answer
        );
        return Err(batch.get_location(index).to_error(message));
    };
    for cell in route.iter_squares(batch.get_case(index).maze.start) {
        write_number(cell.row as u64 + 1, b' ', text);
        write_number(cell.column as u64 + 1, b'\n', text);
    }
    Ok(())
}
