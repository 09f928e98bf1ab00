extends RefCounted
## All the objects that a world has known, whether or not their nodes are in the tree.

const Methods := preload("methods.gd")
## The group of the objects that have entered the tree, and that no world has taken in yet.
const ARRIVING := &"bhv_arriving"


class Record:
	var id := ""
	## The VM's, or 0 once it has been destroyed.
	var handle := 0
	var node: BhvObject
	## Its node's, from when that left the tree.
	var state := {}
	## What the program made it from, if it did.
	var blueprint := ""
	## It is part of a scene, so it would be back whenever that was loaded.
	var is_placed := false
	## A placed body that has been destroyed is kept out of the tree, since a load may bring it back.
	var kept_parent: Node


var world: BhvWorldCore
var by_id: Dictionary[String, Record] = {}
var by_handle: Dictionary[int, Record] = {}
## The present objects.
var by_tag: Dictionary[String, Array] = {}
var by_kind: Dictionary[String, Array] = {}
## How often an object has stopped being present.
var departures := 0

var _methods: Dictionary[Script, Dictionary] = {}


func _init(own_world: BhvWorldCore) -> void:
	world = own_world


func present(handle: int) -> BhvObject:
	return _present_node(by_handle.get(handle))


func present_by_id(id: String) -> BhvObject:
	return _present_node(by_id.get(id))


func all_present() -> Array[BhvObject]:
	var all: Array[BhvObject] = []
	for objects: Array in by_kind.values():
		all.append_array(objects)
	return all


func scripts() -> Array[Script]:
	return _methods.keys()


## The externs that some object has a method for.
func served() -> Dictionary:
	var all := {}
	for methods: Dictionary in _methods.values():
		all.merge(methods)
	return all


func note_script(script: Script) -> Dictionary:
	if script not in _methods:
		_methods[script] = Methods.find(script, world._description.externs)
		world._needs_binding = world._needs_binding or not _methods[script].is_empty()
	return _methods[script]


## After the program has changed.
func find_methods_again() -> void:
	var known := scripts()
	_methods.clear()
	for script in known:
		note_script(script)


func waiting() -> Array[BhvObject]:
	var objects: Array[BhvObject] = []
	for object: BhvObject in world.get_tree().get_nodes_in_group(ARRIVING):
		if BhvWorldCore.of(object) == world:
			objects.append(object)
	return objects


## All are linked before any is set up, since their options and holders name each other.
func admit(arrivals: Array[BhvObject], blueprint := "") -> void:
	var taken: Array[BhvObject] = []
	var new: Array[BhvObject] = []
	for object in arrivals:
		object.remove_from_group(ARRIVING)
		var record := _record_for(object)
		if not record:
			continue
		if not record.handle:
			record.handle = world._vm.add_object(object.kind, object.tag)
			record.blueprint = blueprint
			record.is_placed = object.get_parent().owner != null
			by_id[record.id] = record
			by_handle[record.handle] = record
			new.append(object)
		var is_another_node := record.node != object
		attach(record, object)
		if is_another_node and record.state:
			object.load_state(record.state)
		taken.append(object)
	for object in new:
		object._take_first_holder()
	for object in taken:
		object._tell_world()
	for object in new:
		object._set_up()


func attach(record: Record, object: BhvObject) -> void:
	record.node = object
	object.world = world
	object._handle = record.handle
	object.id = record.id
	if object._body is BhvObject._Body2D:
		object._body.pixels_per_metre = world.pixels_per_metre
	if not object.is_present:
		object.is_present = true
		by_tag.get_or_add(object.tag, []).append(object)
		by_kind.get_or_add(object.kind, []).append(object)
	link(object)


func link(object: BhvObject) -> void:
	object._methods = note_script(object.get_script())
	world._vm.link(object._handle, object, object._methods, object._is_a_creature())


## Its node is leaving the tree.
func leave(object: BhvObject) -> void:
	if object.get_parent().is_queued_for_deletion() or object.is_queued_for_deletion():
		by_id.erase(object.id)
		_remove(object)
		return
	world._runner.cancel(object.action)
	by_handle[object._handle].state = object.save_state()
	detach(object)
	world._vm.set_absent(object._handle)


func destroy(object: BhvObject) -> void:
	var record := by_handle[object._handle]
	_remove(object)
	record.handle = 0
	if not record.is_placed:
		by_id.erase(record.id)
	put_away(record, object)


## Takes its body out of the tree.
func put_away(record: Record, object: BhvObject) -> void:
	var body := object.get_parent()
	if record.is_placed and (not is_instance_valid(record.node) or record.node == object):
		record.node = object
		record.kept_parent = body.get_parent()
		body.hide()
		# A body cannot leave the tree while the physics engine is calling.
		_take_out.call_deferred(record)
	else:
		body.queue_free()


func detach(object: BhvObject) -> void:
	object.is_present = false
	departures += 1
	by_tag.get(object.tag, []).erase(object)
	by_kind.get(object.kind, []).erase(object)


func free_kept(record: Record) -> void:
	if not record.handle and is_instance_valid(record.node) and not record.node.is_inside_tree():
		record.node.get_parent().free()


func _take_out(record: Record) -> void:
	if not record.handle and is_instance_valid(record.node) and record.node.is_inside_tree():
		record.kept_parent.remove_child(record.node.get_parent())


func _remove(object: BhvObject) -> void:
	world._runner.cancel(object.action)
	detach(object)
	by_handle.erase(object._handle)
	world._vm.remove_object(object._handle)
	object._handle = 0


## Null if it cannot be taken in.
func _record_for(object: BhvObject) -> Record:
	var path := str(object.get_parent().get_path())
	if object.kind not in world._description.kinds:
		push_error("bhv: %s is of the kind `%s`, which the program does not have" % [path, object.kind])
		return null
	var known: Record = by_handle.get(object._handle) if object.world == world else null
	if known and known.node == object:
		return known
	var id := object.id if object.id else path
	var record: Record = by_id.get(id)
	if record and not record.handle:
		if is_instance_valid(record.node) and record.node != object:
			free_kept(record)
		put_away(record, object)
		return null
	if record and not _present_node(record):
		return record
	if record and object.id:
		push_warning('bhv: %s has the id "%s", which another object has, so it is given another' % [path, id])
	record = Record.new()
	record.id = id
	while record.id in by_id:
		record.id += "+"
	return record


func _present_node(record: Record) -> BhvObject:
	return record.node if record and is_instance_valid(record.node) and record.node.is_present else null
