//! The short help of `-h`, which has only the options that most people need.
//!
//! clap's own short and long help differ in their layout too, and its long one takes three lines for each option. So both
//! of ours are clap's short form, and `-h` gets it from a copy of the definitions in which the other options are hidden.

use clap::{Arg, Command};

/// The options that `-h` shows for each command that has too many for a screen.
const ESSENTIALS: [(&str, &str); 5] = [
    ("run", "pattern seed density rule width height topology gens every loop output play scale fps theme grid label"),
    ("gallery", "pattern width topology rule seed gens loop output scale theme grid label columns"),
    ("objects", "pattern seed rule width topology gens until output"),
    ("census", "soups gens pattern seed symmetry rule width topology output resume"),
    ("sweep", "pattern width topology rule seed density gens until output measure series resume render"),
];

/// The definitions of the commands, with only the essential options in their help.
pub(crate) fn brief(life: Command) -> Command {
    with_only("help", life).mut_subcommands(|command| {
        match ESSENTIALS.iter().find(|(name, _)| *name == command.get_name()) {
            Some((_, shown)) => with_only(shown, command),
            None => with_pointer(command),
        }
    })
}

fn with_only(shown: &str, command: Command) -> Command {
    let is_shown = |option: &Arg| option.get_long().is_none_or(|long| shown.split(' ').any(|name| name == long));
    // So few options need no headings.
    let shorten = |option: Arg| if is_shown(&option) { option.help_heading(None) } else { option.hide(true) };
    with_pointer(command.mut_args(shorten))
}

fn with_pointer(command: Command) -> Command {
    let examples = command.get_after_help().unwrap_or_default().to_string();
    command.after_help(format!("{examples}\n\nFor all the options, give --help in place of -h."))
}
