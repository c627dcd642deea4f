//! What was probably meant by a command line that cannot be parsed.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Command, Error};

/// Words that other programs use, separated by spaces, each list with what `life` calls the same.
type Synonyms = [(&'static str, &'static str)];

/// The synonyms of options, from Golly, ffmpeg and matplotlib among others. The first that the command takes is meant.
const OPTIONS: &Synonyms = &[
    ("generations generation steps iterations ticks turns frames frames:v vframes n m t to end maxgen", "--gens N"),
    ("start begin ss skip-to", "--from N"),
    ("skip stride step stepsize step-size", "--every N"),
    ("stable until-stable stabilize stabilise settle", "--until stable"),
    ("repeat cycle period seamless", "--loop"),
    ("algorithm algo a hashlife quicklife", "--engine E"),
    ("maxmemory max-memory maxmem mem ram M", "--memory SIZE"),
    ("jobs cores j workers cpus", "--threads N"),
    ("input in file load rle i f", "--pattern X"),
    ("mirror reflect", "--flip x"),
    ("position pos offset translate", "--at X,Y"),
    ("random fill probability prob", "--density D"),
    ("random-seed seeds rng", "--seed N"),
    ("rulestring rules birth born survive survival neighborhood neighbourhood", "--rule R, as in --rule B36/S23"),
    ("wolfram elementary", "--rule 'Rule 30' --height 1"),
    ("spacetime space-time diagram 1d", "--height 1, where a png is the space-time diagram"),
    ("async asynchronous", "--synchrony A"),
    ("subplots ncols cols tile", "--columns N"),
    ("board board-size grid-size cols columns w", "--width W"),
    ("rows", "--height H"),
    ("torus toroidal wrap periodic", "--topology torus"),
    ("infinite unbounded", "--topology unbounded"),
    ("boundary edges border", "--topology T"),
    (
        "out save savefig export outfile gif png svg pdf mp4 video html",
        "--output PATH, whose extension picks the format",
    ),
    ("show watch display animate", "--play"),
    ("interactive editable", "--live -o page.html"),
    ("zoom cell-size cellsize magnify pixels dpi", "--scale N"),
    ("max-size maxsize resolution figsize video_size image-size dimensions s", "--size WxH"),
    ("xlim ylim window viewport region extent camera", "--view X,Y,W,H"),
    ("follow track", "--view follow"),
    ("padding pad", "--margin N"),
    ("speed rate framerate frame-rate", "--fps N"),
    ("duration interval frame-delay", "--delay MS"),
    ("pause final_delay repeat-delay", "--hold A,B"),
    ("color colour colors colours palette cmap colormap style", "--theme T"),
    ("background bg facecolor", "--dead COLOR"),
    ("transparent alpha", "--dead transparent"),
    ("foreground fg", "--alive COLOR"),
    ("trail trails fade history", "--color-by trail"),
    ("age heatmap colour-by", "--color-by age"),
    ("gridlines grid-lines lines", "--grid"),
    ("shape marker circles hex hexagonal", "--cell-shape S"),
    ("title caption suptitle subtitle legend drawtext counter", "--label TEXT"),
    ("annotate annotation arrow highlight", "--note X,Y,W,H,TEXT"),
    ("axis xticks yticks xlabel ylabel coordinates", "--axes"),
    ("graph chart population", "--plot, or -o rows.csv for the numbers"),
    ("fontfamily font-family fontfile", "--font FILE"),
    ("tile montage spritesheet filmstrip contact-sheet", "--sheet N"),
    ("loglevel silent", "--quiet"),
    ("continue", "--resume"),
];

/// The options with which other programs are told to overwrite a file.
const OVERWRITING: [&str; 3] = ["y", "force", "overwrite"];

/// The synonyms of commands.
const COMMANDS: &Synonyms = &[
    ("simulate sim step evolve advance", "run PATTERN --gens N"),
    ("play watch show view open", "run PATTERN --play"),
    ("render animate gif draw", "run PATTERN -o out.gif"),
    ("convert export save", "run IN --gens 0 -o OUT"),
    ("plot graph", "run PATTERN --plot -o plot.png"),
    ("random soup", "run --seed N"),
    ("montage tile zoo", "gallery"),
    ("compare cmp", "diff"),
    ("info analyze analyse period", "identify"),
    ("count apgsearch", "census"),
    ("components split", "objects"),
    ("match grep", "find PART WHOLE"),
    ("replace", "find PART WHOLE --replace OTHER"),
    ("batch experiment scan", "sweep"),
    ("patterns ls search", "list patterns"),
    ("rules", "list rules"),
    ("themes", "list themes"),
    ("version", "--version"),
];

