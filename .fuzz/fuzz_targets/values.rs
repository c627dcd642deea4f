//! The values of options.

#![no_main]

use life::{Color, Coordinate, DensityRange, Format, Marks, Pattern, Run, Scale, Shard, Sweep, SweepRange, Theme};
use life_fuzz::{accepted, check_pattern};

#[allow(dead_code, reason = "some values are parsed by clap alone")]
#[path = "../../src/cli/args/values.rs"]
mod values;

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = (values::bytes(text), values::size(text), values::point(text), values::window(text), values::density(text));
    _ = (text.parse::<Scale>(), text.parse::<Color>(), text.parse::<Theme>(), text.parse::<Format>());
    _ = (text.parse::<SweepRange>(), text.parse::<DensityRange>(), text.parse::<Shard>(), text.parse::<Marks>());
    if let Some(coordinate) = accepted(text.parse::<Coordinate>()) {
        assert_eq!(coordinate.to_string().parse::<Coordinate>().unwrap(), coordinate);
    }
    if text.contains("..") {
        _ = Sweep::builder(Run::builder().seed(1)).rule(text).build();
    }
    check_pattern(|| Pattern::from_text(text));
});
