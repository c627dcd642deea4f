//! What was probably meant by a command line that cannot be parsed.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Command, Error};

/// Words that other programs use, and what `life` calls the same.
const SYNONYMS: [(&[&str], &str); 20] = [
    (&["generations", "generation", "steps", "step", "iterations", "ticks", "turns", "frames", "n"], "--gens N"),
    (&["zoom", "cell-size", "cellsize", "magnify", "pixels"], "--scale N"),
    (&["torus", "toroidal", "wrap", "periodic"], "--topology torus"),
    (&["boundary", "edges", "border"], "--topology T"),
    (&["speed", "rate", "framerate", "frame-rate"], "--fps N"),
    (&["duration", "interval", "frame-delay"], "--delay MS"),
    (&["board", "cols", "columns", "w"], "--width W"),
    (&["rows"], "--height H"),
    (&["input", "in", "file", "load", "rle", "i", "f"], "--pattern X"),
    (&["out", "save", "gif", "png", "outfile"], "--output PATH"),
    (&["random", "fill", "probability", "prob"], "--density D"),
    (&["rulestring", "rules"], "--rule R"),
    (&["skip", "stride"], "--every N"),
    (&["color", "colour", "colors", "colours", "palette"], "--theme T"),
    (&["background", "bg"], "--dead COLOR"),
    (&["foreground", "fg"], "--alive COLOR"),
    (&["mirror", "reflect"], "--flip x"),
    (&["position", "pos", "offset", "translate"], "--at X,Y"),
    (&["stable", "until-stable"], "--until stable"),
    (&["jobs", "cores", "j"], "--threads N"),
];

const COMMANDS: [(&[&str], &str); 4] = [
    (&["simulate", "sim", "watch", "play", "render", "animate", "convert", "show", "step"], "run"),
    (&["compare", "cmp"], "diff"),
    (&["info", "analyze", "analyse"], "identify"),
    (&["patterns", "ls", "search"], "list patterns"),
];

/// The error with a better tip than clap's, where there is one.
pub(crate) fn with_hint(mut error: Error, life: &Command, arguments: &[String]) -> Error {
    let word = match (error.kind(), error.get(ContextKind::InvalidArg), error.get(ContextKind::InvalidSubcommand)) {
        (ErrorKind::UnknownArgument, Some(ContextValue::String(word)), _)
        | (ErrorKind::InvalidSubcommand, _, Some(ContextValue::String(word))) => word.clone(),
        _ => return error,
    };
    let command = arguments.iter().find_map(|argument| life.find_subcommand(argument));
    let named = |table: &[(&[&str], &'static str)]| {
        table.iter().find(|(words, _)| words.contains(&word.trim_start_matches('-'))).map(|(_, meant)| *meant)
    };
    let has = |command: &Command, meant: &str| {
        let long = meant.trim_start_matches('-').split(' ').next();
        command.get_arguments().chain(life.get_arguments()).any(|option| option.get_long() == long)
    };
    let is_pattern = word.contains(['.', '$', '!', '/']) || life::Pattern::builtin(&word).is_some();
    let hint = match command {
        Some(command) if word.starts_with('-') => {
            named(&SYNONYMS).filter(|meant| has(command, meant)).map(|meant| format!("use {meant}"))
        }
        Some(command) if command.get_name() == "run" => {
            Some("give another pattern after -p, and an output after -o".to_owned())
        }
        Some(_) => None,
        None if named(&COMMANDS).is_some() => named(&COMMANDS).map(|meant| format!("use `life {meant}`")),
        None if !is_pattern && !word.starts_with('-') => return error,
        None => Some(format!(
            "a command comes first, as in `life run {}`",
            arguments.join(" ").replace(char::is_control, " ")
        )),
    };
    // clap's own tip is to pass an unknown option as a value, after `--`.
    error.remove(ContextKind::Suggested);
    if let Some(hint) = hint {
        error.remove(ContextKind::Usage);
        error.remove(ContextKind::SuggestedArg);
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![hint.into()]));
    }
    error
}
