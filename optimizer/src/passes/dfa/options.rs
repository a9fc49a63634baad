//! The flags of `dfa-jump-threading`.

use clap::{ArgAction, Args};

#[derive(Args)]
#[command(next_help_heading = "dfa-jump-threading")]
pub(super) struct ThreadingOptions {
    /// Give up on a switch at once if an unpredictable state comes from its innermost loop
    #[arg(long = "dfa-early-exit-heuristic", value_name = "BOOL", default_value = "true", action = ArgAction::Set)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    pub early_exit: bool,
    /// The most blocks on a path, from its determinator to the switch
    #[arg(long = "dfa-max-path-length", value_name = "N", default_value_t = 20)]
    pub max_path_length: u32,
    /// The most blocks visited in the search around one switch
    #[arg(long = "dfa-max-num-visited-paths", value_name = "N", default_value_t = 2500)]
    pub max_visited: u32,
    /// The most paths threaded for one switch
    #[arg(long = "dfa-max-num-paths", value_name = "N", default_value_t = 200)]
    pub max_paths: u32,
    /// The most cloned instructions for each jump table entry or, without a table, each comparison saved
    #[arg(long = "dfa-cost-threshold", value_name = "N", default_value_t = 50)]
    pub cost_threshold: u32,
    /// The most cloned instructions for each instruction of the blocks they are cloned from
    #[arg(long = "dfa-max-cloned-rate", value_name = "X", default_value_t = 7.5, value_parser = rate)]
    pub max_cloned_rate: f64,
    /// The most blocks that become joins, and so need phis, because a clone branches to them
    #[arg(long = "dfa-max-out-use-blocks", value_name = "N", default_value_t = 40)]
    pub max_out_use_blocks: u32,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&rate| rate >= 0.0).ok_or("expected a number of 0 or more")
}
