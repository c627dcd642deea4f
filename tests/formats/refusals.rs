//! Damaged, ambiguous and oversized input.

use life::{ErrorKind, Life, Pattern, Simulation, Topology};

use crate::common::Scratch;
use crate::gzip;

/// Asserts that the message begins with `place` and has `words`.
#[track_caller]
fn refused(content: impl AsRef<[u8]>, place: &str, words: &str) -> ErrorKind {
    let shown = String::from_utf8_lossy(&content.as_ref()[..content.as_ref().len().min(200)]).into_owned();
    let Err(error) = Pattern::from_bytes(content.as_ref()) else { panic!("accepted {shown}") };
    let message = error.to_string();
    assert!(message.starts_with(place) && message.contains(words), "{shown}\ngave: {message}");
    assert!(message.len() < 300 && !message.contains(char::is_control), "{message}");
    error.kind()
}

#[test]
fn what_is_no_pattern() {
    refused("", "", "empty");
    refused("\u{feff} \r\n", "", "empty");
    refused("#N Lost\n#C Nothing follows\n", "", "only comments");
    refused("\n<!DOCTYPE html>\n<pre>x = 1, y = 1\no!</pre>", "line 2", "web page");
    refused("bob and \x1b[2J otto\n", "line 1", "known format");
    refused("0 0\n1 0\n", "", "matrix or a list of coordinates");
    refused("@RULE Mine\n", "line 1", "rule file");
    refused(b"PK\x03\x04\x14\0\0\0", "", "zip");
    refused((0..=255).collect::<Vec<u8>>(), "", "binary");
}

#[test]
fn damaged_gzip() {
    let mut packed = gzip("x = 3, y = 3\nbo$2bo$3o!\n");
    refused(&packed[..packed.len() - 5], "", "truncated");
    let checksum = packed.len() - 8;
    packed[checksum] ^= 1;
    refused(&packed, "", "damaged");
}

#[test]
fn damaged_rle() {
    refused("x = 3, y = 3\nbo$\n2bo$", "line 3", "after 2 of its 3 rows");
    refused("x = 3, y = 3\nbo$2bo$3", "line 2", "inside a run");
    refused("x = 3, y = 3\n", "line 1", "after 0 of its 3 rows");
    refused("bo$2bo$3o", "line 1", "cut short");
    refused("x = 3, y = 3\nbo$\n2b%$3o!", "line 3", "'%'");
    refused("x = 3, y = 3\nbo$2bo$3o\nthanks for looking!", "line 3", "'t'");
    refused("x = 3, y = 3\nbo$2bo\nx = 3, y = 3\nbo$2bo$3o!", "line 3", "'='");
    refused("x = 3, y = 1\n0b3o!", "line 2", "begins with 0");
    refused("x = 1, y = 1\nyP!", "line 2", "yP");
    refused("x = 2, y = 1\nBp!", "line 2", "'p'");
    refused("x = three, y = 3\no!", "line 1", "\"three\"");
    refused("x = 1, y = 1, rulr = B2/S\no!", "line 1", "did you mean rule");
    refused("x = 1, y = 1, rule =\no!", "line 1", "rule is missing");
    refused(" = 1, y = 1, rule = B2/S\no!", "line 1", "neither a header");
    refused("bo$2b%\no$3o!", "line 1", "neither a header");
    refused("#CXRLE Pos=1.5,2\no!", "line 1", "\"1.5\"");
    refused("#C\n#CXRLE Gen=1,000\no!", "line 2", "\"1,000\"");
}

#[test]
fn lost_line_breaks() {
    refused("#N Glider x = 3, y = 3, rule = B3/S23 bo$2bo$3o!", "line 1", "line breaks");
    for glue in ["", "<br>", "\\n"] {
        refused(format!("x = 0, y = 0, rule = B3/S23{glue}bo$2bo$3o!"), "line 1", "runs into the cells");
    }
}

