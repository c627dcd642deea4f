//! Rules from `.rule` files.

use std::fs;
use std::sync::Arc;

use life::{ErrorKind, Rule, RuleFile, Rules};
use tempfile::TempDir;

use crate::{assert_steps, assert_unknown, refusal};

/// An empty cell takes the state of the cell to its north, unless that is 3.
const FALL: &str = "@RULE Fall
Très simple.
@TABLE
n_states:4
neighborhood:vonNeumann
symmetries:none
var a={0,1,2,3}
var b={a}
var c={a}
var d={a}
0,3,b,c,d,0 # the exception comes first
0,a,b,c,d,a
@COLORS
1 10 20 30 dark
";

/// Every cell takes the state of the cell to its west.
const DRIFT: &str = "@RULE Drift
@TREE
num_states=2
num_neighbors=4
num_nodes=8
1 0 0
1 1 1
2 0 0
2 1 1
3 2 2
3 3 3
4 4 5
5 6 6
";

/// Checks that a rule was refused for a fault in this file and line, with these values in the message itself.
#[track_caller]
fn fault_at<T>(result: life::Result<T>, file: &str, line: Option<usize>, values: &[&str]) -> life::Error {
    let error = refusal(result, &[file]);
    assert!(error.file().is_some_and(|path| path.ends_with(file)) && error.line() == line, "{error}");
    let text = error.to_string();
    let (_place, message) = text.split_once(": ").unwrap();
    assert!(values.iter().all(|value| message.contains(value)), "{error}\nshould hold {values:?}");
    error
}

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

fn load(content: impl AsRef<[u8]>) -> life::Result<Arc<dyn Rule>> {
    Rules::default().with_folder(folder(&[("Test.rule", content.as_ref())]).path()).find("Test")
}

fn table(states: usize, neighborhood: &str, symmetries: &str, body: &str) -> life::Result<Arc<dyn Rule>> {
    load(format!("@TABLE\nn_states:{states}\nneighborhood:{neighborhood}\nsymmetries:{symmetries}\n{body}"))
}

#[test]
fn a_table_gives_the_same_rule_however_it_was_saved() {
    let notepad = format!("\u{feff}{}", FALL.replace('\n', "\r\n"));
    let without_colors = FALL.split("@COLORS").next().unwrap().trim_end();
    for bytes in [
        FALL.into(),
        notepad.clone().into_bytes(),
        notepad.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        FALL.chars().map(|latin_1| latin_1 as u8).collect(),
        FALL.replace('\n', "\r\u{a0}\t").replace(',', ", ").replace(':', " : ").into_bytes(),
        format!("```\n{without_colors}\n```\nThanks!").into_bytes(),
        format!("[code]{without_colors}\n[/code]").into_bytes(),
    ] {
        let rule = load(bytes).unwrap();
        assert_steps(&*rule, &[("020 103 010", 2), ("030 101 010", 0), ("020 010 000", 1)]);
        assert_eq!((rule.name().as_str(), rule.states(), rule.neighborhood().len()), ("Test", 4, 4));
    }
}

#[test]
fn a_repeated_variable_has_one_value() {
    let rule = table(3, "oneDimensional", "none", "var a={1,2}\n0,a,a,a\n0121").unwrap();
    assert_steps(&*rule, &[("000 202 000", 2), ("000 201 000", 0), ("000 102 000", 1)]);
}

#[test]
fn permute_needs_a_term_of_its_own_for_each_neighbor() {
    let rule = table(5, "vonNeumann", "permute", "var a={1,2,3}\nvar b={1,3}\nvar c={0,4}\n0,a,b,c,3,4").unwrap();
    assert_steps(&*rule, &[("010 200 030", 4), ("040 303 020", 4), ("020 200 030", 0), ("010 101 000", 0)]);
}

#[test]
fn permute_does_not_multiply_a_table() {
    // In all their orders, these would be 80 million transitions.
    let line = |index: usize| format!("{},{},1,2,3,4,5,6,7,9\n", index / 200, 8 + index % 200);
    let rule = table(256, "Moore", "permute", &(0..2000).map(line).collect::<String>()).unwrap();
    assert_eq!(rule.next(8, &[7, 3, 207, 1, 2, 6, 5, 4]), 9);
    assert_eq!(rule.next(8, &[7, 3, 208, 1, 2, 6, 5, 4]), 8);
}

#[test]
fn a_tree_is_followed_from_its_last_node() {
    assert_steps(&*load(DRIFT).unwrap(), &[("000 100 000", 1), ("010 011 010", 0)]);
}

