//! The rules that people know by name.
//!
//! `well_known` lists the names that nearly every program has, and `other` the rest. The two differ in rank: a file
//! `snake.rule` is preferred to the little-known rule Snake, but `seeds.rule` is not preferred to Seeds.

mod other;
mod well_known;

use crate::rule::Rule;
use crate::rule::families::life_like::elementary_name;

/// A rule that is known by name.
///
/// ```
/// let high_life = life::NamedRule::all().find(|rule| rule.name == "HighLife").unwrap();
/// assert_eq!(high_life.notation, "B36/S23");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedRule {
    /// What [`parse_rule`](crate::parse_rule) takes.
    pub name: &'static str,
    /// The canonical spelling.
    pub notation: &'static str,
    /// One line on what the rule does.
    pub description: &'static str,
}

impl NamedRule {
    /// Every rule that is known by name.
    pub fn all() -> impl Iterator<Item = Self> {
        let other = other::GROUPS
            .iter()
            .flat_map(|&(description, rules)| rules.iter().map(move |&(name, notation)| (name, notation, description)));
        let all = well_known::NAMED.iter().copied().chain(other);
        all.map(|(name, notation, description)| Self { name, notation, description })
    }
}

impl dyn Rule + '_ {
    /// The name by which people know the rule, or its [name in files](Rule::name) if it has no other.
    ///
    /// ```
    /// use life::parse_rule;
    ///
    /// assert_eq!(parse_rule("23/36")?.title(), "HighLife");
    /// assert_eq!(parse_rule("rule30")?.title(), "Rule 30");
    /// assert_eq!(parse_rule("B34/S8")?.title(), "B34/S8");
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn title(&self) -> String {
        let name = self.name();
        let listed = || NamedRule::all().find(|known| known.notation == name).map(|known| known.name.to_owned());
        elementary_name(&name).or_else(listed).unwrap_or(name)
    }
}

/// The rule that `name` stands for, whatever its case, spaces and punctuation.
pub(in crate::rule) fn meaning(name: &str) -> Option<&'static str> {
    well_known(name).or_else(|| {
        let name = resolve(other::ALIASES, name);
        NamedRule::all().find(|rule| alike(rule.name, name)).map(|rule| rule.notation)
    })
}

/// As [`meaning`], but only for the well-known names.
pub(in crate::rule) fn well_known(name: &str) -> Option<&'static str> {
    let name = resolve(well_known::ALIASES, name);
    well_known::NAMED.iter().find(|(known, ..)| alike(known, name)).map(|(_, rule, _)| *rule)
}

/// The listed name that `name` is an alias of, or else `name` itself.
fn resolve<'a>(aliases: &[(&str, &'a str)], name: &'a str) -> &'a str {
    aliases.iter().find(|(alias, _)| alike(alias, name)).map_or(name, |(_, name)| name)
}

/// What to say about a name that means different rules in different programs.
pub(in crate::rule) fn dispute(name: &str) -> Option<String> {
    let (_, mcell, lifeviewer) = other::DISPUTED.iter().find(|(known, ..)| alike(known, name))?;
    Some(format!("it is {mcell} in MCell and {lifeviewer} in LifeViewer; write the one that you mean"))
}

/// Whether two names differ only in case, spaces and punctuation. A `+`, a `*` or a final `--` makes another name.
pub(in crate::rule) fn alike(a: &str, b: &str) -> bool {
    fn essence(name: &str) -> impl Iterator<Item = char> {
        let letters = name.chars().filter(|&c| !c.is_whitespace() && !"-_'\u{2019}&.".contains(c));
        letters.map(|c| c.to_ascii_lowercase()).chain(name.ends_with("--").then_some('-'))
    }
    essence(a).eq(essence(b))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::parse_rule;

    #[test]
    fn every_name_gives_its_rule_in_the_spelling_listed() {
        for NamedRule { name, notation, .. } in NamedRule::all() {
            assert_eq!(parse_rule(name).unwrap().name(), notation, "{name}");
            assert_eq!(parse_rule(notation).unwrap().name(), notation, "{name}");
        }
        for (alias, name) in well_known::ALIASES.iter().chain(other::ALIASES) {
            assert_eq!(parse_rule(alias).unwrap().name(), parse_rule(name).unwrap().name());
        }
    }

    #[test]
    fn no_two_names_are_alike() {
        let aliases = well_known::ALIASES.iter().chain(other::ALIASES).map(|(alias, _)| *alias);
        let disputed = other::DISPUTED.iter().map(|(name, ..)| *name);
        let names: Vec<_> = NamedRule::all().map(|rule| rule.name).chain(aliases).chain(disputed).collect();
        for (index, name) in names.iter().enumerate() {
            assert!(!names[..index].iter().any(|earlier| alike(earlier, name)), "{name}");
        }
    }
}
