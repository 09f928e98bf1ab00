//! Who spent their time on what, as text.

use crate::output::count;
use bhv_project::Workspace;
use bhv_replay::{AgentSummary, Summary};
use bhv_studio::words::{place, time};
use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

const BAR_WIDTH: f64 = 25.0;

pub fn render(title: &str, summary: &Summary, workspace: Option<&Workspace>) -> String {
    let mut text = format!("{title}: {}, {}\n", time(summary.seconds), count(heads(&summary.agents), "character"));
    for (tag, agents) in by_tag(&summary.agents) {
        group(&mut text, tag, &agents);
    }
    if !summary.findings.is_empty() {
        text += "\nWorth a look:\n";
    }
    for finding in &summary.findings {
        let at =
            finding.file.as_deref().zip(finding.line).map(|(file, line)| format!("{}: ", place(workspace, file, line)));
        let _ = writeln!(text, "  {}{}", at.unwrap_or_default(), finding.message);
    }
    text.trim_end().to_owned()
}

fn heads<'a>(agents: impl IntoIterator<Item = &'a AgentSummary>) -> usize {
    agents.into_iter().map(|agent| agent.count as usize).sum()
}

/// `patron#1`, `patron#2` and so on are shown together, in order of appearance.
fn by_tag(agents: &[AgentSummary]) -> Vec<(&str, Vec<&AgentSummary>)> {
    let mut groups = Vec::<(&str, Vec<_>)>::new();
    let mut index = HashMap::new();
    for agent in agents {
        let tag = agent.tag.as_str();
        let at = *index.entry(tag).or_insert_with(|| {
            groups.push((tag, Vec::new()));
            groups.len() - 1
        });
        groups[at].1.push(agent);
    }
    groups
}

fn group(text: &mut String, tag: &str, agents: &[&AgentSummary]) {
    let heads = heads(agents.iter().copied());
    let mut spent = BTreeMap::<&str, f64>::new();
    for (behaviour, seconds) in agents.iter().flat_map(|agent| &agent.spent) {
        *spent.entry(behaviour).or_default() += seconds;
    }
    let mut rows: Vec<(&str, f64)> = spent.into_iter().collect();
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    let rest = [
        ("(waiting for a partner)", agents.iter().map(|agent| agent.waiting).sum()),
        ("(idle)", agents.iter().map(|agent| agent.idle).sum()),
        ("(not in the trace)", agents.iter().map(|agent| agent.unknown).sum()),
    ];
    rows.extend(rest.into_iter().filter(|&(_, seconds)| seconds >= 0.05 * heads as f64));

    let total = |of: fn(&AgentSummary) -> u32| agents.iter().map(|agent| of(agent) as usize).sum::<usize>();
    let who = if heads == 1 { tag.to_owned() } else { format!("{tag} (all {})", heads) };
    let finished = total(|agent| agent.finished);
    let cancelled = total(|agent| agent.cancelled);
    let interrupted = count(total(|agent| agent.interrupts), "time");
    let caught = match total(|agent| agent.caught) {
        0 => String::new(),
        caught => format!(", {} caught by `try`", count(caught, "failure")),
    };
    let _ = writeln!(text, "\n{who}: finished {finished}, cancelled {cancelled}, interrupted {interrupted}{caught}");

    let whole: f64 = rows.iter().map(|row| row.1).sum();
    let width = rows.iter().map(|row| row.0.chars().count()).fold(12, usize::max);
    for (name, seconds) in rows {
        let share = if whole > 0.0 { seconds / whole } else { 0.0 };
        let bar = "█".repeat((share * BAR_WIDTH).round() as usize);
        let row = format!("  {name:width$} {:>10} {:>3.0}%  {bar}", time(seconds / heads as f64), share * 100.0);
        let _ = writeln!(text, "{}", row.trim_end());
    }
}
