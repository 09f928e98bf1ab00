//! The fields that matter of a resource, whether it is stored as GFF or as JSON.

use crate::Kind;

pub const LOAD_SCRIPT: &str = "Mod_OnModLoad";

/// What a field means. Kinds of object spell one meaning in several ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Tag,
    Name,
    LastName,
    Blueprint,
    Dialogue,
    X,
    Y,
    FacingX,
    FacingY,
    /// Radians anticlockwise from north.
    Bearing,
    Width,
    Height,
    Corners,
    LinkedTo,
    LinkedKind,
    HitPoints,
    Gold,
    WalkRate,
    Static,
    Useable,
    HasInventory,
    Locked,
    Plot,
    AnimationState,
    SpawnScript,
    HeartbeatScript,
    CombatScript,
    Objects(Kind),

    Variables,
    Type,
    Value,

    Faction,
    Factions,
    Reputations,
    JudgedFaction,
    JudgingFaction,
    Reputation,

    Quests,
    Stages,
    Id,

    LoadScript,
    /// A field of each struct in [`Label::Haks`], and in an old module a field of its own.
    Hak,
    Haks,
    StartArea,
    StartHour,
    DawnHour,
    DuskHour,
    MinutesPerHour,
}

impl Label {
    pub fn of(written: &[u8]) -> Option<Label> {
        Some(match written {
            b"Tag" => Label::Tag,
            b"Name" | b"FirstName" | b"LocName" | b"LocalizedName" | b"FactionName" => Label::Name,
            b"LastName" => Label::LastName,
            b"TemplateResRef" | b"ResRef" => Label::Blueprint,
            b"Conversation" => Label::Dialogue,
            b"X" | b"XPosition" | b"PointX" | b"Mod_Entry_X" => Label::X,
            b"Y" | b"YPosition" | b"PointY" | b"Mod_Entry_Y" => Label::Y,
            b"XOrientation" | b"Mod_Entry_Dir_X" => Label::FacingX,
            b"YOrientation" | b"Mod_Entry_Dir_Y" => Label::FacingY,
            b"Bearing" => Label::Bearing,
            b"Width" => Label::Width,
            b"Height" => Label::Height,
            b"Geometry" => Label::Corners,
            b"LinkedTo" => Label::LinkedTo,
            b"LinkedToFlags" => Label::LinkedKind,
            b"MaxHitPoints" | b"HP" => Label::HitPoints,
            b"Gold" => Label::Gold,
            b"WalkRate" => Label::WalkRate,
            b"Static" => Label::Static,
            b"Useable" => Label::Useable,
            b"HasInventory" => Label::HasInventory,
            b"Locked" => Label::Locked,
            b"Plot" => Label::Plot,
            b"AnimationState" => Label::AnimationState,
            b"ScriptSpawn" => Label::SpawnScript,
            b"ScriptHeartbeat" => Label::HeartbeatScript,
            b"ScriptEndRound" | b"ScriptAttacked" | b"ScriptOnNotice" => Label::CombatScript,
            b"Creature List" => Label::Objects(Kind::Creature),
            b"Placeable List" => Label::Objects(Kind::Placeable),
            b"Door List" => Label::Objects(Kind::Door),
            b"TriggerList" => Label::Objects(Kind::Trigger),
            b"WaypointList" => Label::Objects(Kind::Waypoint),
            b"List" | b"ItemList" | b"Equip_ItemList" => Label::Objects(Kind::Item),
            // A store's pages are a `StoreList` too, and have no tags.
            b"StoreList" => Label::Objects(Kind::Store),
            b"Encounter List" => Label::Objects(Kind::Encounter),
            b"SoundList" => Label::Objects(Kind::Sound),
            b"VarTable" => Label::Variables,
            b"Type" => Label::Type,
            b"Value" => Label::Value,
            b"FactionID" | b"Faction" => Label::Faction,
            b"FactionList" => Label::Factions,
            b"RepList" => Label::Reputations,
            b"FactionID1" => Label::JudgedFaction,
            b"FactionID2" => Label::JudgingFaction,
            b"FactionRep" => Label::Reputation,
            b"Categories" => Label::Quests,
            b"EntryList" => Label::Stages,
            b"ID" => Label::Id,
            b"Mod_Hak" => Label::Hak,
            b"Mod_HakList" => Label::Haks,
            b"Mod_Entry_Area" => Label::StartArea,
            b"Mod_StartHour" => Label::StartHour,
            b"Mod_DawnHour" => Label::DawnHour,
            b"Mod_DuskHour" => Label::DuskHour,
            b"Mod_MinPerHour" => Label::MinutesPerHour,
            _ if written == LOAD_SCRIPT.as_bytes() => Label::LoadScript,
            _ => return None,
        })
    }
}

#[derive(Debug, PartialEq)]
pub enum Field {
    Int(i64),
    Float(f32),
    /// Of a text in several languages, the first.
    Text(String),
    List(Vec<Outline>),
}

/// A field that is missing, or of another type than is asked for, counts as empty.
#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub fields: Vec<(Label, Field)>,
    /// What had to be assumed of a text file's encoding.
    pub guess: Option<bhv_files::Guess>,
}

impl Outline {
    fn field(&self, label: Label) -> Option<&Field> {
        self.fields.iter().find(|(found, _)| *found == label).map(|(_, field)| field)
    }

    pub fn int(&self, label: Label) -> Option<i64> {
        if let Field::Int(value) = self.field(label)? { Some(*value) } else { None }
    }

    pub fn flag(&self, label: Label) -> bool {
        self.int(label).is_some_and(|value| value != 0)
    }

    /// Always finite.
    pub fn float(&self, label: Label) -> Option<f32> {
        match *self.field(label)? {
            Field::Int(value) => Some(value as f32),
            Field::Float(value) if value.is_finite() => Some(value),
            _ => None,
        }
    }

    pub fn text(&self, label: Label) -> &str {
        self.texts(label).next().unwrap_or_default()
    }

    pub fn texts(&self, label: Label) -> impl Iterator<Item = &str> {
        self.fields.iter().filter_map(move |(found, field)| match field {
            Field::Text(text) if *found == label => Some(text.as_str()),
            _ => None,
        })
    }

    pub fn list(&self, label: Label) -> &[Outline] {
        if let Some(Field::List(members)) = self.field(label) { members } else { &[] }
    }

    /// Leaves it empty. A large module has too many texts to copy them.
    pub fn take_text(&mut self, label: Label) -> String {
        match self.fields.iter_mut().find(|(found, _)| *found == label) {
            Some((_, Field::Text(text))) => std::mem::take(text),
            _ => String::new(),
        }
    }

    pub fn count_objects(&self) -> usize {
        let count = |field: &(Label, Field)| match field {
            (Label::Objects(_), Field::List(members)) => members.len(),
            _ => 0,
        };
        self.fields.iter().map(count).sum()
    }

    /// The objects that an area has, or that an object holds.
    pub fn into_objects(self) -> impl Iterator<Item = (Kind, Outline)> {
        let lists = self.fields.into_iter().filter_map(|field| match field {
            (Label::Objects(kind), Field::List(members)) => Some((kind, members)),
            _ => None,
        });
        lists.flat_map(|(kind, members)| members.into_iter().map(move |member| (kind, member)))
    }
}
