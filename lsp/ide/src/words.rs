//! The keywords that start a line, with what each is for and a snippet of its usual shape.

pub struct Keyword {
    pub word: &'static str,
    pub snippet: &'static str,
    pub doc: &'static str,
}

const fn keyword(word: &'static str, snippet: &'static str, doc: &'static str) -> Keyword {
    Keyword { word, snippet, doc }
}

const BEFORE: Keyword =
    keyword("before", "before { $0 }", "Statements that run when the objects are placed, and nobody has spawned.");

#[rustfmt::skip]
pub static DECLARATIONS: &[Keyword] = &[
    keyword("cast", "cast @${1:tag} as $0", "Gives a role to every object that has a tag."),
    keyword("use", "use $0", "Brings a library's names into this file."),
    keyword("role", "role ${1:Name}($2) {\n\t$0\n}", "All that a character may do in one context."),
    keyword("task", "task ${1:Name}($2) {\n\t$0\n}", "A run of actions that makes sense as a whole. Interrupted, it starts again from its top."),
    keyword("behaviour", "behaviour ${1:Name}($2) {\n\t$0\n}", "A run of tasks. Interrupted, it goes on with the task it was in."),
    keyword("performance", "performance ${1:Name}($2) {\n\ton start become $0\n}", "Says which role is played when."),
    keyword("encounter", "encounter ${1:Name}($2) {\n\ton $0\n}", "For a thing that does not act, and only answers what happens to it."),
    keyword("motivation", "motivation ${1:Name} {\n\t${2:motive} = ${3:50}\n}", "Motives: numbers from 0 to 100 that a character's entries read and update."),
    keyword("topic", "topic ${1:name}", "Something that two characters can do together, or with `for 3 to 8` a group."),
    keyword("lines", "lines ${1:Name}($2) {\n\t\"$0\"\n}", "Texts to choose among by circumstance, none of which comes again too soon."),
    keyword("signal", "signal ${1:name}", "Something that one character raises and others hear."),
    keyword("cue", "cue ${1:name}($2) = $0", "Gives a name to something that an entry can wait for."),
    keyword("const", "const ${1:name} = $0", "Gives a name to a value."),
    keyword("var", "var ${1:name} = $0", "A story flag: one for the whole world, which the game can read and set."),
    keyword("agent", "agent var ${1:name} = $0", "A variable that each character has for its whole life."),
    keyword("object", "object var ${1:name} = $0", "A variable that every object has, and that anybody can read or change with a dot."),
    keyword("fn", "fn ${1:name}($2) -> ${3:Bool} = $0", "Gives a name to a calculation."),
    keyword("enum", "enum ${1:Name} { $0 }", "A type with a few named values."),
    keyword("objective", "objective ${1:Name}($2) {\n\t$0\n}", "Picks a role for one block of a schedule."),
    keyword("schedule", "schedule ${1:Name}($2) {\n\t$0\n}", "Gives each hour of the day an objective."),
    keyword("circumstance", "circumstance ${1:Name}($2) {\n\t$0\n}", "Picks a schedule at each midnight."),
    keyword("scene", "scene ${1:Name}(clock: ${2:09:00}) {\n\tarea ${3:place} {\n\t\t$0\n\t}\n}", "A small world for `bhvc sim` and for tests."),
    keyword("test", "test \"${1:what should happen}\" in ${2:Scene} {\n\texpect $0\n}", "Plays a scene with several seeds, and checks what happens."),
    keyword("demonstration", "demonstration for ${1:Role} { $0 }", "Shows a role with `learn imitation` its entries, in the order in which to choose them."),
    keyword("export", "export $0", "Keeps roles that no `cast` reaches, so that the game can spawn them by name."),
    keyword("private", "private $0", "Keeps the declaration after it to its own library."),
    keyword("extern", "extern $0", "Declares something that the game offers."),
];

#[rustfmt::skip]
pub static ENTRIES: &[Keyword] = &[
    keyword("proactive", "proactive $0", "A behaviour that may be drawn when the character is free."),
    keyword("on", "on $0", "Happens once, each time its cue fires or starts to hold."),
    keyword("reactive", "reactive $1 about $0", "The answer to a partner who starts this topic."),
    keyword("while", "while $1 do $0", "Interrupts with a behaviour, again and again while its cue holds."),
    keyword("always", "always $0", "A role whose entries are live in every role of this performance."),
    keyword("motivation", "motivation $0", "The motives that this role reads and updates."),
    keyword("var", "var ${1:name} = $0", "A variable of each character, set afresh each time the role is entered."),
    keyword("drop", "drop $0", "Leaves out an entry of the role that this one extends."),
    keyword("adapt", "adapt $1 { $0 }", "Replaces some clauses of an entry of the role that this one extends."),
    keyword("learn", "learn ${1:quickly} {\n\t$0\n}", "Replaces the role's weighted draw with a learned choice."),
    keyword("otherwise", "otherwise $0", "Serves when nothing else does."),
    BEFORE,
    keyword("area", "area ${1:name} {\n\t$0\n}", "A flat place in a scene, measured in metres."),
];

#[rustfmt::skip]
pub static STATEMENTS: &[Keyword] = &[
    keyword("if", "if $1 {\n\t$0\n}", "Does something only when a condition holds. `if let x = ..` opens an optional."),
    keyword("let", "let ${1:name} = $0", "Gives a name to a value, for the rest of the block."),
    keyword("repeat", "repeat ${1:3} {\n\t$0\n}", "Does something a number of times."),
    keyword("for", "for ${1:item} in $2 {\n\t$0\n}", "Does something for each item of a list."),
    keyword("raise", "raise $0", "Sends a signal: to itself, `to` somebody, or to all `within` a distance."),
    keyword("wait until", "wait until $0", "Waits for a condition. With `within`, it fails when the time is up, or runs its `else`."),
    keyword("try", "try {\n\t$0\n}", "An action that fails in here leads to `else`, and does not cancel the behaviour."),
    keyword("stop", "stop", "Ends the entry's whole behaviour here, as finished."),
    BEFORE,
    keyword("expect", "expect $0", "Fails the test unless this holds: now, `within` a time, or `throughout` one."),
    keyword("direct", "direct $1 {\n\t$0\n}", "Makes a creature do these actions, and waits for it."),
    keyword("assume", "assume $1 = $0", "Sets the answer that a question gives in this test. `_` stands for any argument."),
];

pub static WALL: Keyword =
    keyword("Wall", "Wall($0)", "A wall from one point to another, which nobody walks or sees through.");

#[rustfmt::skip]
pub static TOPIC_SETTINGS: &[Keyword] = &[
    keyword("patience", "patience = ${1:20s}", "How long a partner waits at a barrier before doing other things."),
    keyword("give_up", "give_up = ${1:40s}", "How long a partner may be neglected before the collaboration is cancelled."),
];
