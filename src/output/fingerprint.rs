//! The options of pictures as a text that stays the same from release to release.
//!
//! Journals and checkpoints hold a digest of this text, and are resumed only if the digest is the same. So for the
//! options that a release has, the text must never change, and every word is spelled out here and not taken from the
//! name of a type. A new option must add nothing while it has its default.

use std::fmt::Display;
use std::time::Duration;

use super::options::{FigureOptions, OutputOptions};
use super::render::figure::CellShape;
use super::render::text::Font;
use super::render::{Camera, Coloring};
use crate::base::digest::Digest;

/// All that bears on how pictures look, as text.
pub(crate) fn describe_pictures(options: &OutputOptions) -> String {
    // No `..` here, so that a new field cannot be forgotten.
    let OutputOptions {
        scale,
        delay,
        hold,
        theme,
        alive,
        dead,
        is_transparent,
        transparency_of_format: _,
        coloring,
        grid,
        grid_color,
        camera,
        is_camera_chosen: _,
        reports: _,
        margin,
        figure:
            FigureOptions {
                size,
                label,
                has_plot,
                sheet,
                gap,
                shape,
                has_axes,
                notes,
                font,
                font_size,
                is_gallery: _,
                columns: _,
                is_diagram: _,
            },
        marks: _,
        counts_changes: _,
        is_live,
    } = options;
    let coloring = match coloring {
        Coloring::State => "state",
        Coloring::Age => "age",
        Coloring::Trail => "trail",
        Coloring::Change => "change",
    };
    let camera = match camera {
        Camera::Fit => "fit",
        Camera::Follow => "follow",
        Camera::Core => "core",
        Camera::Zoom => "zoom",
        Camera::Window(area) => &format!("{},{},{},{}", area.x(), area.y(), area.width(), area.height()),
        Camera::Path(path) => &Vec::from_iter(path.0.iter().map(ToString::to_string)).join(";"),
    };
    let shape = match shape {
        CellShape::Square => "square",
        CellShape::Circle => "circle",
        CellShape::Hex => "hex",
        CellShape::Triangle => "triangle",
    };
    let mut words = vec![
        scale.as_ref().map(|scale| format!("{}/{}", scale.side(), scale.span)).unwrap_or_default(),
        delay.as_nanos().to_string(),
        theme.name().to_owned(),
        alive.map(|color| color.to_string()).unwrap_or_default(),
        dead.map(|color| color.to_string()).unwrap_or_default(),
        coloring.to_owned(),
        grid.to_string(),
        camera.to_owned(),
        margin.to_string(),
        describe_option(size.map(|(width, height)| format!("({width}, {height})"))),
        describe_option(label.as_deref().map(describe_text)),
        has_plot.to_string(),
        describe_option(*sheet),
        describe_option(*gap),
        shape.to_owned(),
        format!("[{}, {}]", describe_duration(hold.first), describe_duration(hold.last)),
        is_transparent.to_string(),
    ];
    words.extend(grid_color.map(|color| format!("grid-color={color}")));
    words.extend(has_axes.then(|| "axes".to_owned()));
    words.extend(notes.iter().map(|note| format!("note={}", describe_text(&note.to_string()))));
    words.extend(font.iter().map(describe_font));
    words.extend(font_size.map(|size| format!("font-size={size}")));
    words.extend(is_live.then(|| "live".to_owned()));
    words.join(" ")
}

fn describe_font(font: &Font) -> String {
    let mut digest = Digest::default();
    digest.add(font.bytes());
    format!("font={digest}")
}

fn describe_option(value: Option<impl Display>) -> String {
    value.map_or("None".to_owned(), |value| format!("Some({value})"))
}

