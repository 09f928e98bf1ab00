@icon("../icon.svg")
class_name BhvWorldCore
extends Node
## The part of [BhvWorld] that runs a program. Extend it directly for a game that uses nothing of std.world.

## The program was edited while the game ran, and has been taken up in place.
signal reloaded

const _Methods := preload("methods.gd")
const _Overlay := preload("overlay.gd")
const _Roster := preload("roster.gd")
const _Runner := preload("runner.gd")
const _Saves := preload("saves.gd")

const _GROUP := &"bhv_worlds"
const _TRACE_ARGUMENT := "--bhv-trace="
const _SECONDS_BETWEEN_POSITIONS := 0.25
const _MILLISECONDS_BETWEEN_LOOKS := 500

## Any .bhv file of the program.
@export var program: BhvProgram
## The story flags that start with another value than the program gives them.
@export var flags: Dictionary = {}
## One of the program's translations. Left empty, texts are spoken as they were written.
@export var language := "":
	set(name):
		language = name
		if _vm:
			_vm.set_language(name)
## The scenes that the program can spawn, by name. Each has a [BhvObject] as a child of its root.
@export var blueprints: Dictionary[String, PackedScene] = {}
## All the program's random numbers follow from it. With 0, each run has another.
@export var random_seed := 0
## For a 2D game.
@export_range(1, 1000, 1, "or_greater") var pixels_per_metre := 32.0

@export_group("Clock")
## The hour at which the game begins.
@export_range(0, 24, 0.25) var start_hour := 8.0
## How long a game hour lasts. With 0, only [method set_time] moves the clock.
@export_range(0, 3600, 1, "suffix:s") var hour_length := 120.0:
	set(seconds):
		hour_length = seconds
		if _vm:
			_vm.set_hour_length(seconds)

@export_group("Debugging")
## Shows over each character what it is doing.
@export var shows_labels := false:
	set(is_on):
		shows_labels = is_on
		if is_on and is_node_ready():
			_get_overlay().queue_redraw()
## Where to write a trace, for [code]bhvc replay[/code]. So does [code]-- --bhv-trace=FILE[/code] on the command line.
@export_global_file("*.jsonl") var trace_file := ""

## The length of the last step, in seconds.
var step_length := 0.0
## Milliseconds since the world began.
var time := 0

# The rest is for the addon. There is no VM until the program has compiled.
var _vm: BhvVm
var _description := {}
var _methods := {}
var _needs_binding := false
var _areas := PackedStringArray([""])
var _roster := _Roster.new(self)
var _runner := _Runner.new(self)
## Stands for an object that is not there.
var _nobody := BhvObject.new()

var _bundle := PackedByteArray()
var _spare := 0.0
var _next_look := 0
var _is_stepping := false
var _trace: FileAccess
var _overlay: _Overlay
var _warned := {}


## The world that a node belongs to: the one whose parent is nearest above it, or else the first, such as an autoload.
static func of(node: Node) -> BhvWorldCore:
	var worlds := node.get_tree().get_nodes_in_group(_GROUP)
	var above := node.get_parent()
	while above and worlds.size() > 1:
		for world in worlds:
			if world.get_parent() == above:
				return world
		above = above.get_parent()
	return worlds[0] if worlds else null


# These are notifications, so that a script that extends this need not call super.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			add_to_group(_GROUP)
		NOTIFICATION_READY:
			set_physics_process(true)
			shows_labels = shows_labels
		NOTIFICATION_PHYSICS_PROCESS:
			_look_for_edits()
			step(get_physics_process_delta_time())
		NOTIFICATION_PREDELETE:
			_runner.abandon()
			for record: _Roster.Record in _roster.by_id.values():
				_roster.free_kept(record)
			_nobody.free()


## Lets time pass. The physics clock calls this, unless physics processing is turned off.
func step(seconds: float) -> void:
	if not _is_between_steps("step") or not admit():
		return
	_is_stepping = true
	_spare += maxf(seconds, 0.0) * 1000.0
	var milliseconds := floori(_spare + 0.0001)
	_spare -= milliseconds
	step_length = seconds
	time += milliseconds
	_runner.resume_due()
	_sense()
	_runner.take_up(_vm.step(milliseconds))
	_is_stepping = false
	if _trace:
		_trace.store_buffer(_vm.take_trace())
		_trace.flush()


## Takes in the objects that have entered the tree, which the next step would do. False if no program is running.
func admit() -> bool:
	if not _vm and not _start():
		return false
	if is_inside_tree() and get_tree().has_group(_Roster.ARRIVING):
		_roster.admit(_roster.waiting())
	if _needs_binding and not _is_stepping:
		_bind(_bundle)
	return true


## The whole world, with every object's place and state. It is empty if it cannot be made.
func save() -> PackedByteArray:
	return _Saves.write(self) if _is_between_steps("save") and admit() else PackedByteArray()


## Goes on from [method save], which may be of an earlier edit of the program. After an error, nothing has changed.
func load(bytes: PackedByteArray) -> Error:
	return _Saves.read(self, bytes) if _is_between_steps("load") and admit() else ERR_UNAVAILABLE


func get_flag(flag: String) -> Variant:
	return _vm.flag(flag) if admit() else null


func set_flag(flag: String, value: Variant) -> void:
	if admit():
		_vm.set_flag(flag, value)


## Sends an extern event: its arguments, and then what it carries.
func send_event(event: String, values: Array = []) -> void:
	if admit():
		_vm.send_event(event, values)


## Raises one of the program's signals, to one agent or to all.
func raise(signal_name: String, values: Array = [], to: BhvObject = null) -> void:
	if admit() and (not to or to._handle):
		_vm.raise(signal_name, values, to._handle if to else 0)


