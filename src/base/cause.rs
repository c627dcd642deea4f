//! Causes that a change of settings can mend.

use std::path::PathBuf;

/// Why something was refused or warned of, as data.
///
/// The library's messages name no option or argument. A program adds its own advice for each cause.
///
/// ```
/// use life::{Cause, EngineKind, Run};
///
/// let refusal = Run::builder().pattern_named("glider").engine(EngineKind::Dense).build().unwrap_err();
/// assert_eq!(refusal.cause(), Some(&Cause::UnsuitableEngine { suitable: "sparse" }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The job does not fit the memory budget.
    Memory {
        /// The job needs more bytes than this.
        needed: u64,
        /// The budget's limit.
        allowed: u64,
    },
    /// The system refused memory that the budget allows.
    MemoryRefused,
    /// HashLife has so little memory that it spends most of its time collecting garbage.
    CollectingGarbage,
    /// The chosen engine cannot run the job.
    UnsuitableEngine {
        /// The name of one that can.
        suitable: &'static str,
    },

    /// The work was interrupted, and has no result.
    Interrupted,
    /// A cell of an array has a state that the rule lacks.
    ForeignState {
        /// The place of the first such cell.
        index: usize,
    },

    /// No file or built-in pattern has the name.
    UnknownPattern,
    /// No notation, name or rule file gives the rule.
    UnknownRule,
    /// A range of rules was given where there can be only one.
    RuleRange,
    /// A rule file was named by its path.
    RuleAsPath(PathBuf),
    /// A rule file was given as a pattern.
    RuleFileAsPattern,
    /// The file holds no pattern in any format that is read. It may be empty, a web page or other data.
    NotAPattern,
    /// The file ends before its pattern does, so it should be fetched or copied again.
    Truncated,

    /// The content could be a matrix or coordinates.
    AmbiguousFormat,
    /// Some numbers may be cells, or something else, such as a size or labels. Naming a format makes them cells.
    NumbersMayBeCells {
        /// `matrix` or `coordinates`.
        format: &'static str,
    },
    /// It is unclear which marks of a grid are dead and which alive.
    AmbiguousMarks,
    /// It is unclear which pixels of a picture stand for live cells.
    AmbiguousPicture,
    /// A picture's ground is not white, and was taken for dead.
    DeadColorGuessed,
    /// A picture was cut at a brightness that nobody chose.
    ThresholdGuessed,

    /// Two patterns of one start name different rules.
    RulesDiffer,
    /// Two patterns of one start lie on each other, since the later was given no place.
    PatternsOverlap,
    /// A board has the usual size, though the pattern's frame might be meant.
    FrameIgnored,
    /// The rule needs a finite board.
    NeedsFiniteBoard,
    /// An unbounded board was given a size.
    SizedUnboundedBoard,
    /// A sphere was given sides of two lengths.
    SphereNotSquare,
    /// A setting contradicts the board in the rule's suffix.
    BoardConflict {
        /// `width`, `height` or `topology`.
        setting: &'static str,
    },
    /// The board is a plane, since it was given a size and no topology, but the file has another kind.
    FileTopologyIgnored {
        /// The name of the file's topology.
        topology: &'static str,
    },
    /// The random start is larger than the board.
    SoupTooLarge,
    /// No seed was given, so this one was drawn.
    SeedDrawn(u64),
    /// A seed must be given.
    NeedsSeed,
    /// A seed was given beside a pattern.
    SeedIgnored,

    /// The first frame lies after the last generation.
    FirstFrameAfterEnd,
    /// No cycle starts within the generations allowed.
    NoCycle,
    /// The pattern does not settle within the generations allowed.
    NotSettled,
    /// The pattern cannot be run backwards.
    NotReversible,
    /// Two finds overlap, or a replacement would touch other cells.
    ReplacementClash,
    /// The distance between frames does not divide a loop's period.
    UnevenLoop,
    /// A loop moves, and the camera does not follow it.
    MovingLoop,

    /// An output would be written over a file that the job reads.
    OutputIsInput,
    /// Two outputs would write the same file.
    OutputsOverlap,
    /// The work was interrupted, so the file in its output's place was left as it was.
    OlderOutputKept,
    /// After the last numbered file of a run there are more, which an earlier run has left.
    FramesLeftOver {
        /// The first of those files.
        first: PathBuf,
        /// How many there are.
        count: u64,
    },
    /// A name tells no format, and none was given.
    UnknownFormat,
    /// A format was given, but every output's name tells another.
    FormatIgnored,
    /// A setting changes nothing in any output.
    SettingUnused {
        /// Such as `scale` or `delay`.
        setting: &'static str,
    },
    /// The run has more frames than an output takes.
    TooManyFrames,
    /// A picture is larger than its format or the memory allows.
    PictureTooLarge {
        /// Whether a smaller scale would help.
        is_scaled: bool,
    },
    /// The format cannot show frames for so long or so short a time.
    UnsupportedDelay,
    /// A picture leaves the escaping spaceships out, since no camera was chosen.
    CoreShown,
    /// No font has a character of a picture's text.
    NoGlyph,
    /// A note is on cells that the picture never shows.
    NoteOutOfSight,
    /// A picture's size is too small for its panels or its text.
    NoRoom,
    /// The grid was given a colour, but is not drawn.
    NeedsGrid,
    /// An output of a gallery is no picture.
    NotAPicture,
    /// A live page cannot take the rule, the board, the start or a setting, though a recorded page can.
    NotOnLivePage,

    /// A job is to be resumed, but its output is a stream, beside which no journal can lie.
    NeedsOutputFile,
    /// A run cannot go on from its checkpoint.
    NotResumable,
    /// A file in the journal's place is not a journal.
    NotAJournal,
    /// A journal, a checkpoint or a shard is from a job with other settings.
    OtherJob {
        /// The first setting that differs, such as `rule`.
        setting: Option<String>,
    },
    /// An earlier journal or checkpoint was moved out of the way.
    JournalSetAside {
        /// Where it was.
        journal: PathBuf,
        /// Where it is now.
        aside: PathBuf,
    },
    /// A file is not a shard.
    NotAShard,
    /// A shard lacks some runs or soups.
    IncompleteShard,
}
