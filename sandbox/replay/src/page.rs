//! Writes the page.

use crate::{News, Replay};
use serde::Serialize;

/// Each after those that it imports.
const MODULES: &[&str] = &[
    include_str!("../page/dom.js"),
    include_str!("../page/model.js"),
    include_str!("../page/clock.js"),
    include_str!("../page/theme.js"),
    include_str!("../page/host.js"),
    include_str!("../page/source.js"),
    include_str!("../page/links.js"),
    include_str!("../page/memory.js"),
    include_str!("../page/speech.js"),
    include_str!("../page/company.js"),
    include_str!("../page/walls.js"),
    include_str!("../page/figures.js"),
    include_str!("../page/bubbles.js"),
    include_str!("../page/map.js"),
    include_str!("../page/lane.js"),
    include_str!("../page/timeline.js"),
    include_str!("../page/plot.js"),
    include_str!("../page/learning.js"),
    include_str!("../page/choices.js"),
    include_str!("../page/history.js"),
    include_str!("../page/inspector.js"),
    include_str!("../page/summary.js"),
    include_str!("../page/keys.js"),
    include_str!("../page/playback.js"),
    include_str!("../page/transport.js"),
    include_str!("../page/live.js"),
    include_str!("../page/player.js"),
    include_str!("../page/settings.js"),
    include_str!("../page/keeping.js"),
    include_str!("../page/takeover.js"),
    include_str!("../page/game.js"),
    include_str!("../page/main.js"),
];

const STYLE: &str = concat!(include_str!("../page/base.css"), include_str!("../page/page.css"));

#[derive(Clone, Debug, Default)]
pub struct PageOptions {
    pub title: String,
    /// For a run that is still going. The page then asks the address that it came from for [news](Replay::news).
    pub live: Option<Live>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Live {
    /// The page drives a sandbox.
    Play,
    /// It only watches.
    Follow,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Page {
    pub html: String,
    /// What was left out of a run too large for a page. The page says so too.
    pub cut: Option<String>,
}

/// `Opening` in `page/types.d.ts`.
#[derive(Serialize)]
struct Opening<'a> {
    title: &'a str,
    live: Option<Live>,
    news: News<'a>,
}

/// The modules as one script. Their names are distinct, and each `import` is one line.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}

impl Replay {
    pub fn page(&self, options: &PageOptions) -> Page {
        let opening = Opening { title: &options.title, live: options.live, news: self.news(None) };
        // Users' text reaches the page only here, and with no `<` it cannot end its element.
        let data = serde_json::to_string(&opening).expect("all keys are text").replace('<', "\\u003c");
        let html = include_str!("../page/page.html")
            .replacen("/* connect */", if options.live.is_some() { "'self'" } else { "'none'" }, 1)
            .replacen("/* style */", STYLE, 1)
            .replacen("/* script */", &script(), 1)
            .replacen("/* data */", &data, 1);
        Page { html, cut: self.cut() }
    }
}
