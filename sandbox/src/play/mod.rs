//! A scene that somebody plays. [`Play`] takes commands and gives trace lines; it reads no clock and touches no file.

mod diary;
mod draft;
mod expectations;
mod flags;
mod player;
mod protocol;
mod session;
mod takeover;
mod writing;

pub use protocol::*;

use crate::{Audience, Error, Line, Sandbox, casting};
use bhv_ir::{Project, Scene};
use bhv_vm::{Program, Tracing};
use draft::Draft;
use session::Session;
use std::collections::VecDeque;

const MOST_NOTICES: usize = 20;
/// In milliseconds. One command runs no longer, so that a page is never kept waiting for long.
const LONGEST_RUN: u64 = 60_000;

/// What a [`Play`] needs of the project's sources, wherever those are kept.
pub trait Studio {
    /// A scene ready to play: the one given, or with `None` one for a project that has none.
    fn stage(&self, program: &bhv_ir::Program, scene: Option<&Scene>) -> Scene;

    /// Compiles the sources as they were last given to the play, with one more file that is not kept. Its scenes are
    /// ready to play.
    fn compile_with(&mut self, name: &str, text: &str) -> Result<Trial, Vec<Mistake>>;

    /// As `bhvc fmt` lays it out.
    fn format(&self, text: &str) -> String;

    /// Adds a new source file with a name like this one, and gives its path. `None` if the project cannot have another.
    fn add_file(&mut self, stem: &str, text: &str) -> Result<Option<String>, String>;
}

/// A project with a file that is only being tried.
pub struct Trial {
    pub project: Project,
    pub warnings: Vec<Mistake>,
}

/// A compiled project.
pub struct Edition {
    pub program: Program,
    pub scenes: Vec<Scene>,
}

pub struct Play {
    edition: Edition,
    language: Option<String>,
    session: Session,
    /// The [`layout`] of the scene as the session began it.
    layout: String,
    /// Counts the sessions: each has a trace of its own, from time 0.
    history: u32,
    breaks: Vec<Break>,
    stopped: Option<Break>,
    draft: Option<Draft>,
    errors: Vec<Mistake>,
    notices: VecDeque<Note>,
    next_notice: u32,
}

impl Play {
    /// The scene is ready to play. It need not be one of the edition's.
    pub fn new(edition: Edition, scene: &Scene, seed: u32, language: Option<&str>) -> Result<Play, Error> {
        let session = open(&edition, scene, seed, language)?;
        let mut play = Play {
            edition,
            language: language.map(String::from),
            session,
            layout: layout(scene),
            history: 0,
            breaks: Vec::new(),
            stopped: None,
            draft: None,
            errors: Vec::new(),
            notices: VecDeque::new(),
            next_notice: 0,
        };
        play.gather_notices();
        Ok(play)
    }

    pub fn obey(&mut self, command: Command, studio: &mut dyn Studio) -> Answer {
        let answer = self.carry_out(command, studio).unwrap_or_else(|error| Answer::Refused { error });
        self.gather_notices();
        answer
    }

    fn carry_out(&mut self, command: Command, studio: &mut dyn Studio) -> Result<Answer, String> {
        match command {
            Command::Run { to } => {
                let now = self.session.now();
                self.session.run_to((to as u64).min(now + LONGEST_RUN), &self.breaks);
                if self.session.now() > now {
                    self.stopped = None;
                }
            }
            Command::Look { target } => return player::menu(&self.session.sandbox.land, &target),
            Command::SetBreaks { breaks } => self.breaks = breaks,
            Command::DraftTest => {
                self.check_sources()?;
                return Ok(self.draft.insert(Draft::new(&self.session, &self.edition, studio)?).shown());
            }
            Command::KeepTest { name, expects } => {
                self.check_sources()?;
                return self
                    .draft
                    .as_ref()
                    .ok_or("There is no draft of a test to keep.")?
                    .keep(&name, &expects, studio);
            }
            Command::KeepDemonstration => {
                self.check_sources()?;
                return self.session.takeover.as_mut().ok_or("Take a character over first.")?.keep(studio);
            }
            Command::Rewind { to } => {
                let to = (to as u64).min(self.session.now());
                let earlier = self.begin_again(None, None, studio)?;
                self.session.repeat(&earlier, to);
            }
            Command::Restart { scene, seed } => drop(self.begin_again(scene, seed, studio)?),
            Command::Walk { .. }
            | Command::Act { .. }
            | Command::SetFlag { .. }
            | Command::SetMotive { .. }
            | Command::SetClock { .. }
            | Command::TakeOver { .. }
            | Command::Choose { .. } => self.session.steer(command, &self.breaks)?,
        }
        self.stopped = self.session.stopped.take().or(self.stopped.take());
        Ok(Answer::Done {})
    }

    fn check_sources(&self) -> Result<(), String> {
        if self.errors.is_empty() { Ok(()) } else { Err("Mend the errors in the program first.".into()) }
    }

    /// Gives the session that has ended.
    fn begin_again(
        &mut self,
        scene: Option<String>,
        seed: Option<u32>,
        studio: &dyn Studio,
    ) -> Result<Session, String> {
        let name = scene.as_deref().unwrap_or(self.session.sandbox.scene());
        let written = self.edition.scenes.iter().find(|scene| scene.name == name);
        if written.is_none() && (self.session.is_written || name != self.session.sandbox.scene()) {
            return Err(format!("The project has no scene `{name}` now. Restart with another."));
        }
        let scene = studio.stage(self.edition.program.ir(), written);
        self.begin(&scene, seed)
    }

