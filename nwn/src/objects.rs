//! Areas, and the objects in them, as the toolset left them.

use crate::Kind;
use crate::factions::Factions;
use crate::outline::{Label, Outline};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Area {
    /// The name of its files, in lower case.
    pub resource: String,
    pub tag: String,
    pub name: String,
    /// Metres, east and north of (0, 0).
    pub size: (f32, f32),
    pub variables: Vec<(String, Value)>,
    pub objects: Vec<Object>,
}

/// A placed or carried object, or a blueprint.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub kind: Kind,
    pub tag: String,
    /// Empty if it is only in a talk table, as the names of the game's own objects are.
    pub name: String,
    /// The blueprint that it is, or was made from, in lower case.
    pub blueprint: String,
    /// In lower case.
    pub dialogue: String,
    pub position: (f32, f32),
    /// Degrees anticlockwise from east.
    pub facing: f32,
    pub variables: Vec<(String, Value)>,
    /// The items with tags that it carries or wears. A blueprint only names its items, and has none here.
    pub holds: Vec<Object>,
    /// The outline of a trigger or an encounter, in the area's coordinates.
    pub corners: Vec<(f32, f32)>,
    pub link: Option<Link>,
    pub hit_points: i32,
    pub gold: i32,
    /// A creature's.
    pub faction: String,
    /// Whether its faction is the enemy of players.
    pub is_hostile: bool,
    pub is_immobile: bool,
    pub is_static: bool,
    pub is_useable: bool,
    pub has_inventory: bool,
    pub is_locked: bool,
    pub is_open: bool,
    pub is_plot: bool,
    pub(crate) scripts: Option<Box<Handlers>>,
}

/// A creature's scripts that may give it orders, in lower case.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Handlers {
    pub spawn: String,
    pub heartbeat: String,
    pub combat: Vec<String>,
}

/// Of a local variable.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Int(i32),
    Float(f32),
    Text(String),
}

/// Where a door or a trigger leads.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub tag: String,
    /// A door or a waypoint.
    pub kind: Kind,
}

impl Area {
    /// Takes what an `.are` file says.
    pub(crate) fn describe(&mut self, outline: &Outline) {
        const TILE: f32 = 10.0;
        let metres = |side| outline.float(side).unwrap_or_default() * TILE;
        self.tag = outline.text(Label::Tag).into();
        self.name = outline.text(Label::Name).trim().into();
        self.size = (metres(Label::Width), metres(Label::Height));
    }

    /// Takes what a `.git` file says.
    pub(crate) fn fill(&mut self, outline: Outline, factions: &Factions) {
        self.variables = variables(&outline);
        self.objects = Vec::with_capacity(outline.count_objects());
        self.objects.extend(outline.into_objects().map(|(kind, object)| Object::of(kind, object, factions)));
    }

    /// What a builder knows it by.
    pub fn title(&self) -> &str {
        [&self.name, &self.tag].into_iter().find(|title| !title.is_empty()).unwrap_or(&self.resource)
    }
}

impl Object {
    pub(crate) fn of(kind: Kind, mut outline: Outline, factions: &Factions) -> Object {
        /// The row of `creaturespeed.2da`.
        const IMMOBILE: i64 = 1;
        let (x, y) = position(&outline);
        let corners = outline.list(Label::Corners).iter().map(position);
        let corners = corners.map(|(east, north)| (x + east, y + north)).collect();
        let is_creature = kind == Kind::Creature;
        let faction = outline.int(Label::Faction).filter(|_| is_creature).and_then(|number| factions.get(number));
        // A door opens either way. A placeable's second state is `closed`.
        let state = outline.int(Label::AnimationState);
        Object {
            kind,
            tag: outline.take_text(Label::Tag),
            name: name(&mut outline),
            blueprint: resource(&mut outline, Label::Blueprint),
            dialogue: resource(&mut outline, Label::Dialogue),
            position: (x, y),
            facing: facing(&outline),
            variables: variables(&outline),
            corners,
            link: link(&outline),
            hit_points: outline.int(Label::HitPoints).unwrap_or_default() as i32,
            gold: outline.int(Label::Gold).unwrap_or_default() as i32,
            faction: faction.map(|faction| faction.name.clone()).unwrap_or_default(),
            is_hostile: faction.is_some_and(|faction| faction.is_hostile),
            is_immobile: outline.int(Label::WalkRate) == Some(IMMOBILE),
            is_static: outline.flag(Label::Static),
            is_useable: outline.flag(Label::Useable),
            has_inventory: outline.flag(Label::HasInventory),
            is_locked: outline.flag(Label::Locked),
            is_open: matches!((kind, state), (Kind::Door, Some(1 | 2)) | (Kind::Placeable, Some(1))),
            is_plot: outline.flag(Label::Plot),
            scripts: is_creature.then(|| Box::new(handlers(&mut outline))),
            holds: held_by(outline, factions),
        }
    }

