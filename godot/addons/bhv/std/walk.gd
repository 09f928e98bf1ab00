extends RefCounted
## One walk on the navigation mesh, or in a straight line where there is none. It opens the doors on its way.
## With no way to a target it fails, and to a spot it goes as near as it can.

## How far the mesh may end from the goal: the middle of a table is not on it.
const LEEWAY := 2.5
const DOORWAY := 0.9
const ELBOW_ROOM := 0.65
const RADIANS_A_SECOND := 10.0
## In milliseconds: between plans for a goal that moves; and until a map with no path counts as having none.
const REPLANNING := 300
const PATIENCE := 3000
## How often the world is told where the walker is.
const TELLING := 125


## Who has which spot, so that those who walk up to one thing stand round it.
class Standing:
	var _cells: Dictionary[Vector2i, int] = {}
	var _spots: Dictionary[int, Vector3] = {}

	func take(who: BhvObject, spot: Vector3) -> void:
		if who._handle in _spots and _cells.get(_cell(_spots[who._handle])) == who._handle:
			_cells.erase(_cell(_spots[who._handle]))
		_spots[who._handle] = spot
		_cells[_cell(spot)] = who._handle

	func is_free(who: BhvObject, spot: Vector3) -> bool:
		for x in range(-1, 2):
			for y in range(-1, 2):
				var other: int = _cells.get(_cell(spot) + Vector2i(x, y), who._handle)
				if (
					other != who._handle
					and who.world._roster.present(other)
					and _spots[other].distance_to(spot) < ELBOW_ROOM
				):
					return false
		return true

	func _cell(spot: Vector3) -> Vector2i:
		return Vector2i((Vector2(spot.x, spot.z) / ELBOW_ROOM).floor())


var _world: BhvStdDeeds
var _action: BhvAction
var _agent: BhvObject
var _target: BhvObject
var _reach: float
var _began: int

var _goal := Vector3.INF
var _last_at := Vector3.INF
var _planned_at := 0
var _path := PackedVector3Array()
var _doors: Array[BhvObject] = []
var _least_left := INF
var _reported_at := 0
var _told_at := 0


func _init(world: BhvStdDeeds, action: BhvAction, target: BhvObject, reach: float) -> void:
	_world = world
	_action = action
	_agent = action.agent
	_target = target
	_reach = reach
	_began = world.time


## Goes on for one step. False once it has arrived, or has failed the action.
func advance(goal: Vector3, run: bool) -> bool:
	var at := _agent.get_position()
	var has_jumped := at.distance_to(_last_at) > 1.5
	_last_at = at
	if has_jumped or _goal.distance_to(goal) > 0.3 and (_path.is_empty() or _world.time - _planned_at >= REPLANNING):
		if _is_within(at, goal, maxf(_reach, 0.01)) and (not _target or _world.is_clear(_agent, _target)):
			return false
		if not _plan(goal):
			return not _action.is_over
	if _world.time == _began:
		_agent.play_animation(&"Run" if run else &"Walk")
		return true
	if not _open_doors():
		if _target:
			_action.fail()
		return false
	_agent.play_animation(&"Run" if run else &"Walk")
	var speed := (_agent.run_speed if run else _agent.walk_speed) * (1.5 if _agent._hasted_until > _world.time else 1.0)
	_follow_path(speed * _world.step_length)
	_report_progress()
	return not _path.is_empty() or _goal.distance_to(goal) > 0.3


func _plan(goal: Vector3) -> bool:
	var from := _agent.get_position()
	var path := _find_path(from, goal)
	if path.is_empty():
		_goal = Vector3.INF
		_path.clear()
		if _world.time - _began > PATIENCE:
			_action.fail()
		return false
	if _target and not _leads_to(path[-1], goal):
		_action.fail()
		return false
	_goal = goal
	_planned_at = _world.time
	_path = _to_a_free_spot(_cut_short(path, goal), goal) if _reach > 0.0 else path
	_world._standing.take(_agent, _path[-1])
	_doors.clear()
	for door: BhvObject in _world._roster.by_kind.get("Door", []):
		if door != _target and _passes(door.get_position()):
			_doors.append(door)
	_path.remove_at(0)
	return true


func _find_path(from: Vector3, to: Vector3) -> PackedVector3Array:
	if not _agent._body.has_navigation():
		return [from, Vector3(to.x, from.y, to.z)]
	var path := _agent._body.find_path(from, to)
	if path and is_nan(_agent._lift):
		_agent._lift = from.y - path[0].y
	for index in path.size():
		path[index].y += _agent._lift
	return path


