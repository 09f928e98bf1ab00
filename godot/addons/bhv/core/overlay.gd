extends Control
## Draws speech bubbles, and the labels that say what each character is doing, over a 2D or a 3D game.

const FONT_SIZE := 15
const LABEL_SIZE := 12
const WIDEST := 220.0
const PADDING := Vector2(9, 5)
const TAIL := 7.0
const PAPER := Color(1.0, 0.98, 0.93)
const INK := Color(0.16, 0.13, 0.12)
const SHOUTED_INK := Color(0.72, 0.12, 0.08)
## In metres from a 3D camera.
const FURTHEST := 60.0


class Bubble:
	var speaker: BhvObject
	var text := TextParagraph.new()
	var ink := INK
	var began := 0
	var ends := 0


var _world: BhvWorldCore
var _bubbles: Array[Bubble] = []
var _box := StyleBoxFlat.new()


func _init(world: BhvWorldCore) -> void:
	_world = world
	mouse_filter = MOUSE_FILTER_IGNORE
	_box.set_corner_radius_all(9)
	_box.shadow_size = 3


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	var taken: Array[Rect2] = []
	for object: BhvObject in _world._roster.all_present() if _world.shows_labels else []:
		_draw_label(object)
	_bubbles = _bubbles.filter(_is_showing)
	for bubble in _bubbles:
		var head := _over_head(bubble.speaker)
		if head.is_finite():
			taken.append(_draw_bubble(bubble, head - Vector2(0, 16 if _world.shows_labels else 0), taken))


func show_speech(speaker: BhvObject, text: String, is_shouted: bool) -> void:
	var bubble := Bubble.new()
	bubble.speaker = speaker
	bubble.text.add_string(text, get_theme_default_font(), FONT_SIZE)
	bubble.text.width = WIDEST
	bubble.ink = SHOUTED_INK if is_shouted else INK
	bubble.began = _world.time
	bubble.ends = _world.time + 2000 + 45 * text.length()
	_bubbles = _bubbles.filter(func(old: Bubble) -> bool: return _is_showing(old) and old.speaker != speaker)
	_bubbles.append(bubble)


func _is_showing(bubble: Bubble) -> bool:
	var is_there := is_instance_valid(bubble.speaker) and bubble.speaker.is_present
	return is_there and bubble.began <= _world.time and _world.time < bubble.ends


## Not finite if it is out of view.
func _over_head(object: BhvObject) -> Vector2:
	var head := object._body.to_screen(object.height, FURTHEST)
	return head if get_viewport_rect().grow(20.0).has_point(head) else Vector2.INF


func _draw_label(object: BhvObject) -> void:
	var doing := " › ".join(object.get_doing())
	var head := _over_head(object) if doing else Vector2.INF
	if head.is_finite():
		var font := get_theme_default_font()
		var at := head - Vector2(font.get_string_size(doing, HORIZONTAL_ALIGNMENT_LEFT, -1, LABEL_SIZE).x / 2.0, 2.0)
		draw_string_outline(font, at, doing, HORIZONTAL_ALIGNMENT_LEFT, -1, LABEL_SIZE, 5, INK)
		draw_string(font, at, doing, HORIZONTAL_ALIGNMENT_LEFT, -1, LABEL_SIZE, PAPER)


func _draw_bubble(bubble: Bubble, head: Vector2, taken: Array[Rect2]) -> Rect2:
	var extent := bubble.text.get_size() + PADDING * 2.0
	var frame := Rect2(head - Vector2(extent.x / 2.0, extent.y + TAIL), extent)
	frame.position.x = clampf(frame.position.x, 4.0, get_viewport_rect().size.x - extent.x - 4.0)
	for _pass in taken.size():
		for other in taken:
			if frame.intersects(other):
				frame.position.y = other.position.y - extent.y - 3.0
	var opacity := minf((bubble.ends - _world.time) / 250.0, 1.0)
	_box.bg_color = Color(PAPER, opacity)
	_box.shadow_color = Color(0, 0, 0, 0.25 * opacity)
	draw_style_box(_box, frame)
	var root := Vector2(clampf(head.x, frame.position.x + 14.0, frame.end.x - 14.0), frame.end.y - 1.0)
	draw_colored_polygon([root - Vector2(5, 0), root + Vector2(5, 0), Vector2(head.x, root.y + TAIL)], _box.bg_color)
	bubble.text.draw(get_canvas_item(), frame.position + PADDING, Color(bubble.ink, opacity))
	return frame
