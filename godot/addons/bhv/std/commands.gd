class_name BhvStdCommands
extends BhvStdQuestions
## The commands of std.world. Each is given the agent that commands, and is done at once.


func say(me: BhvObject, text: String, volume: StringName = &"Talk") -> void:
	if text.is_empty() or not me or not me.is_present:
		return
	_vm.trace_speech(me._handle, text)
	if shows_bubbles:
		_get_overlay().show_speech(me, text, volume == &"Shout")
	me.spoke.emit(text, volume)
	spoke.emit(me, text, volume)


func spawn(_me: BhvObject, blueprint: String, at: BhvLocation) -> void:
	_make(blueprint, at)


func spawn_tagged(_me: BhvObject, blueprint: String, at: BhvLocation, tag: String) -> void:
	_make(blueprint, at, tag)


func spawn_placeable(_me: BhvObject, blueprint: String, at: BhvLocation) -> void:
	_make(blueprint, at)


func spawn_item(_me: BhvObject, blueprint: String, container: BhvObject) -> void:
	var item := _make(blueprint, location_of(container))
	if not item:
		return
	var was_locked := container.is_locked
	container.is_locked = false
	move_item(null, item, container)
	container.is_locked = was_locked


func destroy(me: BhvObject, target: BhvObject) -> void:
	if not admit() or not target.is_present:
		return
	end_dialogue(target)
	for item in get_items(target):
		destroy(me, item)
	_roster.destroy(target)


func kill(me: BhvObject, who: BhvObject) -> void:
	slay(me, who)


func damage(me: BhvObject, target: BhvObject, amount: int) -> void:
	hurt(me, target, amount)


func heal(_me: BhvObject, who: BhvObject, amount: int) -> void:
	restore(who, amount)


func teleport(_me: BhvObject, who: BhvObject, to: BhvLocation) -> void:
	if to.area < 0:
		return
	who.holder = null
	who._body.set_position(to.position)
	who.set_direction(to.direction)
	who.get_parent().reset_physics_interpolation()
	change_area(who, get_area_name(to.area))
	who.sync()


func show_effect(_me: BhvObject, effect: StringName, at: BhvLocation) -> void:
	if at.area >= 0:
		effect_shown.emit(effect, at)


func make_enemy(_me: BhvObject, who: BhvObject, of_whom: BhvObject) -> void:
	if who != of_whom:
		set_enemies(who, of_whom)


func give_gold(_me: BhvObject, who: BhvObject, amount: int) -> void:
	who.gold += maxi(amount, 0)


func take_gold(_me: BhvObject, who: BhvObject, amount: int) -> void:
	who.gold -= clampi(amount, 0, who.gold)


func set_locked(_me: BhvObject, target: BhvObject, locked: bool) -> void:
	target.is_locked = locked


func set_clock(_me: BhvObject, minute: int) -> void:
	set_time(get_day() + int(minute < get_minute()), minute)


func set_journal_stage(_me: BhvObject, who: BhvObject, quest: String, stage: int) -> void:
	who.journal[quest] = stage
	journal_changed.emit(who, quest, stage)


func open_store(_me: BhvObject, store: BhvObject, who: BhvObject) -> void:
	store_opened.emit(store, who)


func _make(blueprint: String, at: BhvLocation, tag := "") -> BhvObject:
	var made := _instantiate_blueprint(blueprint) if at.area >= 0 else null
	if not made:
		return null
	if made._body is BhvObject._Body2D:
		made._body.pixels_per_metre = pixels_per_metre
	made.tag = tag if tag else made.tag
	made.area = get_area_name(at.area)
	made._body.set_position(at.position)
	made.set_direction(at.direction)
	_roster.admit([made], blueprint)
	# What its scene has it carry.
	admit()
	if made.is_present and made.kind == "Creature":
		send_event("entered_area", [made, made.area])
	return made if made.is_present else null
