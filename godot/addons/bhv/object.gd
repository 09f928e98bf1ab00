@icon("icon.svg")
class_name BhvObject
extends Node
## Makes its parent, a Node3D or a Node2D, one of a [BhvWorld]'s objects.
##
## Out of the tree it is absent, and keeps its state. It is gone for good when its own parent is queued for deletion.
## A script that extends it may serve externs for this agent alone.

signal spoke(text: String, volume: StringName)
## For an AnimationTree. An AnimationPlayer or an animated sprite under the parent is played without it.
signal animation_changed(animation: StringName)
signal open_changed(is_open: bool)
signal used(by: BhvObject)
signal damaged(amount: int, by: BhvObject)
signal died(killer: BhvObject)

const _Body := preload("core/body.gd")
const _Body2D := preload("core/body_2d.gd")

const _META := &"bhv_object"
const _THINGS: Array[String] = ["Placeable", "Item", "Door", "Trigger", "Waypoint"]
const _SAVED: Array[String] = [
	"area",
	"faction",
	"is_player",
	"is_hidden",
	"hit_points",
	"max_hit_points",
	"gold",
	"is_open",
	"is_locked",
	"is_dead",
	"is_equipped",
	"journal",
]
## A save names these without their underscore.
const _SAVED_PRIVATELY: Array[String] = [
	"suspensions",
	"holder_id",
	"enemies",
	"seen",
	"hasted_until",
	"fighting_until",
	"talks_with",
	"is_held_in_talk",
]

## Creature, Placeable, Item, Door, Trigger, Waypoint, or a kind that the program declares.
@export var kind := "Creature"
## The program calls it @tag. Left empty, it is the parent's name in snake_case.
@export var tag := ""
## One that the program exports. Left empty, it plays what its tag is cast as, if anything.
@export var role := ""
@export var options: Dictionary = {}
## The object variables that start with another value than the program gives them.
@export var variables: Dictionary = {}

@export_group("Identity")
## What the player sees it called. Left empty, it is the parent's name.
@export var display_name := ""
## By this, saves and reloaded scenes know it again. Left empty, it is the parent's path.
@export var id := ""
## Objects in different areas do not sense each other.
@export var area := "":
	set(value):
		area = value
		sync()

@export_group("Creature")
@export var is_player := false:
	set(value):
		is_player = value
		_forget_answers()
## Those of one faction are friends. Those of "hostile" are the enemies of all others.
@export var faction := "":
	set(value):
		faction = value
		_forget_answers()
@export var is_undead := false
@export_range(0, 10, 0.05, "or_greater", "suffix:m/s") var walk_speed := 1.75
@export_range(0, 10, 0.05, "or_greater", "suffix:m/s") var run_speed := 3.5
## Whether the parent is rotated to face. Turn it off for a sprite that stays upright.
@export var turns_parent := true
## From the parent's origin to just over its head, for its eyes and its speech.
@export_range(0, 5, 0.05, "or_greater", "suffix:m") var height := 1.9
@export_range(0, 100, 0.5, "or_greater", "suffix:m") var sight := 20.0
@export_range(0, 360, 1, "suffix:°") var view := 360.0
## Nobody sees it.
@export var is_hidden := false
@export var hit_points := 10
@export var max_hit_points := 10
## What its blow takes from another's hit points.
@export var attack_damage := 3
@export var gold := 0

@export_group("Thing")
## It plays the animations Open and Close. An open door stops nothing, and is hidden if it has no such animation.
@export var is_open := false:
	set(value):
		if value != is_open:
			is_open = value
			_show_openness()
			open_changed.emit(value)
@export var is_locked := false
## For an item: the creature or container that has it. Meanwhile its parent is hidden.
@export var holder: BhvObject:
	get:
		return world._roster.present_by_id(_holder_id) if _is_linked() else _first_holder
	set(value):
		if _is_linked():
			_holder_id = value.id if value else ""
		else:
			_first_holder = value

## Null until a world has taken it in, which is at that world's next step.
var world: BhvWorldCore
var is_present := false
var is_dead := false:
	set(value):
		if value != is_dead:
			is_dead = value
			_show_life()
var is_equipped := false
## What it is doing for the program, if anything.
var action: BhvAction
## The last that was asked for.
var animation := &""
## By quest: its stage.
var journal := {}

# The rest is for the addon. Other objects are named by their ids.
var _handle := 0
var _body: _Body
var _methods := {}
var _has_posed := false
var _holder_id := "":
	set(value):
		if value != _holder_id:
			_holder_id = value
			get_parent().visible = value.is_empty()
			sync()
var _enemies := {}
var _seen := {}
var _hasted_until := 0
var _fighting_until := 0
var _talks_with := ""
var _is_held_in_talk := false
## How far its origin is above the navigation mesh.
var _lift := NAN

var _direction := Vector3.BACK
var _first_holder: BhvObject
var _suspensions := 0
var _brought := PackedByteArray()
var _closed_layer := 0
var _animator: Node
var _animations: Dictionary[String, String] = {}


