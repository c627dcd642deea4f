//! What `life` wrote comes back whole, or is refused.

use life::{Cause, Pattern, ReadOptions};

use crate::common::Scratch;

/// The position, the generation, the rule with its board, and the cells of the state that a command prints.
fn state(scratch: &Scratch, command: &str) -> Vec<String> {
    scratch
        .output(command)
        .lines()
        .filter(|line| !line.starts_with('#') || line.starts_with("#CXRLE"))
        .map(String::from)
        .collect()
}

#[test]
fn pictures_and_text_carry_rule_board_position_and_generation() {
    let scratch = Scratch::new();
    scratch.write("own.rle", "x = 1, y = 1, rule = Creep\no!\n@RULE Creep\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,1\n");
    for (start, names) in [
        ("--seed 1 --width 12 --height 9 --topology torus -r HighLife", "a.cells a.lif a.png a.gif a.apng"),
        ("--seed 1 --width 12 --height 9 --density 0.95 -r B/S012345678 --scale 1", "a.cells a.png a.gif"),
        ("--seed 1 --width 12 --height 9 -r 345/2/4 --grid --theme paper", "a.png a.gif"),
        ("--seed 1 --width 20 -r 12/2/256 --scale 2 --from 40 --gens 40", "a.png a.gif"),
        ("--seed 1 --topology unbounded -r LifeHistory --scale 3", "a.png"),
        ("glider --at 1000000,-7 --dead transparent --alive white", "a.cells a.png a.gif"),
        ("glider -r B03/S23", "a.cells a.lif a.png"),
        ("block --scale 8", "a.png"),
        ("own.rle", "a.cells a.png a.gif"),
        ("acorn --color-by age", "a.png"),
    ] {
        let frames = if start.contains("--gens") { "" } else { "--from 3 --gens 3" };
        for name in names.split(' ') {
            let wanted = state(&scratch, &format!("run {start} {frames} -o - -o {name}"));
            assert_eq!(state(&scratch, &format!("run {name} --gens 0")), wanted, "{name} of {start}");
        }
    }
}

#[test]
fn a_picture_that_lacks_cells_is_refused_unless_it_is_cut_at_a_brightness() {
    let scratch = Scratch::new();
    for options in
        ["--color-by trail", "--label hello", "--view 0,0,4,4", "--scale 1/2", "--sheet 3", "--cell-shape circle"]
    {
        scratch.output(&format!("run --seed 1 --width 12 --gens 5 {options} -o a.png"));
        let path = scratch.path("a.png");
        assert_eq!(Pattern::read(&path).unwrap_err().cause(), Some(&Cause::AmbiguousPicture), "{options}");
        assert!(Pattern::read_with(&path, &ReadOptions::default().with_threshold(0.5)).is_ok());
    }
}

#[test]
fn a_matrix_of_any_shape_comes_back_when_asked_for_and_is_never_taken_for_something_else() {
    let scratch = Scratch::new();
    for (seed, (width, height)) in (0..).zip([(1, 5), (2, 2), (2, 6), (3, 3), (3, 7), (4, 3), (9, 1), (1, 1)]) {
        for rule in ["B3/S23", "12/12/4", "012345678/1/30"] {
            let board = format!("--width {width} --height {height} -r {rule}");
            let outputs = "-o a.matrix -o a.matrix-json -o a.npy";
            let wanted = scratch.output(&format!("run --seed {seed} --gens 3 {board} {outputs} -o - --format matrix"));
            for name in ["a.matrix", "a.matrix-json", "a.npy"] {
                let again = format!("run {name} -r {rule} --framed --gens 0 --format matrix");
                assert_eq!(scratch.output(&format!("{again} --read-as matrix")), wanted, "{name} of {board}");
                let unasked = scratch.call(&again);
                assert!(unasked.status == Some(1) || unasked.stdout == wanted, "{name} of {board}");
            }
        }
    }
}

#[test]
fn txt_takes_a_mark_for_each_state() {
    let scratch = Scratch::new();
    let text = scratch.output("run BA3C! -r WireWorld --gens 0 --format txt --marks _Ht=");
    assert_eq!(text, "tH===\n");
    scratch.write("wire.txt", text);
    assert!(scratch.output("run wire.txt -r WireWorld --gens 0 --marks _Ht=").ends_with("BA3C!\n"));
}

#[test]
fn a_living_background_is_filled_in_on_a_finite_board() {
    let scratch = Scratch::new();
    scratch.output("run glider -r B03/S23 --gens 1 -o odd.rle");
    let from_the_start = state(&scratch, "run glider --at 0,0 -r B03/S23:T20,20 --gens 2");
    assert_eq!(state(&scratch, "run odd.rle --width 20 --topology torus --gens 1"), from_the_start);
}
