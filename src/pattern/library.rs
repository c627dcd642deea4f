//! The built-in patterns, embedded from `patterns/`.
//!
//! The file of a pattern that repeats begins with a line such as `#I xq4_153 glider`. It has the pattern's apgcode, or `-`
//! if it has none, and what identities and censuses call it. That line is the library's, and no part of the pattern.

/// What the line with a pattern's apgcode begins with.
const OBJECT_MARK: &str = "#I ";

/// An entry of the built-in library.
///
/// ```
/// use life::{BuiltinPattern, Pattern};
///
/// for entry in BuiltinPattern::all() {
///     assert!(Pattern::builtin(entry.name()).is_some() && !entry.description().is_empty());
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinPattern {
    name: &'static str,
    /// The line with the apgcode, if the file has one.
    object: &'static str,
    pub(crate) rle: &'static str,
}

macro_rules! entries {
    ($($name:literal),* $(,)?) => {
        &[$(BuiltinPattern::new($name, include_str!(concat!("../../patterns/", $name, ".rle")))),*]
    };
}

/// The entries, by kind.
const ALL: &[BuiltinPattern] = entries![
    // Still lifes
    "block",
    "beehive",
    "loaf",
    "boat",
    "ship",
    "tub",
    "pond",
    "barge",
    "long-boat",
    "long-ship",
    "snake",
    "aircraft-carrier",
    "mango",
    "hat",
    "integral-sign",
    "ship-tie",
    "half-bakery",
    "paperclip",
    "bi-block",
    "honey-farm",
    "eater-1",
    "eater-2",
    "eater-3",
    "long-snake",
    "long-barge",
    "shillelagh",
    "tub-with-tail",
    "canoe",
    "hook-with-tail",
    "very-long-snake",
    "trans-boat-with-tail",
    "cis-boat-with-tail",
    "very-long-boat",
    "long-shillelagh",
    "boat-tie",
    "very-long-ship",
    "loop",
    "beehive-with-tail",
    "block-on-table",
    "boat-tie-ship",
    "elevener",
    "eleven-loop",
    "block-on-cap",
    "honeycomb",
    "mirrored-table",
    "sesquihat",
    "beehive-at-loaf",
    "big-s",
    "cis-mirrored-bun",
    "bookends",
    "block-on-dock",
    "sidewalk",
    "moose-antlers",
    "bi-pond",
    "scorpion",
    "beehive-and-dock",
    "twin-hat",
    "dead-spark-coil",
    // Oscillators, by period
    "blinker",
    "toad",
    "beacon",
    "clock",
    "traffic-light",
    "bipole",
    "phoenix-1",
    "spark-coil",
    "great-on-off",
    "quadpole",
    "pulsar",
    "caterer",
    "jam",
    "mold",
    "mazing",
    "pinwheel",
    "octagon-2",
    "fumarole",
    "unix",
    "burloaferimeter",
    "figure-eight",
    "koks-galaxy",
    "blocker",
    "coes-p8",
    "snacker",
    "tumbler",
    "pentadecathlon",
    "richs-p16",
    "cribbage",
    "queen-bee-shuttle",
    "trans-queen-bee-shuttle",
    "twin-bees-shuttle",
    "centinal",
    "gabriels-p138",
    // Spaceships
    "glider",
    "lwss",
    "mwss",
    "hwss",
    "sidecar",
    "schick-engine",
    "coe-ship",
    "ecologist",
    "25p3h1v0-1",
    "dart",
    "turtle",
    "30p5h2v0",
    "spider",
    "dragon",
    "loafer",
    "weekender",
    "copperhead",
    "fireship",
    "crab",
    "canada-goose",
    "big-glider",
    "lobster",
    "cordership",
    "sir-robin",
    // Starts that settle or die
    "cell",
    "t-tetromino",
    "r-pentomino",
    "stairstep-hexomino",
    "century",
    "b-heptomino",
    "pi-heptomino",
    "herschel",
    "gliders-by-the-dozen",
    "thunderbird",
    "diehard",
    "switch-engine",
    "multum-in-parvo",
    "acorn",
    "rabbits",
    "bunnies",
    "lidka",
    "52513m",
    // Guns
    "gosper-glider-gun",
    "simkin-glider-gun",
    "p22-glider-gun",
    "new-gun",
    "ak-94",
    "b-52-bomber",
    // Puffers, rakes and faster growth
    "puffer-1",
    "puffer-2",
    "blinker-puffer-1",
    "pufferfish",
    "space-rake",
    "backrake-1",
    "block-laying-switch-engine",
    "glider-producing-switch-engine",
    "noahs-ark",
    "infinite-growth",
    "breeder",
    "spacefiller",
    // Reflectors
    "snark",
    "boojum-reflector",
    "buckaroo",
    // A pattern with no parent
    "garden-of-eden",
    // Other rules
    "replicator",
    "bomber",
    "moon",
    "brians-brain-spaceship",
    "bosco",
    "wireworld-clock",
    "wireworld-diode",
];

impl BuiltinPattern {
    const fn new(name: &'static str, file: &'static str) -> Self {
        let bytes = file.as_bytes();
        let mut length = 0;
        if bytes[1] == OBJECT_MARK.as_bytes()[1] {
            while bytes[length] != b'\n' {
                length += 1;
            }
            length += 1;
        }
        let (object, rle) = file.split_at(length);
        Self { name, object, rle }
    }

    /// If the pattern repeats, its apgcode if it has one, and its common name.
    pub(super) fn object(&self) -> Option<(Option<&'static str>, &'static str)> {
        let (code, name) = self.object.strip_prefix(OBJECT_MARK)?.trim_end().split_once(' ')?;
        Some((Some(code).filter(|code| *code != "-"), name))
    }

    /// Every entry.
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.iter().copied()
    }

    /// What [`Pattern::builtin`](crate::Pattern::builtin) takes.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One line on what the pattern does.
    pub fn description(&self) -> &'static str {
        self.line("#C ").unwrap_or_default()
    }

    /// Who found it, if that is known.
    pub fn discoverer(&self) -> Option<&'static str> {
        self.line("#O ")
    }

    /// Whether the word is in its names, its description or its discoverer, whatever the capitals and punctuation.
    pub fn mentions(&self, word: &str) -> bool {
        let texts = [Some(self.name), self.line("#N "), self.line("#C "), self.discoverer()];
        texts.into_iter().flatten().any(|text| plain_name(text).contains(&plain_name(word)))
    }

    fn line(&self, mark: &str) -> Option<&'static str> {
        self.rle.lines().find_map(|line| line.strip_prefix(mark))
    }
}

/// The entry with this short or full name, whatever its capitals and punctuation.
pub(crate) fn find(name: &str) -> Option<&'static BuiltinPattern> {
    let wanted = plain_name(name);
    ALL.iter().find(|entry| {
        plain_name(entry.name) == wanted || entry.line("#N ").is_some_and(|full| plain_name(full) == wanted)
    })
}

/// A name without the capitals and punctuation that people type in different ways.
pub(crate) fn plain_name(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_', '\'', '’'], "")
}