## The object that a node is, or is a part of. Null if there is none.
static func of(node: Node) -> BhvObject:
	while node and node is not BhvObject and not node.has_meta(_META):
		node = node.get_parent()
	return node.get_meta(_META) if node and node is not BhvObject else node


## An option or a variable as the inspector holds it, with objects in place of paths and of their parents.
static func _resolve(from: Node, value: Variant) -> Variant:
	if value is Array:
		return Array(value, TYPE_NIL, &"", null).map(func(item: Variant) -> Variant: return _resolve(from, item))
	if value is not NodePath and value is not Node:
		return value
	var node: Node = from.get_node_or_null(value) if value is NodePath else value
	var object: BhvObject = node.get_meta(_META) if node and node.has_meta(_META) else node as BhvObject
	if not object and (value is Node or not value.is_empty()):
		push_warning("bhv: %s names %s, which is not in the tree or has no BhvObject" % [from.get_path(), value])
	return object


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			_enter()
		NOTIFICATION_READY:
			_find_animations()
			if is_open:
				_show_openness()
			elif kind not in _THINGS:
				_rest()
		NOTIFICATION_EXIT_TREE:
			remove_from_group(BhvWorldCore._Roster.ARRIVING)
			if is_present and is_instance_valid(world):
				world._roster.leave(self)
			is_present = false
		NOTIFICATION_PREDELETE:
			if _body and is_instance_valid(_body.node):
				_body.node.remove_meta(_META)


## Reads an object variable.
func get_var(variable: String) -> Variant:
	return world._vm.variable(_handle, variable) if _join() else variables.get(variable)


func set_var(variable: String, value: Variant) -> void:
	if _is_linked():
		world._vm.set_variable(_handle, variable, value)
	else:
		variables = variables.merged({variable: value}, true)


func get_motive(motive: String) -> float:
	return world._vm.motive(_handle, motive) if _join() else 0.0


func set_motive(motive: String, value: float) -> void:
	if _join():
		world._vm.set_motive(_handle, motive, value)


## Drops all that it was doing, and starts afresh in another role that the program exports.
func play_role(new_role: String, new_options: Dictionary = {}) -> void:
	role = new_role
	options = new_options
	if _is_linked():
		if world._vm.is_agent(_handle):
			world._vm.despawn(_handle)
		_spawn()


## Holds the agent, for a cutscene say, until each call has had its [method resume].
func suspend() -> void:
	_suspensions += 1
	if _suspensions == 1 and _is_an_agent():
		world._vm.set_suspended(_handle, true)


func resume() -> void:
	_suspensions = maxi(_suspensions - 1, 0)
	if _suspensions == 0 and _is_an_agent():
		world._vm.set_suspended(_handle, false)


## How often it tests what it watches for. Give those that are far away a long one; 0 is the program's own.
func set_beat(seconds: float) -> void:
	if _join():
		world._vm.set_beat(_handle, seconds)


## The entry that it attends to, and then the behaviours and tasks that it is in.
func get_doing() -> PackedStringArray:
	return world._vm.doing(_handle) if _is_linked() else PackedStringArray()


## Its "roles" with their variables, "doing", "motives", "agent_vars" and "object_vars". Empty if it is no agent.
func describe() -> Dictionary:
	return world._vm.describe(_handle) if _is_linked() else {}


## Its motives, its variables and what it has learned, for [method load_agent] in another world.
func save_agent() -> PackedByteArray:
	return world._vm.save_agent(_handle) if _join() else PackedByteArray()


## Call it before a world has taken the object in.
func load_agent(bytes: PackedByteArray) -> void:
	if _is_linked():
		push_error("bhv: load_agent() must be called before @%s has been taken in by a world" % tag)
	else:
		_brought = bytes


## In metres. What is carried is where its holder is.
func get_position() -> Vector3:
	var carrier := holder if _holder_id else null
	return carrier.get_position() if carrier else _body.get_position()


func get_direction() -> Vector3:
	return _body.get_direction() if turns_parent else _direction


func set_direction(direction: Vector3) -> void:
	var level := Vector3(direction.x, 0.0, direction.z)
	if level.is_zero_approx():
		return
	_direction = level.normalized()
	if turns_parent:
		_body.set_direction(_direction)
	else:
		sync()


## Each step of a walk. Override it to move by physics or to avoid others.
func step_to(position: Vector3) -> void:
	_body.set_position(position)


## Tells the world where it is now. By itself, it looks twice a second, or eight times at a creature with no role.
func sync() -> void:
	if is_present:
		var carrier: BhvWorldCore._Roster.Record = world._roster.by_id.get(_holder_id)
		var direction := Vector3.ZERO if turns_parent else _direction
		world._vm.place(_handle, world.get_area_number(area), carrier.handle if carrier else 0, direction)


## Plays the animation of that name, in any case, or else Idle.
func play_animation(wanted: StringName) -> void:
	_has_posed = true
	if wanted == animation and (not _animator or _animator.is_playing()):
		return
	animation = wanted
	animation_changed.emit(wanted)
	if _animator:
		var found: String = _animations.get(_plain_name(wanted), _animations.get("idle", ""))
		if found:
			_animator.play(found)