## How many midnights have passed.
func get_day() -> int:
	return _vm.clock().x if admit() else 0


## Minutes since midnight.
func get_minute() -> int:
	return _vm.clock().y if admit() else roundi(start_hour * 60.0)


func set_time(day: int, minute: int) -> void:
	if admit():
		_vm.set_clock(maxi(day, 0), maxi(minute, 0))


## In the method of a command: the id of the line that it speaks, to find a recording by.
func get_line_id() -> String:
	return _vm.line_id() if _vm else ""


## The present objects that have the tag.
func find_all(tag: String) -> Array[BhvObject]:
	admit()
	return Array(_roster.by_tag.get(tag, []), TYPE_OBJECT, &"Node", BhvObject)


## The first of those, or null.
func find(tag: String) -> BhvObject:
	var all := find_all(tag)
	return all[0] if all else null


## From the ground in metres to a 2D game's pixels.
func to_pixels(position: Vector3) -> Vector2:
	return Vector2(position.x, position.z) * pixels_per_metre


func to_metres(pixels: Vector2) -> Vector3:
	return Vector3(pixels.x, 0.0, pixels.y) / pixels_per_metre


## For a [BhvLocation].
func get_area_number(area: String) -> int:
	if area not in _areas:
		_areas.append(area)
	return _areas.find(area)


func get_area_name(number: int) -> String:
	return _areas[number] if number >= 0 and number < _areas.size() else ""


func _get_overlay() -> _Overlay:
	if not _overlay:
		var layer := CanvasLayer.new()
		layer.layer = 0
		_overlay = _Overlay.new(self)
		layer.add_child(_overlay)
		add_child(layer, false, INTERNAL_MODE_BACK)
	return _overlay


## Puts it beside the world, and gives its object, which has not been taken in yet. Null if there is no such scene.
func _instantiate_blueprint(blueprint: String) -> BhvObject:
	var scene: PackedScene = blueprints.get(blueprint)
	var body := scene.instantiate() if scene else null
	for child in body.get_children() if body else []:
		if child is BhvObject:
			get_parent().add_child(body, true)
			return child
	_warn_once('the world\'s blueprints have no scene "%s" with a BhvObject under its root' % blueprint)
	if body:
		body.free()
	return null


func _warn_once(text: String) -> void:
	if text not in _warned:
		_warned[text] = true
		push_warning("bhv: " + text)


## Called in each step, before the program runs.
func _sense() -> void:
	pass


## The questions about objects whose answers are kept until [method BhvVm.forget_answers].
func _get_steady_questions() -> PackedStringArray:
	return []


func _is_between_steps(what: String) -> bool:
	if _is_stepping:
		push_error("bhv: %s() cannot be called from inside the world's step: use call_deferred" % what)
	return not _is_stepping


func _start() -> bool:
	if not is_inside_tree():
		return false
	if not program:
		_warn_once("%s has no program: drag a .bhv file to it in the inspector" % get_path())
	if not program or program.get_bundle().is_empty() or program.get_bundle() == _bundle:
		return false
	_description = program.get_description()
	for object in _roster.waiting():
		_roster.note_script(object.get_script())
	if not _bind(program.get_bundle()):
		return false
	_vm.set_pixels_per_metre(pixels_per_metre)
	_vm.set_hour_length(hour_length)
	_vm.set_clock(0, roundi(start_hour * 60.0))
	_vm.set_language(language)
	_open_trace()
	_roster.admit(_roster.waiting())
	for flag: String in flags:
		_vm.set_flag(flag, BhvObject._resolve(self, flags[flag]))
	return true


func _bind(bundle: PackedByteArray) -> bool:
	_bundle = bundle
	_needs_binding = false
	_methods = _Methods.find(get_script(), _description.externs)
	var served := _methods.duplicate()
	var overridden := _Methods.find(get_script(), _description.externs, true)
	for extern: String in _roster.served():
		served.get_or_add(extern, "")
		overridden[extern] = ""
	var steady := PackedStringArray()
	for question in _get_steady_questions():
		if question not in overridden:
			steady.append(question)
	for fault in _Methods.faults(_description.externs, get_script(), _roster.scripts()):
		_warn_once(fault)
	if not _vm:
		_vm = BhvVm.create(bundle, self, served, steady, random_seed if random_seed else randi())
		return _vm != null
	var is_bound := _vm.reload(bundle, self, served, steady)
	if is_bound:
		_runner.take_up(_vm.outbox())
	return is_bound


func _look_for_edits() -> void:
	if not program or not OS.has_feature("editor") or Time.get_ticks_msec() < _next_look:
		return
	_next_look = Time.get_ticks_msec() + _MILLISECONDS_BETWEEN_LOOKS
	program.refresh()
	var bundle := program.get_bundle()
	if not _vm or bundle.is_empty() or bundle == _bundle:
		return
	_description = program.get_description()
	_roster.find_methods_again()
	if _bind(bundle):
		for object in _roster.all_present():
			_roster.link(object)
			object._tell_world()
		reloaded.emit()


func _open_trace() -> void:
	var path := trace_file
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with(_TRACE_ARGUMENT) and get_tree().get_first_node_in_group(_GROUP) == self:
			path = argument.trim_prefix(_TRACE_ARGUMENT)
	if path.is_empty():
		return
	_trace = FileAccess.open(path, FileAccess.WRITE)
	if _trace:
		_vm.start_tracing(_SECONDS_BETWEEN_POSITIONS)
	else:
		push_error("bhv: cannot write the trace to %s: %s" % [path, error_string(FileAccess.get_open_error())])