#[test]
fn colors_come_from_the_file_or_from_its_family() {
    let colors = |rule: Arc<dyn Rule>| [0, 1, 2, 3, 4].map(|state| rule.color(state));
    assert_eq!(colors(load(FALL).unwrap()), [None, Some([10, 20, 30]), None, None, None]);
    let gradient = load(format!("{FALL}0 0 200 100 0 0\n0 5 5 5\n4 1 1 1\nnot a colour")).unwrap();
    assert_eq!(colors(gradient), [Some([5; 3]), Some([0, 0, 200]), Some([50, 0, 100]), Some([100, 0, 0]), None]);

    let folder = folder(&[("Drift-1.rule", DRIFT.as_bytes()), ("Drift-shared.rule", FALL.as_bytes())]);
    assert_eq!(Rules::default().with_folder(folder.path()).find("Drift-1").unwrap().color(1), Some([10, 20, 30]));
}

#[test]
fn a_file_with_only_colors_colors_the_rule_of_its_name() {
    let colors = b"@RULE Any\n@COLORS\n1 1 2 3\n".as_slice();
    let names = [
        "WireWorld.rule",
        "B36_S23.RULE",
        "Faders.rule",
        "LifeSuper.rule",
        "LifeHistory.rule",
        "Drift.rule",
        "Fall.rule",
    ];
    let first = folder(&names.map(|name| (name, colors)));
    let second = folder(&[("Drift.tree", bare(DRIFT)), ("Fall.rule", FALL.as_bytes())]);
    let rules = Rules::default().with_folder(first.path()).with_folder(second.path());
    for (text, states) in [
        ("WireWorld", 4),
        ("WireWorld.rule", 4),
        ("wireworld", 4),
        ("HighLife", 2),
        ("23/36", 2),
        ("Faders", 25),
        ("B3/S23Super", 26),
        ("Drift", 2),
        ("Fall", 4),
    ] {
        let rule = rules.find(text).unwrap();
        assert_eq!((rule.states(), rule.color(1)), (states, Some([1, 2, 3])), "{text}");
    }
    assert_eq!(rules.find("WireWorld").unwrap().color(3), Some([255, 128, 0]));
    assert!(rules.find("Faders").unwrap().decays());
    let history = rules.find("LifeHistory").unwrap();
    assert_eq!((history.keeps_history(), history.color(1)), (true, Some([1, 2, 3])));
    assert_eq!(rules.find("Life").unwrap().color(1), None);
}

#[test]
fn a_rule_is_made_again_from_its_name_and_its_files() {
    let colors = b"@RULE Any\n@COLORS\n1 1 2 3\n".as_slice();
    let first = folder(&[("HighLife.rule", colors), ("Fall.rule", colors), ("DriftHistory.rule", colors)]);
    let second = folder(&[
        ("Fall.rule", FALL.as_bytes()),
        ("Drift.TREE", bare(DRIFT)),
        ("Life.rule", DRIFT.as_bytes()),
        ("Worm-1.rule", DRIFT.as_bytes()),
        ("Worm-shared.rule", FALL.as_bytes()),
    ]);
    let rules = Rules::default().with_folder(first.path()).with_folder(second.path());
    for (text, read) in [
        ("B2/S", &[][..]),
        ("HighLife", &["HighLife.rule"]),
        ("fall", &["Fall.rule", "Fall.rule"]),
        ("DriftHistory", &["DriftHistory.rule", "Drift.TREE"]),
        ("Life.rule", &["Life.rule"]),
        ("Life.ruleSuper", &["Life.rule"]),
        ("Worm-1", &["Worm-shared.rule", "Worm-1.rule"]),
    ] {
        let rule = rules.find(text).unwrap();
        let files = rule.files();
        let paths: Vec<_> = files.iter().map(|file| file.path().unwrap()).collect();
        assert_eq!(paths.iter().map(|path| path.file_name().unwrap()).collect::<Vec<_>>(), read, "{text}");
        assert!(files.iter().zip(paths).all(|(file, path)| file.content() == fs::read(path).unwrap()), "{text}");

        let copies = files.iter().map(|file| RuleFile::new(file.name(), file.content()));
        let again = Rules::default().with_files(copies).find(&rule.name()).unwrap();
        assert_eq!((again.fingerprint(), again.color(1)), (rule.fingerprint(), rule.color(1)), "{text}");
        assert_eq!(again.files().iter().filter(|file| file.path().is_none()).count(), read.len(), "{text}");
    }
}

#[test]
fn a_file_in_memory_comes_before_the_folders() {
    let folder = folder(&[("Test.rule", FALL.as_bytes())]);
    let files = [RuleFile::new("Test.tree", bare(DRIFT)), RuleFile::new("Bad.table", "n_states:1")];
    let rules = Rules::default().with_folder(folder.path()).with_files(files);
    assert_eq!(rules.find("Test").unwrap().states(), 2);
    fault_at(rules.find("Bad"), "Bad.table", Some(1), &["256"]);
}