/// Text in double quotes, with escapes as in a Rust literal.
fn describe_text(text: &str) -> String {
    let spell = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        '\0' => "\\0".to_owned(),
        '\t' => "\\t".to_owned(),
        '\n' => "\\n".to_owned(),
        '\r' => "\\r".to_owned(),
        ' '..='~' => character.to_string(),
        // Combining and unprintable characters are escaped. Only the standard library's Unicode tables say which those
        // are, so a character that Unicode has just assigned is the one thing whose spelling a new compiler can change.
        _ if character.escape_debug().len() > 1 => format!("\\u{{{:x}}}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(spell).collect::<String>())
}

/// An exact duration in the largest unit that it has one of, such as `1.5s`, `250ms` or `0ns`.
fn describe_duration(duration: Duration) -> String {
    let nanoseconds = duration.as_nanos();
    let (unit, decimals) = match nanoseconds {
        1_000_000_000.. => ("s", 9),
        1_000_000.. => ("ms", 6),
        1_000.. => ("µs", 3),
        _ => ("ns", 0),
    };
    let one = 10_u128.pow(decimals);
    let number = format!("{}.{:02$}", nanoseconds / one, nanoseconds % one, decimals as usize);
    format!("{}{unit}", number.trim_end_matches('0').trim_end_matches('.'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::{Color, Scale};

    /// The digests of these texts are those in the journals that commit 13c5ee2 writes for the same options.
    #[test]
    fn pictures_are_described_as_stored_journals_have_them() {
        let default = OutputOptions::default;
        let microseconds = Duration::from_micros;
        let cases = [
            (default(), " 100000000 coral   state false fit 2 None None false None None square [0ns, 0ns] false"),
            (
                default()
                    .with_scale(Scale::pixels_per_cell(4))
                    .with_delay(microseconds(40_000))
                    .with_theme("paper".parse().unwrap())
                    .with_alive(Color::rgb(0, 255, 0))
                    .with_dead(Color::rgb(0, 0, 128))
                    .with_coloring(Coloring::Age)
                    .with_grid(true)
                    .with_camera("-5,-6,30,20".parse().unwrap())
                    .with_margin(7),
                "4/1 40000000 paper #00ff00 #000080 age true -5,-6,30,20 7 None None false None None square [0ns, 0ns] false",
            ),
            (
                default()
                    .with_coloring(Coloring::Trail)
                    .with_camera(Camera::Zoom)
                    .with_size(300, 200)
                    .with_label("{generation}")
                    .with_plot(true)
                    .with_sheet(3)
                    .with_gap(2)
                    .with_cell_shape(CellShape::Circle)
                    .with_hold(microseconds(250_000), microseconds(1_500_000))
                    .with_transparency(true),
                r#" 100000000 coral   trail false zoom 2 Some((300, 200)) Some("{generation}") true Some(3) Some(2) circle [250ms, 1.5s] true"#,
            ),
            (
                default()
                    .with_scale(Scale::cells_per_pixel(3))
                    .with_coloring(Coloring::Change)
                    .with_camera(Camera::Follow)
                    .with_label("it's \"a\\b\"\t\r\n\u{1}\u{7f} é世 e\u{301}\u{a0}")
                    .with_cell_shape(CellShape::Hex)
                    .with_hold(microseconds(1_000), microseconds(10_000_000)),
                r#"1/3 100000000 coral   change false follow 2 None Some("it's \"a\\b\"\t\r\n\u{1}\u{7f} é世 e\u{301}\u{a0}") false None None hex [1ms, 10s] false"#,
            ),
            (
                default()
                    .with_camera(Camera::Core)
                    .with_cell_shape(CellShape::Triangle)
                    .with_hold(microseconds(1_001_000), Duration::ZERO),
                " 100000000 coral   state false core 2 None None false None None triangle [1.001s, 0ns] false",
            ),
        ];
        for (options, text) in cases {
            assert_eq!(describe_pictures(&options), text);
        }
    }

    /// Only the library can ask for a hold that is not a whole number of milliseconds.
    #[test]
    fn short_holds_are_described_exactly() {
        let described = [10, 1_500, 500_000, 2_050_001].map(Duration::from_nanos).map(describe_duration);
        assert_eq!(described, ["10ns", "1.5µs", "500µs", "2.050001ms"]);
    }
}