/// clap's guess at a misspelled option is passed on only if this share of the two agrees. Its own measure is so lenient
/// that it takes `--title` for `--rotate`.
const LEAST_LIKENESS: f64 = 0.65;

/// The error with a better tip than clap's, where there is one.
pub(crate) fn with_hint(mut error: Error, life: &Command, arguments: &[String]) -> Error {
    let word = match (error.kind(), error.get(ContextKind::InvalidArg), error.get(ContextKind::InvalidSubcommand)) {
        (ErrorKind::UnknownArgument, Some(ContextValue::String(word)), _)
        | (ErrorKind::InvalidSubcommand, _, Some(ContextValue::String(word))) => word.clone(),
        _ => return error,
    };
    let hint = match arguments.iter().find_map(|argument| life.find_subcommand(argument)) {
        Some(command) => hint_in_command(as_typed(&word, arguments), command, life),
        None => match hint_before_command(&word, arguments) {
            // The word is probably a misspelled command, for which clap's own suggestion is the best.
            None => return error,
            hint => hint,
        },
    };
    // clap's own tip is to pass an unknown option as a value, after `--`, which is hardly ever what was meant.
    error.remove(ContextKind::Suggested);
    if let Some(ContextValue::String(guess)) = error.get(ContextKind::SuggestedArg)
        && !is_misspelling(&word, guess)
    {
        error.remove(ContextKind::SuggestedArg);
        error.remove(ContextKind::Usage);
    }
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
    let name = word.trim_start_matches('-');
    let is_taken = |long: &str| has_option(command, long) || has_option(life, long);
    if is_taken(name) {
        return Some(format!("use --{name}, with two hyphens"));
    }
    if OVERWRITING.contains(&name) {
        return Some("leave it out, since an output always replaces an older file".to_owned());
    }
    let long_of = |meant: &'static str| meant.trim_start_matches('-').split([' ', ',']).next().unwrap_or_default();
    if let Some(meant) = look_up(name, OPTIONS).find(|meant| is_taken(long_of(meant))) {
        return Some(format!("use {meant}"));
    }
    let owner = life.get_subcommands().find(|other| has_option(other, name))?;
    Some(format!("that is an option of `life {}`", owner.get_name()))
}

fn has_option(command: &Command, long: &str) -> bool {
    command.get_arguments().any(|option| option.get_long() == Some(long))
}

/// The argument that an unknown word came from. clap takes ffmpeg's `-framerate` for short options, and reports only `-f`.
fn as_typed<'a>(word: &'a str, arguments: &'a [String]) -> &'a str {
    let is_short = word.len() == 2 && word.starts_with('-');
    let is_long_name = |typed: &&String| typed.starts_with(word) && typed[2..].starts_with(char::is_alphabetic);
    arguments.iter().find(|typed| is_short && is_long_name(typed)).map_or(word, String::as_str)
}

fn is_misspelling(typed: &str, option: &str) -> bool {
    let [typed, option] = [typed, option].map(|word| word.trim_start_matches('-'));
    option.starts_with(typed)
        || typed.starts_with(option)
        || strsim::normalized_damerau_levenshtein(typed, option) >= LEAST_LIKENESS
}

/// The hint for a word in a command line that names no command.
fn hint_before_command(word: &str, arguments: &[String]) -> Option<String> {
    if let Some(meant) = look_up(word, COMMANDS).next() {
        return Some(format!("use `life {meant}`"));
    }
    let is_pattern = word.contains(['.', '$', '!', '/']) || life::Pattern::builtin(word).is_some();
    if !is_pattern && !word.starts_with('-') {
        return None;
    }
    let arguments = arguments.join(" ").replace(char::is_control, " ");
    Some(format!("a command comes first, as in `life run {arguments}`"))
}

fn look_up(word: &str, synonyms: &'static Synonyms) -> impl Iterator<Item = &'static str> {
    synonyms.iter().filter(move |(words, _)| words.split(' ').any(|known| known == word)).map(|(_, meant)| *meant)
}