/// The first section of a rule file without its heading, as a `.table` or `.tree` file has it.
fn bare(text: &str) -> &[u8] {
    text.split("\n@").nth(1).unwrap().split_once('\n').unwrap().1.as_bytes()
}

#[test]
fn table_and_tree_files_come_after_rule_files() {
    let (table, tree) = (bare(FALL), bare(DRIFT));
    let first = folder(&[("A.table", table), ("A.tree", tree), ("E.TREE", tree), ("F.Table", table)]);
    let second = folder(&[("F.rUlE", DRIFT.as_bytes()), ("D.table", b"# A comment\nn_states:1\n")]);
    let rules = Rules::default().with_folder(first.path()).with_folder(second.path());
    for (text, states) in [("A", 4), ("A.tree", 2), ("E", 2), ("e", 2), ("F", 2), ("F.TABLE", 4), ("a.tree", 2)] {
        assert_eq!(rules.find(text).unwrap().states(), states, "{text}");
    }
    assert_steps(&*rules.find("A").unwrap(), &[("020 103 010", 2), ("030 101 010", 0)]);
    fault_at(rules.find("D"), "D.table", Some(2), &["256", "\"1\""]);
    assert_unknown(rules.find("A.rule"), &["A.rule"]);
}

#[test]
fn the_last_symmetry_holds_for_the_whole_table() {
    let rule = table(3, "vonNeumann", "none", "0,1,0,0,0,1\nsymmetries:rotate4\n0,2,0,0,0,2").unwrap();
    assert_steps(&*rule, &[("000 100 000", 1), ("000 000 020", 2)]);
    fault_at(table(3, "vonNeumann", "none", "symmetries:rotate8"), "Test.rule", Some(5), &["rotate4reflect"]);
}

#[test]
fn a_damaged_file_is_refused_with_its_name_and_line() {
    let cases: &[(&str, &str, &str, usize, &[&str])] = &[
        (FALL, "n_states:4", "n_states:257", 4, &["256", "257"]),
        (FALL, "vonNeumann", "Margolus", 5, &["Margolus", "Moore", "vonNeumann", "hexagonal", "oneDimensional"]),
        (FALL, ":none", ":rotate8", 6, &["rotate8", "none", "permute", "rotate4"]),
        (FALL, "symmetries:none", "", 7, &["var a", "symmetries"]),
        (FALL, "var b={a}", "var b={e}", 8, &["\"e\""]),
        (FALL, "var b={a}", "var b={}", 8, &["var a={0,1}"]),
        (FALL, "0,3,b,c,d,0", "0,4,b,c,d,0", 11, &["4", "3"]),
        (FALL, "0,3,b,c,d,0", "0,3,b,c,0", 11, &["\"0,3,b,c,0\"", "6"]),
        (FALL, "0,3,b,c,d,0", "0,3,b,c,d,0,0", 11, &["\"0,3,b,c,d,0,0\"", "6"]),
        (FALL, "0,3,b,c,d,0", "0300000", 11, &["\"0300000\"", "6"]),
        (FALL, "0,3,b,c,d,0", "0,3,b,c,d,a", 11, &["\"a\""]),
        (DRIFT, "neighbors=4", "neighbors=6", 4, &["num_neighbors", "4", "8", "6"]),
        (DRIFT, "1 1 1", "1 1 2", 7, &["2", "1"]),
        (DRIFT, "2 1 1", "2 1 2", 9, &["2", "1"]),
        (DRIFT, "2 1 1", "2 1", 9, &["5", "2"]),
        (DRIFT, "5 6 6", "5 6 7", 13, &["7", "4"]),
        (DRIFT, "5 6 6", "", 2, &["num_nodes", "8", "7"]),
        (DRIFT, "5 6 6", "1 0 0", 2, &["5"]),
        (DRIFT, "nodes=8", "nodes=99999999999", 2, &["99999999999", "8"]),
    ];
    for &(text, from, to, line, values) in cases {
        assert_eq!(fault_at(load(text.replace(from, to)), "Test.rule", Some(line), values).kind(), ErrorKind::Input);
    }
    for text in ["", "<!DOCTYPE html><p>@TABLE</p>", "@RULE Test\n@COLORS\n1 1 1 1"] {
        fault_at(load(text), "Test.rule", None, &["@TABLE", "@TREE"]);
    }
}

#[test]
fn a_file_cut_anywhere_loads_or_is_refused() {
    for text in [FALL, DRIFT] {
        for length in 0..text.len() {
            match load(&text.as_bytes()[..length]) {
                Ok(rule) => assert!(usize::from(rule.next(0, &[1; 4])) < rule.states()),
                Err(error) => assert!(error.to_string().contains("Test.rule"), "{error}"),
            }
        }
    }
}

