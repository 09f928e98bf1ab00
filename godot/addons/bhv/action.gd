class_name BhvAction
extends RefCounted
## An action under way. The method that serves an extern action is given one, and the action ends when that returns.
##
## Await [method wait] or [method next_step]. Each gives false as soon as the action is cancelled, or an object among
## its arguments has gone. The method must then return: [code]if not await action.wait(2.0): return[/code].

## The program no longer wants it. Stop whatever was started.
signal cancelled
## It is over, for whatever reason.
signal ended

signal _resumed(goes_on: bool)

## Who is doing it.
var agent: BhvObject
## The extern's name.
var name := ""
## It has finished, failed or been cancelled.
var is_over := false
## After a load the method starts again, and its waits are shortened by what had passed. This is true while they are
## being skipped whole, so whatever follows them has been done before.
var is_catching_up := false

# The rest is for the addon.
var _ticket := 0
var _args := []
## In milliseconds: the sum of its waits, when the last of them is over, and what a load lets it skip.
var _waited := 0
var _wakes_at := 0
var _credit := 0
## The roster's, when its arguments were last seen to be present.
var _departures := 0
var _runner: BhvWorldCore._Runner


## Await it to let game time pass. It pauses with the world, and goes on where it was after a load.
func wait(seconds: float) -> Signal:
	var length := roundi(seconds * 1000.0)
	_waited += length
	is_catching_up = _credit > 0 and _credit >= length
	var skipped := mini(_credit, length)
	_credit -= skipped
	_runner.wake_after(self, length - skipped)
	return _resumed


## Await it to go on in the world's next step, whose length is [member BhvWorldCore.step_length].
func next_step() -> Signal:
	_runner.wake_after(self, 0)
	return _resumed


## It cannot be done. That cancels the behaviour, unless a try is round it.
func fail() -> void:
	_runner.end(self, true)


## A long action is getting somewhere, so it is not stuck.
func report_progress() -> void:
	if not is_over:
		_runner.world._vm.report_progress(_ticket)


## Its method has returned.
func _on_returned(_result: Variant) -> void:
	_runner.end(self, false)
