//! What each format allows.

use crate::{corner, drawing, read, states, warned};

const GLIDER: &str = ".O./..O/OOO";

#[test]
fn rle_headers_vary() {
    for (header, rule) in [
        ("x=3,y=3,rule=b36s23\n", "b36s23"),
        ("X = 3, Y = 3, RULE = B36/S23\n", "B36/S23"),
        ("x = 3 y = 3 rule = 23/36\n", "23/36"),
        ("x = 0, y = 0, rule = Day & Night\n", "Day & Night"),
        ("x = 99, y = 1, skip = 4, rule = B3/S23:T30,20, fps = 10\n", "B3/S23:T30,20"),
        ("x = 3, y = 3,\nrule = R5, C0, M1, S34..58, B34..45, NM\n", "R5, C0, M1, S34..58, B34..45, NM"),
        ("x = 3, y = 3, rule = MAPARYXfhZofugWaH7oaIDogA==\n", "MAPARYXfhZofugWaH7oaIDogA=="),
        ("x = 3, y = 3, rule = B3/S23:P30,20 ", "B3/S23:P30,20"),
        ("x = 3, y = 3, rule = Day & Night ", "Day & Night"),
        ("#r 23/36\nx = 3, y = 3 ", "23/36"),
        ("#r 23/36\nx = 3, y = 3, rule = B2/S\n", "B2/S"),
    ] {
        for body in ["bo$2bo$3o!", "bo $2bo$3o!", ".A $2.A$3A!"] {
            let pattern = read(format!("{header}{body}"));
            assert_eq!((drawing(&pattern).as_str(), pattern.rule()), (GLIDER, Some(rule)), "{header}{body}");
        }
    }
}

#[test]
fn rle_bodies_vary() {
    for body in [
        "bob$bbo$ooo$!",
        "1b1o1$2b1o1$3o3!",
        "bo$2\n  bo $ 3 \n\no!",
        "bo$\n#C a remark\n2bo$3o!",
        "bx$2by$2oz!",
        "bo$2bo$3o",
        "bo$2bo$3o! and 2 more: bob!\n#C [[ ZOOM 4 ]]",
    ] {
        let pattern = read(format!("x = 3, y = 3\n{body}"));
        assert_eq!((drawing(&pattern).as_str(), pattern.warnings()), (GLIDER, &[][..]), "{body}");
    }
    assert_eq!(drawing(&read("bo$2bo$3o!")), GLIDER);
    assert_eq!(read("x = 0, y = 0\n1\n2o!").population(), 12);
    assert_eq!(read(format!("{}!", "123456789012o1000b".repeat(50))).population(), 50 * 123_456_789_012);
}

#[test]
fn doubtful_rle_is_read_with_a_warning() {
    for (body, line, value) in [("ba$2bo$3o!", 2, "'a'"), ("bo$2bo$3o!\nx = 1, y = 1\no!", 3, "`!`")] {
        let pattern = read(format!("x = 3, y = 3\n{body}"));
        assert_eq!(drawing(&pattern), GLIDER);
        warned(&pattern, Some(line), &[value]);
    }
    warned(&read("x = 3, y = 2\n3o$o"), Some(2), &["`!`"]);
}

#[test]
fn rle_has_255_states() {
    assert_eq!(states(&read("x = 7, y = 1\nA.X2pAq\nByO!")).0, [1, 0, 24, 25, 25, 50, 255]);
}

#[test]
fn rle_gives_position_and_generation() {
    for line in ["#CXRLE Pos=-4,7", "#CXRLE Gen=3 Pos = -4, 7 Other=1", "#P -4 7", "#R -4 7"] {
        assert_eq!(corner(&read(format!("{line}\nx = 2, y = 1\nbo!"))), (-3, 7), "{line}");
    }
    let huge = "1267650600228229401496703205376";
    let pattern = read(format!("#CXRLE Pos={huge},-{huge} Gen={huge}\no!"));
    let bounds = pattern.bounds().unwrap();
    assert_eq!(format!("{} {} {}", bounds.x(), bounds.y(), pattern.generation()), format!("{huge} -{huge} {huge}"));
}

#[test]
fn plaintext_varies() {
    for text in
        [".O\n..O\nOOO", "!Name: Glider\n!\n.o.\n..o\nooo\n\n", "#C one\n.*\n! two\n..*\n***\n", ".O.\n  ..O\n  OOO"]
    {
        assert_eq!(drawing(&read(text)), GLIDER, "{text}");
    }
    assert_eq!(drawing(&read("O\n\n…O\nO")), "O.../..../...O/O...");
    assert_eq!(read("!Name: Glider\nO").name(), Some("Glider"));
    assert_eq!(read("...\n...").population(), 0);
}

