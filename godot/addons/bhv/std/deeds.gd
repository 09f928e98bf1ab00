class_name BhvStdDeeds
extends BhvWorldCore
## What changes a [BhvWorld]'s things, and tells the program so. Its actions use these, and so does the player's script.

signal spoke(speaker: BhvObject, text: String, volume: StringName)
## Show the game's dialogue, and call [method end_dialogue] when it is over.
signal dialogue_started(speaker: BhvObject, listener: BhvObject, dialogue: String)
signal dialogue_ended(one: BhvObject, other: BhvObject)
signal store_opened(store: BhvObject, customer: BhvObject)
signal journal_changed(who: BhvObject, quest: String, stage: int)
signal effect_shown(effect: StringName, at: BhvLocation)
signal spell_cast(caster: BhvObject, spell: StringName, at: BhvLocation)
signal skill_used(who: BhvObject, skill: StringName, target: BhvObject)

const _Walk := preload("walk.gd")

const REACH := 1.0
const _TURNING_TIME := 0.3
const _FIGHTING_TIME := 12_000

@export_group("Senses")
@export var shows_bubbles := true
## The collision layers that block sight. Creatures never do.
@export_flags_3d_physics var sight_mask := 0xFFFFFFFF
@export_range(0, 24, 0.25) var dawn_hour := 6.0
@export_range(0, 24, 0.25) var dusk_hour := 18.0

## Where creatures stand, or are about to.
var _standing := _Walk.Standing.new()


## Walks within reach of the target. Await it: false means that the action is over, as when there was no way.
func walk_to(action: BhvAction, target: BhvObject, run := false, reach := REACH) -> bool:
	var walk := _Walk.new(self, action, target, reach)
	while walk.advance(target.get_position(), run):
		if not await action.next_step():
			return false
	if not action.is_over:
		change_area(action.agent, (target.holder if target.holder else target).area)
	return not action.is_over


## As [method walk_to], to the very spot or as near as it can get.
func walk_to_spot(action: BhvAction, spot: Vector3, run := false) -> bool:
	var walk := _Walk.new(self, action, null, 0.0)
	while walk.advance(spot, run):
		if not await action.next_step():
			return false
	return not action.is_over


## Turns towards a point. Await it: false means that the action is over.
func turn_to(action: BhvAction, point: Vector3) -> bool:
	var agent := action.agent
	var began := time
	var first := agent.get_direction()
	var wanted := (point - agent.get_position()) * Vector3(1, 0, 1)
	var angle := first.signed_angle_to(wanted, Vector3.UP) if wanted.length() > 0.01 else 0.0
	while time - began < _TURNING_TIME * 1000.0:
		if not await action.next_step():
			return false
		agent.set_direction(first.rotated(Vector3.UP, angle * smoothstep(0.0, _TURNING_TIME, (time - began) / 1000.0)))
	return true


## Plays an animation for a time. Await it: false means that the action is over.
func pose(action: BhvAction, animation: StringName, seconds: float) -> bool:
	action.agent.play_animation(animation)
	return await action.wait(seconds)


## Opens or closes a door or a container. False if it is locked.
func set_open(by: BhvObject, target: BhvObject, is_opening: bool) -> bool:
	if is_opening == target.is_open:
		return true
	if is_opening and target.is_locked:
		return false
	target.is_open = is_opening
	send_event("opened" if is_opening else "closed", [target, _creature(by)])
	return true


## As a player's click: a door or a container opens or closes, and a placeable is used. False if it is locked.
func use(by: BhvObject, target: BhvObject) -> bool:
	var opens := target.kind == "Door" or target.is_open or target.is_locked or not get_items(target).is_empty()
	if opens and not set_open(by, target, not target.is_open):
		return false
	target.used.emit(by)
	if target.kind == "Placeable":
		send_event("used", [target, _creature(by)])
	return true


## Moves an item to a creature or a container, or with null to the ground. False if either container is locked.
func move_item(by: BhvObject, item: BhvObject, to: BhvObject) -> bool:
	admit()
	var from := item.holder
	if from == to:
		return true
	var outer := to
	while outer and outer != item:
		outer = outer.holder
	if outer or from and from.is_locked or to and to.is_locked:
		return false
	if from and not to:
		item._body.set_position(from.get_position())
		item.area = from.area
	item.is_equipped = false
	item.holder = to
	if from and from.kind == "Placeable":
		send_event("item_removed", [from, item, _creature(by)])
	elif from and from.kind == "Creature" and not from.is_dead and by and by != from:
		send_event("stolen_from", [from, _creature(by), item])
	if to and to.kind == "Placeable":
		send_event("item_added", [to, item, _creature(by)])
	elif to and to.kind == "Creature":
		send_event("acquired", [to, item])
	return true