## The mesh gives a path to somewhere, even when the goal is walled off.
func _leads_to(end: Vector3, goal: Vector3) -> bool:
	if not _agent._body.has_navigation() or _reach > LEEWAY and _is_within(end, goal, _reach):
		return true
	var least := _level(_agent._body.nearest_on_mesh(goal) - goal).length()
	return _is_within(end, goal, minf(least + 0.5, LEEWAY))


## Up to where it last comes within reach: earlier, a wall may be between.
func _cut_short(path: PackedVector3Array, goal: Vector3) -> PackedVector3Array:
	var inside := path.size()
	while inside > 0 and _is_within(path[inside - 1], goal, _reach):
		inside -= 1
	if inside == 0 or inside == path.size():
		return path
	var crossing := Geometry2D.segment_intersects_circle(
		_flat(path[inside - 1]), _flat(path[inside]), _flat(goal), _reach * 0.98
	)
	var end := path[inside - 1].lerp(path[inside], crossing) if crossing >= 0.0 else path[inside]
	return path.slice(0, inside) + PackedVector3Array([end])


func _to_a_free_spot(path: PackedVector3Array, goal: Vector3) -> PackedVector3Array:
	if _world._standing.is_free(_agent, path[-1]):
		return path
	var outward := _level(path[-1] - goal)
	for turn: int in [1, -1, 2, -2, 3, -3, 4]:
		var spot := Vector3(goal.x, path[-1].y, goal.z) + outward.rotated(Vector3.UP, turn * TAU / 8.0)
		if _world._standing.is_free(_agent, spot):
			var other := _find_path(path[0], spot)
			if other and other[-1].distance_to(spot) < 0.3 and _length(other) < _length(path) + 4.0:
				return other
	return path


func _passes(door: Vector3) -> bool:
	for index in range(1, _path.size()):
		if _is_within(Geometry3D.get_closest_point_to_segment(door, _path[index - 1], _path[index]), door, DOORWAY):
			# Standing by a door is not going through it.
			return (
				not _is_within(_path[-1], door, DOORWAY) and not _is_within(_path[0], door, DOORWAY) or _crosses(door)
			)
	return false


## Whether the door is between the two ends.
func _crosses(door: Vector3) -> bool:
	return _level(_path[0] - door).normalized().dot(_level(_path[-1] - door).normalized()) < -0.5


## False at one that is locked.
func _open_doors() -> bool:
	for door in _doors:
		var is_near := (
			is_instance_valid(door) and door.is_present and _is_within(_agent.get_position(), door.get_position(), 1.3)
		)
		if is_near:
			_doors.erase(door)
			return _world.set_open(_agent, door, true)
	return true


func _follow_path(length: float) -> void:
	var from := _agent.get_position()
	var at := from
	while _path and at.distance_to(_path[0]) <= length:
		length -= at.distance_to(_path[0])
		at = _path[0]
		_path.remove_at(0)
	if _path:
		at = at.move_toward(_path[0], length)
	_agent.step_to(at)
	_last_at = _agent.get_position()
	if _world.time - _told_at >= TELLING or _path.is_empty():
		_told_at = _world.time
		_agent.sync()
	var heading := _level(at - from)
	if heading.length() > 0.001:
		var direction := _agent.get_direction()
		var angle := direction.signed_angle_to(heading, Vector3.UP)
		var most := RADIANS_A_SECOND * _world.step_length
		if absf(angle) > 0.001:
			_agent.set_direction(direction.rotated(Vector3.UP, clampf(angle, -most, most)))


## A way round may lead away from the goal for longer than the VM would wait.
func _report_progress() -> void:
	if _path.is_empty() or _world.time - _reported_at < 1000:
		return
	_reported_at = _world.time
	var left := _agent.get_position().distance_to(_path[0]) + _length(_path)
	if left < _least_left - 0.1:
		_least_left = left
		_action.report_progress()


## Along the ground, but not from another floor.
static func _is_within(one: Vector3, other: Vector3, reach: float) -> bool:
	return _level(one - other).length() <= reach and absf(one.y - other.y) < maxf(reach, 2.0)


static func _length(path: PackedVector3Array) -> float:
	var length := 0.0
	for index in range(1, path.size()):
		length += path[index - 1].distance_to(path[index])
	return length


static func _level(vector: Vector3) -> Vector3:
	return Vector3(vector.x, 0.0, vector.z)


static func _flat(vector: Vector3) -> Vector2:
	return Vector2(vector.x, vector.z)
