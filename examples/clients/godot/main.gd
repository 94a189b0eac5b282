# Draws the world from above, a tile to a unit of length. A click sends the workers there.
# With --march it sends one three tiles south by itself, and quits when that has come near.
extends Node2D

const Myriad := preload("res://myriad.gd")
# In the order of the grounds. The rest are drawn as rock.
const GROUNDS := ["4d7c3a", "5f9144", "c9b779", "8a6f48", "6f9fb0", "d5e8ee", "55504c", "5c4a34", "2f5f96", "24492a"]

var session := Myriad.new()
var ground := {}
var ground_revision := 0
var marching := "--march" in OS.get_cmdline_args()
var march_goal := Vector2.INF


func _ready() -> void:
	var url := "ws://127.0.0.1:8080/ws"
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--url="):
			url = argument.trim_prefix("--url=")
	if not session.open(url):
		set_process(false)
		stop("binding.so is missing, or was built for another version of the library.", 1)


func _exit_tree() -> void:
	session.close()


func _process(_delta: float) -> void:
	session.take_frame()
	if session.state == Myriad.State.ENDED:
		stop(session.trouble, 1)
	OS.set_window_title(session.trouble if session.trouble else "Myriad in Godot")
	for message in session.take_messages():
		if message.type == "refused":
			print("Refused: ", message.reason)
			if marching:
				stop("The march was refused.", 1)
	if ground_revision != session.ground_revision:
		ground_revision = session.ground_revision
		paint_ground()
	var workers := own_workers()
	if workers:
		$Camera.position = workers[0].at
		if marching:
			march(workers)
	update()


func _draw() -> void:
	for place in ground:
		draw_texture(ground[place], place * 32)
	for entity in session.entities:
		if entity.flags & Myriad.IN_SIGHT:
			var colour := Color.gold if entity.owner == 0 else Color.tomato
			draw_circle(entity.at, entity.radius, Color.skyblue if entity.owner == session.status.player else colour)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed:
		move(own_workers(), get_global_mouse_position())


func own_workers() -> Array:
	var workers := []
	for entity in session.entities:
		if entity.kind == "worker" and entity.owner == session.status.player:
			workers.append(entity)
	return workers


func move(units: Array, to: Vector2) -> void:
	var ids := []
	for unit in units:
		ids.append(unit.id)
	session.send({type = "move", units = ids, to = [int(to.x * 1000), int(to.y * 1000)]})


func march(workers: Array) -> void:
	if march_goal == Vector2.INF:
		march_goal = workers[0].at + Vector2(0, 3)
		move([workers[0]], march_goal)
	elif workers[0].at.y > march_goal.y - 1:
		var health := [workers[0].health, workers[0].most_health, ground.size()]
		stop("The worker marched, with %d of %d health, over %d chunks of ground." % health, 0)


func paint_ground() -> void:
	ground = session.chunks()
	for place in ground:
		var image := Image.new()
		image.create(32, 32, false, Image.FORMAT_RGB8)
		image.lock()
		for tile in 1024:
			var sort: int = ground[place][tile] & 15
			image.set_pixel(tile % 32, tile >> 5, Color(GROUNDS[sort] if sort < GROUNDS.size() else "77736e"))
		image.unlock()
		ground[place] = ImageTexture.new()
		ground[place].create_from_image(image, 0)


func stop(text: String, code: int) -> void:
	print(text)
	OS.exit_code = code
	get_tree().quit()
