extends Node
## What the tests are written with. Positions are on the ground and in metres, in 2D too.

const STEP := 0.05
const PIXELS := 20.0
const PLAY := """use std.world
var outcome = ""
var answer = ""
var heard = ""
behaviour Script() {
%s
}
role Player() { on start do Script() { update { outcome = "done" }; cancelled { outcome = "failed" } } }
role Ear() {
%s
}
export Player, Ear
"""


class Journal:
	extends Logger

	var lines: Array[String] = []

	func _log_message(message: String, is_error: bool) -> void:
		if is_error:
			lines.append(message)

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notifies: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		lines.append(code + rationale)


## Every extern that a program has used, in any test.
static var exercised := {}
static var _count := 0

var journal: Journal
var is_flat := false
var world: BhvWorldCore
var said: Array[String] = []
## How long the last play took.
var took := 0.0

var _path := ""
var _cues := ""


func check(holds: bool, what := "it") -> void:
	if not holds:
		push_error("%s does not hold" % what)


func equal(found: Variant, expected: Variant) -> void:
	if found != expected:
		push_error("found %s, and expected %s" % [[found], [expected]])


func about(found: float, expected: float, margin := 0.2) -> void:
	if absf(found - expected) > margin:
		push_error("found %s, and expected about %s" % [found, expected])


func logged(words: String) -> void:
	for line in journal.lines:
		if words in line:
			journal.lines.erase(line)
			return
	push_error("nothing was logged with `%s`" % words)


## Makes a world that steps only when told, or edits the program of the one that there is.
func write(source: String, script: Script = BhvWorld) -> void:
	if not world:
		_count += 1
		_path = "user://program_%d.bhv" % _count
	FileAccess.open(_path, FileAccess.WRITE).store_string(source)
	if not world:
		world = new_world(load(_path), script)
	world._next_look = 0
	world._look_for_edits()
	if world.admit():
		exercised.merge(world._description.externs)


func new_world(program: BhvProgram, script: Script = BhvWorld, parent: Node = self) -> BhvWorldCore:
	var made: BhvWorldCore = script.new()
	made.program = program
	made.random_seed = 1
	made.pixels_per_metre = PIXELS
	parent.add_child(made)
	made.set_physics_process(false)
	if made is BhvWorld:
		made.spoke.connect(
			func(who: BhvObject, text: String, _volume: StringName) -> void: said.append(who.tag + ": " + text)
		)
	return made


func add(
	kind: String, tag: String, x: float, z: float, properties := {}, body: Node = null, parent: Node = self
) -> BhvObject:
	var object: BhvObject = properties.get("script", BhvObject).new()
	object.kind = kind
	for property: String in properties:
		if property != "script":
			object.set(property, properties[property])
	body = body if body else Node2D.new() if is_flat else Node3D.new()
	body.name = tag.to_pascal_case()
	body.position = _at(x, z)
	body.add_child(object)
	parent.add_child(body, true)
	body.owner = parent
	return object


## A box of StaticBody, CharacterBody or Area.
func solid(sort: String, width: float, depth: float) -> Node:
	var body: Node = ClassDB.instantiate(sort + ("2D" if is_flat else "3D"))
	var collider: Node = CollisionShape2D.new() if is_flat else CollisionShape3D.new()
	collider.shape = RectangleShape2D.new() if is_flat else BoxShape3D.new()
	collider.shape.size = _at(width, depth) if is_flat else Vector3(width, 6, depth)
	body.add_child(collider)
	return body


func wall(x: float, z: float, width: float, depth: float) -> void:
	var body := solid("StaticBody", width, depth)
	body.position = _at(x, z)
	add_child(body)


## A navigation mesh with a square metre for each character that is not "#". The first is centred on 0, 0.
func floor_plan(rows: Array[String]) -> void:
	var mesh: Resource = NavigationPolygon.new() if is_flat else NavigationMesh.new()
	var corners := []
	for z in rows.size() + 1:
		for x in rows[0].length() + 1:
			corners.append(_at(x - 0.5, z - 0.5))
	mesh.vertices = corners
	var across := rows[0].length() + 1
	for z in rows.size():
		for x in across - 1:
			var first := z * across + x
			if rows[z][x] != "#":
				mesh.add_polygon([first, first + 1, first + across + 1, first + across])
	var region: Node = NavigationRegion2D.new() if is_flat else NavigationRegion3D.new()
	region.set("navigation_polygon" if is_flat else "navigation_mesh", mesh)
	add_child(region)
	var server: Object = NavigationServer2D if is_flat else NavigationServer3D
	while (
		server.map_get_iteration_id(region.get_navigation_map()) == 0
		or (server.map_get_closest_point_owner(region.get_navigation_map(), _at(0, 0)) != region.get_rid())
	):
		await get_tree().physics_frame


func frames(count := 3) -> void:
	for _frame in count:
		await get_tree().physics_frame


func run(seconds: float) -> void:
	for _step in roundi(seconds / STEP):
		world.step(STEP)


## Has @ann begin these statements.
func begin(statements: String) -> void:
	write(PLAY % [statements, _cues])
	world.set_flag("outcome", "")
	var ann := world.find("ann")
	if ann.role:
		world._vm.despawn(ann._handle)
		world.step(0.0)
		world.set_flag("outcome", "")
	ann.play_role("Player")


## Gives "done" or "failed", or "" if they are still under way after a minute.
func finish() -> String:
	var began := world.time
	while world.get_flag("outcome") == "" and world.time - began < 60_000:
		world.step(STEP)
	took = (world.time - began) / 1000.0 - STEP
	world.step(STEP)
	return world.get_flag("outcome")


func play(statements: String) -> String:
	begin(statements)
	return finish()


## The text, as @ann fills it in.
func ask(text: String) -> String:
	equal(play('answer = "%s"' % text), "done")
	return world.get_flag("answer")


## By cue: the text that [method heard] is to give for it.
func listen(cues: Dictionary[String, String]) -> void:
	for cue in cues:
		_cues += 'on %s { heard = "{heard}%s; " }\n' % [cue, cues[cue]]
	write(PLAY % ["", _cues])
	add("Creature", "ear", 500, 500, {"role": "Ear"})
	run(STEP)


func heard() -> String:
	run(STEP)
	var text: String = world.get_flag("heard")
	world.set_flag("heard", "")
	return text.trim_suffix("; ")


func gap(one: BhvObject, other: BhvObject) -> float:
	return one.get_position().distance_to(other.get_position())


func move(object: BhvObject, x: float, z: float) -> void:
	object.get_parent().position = _at(x, z)


## A scene that is a body with an object.
func blueprint(kind: String, title: String) -> PackedScene:
	var body: Node = Node2D.new() if is_flat else Node3D.new()
	var object := BhvObject.new()
	object.kind = kind
	body.name = title
	body.add_child(object)
	object.owner = body
	var scene := PackedScene.new()
	scene.pack(body)
	body.free()
	return scene


func _at(x: float, z: float) -> Variant:
	if is_flat:
		return Vector2(x, z) * PIXELS
	return Vector3(x, 0, z)
