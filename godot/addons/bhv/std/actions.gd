class_name BhvStdActions
extends BhvStdCommands
## The actions of std.world. Each is given a [BhvAction], and ends when its method returns.

const _HANDLING_TIME := 0.5
const _ROUND := 6.0
const _WIND_UP := 0.6
const _CASTING_TIME := 3.0
const _ARMS_LENGTH := 1.5
const _BOWSHOT := 20.0


func move_to(action: BhvAction, target: BhvObject, run: bool, reach: float) -> void:
	await walk_to(action, target, run, maxf(reach, 0.0))


func go_to(action: BhvAction, spot: BhvLocation, run: bool) -> void:
	if spot.area < 0:
		action.fail()
	elif await walk_to_spot(action, spot.position, run):
		change_area(action.agent, get_area_name(spot.area))


func face(action: BhvAction, target: BhvLocation) -> void:
	if not _require(action, target.area >= 0):
		return
	var is_here := target.area == get_area_number(action.agent.area)
	await turn_to(action, target.position if is_here else action.agent.get_position())


func follow(action: BhvAction, target: BhvObject, reach: float, seconds: float) -> void:
	var ends := time + roundi(seconds * 1000.0)
	var walk: _Walk = null
	while time < ends:
		var gap := action.agent.get_position().distance_to(target.get_position()) - reach
		if not walk and gap > 0.3:
			walk = _Walk.new(self, action, target, reach)
		if walk and not walk.advance(target.get_position(), gap > 3.0):
			walk = null
			action.agent._rest()
		if action.is_over or not await action.next_step():
			return


func flee(action: BhvAction, from: BhvObject, reach: float, run: bool) -> void:
	var agent := action.agent
	while agent.area == from.area and agent.get_position().distance_to(from.get_position()) < reach:
		var spot := _refuge(agent, from.get_position(), reach)
		if not spot.is_finite():
			action.fail()
			return
		var before := agent.get_position()
		if not await walk_to_spot(action, spot, run) or not _require(action, before != agent.get_position()):
			return
		action.report_progress()
		if not await action.next_step():
			return


func animate(action: BhvAction, animation: StringName, seconds: float) -> void:
	await pose(action, animation, seconds)


## It sits at the seat's origin, facing as that does, and plays SitOn.
func sit(action: BhvAction, seat: BhvObject, seconds: float) -> void:
	if not await walk_to(action, seat):
		return
	var agent := action.agent
	var stood := agent.get_position()
	agent._body.set_position(Vector3(seat.get_position().x, stood.y, seat.get_position().z))
	agent.set_direction(seat.get_direction())
	action.ended.connect(_get_up.bind(agent, agent.get_position(), stood))
	await pose(action, &"SitOn", seconds)


func sleep(action: BhvAction, seconds: float) -> void:
	await pose(action, &"LieDown", seconds)


func attack(action: BhvAction, target: BhvObject) -> void:
	await _fight(action, target, _ARMS_LENGTH, &"Attack", _ROUND)


func shoot(action: BhvAction, target: BhvObject) -> void:
	await _fight(action, target, _BOWSHOT, &"Shoot", _ROUND)


func strike(action: BhvAction, target: BhvObject, seconds: float) -> void:
	await _fight(action, target, _ARMS_LENGTH, &"Attack", seconds)


func cast_spell(action: BhvAction, spell: StringName, target: BhvObject, is_harmless: bool) -> void:
	if await _work_on(action, target, &"Conjure", _CASTING_TIME, _BOWSHOT):
		spell_cast.emit(action.agent, spell, location_of(target))
		if not is_harmless:
			apply_spell(action.agent, spell, target)


func cast_spell_at(action: BhvAction, spell: StringName, spot: BhvLocation) -> void:
	var beyond := spot.position.distance_to(action.agent.get_position()) - _BOWSHOT
	var stand := action.agent.get_position().move_toward(spot.position, maxf(beyond, 0.0))
	if not _require(action, spot.area >= 0) or not await walk_to_spot(action, stand):
		return
	action.agent.set_direction(spot.position - action.agent.get_position())
	if await pose(action, &"Conjure", _CASTING_TIME):
		spell_cast.emit(action.agent, spell, spot)


func use_skill(action: BhvAction, skill: StringName, target: BhvObject) -> void:
	if not await _work_on(action, target, &"Reach", 3.0):
		return
	if skill == &"OpenLock":
		target.is_locked = false
	elif skill == &"Heal":
		restore(target, 2)
	skill_used.emit(action.agent, skill, target)


func use_object(action: BhvAction, target: BhvObject) -> void:
	if await _work_on(action, target):
		_require(action, use(action.agent, target))


## What a potion does is the game's to say, when its signal "used" comes.
func drink(action: BhvAction, potion: BhvObject) -> void:
	if await _handle(action, potion, &"Drink", 3.0):
		_runner.end(action, false)
		potion.used.emit(action.agent)
		destroy(action.agent, potion)


