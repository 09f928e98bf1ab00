/* The C API of bhv, for C99 and C++. Generated from the crate bhv-capi: do not edit.
 *
 * Text is UTF-8 and ends with a zero byte. Text, bytes and values that a call gives belong to bhv, and last until the
 * same thread's next call that gives any.
 *
 * A program may be shared by any threads; a world is used by one at a time. From inside an action or command, a host
 * may make any call on its world but bhv_get_outbox and those named bhv_world_*; from inside a question, only the
 * others named bhv_get_*. */

#ifndef BHV_H
#define BHV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What a value is, which says which of its fields counts. An optional is BHV_NONE or what it holds.
typedef uint32_t bhv_kind;

// A place, in metres. x and y span the ground. The host numbers its areas as it likes.
typedef struct bhv_location {
    uint32_t area;
    float x;
    float y;
    float z;
    float facing;
} bhv_location;

// It owns nothing. bhv copies what it is given before the call returns.
typedef struct bhv_value {
    bhv_kind kind;
    float real;
    int64_t integer;
    const char *text;
    const struct bhv_value *items;
    size_t count;
    struct bhv_location location;
} bhv_value;

// A handle to something in a world, which stays the same across saves. Zero is never one.
typedef uint32_t bhv_object;

// Names one action, for reporting its end. It stays good across saves.
typedef uint64_t bhv_ticket;

// What a call gives: BHV_OK, or why it was refused. bhv_last_error has the message.
typedef int32_t bhv_status;

typedef uint32_t bhv_engine;

// A handle. Zero is never one, and none is given out twice.
typedef uint64_t bhv_program;

// A handle, like a program's.
typedef uint64_t bhv_world;

// What a host's function is called with. It and its arguments last until the function returns.
typedef struct bhv_call {
    // The host's.
    void *user;
    // The binding's.
    void *data;
    bhv_world world;
    // For an action, what to give to bhv_finish or bhv_fail.
    bhv_ticket ticket;
    const struct bhv_value *args;
    size_t count;
    // Where a question puts its answer. Its text or items must outlive the function's return; they are then copied.
    struct bhv_value *answer;
    // `self`, in the code that made the call.
    bhv_object agent;
    // The id of the first `spoken` argument, to find its recording by, in any language. Null if there is none.
    const char *line_id;
} bhv_call;

// It must return normally: no exception or longjmp may leave it.
typedef void (*bhv_function)(const struct bhv_call *call);

typedef struct bhv_binding {
    // The extern, less `extern` and defaults: "action drive_to(target: Object)". Its kind and types are checked.
    const char *declaration;
    // Null for an action that goes to the outbox: see bhv_get_outbox. For any other extern, null leaves it unbound.
    bhv_function function;
    void *data;
} bhv_binding;

// The action with this ticket is no longer wanted. It cannot call into the world.
typedef void (*bhv_cancel)(void *user, bhv_ticket ticket);

// The game, as a world sees it. The bindings may cover more than a program uses. Events need none, and nor does an
// extern that has a fallback.
typedef struct bhv_host {
    void *user;
    const struct bhv_binding *bindings;
    size_t count;
    // May be null.
    bhv_cancel cancel;
} bhv_host;

typedef struct bhv_move {
    bhv_object object;
    struct bhv_location to;
} bhv_move;

// An argument of a role, by name.
typedef struct bhv_option {
    const char *name;
    struct bhv_value value;
} bhv_option;

typedef uint32_t bhv_tracing;

// An action for the host to start, or one to stop.
typedef struct bhv_posted {
    bhv_ticket ticket;
    const struct bhv_value *args;
    size_t count;
    // The action's index in the host's bindings.
    uint32_t binding;
    // For an action that is declared with `lasts`: how many milliseconds that is. Otherwise zero.
    uint32_t lasts;
    // The ticket's action is no longer wanted. Nothing but the ticket is filled in.
    bool is_cancelled;
} bhv_posted;

// Lines and columns count from 1, and columns count characters. The end is just after the last character.
typedef struct bhv_place {
    const char *file;
    uint32_t line;
    uint32_t column;
    uint32_t end_line;
    uint32_t end_column;
} bhv_place;

typedef struct bhv_label {
    struct bhv_place place;
    const char *text;
} bhv_label;

// An error or a warning of the compiler's.
typedef struct bhv_message {
    struct bhv_place place;
    // For `bhvc explain`, such as "E0302".
    const char *code;
    const char *text;
    // What to type. May be null.
    const char *help;
    // Other places that explain it.
    const struct bhv_label *labels;
    size_t label_count;
    bool is_error;
} bhv_message;

