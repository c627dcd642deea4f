//! `life completions` and `life man`, both made from the definitions of the options.

use std::io::{self, Write};

use clap::Args;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, italic, roman};

/// Print a script that completes commands and options in a shell
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  source <(life completions bash)
  life completions fish > ~/.config/fish/completions/life.fish")]
pub(crate) struct CompletionsArgs {
    /// The shell to write for
    shell: Shell,
}

impl CompletionsArgs {
    pub fn execute(&self, mut program: clap::Command) -> anyhow::Result<()> {
        // The generator panics when a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "life", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}

/// Print the manual page
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  life man | man -l -
  life man > ~/.local/share/man/man1/life.1")]
pub(crate) struct ManArgs {}

impl ManArgs {
    /// One page holds every command, since there is nowhere to install a page for each.
    pub fn execute(&self, mut program: clap::Command) -> anyhow::Result<()> {
        program = program.disable_help_subcommand(true);
        program.build();
        let (man, mut page) = (Man::new(program.clone()), Vec::new());
        man.render_title(&mut page)?;
        // Options and examples are not to be hyphenated or spread over the line.
        Roff::new().control("nh", []).control("ad", ["l"]).to_writer(&mut page)?;
        man.render_name_section(&mut page)?;
        let mut roff = Roff::new();
        roff.control("SH", ["SYNOPSIS"]).control("nf", []);
        for command in program.get_subcommands_mut() {
            roff.text([roman(command.render_usage().to_string().trim_start_matches("Usage: "))]);
        }
        roff.control("fi", []).control("SH", ["OPTIONS"]);
        program.get_arguments().for_each(|option| add_option(&mut roff, option));
        roff.control("SH", ["NOTES"]);
        add_examples(&mut roff, &program);
        program.get_subcommands().for_each(|command| add_command(&mut roff, command));
        roff.to_writer(&mut page)?;
        Ok(io::stdout().write_all(&page)?)
    }
}

fn add_command(roff: &mut Roff, command: &clap::Command) {
    roff.control("SH", [format!("LIFE {}", command.get_name().to_uppercase()).as_str()]);
    roff.text([roman(command.get_about().unwrap_or_default().to_string())]);
    let mut options: Vec<_> =
        command.get_arguments().filter(|option| !option.is_global_set() && option.get_id() != "help").collect();
    // As in the help, each heading comes where it first appears.
    let headings: Vec<_> = options.iter().map(|option| option.get_help_heading()).collect();
    options.sort_by_key(|option| {
        let heading = option.get_help_heading().and_then(|own| headings.iter().position(|other| *other == Some(own)));
        (heading, !option.is_positional(), option.get_display_order())
    });
    for group in options.chunk_by(|first, second| first.get_help_heading() == second.get_help_heading()) {
        if let Some(heading) = group[0].get_help_heading() {
            roff.control("SS", [heading]);
        }
        group.iter().for_each(|option| add_option(roff, option));
    }
    add_examples(roff, command);
}

fn add_option(roff: &mut Roff, option: &clap::Arg) {
    let short = option.get_short().map(|short| format!("-{short}, ")).unwrap_or_default();
    let long = option.get_long().map(|long| format!("--{long} ")).unwrap_or_default();
    let value = option.get_value_names().filter(|_| option.get_action().takes_values()).unwrap_or_default();
    roff.control("TP", []).text([bold(short + &long), italic(value.join(" "))]);
    roff.text([roman(option.get_help().unwrap_or_default().to_string())]);
    if let Some(default) = option.get_default_values().first().filter(|_| !value.is_empty()) {
        roff.text([roman(format!("[default: {}]", default.display()))]);
    }
    let choices: Vec<_> = option.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
    if !choices.is_empty() {
        roff.text([roman(format!("[one of: {}]", choices.join(", ")))]);
    }
}

/// The paragraphs after a command's help. Only the examples keep their lines.
fn add_examples(roff: &mut Roff, command: &clap::Command) {
    for paragraph in command.get_after_help().unwrap_or_default().to_string().split("\n\n") {
        match paragraph.strip_prefix("Examples:\n") {
            Some(examples) => {
                roff.control("SS", ["Examples"]).control("nf", []);
                examples.lines().for_each(|line| _ = roff.text([roman(line.trim_start())]));
                roff.control("fi", [])
            }
            None => roff.control("PP", []).text([roman(paragraph)]),
        };
    }
}