    pub fn variable(&self, name: &str) -> Option<&Value> {
        self.variables.iter().find(|(found, _)| found == name).map(|(_, value)| value)
    }
}

fn name(outline: &mut Outline) -> String {
    let first = outline.take_text(Label::Name);
    match outline.text(Label::LastName).trim() {
        "" if first.trim().len() == first.len() => first,
        last => format!("{} {last}", first.trim()).trim().into(),
    }
}

fn resource(outline: &mut Outline, label: Label) -> String {
    let mut name = outline.take_text(label);
    name.make_ascii_lowercase();
    if name.is_ascii() { name } else { name.to_lowercase() }
}

fn handlers(outline: &mut Outline) -> Handlers {
    Handlers {
        spawn: resource(outline, Label::SpawnScript),
        heartbeat: resource(outline, Label::HeartbeatScript),
        combat: outline.texts(Label::CombatScript).map(str::to_lowercase).collect(),
    }
}

pub(crate) fn position(outline: &Outline) -> (f32, f32) {
    (outline.float(Label::X).unwrap_or_default(), outline.float(Label::Y).unwrap_or_default())
}

/// Rounded, so that the platform's last digit makes no difference to a run.
pub(crate) fn facing(outline: &Outline) -> f32 {
    const NORTH: f64 = 90.0;
    let read = |label| outline.float(label).map(f64::from);
    let degrees = match read(Label::Bearing) {
        Some(bearing) => bearing.to_degrees() + NORTH,
        None => read(Label::FacingY).unwrap_or_default().atan2(read(Label::FacingX).unwrap_or_default()).to_degrees(),
    };
    ((degrees * 10.0).round().rem_euclid(3600.0).abs() / 10.0) as f32
}

/// What a store's page, or a bag with no tag, holds is held by its own holder.
fn held_by(outline: Outline, factions: &Factions) -> Vec<Object> {
    let mut held = Vec::with_capacity(outline.count_objects());
    for (kind, item) in outline.into_objects() {
        if item.text(Label::Tag).is_empty() {
            held.extend(held_by(item, factions));
        } else {
            held.push(Object::of(kind, item, factions));
        }
    }
    held
}

fn link(outline: &Outline) -> Option<Link> {
    let kind = match outline.int(Label::LinkedKind)? {
        1 => Kind::Door,
        2 => Kind::Waypoint,
        _ => return None,
    };
    let tag = outline.text(Label::LinkedTo);
    (!tag.is_empty()).then(|| Link { tag: tag.into(), kind })
}

fn variables(outline: &Outline) -> Vec<(String, Value)> {
    let variable = |variable: &Outline| {
        let value = match variable.int(Label::Type)? {
            1 => Value::Int(variable.int(Label::Value)? as i32),
            2 => Value::Float(variable.float(Label::Value)?),
            3 => Value::Text(variable.text(Label::Value).into()),
            _ => return None,
        };
        Some((variable.text(Label::Name).into(), value))
    };
    let listed = outline.list(Label::Variables);
    let mut variables = Vec::with_capacity(listed.len());
    variables.extend(listed.iter().filter_map(variable));
    variables
}