// All of it lasts until the same thread's next call that gives text, bytes or values.
typedef struct bhv_compilation {
    // For bhv_program_load. Null when any message is an error.
    const uint8_t *bundle;
    size_t size;
    const struct bhv_message *messages;
    size_t message_count;
} bhv_compilation;

typedef struct bhv_file {
    // Such as "people/guards.bhv".
    const char *name;
    const char *text;
} bhv_file;

#define BHV_OK 0

// A pointer is null, or a text is not UTF-8.
#define BHV_BAD_POINTER 1

// The program, world or object has been freed or removed, or never existed.
#define BHV_STALE 2

// The call cannot be made from inside this callback, or another thread is using the world. Several may read it at once.
#define BHV_BUSY 3

// A bundle or save is damaged, of another kind, or from a newer version; or a project cannot be read.
#define BHV_UNREADABLE 4

// The bindings do not match the program. The message lists every extern that does not.
#define BHV_EXTERNS 5

// The program has nothing of that name.
#define BHV_UNKNOWN_NAME 6

// A value is of the wrong type, or out of range.
#define BHV_WRONG_VALUE 7

#define BHV_NOT_AN_AGENT 8

#define BHV_ALREADY_AN_AGENT 9

// The JIT is not in this build, or does not run on this machine.
#define BHV_NO_JIT 10

#define BHV_LIMIT 11

// A fault in bhv itself. The world that it happened in can only be freed.
#define BHV_INTERNAL 12

// The source has errors.
#define BHV_SOURCE_ERRORS 13

// The compiler is not in this build.
#define BHV_NO_COMPILER 14

// The JIT, if this build has it and the system allows it. On Apple's systems, the interpreter.
#define BHV_ENGINE_DEFAULT 0

#define BHV_ENGINE_JIT 1

#define BHV_ENGINE_INTERPRETER 2

#define BHV_TRACE_OFF 0

// What happened.
#define BHV_TRACE_EVENTS 1

// Also why: every draw, and each entry's weight or the reason that it was not possible.
#define BHV_TRACE_REASONS 2

#define BHV_NONE 0

// `integer`: 0 or 1.
#define BHV_BOOL 1

// `integer`: an Int, or a Time in minutes since midnight.
#define BHV_INT 2

// `real`: a Float, or a Distance in metres.
#define BHV_FLOAT 3

// `text`
#define BHV_TEXT 4

// `integer`: milliseconds. A Moment is the time from the beginning of the world.
#define BHV_DURATION 5

// `location`
#define BHV_LOCATION 6

// `integer`
#define BHV_OBJECT 7

// `text`: the name of a value of an enum.
#define BHV_VARIANT 8

// `integer`: 32 bits of an `extern type`.
#define BHV_OPAQUE 9

// `items` and `count`
#define BHV_LIST 10

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last refused call was refused. Never null; it lasts until the next refusal.
const char *bhv_last_error(void);

// The version of the library, such as "0.1.0".
const char *bhv_version(void);

struct bhv_value bhv_of_none(void);

struct bhv_value bhv_of_bool(bool value);

struct bhv_value bhv_of_int(int32_t value);

struct bhv_value bhv_of_float(float real);

struct bhv_value bhv_of_text(const char *text);

struct bhv_value bhv_of_duration(uint32_t milliseconds);

struct bhv_value bhv_of_location(struct bhv_location location);

struct bhv_value bhv_of_object(bhv_object object);

struct bhv_value bhv_of_variant(const char *name);

struct bhv_value bhv_of_opaque(uint32_t bits);

struct bhv_value bhv_of_list(const struct bhv_value *items, size_t count);

// A small number, for indexing the host's own tables. It is reused once the object is removed.
uint32_t bhv_object_index(bhv_object object);

// Whose action it is.
bhv_object bhv_ticket_agent(bhv_ticket ticket);

// Loads a bundle made by `bhvc emit --target bundle`. All of it is checked before any of it is compiled.
bhv_status bhv_program_load(const uint8_t *bundle, size_t size, bhv_engine engine, bhv_program *program);

// Its worlds run on, and its code is freed with the last of them.
bhv_status bhv_program_free(bhv_program program);

// `host` and its bindings are copied. Every agent's random numbers follow from `seed`.
bhv_status bhv_world_new(bhv_program program, const struct bhv_host *host, uint32_t seed, bhv_world *world);

// It calls none of the host's functions.
bhv_status bhv_world_free(bhv_world world);

// Carries out what the host has reported and ordered since the last step, and lets this much time pass.
bhv_status bhv_world_step(bhv_world world, uint32_t milliseconds);

