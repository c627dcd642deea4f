//! What was probably meant by a command line that cannot be parsed.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Command, Error};

/// Words that other programs use, each list with what `life` calls the same.
type Synonyms = [(&'static [&'static str], &'static str)];

/// The synonyms of options.
const SYNONYMS: &Synonyms = &[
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

/// The synonyms of commands.
const COMMANDS: &Synonyms = &[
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
    let hint = match arguments.iter().find_map(|argument| life.find_subcommand(argument)) {
        Some(command) => hint_in_command(&word, command, life),
        None => match hint_before_command(&word, arguments) {
            // The word is probably a misspelled command, for which clap's own suggestion is the best.
            None => return error,
            hint => hint,
        },
    };
    // clap's own tip is to pass an unknown option as a value, after `--`, which is hardly ever what was meant.
    error.remove(ContextKind::Suggested);
    if let Some(hint) = hint {
        error.remove(ContextKind::Usage);
        error.remove(ContextKind::SuggestedArg);
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![hint.into()]));
    }
    error
}

/// The hint for a word that `command` does not take.
fn hint_in_command(word: &str, command: &Command, life: &Command) -> Option<String> {
    if !word.starts_with('-') {
        let is_run = command.get_name() == "run";
        return is_run.then(|| "give another pattern after -p, and an output after -o".to_owned());
    }
    let meant = look_up(word, SYNONYMS)?;
    let long = meant.trim_start_matches('-').split(' ').next();
    let is_taken = command.get_arguments().chain(life.get_arguments()).any(|option| option.get_long() == long);
    is_taken.then(|| format!("use {meant}"))
}

/// The hint for a word in a command line that names no command.
fn hint_before_command(word: &str, arguments: &[String]) -> Option<String> {
    if let Some(meant) = look_up(word, COMMANDS) {
        return Some(format!("use `life {meant}`"));
    }
    let is_pattern = word.contains(['.', '$', '!', '/']) || life::Pattern::builtin(word).is_some();
    if !is_pattern && !word.starts_with('-') {
        return None;
    }
    let arguments = arguments.join(" ").replace(char::is_control, " ");
    Some(format!("a command comes first, as in `life run {arguments}`"))
}

fn look_up(word: &str, synonyms: &Synonyms) -> Option<&'static str> {
    let word = word.trim_start_matches('-');
    synonyms.iter().find(|(words, _)| words.contains(&word)).map(|(_, meant)| *meant)
}
