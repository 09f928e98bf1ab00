extends RefCounted
## Starts, resumes and ends a world's actions.

## Waits are kept in slots of this many milliseconds, so that a step looks only at those that are due.
const SLOT := 16

var world: BhvWorldCore
## By ticket.
var running: Dictionary[int, BhvAction] = {}

var _slots: Dictionary[int, Array] = {}
var _next_slot := 0
var _stepping: Array[BhvAction] = []
## Those that were over when they were awaited.
var _overdue: Array[BhvAction] = []
var _ended: Array[BhvAction] = []


func _init(own_world: BhvWorldCore) -> void:
	world = own_world


func wake_after(action: BhvAction, milliseconds: int) -> void:
	action._wakes_at = world.time + milliseconds
	if action.is_over:
		_overdue.append(action)
	elif milliseconds <= SLOT:
		_stepping.append(action)
	else:
		@warning_ignore("integer_division")
		var slot := action._wakes_at / SLOT
		if slot in _slots:
			_slots[slot].append(action)
		else:
			_slots[slot] = [action]


## Before the VM's step.
func resume_due() -> void:
	if _overdue:
		var overdue := _overdue
		_overdue = []
		for action in overdue:
			action._resumed.emit(false)
	var due := _stepping
	_stepping = []
	while _next_slot * SLOT <= world.time:
		if _next_slot in _slots:
			due.append_array(_slots[_next_slot])
			_slots.erase(_next_slot)
		_next_slot += 1
	for action in due:
		if action.is_over:
			continue
		if action._wakes_at > world.time:
			_stepping.append(action)
		elif action._departures != world._roster.departures and _has_lost_an_object(action):
			end(action, true)
		else:
			action._resumed.emit(true)


## After the VM's step, load or reload.
func take_up(outbox: Array) -> void:
	var at := 0
	while at < outbox.size():
		var ticket: int = outbox[at]
		var next: int = outbox[at + 2]
		if outbox[at + 1] != null:
			start(ticket, outbox[at + 1], outbox.slice(at + 3, next))
		elif ticket in running:
			cancel(running[ticket])
		at = next
	if _ended:
		_clear_up()


func start(ticket: int, name: String, args: Array, credit := 0) -> void:
	var handle := ticket & 0xFFFFFFFF
	# This is quicker than the roster, whose records are seldom in the processor's cache.
	var agent: BhvObject = world._vm.node(handle)
	if agent and not (agent.is_present and agent._handle == handle and agent.world == world):
		agent = null
	var action := BhvAction.new()
	action.agent = agent
	action.name = name
	action._ticket = ticket
	action._args = args
	action._credit = credit
	action._runner = self
	running[ticket] = action
	if not agent or _has_lost_an_object(action):
		end(action, true)
		return
	agent.action = action
	var server: Object = agent
	var method: Variant = agent._methods.get(name)
	if method == null:
		server = world
		method = world._methods.get(name)
	if method == null:
		world._warn_once("neither @%s nor the world has a method for the action `%s`" % [agent.tag, name])
		end(action, true)
		return
	# To await this would make a second coroutine for each action. A method that has paused gives an object with the
	# signal that an await would wait for.
	var result: Variant = server.callv(method, [action] + args)
	if typeof(result) == TYPE_OBJECT and is_instance_valid(result):
		var paused: Object = result
		if paused.is_class("GDScriptFunctionState"):
			paused.connect(&"completed", action._on_returned)
			return
	if result is Signal:
		_end_after(action, result)
	else:
		end(action, false)


func end(action: BhvAction, has_failed: bool) -> void:
	if not action.is_over:
		world._vm.report_end(action._ticket, has_failed)
		_close(action)
		action.ended.emit()
		if has_failed:
			action._resumed.emit(false)


func cancel(action: BhvAction) -> void:
	if action and not action.is_over:
		_close(action)
		action.cancelled.emit()
		action.ended.emit()
		# Godot never frees what a method holds unless it runs to its end.
		action._resumed.emit(false)


## For a load, after which the world's time may be any.
func cancel_all() -> void:
	for action: BhvAction in running.values():
		cancel(action)
	_clear_up()
	_slots.clear()
	_stepping.clear()


func set_time(milliseconds: int) -> void:
	@warning_ignore("integer_division")
	_next_slot = milliseconds / SLOT


## When the world is freed. No script hears of it.
func abandon() -> void:
	for action: BhvAction in running.values() + _ended:
		action.is_over = true
		_release(action)
	running.clear()
	_overdue.clear()
	_ended.clear()
	_slots.clear()
	_stepping.clear()


func _end_after(action: BhvAction, awaited: Signal) -> void:
	await awaited
	end(action, false)


func _close(action: BhvAction) -> void:
	action.is_over = true
	running.erase(action._ticket)
	_ended.append(action)
	if is_instance_valid(action.agent) and action.agent.action == action:
		action.agent.action = null
		action.agent._has_posed = false


func _clear_up() -> void:
	var ended := _ended
	_ended = []
	for action in ended:
		_release(action)
		if is_instance_valid(action.agent) and not action.agent._has_posed:
			action.agent._rest()


## A function that is connected to one of its signals may hold it.
func _release(action: BhvAction) -> void:
	if action.has_connections(&"cancelled") or action.has_connections(&"ended"):
		for own: Signal in [action.cancelled, action.ended]:
			for connection: Dictionary in own.get_connections():
				own.disconnect(connection.callable)


func _has_lost_an_object(action: BhvAction) -> bool:
	action._departures = world._roster.departures
	for value: Variant in action._args:
		if (
			typeof(value) == TYPE_OBJECT
			and (not is_instance_valid(value) or value is BhvObject and not value.is_present)
		):
			return true
	return false
