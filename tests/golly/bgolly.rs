//! Runs one soup in `bgolly` and in every engine, and compares the cells and the rule's spelling.
//!
//! It has its own small RLE writer and reader, so that a fault in the library's cannot hide one in a rule.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use life::{
    Board, Configuration, EngineKind, ErrorKind, Pattern, Point, Resources, Rule, Rules, Simulation, Snapshot, State,
    Topology, parse_rule,
};
use tempfile::TempDir;

use crate::random::Random;

/// Live cells in reading order.
type Cells = Vec<(Point, State)>;

pub struct Golly {
    program: PathBuf,
    folder: TempDir,
}

impl Golly {
    pub fn find() -> Option<Self> {
        Some(Self { program: crate::common::find_bgolly()?, folder: TempDir::new().unwrap() })
    }

    /// Saves a rule file where both programs look.
    pub fn write_rule(&self, name: &str, sections: &str) {
        fs::write(self.folder.path().join(format!("{name}.rule")), format!("@RULE {name}\n{sections}")).unwrap();
    }

    pub fn compare(&self, algorithm: &str, rule: &str, random: &mut Random) {
        self.compare_using(self.folder.path(), algorithm, rule, random);
    }

    /// Compares a rule that the library has built in or finds by itself, and that Golly reads from the files that come
    /// with it.
    pub fn compare_with_bundled(&self, rule: &str, random: &mut Random) {
        let bundled = self.program.parent().unwrap().join("../share/golly/Rules");
        self.compare_using(&bundled, "RuleLoader", rule, random);
    }

    /// Compares the rule on one square soup, in which all states are equally common.
    pub fn compare_all_states(&self, algorithm: &str, text: &str, side: i64, generations: u64, random: &mut Random) {
        let last = parse_rule(text).unwrap().states() - 1;
        let points = (0..side * side).map(|index| Point::new(index % side, index / side));
        let start = points.map(|point| (point, random.between(0, last) as State)).collect();
        self.compare_from(self.folder.path(), algorithm, text, &start, generations);
    }

    fn compare_using(&self, golly_rules: &Path, algorithm: &str, text: &str, random: &mut Random) {
        let (rule, board) = self.read(text);
        let start = soup(&board, rule.states(), random);
        self.compare_from(golly_rules, algorithm, text, &start, random.between(1, 12) as u64);
    }

    fn read(&self, text: &str) -> (Arc<dyn Rule>, Topology) {
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        (Rules::default().with_folder(self.folder.path()).find(name).unwrap(), suffix.parse().unwrap())
    }

    fn compare_from(&self, golly_rules: &Path, algorithm: &str, text: &str, start: &Cells, generations: u64) {
        let (rule, board) = self.read(text);
        let (spelling, expected) = self.run(golly_rules, algorithm, &write_rle(text, start), generations);
        assert_eq!(rule.name() + &board.suffix().map(|suffix| format!(":{suffix}")).unwrap_or_default(), spelling);

        use EngineKind::{Auto, Dense, HashLife, Reference, Sparse};
        for engine in [Reference, Auto, Dense, Sparse, HashLife] {
            let pattern = Pattern::from_cells(start.iter().copied());
            let configuration = Configuration::new(board, rule.clone(), pattern).unwrap();
            let mut simulation = Simulation::of(&configuration, engine, &Resources::default()).unwrap();
            match simulation.advance(generations) {
                Ok(()) => {}
                Err(error) if error.kind() == ErrorKind::Usage && !matches!(engine, Reference | Auto) => continue,
                Err(error) => panic!("{engine:?} cannot run {text}: {error}"),
            }
            let found = cells_from_corner(&simulation.snapshot());
            let input = write_rle(text, start);
            assert!(found == expected, "{engine:?} differs from Golly after {generations} generations of\n{input}");
        }
    }

    /// The rule as Golly writes it back, and the cells, measured from the corner of their bounds.
    fn run(&self, rules: &Path, algorithm: &str, input: &str, generations: u64) -> (String, Cells) {
        let (start, end) = (self.folder.path().join("start.rle"), self.folder.path().join("end.rle"));
        fs::write(&start, input).unwrap();
        fs::write(&end, "").unwrap();
        let mut command = Command::new(&self.program);
        command.args(["-q", "-q", "-a", algorithm, "-m", &generations.to_string(), "-s"]).arg(rules.join(""));
        let output = command.arg("-o").args([&end, &start]).output().unwrap();
        let text = fs::read_to_string(&end).unwrap();
        let Some((spelling, body)) = text.split_once("rule = ").and_then(|(_, rest)| rest.split_once('\n')) else {
            panic!("bgolly wrote nothing for\n{input}\n{output:?}");
        };
        (spelling.to_owned(), read_rle(body))
    }
}

/// Random cells up to the board's edges, and over 14 cells of an infinite side.
fn soup(board: &Topology, states: usize, random: &mut Random) -> Cells {
    let side = |length: Option<u64>| {
        let length = length.unwrap_or(14) as i64;
        -(length / 2)..length - length / 2
    };
    let points = side(board.height()).flat_map(|y| side(board.width()).map(move |x| Point::new(x, y)));
    let state = |point| (point, if random.chance(70) { random.between(0, 1) } else { random.between(0, states - 1) });
    points.map(state).map(|(point, state)| (point, state as State)).collect()
}

/// Writes cells as RLE. They must be a whole rectangle in reading order, dead cells included.
fn write_rle(rule: &str, cells: &Cells) -> String {
    let (first, last) = (cells[0].0, cells[cells.len() - 1].0);
    let (width, height) = (last.x - first.x + 1, last.y - first.y + 1);
    let mut text = format!("#CXRLE Pos={},{}\nx = {width}, y = {height}, rule = {rule}\n", first.x, first.y);
    for &(point, state) in cells {
        match state.checked_sub(1) {
            None => text.push('.'),
            Some(rank @ ..24) => text.push((b'A' + rank).into()),
            Some(rank) => text.extend([b'o' + rank / 24, b'A' + rank % 24].map(char::from)),
        }
        if point.x == last.x {
            text += "$\n";
        }
    }
    text + "!\n"
}

fn read_rle(body: &str) -> Cells {
    let mut cells = Cells::new();
    let mut at = Point::default();
    let mut count = 0;
    let mut prefix = 0;
    for byte in body.bytes().take_while(|&byte| byte != b'!') {
        match byte {
            b'\n' => {}
            b'0'..=b'9' => count = 10 * count + i64::from(byte - b'0'),
            b'p'..=b'y' => prefix = 24 * (byte - b'o'),
            b'$' => at = Point::new(0, at.y + std::mem::take(&mut count).max(1)),
            b'b' | b'.' => at.x += std::mem::take(&mut count).max(1),
            _ => {
                let state = if byte == b'o' { 1 } else { std::mem::take(&mut prefix) + (byte - b'A') + 1 };
                let end = at.x + std::mem::take(&mut count).max(1);
                cells.extend((at.x..end).map(|x| (Point::new(x, at.y), state)));
                at.x = end;
            }
        }
    }
    cells
}

fn cells_from_corner(snapshot: &Snapshot<'_>) -> Cells {
    let Some(bounds) = snapshot.bounds() else { return Cells::new() };
    let width = bounds.width().to_u64().unwrap() as i64;
    let cells = (0..).zip(snapshot.to_pattern().states(&bounds).unwrap()).filter(|(_, state)| *state != 0);
    cells.map(|(index, state)| (Point::new(index % width, index / width), state)).collect()
}