// The whole state. The host saves its own side, with the objects and tickets that it holds.
bhv_status bhv_world_save(bhv_world world, const uint8_t **save, size_t *size);

// Goes on from a save, which may be of an earlier edit of the program. Restore the host's own side first. Actions
// that were under way, and are not in the save, are cancelled.
// `lost`, which may be null, lists what no longer exists, one a line. After a refusal, the world is as it was.
bhv_status bhv_world_load(bhv_world world, const uint8_t *save, size_t size, const char **lost);

// Goes on with another edit of the program, as if from a save. With a null `host`, the one it has is kept.
// After a refusal, the old program is still running.
bhv_status bhv_world_reload(bhv_world world, bhv_program program, const struct bhv_host *host, const char **lost);

// Adds an object of a built-in kind, such as "Creature", or of one that the program declares.
bhv_status bhv_add_object(bhv_world world,
                          const char *kind,
                          const char *tag,
                          struct bhv_location at,
                          bhv_object *object);

// A carried item is where its holder is: the host moves it along.
bhv_status bhv_move_object(bhv_world world, bhv_object object, struct bhv_location to);

// As bhv_move_object for each, at a fraction of the cost. If any is refused, the others are still moved, and the
// status is that of the first refusal.
bhv_status bhv_move_objects(bhv_world world, const struct bhv_move *moves, size_t count);

// Pushes the answer to a question of yes or no about one object, such as "is_player", so that the question's function
// is no longer called for that object. Push it again whenever it changes. One that the program does not use is ignored.
bhv_status bhv_set_answer(bhv_world world, const char *question, bhv_object object, bool answer);

// If it is an agent, it is despawned.
bhv_status bhv_remove_object(bhv_world world, bhv_object object);

// Makes the object an agent, as the program's casts say. `is_cast`, which may be null, tells whether any names its tag.
bhv_status bhv_spawn(bhv_world world, bhv_object object, bool *is_cast);

// Makes the object an agent in a role or performance. Options left out take their defaults.
bhv_status bhv_spawn_as(bhv_world world,
                        bhv_object object,
                        const char *role,
                        const struct bhv_option *options,
                        size_t count);

// Cancels all that the agent has queued and forgets its state. The object stays.
bhv_status bhv_despawn(bhv_world world, bhv_object object);

// A dead agent has all its behaviours cancelled, and keeps its state.
bhv_status bhv_set_alive(bhv_world world, bhv_object object, bool alive);

// Interrupts the agent until bhv_resume; its task then starts again.
bhv_status bhv_suspend(bhv_world world, bhv_object object);

bhv_status bhv_resume(bhv_world world, bhv_object object);

// The action has ended well. A report about an action that has already ended is ignored.
bhv_status bhv_finish(bhv_world world, bhv_ticket ticket);

// As bhv_finish for each, at a fraction of the cost.
bhv_status bhv_finish_all(bhv_world world, const bhv_ticket *tickets, size_t count);

// The action cannot be done, which cancels its behaviour.
bhv_status bhv_fail(bhv_world world, bhv_ticket ticket);

// A long action is getting somewhere, so it is not stuck.
bhv_status bhv_progress(bhv_world world, bhv_ticket ticket);

// Sends an `extern event`: its arguments, then what it carries. One that the program does not use is ignored.
bhv_status bhv_send_event(bhv_world world, const char *name, const struct bhv_value *values, size_t count);

// Raises a signal to one agent, or to all if `to` is zero.
bhv_status bhv_raise(bhv_world world, const char *name, const struct bhv_value *values, size_t count, bhv_object to);

// Sets a story flag: a `var` at the top level.
bhv_status bhv_set_flag(bhv_world world, const char *name, struct bhv_value value);

// Sets an `object var` of any object, agent or not.
bhv_status bhv_set_var(bhv_world world, bhv_object object, const char *name, struct bhv_value value);

// The value is kept within 0 to 100.
bhv_status bhv_set_motive(bhv_world world, bhv_object object, const char *name, float value);

// Chooses one of bhv_get_languages, or with null the texts as they were written. It changes only what is spoken. A save
// does not hold it, and a load leaves it as it is.
bhv_status bhv_set_language(bhv_world world, const char *name);

// Sets the game clock: the day (from 0), and the minute of that day.
bhv_status bhv_set_clock(bhv_world world, uint32_t day, uint32_t minute);

// How long a game hour lasts; 2 minutes at first. With zero, only bhv_set_clock moves the clock.
bhv_status bhv_set_hour_length(bhv_world world, uint32_t milliseconds);

// It changes no result. While it is on, call bhv_take_trace after each step.
bhv_status bhv_set_tracing(bhv_world world, bhv_tracing tracing);