func get_items(of_holder: BhvObject) -> Array[BhvObject]:
	var items: Array[BhvObject] = []
	for item: BhvObject in _roster.by_kind.get("Item", []):
		if item._holder_id == of_holder.id:
			items.append(item)
	return items


## Makes the two enemies, tells the program of the attack, and does the damage.
func hit(by: BhvObject, target: BhvObject, amount: int) -> void:
	if by.kind == "Creature" and target.kind == "Creature":
		set_enemies(by, target)
	by._fighting_until = time + _FIGHTING_TIME
	target._fighting_until = time + _FIGHTING_TIME
	send_event("attacked", [target, _creature(by)])
	hurt(by, target, amount)


## At 0 hit points a creature dies, and a thing is broken and no longer locked. [param by] may be null.
func hurt(by: BhvObject, target: BhvObject, amount: int) -> void:
	if target.is_dead or amount <= 0:
		return
	target.hit_points = maxi(target.hit_points - amount, 0)
	send_event("damaged", [target, _creature(by)])
	target.damaged.emit(amount, by)
	if target.hit_points == 0:
		slay(by, target)


func slay(by: BhvObject, target: BhvObject) -> void:
	if not target.is_dead:
		end_dialogue(target)
		target.hit_points = 0
		target.is_locked = false
		target.is_dead = true
		send_event("died", [target, _creature(by)])
		target.died.emit(by)


func set_enemies(one: BhvObject, other: BhvObject, are_enemies := true) -> void:
	if not admit() or (other.id in one._enemies) == are_enemies:
		return
	if are_enemies:
		one._enemies[other.id] = true
		other._enemies[one.id] = true
	else:
		one._enemies.erase(other.id)
		other._enemies.erase(one.id)
	_vm.forget_answers()


func change_area(who: BhvObject, area: String) -> void:
	if who.area != area:
		who.area = area
		if who.kind == "Creature":
			send_event("entered_area", [who, area])


## The player opens a dialogue. The listener is held until [method end_dialogue]. False if either is busy or dead.
func talk_to(player: BhvObject, listener: BhvObject, dialogue := "") -> bool:
	if not _begin_dialogue(player, listener):
		return false
	listener._is_held_in_talk = true
	listener.suspend()
	dialogue_started.emit(player, listener, dialogue)
	return true


## Ends the dialogue that it is in, on either side.
func end_dialogue(who: BhvObject) -> void:
	if who._talks_with.is_empty():
		return
	var other := _roster.present_by_id(who._talks_with)
	for side: BhvObject in [who, other] if other else [who]:
		side._talks_with = ""
		if side._is_held_in_talk:
			side._is_held_in_talk = false
			side.resume()
	dialogue_ended.emit(who, other)


func _begin_dialogue(speaker: BhvObject, listener: BhvObject) -> bool:
	if not admit() or speaker.is_dead or listener.is_dead or speaker._talks_with or listener._talks_with:
		return false
	speaker._talks_with = listener.id
	listener._talks_with = speaker.id
	if listener.kind == "Creature":
		send_event("spoken_to", [listener, _creature(speaker)])
	return true


## What a spell does when it lands. Override it for a game's own.
func apply_spell(caster: BhvObject, spell: StringName, target: BhvObject) -> void:
	match spell:
		&"MagicMissile":
			hit(caster, target, 3)
		&"Fireball", &"LightningBolt":
			hit(caster, target, 17)
		&"CureLightWounds":
			restore(target, 5)
		&"Haste":
			target._hasted_until = time + 60_000


## Gives hit points back to the living, up to their most.
func restore(who: BhvObject, amount: int) -> void:
	if not who.is_dead:
		who.hit_points = mini(who.hit_points + maxi(amount, 0), maxi(who.max_hit_points, who.hit_points))


## Whether nothing but creatures is between its eyes and the target.
func is_clear(who: BhvObject, target: BhvObject) -> bool:
	var from := who.get_position() + Vector3.UP * who.height * 0.85
	var to := target.get_position() + Vector3.UP * (target.height * 0.7 if target._is_a_creature() else 0.2)
	var passed: Array[RID] = []
	var found := who._body.cast_ray(from, to, sight_mask, passed)
	while found:
		var obstacle := BhvObject.of(found.collider as Node)
		if obstacle and obstacle in [target, target.holder]:
			return true
		if not obstacle or obstacle != who and not obstacle._is_a_creature():
			return false
		passed.append(found.rid)
		found = who._body.cast_ray(from, to, sight_mask, passed)
	return true


func location_of(object: BhvObject) -> BhvLocation:
	var location := BhvLocation.new()
	location.position = object.get_position()
	location.direction = object.get_direction()
	location.area = get_area_number(object.area)
	return location


## An event carries a creature, or one that is gone.
func _creature(who: BhvObject) -> BhvObject:
	return who if who and who.kind == "Creature" else null
