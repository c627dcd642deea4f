//! Why a text is no rule, and what to write instead.

use std::path::Path;

use super::folders::{Folders, is_rule_file};
use super::names::{self, NamedRule};
use crate::base::suggest::nearest_name;
use crate::base::text::excerpt;
use crate::base::{Cause, Error};
use crate::rule::families::from_notation;
use crate::rule::families::life_like::elementary_digits;

/// The error for a text that gave no rule. `golly` is the folder of an installed Golly's rules, which was searched
/// after the `folders`.
pub(in crate::rule) fn explain(text: &str, folders: &Folders, golly: Option<&Path>) -> Error {
    let refusal = |cause: &str| Error::input(format!("cannot use the rule {}: {cause}", excerpt(text)));
    let unknown = |cause: &str| refusal(cause).because(Cause::UnknownRule);
    let has_slash = text.contains(['/', '\\']);
    if let Some(cause) = names::dispute(text).or_else(|| near_miss(text).map(str::to_owned)) {
        return refusal(&cause);
    }
    if is_range(text) {
        return refusal("it is a range of rules, and only one can be used here").because(Cause::RuleRange);
    }
    if let Some(cause) = margolus(text) {
        return unknown(&cause);
    }
    if has_slash && is_rule_file(text) {
        return refusal("a rule is named without its folder").because(Cause::RuleAsPath(text.into()));
    }
    if let Some(colors) = folders.color_file(text).filter(|_| !has_slash) {
        let cause = "it has only colours, and no rule has its name; a rule needs a @TABLE or @TREE section";
        return colors.file.locate_error(Error::input(cause));
    }
    // A text without a slash or a comma may be a misspelt name as well as a faulty notation, so it counts as unknown.
    let fault = if is_rule_file(text) { None } else { from_notation(text).and_then(Result::err) };
    match (fault, text.parse::<u8>()) {
        (Some(cause), Ok(number)) => unknown(&format!("{cause}, or write \"Rule {number}\" for the elementary rule")),
        (Some(cause), _) if has_slash || text.contains(',') => refusal(&cause.to_string()),
        (Some(cause), _) => unknown(&cause.to_string()),
        (None, _) if has_slash || text.is_empty() => {
            unknown("write a rule like B3/S23, or the bare name of a .rule file")
        }
        (None, _) => unknown_name(text, folders, golly),
    }
}

/// Whether a text is two rules with `..` between them, as a sweep takes it.
fn is_range(text: &str) -> bool {
    let is_rule =
        |end: &str| matches!(from_notation(end.trim()), Some(Ok(_))) || elementary_digits(end.trim()).is_some();
    text.split_once("..").is_some_and(|(low, high)| is_rule(low) && is_rule(high))
}

/// What to say about the name or the notation of a Margolus rule, which changes blocks of 2x2 cells.
fn margolus(text: &str) -> Option<String> {
    /// The usual names, each with the file in which Golly emulates the rule.
    const EMULATED: [(&[&str], &str); 7] = [
        (&["critters"], "CrittersMargolus_emulated"),
        (&["bbm", "billiardball", "billiardballmachine"], "BBM-Margolus-emulated"),
        (&["tron", "tripatron"], "TripATronMargolus_emulated"),
        (&["tmgas"], "TMGasMargolus_emulated"),
        (&["hppgas"], "HPPMargolus_emulated"),
        (&["sand"], "Sand-Margolus-emulated"),
        (&["dla"], "DLA-Margolus-emulated"),
    ];
    const CAUSE: &str = "Margolus rules need their rule file";
    let plain: String = text.to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect();
    if let Some((_, file)) = EMULATED.iter().find(|(names, _)| names.contains(&plain.as_str())) {
        return Some(format!("{CAUSE}, which for this one is Golly's {file}"));
    }
    // LifeViewer writes the 16 blocks after an M, and MCell after MS,D.
    let blocks = plain.strip_prefix("msd").or(plain.strip_prefix('m'));
    let is_notation =
        blocks.is_some_and(|blocks| blocks.len() >= 16 && blocks.bytes().all(|byte| byte.is_ascii_digit()));
    (is_notation || plain == "margolus").then(|| CAUSE.to_owned())
}

/// What to say about a text that is close to a notation.
fn near_miss(text: &str) -> Option<&'static str> {
    // LifeViewer's triangles have up to twelve neighbours, and x, y and z are the counts above nine.
    let is_triangular = text.to_ascii_lowercase().split_once('l').is_some_and(|(counts, variant)| {
        let is_count = |c: char| c.is_ascii_digit() || "/bscxyz".contains(c);
        counts.contains('/') && counts.chars().all(is_count) && ["", "e", "v", "i", "o"].contains(&variant)
    });
    if is_triangular {
        Some("a triangular rule is written as in R1,C2,S3-4,B4-5,NL")
    } else {
        elementary_digits(text).map(|_| "the elementary rules go from Rule 0 to Rule 255")
    }
}

fn unknown_name(text: &str, folders: &Folders, golly: Option<&Path>) -> Error {
    let searched = golly.into_iter().fold(folders.clone(), Folders::with);
    let files = searched.names();
    let known = files.iter().map(String::as_str).chain(NamedRule::all().map(|rule| rule.name as &str));
    let nearest = nearest_name(text, known);

    let mut message = format!("unknown rule {}", excerpt(text));
    if !searched.paths.is_empty() {
        let folders: Vec<_> = searched.paths.iter().map(|folder| folder.display().to_string()).collect();
        message += &format!(" (searched: {})", folders.join(", "));
    }
    if golly.is_none() || nearest.is_none() {
        message += "; rule files come with Golly, from golly.sourceforge.io, and from conwaylife.com/wiki";
    }
    if let Some(name) = nearest {
        message += &format!("; did you mean {name:?}?");
    }
    Error::input(message).because(Cause::UnknownRule)
}