// While tracing is on, adds the clock, the objects and their moves to the trace this often, for the replay's map; with
// zero, no longer. Each time it looks at every object.
bhv_status bhv_trace_positions(bhv_world world, uint32_t milliseconds);

// Puts a `say` line in the trace.
bhv_status bhv_trace_speech(bhv_world world, bhv_object object, const char *text);

// Says whether the object's part of the world is loaded. One that is absent keeps its handle, its variables and its
// place in others' arguments. Searches miss it, and actions on it fail. An absent agent costs nothing, and on its
// return takes up what the hour calls for.
bhv_status bhv_set_present(bhv_world world, bhv_object object, bool is_present);

// Gives BHV_STALE for an object that is gone.
bhv_status bhv_get_present(bhv_world world, bhv_object object, bool *is_present);

// Gives an object a beat of its own, for whenever it is an agent; with zero, the program's again. It may be as long as
// the program's `stuck`. A step looks at each different length, so use only a few.
bhv_status bhv_set_beat(bhv_world world, bhv_object object, uint32_t milliseconds);

// One agent's motives, variables, cooldowns and what it has learned, for bhv_load_agent in another world.
bhv_status bhv_save_agent(bhv_world world, bhv_object object, const uint8_t **save, size_t *size);

// Has an object that is yet to spawn go on from bhv_save_agent when it does. Other objects are found by their tags.
// What has no place in this world is listed among the warnings then.
bhv_status bhv_load_agent(bhv_world world, bhv_object object, const uint8_t *save, size_t size);

// The actions bound with a null function that the last step, load or reload started, and every action that it
// cancelled, in order. Go through them after each of those, and before saving: the next one replaces them. The array
// and its arguments last until the next bhv_get_outbox on this world, or until the world is freed.
bhv_status bhv_get_outbox(bhv_world world, const struct bhv_posted **posted, size_t *count);

// The time since the world began.
bhv_status bhv_get_time(bhv_world world, uint64_t *milliseconds);

bhv_status bhv_get_clock(bhv_world world, uint32_t *day, uint32_t *minute);

// Gives BHV_STALE for an object that is gone.
bhv_status bhv_get_location(bhv_world world, bhv_object object, struct bhv_location *at);

// What the trace calls it: its tag, followed by #1, #2 and so on when several share that.
bhv_status bhv_get_name(bhv_world world, bhv_object object, const char **name);

bhv_status bhv_get_flag(bhv_world world, const char *name, struct bhv_value *value);

// Reads an `object var`.
bhv_status bhv_get_var(bhv_world world, bhv_object object, const char *name, struct bhv_value *value);

bhv_status bhv_get_motive(bhv_world world, bhv_object object, const char *name, float *value);

// The names of the program's translations, one a line.
bhv_status bhv_get_languages(bhv_world world, const char **names);

// Empty while the texts are spoken as they were written.
bhv_status bhv_get_language(bhv_world world, const char **name);

// The agent's live roles and performances, one a line.
bhv_status bhv_get_roles(bhv_world world, bhv_object object, const char **names);

// What the agent attends to, one name a line: the entry, then the behaviours and tasks it is in. Empty when idle.
bhv_status bhv_get_doing(bhv_world world, bhv_object object, const char **names);

// The trace since the last call, as JSON Lines.
bhv_status bhv_take_trace(bhv_world world, const char **json);

// Run-time warnings since the last call, such as a division by zero, one a line.
bhv_status bhv_take_warnings(bhv_world world, const char **warnings);

// All that a host can name in the program, as JSON: its "externs", exported "roles" with their options, "flags",
// "object_vars", "signals", "enums", "kinds" and "languages".
bhv_status bhv_program_describe(bhv_program program, const char **json);

// One agent's present state, as JSON: its live "roles" with their variables, "doing", "motives", "agent_vars",
// "object_vars", "is_suspended" and "is_dead".
bhv_status bhv_get_description(bhv_world world, bhv_object object, const char **json);

// Compiles a .bhv file or a project folder, less its scenes and tests. With errors in it, the status is
// BHV_SOURCE_ERRORS: `result` has them as data, and bhv_last_error as text. A library that was built without the
// feature `compile` gives BHV_NO_COMPILER.
bhv_status bhv_compile_project(const char *path, struct bhv_compilation *result);

// As bhv_compile_project, from texts, and reads no disk. The files whose names end in .bhv are the sources. A bhv.toml
// may be among them, with the translations and tables that it names, but no libraries.
bhv_status bhv_compile_files(const struct bhv_file *files, size_t count, struct bhv_compilation *result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BHV_H */
