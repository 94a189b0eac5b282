# A session of myriad/client.h. Call `take_frame` once a frame, and then read the members.
extends Reference

enum State { CONNECTING, PLAYING, RECONNECTING, ENDED }
const IN_SIGHT := 1
const ENTITY_BYTES := 128
const CHUNK_BYTES := 1032

var state: int = State.CONNECTING
var trouble := ""
var status := {}
var entities := []
var ground_revision := 0

var _native := GDNative.new()


func open(url: String, login := {}) -> bool:
	_native.library = load("res://binding.gdnlib")
	return _native.initialize() and _call("open", [url, to_json(login)]) == 1


func close() -> void:
	_native.terminate()


# Returns the number that the answer will have as `reply_to`.
func send(request: Dictionary) -> int:
	return _call("send", [to_json(request)])


func take_messages() -> Array:
	var messages := []
	var text: String = _call("next_message")
	while text != "":
		messages.append(parse_json(text))
		text = _call("next_message")
	return messages


func take_frame() -> void:
	state = _call("frame")
	trouble = _call("trouble")
	status = parse_json(_call("status"))
	ground_revision = _call("ground_revision")
	entities = []
	var reader := _reader("entities")
	for start in range(0, reader.get_size(), ENTITY_BYTES):
		reader.seek(start)
		var entity := {id = _digits(reader.get_u64()), target = _digits(reader.get_u64())}
		entity.at = Vector2(reader.get_double(), reader.get_double())
		reader.seek(start + 56)
		entity.radius = reader.get_float()
		entity.owner = reader.get_u32()
		entity.kind = status.names[reader.get_u32()]
		reader.seek(start + 72)
		entity.flags = reader.get_u32()
		entity.health = reader.get_32()
		entity.most_health = reader.get_32()
		entities.append(entity)


# The tiles of each chunk, by its place among the chunks.
func chunks() -> Dictionary:
	var all := {}
	var reader := _reader("chunks")
	while reader.get_available_bytes() >= CHUNK_BYTES:
		var place := Vector2(reader.get_32(), reader.get_32())
		all[place] = reader.get_data(1024)[1]
	return all


# An id has 64 bits, and Godot's integers are signed.
func _digits(id: int) -> String:
	if id >= 0:
		return str(id)
	var tens := ((id >> 1) & 0x7fffffffffffffff) / 5
	return str(tens) + str(id - tens * 10)


func _reader(what: String) -> StreamPeerBuffer:
	var reader := StreamPeerBuffer.new()
	reader.data_array = _call(what)
	return reader


func _call(name: String, arguments := []):
	return _native.call_native("standard_varcall", "binding_" + name, arguments)
