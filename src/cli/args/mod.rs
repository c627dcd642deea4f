//! The options that several commands share, and how their values are read.
//!
//! `groups` has the options for the rule, the random start, the board, the schedule and a table. `parts` has the
//! patterns of a start, `axes` the runs of a sweep, and `pictures` how outputs look. Each group passes itself on to the
//! library with `add_to` or `to_options`. `values` parses single values, `brief` shortens the help for `-h`, and `hints`
//! improves clap's message for a word that it does not know.
//!
//! The doc comment of an option is its line in `--help`.

pub(crate) mod axes;
pub(crate) mod brief;
pub(crate) mod groups;
pub(crate) mod hints;
pub(crate) mod parts;
pub(crate) mod pictures;
pub(crate) mod values;