#[test]
fn damaged_or_ambiguous_rows() {
    refused(".O\n..X\nOOO", "line 2", "'X'");
    refused("..X\nOOO", "line 2", "both 'X' and 'O'");
    refused(".O. is the first row\nOOO", "line 1", "neither a header");
    refused("###\n.O.", "line 1", "'#'");
    refused(" .O\n  O\nOOO", "line 2", "indented");
    refused("OO\n\nsome words\nOO", "line 3", "between rows");
    refused("#Life 1.05\n#P 0 0\n *\n***", "line 4", "indented");
    refused("#Life 1.05\n#P 4\n*", "line 2", "two whole numbers");
}

#[test]
fn damaged_pairs() {
    refused("#Life 1.06\n0 0\n1 one\n", "line 3", "\"one\"");
    refused("#Life 1.06\n0 0\n1", "line 3", "two whole numbers");
    refused("#Life 1.06\n0 0 2\n", "line 2", "two whole numbers");
}

#[test]
fn damaged_macrocell() {
    refused("[M2]\n*$\n4 1 0 0 2\n", "line 3", "square 2 is used");
    refused("[M2]\n*$\n5 1 0 0 1\n", "line 3", "level 3");
    refused("[M2]\n*$\n4 1 0 0\n", "line 3", "five whole numbers");
    refused("[M2]\n*$\n4 1 0 0 0\n.*$\n", "line 4", "cut short");
    refused("[M2]\n........*$\n", "line 2", "8x8");
    refused("[M2]\n1 0 0 0 256\n", "line 2", "state 256");
    refused("[M2]\n#G soon\n", "line 2", "\"soon\"");
}

#[test]
fn damaged_mcell() {
    refused("#MCell 4.00\n#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L AB", "line 2", "Cyclic CA");
    refused("#MCell 4.00\n#BOARD big\n#L A", "line 2", "100x80");
    refused("#MCell 4.00\n#L A$\nAA", "line 3", "#L");
    refused("#MCell 4.00\n#L A$3", "line 2", "cut short");
}

#[test]
fn damaged_apgcodes() {
    refused("xs5_33", "line 1", "draws 4 cells");
    refused("xp2_7y", "line 1", "lacks its digit");
    refused("xp2_7_7", "line 1", "layers");
    refused("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "line 1", "xs, xp or xq");
    refused("xs4_33\nxp2_7", "line 2", "one pattern");
}

#[test]
fn numbers_that_no_coordinate_could_be() {
    let huge = "9".repeat(2000);
    for text in [
        format!("#C\n{huge}o!"),
        format!("#C\n{}!", "999999999999999999bo".repeat(20)),
        format!("#C\n{}o!", "999999999999999999$".repeat(20)),
        format!("#C\nx = {huge}, y = 1\no!"),
        format!("#C\n#CXRLE Pos=0,{huge}\no!"),
        format!("#Life 1.06\n0 {}", i64::MIN),
        format!("#Life 1.05\n#P {huge} 0\n*"),
        format!("[M2]\n#G {huge}"),
        "[M2]\n5000 0 0 0 0".into(),
    ] {
        assert_eq!(refused(text, "line 2", "limit"), ErrorKind::Limit);
    }
}

#[test]
fn more_than_a_gibibyte() {
    let bomb = gzip(vec![b'b'; 1 << 20]).repeat(1025);
    assert_eq!(refused(bomb, "", "1 GiB"), ErrorKind::Limit);
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("hole.rle")).unwrap().set_len((1 << 30) + 1).unwrap();
    scratch.assert_refused("run -p hole.rle", 1, "1 GiB");
}

#[test]
fn too_many_comments_are_dropped_with_a_warning() {
    for comments in ["#C and so on\n".repeat(100_001), format!("#C {}\n", "long".repeat(1 << 22))] {
        let pattern = crate::read(comments + "#CXRLE Gen=5\no!");
        assert!(pattern.warnings()[0].to_string().contains("comments are too long") && *pattern.generation() == 5);
    }
}

#[test]
fn a_state_that_the_rule_lacks_is_traced_to_its_line() {
    let scratch = Scratch::new();
    scratch.write("far.rle", "x = 2, y = 3\nA$\nAC$\nD!");
    let pattern = Pattern::read(scratch.path("far.rle")).unwrap();
    let message = Simulation::new(Topology::unbounded(), Life, pattern).err().unwrap().to_string();
    assert!(message.contains("far.rle, line 3: the pattern has state 3"), "{message}");
}
