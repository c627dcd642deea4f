//! A live page computes what `life run` does.

use life::{Board, Lattice, Output, OutputOptions, Point, Rule, Schedule, Simulation, Soup, State, Topology};

use super::without_notes;
use crate::browser::Browser;
use crate::common::Scratch;
use crate::{MARKUP, SOUP};

/// A rule with no symmetry at all, under which a join that is mirrored or shifted wrongly shows at once.
const LOPSIDED: &str = "MAPEhZoF3gWeoAXaHogfoCAgBZoaoB+gICAaIDogICAgAAWaH6AaICAgGiA6ICAAIAAaoDggICAAICAgIAAgAAAAA";

/// Asserts that the page of each start has the same cells as the command after an odd and an even number of steps.
fn assert_agree(starts: impl IntoIterator<Item = String>) {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.write("far.rle", format!("#CXRLE Pos=-1{0},7{0} Gen=3{0}1\nx = 3, y = 3\nb2o$2o$bo!", "0".repeat(40)));
    scratch.write(
        "Fade.rule",
        "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n\
        var a={0,1,2}\nvar b={0,1,2}\nvar c={0,1,2}\nvar d={0,1,2}\nvar x={0,2}\nvar y={0,2}\nvar z={0,2}\n\
        0,1,x,y,z,1\n1,a,b,c,d,2\n2,a,b,c,d,0\n",
    );
    scratch.write("states.rle", "x = 40, y = 3, rule = 345/2/256\n12A2X.pA3pX$2yO10.3A$qB38.A!");
    browser.resize(400, 600);
    for start in starts {
        scratch.output(&format!("run {start} --gens 0 --live -o a.html"));
        browser.open(&scratch.path("a.html"));
        for (steps, generation) in [(3, 3), (37, 40)] {
            browser.step(steps);
            let wanted = without_notes(&scratch.output(&format!("run {start} --gens {generation}")));
            assert_eq!(browser.copied(), wanted, "{start} after {generation}");
        }
    }
}

#[test]
fn every_family_of_rule_runs_as_in_the_command() {
    let rules = [
        "B3/S23",
        "B2-a/S12",
        "B2/S34H",
        "B13/S012V",
        LOPSIDED,
        "W110",
        "Rule30",
        "B03/S23",
        "345/2/7",
        "2ak34/2-i3/256",
        "B02/S2/C3",
        "R1,C3,S2-4,B2-3,NM",
        "Fade.rule",
    ];
    assert_agree(rules.map(|rule| format!("-r {rule} --width 70 --height 45 --topology torus --density 0.3 --seed 1")));
}

#[test]
fn every_kind_of_board_runs_as_in_the_command() {
    let boards = ["P64,33", "T67+9,40", "T40,67-5", "K37*,64", "K64,38*+1", "C35,66", "S65", "T1,1", "T90,1"];
    assert_agree(boards.map(|board| format!("-r {LOPSIDED}:{board} --density 0.6 --seed 2")));
}

#[test]
fn endless_and_vast_boards_run_as_in_the_command() {
    let soup = "--soup 20x20 --seed 3";
    // Under the last two rules empty space flashes, or is alive for good.
    let rules = ["B3/S23", "/2/3", "B03/S23", "B0123478/S01234678"];
    let unbounded = rules.map(|rule| format!("-r {rule} --topology unbounded {soup}"));
    let strips = ["T0,20", "P20,0"].map(|board| format!("-r B2/S:{board} {soup}"));
    let others = ["far.rle", "states.rle", "r-pentomino -r B2/S:K1000000000000*,1000000 --at 499999999997,-500000"];
    assert_agree(unbounded.into_iter().chain(strips).chain(others.map(str::to_owned)));
}

/// Triangles that count their neighbours unequally, under a name that must stay text.
struct Triangles;

impl Rule for Triangles {
    fn name(&self) -> String {
        MARKUP.to_owned()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        (cell + neighbors[0] + neighbors[1] * neighbors[2]) % 2
    }

    fn neighborhood(&self) -> &[Point] {
        const { &[Point::new(0, -1), Point::new(-1, 0), Point::new(1, 1)] }
    }

    fn lattice(&self) -> Lattice {
        Lattice::Triangular
    }
}

/// A board whose top is joined one way to a diagonal, whose left is joined to scattered cells, and which has gaps.
struct Knot;

impl Board for Knot {
    fn width(&self) -> Option<u64> {
        Some(50)
    }

    fn height(&self) -> Option<u64> {
        Some(70)
    }

    fn wrap(&self, Point { x, y }: Point) -> Option<Point> {
        match (x, y) {
            (_, ..-35) => Some(Point::new(-x, x + 3)),
            (..-25, _) => Some(Point::new(y * 7 % 25, y * 11 % 35)),
            _ => (y % 3 != 0).then_some(Point::new(0, -y)),
        }
    }
}

#[test]
fn a_rule_and_a_board_of_ones_own_run_as_in_the_library() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    let lopsided = life::parse_rule(LOPSIDED).unwrap();
    for simulation in [
        Simulation::new(Knot, lopsided, Soup::new(1, 50, 70)),
        Simulation::new(Knot, Triangles, Soup::new(2, 50, 70)),
        Simulation::new(Topology::unbounded(), Triangles, Soup::new(3, 9, 7)),
    ] {
        let options = OutputOptions::default().with_live(true);
        let [mut page, mut end] = ["a.html", "a.rle"].map(|name| Output::new(scratch.path(name), &options).unwrap());
        simulation.unwrap().run(&Schedule::new(25), &mut [&mut page, &mut end]).unwrap();
        browser.open(&scratch.path("a.html"));
        browser.step(25);
        assert_eq!(browser.copied(), without_notes(&scratch.read("a.rle")));
        assert_eq!(browser.evaluate("document.querySelector('img')"), serde_json::Value::Null);
    }
}

#[test]
fn a_live_page_has_the_colours_of_a_picture() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    let run = SOUP.replace("--scale 4", "--grid --label {generation}:{population}");
    browser.resize(48 * 5 + 40, 700);
    for style in ["--theme paper", "--color-by trail", "--color-by age", "--color-by change", "-r 345/2/7"] {
        scratch.output(&format!("{run} {style} --live -o a.html"));
        scratch.output(&format!("{SOUP} --scale 5 --grid {style} --gens 35 -o 35.png").replace("--scale 4", ""));
        browser.open(&scratch.path("a.html"));
        browser.step(35);
        browser.assert_shows_its_frame(&scratch);
        assert_eq!(browser.text("#caption"), format!("35:{}", browser.text("#population")));
    }
}

#[test]
fn a_live_page_runs_past_the_end_of_the_run_at_the_speed_chosen() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::new();
    scratch.output("run glider --from 2 --gens 4 --delay 250 --live -o a.html");
    browser.open(&scratch.path("a.html"));
    browser.mock_time();
    let start = browser.copied();
    browser.click("start", 0.5);
    browser.tick(21);
    assert_eq!(browser.generation(), 12);
    browser.press("+");
    browser.tick(10);
    browser.click("stop", 0.5);
    browser.tick(10);
    assert_eq!((browser.generation(), browser.is_playing()), (22, false));
    browser.click("reset", 0.5);
    assert_eq!((browser.generation(), browser.copied()), (2, start));
}
