class_name BhvStdQuestions
extends BhvStdDeeds
## The questions of std.world. Each is given the agent that asks, and must change nothing.

const _MILLISECONDS_BETWEEN_GLANCES := 500.0

var _glances_due := 0.0
var _next_observer := 0


## A node has a name already, so this has the prefix that any extern's method may have.
func extern_name(_me: BhvObject, who: BhvObject) -> String:
	return who.display_name


func tag_of(_me: BhvObject, who: BhvObject) -> String:
	return who.tag


func same_tag(_me: BhvObject, one: BhvObject, other: BhvObject) -> bool:
	return one.tag == other.tag


func tagged(me: BhvObject, tag: String) -> BhvObject:
	var found: BhvObject = null
	var least := INF
	for object: BhvObject in _roster.by_tag.get(tag, []):
		var distance := object.get_position().distance_to(me.get_position()) if me and object.area == me.area else INF
		if not found or distance < least:
			found = object
			least = distance
	return found


func area_tag(_me: BhvObject, place: BhvLocation) -> String:
	return get_area_name(place.area)


func is_player(_me: BhvObject, who: BhvObject) -> bool:
	return who.is_player


func is_enemy(_me: BhvObject, who: BhvObject, of_whom: BhvObject) -> bool:
	return who.id in of_whom._enemies or (who.faction == "hostile") != (of_whom.faction == "hostile")


func is_friend(_me: BhvObject, who: BhvObject, of_whom: BhvObject) -> bool:
	return who == of_whom or who.faction != "" and who.faction == of_whom.faction and who.id not in of_whom._enemies


func is_undead(_me: BhvObject, who: BhvObject) -> bool:
	return who.is_undead


func has_item(_me: BhvObject, who: BhvObject, item: BhvObject) -> bool:
	return item._holder_id == who.id


func holder(_me: BhvObject, item: BhvObject) -> BhvObject:
	return item.holder


func gold(_me: BhvObject, who: BhvObject) -> int:
	return who.gold


func journal_stage(_me: BhvObject, who: BhvObject, quest: String) -> int:
	return who.journal.get(quest, 0)


func can_see(_me: BhvObject, target: BhvObject, who: BhvObject) -> bool:
	if target == who:
		return true
	if target.is_hidden or who.is_dead or target.area != who.area:
		return false
	var towards := target.get_position() - who.get_position()
	var off_centre := rad_to_deg(who.get_direction().angle_to(towards * Vector3(1, 0, 1)))
	return towards.length() <= who.sight and off_centre <= who.view / 2.0 and is_clear(who, target)


func hit_points(_me: BhvObject, who: BhvObject) -> int:
	return mini(who.hit_points, who.max_hit_points)


func max_hit_points(_me: BhvObject, who: BhvObject) -> int:
	return who.max_hit_points


func is_dead(_me: BhvObject, who: BhvObject) -> bool:
	return who.is_dead


func is_asleep(_me: BhvObject, who: BhvObject) -> bool:
	return who.action != null and who.action.name == "sleep"


func is_hasted(_me: BhvObject, who: BhvObject) -> bool:
	return who._hasted_until > time


func in_combat(_me: BhvObject, who: BhvObject) -> bool:
	return who._fighting_until > time and not who.is_dead


func in_conversation(_me: BhvObject, who: BhvObject) -> bool:
	return who._talks_with != ""


func is_open(_me: BhvObject, target: BhvObject) -> bool:
	return target.is_open


func is_locked(_me: BhvObject, target: BhvObject) -> bool:
	return target.is_locked


func is_day(_me: BhvObject) -> bool:
	return get_minute() >= dawn_hour * 60.0 and get_minute() < dusk_hour * 60.0


func is_night(me: BhvObject) -> bool:
	return not is_day(me)


func _get_steady_questions() -> PackedStringArray:
	return ["is_player", "is_enemy", "is_friend", "is_dead", "same_tag"]


## Each creature looks round twice a second, a few of them in each step.
func _sense() -> void:
	if "perceived" not in _description.externs:
		return
	var creatures: Array = _roster.by_kind.get("Creature", [])
	_glances_due += creatures.size() * minf(step_length * 1000.0 / _MILLISECONDS_BETWEEN_GLANCES, 1.0)
	while _glances_due >= 1.0 and creatures:
		_glances_due -= 1.0
		_next_observer = (_next_observer + 1) % creatures.size()
		_glance(creatures[_next_observer])


func _glance(observer: BhvObject) -> void:
	var seen := {}
	for other: BhvObject in _vm.creatures_near(observer._handle, observer.sight):
		if other.kind == "Creature" and can_see(observer, other, observer):
			seen[other.id] = true
			if other.id not in observer._seen:
				_vm.send_event("perceived", [observer, other])
	observer._seen = seen