## All that a save or a freed scene keeps of it. Override it, with [method load_state], to add plain values of your own.
func save_state() -> Dictionary:
	var state := {"position": _body.get_position(), "direction": get_direction()}
	for key in _SAVED:
		state[key] = get(key)
	for key in _SAVED_PRIVATELY:
		state[key] = get("_" + key)
	return state.duplicate(true)


func load_state(state: Dictionary) -> void:
	# A door's own animation may turn it.
	if kind != "Door":
		_body.set_position(state.position)
		if not get_direction().is_equal_approx(state.direction):
			set_direction(state.direction)
		get_parent().reset_physics_interpolation()
	var own := state.duplicate(true)
	for key in _SAVED:
		set(key, own.get(key, get(key)))
	for key in _SAVED_PRIVATELY:
		set("_" + key, own.get(key, get("_" + key)))


func _is_a_creature() -> bool:
	return kind not in _THINGS


## Between actions.
func _rest() -> void:
	if animation != &"Idle" and kind not in _THINGS and not is_dead:
		play_animation(&"Idle")


func _take_first_holder() -> void:
	if is_instance_valid(_first_holder) and _first_holder.is_present:
		_holder_id = _first_holder.id


## After it has been linked to the VM.
func _tell_world() -> void:
	sync()
	world._vm.set_alive(_handle, not is_dead)


## Once, when a world first takes it in.
func _set_up() -> void:
	for variable: String in variables:
		world._vm.set_variable(_handle, variable, _resolve(self, variables[variable]))
	if _brought:
		world._vm.load_agent(_handle, _brought)
	_spawn()


func _enter() -> void:
	var parent := get_parent()
	if parent is not Node3D and parent is not Node2D:
		push_error("bhv: %s must be a child of a Node3D or a Node2D" % get_path())
		return
	if not _body or _body.node != parent:
		_body = _Body.new(parent) if parent is Node3D else _Body2D.new(parent)
		tag = tag if tag else parent.name.to_snake_case()
		display_name = display_name if display_name else str(parent.name)
		parent.set_meta(_META, self)
		if kind == "Trigger" and parent.has_signal(&"body_entered"):
			parent.body_entered.connect(_on_crossing.bind("entered"))
			parent.body_exited.connect(_on_crossing.bind("exited"))
	add_to_group(BhvWorldCore._Roster.ARRIVING)


func _is_linked() -> bool:
	return _handle != 0 and is_instance_valid(world)


func _is_an_agent() -> bool:
	return _is_linked() and world._vm.is_agent(_handle)


## Has its world take it in now, if that has not yet.
func _join() -> bool:
	if not _is_linked() and is_inside_tree() and BhvWorldCore.of(self):
		BhvWorldCore.of(self).admit()
	return _is_linked()


func _spawn() -> void:
	var given := {}
	var declared: Dictionary = world._description.roles.get(role, {}).get("options", options)
	for option: String in options if role else {}:
		if option not in declared:
			world._warn_once("`%s` has no option `%s`, so that is ignored" % [role, option])
			continue
		var value: Variant = _resolve(self, options[option])
		if value != null:
			given[option] = value
	var fault := world._vm.spawn(_handle, role, given)
	if fault:
		push_error("bhv: %s cannot play its role: %s" % [get_parent().get_path(), fault])
	elif _suspensions and _is_an_agent():
		world._vm.set_suspended(_handle, true)


func _forget_answers() -> void:
	if _is_linked():
		world._vm.forget_answers()


func _on_crossing(collider: Node, event: String) -> void:
	var who := of(collider)
	if is_present and who and who.is_present and who.kind == "Creature":
		world.send_event(event, [self, who])


func _plain_name(written: String) -> String:
	return written.get_file().to_lower().replace("_", "").replace("-", "").replace(" ", "")


func _find_animations() -> void:
	for type: String in ["AnimationPlayer", "AnimatedSprite2D", "AnimatedSprite3D"]:
		for found in get_parent().find_children("*", type, true, false):
			if of(found) == self and not _animator:
				_animator = found
	var names := PackedStringArray()
	if _animator is AnimationPlayer:
		names = _animator.get_animation_list()
	elif _animator and _animator.sprite_frames:
		names = _animator.sprite_frames.get_animation_names()
	for written in names:
		_animations[_plain_name(written)] = written


func _show_life() -> void:
	if _is_linked():
		world._vm.set_alive(_handle, not is_dead)
		world._vm.forget_answers()
	if is_present:
		world._runner.cancel(action if is_dead else null)
	if is_node_ready() and kind not in _THINGS:
		play_animation(&"Die" if is_dead else &"Idle")


func _show_openness() -> void:
	if not is_node_ready():
		return
	play_animation(&"Open" if is_open else &"Close")
	var parent := get_parent()
	if kind != "Door":
		return
	if "open" not in _animations:
		parent.visible = not is_open
	if "collision_layer" in parent:
		_closed_layer = _closed_layer | parent.collision_layer
		parent.collision_layer = 0 if is_open else _closed_layer