#[test]
fn words_and_gaps_around_plaintext_add_no_cells() {
    for (text, wanted) in [
        ("My pattern\nOO", "OO"),
        ("OO\n\nSent from my phone", "OO"),
        ("! Double\n\n! spaced\n\nOO\n\nOO", "OO/OO"),
        ("! Two blocks\nOO\nOO\n\nOO\nOO", "OO/OO/../OO/OO"),
        ("! Three rows\nOO\n\nOO\n\nOO", "OO/../OO/../OO"),
    ] {
        let pattern = read(text);
        assert_eq!((drawing(&pattern).as_str(), pattern.warnings()), (wanted, &[][..]), "{text}");
    }
}

#[test]
fn life_105_has_blocks() {
    let pattern = read("#Life 1.05\n#D two blocks\n#R 23/36\n#P 1 0\n*\n\n.*\n#P\n*\n#P -2 -1\n**\n\x1a");
    assert_eq!((drawing(&pattern).as_str(), corner(&pattern)), ("OO.../..OO./....O", (-2, -1)));
    assert_eq!(pattern.rule(), Some("23/36"));
    assert_eq!(read("#Life 1.05\n#N\n*").rule(), Some("B3/S23"));
    assert_eq!(corner(&read("#P 5 6\n*")), (5, 6));
}

#[test]
fn life_106_has_pairs_in_any_order() {
    let pattern = read("#Life 1.06\n1 1\n0\t−1\n+1 0\n-1, 1\n0 1\n1 1\n0 -1\n");
    assert_eq!((drawing(&pattern).as_str(), corner(&pattern)), (GLIDER, (-1, -1)));
}

#[test]
fn macrocell_has_two_forms_around_one_centre() {
    let drawn = read("[M2] (any)\n#R B36/S23\n#G 12\n.*$..*$***$\n4 0 0 0 1\n");
    assert_eq!((drawing(&drawn).as_str(), corner(&drawn), drawn.rule()), (GLIDER, (0, 1), Some("B36/S23")));
    assert_eq!(*drawn.generation(), 12);
    let mut text = String::from("[M2]\n1 1 2 0 3\n");
    assert_eq!((drawing(&read(&text)).as_str(), corner(&read(&text))), ("O2/.3", (-1, 0)));
    for level in 2..7 {
        text += &format!("{level} {} 0 0 0\n", level - 1);
        let half = 1 << (level - 1);
        assert_eq!((drawing(&read(&text)).as_str(), corner(&read(&text))), ("O2/.3", (-half, 1 - half)));
    }
}

#[test]
fn macrocell_holds_more_cells_than_memory() {
    let levels: String = (4..=100).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    assert_eq!(read(format!("[M2]\n*$\n{levels}")).population(), "2^194".parse::<life::Count>().unwrap());
}

#[test]
fn mcell_names_rule_and_board() {
    let pattern = read("#MCell 4.20\n#GAME Generations\n#RULE 345/2/4\n#BOARD 10x8\n#WRAP 1\n#D text\n#L A2\n#L BC$.A");
    assert_eq!((drawing(&pattern).as_str(), pattern.rule()), ("O223/.O..", Some("345/2/4:T10,8")));
    assert_eq!(corner(&pattern), (-2, -1));
    let named = read("#MCell 4.20\n#GAME Rules table\n#GOLLY Mine\n#RULE 1,0,2,\n#RULE 3\n#L XaAbB");
    assert_eq!((states(&named).0, named.rule()), (vec![24, 25, 50], Some("Mine")));
    let aged = read("#MCell 4.00\n#GAME Life\n#RULE 23/3\n#BOARD 9x9\n#WRAP 0\n#CCOLORS 9\n#L ADH");
    assert_eq!((drawing(&aged).as_str(), aged.rule()), ("OOO", Some("23/3:P9,9")));
}

#[test]
fn apgcodes_draw_columns() {
    assert_eq!(drawing(&read("xq4_153\n")), "OOO/..O/.O.");
    assert_eq!(drawing(&read("xp2_1y01zw1")), "O....O/....../....../....../....../..O...");
    assert_eq!(read("xs0_0").population(), 0);
}

#[test]
fn a_plaintext_rule_with_spaces_is_never_dropped_in_silence() {
    assert_eq!(read("!Rule: Day & Night\nOO").rule(), Some("Day & Night"));
    assert_eq!(read("!Rule: B36/S23 (HighLife)\nOO").rule(), Some("B36/S23"));
    assert_eq!(read("!Rule: my own\nOO").rule(), Some("my own"));
}
