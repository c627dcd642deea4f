//! The built-in patterns, embedded from `patterns/`.

/// A built-in pattern.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// What `--pattern` takes.
    pub name: &'static str,
    pub rle: &'static str,
}

macro_rules! entries {
    ($($name:literal),* $(,)?) => {
        &[$(Entry { name: $name, rle: include_str!(concat!("../../patterns/", $name, ".rle")) }),*]
    };
}

/// Still lifes, oscillators, spaceships, long-lived starts, and what grows.
pub(crate) const ALL: &[Entry] = entries![
    "block",
    "beehive",
    "loaf",
    "boat",
    "ship",
    "tub",
    "pond",
    "eater-1",
    "blinker",
    "toad",
    "beacon",
    "clock",
    "pulsar",
    "octagon-2",
    "figure-eight",
    "koks-galaxy",
    "pentadecathlon",
    "queen-bee-shuttle",
    "glider",
    "lwss",
    "mwss",
    "hwss",
    "loafer",
    "copperhead",
    "weekender",
    "r-pentomino",
    "b-heptomino",
    "pi-heptomino",
    "herschel",
    "acorn",
    "diehard",
    "rabbits",
    "gosper-glider-gun",
    "simkin-glider-gun",
    "puffer-2",
    "switch-engine",
];

impl Entry {
    /// One line on what the pattern does.
    pub fn description(&self) -> &'static str {
        self.line("#C ").unwrap_or_default()
    }

    pub fn discoverer(&self) -> Option<&'static str> {
        self.line("#O ")
    }

    fn line(&self, mark: &str) -> Option<&'static str> {
        self.rle.lines().find_map(|line| line.strip_prefix(mark))
    }
}

/// The entry with this short or full name, whatever its capitals and punctuation.
pub(crate) fn find(name: &str) -> Option<&'static Entry> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_', '\''], "");
    let wanted = plain(name);
    ALL.iter().find(|entry| plain(entry.name) == wanted || entry.line("#N ").is_some_and(|full| plain(full) == wanted))
}
