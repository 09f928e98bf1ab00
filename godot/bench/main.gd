extends Node
## Times each contender over a minute of the game, at 60 steps a second, and prints the best of several rounds.

const Game := preload("game.gd")
const Guard := preload("guard.gd")

const WARM_UP := 600
const STEPS := 3600
## As often as bhv looks at an intruder.
const STEPS_BETWEEN_INDEXING := 8


## Hands bhv's actions to the same timers as the manager's, in place of a coroutine for each.
class Timers:
	extends BhvWorldCore._Runner

	var game: Game

	func resume_due() -> void:
		for ticket: int in game.take_due():
			world._vm.report_end(ticket, false)

	func take_up(outbox: Array) -> void:
		var at := 0
		while at < outbox.size():
			var action: Variant = outbox[at + 1]
			if action != null:
				game.start(outbox[at], action, outbox[at + 4] if action == &"animate" else Game.SECONDS[action])
			at = outbox[at + 2]


## Its actions are methods that await, as a game's are.
class Awaiting:
	extends BhvWorld

	var game: Game

	func go_to(action: BhvAction, _spot: BhvLocation, _run: bool) -> void:
		await action.wait(_count(&"go_to", 4.0))

	func move_to(action: BhvAction, _target: BhvObject, _run: bool, _reach: float) -> void:
		await action.wait(_count(&"move_to", 3.0))

	func face(action: BhvAction, _target: BhvLocation) -> void:
		await action.wait(_count(&"face", 0.3))

	func animate(action: BhvAction, _animation: StringName, seconds: float) -> void:
		await action.wait(_count(&"animate", seconds))

	func sit(action: BhvAction, _seat: BhvObject, seconds: float) -> void:
		await action.wait(_count(&"sit", seconds))

	func open(action: BhvAction, _target: BhvObject) -> void:
		await action.wait(_count(&"open", 1.0))

	func close(action: BhvAction, _target: BhvObject) -> void:
		await action.wait(_count(&"close", 1.0))

	func attack(action: BhvAction, _target: BhvObject) -> void:
		await action.wait(_count(&"attack", 6.0))

	func _count(action: StringName, seconds: float) -> float:
		game.counts[action] = game.counts.get(action, 0) + 1
		return seconds


func _ready() -> void:
	await get_tree().process_frame
	var contenders := {
		"GDScript, one manager": _in_gdscript.bind(true),
		"GDScript, each guard ticks": _in_gdscript.bind(false),
		"bhv, on the manager's timers": _in_bhv.bind(true),
		"bhv, actions that await": _in_bhv.bind(false),
		"the timers, with nothing decided": _without_deciding,
	}
	var best := {}
	var counts := {}
	for _round in maxi("".join(OS.get_cmdline_user_args()).to_int(), 1):
		for title: String in contenders:
			var game := Game.new()
			add_child(game)
			best[title] = minf(best.get(title, INF), _time(game, contenders[title].call(game)))
			counts[title] = game.counts
			game.free()
	print("| 1,000 guards | µs a step | against the manager | actions |\n|---|---|---|---|")
	for title: String in contenders:
		counts[title].sort()
		print("| %s | %.1f | %.2f | %s |" % [title, best[title], best[title] / best.values()[0], counts[title]])
	get_tree().quit()


func _time(game: Game, decide: Callable) -> float:
	var spent := 0
	for step in WARM_UP + STEPS:
		if step == WARM_UP:
			spent = 0
			game.counts.clear()
		game.move(step)
		var began := Time.get_ticks_usec()
		decide.call(step)
		spent += Time.get_ticks_usec() - began
	return float(spent) / STEPS


func _in_gdscript(game: Game, has_manager: bool) -> Callable:
	var guards: Array[Guard] = []
	game.keeps_timers = has_manager
	for index in game.guards.size():
		var guard := Guard.new()
		guard.game = game
		guard.chest = game.chests[index >> 2]
		guard.seat = game.seats[index >> 2]
		guard.next_beat = index % Guard.BEAT
		guard.finish()
		game.guards[index].add_child(guard)
		guards.append(guard)
	return (_manage if has_manager else _tick_each).bind(game, guards)


func _manage(step: int, game: Game, guards: Array[Guard]) -> void:
	const STEPS_A_BEAT := 30
	if step % STEPS_BETWEEN_INDEXING == 0:
		game.index_intruders()
	for guard: Guard in game.take_due():
		if guard.ends <= game.time:
			guard.finish()
	for index in range(step % STEPS_A_BEAT, guards.size(), STEPS_A_BEAT):
		guards[index].look()


## As _physics_process would.
func _tick_each(step: int, game: Game, guards: Array[Guard]) -> void:
	if step % STEPS_BETWEEN_INDEXING == 0:
		game.index_intruders()
	for guard in guards:
		guard.tick()


## It starts as many actions as the others.
func _without_deciding(game: Game) -> Callable:
	for index in game.guards.size():
		game.wake(index, index * 0.0025)
	return func(_step: int) -> void:
		for index: int in game.take_due():
			game.start(index, &"animate", 2.5)


func _in_bhv(game: Game, has_timers: bool) -> Callable:
	var world := Awaiting.new()
	world.game = game
	world.program = load("res://bench/guard.bhv")
	world.random_seed = 1
	if has_timers:
		world._runner = Timers.new(world)
		world._runner.game = game
	game.add_child(world)
	for thing in game.chests + game.seats:
		_add_object(thing).kind = "Placeable"
	for intruder in game.intruders:
		_add_object(intruder).faction = "hostile"
	for index in game.guards.size():
		_add_object(game.guards[index]).play_role(
			"Guard", {"chest": game.chests[index >> 2], "seat": game.seats[index >> 2]}
		)
	return func(_step: int) -> void: world.step(1.0 / 60.0)


func _add_object(body: Node3D) -> BhvObject:
	var object := BhvObject.new()
	body.add_child(object)
	return object
