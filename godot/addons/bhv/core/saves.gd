extends RefCounted
## A world as bytes: the VM's save, each object's state, and the actions that are under way.

const Roster := preload("roster.gd")
const MAGIC := "BHVG"
## Every version must go on opening, and has files in tests/kept.
const VERSION := 1
## The magic, the version, and the SHA-256 of the rest.
const HEADER := 4 + 1 + 32


static func write(world: BhvWorldCore) -> PackedByteArray:
	var vm_save := world._vm.save()
	if vm_save.is_empty():
		return vm_save
	var objects := {}
	for record: Roster.Record in world._roster.by_id.values():
		var node := world._roster.present(record.handle)
		objects[record.id] = {
			"handle": record.handle,
			"state": node.save_state() if node else record.state,
			"is_present": node != null,
			"blueprint": record.blueprint,
			"is_placed": record.is_placed,
		}
	var actions := []
	for action: BhvAction in world._runner.running.values():
		var passed := action._waited - maxi(action._wakes_at - world.time, 0) + action._credit
		actions.append({"ticket": action._ticket, "name": action.name, "args": _plain(action._args), "passed": passed})
	var names := world._vm.opaque_names()
	var all := {"vm": vm_save, "time": world.time, "areas": world._areas, "names": names}
	all.merge({"objects": objects, "actions": actions})
	var body := var_to_bytes(all)
	return MAGIC.to_ascii_buffer() + PackedByteArray([VERSION]) + _digest(body) + body


static func read(world: BhvWorldCore, bytes: PackedByteArray) -> Error:
	var fault := _fault(bytes)
	if fault:
		push_error("bhv: " + fault)
		return ERR_INVALID_DATA
	var saved: Dictionary = bytes_to_var(bytes.slice(HEADER))
	if not world._vm.load(saved.vm):
		return ERR_INVALID_DATA
	var outbox := world._vm.outbox()
	var strays := _unlink_objects(world)
	world.time = saved.time
	world._runner.set_time(world.time)
	world._areas = saved.areas
	for name: String in saved.names:
		world._vm.add_opaque_name(name)
	_restore_objects(world, saved.objects, strays)
	for action: Dictionary in saved.actions:
		if not _is_cancelled(action.ticket, outbox):
			world._runner.start(action.ticket, action.name, _live(world, action.args), action.passed)
	return OK


## The load has replaced the VM's objects. Gives the old records by id.
static func _unlink_objects(world: BhvWorldCore) -> Dictionary[String, Roster.Record]:
	for object in world._roster.all_present():
		world._roster.detach(object)
	world._runner.cancel_all()
	var old := world._roster.by_id
	world._roster.by_id = {}
	world._roster.by_handle = {}
	for record: Roster.Record in old.values():
		if is_instance_valid(record.node):
			record.node._handle = 0
	return old


static func _restore_objects(world: BhvWorldCore, saved: Dictionary, old: Dictionary[String, Roster.Record]) -> void:
	var roster := world._roster
	var restored: Array[BhvObject] = []
	for id: String in saved:
		var record: Roster.Record = old.get(id, Roster.Record.new())
		var was_destroyed := id in old and not record.handle
		old.erase(id)
		record.id = id
		for key: String in ["handle", "state", "blueprint", "is_placed"]:
			record.set(key, saved[id][key])
		roster.by_id[id] = record
		if not record.handle:
			if is_instance_valid(record.node) and not was_destroyed:
				roster.put_away(record, record.node)
			continue
		roster.by_handle[record.handle] = record
		if was_destroyed:
			_bring_back(record)
		if record.blueprint and saved[id].is_present and not _is_in_tree(record):
			record.node = world._instantiate_blueprint(record.blueprint)
		if _is_in_tree(record):
			record.node.remove_from_group(Roster.ARRIVING)
			roster.attach(record, record.node)
			record.node.load_state(record.state)
			restored.append(record.node)
		else:
			# Whichever node comes with this id takes the saved state.
			record.node = null
			world._vm.set_absent(record.handle)
	for object in restored:
		object._tell_world()
	# These came after the save. What the program made goes, and what the game made starts afresh.
	for record: Roster.Record in old.values():
		if not record.handle:
			_bring_back(record)
		if _is_in_tree(record) and record.blueprint:
			record.node.get_parent().queue_free()
		elif _is_in_tree(record):
			record.node.add_to_group(Roster.ARRIVING)


static func _bring_back(record: Roster.Record) -> void:
	if not is_instance_valid(record.node):
		return
	var body := record.node.get_parent()
	if not is_instance_valid(record.kept_parent):
		body.free()
		return
	body.show()
	if not body.get_parent():
		record.kept_parent.add_child(body)


static func _is_in_tree(record: Roster.Record) -> bool:
	return is_instance_valid(record.node) and record.node.is_inside_tree()


static func _is_cancelled(ticket: int, outbox: Array) -> bool:
	var at := 0
	while at < outbox.size():
		if outbox[at] == ticket:
			return true
		at = outbox[at + 2]
	return false


static func _fault(bytes: PackedByteArray) -> String:
	if bytes.size() <= HEADER or bytes.slice(0, 4) != MAGIC.to_ascii_buffer():
		return "these bytes are not from BhvWorld.save()"
	if bytes[4] > VERSION:
		var versions := "its format is %d, and this one reads up to %d" % [bytes[4], VERSION]
		return "this save is from a newer version of the addon (%s): update the game to open it" % versions
	var is_whole := bytes[4] > 0 and bytes.slice(5, HEADER) == _digest(bytes.slice(HEADER))
	return "" if is_whole else "this save is damaged or cut short"


static func _digest(bytes: PackedByteArray) -> PackedByteArray:
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	hashing.update(bytes)
	return hashing.finish()


## No value of bhv is a dictionary, so those stand for what cannot be written.
static func _plain(value: Variant) -> Variant:
	if typeof(value) == TYPE_OBJECT and not is_instance_valid(value):
		return {"handle": 0}
	if value is BhvObject:
		return {"handle": value._handle}
	if value is BhvLocation:
		return {"position": value.position, "direction": value.direction, "area": value.area}
	return value.map(_plain) if value is Array else value


static func _live(world: BhvWorldCore, value: Variant) -> Variant:
	if value is Array:
		return value.map(func(item: Variant) -> Variant: return _live(world, item))
	if value is not Dictionary:
		return value
	if "handle" in value:
		var object := world._roster.present(value.handle)
		# The action fails, as for any object that is not there.
		return object if object else world._nobody
	var location := BhvLocation.new()
	for key: String in value:
		location.set(key, value[key])
	return location
