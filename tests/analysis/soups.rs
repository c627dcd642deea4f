//! What a seed gives, with and without symmetry.

use std::collections::HashSet;

use life::{Bounds, Point, Soup, Symmetry};

use crate::{cells, unbounded};

fn points(soup: Soup) -> Vec<Point> {
    cells(&unbounded("B3/S23", soup).snapshot()).into_iter().map(|(cell, _)| cell).collect()
}

/// FNV-1a over the coordinates.
fn digest(soup: Soup) -> u64 {
    let bytes = points(soup).into_iter().flat_map(|cell| [cell.x, cell.y]).flat_map(i64::to_le_bytes);
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[test]
fn a_seed_gives_the_same_cells_in_every_release() {
    let plain = [Soup::new(1, 16, 16), Soup::new(u64::MAX, 131, 70).density(0.3)];
    assert_eq!(plain.map(digest), [0xbfab_884c_8aa0_80ae, 0xbd22_1215_f0ee_8b9e]);

    let usual = |symmetry: Symmetry| Soup::new(1, symmetry.soup_size().0, symmetry.soup_size().1).symmetry(symmetry);
    let found: Vec<_> = Symmetry::all().map(|group| format!("{group} {:016x}", digest(usual(group)))).collect();
    let wanted = [
        "C1 bfab884c8aa080ae",
        "C2_1 499d25565a63e3f2",
        "C2_2 42d41ec02d3fab32",
        "C2_4 79bd8c797fd9a275",
        "C4_1 41fe1ce4c650abb5",
        "C4_4 f8e60738360f2f05",
        "D2_+1 150cf7f3b519c249",
        "D2_+2 fbcfbbb79a22f1cd",
        "D2_x 80511d84d5275ff5",
        "D4_+1 8952a62461502d08",
        "D4_+2 1f72c4ce64a785e5",
        "D4_+4 49d53232525a2e75",
        "D4_x1 f86b3b90db3dcaf5",
        "D4_x4 e8d4525ff44f0ad5",
        "D8_1 51bcd1b6aea67095",
        "D8_4 e46485afa12db765",
    ];
    assert_eq!(found, wanted);
}

#[test]
fn each_soup_has_the_symmetry_of_its_name_and_no_more() {
    // A half turn, a quarter turn, the horizontal mirror, and the diagonal one.
    let groups = [
        ("C1", [false, false, false, false]),
        ("C2_", [true, false, false, false]),
        ("C4_", [true, true, false, false]),
        ("D2_+", [false, false, true, false]),
        ("D2_x", [false, false, false, true]),
        ("D4_+", [true, false, true, false]),
        ("D4_x", [true, false, false, true]),
        ("D8_", [true, true, true, true]),
    ];
    for (symmetry, (width, height)) in Symmetry::all().flat_map(|group| [(group, (21, 20)), (group, (150, 133))]) {
        let (name, soup) = (symmetry.to_string(), points(Soup::new(5, width, height).symmetry(symmetry)));
        let span =
            |axis: fn(&Point) -> i64| soup.iter().map(axis).min().unwrap() + soup.iter().map(axis).max().unwrap();
        let (across, down) = (span(|cell| cell.x), span(|cell| cell.y));
        let doubled: HashSet<_> = soup.iter().map(|cell| (2 * cell.x - across, 2 * cell.y - down)).collect();
        let holds = |turn: fn(i64, i64) -> (i64, i64)| doubled.iter().all(|&(x, y)| doubled.contains(&turn(x, y)));
        let found = [holds(|x, y| (-x, -y)), holds(|x, y| (-y, x)), holds(|x, y| (x, -y)), holds(|x, y| (y, x))];
        assert_eq!(found, groups.iter().find(|(start, _)| name.starts_with(start)).unwrap().1, "{name}");

        let between_cells = |span: i64| 1 + span.rem_euclid(2);
        let center = if found[0] { between_cells(across) * between_cells(down) } else { between_cells(down) };
        assert!(name == "C1" || name == "D2_x" || name.ends_with(&center.to_string()), "{name}");
    }
}

#[test]
fn a_part_of_a_symmetric_soup_is_the_same_as_in_the_whole() {
    let simulation = unbounded("B3/S23", Soup::new(2, 200, 200).symmetry("C4_1".parse().unwrap()));
    let whole = simulation.snapshot().to_pattern().states(&Bounds::new(-100, -100, 200, 200)).unwrap();
    let part = simulation.snapshot().to_pattern().states(&Bounds::new(-37, 11, 90, 70)).unwrap();
    let wanted: Vec<_> = whole.chunks(200).skip(111).take(70).flat_map(|row| &row[63..153]).copied().collect();
    assert_eq!(part, wanted);
}

#[test]
fn a_mistyped_symmetry_gets_the_nearest() {
    assert_eq!("d4_X4".parse::<Symmetry>().unwrap().to_string(), "D4_x4");
    let message = "D2+1".parse::<Symmetry>().unwrap_err().to_string();
    let named: Vec<_> = Symmetry::all().map(|group| group.to_string()).filter(|name| message.contains(name)).collect();
    assert_eq!(named, ["D2_+1"]);
}
