//! Rules that come with their pattern: pasted, zipped, or in MCell's notations.

use std::io::{Cursor, Write};

use life::{Paste, Pattern, PatternFormat, Run};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::common::Scratch;
use crate::{OVER_A_LIMIT, drawing, read, refused, warned};

/// A dead cell beside exactly one live one is born.
const TABLE: &str = "n_states:2 # dead and alive\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,1\n";
const CROSS: &str = ".O./OOO/.O.";

fn stepped(pattern: Pattern) -> String {
    let mut simulation = Run::builder().pattern(pattern).simulation().unwrap();
    simulation.advance(1).unwrap();
    drawing(&simulation.snapshot().to_pattern())
}

fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_pasted_table_is_the_rule_whatever_its_name() {
    let rle = "#N Seed\nx = 1, y = 1, rule = Coral\no!\n";
    let rule = format!("@RULE Coral\nIt creeps.\n@TABLE\n{TABLE}");
    for text in
        [format!("{rle}{rule}"), format!("{rule}\n{rle}"), format!("[code]{rule}[/code]\nand\n[code]{rle}[/code]")]
    {
        assert_eq!((stepped(read(&text)), read(&text).name()), (CROSS.into(), Some("Seed")), "{text}");
    }
    warned(&read(format!("x = 1, y = 1, rule = B3/S23\no!\n{rule}")), Some(3), &["B3/S23"]);
    assert_eq!(format!("{rle}{rule}0,1,7\n").parse::<Pattern>().unwrap_err().line(), Some(11));
}

#[test]
fn a_saved_pattern_keeps_its_pasted_rule() {
    let scratch = Scratch::new();
    scratch.write("in.rle", format!("x = 1, y = 1, rule = Coral\no!\n@RULE Coral\n@TABLE\n{TABLE}"));
    scratch.output("run in.rle --gens 0 -o a.rle -o a.mc -o a.cells -o a.lif");
    for name in ["a.rle", "a.mc", "a.cells", "a.lif"] {
        assert_eq!(stepped(Pattern::read(scratch.path(name)).unwrap()), CROSS, "{name}");
    }
}

#[test]
fn a_joined_pattern_keeps_its_pasted_rule() {
    let seed = read(format!("#C A seed.\nx = 1, y = 1, rule = Coral\no!\n@RULE Coral\n@TABLE\n{TABLE}"));
    let mut file = Vec::new();
    seed.pasted(&seed, Paste::Or).unwrap().write(PatternFormat::Rle, &mut file).unwrap();
    assert_eq!(stepped(read(file)), CROSS);
}

#[test]
fn a_rule_of_any_name_is_written_so_that_it_reads_back() {
    for (name, written) in [
        ("Variant 2", "Variant_2"),
        ("a, x = 2", "a__x___2"),
        ("Wow!", "Wow_"),
        ("a[Code]b", "a_Code_b"),
        ("R2,C0", "R2,C0"),
    ] {
        let mut file = Vec::new();
        read(format!("#Life 1.06\n#R {name}\n0 0\n")).write(PatternFormat::Rle, &mut file).unwrap();
        let again = read(file);
        assert_eq!((again.rule(), drawing(&again).as_str()), (Some(written), "O"));
    }
}

#[test]
fn an_archive_gives_its_pattern_and_rule() {
    let scratch = Scratch::new();
    let seed = ("set/seed.rle", "x = 1, y = 1, rule = Creep\no!\n");
    let others = [("Creep.table", TABLE), ("README.txt", "Words"), ("__MACOSX/set/._seed.rle", "\0")];
    assert_eq!(stepped(read(zipped(&[&others[..], &[seed]].concat()))), CROSS);
    scratch.write("all.zip", zipped(&[seed, ("row.rle", "3o!"), others[0]]));
    scratch.assert_refused("run all.zip", 1, r#""set/seed.rle", "row.rle""#);
    scratch.assert_refused("run all.zip/none.rle", 1, r#""set/seed.rle", "row.rle""#);
    assert_eq!(scratch.summary("run all.zip/set/seed.rle --gens 1")["population"], 5);
    assert_eq!(scratch.summary("run all.zip/row.rle")["population"], 3);
}

#[test]
fn an_archive_cannot_pass_the_size_limit() {
    let stating = |size: u32| {
        let mut archive = zipped(&[("a.rle", &format!("{}o!", " ".repeat(9000)))]);
        let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        archive[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
        archive
    };
    refused(stating(3 << 30), OVER_A_LIMIT, None, &["a.rle", "1 GiB"]);
    // Reading stops at the stated size, so the pattern's end is never reached.
    let error = Pattern::from_bytes(&stating(10)).unwrap_err();
    assert!(error.cause().is_none() && error.to_string().contains("a.rle"), "{error}");
}

#[test]
fn mcells_games_become_gollys_rules() {
    let mcell = |game: &str, rule: &str, cells: &str| {
        read(format!("#MCell 4.20\n#GAME {game}\n#RULE {rule}\n#D A comment,\nwrapped.\n#L {cells}\n"))
    };
    assert_eq!(stepped(mcell("Vote for Life", "56789", "3A$3A$3A")), CROSS);
    // A cell is born when the one to its north-west lives, and then that one fades.
    let weights = "NW2,NN0,NE0,WW0,ME0,EE0,SW0,SS0,SE0";
    assert_eq!(stepped(mcell("Weighted Life", &format!("{weights},HI3,RB2"), "A")), "2./.O");
    // Arrangement 2 is the north-east neighbour alone, or among four the east one.
    assert_eq!(stepped(mcell("General binary", "C0,NM,Sb,B2ab", "A")), ".O/O.");
    assert_eq!(stepped(mcell("General binary", "C3,NN,Sa,B2ab", "A")), "O2");
    assert_eq!(drawing(&mcell("Generations", "345/2/4", "BCF")), "23O");
    let weighted = mcell("Weighted Generations", "WeightedGen,C3,SW0;1;2,PW1;0;0;0;0;0;0;0,RS9,RB2", "B");
    assert_eq!(weighted.rule(), Some("R1,C3,S,B2,NW010000000000000000,012"));
}

#[test]
fn prose_may_lie_between_a_pasted_rule_and_its_pattern() {
    let table = "@RULE Creep\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,1\n";
    let pattern = crate::read(format!("{table}\nTry it on this:\nx = 1, y = 1, rule = Creep\no!\n"));
    let mut simulation = life::Run::builder().pattern(pattern).simulation().unwrap();
    simulation.advance(1).unwrap();
    assert_eq!(simulation.snapshot().population(), 5);
}
