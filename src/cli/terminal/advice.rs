//! What to do about each cause, in terms of the options. The library's own messages name none.

use life::Cause;

/// A message of the library's, with the advice for its cause.
pub(crate) fn with_advice(message: impl std::fmt::Display, cause: Option<&Cause>) -> String {
    let message = message.to_string();
    match (cause, cause.and_then(advice)) {
        (Some(Cause::SeedDrawn(_)), _) => message.replace(" seed ", " --seed "),
        (Some(Cause::SettingUnused { setting }), _) => {
            format!("{} does nothing, since no output uses it", options_of(setting))
        }
        (_, Some(advice)) if message.ends_with('?') => format!("{message} Otherwise {advice}"),
        (_, Some(advice)) => format!("{message}; {advice}"),
        (_, None) => message,
    }
}

/// The words that follow the message for a cause, if an option can mend it.
fn advice(cause: &Cause) -> Option<String> {
    let fixed = match cause {
        Cause::Memory { .. } => "raise --memory or ask for less",
        Cause::CollectingGarbage => "raise --memory to speed it up",
        Cause::MemoryRefused => "set --memory to what the system allows",
        Cause::UnsuitableEngine { suitable } => return Some(format!("use --engine {suitable}")),
        Cause::UnknownPattern => "`life list patterns WORD` searches the built-in ones",
        Cause::UnknownRule => "see `life list rules`, or give the folder of its .rule file with --rule-dir",
        Cause::RuleAsPath(path) => {
            return Some(format!("use --rule {:?} --rule-dir {:?}", path.file_stem()?, path.parent()?));
        }
        Cause::RuleFileAsPattern => "give it to --rule",
        Cause::AmbiguousFormat => "add --read-as matrix or --read-as coordinates",
        Cause::NumbersMayBeCells { format } => return Some(format!("--read-as {format} takes it all for cells")),
        Cause::AmbiguousMarks => "give the mark of each state with --marks, the dead one first, such as --marks oO",
        Cause::AmbiguousPicture => "with --threshold 0.5 its dark pixels live, and with --invert too its light ones",
        Cause::DeadColorGuessed => "--invert swaps dead and live",
        Cause::ThresholdGuessed => "see --threshold, --dither, --resize and --invert",
        Cause::RulesDiffer => "choose one with --rule",
        Cause::FrameIgnored => "add --framed to run on the pattern's own rows and columns",
        Cause::NeedsFiniteBoard => "give --width",
        Cause::RuleRange => "`life sweep --measure kind,speed,apgcode` says what a pattern is under each",
        Cause::NotSettled => "raise --gens",
        Cause::SizedUnboundedBoard => "leave out --width and --height; --soup sets the size of a random start",
        Cause::SphereNotSquare => "give --width alone",
        Cause::BoardConflict { setting } => return Some(format!("leave out --{setting}, or the board in --rule")),
        Cause::FileTopologyIgnored { topology } => {
            return Some(format!("add --topology {topology} for the file's edges"));
        }
        Cause::SoupTooLarge => "choose a smaller --soup",
        Cause::NeedsSeed => "give --seed",
        Cause::SeedIgnored => "leave out --seed",
        Cause::FirstFrameAfterEnd => "lower --from or raise --gens",
        Cause::NoCycle => {
            "add --view core if spaceships escape, give --view a window if the pattern grows, or raise --gens"
        }
        Cause::UnevenLoop => "give --every a divisor of the period",
        Cause::MovingLoop => "add --view follow",
        Cause::UnknownFormat => "--format can name one too",
        Cause::FormatIgnored => "add -o - for stdout, or leave out --format",
        Cause::TooManyFrames => "keep fewer with --every or --from",
        Cause::PictureTooLarge { is_scaled: true } => "choose a smaller --scale, such as 1 or 1/4, or a --view",
        Cause::PictureTooLarge { is_scaled: false } => "choose a --view",
        Cause::UnsupportedDelay => "change --delay, or use --fps 50 and skip frames with --every",
        Cause::CoreShown => "--view fit shows everything",
        Cause::NoGlyph => "install a font that has it, or name one with --font",
        Cause::NoteOutOfSight => "move the --note, or widen the picture with --view or --margin",
        Cause::NoRoom => "choose a larger --size, or a smaller --gap or --font-size",
        Cause::NeedsGrid => "add --grid",
        Cause::NotAPicture => "life sweep --render writes a file for each run",
        Cause::PatternsOverlap => "place them with --at, or draw them side by side with life gallery",
        Cause::NotOnLivePage => "leave out --live for a page that plays a recording",
        Cause::NeedsOutputFile => "name one with --output",
        Cause::NotAJournal | Cause::NotResumable => "leave out --resume to start anew",
        Cause::OtherJob { setting: Some(setting) } => {
            return Some(format!("give both the same {}", options_of(setting)));
        }
        Cause::JournalSetAside { journal, .. } => {
            return Some(format!("to go on instead, move it back to {} and add --resume", journal.display()));
        }
        Cause::NotAShard => "those come from life sweep or census with --shard",
        Cause::IncompleteShard => "finish it with --resume",
        _ => return None,
    };
    Some(fixed.to_owned())
}

/// The options behind one of the library's settings.
fn options_of(setting: &str) -> String {
    match setting {
        "delay" => "--delay or --fps".to_owned(),
        "transparency" => "--dead transparent".to_owned(),
        "coloring" => "--color-by".to_owned(),
        "rule-files" => ".rule files".to_owned(),
        "soup" => "--seed, --density, --soup and --symmetry".to_owned(),
        "pictures" => "picture options".to_owned(),
        option => format!("--{option}"),
    }
}