#[test]
fn a_file_beyond_the_limits_is_refused() {
    let all: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let variables = format!("var a={{{}}}\nvar b={{a}}\nvar c={{a}}\nvar d={{a}}\n", all.join(","));
    let too_long = table(256, "Moore", "none", &format!("{variables}a,a,b,b,c,c,d,d,0,0"));
    assert_eq!(fault_at(too_long, "Test.rule", Some(9), &["524288"]).kind(), ErrorKind::Limit);
    let too_many = table(2, "Moore", "none", &"var a={0}\n".repeat(65_001));
    assert_eq!(fault_at(too_many, "Test.rule", Some(4 + 65_001), &["65000"]).kind(), ErrorKind::Limit);

    let folder = folder(&[]);
    fs::File::create(folder.path().join("Huge.rule")).unwrap().set_len((128 << 20) + 1).unwrap();
    let too_large = Rules::default().with_folder(folder.path()).find("Huge");
    assert_eq!(fault_at(too_large, "Huge.rule", None, &["128 MiB"]).kind(), ErrorKind::Limit);
}

#[test]
fn names_are_looked_up_in_order() {
    let (fall, drift) = (FALL.as_bytes(), DRIFT.as_bytes());
    let first = folder(&[("Mine.rule", fall), ("Seeds.rule", fall), ("B3.rule", fall), ("Life.rule", fall)]);
    let second = folder(&[("Mine.rule", drift), ("West-Wind.rule", drift), ("W3x.rule", drift), ("Snake.rule", drift)]);
    let rules = Rules::default().with_folder("missing").with_folder(first.path()).with_folder(second.path());
    for (text, name, states) in [
        ("Mine", "Mine", 4),
        ("Mine.rule", "Mine", 4),
        ("Seeds", "Seeds", 4),
        ("B3", "B3/S", 2),
        ("Life", "B3/S23", 2),
        ("W3x", "W3x", 2),
        ("snake", "Snake", 2),
        ("west wind", "West-Wind", 2),
        ("West-WindHistory", "West-WindHistory", 7),
    ] {
        let rule = rules.find(text).unwrap();
        assert_eq!((rule.name().as_str(), rule.states()), (name, states));
    }
    assert_unknown(rules.find("West-Wnid"), &["\"West-Wind\"", "missing", second.path().to_str().unwrap()]);
}

#[test]
fn clones_read_a_file_once_and_keep_no_vast_rule() {
    let folder = folder(&[("Fall.rule", FALL.as_bytes())]);
    let rules = Rules::default().with_folder(folder.path());
    let first = rules.find("Fall").unwrap();
    fs::write(folder.path().join("Fall.rule"), DRIFT).unwrap();
    assert!(Arc::ptr_eq(&first, &rules.clone().find("Fall").unwrap()));
    assert_eq!(Rules::default().with_folder(folder.path()).find("Fall").unwrap().states(), 2);

    let vast = Arc::downgrade(&rules.find("R100,C2,S2,B3").unwrap());
    assert!(vast.upgrade().is_none());
}

#[test]
fn a_name_cannot_leave_the_rule_folders() {
    let outside = folder(&[("Fall.rule", FALL.as_bytes())]);
    let inside = outside.path().join("rules");
    fs::create_dir_all(inside.join("Folder.rule")).unwrap();
    let rules = Rules::default().with_folder(inside);
    for name in ["../Fall", "..\\Fall", "../Fall.rule", outside.path().join("Fall.rule").to_str().unwrap(), "Folder"] {
        let error = rules.find(name).err().unwrap();
        assert!(matches!(error.cause(), Some(life::Cause::UnknownRule | life::Cause::RuleAsPath(_))), "{error}");
    }
}

#[test]
fn the_path_of_a_rule_file_may_have_a_colon() {
    // On Windows the drive brings the colon.
    let scratch = folder(&[]);
    let inside = scratch.path().join(if cfg!(windows) { "rules" } else { "c:rules" });
    fs::create_dir(&inside).unwrap();
    fs::write(inside.join("Fall.rule"), FALL).unwrap();
    for (suffix, width) in [("", None), (":T30,20", Some(30))] {
        let rule = format!("{}{suffix}", inside.join("Fall.rule").display());
        let run = life::Run::builder().pattern_named("o!").rule(rule).build().unwrap();
        let start = run.simulation().snapshot();
        assert_eq!(start.to_pattern().rule(), Some(format!("Fall{suffix}").as_str()));
        assert_eq!(start.board().map(|board| board.width().to_u64().unwrap()), width);
    }
}
