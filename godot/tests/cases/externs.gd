extends "../case.gd"
## A game's own externs, and its overrides.

const OWN := """use std.world
enum Mood { Calm, Cross }
extern type Tune
extern const Tune.Jig: Tune
extern const tempo: Int
extern fn echo(a: Int, b: Distance, c: Text, d: Duration, e: Mood, f: [Creature], g: Int?, h: Tune, i: Time) -> Text
extern fn moods() -> [Mood]
extern fn spot() -> Location
extern command mark(level: Int)
extern action ring(times: Int)
extern event rung(who: Creature) -> Mood
var note = ""
var outcome = ""
%s
"""


class Game:
	extends BhvWorld

	var log: Array[String] = []

	func tempo() -> int:
		return 120

	func echo(
		me: BhvObject, a: int, b: float, c: String, d: float, e: StringName, f: Array, g: Variant, h: StringName, i: int
	) -> String:
		return " ".join([me.tag, a, b, c, d, e, f[0].tag, g, h, i].map(func(part: Variant) -> String: return str(part)))

	func moods(_me: BhvObject) -> Array[StringName]:
		return [&"Cross"]

	func spot(_me: BhvObject) -> Vector3:
		return Vector3(3, 0, 4)

	func mark(me: BhvObject, level: int) -> void:
		set_flag("note", "%s %d" % [get_flag("note"), level])
		send_event("rung", [me, &"Cross"])

	func ring(action: BhvAction, times: int) -> void:
		action.cancelled.connect(log.append.bind("cancelled"))
		if times < 0:
			action.fail()
		for _time in absi(times):
			if not await action.wait(1.0):
				return
			log.append("dong")

	func say(me: BhvObject, text: String, volume: StringName = &"Talk") -> void:
		super(me, text.to_upper(), volume)


class Mumbler:
	extends BhvObject

	func say(text: String, volume: StringName) -> void:
		world.say(self, "(%s)" % text, volume)

	func is_lucky() -> bool:
		return true


class Collector:
	extends BhvWorld

	signal tolled

	var spots: Array[BhvLocation] = []

	func face(_action: BhvAction, spot: BhvLocation) -> void:
		if roundi(spot.position.x) % 2:
			spots.append(spot)

	func extern_open(action: BhvAction, _target: BhvObject) -> Signal:
		return action.wait(1.0)

	func close(action: BhvAction, _target: BhvObject) -> void:
		await action.wait(1.0)
		await tolled


class Careless:
	extends BhvWorld

	func tempo() -> String:
		return "fast"

	func mark(_level: int) -> void:
		pass

	func moods(_me: BhvObject) -> Array:
		set_flag("note", "changed")
		return []

	func ring(_action: BhvAction, _times: int) -> void:
		save()


func _ready() -> void:
	add("Creature", "ann", 0, 0)


func test_every_type_crosses() -> void:
	var role := """role R() {
		on start {
			note = echo(tempo, 0.5m, "é", 1500ms, Mood.Calm, self, none, Tune.Jig, 01:30)
			note = "{note} {moods()} {distance(self, spot())}"
			mark(7)
		}
		on rung(self) as mood { note = "{note} {mood}" }
	}
	cast @ann as R()"""
	write(OWN % role, Game)
	run(0.2)
	equal(world.get_flag("note"), "ann 120 0.5 é 1.5 Calm ann <null> Jig 90 Cross 5m 7 Cross")


func test_an_action_awaits_fails_and_is_told_when_it_is_cancelled() -> void:
	var role := """role R(times: Int) {
		on start do ring(times) { timeout 2500ms; update { outcome = "done" }; cancelled { outcome = "failed" } }
	}
	export R"""
	write(OWN % role, Game)
	for expected: Array in [
		[2, "done", ["dong", "dong"]], [-2, "failed", []], [5, "failed", ["dong", "dong", "cancelled"]]
	]:
		world.log.clear()
		world.find("ann").play_role("R", {"times": expected[0]})
		run(0.1)
		var action := _id_of_action()
		run(8.0)
		equal([world.get_flag("outcome"), world.log, is_instance_id_valid(action)], [expected[1], expected[2], false])


## In a function of its own, whose temporary values do not keep it alive.
func _id_of_action() -> int:
	var action := world.find("ann").action
	return action.get_instance_id() if action else 0


func test_a_method_may_give_a_signal_or_await_one_of_the_games() -> void:
	write(PLAY % ["", ""], Collector)
	equal(play("open(self)"), "done")
	about(took, 1.0)
	begin("close(self)")
	run(3.0)
	equal(world.get_flag("outcome"), "")
	world.tolled.emit()
	run(STEP)
	equal(world.get_flag("outcome"), "done")


func test_a_location_that_a_script_keeps_does_not_change() -> void:
	var statements := ""
	for x in 8:
		add("Placeable", "post%s" % char(97 + x), x, 0)
		statements += "face(@post%s)\n" % char(97 + x)
	write(PLAY % ["", ""], Collector)
	equal(play(statements), "done")
	equal(world.spots.map(func(spot: BhvLocation) -> float: return spot.position.x), [1.0, 3.0, 5.0, 7.0])


func test_an_object_that_no_world_has_taken_in_is_as_one_that_is_gone() -> void:
	var bob := add("Creature", "bob", 0, 0)
	write("use std.world\nvar suspect: Creature? = none\nrole Idler() {}\ncast @bob as Idler()")
	world.set_flag("suspect", bob)
	equal(world.get_flag("suspect"), bob)
	var stranger := BhvObject.new()
	world.set_flag("suspect", stranger)
	equal(world.get_flag("suspect"), null)
	stranger.free()


func test_each_of_a_crowd_has_its_own_steady_answer() -> void:
	var questions := ""
	var expected := ""
	for index in 70:
		var tag := "man%s%s" % [char(97 + index % 10), char(97 + floori(index / 10.0))]
		add("Creature", tag, index, 0, {"faction": "" if index % 3 else "hostile"})
		questions += "{is_enemy(@%s)} " % tag
		expected += "false " if index % 3 else "true "
	equal(ask(questions + questions), expected + expected)


func test_an_object_and_the_world_each_override_one_method() -> void:
	var role := 'extern fn is_lucky() -> Bool = false\nrole R() { on start { say("lucky: {is_lucky()}") } }\nexport R'
	write(OWN % role, Game)
	world.find("ann").play_role("R")
	run(0.1)
	add("Creature", "bob", 0, 0, {"script": Mumbler, "role": "R"})
	run(0.1)
	equal(said, ["ann: LUCKY: FALSE", "bob: (LUCKY: TRUE)"])


func test_a_missing_method_is_a_warning_that_says_what_to_write() -> void:
	write(OWN % 'role R() { on start do ring(1) { cancelled { outcome = "failed" } } }\ncast @ann as R()')
	logged("No method serves `action ring(times: Int)`: add `func ring(action, times)` to the BhvWorld's script.")
	run(0.2)
	logged("neither @ann nor the world has a method for the action `ring`")
	equal(world.get_flag("outcome"), "failed")


func test_a_methods_mistakes_are_named() -> void:
	write(
		(
			OWN
			% 'role R() { on start { note = "{tempo}"; mark(length(moods())) }; on start do ring(1) }\ncast @ann as R()'
		),
		Careless
	)
	logged("The method `mark` does not fit `command mark(level: Int)`: write `func mark(me, level)`.")
	run(0.2)
	logged('`const tempo: Int` has no answer: its method gave "fast"')
	logged("must not change the world")
	logged("`command mark(level: Int)` was not done")
	logged("save() cannot be called from inside the world's step")
	equal(world.get_flag("note"), "0")
