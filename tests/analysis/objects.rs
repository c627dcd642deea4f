//! Objects in company, collections, finding and replacing, and running backwards.

use life::{
    Bounds, BuiltinPattern, Cause, Configuration, Finds, Flip, Kind, Part, Pattern, Point, Resources, Rotation, Run,
    RunBuilder, Symmetry,
};
use serde_json::{Value, json};

use crate::common::Scratch;
use crate::{BLOCK, GLIDER, arranged, pattern};

fn start(pattern: Pattern) -> RunBuilder {
    Run::builder().pattern(pattern)
}

/// The name of each object, or else its kind.
fn titles(run: &RunBuilder) -> Vec<String> {
    let objects = run.objects().unwrap();
    objects.iter().map(|object| object.name().map_or_else(|| object.kind().to_string(), str::to_owned)).collect()
}

fn counts(run: &RunBuilder) -> Vec<(String, u64)> {
    run.census().unwrap().rows().iter().map(|row| (row.apgcode().to_owned(), row.count())).collect()
}

fn finds(whole: &Configuration, part: &Pattern) -> Finds {
    Finds::new(whole, part, false, &Resources::default()).unwrap()
}

fn count(finds: &Finds) -> u64 {
    finds.for_each(|_| Ok(())).unwrap()
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The pentadecathlon is found late, and lies close to eaters that have long been set aside.
#[test]
fn an_oscillator_is_whole_in_every_phase_though_its_parts_repeat_alone() {
    let hassled = pattern(
        "2o25b2o4b2o25b2o$bo25bo6bo25bo$bobo21bobo6bobo21bobo$2b2o3bo3b2o12b2o8b2o12b2o3bo3b2o$5b2obob3o36b3obob2o$\
         5bo4b3o36b3o4bo$5bo3bo5bo2bo8bo6bo8bo2bo5bo3bo$6b3o6bo2bo7b2o6b2o7bo2bo6b3o$25b3o6b3o$\
         6b3o6bo2bo7b2o6b2o7bo2bo6b3o$5bo3bo5bo2bo8bo6bo8bo2bo5bo3bo$5bo4b3o36b3o4bo$5b2obob3o36b3obob2o$\
         2b2o3bo3b2o12b2o8b2o12b2o3bo3b2o$bobo21bobo6bobo21bobo$bo25bo6bo25bo$2o25b2o4b2o25b2o!",
    );
    for phase in 0..54_u64 {
        let objects = start(hassled.clone()).generations(phase).objects().unwrap();
        assert_eq!(Vec::from_iter(objects.iter().map(life::Object::period)), [Some(54)], "phase {phase}");
    }
}

#[test]
fn an_object_is_active_only_if_it_is_disturbed_within_its_period() {
    assert_eq!(titles(&start(arranged(&[(GLIDER, 0, 0), (BLOCK, 8, 8)]))), ["glider", "block"]);
    assert_eq!(titles(&start(arranged(&[(GLIDER, 0, 0), (BLOCK, 4, 4)]))), ["active", "block"]);
    assert_eq!(titles(&start(arranged(&[(GLIDER, 0, 0), (BLOCK, 4, 4)])).generations(4_u64)), ["active"]);
    let gun = titles(&Run::builder().pattern_named("gosper-glider-gun").generations(120_u64));
    assert_eq!(gun.iter().filter(|title| *title == "glider").count(), 4);
}

#[test]
fn what_leans_on_an_edge_or_goes_round_the_board_has_no_apgcode() {
    for (text, kind, code) in [
        ("x = 8, y = 6, rule = B3/S23:T8,6\n8o2$8o2$8o!", Kind::StillLife, "edge_s24"),
        ("x = 9, y = 9, rule = B3/S23:P9,9\n3b4o$3bo2bo!", Kind::StillLife, "edge_s6"),
    ] {
        let run = start(text.parse().unwrap()).framed(text.contains(":P"));
        let objects = run.objects().unwrap();
        assert_eq!(Vec::from_iter(objects.iter().map(|object| (object.kind(), object.apgcode()))), [(kind, None)]);
        assert_eq!(counts(&run), [(code.to_owned(), 1)]);
    }
}

#[test]
fn a_census_counts_what_repeats_beside_what_does_not_settle() {
    let run = start(arranged(&[("pulsar", 0, 0), ("r-pentomino", 300, 0)])).generations(10_u64);
    let found = counts(&run);
    assert_eq!((found.len(), &found[0], &found[1].0[..3]), (2, &("unsettled".to_owned(), 1), "xp3"));
}

#[test]
fn soups_on_a_board_count_as_they_do_one_by_one() {
    let torus = Run::builder().rule("Life:T24,24");
    let search = torus.clone().seed(1).soup_search().unwrap();
    let mut one_by_one = life::Census::default();
    (0..20).for_each(|index| {
        one_by_one.merge(&torus.clone().pattern(life::Pattern::from(search.soup(index))).census().unwrap())
    });
    let rows =
        |census: &life::Census| Vec::from_iter(census.rows().iter().map(|row| (row.apgcode().to_owned(), row.count())));
    assert_eq!(rows(&search.run(0..20).unwrap()), rows(&one_by_one));
}

#[test]
fn a_collection_has_the_common_period_of_its_parts() {
    // The gaps between these are narrower than those within them.
    let names = ["centinal", "twin-bees-shuttle", "queen-bee-shuttle", "cribbage", "burloaferimeter", "snacker"];
    let mut y = 0;
    let sheet = names.map(|name| {
        let (_, height) = Run::builder().pattern_named(name).identify().unwrap().envelope().unwrap();
        y += height as i64 + 9;
        (name, 0, y - height as i64)
    });
    let run = start(arranged(&sheet)).generations(1000_u64);
    let found = run.identify().unwrap();
    assert_eq!((found.kind(), found.period()), (Kind::Oscillator, Some(&(100 * 23 * 9 * 19 * 7).into())));
    assert_eq!(counts(&run).len(), names.len());
}

#[test]
fn every_built_in_that_repeats_has_its_name_and_can_be_opened_by_it() {
    for entry in BuiltinPattern::all() {
        let run = Run::builder().pattern_named(entry.name()).generations(200_u64);
        let found = run.identify().unwrap();
        if matches!(found.kind(), Kind::StillLife | Kind::Oscillator | Kind::Spaceship) {
            let name = found.name().unwrap_or_else(|| panic!("{} has no name", entry.name()));
            let again = Run::builder().pattern_named(name).rule(run.configuration().unwrap().rule());
            assert_eq!(again.identify().unwrap().apgcode(), found.apgcode(), "{name}");
        }
    }
    let turned = Run::builder().part(Part::named("wireworld-clock").phase(3_u64).rotate(Rotation::Quarter));
    assert_eq!(turned.identify().unwrap().name(), Some("WireWorld clock"));
}

#[test]
fn a_soup_has_the_symmetry_that_it_was_given_whichever_way_up() {
    for symmetry in Symmetry::all() {
        let soup = Run::builder().topology(life::TopologyKind::Unbounded).seed(1).symmetry(symmetry);
        let soup = soup.configuration().unwrap();
        for cells in [soup.clone(), soup.changed(|cells| cells.rotate(Rotation::Quarter)).unwrap()] {
            let found = Run::builder().start(&cells).generations(1_u64).identify().unwrap();
            assert_eq!(found.symmetry(), Some(symmetry));
        }
    }
}

#[test]
fn only_what_is_unknown_has_a_reason_and_that_names_the_limit() {
    let identify =
        |generations: u64| Run::builder().pattern_named("r-pentomino").generations(generations).identify().unwrap();
    assert!(identify(77).reason().unwrap().contains("77"));
    assert_eq!(identify(2000).reason(), None);
}

#[test]
fn a_square_that_repeats_is_searched_once() {
    // Each level of this tree is four of the one below, so it has 2^80 blocks, and no other object.
    let levels: String = (4..=43).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let whole = start(format!("[M2]\n$.**$.**$\n{levels}").parse().unwrap()).configuration().unwrap();
    assert_eq!(count(&finds(&whole, &pattern(GLIDER))), 0);
    let mut seen = 0;
    let stopped = finds(&whole, &pattern(BLOCK)).for_each(|_| {
        seen += 1;
        if seen < 1000 { Ok(()) } else { Err(life::Error::new(life::ErrorKind::Limit, "enough")) }
    });
    assert_eq!((stopped.is_err(), seen), (true, 1000));
}

#[test]
fn only_the_orientations_of_the_rule_are_found() {
    let scene = arranged(&[("2o$o!", 0, 0), ("2o$bo!", 10, 0), ("bo$2o!", 20, 0), ("o$2o!", 30, 0)]);
    for (rule, wanted) in [("B/S", 4), ("B/SH", 2)] {
        let whole = start(scene.clone()).rule(rule).configuration().unwrap();
        assert_eq!(count(&finds(&whole, &pattern("2o$o!"))), wanted, "{rule}");
    }
}

#[test]
fn a_replacement_is_turned_and_moved_as_the_part_was() {
    // The block lies in a certain place beside the eater, whichever way the two are turned.
    let marked = arranged(&[("eater-1", 0, 0), (BLOCK, -5, 1)]);
    for flip in [None, Some(Flip::X), Some(Flip::Y)] {
        let turned = flip.into_iter().fold(Part::new(marked.clone()), Part::flip).rotate(Rotation::Quarter);
        let wanted = Run::builder().part(turned.at(Point::new(70, -9))).configuration().unwrap();
        let eater = finds(&wanted, &pattern(BLOCK)).replaced(&Pattern::from_cells([])).unwrap();
        assert_eq!(eater.pattern().population(), 7);
        assert!(
            finds(&eater, &pattern("eater-1"))
                .replaced(&marked)
                .unwrap()
                .pattern()
                .same_cells(wanted.pattern())
                .unwrap()
        );
    }
    // Moving every glider on by its period is the same as running them all.
    let gliders = Run::builder().part(Part::named("glider").phase(1_u64).flip(Flip::X));
    let gliders = gliders.part(Part::named("glider").at(Point::new(20, 0))).configuration().unwrap();
    let moved = finds(&gliders, &pattern(GLIDER)).replaced(&pattern(GLIDER).at(1, 1)).unwrap();
    let later = Run::builder().start(&gliders).generations(4_u64).frames().unwrap().last().unwrap().unwrap();
    assert!(moved.pattern().same_cells(later.pattern()).unwrap());
}

#[test]
fn a_replacement_that_would_touch_or_overlap_is_refused() {
    for (scene, part, other) in [
        (arranged(&[(BLOCK, 0, 0), ("boat", 4, 0)]), BLOCK, "pond"),
        (arranged(&[(BLOCK, 0, 0), (BLOCK, 4, 0)]), BLOCK, "pond"),
        (pattern("2ob2ob2o$2ob2ob2o!"), "bi-block", BLOCK),
        (pattern("x = 4, y = 4, rule = B3/S23:P4,4\n$b2o$b2o!"), BLOCK, "pond"),
    ] {
        let refusal =
            finds(&start(scene).configuration().unwrap(), &pattern(part)).replaced(&pattern(other)).unwrap_err();
        assert_eq!(refusal.cause(), Some(&Cause::ReplacementClash), "{part} by {other}");
    }
}

#[test]
fn only_objects_that_did_not_meet_run_backwards() {
    let earlier = |pattern: Pattern, generations: u64| start(pattern).earlier(generations);
    let far = earlier(pattern(GLIDER), 4_000_000_000_000).unwrap();
    assert_eq!(far.pattern().bounds(), Some(Bounds::new(-1_000_000_000_000_i64, -1_000_000_000_000_i64, 3_u64, 3_u64)));
    assert_eq!(*far.pattern().generation(), 0);
    // This glider is active, since it is about to hit the block, but it has come from somewhere.
    assert!(earlier(arranged(&[(GLIDER, 0, 0), (BLOCK, 4, 4)]), 100).is_ok());
    for refused in [earlier(arranged(&[(GLIDER, 10, 10), (BLOCK, 0, 0)]), 100), earlier(pattern("acorn"), 1)] {
        assert_eq!(refused.unwrap_err().cause(), Some(&Cause::NotReversible));
    }
}

#[test]
fn the_commands_write_their_tables() {
    let scratch = Scratch::new();
    scratch.output("run --gens 0 -p glider --phase -3 --flip x --at 5,6 -p r-pentomino --at 50,0 -o a.rle");
    let header = "apgcode,name,kind,period,x,y,width,height,population,dx,dy,rle";
    let rows = ",,active,,50,0,3,3,5,,,b2o$2o$bo!\nxq4_153,glider,spaceship,4,5,6,3,3,5,-1,1,obo$2o$bo!";
    assert_eq!(scratch.output("objects a.rle"), format!("{header}\n{rows}\n"));
    assert_eq!(scratch.output("find glider a.rle"), "x,y,phase,flip,rotate\n5,6,1,x,0\n");
    let statuses = ["glider a.rle --exact", "glider none.rle", "glider a.rle --replace block -o a.rle"];
    assert_eq!(statuses.map(|line| scratch.call(&format!("find {line}")).status), [Some(1), Some(2), Some(2)]);
    assert_eq!(scratch.call("find glider a.rle --replace 60o! -o b.rle").status, Some(0));
    assert_eq!(scratch.call("find beehive honey-farm --replace pulsar -o c.rle").status, Some(2));
    assert_eq!(scratch.files(), ["a.rle", "b.rle"]);
}

#[test]
fn a_file_of_several_patterns_stands_for_each() {
    let scratch = Scratch::new();
    let file = "x = 2, y = 2\n2o$2o!\nA word between, boo!\n#N Bad\nx = 1, y = 1, rule = None\no!\n\n3o$bo!\n";
    scratch.write("a.rle", file);
    for (line, input, name) in [("identify a.rle", "", "a.rle"), ("identify", file, "-")] {
        let found = lines(&scratch.call_with_input(line, input).stdout);
        let found: Vec<_> = found.iter().map(|row| json!([row["pattern"], row["kind"]])).collect();
        let wanted = [json!("still-life"), Value::Null, json!("settles")].into_iter().zip(1..);
        assert_eq!(found, Vec::from_iter(wanted.map(|(kind, number)| json!([format!("{name}#{number}"), kind]))));
    }
    let counted = scratch.call("census --each a.rle").stdout;
    assert_eq!(counted, "apgcode,count,name,sample_seed\nxp2_7,4,blinker,\nxs4_33,1,block,\n");
    assert_eq!(scratch.call("sweep -p a.rle --gens 1").stdout.matches("a.rle#3").count(), 1);
}

#[test]
fn diff_compares_each_pattern_with_the_first() {
    let scratch = Scratch::new();
    scratch.write("key.csv", "0,1,0\n0,1,0\n0,0,0\n");
    scratch.write("short.csv", "0,1,0\n0,1,0\n");
    let others = ["key.csv key.csv", "short.csv key.csv", "short.csv --anywhere", "none.csv short.csv"];
    assert_eq!(others.map(|others| scratch.call(&format!("diff key.csv {others}")).status.unwrap()), [0, 1, 0, 2]);
}

#[test]
fn a_rule_that_cannot_be_used_gets_advice_that_can_be_followed() {
    assert_eq!(life::parse_rule("B3/S23..B36/S23").unwrap_err().cause(), Some(&Cause::RuleRange));
    let scratch = Scratch::new();
    assert!(!scratch.call("identify glider -r Critters").stderr.contains("Jitters"));
    assert!(!scratch.call("identify glider -r /0/3").stderr.contains("--width"));
    assert_eq!(lines(&scratch.output("identify glider -r /0/3 --framed --topology torus")).len(), 1);
}