    fn begin(&mut self, scene: &Scene, seed: Option<u32>) -> Result<Session, String> {
        let session = open(&self.edition, scene, seed.unwrap_or(self.session.seed), self.language.as_deref());
        let session = session.map_err(|error| format!("The scene cannot be played: {error}"))?;
        self.history += 1;
        self.layout = layout(scene);
        self.stopped = None;
        self.draft = None;
        self.notices.iter_mut().for_each(|notice| notice.time = 0);
        Ok(std::mem::replace(&mut self.session, session))
    }

    /// Goes on with another edit of the program. Gives false if the old one runs on instead.
    pub fn reload(&mut self, edition: Edition) -> bool {
        let lost = match self.session.reload(&edition.program) {
            Ok(lost) => lost,
            Err(error) => {
                self.refuse_edit(vec![Mistake::nowhere(error)]);
                return false;
            }
        };
        let name = self.session.sandbox.scene();
        let layout = |edition: &Edition| edition.scenes.iter().find(|scene| scene.name == name).map(layout);
        let scene_has_changed = layout(&edition) != layout(&self.edition);
        self.edition = edition;
        self.errors.clear();
        self.notice(if scene_has_changed { "Reloaded. Restart to see the changes to the scene." } else { "Reloaded." });
        lost.iter().for_each(|notice| self.notice(&notice.to_string()));
        self.gather_notices();
        true
    }

    /// After a reload, begins again if the scene is no longer laid out as it was. If it has gone, the first takes over.
    pub fn follow_scene(&mut self, studio: &dyn Studio) {
        let scenes = &self.edition.scenes;
        let written = scenes.iter().find(|scene| scene.name == self.session.sandbox.scene()).or(scenes.first());
        let scene = studio.stage(self.edition.program.ir(), written);
        if scene.name == self.session.sandbox.scene() && layout(&scene) == self.layout {
            return;
        }
        match self.begin(&scene, None) {
            Ok(_) => {
                // What the reload lost no longer matters.
                self.notices.clear();
                self.notice("The scene has changed, so it begins again.");
                self.gather_notices();
            }
            Err(error) => self.notice(&error),
        }
    }

    /// The sources have been edited, and do not compile. The old program runs on.
    pub fn refuse_edit(&mut self, errors: Vec<Mistake>) {
        self.errors = errors;
    }

    fn notice(&mut self, text: &str) {
        self.notices.push_back(Note { id: self.next_notice, time: self.session.now(), text: text.into() });
        self.next_notice += 1;
        if self.notices.len() > MOST_NOTICES {
            self.notices.pop_front();
        }
    }

    fn gather_notices(&mut self) {
        let mut remarks = self.session.sandbox.take_warnings();
        remarks.append(&mut self.session.remarks);
        remarks.iter().for_each(|remark| self.notice(remark));
    }

    /// Milliseconds since the world began.
    pub fn time(&self) -> u64 {
        self.session.now()
    }

    /// It changes when the trace begins again.
    pub fn history(&self) -> u32 {
        self.history
    }

    /// The lines since the last call, or since the trace began again.
    pub fn take_trace(&mut self) -> impl Iterator<Item = Line> {
        self.session.lines.drain(..)
    }

    pub fn state(&self) -> State {
        let Session { sandbox, seed, takeover, .. } = &self.session;
        State {
            time: self.session.now(),
            scene: sandbox.scene().into(),
            scenes: self.edition.scenes.iter().map(|scene| scene.name.clone()).collect(),
            seed: *seed,
            player: player::find(&sandbox.land).ok().map(|player| player.label.clone()),
            acting: self.session.acting(),
            flags: flags::all(sandbox.stage()),
            entries: self.entries(),
            breaks: self.breaks.clone(),
            stopped: self.stopped.clone(),
            taken: takeover.as_ref().map(|takeover| takeover.shown(sandbox.stage())),
            errors: self.errors.clone(),
            notices: self.notices.iter().cloned().collect(),
        }
    }

    /// Of the roles that can be played in this scene. An instant entry leaves no line in the trace to stop at.
    fn entries(&self) -> Vec<RoleEntries> {
        let program = self.edition.program.ir();
        let sandbox = &self.session.sandbox;
        let is_here = |cast: &&bhv_ir::Cast| cast.scene.as_ref().is_none_or(|scene| scene == sandbox.scene());
        let roles = casting::roles_under(program, program.casts.iter().filter(is_here).map(|cast| cast.enter.role));
        let roles = roles.into_iter().map(|index| &program.roles[index]);
        let listed = roles.filter(|role| role.traced).map(|role| {
            let mut entries: Vec<String> = Vec::new();
            for entry in role.entries.iter().filter(|entry| entry.behave().is_some()) {
                if !entries.contains(&entry.name) {
                    entries.push(entry.name.clone());
                }
            }
            RoleEntries { role: role.name.clone(), entries }
        });
        listed.collect()
    }
}

fn open(edition: &Edition, scene: &Scene, seed: u32, language: Option<&str>) -> Result<Session, Error> {
    let program = &edition.program;
    // An edit may have removed the language.
    let language = language.filter(|wanted| program.languages().any(|known| known == *wanted));
    let sandbox = Sandbox::new(program, scene, seed, Audience { tracing: Tracing::Reasons, language })?;
    let is_written = edition.scenes.iter().any(|written| written.name == scene.name);
    Ok(Session::new(sandbox, seed, is_written))
}

/// All of a scene that only a restart takes up, less where in the source it stands.
fn layout(scene: &Scene) -> String {
    let mut text = format!("{} {} {}", scene.clock, scene.day, scene.hour);
    for area in &scene.areas {
        text += &area.name;
        text.extend(area.walls.iter().map(|wall| format!("{:?}", (wall.from, wall.to))));
        text.extend(
            area.objects.iter().map(|it| format!("{:?}", (&it.tag, it.kind, it.position, &it.options, &it.vars))),
        );
    }
    text
}