## It lasts until [method end_dialogue], or ends at once if nothing is connected to [signal dialogue_started].
func start_dialogue(action: BhvAction, who: BhvObject, dialogue: String) -> void:
	var agent := action.agent
	# After a load, it may be open already.
	if agent._talks_with != who.id:
		if not await walk_to(action, who) or not _require(action, _begin_dialogue(agent, who)):
			return
		agent.set_direction(who.get_position() - agent.get_position())
		dialogue_started.emit(agent, who, dialogue)
	action.ended.connect(_end_own_dialogue.bind(agent))
	agent.play_animation(&"Talk")
	while agent._talks_with and dialogue_started.has_connections():
		action.report_progress()
		if not await action.next_step():
			return


func take(action: BhvAction, item: BhvObject, from: BhvObject) -> void:
	if item.holder == action.agent and from in [null, action.agent]:
		return
	if await _work_on(action, from if from else item):
		_require(action, (not from or item.holder == from) and move_item(action.agent, item, action.agent))


func give(action: BhvAction, item: BhvObject, to: BhvObject) -> void:
	if _require(action, item.holder == action.agent) and await _work_on(action, to):
		_require(action, item.holder == action.agent and move_item(action.agent, item, to))


func drop(action: BhvAction, item: BhvObject) -> void:
	if await _handle(action, item, &"Crouch"):
		move_item(action.agent, item, null)


func equip(action: BhvAction, item: BhvObject) -> void:
	if await _handle(action, item, &"Reach"):
		item.is_equipped = true


func unequip(action: BhvAction, item: BhvObject) -> void:
	if await _handle(action, item, &"Reach"):
		item.is_equipped = false


func open(action: BhvAction, target: BhvObject) -> void:
	if await _work_on(action, target):
		_require(action, set_open(action.agent, target, true))


func close(action: BhvAction, target: BhvObject) -> void:
	if await _work_on(action, target):
		set_open(action.agent, target, false)


func lock(action: BhvAction, target: BhvObject) -> void:
	if await _work_on(action, target):
		target.is_locked = true


func unlock(action: BhvAction, target: BhvObject) -> void:
	if await _work_on(action, target):
		target.is_locked = false


func _require(action: BhvAction, holds: bool) -> bool:
	if not holds:
		action.fail()
	return holds


## Walks up, turns, and makes a gesture. False if there is no way.
func _work_on(
	action: BhvAction, target: BhvObject, gesture := &"Reach", seconds := _HANDLING_TIME, reach := REACH
) -> bool:
	if not await walk_to(action, target, false, reach):
		return false
	action.agent.set_direction(target.get_position() - action.agent.get_position())
	return await pose(action, gesture, seconds)


## False unless it carries the item, before and after.
func _handle(action: BhvAction, item: BhvObject, gesture: StringName, seconds := _HANDLING_TIME) -> bool:
	if not _require(action, item.holder == action.agent) or not await pose(action, gesture, seconds):
		return false
	return _require(action, item.holder == action.agent)


## Each round has one blow, which misses a foe who has stepped away.
func _fight(action: BhvAction, target: BhvObject, reach: float, gesture: StringName, seconds: float) -> void:
	var agent := action.agent
	if target.is_dead or not await walk_to(action, target, true, reach):
		return
	while seconds > 0.0 and not target.is_dead:
		var length := minf(seconds, _ROUND / 2.0 if agent._hasted_until > time else _ROUND)
		seconds -= length
		agent.set_direction(target.get_position() - agent.get_position())
		if not await pose(action, gesture, minf(_WIND_UP, length)):
			return
		if not action.is_catching_up:
			var is_in_reach := agent.get_position().distance_to(target.get_position()) <= reach + REACH
			hit(agent, target, agent.attack_damage if is_in_reach else 0)
		if target.is_dead or not await action.wait(maxf(length - _WIND_UP, 0.0)):
			return


## The furthest spot from the danger that it can walk to, among a few. Not finite if it is cornered.
func _refuge(agent: BhvObject, danger: Vector3, reach: float) -> Vector3:
	var at := agent.get_position()
	var away := (at - danger) * Vector3(1, 0, 1)
	var stride := (away.normalized() if away.length() > 0.01 else agent.get_direction()) * (reach - away.length() + 0.2)
	var best := Vector3.INF
	var furthest := at.distance_to(danger) + 0.1
	for turn: int in [0, 1, -1, 2, -2]:
		var spot := at + stride.rotated(Vector3.UP, turn * TAU / 8.0)
		var path := agent._body.find_path(at, spot) if agent._body.has_navigation() else PackedVector3Array()
		spot = path[-1] if path else spot
		if spot.distance_to(danger) > furthest:
			furthest = spot.distance_to(danger)
			best = spot
	return best


func _get_up(agent: BhvObject, sat: Vector3, stood: Vector3) -> void:
	if agent.is_present and agent.get_position().is_equal_approx(sat):
		agent._body.set_position(stood)


func _end_own_dialogue(agent: BhvObject) -> void:
	if agent.is_present:
		end_dialogue(agent)
